package prover

import (
	"cmp"
	"context"
	"fmt"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
)

// departing says that an input meets a property's premise and reaches something
// that the older runtime treats differently. It is nil if that runs no step.
func (s *Session) departing(property *props.Property) *props.Expr {
	if len(s.model().scene.Runs.Departures()) == 0 {
		return nil
	}
	departs := Modelled(s.Departs())
	if premise := PremiseOf(property); premise != nil && !property.Find {
		return props.Operate("and", premise, departs)
	}
	return departs
}

// Failing describes the inputs that keep a prop from being valid.
func (s *Session) Failing(property *props.Property) Goal {
	if departing := s.departing(property); departing != nil {
		return Goal{True: []*props.Expr{props.Operate("or", props.Operate("not", property.Formula), departing)}}
	}
	return GoalOf(property)
}

// checkOlderRuntime takes back a proof on the reference that may not carry over.
func (s *Session) checkOlderRuntime(ctx context.Context, property *props.Property, result Result) Result {
	departing := s.departing(property)
	if departing == nil {
		return result
	}
	finding := s.Search(ctx, Goal{True: []*props.Expr{departing}, lenient: true})
	switch {
	case finding.None:
		return result
	case finding.Doubt.Status == ToolBug || finding.Doubt.Status == SolverError:
		return finding.Doubt
	}
	const holds = "it holds on the reference, but the ledger's older runtime may run this, and "
	undecided := Result{
		Status: Unknown, OlderRuntime: true, Transient: finding.Doubt.Transient,
		Reason: holds + "whether that differs is not known, as " + finding.Doubt.Reason,
	}
	if trial := cmp.Or(finding.Trial, finding.candidate); trial != nil {
		for _, departure := range s.model().scene.Runs.Departures() {
			if departure.When.Evaluate(encode.Reading(trial.Input)).IsTrue() {
				undecided.Reason = fmt.Sprintf("%sit differs on %s (line %d)", holds, departure.Construct, departure.Span.Line())
				break
			}
		}
	}
	return undecided
}
