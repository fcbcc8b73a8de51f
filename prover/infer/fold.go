package infer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/numprove/numprove/prover/kernel/smt"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
)

// Bounds on shortening. Stopping early only leaves a term longer.
const (
	maxTermSize = 400
	// The terms of asset scaling never come out short, and are slow to ask about.
	maxScalingTermSize = 40
	maxQuestions       = 1500
	foldingTime        = 3 * time.Second
	questionTime       = 500 * time.Millisecond
)

// oracle answers a bounded number of questions about terms.
type oracle struct {
	ctx     context.Context
	session *search.Session
	// facts are true of every input.
	facts   *term.Term
	answers map[term.ID]bool
	// left is the time that questions may still take.
	left time.Duration
}

// renew gives a fresh allowance, so that one hard topic does not starve the next.
func (o *oracle) renew() { o.answers, o.left = map[term.ID]bool{}, foldingTime }

func (o *oracle) isTooLarge(t *term.Term) bool {
	if len(o.session.Spec.Scaled) > 0 {
		return size(t) >= maxScalingTermSize
	}
	return size(t) >= maxTermSize
}

func (o *oracle) spent() bool {
	return len(o.answers) >= maxQuestions || o.left <= 0 || o.ctx.Err() != nil
}

func (o *oracle) refutes(formula *term.Term) bool {
	if formula.IsConst() {
		return formula == term.False
	}
	refuted, asked := o.answers[formula.ID()]
	if !asked && !o.spent() {
		ctx, cancel := context.WithTimeout(o.ctx, questionTime)
		defer cancel()
		start := time.Now()
		// The draft is proved afterwards, so this needs no Proof.
		folded := term.Simplify(term.And(formula, o.facts))
		refuted = folded == term.False
		if !folded.IsConst() {
			reply, _ := o.session.Pool.Check(ctx, smt.Pose(ctx, folded).Query)
			refuted = reply.Verdict == solver.Unsat
		}
		o.answers[formula.ID()], o.left = refuted, o.left-time.Since(start)
	}
	return refuted
}

// folder shortens terms, keeping their values wherever some facts hold.
type folder struct {
	*oracle
	facts *term.Term
	done  map[term.ID]*term.Term
}

func (o *oracle) given(facts ...*term.Term) folder {
	all := conjuncts(term.And(facts...))
	// Doing without a fact only leaves a term longer.
	f := folder{o, term.And(slices.DeleteFunc(slices.Clone(all), o.isTooLarge)...), map[term.ID]*term.Term{}}
	for _, fact := range all {
		f.done[fact.ID()], f.done[term.Not(fact).ID()] = term.True, term.False
	}
	return f
}

func conjuncts(t *term.Term) (found []*term.Term) {
	switch {
	case t == term.True:
	case t.Op() == term.OpAnd || t.Op() == term.OpSealed:
		for _, arg := range t.AllArgs() {
			found = append(found, conjuncts(arg)...)
		}
	default:
		found = append(found, t)
	}
	return found
}

func size(t *term.Term) int { return term.Size(maxTermSize, t) }

func largestFirst(terms []*term.Term) []*term.Term {
	return slices.SortedStableFunc(slices.Values(terms), func(a, b *term.Term) int { return cmp.Compare(size(b), size(a)) })
}

func replaced(t, old, by *term.Term) *term.Term { return term.Substitution{old.ID(): by}.Apply(t) }

func (f folder) implies(t *term.Term) bool { return f.refutes(term.And(f.facts, term.Not(t))) }

func (f folder) fold(t *term.Term) *term.Term {
	folded, ok := f.done[t.ID()]
	if !ok {
		folded = t
		if !t.IsConst() && !f.spent() {
			folded = f.shorten(t)
		}
		f.done[t.ID()] = folded
	}
	return folded
}

