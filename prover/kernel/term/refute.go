package term

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/num"
)

// Refutes reports whether folding alone shows that a formula cannot be true. It folds each
// conjunct under the others, and splits into cases until it has folded a budget of terms.
// Each step gives a formula that follows from the last, which is all that a refutation needs.
func Refutes(formula *Term, budget int) bool {
	var refutes func(formula *Term) bool
	refutes = func(formula *Term) bool {
		if formula = tighten(formula, &budget); formula == False || budget <= 0 {
			return formula == False
		}
		split := splitOf(formula)
		return split != nil && refutes(And(formula, split)) && refutes(And(formula, Not(split)))
	}
	return refutes(formula)
}

// tighten folds a formula under its own conjuncts until that changes nothing.
func tighten(formula *Term, budget *int) *Term {
	const maxPasses = 8
	for range maxPasses {
		facts, known, limits := conjuncts(formula, nil), Substitution{}, newBounds()
		for _, fact := range facts {
			atom, value := literal(fact)
			if other, ok := known[atom.id]; ok && other != value {
				return False
			}
			known[atom.id] = value
			limits.state(atom, value == True)
		}
		next := []*Term{known.solve(facts)}
		for _, fact := range facts {
			atom, value := literal(fact)
			if atom.op == OpSealed && value == True {
				continue
			}
			if next = append(next, Eq(known.applyInside(atom, limits.settle), value)); next[len(next)-1] == False {
				return False
			}
		}
		folded := And(next...)
		*budget -= len(known)
		if folded.IsConst() || folded.Is(formula) {
			if slices.ContainsFunc(facts, limits.denies) {
				return False
			}
			return folded
		}
		formula = folded
	}
	return formula
}

// solve has the substitution replace each unknown that a fact equates with something else.
// It gives what a replaced text's language says of its replacement.
func (s Substitution) solve(facts []*Term) *Term {
	var kept []*Term
	// No replacement may hold an unknown that is replaced, or two could take each other's place.
	used := map[ID]bool{}
	for _, fact := range facts {
		unknown, value := solved(fact)
		if unknown == nil || used[unknown.id] || s[unknown.id] != nil {
			continue
		}
		var inside []ID
		Visit(func(t *Term) bool {
			if t.op == OpUnknown && t.sort != Bool {
				inside = append(inside, t.id)
			}
			return true
		}, value)
		if slices.ContainsFunc(inside, func(id ID) bool { return id == unknown.id || s[id] != nil }) {
			continue
		}
		for _, id := range inside {
			used[id] = true
		}
		s[unknown.id] = value
		if unknown.sort == Text {
			kept = append(kept, Matches(value, unknown.language))
		}
	}
	return And(kept...)
}

// solved reads a fact as giving the value of an unknown, if it does.
func solved(fact *Term) (unknown, value *Term) {
	switch {
	case fact.op == OpSame && fact.args[0].sort == Text:
		for i, side := range fact.args {
			if side.op == OpUnknown {
				return side, fact.args[1-i]
			}
		}
	case fact.op == OpEqual && fact.args[0].sort == Int && fact.value.Num.IsInt():
		_, parts := fact.args[0].Parts()
		for _, part := range parts {
			if part.Atom.op == OpUnknown && len(part.Atom.args) == 0 && part.Factor.Abs().Is(1) {
				return part.Atom, Sub(part.Atom, Scale(part.Factor, Sub(fact.args[0], Number(fact.value.Num))))
			}
		}
	}
	return nil, nil
}

// gather drops the choices of a sum that cancel: those on one condition, if they add up to the same either way.
func gather(sum *Term) *Term {
	if sum.op != OpSum {
		return sum
	}
	constant, parts := sum.Parts()
	groups := map[ID][]int{}
	for i, part := range parts {
		if part.Atom.op == OpIf {
			groups[part.Atom.args[0].id] = append(groups[part.Atom.args[0].id], i)
		}
	}
	changed := false
	for _, group := range groups {
		branch := func(side int) *Term {
			inner := make([]Part, len(group))
			for i, at := range group {
				inner[i] = Part{parts[at].Factor, parts[at].Atom.args[side]}
				if inner[i].Atom.op == OpSealed {
					inner[i].Atom = inner[i].Atom.args[0]
				}
			}
			return gather(Combine(num.Num{}, inner))
		}
		if len(group) < 2 {
			continue
		}
		if then := branch(1); then.Is(branch(2)) {
			for _, at := range group {
				parts[at].Factor = num.Num{}
			}
			parts, changed = append(parts, Part{num.Int(1), then}), true
		}
	}
	if !changed {
		return sum
	}
	return Combine(constant, parts)
}

// splitOf gives the condition that decides most of a formula, or nil. Any would be sound.
func splitOf(formula *Term) (best *Term) {
	votes, most := map[ID]int{}, 0
	vote := func(condition *Term, weight int) {
		for condition.op == OpNot || condition.op == OpAnd {
			condition = condition.args[0]
		}
		if votes[condition.id] += weight; votes[condition.id] > most && !condition.IsConst() {
			best, most = condition, votes[condition.id]
		}
	}
	Visit(func(t *Term) bool {
		switch {
		case t.op == OpIf && t.args[0].op == OpSealed:
			vote(t.args[0], 100)
		case t.op == OpIf:
			vote(t.args[0], 10)
		case t.op == OpMin || t.op == OpMax:
			vote(Le(t.args[0], t.args[1]), 3)
		case t.op == OpNot && t.args[0].op == OpAnd:
			vote(t, 1)
		case t.op == OpNot && t.args[0].op == OpSealed:
			vote(t.args[0].args[0], 2)
		}
		return true
	}, formula)
	return best
}
