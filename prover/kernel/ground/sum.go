package ground

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
)

// openSum is a sum over the ledger that has no closed form. It is the sum over
// the accounts (or assets) that the query knows, plus a rest over strangers,
// which no run touches.
type openSum struct {
	total *term.Term
	*props.Binder
	origin origin
	// summand is 0 outside the sum's pattern.
	summand func(model.Value) *term.Term
	rest    *term.Term
}

// sum takes a sum apart by linearity. Totals of postings then add up in closed
// form, since each posting counts for exactly one account, however many
// expressions name it.
func (q *Query) sum(binders []*props.Binder, e *props.Expr, in *scope) *term.Term {
	e = e.Unalias()
	switch {
	case len(binders) == 0:
		return q.lower(e, in).Num
	case e.Op == props.Sum:
		return q.sum(slices.Concat(binders, e.Binders), e.Args[0], in)
	case e.Op == props.Negate:
		return term.Neg(q.sum(binders, e.Args[0], in))
	case e.Op == props.Plus || e.Op == props.Minus:
		return binary[e.Op](q.sum(binders, e.Args[0], in), q.sum(binders, e.Args[1], in))
	case e.Op == props.Times:
		for i, side := range e.Args {
			if factor, constant := props.Constant(side); constant && e.Args[1-i].Type == props.Int {
				return term.Scale(num.FromRat(factor), q.sum(binders, e.Args[1-i], in))
			}
		}
	case e.Op == props.After:
		before, delta := *e, *e
		before.Op, before.Name, delta.Op, delta.Name = props.Before, string(props.Before), props.Delta, string(props.Delta)
		return term.Add(q.sum(binders, &before, in), q.sum(binders, &delta, in))
	case e.Op.ReadsLedger() && e.Op != props.Before:
		if total := q.sumOfPostings(binders, e, in); total != nil {
			return total
		}
	}
	return q.openSum(binders, e, in)
}

// sumOfPostings gives nil unless each binder is exactly one of the atom's arguments.
func (q *Query) sumOfPostings(binders []*props.Binder, atom *props.Expr, in *scope) *term.Term {
	ranging := 0
	for _, arg := range atom.Args {
		if slices.Contains(binders, arg.Binder) {
			ranging++
		} else if props.Mentions(arg, binders...) {
			return nil
		}
	}
	if ranging != len(binders) || atom.Args[0].Binder != nil && atom.Args[0].Binder == atom.Args[1].Binder {
		return nil
	}
	accounts := func(arg *props.Expr) model.AccountSet {
		if slices.Contains(binders, arg.Binder) {
			return func(account model.Value) *term.Term { return q.inPattern(arg.Binder, account, in) }
		}
		if account := q.lower(arg, in); !q.isStranger(account) {
			return account.Equals
		}
		return func(model.Value) *term.Term { return term.False }
	}
	s, to := model.Selection{Account: accounts(atom.Args[0])}, model.AccountSet(nil)
	if atom.Op == props.Moved {
		to = accounts(atom.Args[1])
	}
	if last := atom.Args[len(atom.Args)-1]; !slices.Contains(binders, last.Binder) {
		asset := q.lower(last, in)
		if q.isStranger(asset) {
			return term.Zero
		}
		s.Asset = &asset
	}
	return q.total(atom, s, to)
}

func (q *Query) openSum(binders []*props.Binder, e *props.Expr, in *scope) *term.Term {
	binder := binders[0]
	summand := func(value model.Value) *term.Term {
		return term.When(q.inPattern(binder, value, in), q.sum(binders[1:], e, &scope{binder: binder, value: value, generic: true, outer: in}))
	}
	// Sums that say the same of an arbitrary value are one sum.
	level := strconv.Itoa(len(in.terms())) + " " + string(binder.Type)
	general := summand(model.UnknownOf("any "+level, binder.Type))
	if general.Is(term.Zero) {
		return general
	}
	total := term.Unknown(model.Label("sum "+level, general), term.Int)
	if q.sums[total.ID()] == nil {
		stranger := model.UnknownOf("stranger "+level, binder.Type)
		// Scaling may post in assets that the query does not know.
		if binder.Type == props.Account || !q.execution.Runs.UsesScaling() {
			q.strangers[term.Key(stranger.Terms()...)] = true
		}
		rest := term.Zero
		if ofStranger := summand(stranger); !ofStranger.Is(term.Zero) {
			rest = term.Unknown(model.Label("rest "+level, ofStranger), term.Int)
		}
		q.sums[total.ID()] = &openSum{total: total, Binder: binder, summand: summand, rest: rest}
	}
	return total
}

func (q *Query) isStranger(value model.Value) bool {
	return len(q.strangers) > 0 && q.strangers[term.Key(value.Terms()...)]
}