func (f folder) shorten(t *term.Term) *term.Term {
	switch t.Op() {
	case term.OpSealed:
		return f.fold(t.Arg(0))
	case term.OpNot:
		return term.Not(f.fold(t.Arg(0)))
	case term.OpAnd:
		return f.conjunction(conjuncts(t))
	case term.OpIf:
		if condition := f.fold(t.Arg(0)); condition.IsConst() {
			return f.fold(term.If(condition, t.Arg(1), t.Arg(2)))
		}
	}
	if t.Sort() == term.Bool {
		if f.implies(t) {
			return term.True
		} else if f.implies(term.Not(t)) {
			return term.False
		}
	}
	args := term.Substitution{}
	for _, arg := range t.AllArgs() {
		args[arg.ID()] = f.fold(arg)
	}
	switch t = args.Apply(t); t.Op() {
	case term.OpMin, term.OpMax, term.OpIf:
		for _, branch := range branches(t) {
			if f.implies(term.Eq(t, branch)) {
				return branch
			}
		}
	case term.OpAtMost, term.OpEqual:
		return f.comparison(t)
	case term.OpNot:
		return term.Not(f.comparison(t.Arg(0)))
	}
	return t
}

// conjunction folds each part by the others. The plain ones go last, so that they are what is kept.
func (f folder) conjunction(parts []*term.Term) *term.Term {
	parts = largestFirst(parts)
	for i, part := range parts {
		if !f.spent() && !f.isTooLarge(part) {
			parts[i] = term.True
			parts[i] = f.given(f.facts, term.And(parts...)).fold(part)
		}
	}
	return term.And(parts...)
}

// branches are the two values that a min, a max or a choice may take. Other terms have none.
func branches(t *term.Term) []*term.Term {
	if t.Op() == term.OpMin || t.Op() == term.OpMax || t.Op() == term.OpIf {
		return t.CopyArgs()[t.Arity()-2:]
	}
	return nil
}

// comparison takes a min, a max or a choice out of a comparison where that makes
// it plainer: min(max(0, b), n) >= n becomes b >= n or n <= 0.
func (f folder) comparison(t *term.Term) *term.Term {
	if t.Op() != term.OpAtMost && t.Op() != term.OpEqual {
		return t
	}
	left, bound := t.Arg(0), term.Number(t.Value().Num)
	_, parts := left.Parts()
	var piecewise []*term.Term
	for _, part := range parts {
		if branches(part.Atom) != nil {
			piecewise = append(piecewise, part.Atom)
		}
	}
	switch {
	case len(piecewise) == 0 && len(parts) == 1 && f.implies(term.Le(bound, left)):
		return term.Eq(left, bound)
	case len(piecewise) > 0 && t.Op() == term.OpEqual:
		if f.implies(term.Le(left, bound)) {
			return f.fold(term.Le(bound, left))
		} else if f.implies(term.Le(bound, left)) {
			return f.fold(term.Le(left, bound))
		}
	}
	for _, atom := range largestFirst(piecewise) {
		factor := parts[slices.IndexFunc(parts, func(p term.Part) bool { return p.Atom.Is(atom) })].Factor
		at := func(branch *term.Term) *term.Term {
			value := term.Add(left, term.Scale(factor, term.Sub(branch, atom)))
			if t.Op() == term.OpEqual {
				return term.Eq(value, bound)
			}
			return term.Le(value, bound)
		}
		a, b := at(branches(atom)[0]), at(branches(atom)[1])
		isEasy := len(piecewise) == 1 || a.IsConst() || b.IsConst()
		switch {
		case atom.Op() == term.OpIf:
			return f.fold(term.Or(term.And(atom.Arg(0), a), term.And(term.Not(atom.Arg(0)), b)))
		case t.Op() == term.OpEqual:
		case !isEasy && !f.implies(term.Eq(t, a)) && !f.implies(term.Eq(t, b)):
		case (atom.Op() == term.OpMin) == (factor.Sign() > 0):
			return f.fold(term.Or(a, b))
		default:
			return f.fold(term.And(a, b))
		}
	}
	return t
}
