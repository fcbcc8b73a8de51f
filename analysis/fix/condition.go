package fix

import (
	"context"
	"iter"
	"slices"
	"strings"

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
		if condition.Op == props.PlainIDs && t.check.Parsed.Source != nil {
			fixes = append(fixes, t.forTheFile(condition.String()))
			if t.session.Spec.HasChart && !props.Contains(t.Goal.Formula, func(e *props.Expr) bool { return e.Op == props.InChart }) {
				fixes = append(fixes, t.inChartFixes()...)
			}
			continue
		}
		// An invariant speaks of no script's variables, and a shared block of other scripts too.
		if !t.IsInvariant && !t.check.Parsed.Shares(t.Property.Span) {
			fixes = append(fixes, premiseFix(t.Property, condition))
		}
		// Callers have no say in the outcome, nor in whether a price is even.
		if !mentionsOutcome(condition) && !props.Contains(condition, func(e *props.Expr) bool { return e.Op == props.Remainder }) {
			fixes = append(fixes, t.assumeFixes(condition)...)
		}
	}
	return fixes
}

// inChartFixes name a neighbour, which the file's assumptions about callers do not reach.
func (t target) inChartFixes() []source.Fix {
	if slices.Contains(t.check.Neighbours, t.Unit.Script) {
		return t.assumeFixes(props.InChart.Of())
	}
	return []source.Fix{t.forTheFile(string(props.InChart))}
}

// forTheFile assumes what is true of all calls or of none.
func (t target) forTheFile(condition string) source.Fix {
	parsed := t.check.Parsed
	edit, placed := besideDeclarations(&parsed.Block, parsed.Comments, "assume "+condition)
	if !placed || edit.Span.File != parsed.Source {
		edit = atEnd(parsed.Source, "assume "+condition)
	}
	return source.Fix{Title: "Require of callers: " + condition, Edits: []source.Edit{edit}}
}

// titleOf says who must make an assumption true, and for which script or scenario if not for all.
func titleOf(condition *props.Expr, name string) string {
	ofLedger := props.Contains(condition, func(e *props.Expr) bool {
		return e.Kind == props.Binding || e.Kind == props.Apply || e.Op == props.Before || e.Op == props.HasMeta
	})
	switch {
	case ofLedger && name != "":
		return "Assume for " + name + ": " + condition.String()
	case ofLedger:
		return "Assume: " + condition.String()
	case name != "":
		return "Require of callers of " + name + ": " + condition.String()
	}
	return "Require of callers: " + condition.String()
}

func mentionsOutcome(e *props.Expr) bool {
	return props.Contains(e, func(part *props.Expr) bool { return part.Op == props.Success || part.Op == props.Fails })
}

// premiseFix adds a condition to a property's premise, or gives it one. It only
// inserts, so the user's layout and comments stay.
func premiseFix(property *props.Property, condition *props.Expr) source.Fix {
	body := property.Formula
	// An id could hide a variable of the condition.
	for body.Op == props.Forall && !slices.ContainsFunc(body.Binders, func(b *props.Binder) bool { return b.Type == props.String }) {
		body = body.Args[0]
	}
	fix := source.Fix{Title: "Add premise " + condition.String()}
	added := condition.String()
	if body.Op != props.Implies {
		if isBare(condition, props.Forall, props.Exists, props.If, props.Iff, props.Implies) {
			added = "(" + added + ")"
		}
		fix.Edits = surround(body, added+" => ", "", isBare(body, props.Iff))
		return fix
	}
	if isBare(condition, props.Forall, props.Exists, props.If, props.Iff, props.Implies, props.Or) {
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

// assumeFixes adds an assumption where it restricts the unit alone, if there is such a place.
func (t target) assumeFixes(condition *props.Expr) []source.Fix {
	u, parsed, file, line := t.Unit, t.check.Parsed, t.check.Parsed.Source, "assume "+condition.String()
	if file == nil || t.Property.File != file || len(u.Runs) == 0 {
		return nil
	}
	fix := func(title string, edit source.Edit) []source.Fix {
		return []source.Fix{{Title: title, Edits: []source.Edit{edit}}}
	}
	title := titleOf(condition, u.Name)
	if u.Scenario != nil {
		return fix(title, blockEdit(&u.Scenario.Block, u.Scenario.Span, parsed.Comments, line))
	}
	if i := slices.IndexFunc(parsed.Fors, func(block *props.For) bool { return len(block.Scripts) == 1 && props.Spells(block.Name, u.Name) }); i >= 0 {
		return fix(title, blockEdit(&parsed.Fors[i].Block, parsed.Fors[i].Span, parsed.Comments, line))
	}
	if t.check.IsLone(u) && len(parsed.Scenarios) == 0 {
		if edit, _ := besideDeclarations(&parsed.Block, parsed.Comments, line); edit.Span.File == file {
			return fix(titleOf(condition, ""), edit)
		}
	}
	newline := file.Newline()
	block := newline + "for " + props.ScriptName(u.Name) + " {" + newline + file.IndentStep() + line + newline + "}" + newline
	if !strings.HasSuffix(file.Text, "\n") {
		block = newline + block
	}
	return fix(title, file.Insert(len(file.Text), block))
}

// blockEdit adds a line to a block that is in braces.
func blockEdit(block *props.Block, whole source.Span, comments []source.Span, line string) source.Edit {
	if edit, ok := besideDeclarations(block, comments, line); ok {
		return edit
	}
	file, closer := whole.File, whole.End-1
	outer := file.Newline() + file.Indent(whole.Start)
	line = outer + file.IndentStep() + line
	if file.StartsLine(closer) {
		return file.Insert(file.Line(file.LineOf(closer)-1).End, line)
	}
	return source.Edit{Span: blanksBefore(file, closer), NewText: line + outer}
}

// besideDeclarations puts a line after the last assumption, or else above the
// first property and the comments that go with it.
func besideDeclarations(block *props.Block, comments []source.Span, line string) (source.Edit, bool) {
	if count := len(block.Assumptions); count > 0 {
		last := block.Assumptions[count-1]
		return last.File.Insert(last.WithComments(comments).End, last.File.Newline()+last.File.Indent(last.Start)+line), true
	}
	if len(block.Properties) == 0 {
		return source.Edit{}, false
	}
	file, start := block.Properties[0].File, block.Properties[0].WithComments(comments).Start
	if !file.StartsLine(start) {
		return file.Insert(start, line+" "), true
	}
	return file.Insert(start, line+file.Newline()+file.Newline()+file.Indent(start)), true
}
