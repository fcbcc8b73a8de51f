package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/trigger"
)

// MayHide reports whether an assumption speaks of the ledger between
// transactions, and so could hide the very fault that a scenario's property or
// an invariant's step is there to find.
func (s *Session) MayHide(property *props.Property, assumption *props.Expr) bool {
	isStep := slices.ContainsFunc(s.Spec.Invariants, func(invariant *props.Invariant) bool { return invariant.Span == property.Span })
	if s.Program != nil && !isStep || len(s.programs) == 0 {
		return false
	}
	return props.Contains(assumption, func(e *props.Expr) bool {
		switch {
		case e.Kind != props.Builtin:
			return false
		case e.Name == "before" || e.Name == "has_meta":
			return isStep || e.Step != "" && e.Step != s.play.Steps[0].Label
		}
		return trigger.IsApplication(e) || e.Name == "success" || e.Name == "fails"
	})
}

func (s *Session) relies(property *props.Property) []string {
	var texts []string
	for _, assumption := range s.assumptions {
		if s.MayHide(property, assumption) {
			texts = append(texts, assumption.String())
		}
	}
	return texts
}
