package analysis

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// Check is the work on one subject. It is safe for concurrent use.
type Check struct {
	engine  *Engine
	file    *props.File
	members []*member
	// partial is set if errors in a schema may hide scripts.
	partial bool
	// units is empty when errors leave nothing to prove. The empty ledger is
	// among them if there are invariants.
	units []*unit
	empty *unit

	mu     sync.Mutex
	report Report
}

// Load parses and checks a subject and fills in the verdicts that are cached.
// It asks no solver.
func (e *Engine) Load(subject Subject) *Check {
	c := &Check{engine: e, file: &props.File{}, report: Report{Subject: subject}}
	if err := contain(c.load); err != nil {
		c.units, c.report.Verdicts = nil, nil
		c.report.refuse(subject.top(), string(prover.ToolBug), err.Error())
	}
	var surveys []prover.Survey
	for _, u := range c.units {
		if survey, ok := e.cache.survey(u); ok {
			surveys = append(surveys, survey)
		}
	}
	if len(surveys) == len(c.units) {
		c.report.surveyed(c.units, surveys)
		if findings, known := c.cachedFindings(); len(c.units) == 0 || known && !slices.ContainsFunc(c.report.Verdicts, Verdict.pending) {
			c.report.Findings, c.report.Done = findings, true
		}
	}
	return c
}

func (c *Check) load() {
	report := &c.report
	if report.Unreadable != "" {
		report.refuse(report.top(), "unreadable", report.Unreadable)
	}
	problems := c.parseProperties()
	c.loadMembers()
	report.add(problems...)
	if report.Unreadable != "" {
		return
	}
	if report.Env = unionOf(c.members); report.Env == nil {
		return
	}
	var subjects []props.Subject
	for _, m := range c.members {
		if subjects = append(subjects, m.subject()); m.program != nil && report.Runtime == "" {
			report.Runtime = m.program.Runtime()
		}
	}
	checked, diagnostics := props.CheckFile(c.file, subjects)
	report.add(diagnostics...)
	for i, m := range c.members {
		m.unit = c.addUnit(&unit{name: m.name, script: m, runs: []*member{m}, spec: checked.Scripts[i], key: m.key})
	}
	for i, scenario := range checked.Scenarios {
		c.addScenario(c.file.Scenarios[i], scenario.Spec)
	}
	for _, u := range c.units {
		c.addProperties(u)
	}
	if len(c.file.Invariants) > 0 {
		if c.empty = c.addUnit(&unit{name: emptyLedger, spec: checked.Empty}); c.empty != nil {
			c.addInvariants()
		}
	}
}

func (c *Check) parseProperties() (problems []source.Diagnostic) {
	if c.report.Props != nil {
		c.file, problems = props.Parse(c.report.Props)
	}
	unnamed := 0
	for _, text := range c.report.Inline {
		property, diagnostics := props.ParseProperty(text, fmt.Sprintf("prop%d", unnamed+1))
		problems = append(problems, diagnostics...)
		if property.NameSpan.Text() == "" {
			unnamed++
		}
		c.file.Properties = append(c.file.Properties, property)
	}
	return problems
}

// isLone reports whether the unit is the script beside the properties, and there is no other.
func (c *Check) isLone(u *unit) bool {
	return u.script != nil && u.script.beside && len(c.members) == 1
}

func (c *Check) addProperties(u *unit) {
	for _, property := range u.spec.Properties {
		if property.Broken {
			continue
		}
		verdict := Verdict{Name: property.Name, Property: property, Runtime: c.report.Runtime, unit: u, goal: property, key: u.keyOf(property.Text())}
		if u.script != nil {
			verdict.Runtime = u.script.program.Runtime()
		}
		if !c.isLone(u) {
			verdict.Name = u.name + "." + property.Name
			if u.script != nil {
				verdict.Script = u.name
			}
		}
		verdict.Result, _ = c.engine.cache.result(verdict.key, u.runs)
		c.report.Verdicts = append(c.report.Verdicts, verdict)
	}
}

// Report gives what is known so far.
func (c *Check) Report() Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	report := c.report
	report.Verdicts = slices.Clone(report.Verdicts)
	return report
}

func (c *Check) update(change func(*Report)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.report)
}

// Queries gives the standalone SMT-LIB2 text of each verdict's query, or "" if it has none.
func (c *Check) Queries(ctx context.Context) (queries []string, err error) {
	err = contain(func() {
		proving, opened := c.open(&c.engine.proofs), map[*unit]*prover.Session{}
		for _, u := range c.units {
			opened[u] = u.open(new(prover.Prover))
		}
		for _, verdict := range c.Report().Verdicts {
			query := ""
			if goal := proving.goalOf(ctx, verdict); goal != nil {
				query = opened[verdict.unit].Query(goal)
			}
			queries = append(queries, query)
		}
	})
	return queries, err
}
