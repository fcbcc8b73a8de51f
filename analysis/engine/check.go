package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// Check is the work on one subject. It is safe for concurrent use.
type Check struct {
	Engine  *Engine
	Parsed  *props.File
	Members Scripts
	// Units is empty when errors leave nothing to prove. The empty ledger is
	// among them if there are invariants.
	Units []*Unit
	empty *Unit

	mu     sync.Mutex
	report Report
}

// Load parses and checks a subject and fills in the verdicts that are cached.
// It asks no solver.
func (e *Engine) Load(subject project.Subject) *Check {
	c := &Check{Engine: e, Parsed: &props.File{}, report: Report{Subject: subject}}
	if err := contain(c.load); err != nil {
		c.Units, c.report.Verdicts = nil, nil
		c.report.refuse(subject.Top(), string(prover.ToolBug), err.Error())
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
	known, findings := !slices.ContainsFunc(c.report.Verdicts, Verdict.IsPending), []Finding(nil)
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
	report.add(problems...)
	if report.Unreadable != "" || report.Runtime == "" {
		return
	}
	var subjects []props.Subject
	for _, m := range c.Members {
		subjects = append(subjects, m.subject())
	}
	checked, diagnostics := props.CheckFile(c.Parsed, subjects)
	report.add(diagnostics...)
	for i, m := range c.Members {
		m.Unit = c.addUnit(&Unit{Name: m.Name, Script: m, Runs: []*Member{m}, Spec: checked.Scripts[i]})
	}
	for i, scenario := range checked.Scenarios {
		c.addScenario(c.Parsed.Scenarios[i], scenario)
	}
	if len(c.Parsed.Invariants) > 0 {
		c.empty = c.addUnit(&Unit{Name: props.EmptyLedger, Spec: checked.Empty})
	}
	if c.empty != nil {
		c.addInvariants()
	}
}

func (c *Check) parseProperties() (problems []source.Diagnostic) {
	if c.report.Props != nil {
		c.Parsed, problems = props.Parse(c.report.Props)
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
	return u.Script != nil && u.Script.beside && len(c.Members) == 1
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
	solver, _ := c.Engine.start(&c.Engine.proofs) // Only an invariant's query needs one.
	err = contain(func() {
		s := c.Open(solver)
		for _, verdict := range c.Report().Verdicts {
			query := ""
			if goal := s.GoalOf(ctx, verdict); goal != nil {
				query = prover.Query(s.Of[verdict.Unit], goal)
			}
			queries = append(queries, query)
		}
	})
	return queries, err
}

// Member is one of a subject's scripts. Its program may have been loaded from an earlier copy of its File.
type Member struct {
	project.Script
	// beside marks the lone script beside the properties.
	beside bool
	// Program is nil if the script has errors.
	Program *program.Program
	// Unit is nil if errors leave nothing to prove about the script.
	Unit *Unit
}

func (m *Member) subject() props.Subject {
	subject := props.Subject{Name: m.Name}
	if m.beside {
		subject = props.Subject{Alias: m.Name}
	}
	if m.Program != nil {
		subject.Env = m.Program.Env
	}
	return subject
}

// loadMembers loads the main file's scripts and then those that the properties bring in.
func (c *Check) loadMembers() {
	report := &c.report
	host := project.HostOf(report.Main, report.Script)
	report.add(host.Problems...)
	report.partial, report.Foreign = source.HasErrors(host.Problems), host.Foreign
	if host.Foreign {
		report.refuse(report.Top(), "not-a-schema", report.Main+" is not a ledger schema: it has no `transactions` that hold a `script`")
	}
	for _, script := range host.Scripts {
		c.addMember(&Member{Script: script, beside: script.Template == nil}, host.Chart)
	}
	for _, declaration := range c.Parsed.Scripts {
		m := &Member{}
		if imported, ok := report.Imported(declaration); imported.File != nil {
			m.Script = project.HostOf(imported.Path, imported.File).Scripts[0]
		} else if ok {
			report.refuse(declaration.Span, "unreadable", imported.Unreadable)
		}
		m.Name = declaration.Name
		c.addMember(m, nil)
	}
}

func (c *Check) addMember(m *Member, chart *model.Chart) {
	c.Members = append(c.Members, m)
	if m.File == nil {
		return
	}
	loaded, diagnostics := c.Engine.cache.load(m)
	c.report.add(diagnostics...)
	if loaded != nil {
		m.Program = loaded.On(m.Runtime(loaded, c.Parsed), chart)
		c.report.Runtime = cmp.Or(c.report.Runtime, m.Program.Runtime.Title)
		c.report.Accounts, c.report.Assets = append(c.report.Accounts, loaded.Env.Accounts...), append(c.report.Assets, loaded.Env.Assets...)
	}
}

func (c *Check) MemberNamed(name string) *Member {
	if i := slices.IndexFunc(c.Members, func(m *Member) bool { return m.Name == name }); i >= 0 {
		return c.Members[i]
	}
	return nil
}
