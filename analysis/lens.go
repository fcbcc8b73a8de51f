package analysis

import (
	"context"
	"maps"
	"slices"
)

// VerdictsByProperty gives the verdicts of each property or invariant that is
// written in the document, in its order. With final, it waits for the proofs.
func (s *Snapshot) VerdictsByProperty(ctx context.Context, final bool) ([][]Verdict, error) {
	if !isProps(s.File.Path) {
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
	byStart := map[int][]Verdict{}
	for _, verdict := range s.state(s.File.Path).Verdicts {
		byStart[verdict.Property.Start] = append(byStart[verdict.Property.Start], verdict)
	}
	var groups [][]Verdict
	for _, start := range slices.Sorted(maps.Keys(byStart)) {
		groups = append(groups, byStart[start])
	}
	return groups, nil
}
