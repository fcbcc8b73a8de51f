// Package checks looks for faults that need no property to be faults, and for properties that say too little.
package checks

import (
	"context"
	"errors"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Check is one kind of finding. The manual, SARIF's rules and the cache all go by this.
type Check struct {
	ID       string
	Severity source.Severity
	Scope    Scope
	// Doc completes "says that ...".
	Doc string
	run func(*finder)
}

// Scope is what a check looks at.
type Scope string

// The scopes.
const (
	// Script is one script under its assumptions.
	Script Scope = "script"
	// Spec is a properties file once its verdicts are in.
	Spec Scope = "spec"
)

// All lists the checks.
var All = []*Check{
	{"never-succeeds", source.Warning, Script, "the script fails on every input", (*finder).neverSucceeds},
	{"dead-clause", source.Warning, Script, "a source or destination can never move money", (*finder).deadClauses},
	{"zero-share-paid", source.Warning, Script, "a share that is or can be 0% still receives what rounding leaves over", (*finder).zeroShares},
	{"overdraft-limit-escaped", source.Warning, Script, "after a `save`, an account can end below its overdraft limit", (*finder).escapedLimits},
	{"off-chart", source.Warning, Script, "an account of a template never fits the schema's chart, whatever plain ids it is given", (*finder).offChart},
	{"caller-picks-world", source.Hint, Script, "a caller can pass `world` as a source, which then needs no funds", (*finder).callerPicksWorld},
	{"trivial-property", source.Hint, Spec, "a property holds whatever the script does", (*finder).trivialProperties},
	{"unneeded-assumption", source.Hint, Spec, "no proof needs an assumption", (*finder).unneededAssumptions},
}

// Finding is proved, or else shown by its Example, under the assumptions.
type Finding struct {
	*Check
	Span    source.Span
	Message string
	Example *explain.Example
}

// Unit is a script or a scenario, with what is known of it.
type Unit struct {
	*search.Session
	Survey prover.Survey
	// Results is for a Spec check.
	Results map[*props.Property]prover.Result
}

// Each check's budget, besides its share of the time.
const (
	maxSearches = 32
	// maxStatements is the length of script from which only folding and the samples are used.
	maxStatements = 24
)

// finder is one run of a check. A Script check has one unit, which it embeds.
type finder struct {
	Unit
	ctx      context.Context
	check    *Check
	units    []Unit
	searches int
	found    []Finding
	doubt    search.Doubt
}

// Run gives the findings, and a doubt if more time or a working solver could find more.
func (c *Check) Run(ctx context.Context, units ...Unit) ([]Finding, search.Doubt) {
	ctx, cancel := context.WithTimeoutCause(ctx, units[0].Timeout/4, errors.New("time ran out"))
	defer cancel()
	f := &finder{Unit: units[0], ctx: ctx, check: c, units: units}
	f.note(f.Survey.Doubt)
	c.run(f)
	if ctx.Err() != nil {
		f.note(search.Interrupted(ctx))
	}
	return f.found, f.doubt
}

func (f *finder) note(doubt search.Doubt) {
	if doubt.IsFault() || doubt.Transient && !f.doubt.IsFault() {
		f.doubt = doubt
	}
}

func (f *finder) report(at source.Span, message string, example *explain.Example) {
	f.found = append(f.found, Finding{f.check, at, message, example})
}

func (f *finder) search(goal kernel.Goal) search.Answer {
	f.searches++
	if f.searches > maxSearches || len(f.Program.Script.Statements) >= maxStatements {
		return search.Answer{}
	}
	answer := f.Search(f.ctx, goal)
	f.note(answer.Doubt)
	return answer
}

// show reports a finding if some confirmed input meets a goal.
func (f *finder) show(goal kernel.Goal, at script.Node, message string) bool {
	var trial *search.Trial
	if sampled := slices.IndexFunc(f.Samples(), f.Meeting(goal)); sampled >= 0 {
		trial = f.Samples()[sampled]
	} else {
		trial = f.search(goal).Trial
	}
	if trial != nil {
		f.report(at.Where(), message, explain.Plainest(f.ctx, f.Session, goal, props.True.Of(), trial))
	}
	return trial != nil
}

func where(condition *term.Term) kernel.Goal { return kernel.Where(search.Modelled(condition)) }
