package infer

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
)

// The most checks of a script that are looked at, and the most conditions in an
// exact property and in one that is not.
const (
	maxChecks            = 40
	maxConditions        = 12
	maxPartialConditions = 5
)

// ExactOutcomes are the names of the properties that say exactly when a script succeeds.
var ExactOutcomes = []string{"always_succeeds", "succeeds_exactly_when"}

// all gives each condition a line if together they are long.
func all(conditions []string) string {
	const width = 60
	if text := joined(conditions, "and", " "); len(text) <= width {
		return text
	}
	return joined(conditions, "and", "\n  ")
}

func (d *drafter) describeOutcome(payers []*props.Expr) {
	if d.add(outcome, ExactOutcomes[0], "success") {
		return
	}
	assumed := d.oracle.given(d.assumed())
	checks := largestFirst(conjuncts(term.Simplify(term.And(assumed.facts, d.translate("success")))))
	checks = slices.DeleteFunc(checks, func(check *term.Term) bool { return assumed.done[check.ID] == term.True })
	// The first pass can split a condition into parts that the second finds redundant.
	needs := d.conditions(assumed.fold(assumed.fold(term.And(checks[max(0, len(checks)-maxChecks):]...))))
	if len(needs) > 0 {
		if d.add(outcome, ExactOutcomes[1], "success <=> "+all(needs)) {
			return
		}
		needs = needs[:min(len(needs), maxPartialConditions)]
		d.add(outcome, "succeeds_only_if", "success => "+all(needs))
	}
	if funded := slices.Concat(needs, d.funded(payers)); len(funded) > len(needs) && d.proves(all(funded)+" => success") {
		funded = search.Fewest(funded, func(fewer []string) bool { return len(fewer) > 0 && d.proves(all(fewer)+" => success") })
		if d.add(outcome, "succeeds_if", all(funded)+" => success") {
			return
		}
	}
	// What is left has no words, such as metadata being well formed, but its failures have.
	premise := ""
	if len(needs) > 0 {
		premise = all(needs) + " => "
	}
	outcomes := []string{"success"}
	for _, kind := range props.FailureKinds {
		if !d.proves(premise + "not fails(" + kind + ")") {
			outcomes = append(outcomes, "fails("+kind+")")
		}
	}
	if len(outcomes) <= len(props.FailureKinds) {
		d.add(outcome, "succeeds_unless", premise+strings.Join(outcomes, " or "))
	}
}

// funded says that each payer could pay for the whole run alone.
func (d *drafter) funded(payers []*props.Expr) []string {
	succeeding := d.oracle.given(d.assumed(), d.translate("success"))
	var conditions []string
	for _, asset := range d.assets(succeeding) {
		total := d.turnover(succeeding, payers, asset)
		for _, payer := range payers {
			if text := d.spell(total); text != "" && !payer.Is(props.World) && len(conditions) < maxConditions {
				conditions = append(conditions, d.atom(props.Before, payer, asset)+" >= "+text)
			}
		}
	}
	return conditions
}
