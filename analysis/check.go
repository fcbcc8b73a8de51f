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
	engine *Engine
	// unit is nil when errors leave nothing to prove.
	unit     *unit
	comments []source.Span

	mu     sync.Mutex
	report Report
}

// Load parses and checks a subject and fills in the verdicts that are cached.
// It asks no solver.
func (e *Engine) Load(subject Subject) *Check {
	c := &Check{engine: e, report: Report{Subject: subject}}
	if err := contain(c.load); err != nil {
		c.unit = nil
		c.report.refuse(subject.top(), string(prover.ToolBug), err.Error())
	}
	if c.unit == nil {
		c.report.Done = true
		return c
	}
	survey, surveyed := e.cache.survey(c.unit)
	c.report.Survey = survey
	for _, property := range c.unit.spec.Properties {
		if property.Broken {
			continue
		}
		result, ok := e.cache.result(c.unit, property)
		if !ok {
			result.Status = Pending
		}
		c.report.Verdicts = append(c.report.Verdicts, Verdict{Name: property.Name, Property: property, Runtime: c.report.Runtime, Result: result})
	}
	c.report.Done = surveyed && !slices.ContainsFunc(c.report.Verdicts, Verdict.pending)
	return c
}

func (c *Check) load() {
	report := &c.report
	if report.Unreadable != "" {
		report.refuse(report.top(), "unreadable", report.Unreadable)
	}
	var loaded loadedScript
	if report.Script != nil {
		loaded = c.engine.cache.load(report.Script)
		report.Script = loaded.file
		report.Problems = append(report.Problems, loaded.diagnostics...)
	}
	block := c.parseProperties()
	if loaded.program == nil || report.Unreadable != "" {
		return
	}
	report.Env, report.Runtime = loaded.program.Env(), loaded.program.Runtime()
	spec, diagnostics := props.Check(&block, report.Env)
	report.Problems = append(report.Problems, diagnostics...)
	if !slices.ContainsFunc(spec.Assumptions, func(a *props.Assumption) bool { return a.Broken }) {
		c.unit = &unit{program: loaded.program, spec: spec, key: contextKey(report.Script, spec)}
	}
}

func (c *Check) parseProperties() props.Block {
	report := &c.report
	var block props.Block
	if report.Props != nil {
		file, diagnostics := props.Parse(report.Props)
		block, c.comments = file.Block, file.Comments
		report.Problems = append(report.Problems, diagnostics...)
	}
	unnamed := 0
	for _, text := range report.Inline {
		property, diagnostics := props.ParseProperty(text, fmt.Sprintf("prop%d", unnamed+1))
		report.Problems = append(report.Problems, diagnostics...)
		if property.NameSpan.Text() == "" {
			unnamed++
		}
		block.Properties = append(block.Properties, property)
	}
	return block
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

// Prove decides the pending properties, ahead of checks of lower priority, and
// calls progress after each. Call it once. If ctx ends first, the report is
// never Done.
func (c *Check) Prove(ctx context.Context, priority int, progress func()) {
	report, proofs := c.Report(), &c.engine.proofs
	if report.Done || !proofs.enter(ctx, priority) {
		return
	}
	session := c.engine.open(proofs, c.unit)
	survey := session.survey(ctx)
	proofs.leave()
	if ctx.Err() != nil {
		return
	}
	c.update(func(r *Report) { r.surveyed(survey, c.unit.spec) })

	var running sync.WaitGroup
	for i, verdict := range c.Report().Verdicts {
		if !verdict.pending() || !proofs.enter(ctx, priority) {
			continue
		}
		running.Go(func() {
			result := session.prove(ctx, verdict.Property)
			proofs.leave()
			if ctx.Err() == nil {
				c.update(func(r *Report) { r.Verdicts[i].Result = result })
				progress()
			}
		})
	}
	running.Wait()
	c.update(func(r *Report) { r.Done = ctx.Err() == nil })
}

// Queries gives the standalone SMT-LIB2 text of each verdict's query.
func (c *Check) Queries() (queries []string, err error) {
	verdicts := c.Report().Verdicts
	if len(verdicts) == 0 {
		return nil, nil
	}
	err = contain(func() {
		session := new(prover.Prover).Open(c.unit.program, c.unit.spec)
		for _, verdict := range verdicts {
			queries = append(queries, session.Query(verdict.Property))
		}
	})
	return queries, err
}
