package fix

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// assumeFixes adds an assumption where it restricts the unit alone, if there is such a place.
func (t target) assumeFixes(condition *props.Expr) []source.Fix {
	u, parsed, file, line := t.Unit, t.check.Parsed, t.check.Parsed.Source, "assume "+condition.String()
	if file == nil || t.Property.File != file || len(u.Runs) == 0 {
		return nil
	}
	fix := func(title string, edit source.Edit) []source.Fix {
		return []source.Fix{{Title: title, Edits: []source.Edit{edit}}}
	}
	title := "Add " + line + " to " + u.Name
	if u.Scenario != nil {
		return fix(title, blockEdit(&u.Scenario.Block, u.Scenario.Span, parsed.Comments, line))
	}
	if i := slices.IndexFunc(parsed.Fors, func(block *props.For) bool { return props.Spells(block.Name, u.Name) }); i >= 0 {
		return fix(title, blockEdit(&parsed.Fors[i].Block, parsed.Fors[i].Span, parsed.Comments, line))
	}
	if t.check.IsLone(u) && len(parsed.Scenarios) == 0 {
		if edit, _ := besideDeclarations(&parsed.Block, parsed.Comments, line); edit.Span.File == file {
			return fix("Add "+line, edit)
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
