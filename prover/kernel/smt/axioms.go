package smt

import (
	"context"
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Bounds on the axioms. Leaving one out can cost a proof, never truth.
const (
	maxRounds  = 8
	maxAxioms  = 50_000
	maxRegions = 64
	// A set of strings this small is spelled out, so that the solver can count it.
	maxSpelled = 8
)

// theory finds the axioms that a formula needs, which may need more in turn.
type theory struct {
	ctx    context.Context
	axioms []*term.Term
	seen   map[term.ID]bool
	stated map[[2]term.ID]bool

	applications map[string]*applications
	equations    []*term.Term
	// observations are the Matches and Read terms, each about one text.
	observations []*term.Term
	// shares are the products and their roundings, and limits the comparisons of one portion with a constant.
	shares [][2]*term.Term
	limits []*term.Term
}

// applications are the uses of one function. Two at constant arguments cannot clash.
type applications struct{ all, open []*term.Term }

func axiomsFor(ctx context.Context, formula *term.Term) []*term.Term {
	th := theory{ctx: ctx, seen: map[term.ID]bool{}, stated: map[[2]term.ID]bool{}, applications: map[string]*applications{}}
	th.collect(formula)
	for round, count := 0, -1; round < maxRounds && !th.isFull() && count != len(th.axioms); round++ {
		count = len(th.axioms)
		for _, family := range group(th.equations) {
			th.relate(family)
		}
	}
	th.limitRegions()
	th.limitShares()
	return th.axioms
}

func (th *theory) add(axiom *term.Term) {
	if axiom != term.True && len(th.axioms) < maxAxioms && th.isNew(axiom.ID(), term.ID{}) {
		th.axioms = append(th.axioms, axiom)
		th.collect(axiom)
	}
}

func (th *theory) isFull() bool { return len(th.axioms) >= maxAxioms || th.ctx.Err() != nil }

func (th *theory) isNew(a, b term.ID) bool {
	key := [2]term.ID{a, b}
	isNew := !th.stated[key]
	th.stated[key] = true
	return isNew && len(th.axioms) < maxAxioms
}

func (th *theory) collect(t *term.Term) {
	if t.IsConst() || th.seen[t.ID()] {
		return
	}
	th.seen[t.ID()] = true
	for _, arg := range t.AllArgs() {
		th.collect(arg)
	}
	switch {
	case t.Op() == term.OpUnknown && t.Arity() > 0 && !isNumericCall(t):
		th.apply(t)
	case t.Op() == term.OpMatches:
		th.observations = append(th.observations, t)
		if text := t.Arg(0); text.Op() == term.OpRender {
			th.add(term.Eq(term.Matches(text, lang.Negatives()), term.IsNegative(text.Arg(0))))
		}
	case t.Op() == term.OpRead:
		th.observations = append(th.observations, t)
		if term.Reading(t.Name()) == term.AsPortion {
			th.add(term.And(term.Le(term.Zero, t), term.Le(t, term.One)))
		}
	case isEquation(t):
		th.equations = append(th.equations, t)
		th.compareSegments(t)
	case t.Op() == term.OpAtMost && t.Arg(0).Sort() == term.Real && t.Arg(0).Arity() <= 1:
		th.limits = append(th.limits, t)
	case t.Op() == term.OpProduct:
		th.boundShare(t, t)
	case t.Op() == term.OpFloor:
		// Solvers branch without end to learn that rounding keeps a bound that is whole.
		if arg := t.Arg(0); arg.Op() == term.OpProduct {
			th.boundShare(t, arg)
		} else if negated := term.Neg(arg); negated.Op() == term.OpProduct {
			th.boundShare(term.Neg(t), negated)
		}
	}
}

func isEquation(t *term.Term) bool { return t.Op() == term.OpSame && t.Arg(0).Sort() == term.Text }

// apply states that a function has one value at equal arguments.
func (th *theory) apply(t *term.Term) {
	uses := th.applications[t.Name()]
	if uses == nil {
		uses = &applications{}
		th.applications[t.Name()] = uses
	}
	others, args := uses.open, t.CopyArgs()
	if slices.ContainsFunc(args, func(arg *term.Term) bool { return !arg.IsConst() }) {
		others = uses.all
		uses.open = append(uses.open, t)
	}
	uses.all = append(uses.all, t)
	for _, other := range others {
		if th.isFull() {
			return
		}
		if same := term.AllEqual(args, other.CopyArgs()); same != term.False {
			th.add(term.Implies(same, term.Eq(t, other)))
		}
	}
}

// boundShare spares the solver nonlinear search for what any share of an amount
// obeys, rounded or not.
func (th *theory) boundShare(share, product *term.Term) {
	th.shares = append(th.shares, [2]*term.Term{share, product})
	for i, portion := range product.AllArgs() {
		if amount := product.Arg(1 - i); portion.Sort() == term.Real && (amount.Sort() == term.Int || share == product) {
			th.add(term.Implies(
				term.And(term.Le(term.Zero, portion), term.Le(portion, term.One), term.Le(term.Zero, amount)),
				term.And(term.Le(term.Zero, share), term.Le(share, amount))))
		}
	}
}

// limitShares states that a portion of at most some constant gives a share of at most that
// constant's, and likewise for at least. Rounding both the same way keeps that.
func (th *theory) limitShares() {
	constants := map[term.ID][]*term.Term{}
	for _, limit := range th.limits {
		if _, parts := limit.Arg(0).Parts(); len(parts) == 1 {
			if c := limit.Value().Num.Quo(parts[0].Factor); !c.IsInt() {
				constants[parts[0].Atom.ID()] = append(constants[parts[0].Atom.ID()], term.Number(c))
			}
		}
	}
	for _, pair := range th.shares {
		share, product := pair[0], pair[1]
		for i, portion := range product.AllArgs() {
			amount := product.Arg(1 - i)
			for _, c := range constants[portion.ID()] {
				fixed := term.Substitution{product.ID(): term.Mul(c, amount)}.Apply(share)
				th.add(term.Implies(term.And(term.Le(term.Zero, amount), term.Le(portion, c)), term.Le(share, fixed)))
				th.add(term.Implies(term.And(term.Le(term.Zero, amount), term.Le(c, portion)), term.Le(fixed, share)))
			}
		}
	}
}

// compareSegments splits an equation between two interpolated names at their
// first and last colons, for when those are sure to line up.
func (th *theory) compareSegments(equation *term.Term) {
	a, b := equation.Arg(0), equation.Arg(1)
	if a.Op() != term.OpConcat || b.Op() != term.OpConcat {
		return
	}
	split := func(endA, endB, restA, restB *term.Term) {
		plain := term.And(term.Matches(endA, lang.WithoutColon()), term.Matches(endB, lang.WithoutColon()))
		ends := term.Eq(endA, endB)
		th.add(term.Implies(term.Or(plain, ends), term.Eq(equation, term.And(ends, term.Eq(restA, restB)))))
	}
	headA, tailA, okA := a.Cut(":")
	headB, tailB, okB := b.Cut(":")
	if okA && okB {
		split(headA, headB, tailA, tailB)
		headA, tailA, _ = a.CutLast(":")
		headB, tailB, _ = b.CutLast(":")
		split(tailA, tailB, headA, headB)
	}
}

// relate states what follows when texts of one family are equal.
func (th *theory) relate(f *family) {
	var shaped, literals []*term.Term
	for _, text := range f.texts {
		if text.IsConst() {
			literals = append(literals, text)
		} else if text.Op() == term.OpConcat || text.Op() == term.OpRender {
			shaped = append(shaped, text)
		}
	}
	for i, a := range shaped {
		if th.isFull() {
			return
		}
		for _, b := range slices.Concat(shaped[:i], literals) {
			if th.isNew(a.ID(), b.ID()) {
				th.add(term.Eq(term.Same(a, b), term.Eq(a, b)))
			}
		}
	}
	for _, view := range th.viewsOf(f) {
		if th.isFull() {
			return
		}
		for _, equation := range f.equations {
			if th.isNew(view.id, equation.ID()) {
				th.add(term.Implies(equation, term.Eq(view.of(equation.Arg(0)), view.of(equation.Arg(1)))))
			}
		}
	}
}

// view is a question that equal texts must answer alike.
type view struct {
	id term.ID
	of func(*term.Term) *term.Term
}

func (th *theory) viewsOf(f *family) (views []view) {
	add := func(v view) {
		if !slices.ContainsFunc(views, func(other view) bool { return other.id == v.id }) {
			views = append(views, v)
		}
	}
	matching := func(language *lang.Language) view {
		return view{language.ID(), func(t *term.Term) *term.Term { return term.Matches(t, language) }}
	}
	for _, text := range f.texts {
		if text.Language() != nil {
			add(matching(text.Language()))
		}
	}
	for _, observation := range th.observations {
		switch reading := term.Reading(observation.Name()); {
		case !f.has[observation.Arg(0).ID()]:
		case observation.Op() == term.OpMatches:
			add(matching(observation.Language()))
		default:
			read := func(t *term.Term) *term.Term { return term.Read(reading, t) }
			add(view{term.Literal(observation.Name()).ID(), read})
		}
	}
	return views
}

// family is texts that equations connect.
type family struct {
	texts     []*term.Term
	has       map[term.ID]bool
	equations []*term.Term
}

// group sorts the sides of equations into families, in order of appearance.
func group(equations []*term.Term) []*family {
	parent := map[term.ID]term.ID{}
	var root func(term.ID) term.ID
	root = func(id term.ID) term.ID {
		if up, ok := parent[id]; ok {
			parent[id] = root(up)
			return parent[id]
		}
		return id
	}
	for _, equation := range equations {
		if a, b := root(equation.Arg(0).ID()), root(equation.Arg(1).ID()); a != b {
			parent[a] = b
		}
	}
	var families []*family
	byRoot := map[term.ID]*family{}
	for _, equation := range equations {
		id := root(equation.Arg(0).ID())
		if byRoot[id] == nil {
			byRoot[id] = &family{has: map[term.ID]bool{}}
			families = append(families, byRoot[id])
		}
		f := byRoot[id]
		f.equations = append(f.equations, equation)
		for _, text := range equation.AllArgs() {
			if !f.has[text.ID()] {
				f.has[text.ID()] = true
				f.texts = append(f.texts, text)
			}
		}
	}
	return families
}
