package ground

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/kernel/trigger"
)

// match is a way to give values to some of a quantifier's variables.
type match struct {
	in      *scope
	matched []*application
}

// matcher finds the matches of one quantifier among the terms that a round starts with.
type matcher struct {
	*grounder
	*quantifier
	known map[string][]*application
}

// instantiate makes one round of instances for the quantifiers that triggers drive.
func (g *grounder) instantiate(quantifiers []*quantifier) {
	known := maps.Clone(g.applications)
	for _, quantifier := range quantifiers {
		m := matcher{g, quantifier, known}
		g.trace.Used = true
		for _, terms := range g.matching.Plan[quantifier.expr] {
			m.matchAll(terms, match{in: quantifier.in}, m.make)
		}
		if len(g.matching.Plan[quantifier.expr]) == 0 {
			m.solve()
		}
		m.sow(match{in: quantifier.in}, quantifier.expr.Binders)
	}
}

func (m matcher) matchAll(patterns []*props.Expr, so match, found func(match)) {
	if len(patterns) == 0 {
		found(so)
		return
	}
	for _, candidate := range m.known[patterns[0].Name] {
		if candidate.origin.instance.Round() < m.matching.Rounds && !m.trace.Starved {
			m.matchArgs(patterns[0], candidate, 0, match{so.in, append(slices.Clone(so.matched), candidate)},
				func(next match) { m.matchAll(patterns[1:], next, found) })
		}
	}
}

func (m matcher) matchArgs(pattern *props.Expr, a *application, from int, so match, found func(match)) {
	if from == len(pattern.Args) {
		if pattern.Step == a.expr.Step {
			found(so)
		}
		return
	}
	source := func() *props.Expr { return props.Substitute(a.expr.Args[from], a.in.sources()) }
	m.matchValue(pattern.Args[from], a.args[from], source, so, func(next match) { m.matchArgs(pattern, a, from+1, next, found) })
}

func (m matcher) matchValue(pattern *props.Expr, value model.Value, source func() *props.Expr, so match, found func(match)) {
	isOpen := func(e *props.Expr) bool {
		return slices.ContainsFunc(props.Free(e), func(b *props.Binder) bool { return !so.in.binds(b) })
	}
	switch {
	case !isOpen(pattern):
		if value.Is(m.lowerAside(pattern, so.in)) {
			found(so)
		}
	case pattern.Kind == props.Bound:
		found(match{so.in.with(pattern.Binder, value, source), so.matched})
	case pattern.Kind == props.AccountName:
		if segments := m.likelySegments(value.Name, pattern); segments != nil {
			for i, part := range pattern.Args {
				if part.IsID() && !so.in.binds(part.Binder) {
					so.in = so.in.with(part.Binder, model.Value{Name: segments[i]}, nil)
				}
			}
			found(so)
		}
	case trigger.IsApplication(pattern):
		for _, inner := range m.known[pattern.Name] {
			if inner.value.Is(value) {
				m.matchArgs(pattern, inner, 0, so, found)
			}
		}
	case pattern.Kind == props.Operator && len(pattern.Args) == 2 && isOpen(pattern.Args[0]) != isOpen(pattern.Args[1]):
		open, closed := pattern.Args[0], pattern.Args[1]
		if isOpen(closed) {
			open, closed = closed, open
		}
		inverse := map[props.Op]props.Op{props.Plus: props.Minus, props.Minus: props.Plus, props.Times: props.Quotient}[pattern.Op]
		if inverse == "" || pattern.Op == props.Minus && open != pattern.Args[0] {
			return
		}
		known := m.lowerAside(closed, so.in).Num
		if inverse == props.Quotient &&
			(!known.IsConst() || !term.IsPositive(known).Is(term.True) ||
				term.Quo(value.Num, known).Sort() != term.Int) {
			return
		}
		m.matchValue(open, model.Value{Num: binary[inverse](value.Num, known)},
			func() *props.Expr { return inverse.Of(source(), props.Substitute(closed, so.in.sources())) }, so, found)
	}
}

// lowerAside translates without adding to the terms that triggers see.
func (m matcher) lowerAside(e *props.Expr, in *scope) model.Value {
	return m.lower(e, &scope{outer: in, generic: true})
}

