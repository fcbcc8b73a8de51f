package ground

import (
	"strconv"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// quantifier is a forall in some scope. An exists is the negation of one.
type quantifier struct {
	// holds is the placeholder that stands for it.
	holds  *term.Term
	expr   *props.Expr
	in     *scope
	origin origin
	made   map[term.ID]bool
}

// origin says which instances it took to come to a term.
type origin struct {
	// expansions counts those made by expanding over the ledger.
	expansions int
	// instance is the latest one made by a trigger.
	instance *Instance
}

func (o origin) deepest(other origin) origin {
	if other.instance.Round() > o.instance.Round() {
		o.instance = other.instance
	}
	return origin{max(o.expansions, other.expansions), o.instance}
}

func (q *Query) quantify(e *props.Expr, in *scope) *term.Term {
	number, known := q.numbers[e]
	if !known {
		number = len(q.numbers)
		q.numbers[e] = number
	}
	holds := term.Unknown(model.Label("forall "+strconv.Itoa(number), in.key()...), term.Bool)
	if q.quantifiers[holds.ID()] == nil {
		q.quantifiers[holds.ID()] = &quantifier{
			holds: holds, expr: e, in: in, origin: q.origin, made: map[term.ID]bool{},
		}
	}
	if e.Op == props.Exists {
		return term.Not(holds)
	}
	return holds
}

// body is what the quantifier says of its variables' values, if they fit its patterns.
func (q *Query) body(quantifier *quantifier, in *scope) *term.Term {
	var inDomain []*term.Term
	for _, binder := range quantifier.expr.Binders {
		inDomain = append(inDomain, q.inPattern(binder, in.lookup(binder), in))
	}
	applies := term.And(inDomain...)
	if applies == term.False {
		return term.True
	}
	body := q.lower(quantifier.expr.Args[0], in).Num
	if quantifier.expr.Op == props.Exists {
		body = term.Not(body)
	}
	return term.Implies(applies, body)
}

// inPattern also asks that an id be one plain segment, so any text is sound in its place.
func (q *Query) inPattern(binder *props.Binder, value model.Value, in *scope) *term.Term {
	switch {
	case binder.Type == props.String:
		return term.Matches(value.Name, lang.Segments())
	case binder.Pattern == nil:
		return term.True
	}
	return q.fits(value, binder.Pattern, in)
}

// refute says that if the quantifier is false, then some values show it.
func (g *grounder) refute(quantifier *quantifier) {
	g.origin = quantifier.origin
	witness := Witness{Quantifier: quantifier.expr, in: quantifier.in, origin: g.origin}
	var shown []*term.Term
	for i, binder := range quantifier.expr.Binders {
		value := witnessOf(model.Label(model.WitnessPrefix+binder.Name, quantifier.holds, term.Integer(i)), binder)
		witness.Values, witness.in = append(witness.Values, value), witness.in.with(binder, value, binder.Use)
		if binder.OverLedger() {
			shown = append(shown, g.domain(binder.Type).add(value, g.origin, binder.Use))
		}
	}
	g.witnesses = append(g.witnesses, witness)
	g.define(quantifier.holds, true, term.And(append(shown, term.Not(g.body(quantifier, witness.in)))...))
}

// witnessOf is any value of a bound variable. One that shows something fits the pattern, and otherwise any will do.
func witnessOf(name string, binder *props.Binder) model.Value {
	value := model.UnknownOf(name, binder.Type)
	if binder.Pattern != nil {
		value.Name = term.UnknownText(name, Narrow(value.Name.Language(), binder.Pattern))
	}
	return value
}

// expand states the quantifier for each new tuple of the ledger's accounts and assets, and of the ids in them.
func (g *grounder) expand(quantifier *quantifier) {
	binders := quantifier.expr.Binders
	var ids map[*props.Binder]member
	var extend func(in *scope, values []model.Value, held []*term.Term, from origin)
	extend = func(in *scope, values []model.Value, held []*term.Term, from origin) {
		if len(values) < len(binders) {
			binder := binders[len(values)]
			members := []member{ids[binder]}
			if binder.OverLedger() {
				members = g.domain(binder.Type).members
			}
			for _, m := range members {
				if g.hasRoom() && (m.isRead || !g.lean) {
					extend(in.with(binder, m.Value, m.source), append(values, m.Value), append(held, m.held), from.deepest(m.origin))
				}
			}
			return
		}
		if from.expansions >= maxDepth {
			g.doubt = "its quantifiers alternate between forall and exists, and cannot be expanded in full"
			return
		}
		if quantifier.isNew(values) {
			g.instances++
			g.origin = origin{from.expansions + 1, from.instance}
			g.define(quantifier.holds, false, term.Implies(term.And(held...), g.body(quantifier, in)))
		}
	}
	for _, ids = range g.idsFor(quantifier) {
		extend(quantifier.in, nil, nil, origin{instance: quantifier.origin.instance})
	}
}

// define asserts a formula unless a placeholder has a value. The placeholder is
// not scanned, since its definition does not make the query need it.
func (g *grounder) define(placeholder *term.Term, unless bool, formula *term.Term) {
	g.asserted = append(g.asserted, term.Or(term.Eq(placeholder, term.Boolean(unless)), formula))
	g.scan(formula, true)
}

func (q *quantifier) isNew(values []model.Value) bool {
	key := term.Key(model.Flatten(values)...)
	isNew := !q.made[key]
	q.made[key] = true
	return isNew
}

// scope gives the values of bound variables, innermost first. The nil scope is empty.
type scope struct {
	binder *props.Binder
	value  model.Value
	// source is how the user would write the value. It is nil for one that has no name.
	source func() *props.Expr
	// generic marks a translation whose terms are not part of the question.
	generic bool
	outer   *scope
}

func (s *scope) with(binder *props.Binder, value model.Value, source func() *props.Expr) *scope {
	if source != nil {
		source = sync.OnceValue(source)
	}
	return &scope{binder: binder, value: value, source: source, outer: s}
}

func (s *scope) lookup(binder *props.Binder) model.Value {
	if s.binder == binder {
		return s.value
	}
	return s.outer.lookup(binder)
}

func (s *scope) binds(binder *props.Binder) bool {
	return s != nil && (s.binder == binder || s.outer.binds(binder))
}

func (s *scope) isGeneric() bool { return s != nil && (s.generic || s.outer.isGeneric()) }

func (s *scope) terms() []*term.Term {
	if s == nil {
		return nil
	}
	return append(s.outer.terms(), s.value.Terms()...)
}

// key says which variable has which value, since triggers bind them in any order.
func (s *scope) key() []*term.Term {
	switch {
	case s == nil:
		return nil
	case s.binder == nil:
		return s.outer.key()
	}
	return append(append(s.outer.key(), term.Literal(s.binder.Name)), s.value.Terms()...)
}

func (s *scope) sources() map[*props.Binder]*props.Expr {
	if s == nil {
		return map[*props.Binder]*props.Expr{}
	}
	sources := s.outer.sources()
	if s.source != nil {
		sources[s.binder] = props.Tidy(s.source())
	} else if s.binder != nil {
		nameless := *s.binder
		sources[s.binder] = nameless.Use()
	}
	return sources
}
