package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/source"
)

// HoverAt gives a Hover whose Place is nowhere if there is nothing to explain.
// It does not wait for proofs.
func (s *Snapshot) HoverAt(ctx context.Context, offset int) (report.Hover, error) {
	var hover report.Hover
	for _, r := range s.runs {
		if err := r.await(ctx, r.loaded); err != nil {
			return report.Hover{}, err
		}
		if quantifier := quantifierAt(r.check, s.File.Span(offset, offset)); quantifier != nil {
			return report.Hover{Place: quantifier.Expr.Span, Quantifier: quantifier}, nil
		}
		results := r.results()
		for _, whole := range engine.All[*engine.Verdict](results) {
			if whole.StoppedAt != "" {
				continue
			}
			// An assert lies inside its property, and so comes first.
			for _, verdict := range append(whole.Steps(), *whole) {
				if span := verdict.PlaceAt(s.File.Span(offset, offset)); span.Covers(offset) {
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
		findings := engine.All[*engine.Finding](results)
		audits, _ := r.audited()
		for _, a := range audits {
			findings = append(findings, a.ledgerFindings()...)
		}
		for _, f := range findings {
			hasHover := f.Example != nil && f.Silenced == ""
			if place := f.Span.Heading().Outer(); hasHover && hover.Verdicts == nil && place.Touches(s.File.Span(offset, offset)) {
				hover.Place, hover.Verdicts = place, []engine.Verdict{f.AsVerdict()}
			}
		}
	}
	return hover, nil
}

// quantifierAt gives the innermost one that is used through triggers, or nil.
func quantifierAt(c *engine.Check, cursor source.Span) *trigger.Quantifier {
	for _, u := range c.Units {
		for _, quantifier := range slices.Backward(trigger.Quantifiers(u.Spec.Assumptions)) {
			if quantifier.Expr.Touches(cursor) {
				return &quantifier
			}
		}
	}
	return nil
}

// VerdictsByProperty gives the verdicts of each property or invariant that is
// written in the document, in its order. With final, it waits for the proofs.
func (s *Snapshot) VerdictsByProperty(ctx context.Context, final bool) ([][]engine.Verdict, error) {
	if !project.IsProps(s.File.Path) {
		return nil, nil
	}
	for _, r := range s.runs {
		stage := r.loaded
		if final {
			stage = r.finished
		}
		if err := r.await(ctx, stage); err != nil {
			return nil, err
		}
	}
	byStart := map[int][]engine.Verdict{}
	for _, verdict := range s.state(s.File.Path).Verdicts {
		byStart[verdict.Property.Start] = append(byStart[verdict.Property.Start], *verdict)
	}
	var groups [][]engine.Verdict
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		groups = append(groups, byStart[start])
	}
	return groups, nil
}

// VerdictNamed gives the verdict of one of the document's properties, and waits
// for the proofs if it is pending.
func (s *Snapshot) VerdictNamed(ctx context.Context, name string) (engine.Verdict, error) {
	for _, r := range s.runs {
		for _, stage := range []chan struct{}{r.loaded, r.finished} {
			if err := r.await(ctx, stage); err != nil {
				return engine.Verdict{}, err
			}
			for _, verdict := range engine.All[*engine.Verdict](r.check.Results()) {
				if verdict.Name == name && !verdict.IsPending() && verdict.StoppedAt == "" {
					return *verdict, nil
				}
			}
		}
	}
	return engine.Verdict{}, fmt.Errorf("there is no property %q, or an error keeps it from being checked", name)
}
