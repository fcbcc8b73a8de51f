package fix

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/numprove/numprove/source"
)

// hintFixes proposes the asserts, triggers and blocks that close a proof.
func hintFixes(ctx context.Context, t target) iter.Seq[source.Fix] {
	ctx, cancel := context.WithTimeout(ctx, t.session.Timeout)
	defer cancel()
	var fixes []source.Fix
	for _, hint := range speculate.Hints(ctx, t.session, t.Property) {
		fixes = append(fixes, hintFix(t.Property, hint))
	}
	return slices.Values(fixes)
}

// scaleFixes proposes to assume that the ledger has only the scales that are modelled.
func scaleFixes(_ context.Context, t target) iter.Seq[source.Fix] {
	var fixes []source.Fix
	if condition := t.session.ScaleAssumption(); condition != nil {
		fixes = t.assumeFixes(condition)
	}
	return slices.Values(fixes)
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
	if body.File.StartsLine(body.Start) {
		gap = body.File.Newline() + body.File.Indent(body.Start)
	}
	return body.File.Insert(body.Start, attribute.Text+gap)
}

// assertEdits put asserts at the end of a property's `by` block, one on each line.
func assertEdits(property *props.Property, asserts []string) []source.Edit {
	file := property.File
	outer := file.Newline() + file.Indent(property.Start)
	inner := outer + file.IndentStep()
	for _, assert := range property.Asserts {
		if file.StartsLine(assert.Start) {
			inner = file.Newline() + file.Indent(assert.Start)
		}
	}
	lines := inner + strings.Join(asserts, inner)
	if property.By.File == nil {
		return []source.Edit{file.Insert(property.End, " by {"+lines+outer+"}")}
	}
	closer := property.By.End - 1
	if file.StartsLine(closer) {
		return []source.Edit{file.Insert(file.Line(file.LineOf(closer)-1).End, lines)}
	}
	var edits []source.Edit
	for _, assert := range property.Asserts {
		if !file.StartsLine(assert.Start) {
			edits = append(edits, source.Edit{Span: blanksBefore(file, assert.Start), NewText: inner})
		}
	}
	return append(edits, source.Edit{Span: blanksBefore(file, closer), NewText: lines + outer})
}

func blanksBefore(file *source.File, offset int) source.Span {
	return file.Span(len(strings.TrimRight(file.Text[:offset], " \t")), offset)
}
