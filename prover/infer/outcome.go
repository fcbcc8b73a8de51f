package infer

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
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

// ExactOutcomes are the names of the properties that say exactly when a script succeeds, as far as its runtimes agree.
var ExactOutcomes = []string{"always_succeeds", "succeeds_exactly_when", "succeeds_when"}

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
	successes := d.onEachRuntime(d.translate("success"))
	checks := largestFirst(conjuncts(term.Simplify(term.And(assumed.facts, term.And(successes...)))))
	checks = slices.DeleteFunc(checks, func(check *term.Term) bool { return assumed.done[check.ID()] == term.True })
	// The first pass can split a condition into parts that the second finds redundant.
	edge, needs := d.splitEdge(assumed, successes, assumed.fold(assumed.fold(term.And(checks[max(0, len(checks)-maxChecks):]...))))
	if len(needs) > 0 {
		exact := "success <=> " + all(needs)
		if len(edge) > 0 {
			exact = all(edge) + " => (" + exact + ")"
		}
		if d.add(outcome, ExactOutcomes[1], exact) {
			return
		}
		needs = needs[:min(len(needs), maxPartialConditions)]
		d.add(outcome, "succeeds_only_if", all(append([]string{"success"}, edge...))+" => "+all(needs))
	} else if len(edge) > 0 && d.add(outcome, ExactOutcomes[2], all(edge)+" => success") {
		return
	}
	needs = slices.Concat(edge, needs)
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

// onEachRuntime gives what a term comes to on each.
func (d *drafter) onEachRuntime(t *term.Term) (terms []*term.Term) {
	for _, runtime := range d.session.Runtimes() {
		chosen := term.Substitution{}
		for _, other := range d.session.Runtimes() {
			chosen[model.RuntimeChoice(other).ID()] = term.Boolean(other == runtime)
		}
		terms = append(terms, chosen.Apply(t))
	}
	return terms
}

// splitEdge takes the conditions under which all runtimes succeed. The edge is
// those without which some still do, such as an amount being above 0. Within
// it, they all need the rest.
func (d *drafter) splitEdge(assumed folder, successes []*term.Term, conditions *term.Term) (edge, needs []string) {
	if len(successes) == 1 {
		return nil, d.conditions(conditions)
	}
	parts, needed := largestFirst(conjuncts(conditions)), term.True
	for i, part := range parts {
		parts[i] = term.True
		if assumed.implies(term.Implies(term.And(term.Or(successes...), term.And(parts...)), part)) {
			needed = term.And(needed, part)
		} else {
			parts[i] = part
		}
	}
	return d.conditions(term.And(parts...)), d.conditions(needed)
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
