package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// outerEdits gives a fix as edits of the file on disk, in order.
func outerEdits(fix source.Fix) []source.Edit {
	var edits []source.Edit
	for _, edit := range fix.Edits {
		outer, ok := source.Outer(edit)
		if !ok {
			return nil
		}
		edits = append(edits, outer)
	}
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	return edits
}

// fixes shows each title over the lines that the fix adds or changes.
func (s Style) fixes(fixes []source.Fix) []string {
	var rows []string
	for _, fix := range fixes {
		rows = append(rows, oneLine(fix.Title))
		for _, line := range editedLines(outerEdits(fix)) {
			if text := strings.Trim(line.Text(), source.ByteOrderMark+" \t"); text != "" {
				rows = append(rows, s.paint(faint, fmt.Sprintf("%4d │ ", line.Line()))+s.paint(green, printable(text)))
			}
		}
	}
	return rows
}

// editedLines gives the lines that hold the new text of edits to one file, once they are applied.
func editedLines(edits []source.Edit) []source.Span {
	if len(edits) == 0 {
		return nil
	}
	const blank = " \t\r\n"
	edited := edits[0].Span.File.Apply(edits)
	var lines []source.Span
	shift := 0
	for _, edit := range edits {
		at, text := edit.Span.Start+shift, edit.NewText
		start, end := at+len(text)-len(strings.TrimLeft(text, blank)), at+len(strings.TrimRight(text, blank))
		for line := edited.LineOf(start); line <= edited.LineOf(end); line++ {
			lines = append(lines, edited.Line(line))
		}
		shift += len(text) - len(edit.Span.Text())
	}
	return slices.Compact(lines)
}
