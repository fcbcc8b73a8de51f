package analysis

import (
	"context"
	"slices"

	"github.com/numprove/numprove/prover/trigger"
	"github.com/numprove/numprove/source"
)

// Hover is what there is to explain at one place: a quantifier, or else verdicts.
type Hover struct {
	Place      source.Span
	Verdicts   []Verdict
	Quantifier *trigger.Quantifier
}

// HoverAt gives a Hover whose Place is nowhere if there is nothing to explain.
// It does not wait for proofs.
func (s *Snapshot) HoverAt(ctx context.Context, offset int) (Hover, error) {
	var hover Hover
	for _, r := range s.runs {
		if err := r.await(ctx, r.loaded); err != nil {
			return Hover{}, err
		}
		if quantifier := r.check.quantifierAt(s.File.Span(offset, offset)); quantifier != nil {
			return Hover{Place: quantifier.Expr.Span, Quantifier: quantifier}, nil
		}
		for _, whole := range r.check.Report().Verdicts {
			// An assert lies inside its property, and so comes first.
			for _, verdict := range append(whole.Steps(), whole) {
				if span := verdict.placeIn(s.File.Path); span.Covers(offset) {
					if hover.Verdicts == nil {
						hover.Place = span
					}
					hover.Verdicts = append(hover.Verdicts, verdict)
					if span == verdict.Property.Span {
						break
					}
				}
			}
		}
		report := r.check.Report()
		for _, f := range report.Findings {
			if place := heading(f.Span).Outer(); f.Example != nil && hover.Verdicts == nil && touches(place, s.File.Span(offset, offset)) {
				hover.Place, hover.Verdicts = place, []Verdict{f.verdict(report.Runtime)}
			}
		}
	}
	return hover, nil
}

// quantifierAt gives the innermost one that is used through triggers, or nil.
func (c *Check) quantifierAt(cursor source.Span) *trigger.Quantifier {
	for _, u := range c.units {
		for _, quantifier := range slices.Backward(trigger.Quantifiers(u.spec.Assumptions)) {
			if touches(quantifier.Expr.Span, cursor) {
				return &quantifier
			}
		}
	}
	return nil
}
