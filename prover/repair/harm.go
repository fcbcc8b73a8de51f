package repair

import (
	"context"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// What an edit may change in a run, as a title says it.
const (
	ChangesMetadata = "metadata"
	ChangesAmounts  = "amounts"
)

// SideEffects holds an edited script against the old on the runs that were fine. It is harmless
// if it is proved to make none of them fail. It names what it is not proved to leave as it was, if anything.
func SideEffects(ctx context.Context, old, edited *search.Session, fine *props.Expr) (harmless bool, changes string) {
	before, _ := old.Program.Step("", "old", "")
	after, inputs := edited.Program.Step("", "new", "")
	// The assumptions speak of the run as it was.
	spec := props.Compose([]*props.Step{before, after}, inputs, []*props.Spec{old.Spec, edited.Assuming(nil).Spec})
	both := search.Open(old.Solver, spec, kernel.SameLedger, old.Program, edited.Program)
	wasFine := kernel.Where(props.InStep(props.And.Of(props.Success.Of(), fine), "old"))
	if !both.Search(ctx, wasFine.And(props.InStep(props.Fails.Of(), "new"))).None() {
		return false, ""
	}
	if both.Search(ctx, wasFine.And(props.Differs.Of())).None() {
		return true, ""
	}
	a, x := &props.Binder{Name: "a", Type: props.Account}, &props.Binder{Name: "x", Type: props.Asset}
	differs := func(flow props.Op) *props.Expr {
		total := flow.Of(a.Use(), x.Use())
		return props.Unequal.Of(props.InStep(total, "old"), props.InStep(total, "new"))
	}
	if both.Search(ctx, wasFine.And(props.Exists.Over([]*props.Binder{a, x}, props.Or.Of(differs(props.Sent), differs(props.Received))))).None() {
		return true, ChangesMetadata
	}
	return true, ChangesAmounts
}
