package infer

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
)

func (d *drafter) assumed() *term.Term {
	facts := term.True
	for _, assumption := range d.draft.Assumptions {
		if !assumption.quantified {
			facts = term.And(facts, d.translate(assumption.Formula))
		}
	}
	return facts
}

// assume keeps an assumption if it rules something out and leaves the outcome possible.
func (d *drafter) assume(assumption Assumption, outcome string) {
	if d.session.Spec.Read(assumption.Formula) != nil && !d.proves(assumption.Formula) &&
		d.search(outcome+" and ("+assumption.Formula+")").Trial != nil {
		d.draft.Assumptions = append(d.draft.Assumptions, assumption)
	}
}

func (d *drafter) assumeOrdinary() {
	d.assume(Assumption{Formula: "distinct_accounts", reason: "Accounts that are spelled differently are different, and only @world is the world."}, "success")
	d.assume(Assumption{Formula: "plain_ids", reason: "Each id inside an account's name is one plain segment."}, "success")
	if scales := d.session.ScaleAssumption(); scales != nil {
		d.assume(Assumption{Formula: scales.String(), reason: "The ledger holds no finer scales than these.", quantified: true}, "success")
	}
}

// avoidOlderRuntime assumes away the inputs that the ledger's older runtime treats differently.
func (d *drafter) avoidOlderRuntime(outcome string) {
	for _, condition := range d.conditions(d.oracle.given(d.assumed()).fold(term.Not(d.session.Execution().Runs.Departs()))) {
		d.assume(Assumption{Formula: condition, reason: "The ledger's older runtime may run this script, and differs on other inputs."}, outcome)
	}
}

// conditions spells those conjuncts of a formula that have a short spelling.
func (d *drafter) conditions(formula *term.Term) []string {
	var conditions []string
	for _, part := range conjuncts(formula) {
		if text := d.spell(part); text != "" {
			conditions = append(conditions, text)
		}
	}
	slices.SortFunc(conditions, plainestFirst)
	return conditions[:min(len(conditions), maxConditions)]
}

func (d *drafter) dropUnneededAssumptions() {
	d.draft.Assumptions = search.Fewest(d.draft.Assumptions, func(fewer []Assumption) bool {
		return !slices.ContainsFunc(d.draft.Properties, func(p Property) bool { return !d.find(d.failing(p), fewer).None() })
	})
}

func (d *drafter) failing(p Property) kernel.Goal {
	return prover.Failing(d.session, &props.Property{Formula: d.session.Spec.Read(p.Formula)})
}
