package script

import "github.com/numprove/numprove/source"

// The tokens that cannot follow the last expression of a source or
// destination, but can follow the first one of the next. See parser.sum.
const (
	afterAccount     kinds = 1 << tokFrom
	afterColor             = afterAccount | 1<<tokBackslash | 1<<tokWith
	afterClause            = afterColor | 1<<tokAllowing
	afterDestination kinds = 1<<tokTo | 1<<tokKept
)

func (p *parser) atSource() bool {
	return p.at(tokOpenBrace) || p.at(tokOneOf) || p.at(tokMax) || p.atExpr()
}

func (p *parser) source() Source {
	p.enter()
	defer p.leave()
	start := p.here()
	switch {
	case p.accept(tokMax):
		limit := p.expr("an amount such as `[USD/2 100]`", 0)
		p.expect(tokFrom)
		inner := p.source()
		return &FromCapped{Span: p.since(start), Cap: limit, Source: inner}
	case p.accept(tokOneOf):
		p.expect(tokOpenBrace)
		return p.sourceList(start, &FromList{OneOf: true, Sources: []Source{p.source()}})
	case p.accept(tokOpenBrace):
		if p.at(tokRemaining) {
			return p.sourceShares(start, p.here(), p.share())
		}
		if !p.atExpr() {
			return p.sourceList(start, &FromList{})
		}
		first := p.expr("a source", 0)
		if p.at(tokFrom) {
			return p.sourceShares(start, first.Where(), first)
		}
		return p.sourceList(start, &FromList{Sources: []Source{p.fromAccount(first)}})
	case p.atExpr():
		return p.fromAccount(p.expr("a source", afterAccount))
	}
	return p.bad("a source such as `@account`", tokMax, tokOneOf)
}

func (p *parser) sourceList(start source.Span, list *FromList) Source {
	for p.atSource() {
		list.Sources = append(list.Sources, p.source())
	}
	if !p.accept(tokCloseBrace) {
		p.expected("a source or `}`", tokMax, tokOneOf, tokAllowing, tokRemaining, tokFrom, tokWith)
	}
	list.Span = p.since(start)
	return list
}

// sourceShares goes on from the portion of the first share.
func (p *parser) sourceShares(start, shareStart source.Span, portion Expr) Source {
	shares := &FromShares{}
	for {
		p.expect(tokFrom)
		from := p.source()
		shares.Shares = append(shares.Shares, SourceShare{Span: p.since(shareStart), Portion: portion, Source: from})
		if !p.atShare() {
			break
		}
		shareStart = p.here()
		portion = p.share()
	}
	p.closeShares()
	shares.Span = p.since(start)
	return shares
}

func (p *parser) atShare() bool { return p.at(tokRemaining) || p.atExpr() }

// share reads a portion, or gives nil for `remaining`.
func (p *parser) share() Expr {
	switch {
	case p.accept(tokRemaining):
		return nil
	case p.atExpr():
		return p.expr("a portion", 0)
	}
	return p.bad("a portion, `max` or `remaining`", tokMax, tokRemaining)
}

func (p *parser) closeShares() {
	if !p.accept(tokCloseBrace) {
		p.expected("a portion, `remaining` or `}`", tokRemaining)
	}
}

func (p *parser) fromAccount(account Expr) Source {
	from := &FromAccount{Account: account}
	if p.accept(tokWith) {
		p.expect(tokScaling, tokThrough)
		from.Swap = p.expr("an account", afterClause)
	} else {
		if p.accept(tokBackslash) {
			from.Color = p.expr("a color such as `\"RED\"`", afterColor)
		}
		if p.accept(tokAllowing) {
			p.overdraft(from)
		}
	}
	from.Span = account.Where().To(p.gap())
	return from
}

func (p *parser) overdraft(from *FromAccount) {
	switch {
	case p.accept(tokUnbounded):
		from.Unbounded = true
		p.expect(tokOverdraft)
	case p.accept(tokOverdraft):
		p.expect(tokUp, tokTo)
		from.Overdraft = p.expr("an amount such as `[USD/2 100]`", afterClause)
	default:
		from.Overdraft = p.bad("`unbounded overdraft` or `overdraft up to`", tokUnbounded, tokOverdraft)
	}
}

func (p *parser) destination() Destination {
	p.enter()
	defer p.leave()
	start := p.here()
	switch {
	case p.accept(tokOneOf):
		p.expect(tokOpenBrace)
		return p.destinationList(start, true)
	case p.accept(tokOpenBrace):
		if p.at(tokMax) {
			return p.destinationList(start, false)
		}
		return p.destinationShares(start)
	case p.atExpr():
		account := p.expr("a destination", afterDestination)
		return &ToAccount{Span: account.Where(), Account: account}
	}
	return p.bad("a destination such as `@account`", tokOneOf)
}

func (p *parser) destinationShares(start source.Span) Destination {
	shares, first := &ToShares{}, p.next
	for more := true; more; more = p.atShare() {
		shares.Clauses = append(shares.Clauses, p.clause(p.here(), p.share()))
	}
	if p.tokens[first].kind == tokRemaining {
		p.reread += p.next - first
		if p.reread > MaxRereadTokens {
			p.stop(start, "the destinations that start with `{ remaining` hold more than %d tokens, which is the limit", MaxRereadTokens)
		}
	}
	p.closeShares()
	shares.Span = p.since(start)
	return shares
}

func (p *parser) destinationList(start source.Span, oneOf bool) Destination {
	list := &ToList{OneOf: oneOf}
	for p.at(tokMax) {
		list.Clauses = append(list.Clauses, p.clause(p.advance(), p.expr("an amount such as `[USD/2 100]`", 0)))
	}
	last := p.here()
	if !p.accept(tokRemaining) {
		p.bad("`max`, or a last clause with `remaining`", tokMax, tokRemaining)
	}
	list.Clauses = append(list.Clauses, p.clause(last, nil))
	p.expect(tokCloseBrace)
	list.Span = p.since(start)
	return list
}

// clause goes on from the limit of a clause.
func (p *parser) clause(start source.Span, limit Expr) Clause {
	var to Destination
	switch {
	case p.at(tokKept):
		to = &Kept{p.advance()}
	case p.accept(tokTo):
		to = p.destination()
	default:
		to = p.bad("`to` or `kept`", tokTo, tokKept)
	}
	return Clause{Span: p.since(start), Limit: limit, To: to}
}
