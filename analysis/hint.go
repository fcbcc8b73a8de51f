package analysis

import (
	"cmp"
	"context"
	"iter"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/numprove/numprove/source"
)

// hintFixes proposes the asserts, triggers and blocks that close a proof.
func (c *Check) hintFixes(ctx context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix] {
	return func(yield func(source.Fix) bool) {
		searching, cancel := context.WithTimeout(ctx, c.engine.options.Timeout)
		defer cancel()
		for _, hint := range speculate.Hints(searching, session, verdict.Property) {
			if !yield(hintFix(verdict.Property, hint)) {
				return
			}
		}
	}
}

// scaleFixes proposes to assume that the ledger has only the scales that are modelled.
func (c *Check) scaleFixes(_ context.Context, session *prover.Session, verdict Verdict) iter.Seq[source.Fix] {
	return func(yield func(source.Fix) bool) {
		text := session.ScaleAssumption()
		if text == "" || verdict.Property.File != c.Report().Props {
			return
		}
		if condition, diagnostics := props.ParseExpr(source.NewFile("", text)); !source.HasErrors(diagnostics) {
			if fix, ok := c.assumeFix(verdict.unit, condition); ok {
				yield(fix)
			}
		}
	}
}

// hintFix pastes a hint's asserts and attributes.
func hintFix(property *props.Property, hint speculate.Hint) source.Fix {
	var fix source.Fix
	var titles, attributes []string
	for _, attribute := range hint.Attributes {
		attributes = append(attributes, strings.TrimSuffix(strings.TrimPrefix(attribute.Text, "#!["), "]"))
		fix.Edits = append(fix.Edits, attributeEdit(attribute))
	}
	if len(attributes) > 0 {
		titles = append(titles, "Add "+strings.Join(attributes, " and "))
	}
	if len(hint.Asserts) > 0 {
		titles = append(titles, "Insert "+strings.Join(hint.Asserts, "; "))
		fix.Edits = append(fix.Edits, assertEdits(property, hint.Asserts)...)
	}
	fix.Title = strings.Join(titles, "; ")
	return fix
}

// attributeEdit gives the attribute a line of its own if the body starts one.
func attributeEdit(attribute speculate.Attribute) source.Edit {
	body := attribute.Quantifier.Args[0]
	gap := " "
	if startsLine(body.File, body.Start) {
		gap = body.File.Newline() + body.File.Indent(body.Start)
	}
	return insert(body.File, body.Start, attribute.Text+gap)
}

// assertEdits put asserts at the end of a property's `by` block, one on each line.
func assertEdits(property *props.Property, asserts []string) []source.Edit {
	file := property.File
	outer := file.Newline() + file.Indent(property.Start)
	inner := outer + indentStep(file)
	for _, assert := range property.Asserts {
		if startsLine(file, assert.Start) {
			inner = file.Newline() + file.Indent(assert.Start)
		}
	}
	lines := inner + strings.Join(asserts, inner)
	if property.By.File == nil {
		return []source.Edit{insert(file, property.End, " by {"+lines+outer+"}")}
	}
	closer := property.By.End - 1
	if startsLine(file, closer) {
		return []source.Edit{insert(file, file.Line(file.LineOf(closer)-1).End, lines)}
	}
	var edits []source.Edit
	for _, assert := range property.Asserts {
		if !startsLine(file, assert.Start) {
			edits = append(edits, source.Edit{Span: blanksBefore(file, assert.Start), NewText: inner})
		}
	}
	return append(edits, source.Edit{Span: blanksBefore(file, closer), NewText: lines + outer})
}

func blanksBefore(file *source.File, offset int) source.Span {
	return file.Span(len(strings.TrimRight(file.Text[:offset], " \t")), offset)
}

func startsLine(file *source.File, offset int) bool {
	return blanksBefore(file, offset).Start == file.Line(file.LineOf(offset)).Start
}

// indentStep is the file's smallest indentation, or two spaces if it has none.
func indentStep(file *source.File) string {
	step := ""
	for i := range file.LineCount() {
		line := file.Line(i)
		indent := file.Indent(line.Start)
		// The rest of a block comment is lined up under its first star.
		rest := line.Text()[len(indent):]
		if indent != "" && rest != "" && rest[0] != '*' && (step == "" || len(indent) < len(step)) {
			step = indent
		}
	}
	return cmp.Or(step, "  ")
}
