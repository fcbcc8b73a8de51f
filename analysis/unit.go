package analysis

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/trigger"
)

// emptyLedger names the unit on which invariants must hold to begin with.
const emptyLedger = "empty_ledger"

// unit is a script, a scenario or the empty ledger, with the declarations about it.
type unit struct {
	name string
	// script is set for a script, and scenario for a scenario.
	script   *member
	scenario *props.Scenario
	// runs has the script, or that of each step.
	runs []*member
	spec *props.Spec
	// key covers all that a property's verdict depends on besides its own text.
	key key
}

// addUnit gives nil if errors leave nothing to prove.
func (c *Check) addUnit(u *unit) *unit {
	if u.spec == nil || slices.ContainsFunc(u.spec.Assumptions, func(a *props.Assumption) bool { return a.Broken }) {
		return nil
	}
	texts := []string{u.spec.Env.DefaultAsset}
	for _, named := range slices.Concat(u.spec.Accounts, u.spec.Assets) {
		texts = append(texts, named.String())
	}
	for _, let := range u.spec.Lets {
		texts = append(texts, let.Text())
	}
	for _, fn := range u.spec.Fns {
		texts = append(texts, fn.Text())
	}
	for _, assumption := range u.spec.Assumptions {
		texts = append(texts, assumption.Text())
	}
	u.key = u.keyOf(texts...)
	c.units = append(c.units, u)
	return u
}

func (c *Check) addScenario(scenario *props.Scenario, spec *props.Spec) {
	if spec == nil {
		return
	}
	u := &unit{name: scenario.Name, scenario: scenario, spec: spec}
	// All that the scenario says counts, but for its properties.
	from := scenario.Start
	for _, property := range scenario.Properties {
		u.key, from = u.key.with(scenario.File.Text[from:property.Start]), property.End
	}
	u.key = u.key.with(scenario.File.Text[from:scenario.End])
	for _, step := range spec.Steps {
		m := c.member(step.Script)
		if step.Script == "" {
			m = c.members[0]
		}
		if m == nil || m.unit == nil {
			return
		}
		u.runs, u.key = append(u.runs, m), u.key.and(m.unit.key)
	}
	c.addUnit(u)
}

// keyOf adds declarations to the unit's key, and the invariants if they may name one.
func (u *unit) keyOf(texts ...string) key {
	for _, invariant := range u.spec.Invariants {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, invariant.Name) }) {
			return u.withInvariants().with(texts...)
		}
	}
	return u.key.with(texts...)
}

func (u *unit) withInvariants() key {
	k := u.key.with("invariants")
	for _, invariant := range u.spec.Invariants {
		k = k.with(invariant.Text())
	}
	return k
}

// surveyKey covers the properties too if their terms bring instances into the survey.
func (u *unit) surveyKey() key {
	if len(trigger.Quantifiers(u.spec.Assumptions)) == 0 {
		return u.key
	}
	k := u.withInvariants()
	for _, property := range u.spec.Properties {
		k = k.with(property.Text())
	}
	return k
}

func (u *unit) open(p *prover.Prover) *prover.Session {
	if u.script != nil {
		return p.Open(u.script.program, u.spec)
	}
	var programs []*prover.Program
	for _, m := range u.runs {
		programs = append(programs, m.program)
	}
	return p.OpenSteps(programs, u.spec)
}
