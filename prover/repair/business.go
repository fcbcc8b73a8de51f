package repair

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// ordinaryRun describes an ordinary input that meets a property's premise and,
// as far as there is one, moves money in amounts that a business would see.
func ordinaryRun(ctx context.Context, session *search.Session, property *props.Property) kernel.Goal {
	goal := premiseOf(property)
	sizes, fees, assets := businessRun(session)
	for _, wish := range [][]*props.Expr{{search.MovesMoney}, explain.Formulas(explain.Norms(session, property.Formula)), sizes, fees, assets} {
		if !session.Search(ctx, goal.And(wish...)).None() {
			goal = goal.And(wish...)
		}
	}
	return goal
}

func premiseOf(property *props.Property) (goal kernel.Goal) {
	if premise := prover.PremiseOf(property.Formula); premise != nil {
		return goal.And(premise)
	}
	return goal
}

// MovesMoney reports whether an ordinary input that meets a property's premise is known to move money.
func MovesMoney(ctx context.Context, session *search.Session, property *props.Property) bool {
	return session.Search(ctx, ordinaryRun(ctx, session, property).And(search.MovesMoney)).Reachable()
}

// businessRun says that amounts are of a size that anyone would send, and that a fee is well below what it is taken from, and in its asset.
func businessRun(session *search.Session) (sizes, fees, assets []*props.Expr) {
	var minor, major []*props.Expr
	for _, amount := range amountsButIDs(session) {
		if explain.IsCharge(amount.Name) {
			minor, sizes = append(minor, amount), append(sizes, props.Greater.Of(amount, zero))
		} else {
			major, sizes = append(major, amount), append(sizes, props.AtLeast.Of(amount, props.Whole(10)))
		}
	}
	for _, fee := range minor {
		var alike []*props.Expr
		for _, amount := range major {
			fees = append(fees, props.AtMost.Of(props.Times.Of(props.Whole(2), fee), amount))
			if same := sameAsset(session, fee, amount); same != nil {
				alike = append(alike, same)
			}
		}
		if alike != nil {
			assets = append(assets, props.Or.Chain(alike))
		}
	}
	return sizes, fees, assets
}

// DriesUp reports whether an edited script, or some conditions, leave a party with a unit of rounding at most to pay,
// or to get, where it had more. The property then holds because a part of the script no longer does anything.
func DriesUp(ctx context.Context, old, edited *search.Session, property *props.Property, conditions ...*props.Expr) bool {
	x := &props.Binder{Name: "x", Type: props.Asset}
	// A debt is paid only if it starts below 0.
	usual := premiseOf(property).And(slices.DeleteFunc(explain.Formulas(explain.Norms(old, property.Formula)), func(norm *props.Expr) bool {
		return norm.Args[0].Op == props.Before
	})...)
	return slices.ContainsFunc(old.Parties(property.Formula), func(party *props.Expr) bool {
		return slices.ContainsFunc([]props.Op{props.Sent, props.Received}, func(flow props.Op) bool {
			flows := usual.And(props.Exists.Over([]*props.Binder{x}, props.Greater.Of(flow.Of(party, x.Use()), props.Whole(1))))
			return edited.Search(ctx, flows.And(conditions...)).None() && !old.Search(ctx, flows).None()
		})
	})
}

// sameAsset is nil unless both amounts are monetaries.
func sameAsset(session *search.Session, a, b *props.Expr) *props.Expr {
	return session.Spec.Read("asset(" + a.String() + ") == asset(" + b.String() + ")")
}
