package encode

import (
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/term"
)

// quantifier is a forall in some scope. An exists is the negation of one.
type quantifier struct {
	// holds is the placeholder that stands for it.
	holds *term.Term
	expr  *props.Expr
	in    *scope
	// depth counts the instances that it took to come to it.
	depth int
	made  map[term.ID]bool
}

func (q *Query) quantify(e *props.Expr, in *scope) *term.Term {
	number, known := q.numbers[e]
	if !known {
		number = len(q.numbers)
		q.numbers[e] = number
	}
	holds := term.Unknown(label("forall "+strconv.Itoa(number), in.terms()...), term.Bool)
	if q.quantifiers[holds.ID] == nil {
		q.quantifiers[holds.ID] = &quantifier{holds: holds, expr: e, in: in, depth: q.depth, made: map[term.ID]bool{}}
	}
	if e.Name == "exists" {
		return term.Not(holds)
	}
	return holds
}

// label makes a name that depends on terms without mentioning them.
func label(name string, terms ...*term.Term) string {
	id := term.Key(terms...)
	return name + " " + strconv.FormatUint(id.Hi, 36) + "." + strconv.FormatUint(id.Lo, 36)
}

// instance is what the quantifier says of some values, if they are in its domains.
func (q *Query) instance(quantifier *quantifier, values []Value) *term.Term {
	in := quantifier.in
	var inDomain []*term.Term
	for i, binder := range quantifier.expr.Binders {
		in = &scope{binder, values[i], in}
		inDomain = append(inDomain, q.inPattern(binder, values[i]))
	}
	applies := term.And(inDomain...)
	if applies == term.False {
		return term.True
	}
	body := q.lower(quantifier.expr.Args[0], in).Num
	if quantifier.expr.Name == "exists" {
		body = term.Not(body)
	}
	return term.Implies(applies, body)
}

func (q *Query) inPattern(binder *props.Binder, value Value) *term.Term {
	if binder.Pattern == nil {
		return term.True
	}
	return q.fits(value, binder.Pattern)
}

// witnessPrefix starts the name of a value that we chose for a bound variable.
const witnessPrefix = "witness "

// refute says that if the quantifier is false, then some values show it.
func (g *grounder) refute(quantifier *quantifier) {
	g.depth = quantifier.depth
	var values []Value
	var shown []*term.Term
	for i, binder := range quantifier.expr.Binders {
		value := unknownOf(label(witnessPrefix+binder.Name, quantifier.holds, term.Integer(i)), binder.Type)
		values = append(values, value)
		if binder.Type != props.Int {
			shown = append(shown, g.domain(binder.Type).add(value, g.depth))
		}
	}
	g.witnesses = append(g.witnesses, Witness{quantifier.expr, quantifier.holds, values})
	g.define(quantifier.holds, true, term.And(append(shown, term.Not(g.instance(quantifier, values)))...))
}

// expand states the quantifier for each new tuple of the ledger's accounts and assets.
func (g *grounder) expand(quantifier *quantifier) {
	binders := quantifier.expr.Binders
	var extend func(values []Value, held []*term.Term, depth int)
	extend = func(values []Value, held []*term.Term, depth int) {
		if len(values) < len(binders) {
			for _, m := range g.domain(binders[len(values)].Type).members {
				if g.hasRoom() {
					extend(append(values, m.Value), append(held, m.held), max(depth, m.depth))
				}
			}
			return
		}
		if depth >= maxDepth {
			g.Doubt = "its quantifiers alternate between forall and exists, and cannot be expanded in full"
			return
		}
		if quantifier.isNew(values) {
			g.instances++
			g.depth = depth + 1
			g.define(quantifier.holds, false, term.Implies(term.And(held...), g.instance(quantifier, values)))
		}
	}
	extend(nil, nil, 0)
}

// define asserts a formula unless a placeholder has a value. The placeholder is
// not scanned, since its definition does not make the query need it.
func (g *grounder) define(placeholder *term.Term, unless bool, formula *term.Term) {
	g.asserted = append(g.asserted, term.Or(term.Eq(placeholder, term.Boolean(unless)), formula))
	g.scan(formula, true)
}

func (q *quantifier) isNew(values []Value) bool {
	var terms []*term.Term
	for _, value := range values {
		terms = append(terms, value.terms()...)
	}
	key := term.Key(terms...)
	isNew := !q.made[key]
	q.made[key] = true
	return isNew
}
