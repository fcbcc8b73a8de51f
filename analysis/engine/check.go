package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// Check is the work on one subject. It is safe for concurrent use.
type Check struct {
	Engine *Engine
	Parsed *props.File
	// Members are the subject's own scripts, and Neighbours the others of its ledger, if it has invariants.
	Members, Neighbours Scripts
	// Units is empty when errors leave nothing to prove. The empty ledger is
	// among them if there are invariants.
	Units []*Unit
	empty *Unit
	// system is the key of all that the verdicts on invariants depend on.
	system kernel.Key
	// closed says that the scripts are a schema's, and so the only ways in which money moves.
	closed bool
	// isLenient says that the scripts are examples, whose errors are only notes.
	isLenient bool
	// config is that of the main file, and ofFiles are the findings that need only the texts.
	config  project.Config
	ofFiles []Finding

	mu     sync.Mutex
	report Report
	// shared says that the verdicts were handed out, and so must be copied before a change.
	shared bool
}

// Load parses and checks a subject and fills in the verdicts that are cached.
// It asks no solver.
func (e *Engine) Load(subject project.Subject) *Check { return e.load(subject, true) }

// load may leave out the properties, for the checks of the subject's own scripts under its assumptions.
func (e *Engine) load(subject project.Subject, withProperties bool) *Check {
	c := &Check{Engine: e, Parsed: &props.File{}, report: Report{Subject: subject}}
	if err := Contain(c.load); err != nil {
		c.Units, c.report.Verdicts = nil, nil
		c.report.refuse(subject.Top(), string(prover.ToolBug), err.Error())
	}
	if withProperties {
		c.listUnchecked()
	} else {
		c.Units = slices.DeleteFunc(c.Units, func(u *Unit) bool { return u.Script == nil || u.Script.isNeighbour })
		c.report.Verdicts = nil
	}
	var surveys []prover.Survey
	for _, u := range c.Units {
		if survey, ok := e.cache.surveys.Get(u.surveyKey); ok {
			surveys = append(surveys, survey)
		}
	}
	if len(surveys) < len(c.Units) {
		return c
	}
	c.report.TakeSurveys(c.Units, surveys)
	known, findings := c.recallExamples() && !slices.ContainsFunc(c.report.Verdicts, Verdict.IsPending), slices.Clone(c.ofFiles)
	for _, u := range append(slices.Clone(c.Units), nil) {
		found, doubts := c.findings(u, nil)
		known, findings = known && doubts == nil, append(findings, found...)
	}
	if known {
		c.report.finish(findings, nil)
	}
	return c
}

func (c *Check) load() {
	report := &c.report
	if report.Unreadable != "" {
		report.refuse(report.Top(), "unreadable", report.Unreadable)
	}
	problems := c.parseProperties()
	c.loadMembers()
	report.own = len(report.scripts)
	c.loadNeighbours()
	report.add(problems...)
	scripts := c.Scripts()
	if report.Unreadable != "" || report.Runtimes == nil && c.Members != nil || scripts == nil {
		return
	}
	var subjects []props.Subject
	for _, m := range scripts {
		subjects = append(subjects, m.subject())
	}
	checked, diagnostics := props.CheckFile(c.Parsed, subjects)
	report.add(diagnostics...)
	c.system = kernel.Key{}.With(c.Parsed.Names()...)
	for i, m := range scripts {
		if checked.Scripts[i] != nil {
			m.Program = m.Program.Wary(checked.Scripts[i])
			if !m.isNeighbour || c.Members == nil {
				report.Runtimes = InOrder(report.Runtimes, m.Program.Runtimes)
			}
		}
		m.Unit = c.addUnit(&Unit{Name: m.Name, Script: m, Runs: []*Member{m}, Spec: checked.Scripts[i]})
		if c.system = c.system.With(m.Name); m.Unit != nil {
			c.system = c.system.And(m.Unit.Key)
		} else if !m.isNeighbour && m.Unread == nil {
			report.coverage.hasGaps = true
		}
	}
	for _, scenario := range checked.Scenarios {
		c.addScenario(scenario)
	}
	if len(c.Parsed.Invariants) > 0 {
		c.empty = c.addUnit(&Unit{Name: props.EmptyLedger, Spec: checked.Empty})
	}
	if c.empty != nil {
		c.addInvariants()
	}
	c.noteTypos()
}

func (c *Check) parseProperties() (problems []source.Diagnostic) {
	if c.report.Props != nil {
		c.Parsed, problems = props.Parse(c.report.Props)
		c.Parsed.Inferred = c.report.Inferred
	}
	unnamed := 0
	for _, text := range c.report.Inline {
		property, diagnostics := props.ParseProperty(text, fmt.Sprintf("prop%d", unnamed+1))
		problems = append(problems, diagnostics...)
		if property.NameSpan.Text() == "" {
			unnamed++
		}
		c.Parsed.Properties = append(c.Parsed.Properties, property)
	}
	return problems
}

// IsLone reports whether the unit is the script beside the properties, and there is no other.
func (c *Check) IsLone(u *Unit) bool {
	return u.Script != nil && u.Script.beside && len(c.Members) == len(u.Script.Texts)
}

// Report gives what is known so far, with verdicts that are the caller's own.
func (c *Check) Report() Report {
	report := c.Peek()
	report.Verdicts = slices.Clone(report.Verdicts)
	return report
}

// Results gives what is known so far, for the caller to mark.
func (c *Check) Results() *Results { return new(c.Peek()).Results() }

// Peek is Report for a caller that only reads.
func (c *Check) Peek() Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.shared = true
	return c.report
}

func (c *Check) update(change func(*Report)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shared {
		c.report.Verdicts, c.shared = slices.Clone(c.report.Verdicts), false
	}
	change(&c.report)
}

// Query is the standalone SMT-LIB2 text behind a verdict.
type Query struct{ Verdict, Text string }

// Queries gives one for each verdict that has any.
func (c *Check) Queries(ctx context.Context) (queries []Query, err error) {
	solver, _ := c.Engine.start(&c.Engine.proofs) // Only an invariant's query needs one.
	err = Contain(func() {
		s := c.Open(solver)
		for _, verdict := range c.Report().Verdicts {
			if goal := s.GoalOf(ctx, verdict); goal != nil {
				queries = append(queries, Query{verdict.Name, prover.Query(ctx, s.Of[verdict.Unit], goal)})
			}
		}
	})
	return queries, err
}
