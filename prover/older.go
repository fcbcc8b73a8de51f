package prover

import (
	"context"
	"fmt"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/prover/search/predict"
)

// departing says that an input meets a property's premise and reaches something
// that the older runtime treats differently. It is nil if that runs no step.
func departing(s *search.Session, property *props.Property) *props.Expr {
	if len(s.Execution().Runs.Departures()) == 0 {
		return nil
	}
	departs := search.Modelled(s.Execution().Runs.Departs())
	if premise := PremiseOf(property.Formula); premise != nil && !property.Find {
		return props.And.Of(premise, departs)
	}
	return departs
}

// Failing describes the inputs that keep a prop from being valid.
func Failing(s *search.Session, property *props.Property) kernel.Goal {
	if departing := departing(s, property); departing != nil {
		return kernel.Where(props.Or.Of(props.Not.Of(property.Formula), departing))
	}
	return kernel.GoalOf(property)
}

// checkOlderRuntime takes back a proof on the reference that may not carry over.
func checkOlderRuntime(ctx context.Context, s *search.Session, property *props.Property, result Result) Result {
	departing := departing(s, property)
	if departing == nil {
		return result
	}
	answer := s.Reach(ctx, kernel.Where(departing))
	switch {
	case answer.None():
		return result
	case answer.IsFault():
		return Result{Doubt: answer.Doubt}
	}
	const holds = "it holds on the reference, but the ledger's older runtime may run this, and "
	result = Undecided(holds + "whether that differs is not known, as " + answer.Reason)
	result.OlderRuntime, result.Transient = true, answer.Transient
	for _, departure := range s.Execution().Runs.Departures() {
		if answer.Trial != nil && departure.When.Evaluate(predict.Reading(answer.Trial.Input)).IsTrue() {
			result.Reason = fmt.Sprintf("%sit differs on %s (line %d)", holds, departure.Construct, departure.Span.Line())
			break
		}
	}
	return result
}
