package analysis

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

func (*Check) shareFixes(_ context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix] {
	return slices.Values(repair.Reorderings(session, verdict.Example))
}

func (*Check) boundFixes(ctx context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix] {
	return repair.Bounds(ctx, session, verdict.Property)
}

func (*Check) limitFixes(_ context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix] {
	return slices.Values(repair.Limits(session, verdict.Property, verdict.Example))
}
