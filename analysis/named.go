package analysis

import (
	"context"
	"fmt"
)

// VerdictNamed gives the verdict of one of the document's properties, and waits
// for the proofs if it is pending.
func (s *Snapshot) VerdictNamed(ctx context.Context, name string) (Verdict, error) {
	for _, r := range s.runs {
		for _, stage := range []chan struct{}{r.loaded, r.finished} {
			if err := r.await(ctx, stage); err != nil {
				return Verdict{}, err
			}
			for _, verdict := range r.check.Report().Verdicts {
				if verdict.Name == name && !verdict.pending() {
					return verdict, nil
				}
			}
		}
	}
	return Verdict{}, fmt.Errorf("there is no property %q, or an error keeps it from being checked", name)
}
