package engine

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Unit is a script, a scenario or the empty ledger, with the declarations about it.
type Unit struct {
	Name string
	// Script is set for a script, and scenario for a scenario.
	Script   *Member
	Scenario *props.Scenario
	// Runs has the script, or that of each step.
	Runs Scripts
	Spec *props.Spec
	// Key covers all that a verdict depends on besides its own property, and surveyKey all that the survey does.
	Key, surveyKey kernel.Key
	runtimes       []props.Runtime
	// assumed has the assumptions of Spec as they are written.
	assumed []*props.Assumption
}

// Variant says when code makes the texts that the unit runs, if it chooses among several.
func (u *Unit) Variant() string {
	var conditions []string
	for i, m := range u.Runs {
		if m.Variant.Count > 0 && u.Script != nil {
			return m.Variant.When
		} else if m.Variant.Count > 0 && u.Spec.Steps[i].When == nil {
			conditions = append(conditions, "of "+m.Name+" "+m.Variant.When)
		}
	}
	return strings.Join(conditions, ", and ")
}

// written gives the assumptions of the file that are among some checked ones.
func (c *Check) written(checked []*props.Assumption) (assumed []*props.Assumption) {
	add := func(block *props.Block) {
		for _, written := range block.Assumptions {
			if slices.ContainsFunc(checked, func(a *props.Assumption) bool { return a.Span == written.Span }) {
				assumed = append(assumed, written)
			}
		}
	}
	if len(checked) == 0 {
		return nil
	}
	add(&c.Parsed.Block)
	for _, block := range c.Parsed.Fors {
		add(&block.Block)
	}
	for _, scenario := range c.Parsed.Scenarios {
		add(&scenario.Block)
	}
	return assumed
}

// addUnit gives nil if errors leave nothing to prove.
func (c *Check) addUnit(u *Unit) *Unit {
	if u.Spec == nil {
		return nil
	}
	u.Spec.OnLedger = slices.ContainsFunc(c.report.Runtimes, props.Runtime.IsLedger)
	session := u.Open(nil)
	u.Key, u.surveyKey = prover.Key(session, &props.Property{Formula: props.True.Of()}), prover.SurveyKey(session)
	u.runtimes, u.assumed, c.Units = session.Runtimes(), c.written(u.Spec.Assumptions), append(c.Units, u)
	for _, property := range u.Spec.Properties {
		if !property.Broken {
			c.addVerdict(u, property, prover.Key(session, property))
		}
	}
	return u
}

func (c *Check) addVerdict(u *Unit, property *props.Property, key kernel.Key) {
	verdict := Verdict{Name: property.Name, Property: property, Runtimes: u.runtimes, Unit: u, Goal: property, Key: key}
	verdict.Variant = u.Variant()
	if !c.IsLone(u) {
		verdict.Name = u.Name + "." + property.Name
		if u.Script != nil {
			verdict.Script = u.Name
		}
	}
	verdict.Result, _ = c.Engine.cache.result(key, u.Runs)
	c.report.Verdicts = append(c.report.Verdicts, verdict)
}

func (c *Check) addScenario(spec *props.Spec) {
	if spec == nil {
		return
	}
	scenario, scripts := spec.Scenario, c.Scripts()
	u := &Unit{Name: scenario.Name, Scenario: scenario, Spec: spec}
	for _, step := range spec.Steps {
		at := slices.IndexFunc(scripts, func(m *Member) bool {
			return m.subject().Variant == step.Variant && (m.Name == step.Script || step.Script == "")
		})
		if at < 0 || scripts[at].Unit == nil {
			return
		}
		u.Runs = append(u.Runs, scripts[at])
	}
	if problem := program.ScenarioPastLimits(scenario.Runs[len(scenario.Runs)-1].Span, spec.Steps, u.programs()); problem != nil {
		c.report.add(*problem)
		return
	}
	if problem := u.mixedHoles(); problem != nil {
		c.report.add(*problem)
		return
	}
	c.addUnit(u)
}

// mixedHoles refuses a scenario that would give one value to holes whose names are alike only by chance.
func (u *Unit) mixedHoles() *source.Diagnostic {
	first := map[string]*script.VarDecl{}
	for i, m := range u.Runs {
		for _, decl := range m.Program.Script.Vars {
			argument := u.Spec.Steps[i].With[decl.Name].Value
			if decl.Splice == nil || argument.File != nil || argument.Kind != props.Variable {
				continue
			} else if other := first[argument.Name]; other == nil {
				first[argument.Name] = decl
			} else if other.File.Text != decl.File.Text && (other.Splice.Code != decl.Splice.Code || strings.HasPrefix(decl.Name, "arg_")) {
				return new(source.Errorf(u.Scenario.NameSpan, "mixed-holes",
					"two steps have a hole named $%s, from different code: say what it is in %s, with `with $%[1]s = ...`", decl.Name, m.Name))
			}
		}
	}
	return nil
}

func (u *Unit) programs() (programs []*program.Program) {
	for _, m := range u.Runs {
		programs = append(programs, m.Program)
	}
	return programs
}

func (u *Unit) Open(solver *kernel.Solver) *search.Session {
	if u.Runs == nil {
		return search.Open(solver, u.Spec, kernel.EmptyLedger)
	}
	return search.Open(solver, u.Spec, kernel.AnyLedger, u.programs()...)
}

// title is that of the unit's script, if it has one.
func (u *Unit) title() string {
	if u.Script == nil {
		return u.Name
	}
	return u.Script.Title()
}