func (g *grounder) noteComparison(side *term.Term) {
	if len(g.sums) == 0 || g.lean {
		return
	}
	_, parts := side.Parts()
	for _, kind := range []props.Type{props.Account, props.Asset} {
		sums := term.Combine(num.Num{}, slices.DeleteFunc(slices.Clone(parts), func(part term.Part) bool {
			return g.sums[part.Atom.ID()] == nil || g.sums[part.Atom.ID()].Type != kind
		}))
		if !sums.IsConst() && !slices.ContainsFunc(g.comparisons, sums.Is) {
			g.comparisons = append(g.comparisons, sums)
		}
	}
}

// witnessSums says that the rest of a combination of sums has a sign only if
// some member of the ledger gives it that sign, so that a forall bounds a sum.
// The two witnesses also serve a counterexample as spare accounts.
func (g *grounder) witnessSums() {
	const maxWitnessed = 12
	for ; g.witnessed < min(len(g.comparisons), maxWitnessed); g.witnessed++ {
		combination := g.comparisons[g.witnessed]
		_, parts := combination.Parts()
		combine := func(of func(*openSum) *term.Term) *term.Term {
			each := make([]term.Part, len(parts))
			for i, part := range parts {
				each[i] = term.Part{Factor: part.Factor, Atom: of(g.sums[part.Atom.ID()])}
			}
			return term.Combine(num.Num{}, each)
		}
		rest := combine(func(s *openSum) *term.Term { return s.rest })
		if rest.IsConst() {
			continue
		}
		g.origin = origin{}
		for sign, has := range signs {
			kind := g.sums[parts[0].Atom.ID()].Type
			witness := model.UnknownOf(model.Label(otherWitness, combination, term.Integer(sign)), kind)
			held := g.domain(kind).add(witness, origin{}, nil)
			g.assert(term.Implies(has(rest),
				term.And(held, has(combine(func(s *openSum) *term.Term { return s.summand(witness) })))))
		}
	}
}

// signSums takes each sum as its members that the formula reads, plus a rest of its
// own. The rest can have a sign only if some member of the ledger gives it that.
func (g *grounder) signSums() {
	const maxSigned = 24
	for ; g.lean && g.witnessed < min(len(g.pendingSums), maxSigned); g.witnessed++ {
		sum := g.pendingSums[g.witnessed]
		rest, domain := term.Unknown(model.Label("unread", sum.total), term.Int), g.domain(sum.Type)
		amounts := []*term.Term{rest}
		for _, m := range distinct(slices.DeleteFunc(slices.Clone(domain.members), func(m member) bool {
			return !m.isRead || strings.HasPrefix(m.Name.Name(), otherWitness) || sum.summand(m.Value).Is(term.Zero)
		})) {
			amounts = append(amounts, term.When(m.held, sum.summand(m.Value)))
		}
		g.origin = sum.origin
		g.assert(term.Eq(sum.total, term.Add(amounts...)))
		for sign, has := range signs {
			witness := witnessOf(model.Label(otherWitness, rest, term.Integer(sign)), sum.Binder)
			g.assert(term.Implies(has(rest), term.And(domain.add(witness, sum.origin, nil), has(sum.summand(witness)))))
		}
	}
}

const otherWitness = model.WitnessPrefix + "other"

var signs = []func(*term.Term) *term.Term{term.IsNegative, term.IsPositive}

// defineSums spells each sum out over the final domains.
func (g *grounder) defineSums() {
	if len(g.pendingSums) == 0 || g.lean || !g.hasRoom() {
		return
	}
	counted := map[props.Type][]member{}
	for _, kind := range []props.Type{props.Account, props.Asset} {
		counted[kind] = distinct(g.domain(kind).members)
	}
	for i := 0; i < len(g.pendingSums) && g.hasRoom(); i++ {
		sum := g.pendingSums[i]
		amounts := []*term.Term{sum.rest}
		for _, m := range counted[sum.Type] {
			amounts = append(amounts, term.When(m.held, sum.summand(m.Value)))
		}
		g.instances += len(amounts)
		g.assert(term.Eq(sum.total, term.Add(amounts...)))
		g.closed = append(g.closed, term.Eq(sum.rest, term.Zero))
	}
	g.holdBalances()
}

// distinct gives the members with each account or asset held at most once.
func distinct(members []member) []member {
	var constant, open []member
	for _, m := range members {
		if m.Name.IsConst() && m.Part.IsConst() {
			constant = append(constant, m)
		} else {
			open = append(open, m)
		}
	}
	counted := slices.Clone(constant)
	for i, m := range open {
		conditions := []*term.Term{m.held}
		for _, earlier := range slices.Concat(constant, open[:i]) {
			conditions = append(conditions, term.Not(term.And(earlier.held, m.Equals(earlier.Value))))
		}
		counted = append(counted, member{Value: m.Value, held: term.And(conditions...)})
	}
	return counted
}
