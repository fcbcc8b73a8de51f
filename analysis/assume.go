package analysis

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// assumeFix adds an assumption where it restricts the unit alone. It is false if there is no such place.
func (c *Check) assumeFix(u *unit, condition *props.Expr) (source.Fix, bool) {
	file, line := c.file.Source, "assume "+condition.Text()
	if file == nil || u == c.empty {
		return source.Fix{}, false
	}
	fix := func(title string, edit source.Edit) (source.Fix, bool) {
		return source.Fix{Title: title, Edits: []source.Edit{edit}}, true
	}
	title := "Add " + line + " to " + u.name
	if u.scenario != nil {
		return fix(title, blockEdit(&u.scenario.Block, u.scenario.Span, c.file.Comments, line))
	}
	if i := slices.IndexFunc(c.file.Fors, func(block *props.For) bool { return block.Name == u.name }); i >= 0 {
		return fix(title, blockEdit(&c.file.Fors[i].Block, c.file.Fors[i].Span, c.file.Comments, line))
	}
	if c.isLone(u) && len(c.file.Scenarios) == 0 {
		if edit, _ := besideDeclarations(&c.file.Block, c.file.Comments, line); edit.Span.File == file {
			return fix("Add "+line, edit)
		}
	}
	newline := file.Newline()
	block := newline + "for " + u.name + " {" + newline + indentStep(file) + line + newline + "}" + newline
	if !strings.HasSuffix(file.Text, "\n") {
		block = newline + block
	}
	return fix(title, insert(file, len(file.Text), block))
}

// blockEdit adds a line to a block that is in braces.
func blockEdit(block *props.Block, whole source.Span, comments []source.Span, line string) source.Edit {
	if edit, ok := besideDeclarations(block, comments, line); ok {
		return edit
	}
	file, closer := whole.File, whole.End-1
	outer := file.Newline() + file.Indent(whole.Start)
	line = outer + indentStep(file) + line
	if startsLine(file, closer) {
		return insert(file, file.Line(file.LineOf(closer)-1).End, line)
	}
	return source.Edit{Span: blanksBefore(file, closer), NewText: line + outer}
}

// besideDeclarations puts a line after the last assumption, or else above the
// first property and the comments that go with it.
func besideDeclarations(block *props.Block, comments []source.Span, line string) (source.Edit, bool) {
	if count := len(block.Assumptions); count > 0 {
		last := block.Assumptions[count-1]
		return insert(last.File, endWithComments(last.Span, comments), last.File.Newline()+last.File.Indent(last.Start)+line), true
	}
	if len(block.Properties) == 0 {
		return source.Edit{}, false
	}
	file, start := block.Properties[0].File, startWithComments(block.Properties[0].Span, comments)
	if !startsLine(file, start) && start > len(source.ByteOrderMark) {
		return insert(file, start, line+" "), true
	}
	return insert(file, start, line+file.Newline()+file.Newline()+file.Indent(start)), true
}

// endWithComments is the end of a declaration and of the comments on its last line.
func endWithComments(declaration source.Span, comments []source.Span) int {
	file, end := declaration.File, declaration.End
	for _, comment := range comments {
		if comment.Start >= end && strings.Trim(file.Text[end:comment.Start], " \t") == "" {
			end = comment.Start + len(strings.TrimRight(comment.Text(), "\r\n"))
		}
	}
	return end
}

// startWithComments is the start of the comment lines right above a declaration.
func startWithComments(declaration source.Span, comments []source.Span) int {
	file, start := declaration.File, declaration.Start
	for _, comment := range slices.Backward(comments) {
		if comment.End > start {
			continue
		}
		leading := file.Text[file.Line(file.LineOf(comment.Start)).Start:comment.Start]
		if strings.Trim(leading+file.Text[comment.End:start], source.ByteOrderMark+" \t\r\n") != "" ||
			file.LineOf(start)-file.LineOf(comment.End-1) > 1 {
			break
		}
		start = comment.Start
	}
	return start
}
