// Package finding checks a script for faults that need no property to be faults.
package finding

import (
	"context"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// The checks.
const (
	NeverSucceeds        = "never-succeeds"
	DeadClause           = "dead-clause"
	ZeroSharePaid        = "zero-share-paid"
	OverdraftLimitEscape = "overdraft-limit-escaped"
	OffChart             = "off-chart"
	CallerPicksWorld     = "caller-picks-world"
)

// Finding is proved, or else shown by its Example, under the session's assumptions.
type Finding struct {
	Check   string
	Span    source.Span
	Message string
	Example *prover.Example
}

// Bounds on the solver's part. What is not decided within them is not reported.
const (
	maxSearches = 32
	// MaxStatements is the length of script from which only folding and the samples are used.
	MaxStatements = 24
	maxTime       = 2 * time.Second
)

type finder struct {
	ctx     context.Context
	session *prover.Session
	run     *encode.Run
	// samples are those that commit and may meet the assumptions.
	samples  []*prover.Trial
	searches int
	found    []Finding
	// transient says that more time or a working solver could find more.
	transient bool
}

// Find gives the findings on a session's script, in source order.
func Find(ctx context.Context, session *prover.Session, survey prover.Survey) (findings []Finding, transient bool) {
	ctx, cancel := context.WithTimeout(ctx, min(session.Timeout, maxTime))
	defer cancel()
	f := finder{ctx: ctx, session: session, run: session.Scene().Runs[0]}
	statements := session.Program.Script.Statements
	if len(statements) >= MaxStatements {
		f.searches = maxSearches
	}
	admits := session.Admits()
	f.samples = slices.DeleteFunc(slices.Clone(session.Samples()), func(t *prover.Trial) bool { return !admits(t) || t.Outcomes[0].Failure != nil })
	switch survey.Success {
	case prover.Unreachable:
		f.neverSucceeds()
	case prover.Reachable:
		f.clauses(statements)
	}
	slices.SortStableFunc(f.found, func(a, b Finding) int { return a.Span.Start - b.Span.Start })
	return f.found, f.transient
}

func (f *finder) neverSucceeds() {
	finding := Finding{Check: NeverSucceeds, Span: f.session.Program.Script.File.Line(0), Message: "this script fails on every input"}
	if len(f.session.Spec.Assumptions) > 0 {
		finding.Message += " that meets the assumptions"
	}
	if trial := f.session.Search(f.ctx, prover.Goal{}).Trial; trial != nil {
		// With funds enough, the failure that is left is the one to mend.
		if funded := f.session.Search(f.ctx, prover.Goal{False: []*props.Expr{f.session.Read("fails(missing_funds)")}}).Trial; funded != nil {
			trial = funded
		}
		finding.Example = f.session.Illustrate(f.ctx, prover.Goal{}, trial, true)
		if failure := finding.Example.Outcome.Failure; failure != nil && failure.Span.File != nil {
			finding.Span, finding.Message = failure.Span, finding.Message+": "+failure.Message
		}
	}
	f.found = append(f.found, finding)
}

// sampled gives, for each condition, the first sample on which it holds, or nil.
func (f *finder) sampled(conditions []*term.Term) []*prover.Trial {
	var circuit term.Circuit
	wires, left := make([]term.Wire, len(conditions)), 0
	for i, condition := range conditions {
		if wires[i] = circuit.Add(condition); condition != term.False {
			left++
		}
	}
	trials := make([]*prover.Trial, len(conditions))
	for _, trial := range f.samples {
		if left == 0 {
			break
		}
		values := circuit.Evaluate(encode.Reading(trial.Input))
		for i, wire := range wires {
			if trials[i] == nil && values[wire].IsTrue() {
				trials[i] = trial
				left--
			}
		}
	}
	return trials
}

func (f *finder) search(goal prover.Goal) prover.Finding {
	if f.searches++; f.searches > maxSearches {
		return prover.Finding{}
	}
	finding := f.session.Search(f.ctx, goal)
	f.transient = f.transient || finding.Doubt.Transient
	return finding
}

func goalOf(condition *term.Term) prover.Goal { return prover.Goal{}.And(prover.Modelled(condition)) }

func (f *finder) never(condition *term.Term) bool {
	return condition == term.False || f.search(goalOf(condition)).None
}

// show reports a finding if some confirmed input meets a goal.
func (f *finder) show(goal prover.Goal, check string, at script.Node, message string) {
	var trial *prover.Trial
	if sampled := slices.IndexFunc(f.samples, f.session.Meeting(goal)); sampled >= 0 {
		trial = f.samples[sampled]
	} else {
		trial = f.search(goal).Trial
	}
	if trial != nil {
		f.found = append(f.found, Finding{check, at.Where(), message, f.session.Illustrate(f.ctx, goal, trial, false)})
	}
}