// solve serves a quantifier over one integer with no term to match, such as
// `exists k in ints: $n == 2 * k`: it tries the values at which each comparison turns.
func (m matcher) solve() {
	binders := m.expr.Binders
	if len(binders) != 1 || binders[0].Type != props.Int || m.origin.instance.Round() >= m.matching.Rounds {
		return
	}
	variable := term.Unknown("any int", term.Int)
	points := []*term.Term{term.Zero}
	term.Visit(func(t *term.Term) bool {
		if t.Op() == term.OpAtMost || t.Op() == term.OpEqual {
			_, parts := t.Arg(0).Parts()
			if at := slices.IndexFunc(parts, func(p term.Part) bool { return p.Atom.Is(variable) }); at >= 0 {
				rest := term.Substitution{variable.ID(): term.Zero}.Apply(t.Arg(0))
				root := term.Floor(term.Scale(num.Int(1).Quo(parts[at].Factor), term.Sub(term.Number(t.Value().Num), rest)))
				points = append(points, root, term.Add(root, term.One), term.Sub(root, term.One))
			}
		}
		return true
	}, m.lowerAside(m.expr.Args[0], m.in.with(binders[0], model.Value{Num: variable}, nil)).Num)
	for _, point := range points {
		m.make(match{in: m.in.with(binders[0], model.Value{Num: point}, nil)})
	}
}

// sow tries every tuple of seeds.
func (m matcher) sow(so match, rest []*props.Binder) {
	if len(rest) == 0 {
		m.make(so)
		return
	}
	for _, seed := range m.matching.Seeds {
		if in := m.scopeOf(props.Free(seed)); seed.Type == rest[0].Type && !m.trace.Starved && (in != nil || len(props.Free(seed)) == 0) {
			m.sow(match{in: so.in.with(rest[0], m.lowerAside(seed, in), func() *props.Expr { return seed })}, rest[1:])
		}
	}
}

// scopeOf gives the scope in which some variables have witnesses, if there is one.
func (g *grounder) scopeOf(binders []*props.Binder) *scope {
	for _, witness := range g.witnesses {
		if len(binders) > 0 && !slices.ContainsFunc(binders, func(b *props.Binder) bool { return !witness.in.binds(b) }) {
			return witness.in
		}
	}
	return nil
}

// make states an instance, unless it is known, blocked or over budget.
func (m matcher) make(found match) {
	in := found.in
	given := slices.DeleteFunc(slices.Clone(m.expr.Binders), func(b *props.Binder) bool { return !in.binds(b) })
	if len(given) < len(m.expr.Binders) {
		fixed, partial := trigger.Fixed(m.expr, given...), in
		for _, binder := range m.expr.Binders {
			if value := fixed[binder]; value != nil {
				in = in.with(binder, m.lowerAside(value, partial), func() *props.Expr { return props.Substitute(value, partial.sources()) })
			}
		}
	}
	values := make([]model.Value, len(m.expr.Binders))
	for i, binder := range m.expr.Binders {
		values[i] = in.lookup(binder)
	}
	instance := &Instance{Quantifier: m.expr, Parent: m.origin.instance, in: in, matched: found.matched}
	for _, a := range found.matched {
		if a.origin.instance.Round() > instance.Parent.Round() {
			instance.Parent = a.origin.instance
		}
	}
	instance.round = instance.Parent.Round() + 1
	switch {
	case m.isBlocked(found.matched):
		if m.isNew(append(values, model.Value{Num: term.False})) {
			m.trace.Refused = append(m.trace.Refused, instance)
		}
	case instance.round > m.matching.Rounds || !m.isNew(values):
	case len(m.trace.Made) >= MaxTriggered:
		m.trace.Starved = true
	default:
		m.state(instance, values)
	}
}

func (m matcher) state(instance *Instance, values []model.Value) {
	m.Query.origin = origin{instance: instance}
	conditions := []*term.Term{m.holds}
	for i, binder := range m.expr.Binders {
		if binder.OverLedger() {
			conditions = append(conditions, m.domain(binder.Type).add(values[i], m.Query.origin, nil))
		}
	}
	body := m.body(m.quantifier, instance.in)
	instance.Formula = term.Implies(term.And(conditions...), body)
	m.trace.Made = append(m.trace.Made, instance)
	m.scan(body, true)
}

func (m matcher) isBlocked(matched []*application) bool {
	return slices.ContainsFunc(m.expr.Blocks, func(shape *props.Expr) bool {
		return slices.ContainsFunc(matched, func(a *application) bool { return m.hasShape(a, shape) })
	})
}

func (m matcher) hasShape(a *application, shape *props.Expr) bool {
	if a.expr.Name != shape.Name {
		return false
	}
	for i, part := range shape.Args {
		switch {
		case part.Kind == props.Wildcard:
		case trigger.IsApplication(part):
			if !slices.ContainsFunc(m.known[part.Name], func(inner *application) bool { return inner.value.Is(a.args[i]) && m.hasShape(inner, part) }) {
				return false
			}
		case len(props.Free(part)) > 0 || !a.args[i].Is(m.lowerAside(part, nil)):
			return false
		}
	}
	return true
}
