package analysis

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

// maxConditions is how many conditions are offered for one property.
const maxConditions = 2

// conditionFixes yields each missing condition as a premise and as an assumption.
func (c *Check) conditionFixes(ctx context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix] {
	return c.placed(verdict, repair.Conditions(ctx, session, verdict.goal))
}

func (c *Check) placed(verdict Verdict, conditions []string) iter.Seq[source.Fix] {
	return func(yield func(source.Fix) bool) {
		for _, text := range conditions[:min(maxConditions, len(conditions))] {
			condition, diagnostics := props.ParseExpr(source.NewFile("", text))
			if source.HasErrors(diagnostics) {
				continue
			}
			// An invariant speaks of no script's variables.
			if !verdict.invariant && !yield(premiseFix(verdict.Property, condition)) {
				return
			}
			if verdict.Property.File != c.file.Source || mentionsOutcome(condition) {
				continue
			}
			if fix, ok := c.assumeFix(verdict.unit, condition); ok && !yield(fix) {
				return
			}
		}
	}
}

func mentionsOutcome(e *props.Expr) bool {
	return e.Kind == props.Word && (e.Name == "success" || e.Name == "fails") || slices.ContainsFunc(e.Args, mentionsOutcome)
}

// premiseFix adds a condition to a property's premise, or gives it one. It only
// inserts, so the user's layout and comments stay.
func premiseFix(property *props.Property, condition *props.Expr) source.Fix {
	body := property.Formula
	for body.Kind == props.Binding && body.Name == "forall" {
		body = body.Args[0]
	}
	fix := source.Fix{Title: "Add premise " + condition.Text()}
	added := condition.Text()
	if body.Kind != props.Operator || body.Name != "=>" {
		if isBare(condition, "forall", "exists", "<=>", "=>") {
			added = "(" + added + ")"
		}
		fix.Edits = surround(body, added+" => ", "", isBare(body, "<=>"))
		return fix
	}
	if isBare(condition, "forall", "exists", "<=>", "=>", "or") {
		added = "(" + added + ")"
	}
	premise := body.Args[0]
	if mentionsOutcome(condition) {
		fix.Edits = surround(premise, added+" and ", "", isBare(premise, "or"))
	} else {
		fix.Edits = surround(premise, "", " and "+added, isBare(premise, "or"))
	}
	return fix
}

// isBare reports whether e is one of the operators or quantifiers named, with
// no parentheses around it.
func isBare(e *props.Expr, names ...string) bool {
	switch e.Kind {
	case props.Operator:
		return slices.Contains(names, e.Name) && e.Start == e.Args[0].Start
	case props.Binding:
		return slices.Contains(names, e.Name) && e.Start == e.NameSpan.Start
	}
	return false
}

func surround(e *props.Expr, before, after string, parenthesize bool) []source.Edit {
	if parenthesize {
		before, after = before+"(", ")"+after
	}
	edits := []source.Edit{insert(e.File, e.Start, before), insert(e.File, e.End, after)}
	return slices.DeleteFunc(edits, func(edit source.Edit) bool { return edit.NewText == "" })
}

func insert(file *source.File, offset int, text string) source.Edit {
	return source.Edit{Span: file.Span(offset, offset), NewText: text}
}
