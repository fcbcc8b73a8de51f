package fix

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

// maxConditions is how many conditions are offered for one property.
const maxConditions = 2

// conditionFixes yields each missing condition as a premise and as an assumption.
func conditionFixes(ctx context.Context, t target) iter.Seq[source.Fix] {
	conditions := repair.Conditions(ctx, t.session, t.Goal)
	return slices.Values(t.placed(conditions[:min(maxConditions, len(conditions))]...))
}

func (t target) placed(conditions ...*props.Expr) (fixes []source.Fix) {
	for _, condition := range conditions {
		// An invariant speaks of no script's variables.
		if !t.IsInvariant {
			fixes = append(fixes, premiseFix(t.Property, condition))
		}
		if !mentionsOutcome(condition) {
			fixes = append(fixes, t.assumeFixes(condition)...)
		}
	}
	return fixes
}

func mentionsOutcome(e *props.Expr) bool {
	return props.Contains(e, func(part *props.Expr) bool { return part.Op == props.Success || part.Op == props.Fails })
}

// premiseFix adds a condition to a property's premise, or gives it one. It only
// inserts, so the user's layout and comments stay.
func premiseFix(property *props.Property, condition *props.Expr) source.Fix {
	body := property.Formula
	for body.Op == props.Forall {
		body = body.Args[0]
	}
	fix := source.Fix{Title: "Add premise " + condition.String()}
	added := condition.String()
	if body.Op != props.Implies {
		if isBare(condition, props.Forall, props.Exists, props.Iff, props.Implies) {
			added = "(" + added + ")"
		}
		fix.Edits = surround(body, added+" => ", "", isBare(body, props.Iff))
		return fix
	}
	if isBare(condition, props.Forall, props.Exists, props.Iff, props.Implies, props.Or) {
		added = "(" + added + ")"
	}
	premise := body.Args[0]
	if mentionsOutcome(condition) {
		fix.Edits = surround(premise, added+" and ", "", isBare(premise, props.Or))
	} else {
		fix.Edits = surround(premise, "", " and "+added, isBare(premise, props.Or))
	}
	return fix
}

// isBare reports whether e is one of some operators or quantifiers, with no
// parentheses around it. One that we built is also judged by how its text ends.
func isBare(e *props.Expr, ops ...props.Op) bool {
	switch {
	case e.File == nil && e.Op == props.And:
		return isBare(e.Args[1], props.Forall, props.Exists)
	case e.File != nil && e.Kind == props.Operator:
		return slices.Contains(ops, e.Op) && e.Start == e.Args[0].Start
	}
	return slices.Contains(ops, e.Op) && e.Start == e.NameSpan.Start
}

func surround(e *props.Expr, before, after string, parenthesize bool) []source.Edit {
	if parenthesize {
		before, after = before+"(", ")"+after
	}
	edits := []source.Edit{e.File.Insert(e.Start, before), e.File.Insert(e.End, after)}
	return slices.DeleteFunc(edits, func(edit source.Edit) bool { return edit.NewText == "" })
}
