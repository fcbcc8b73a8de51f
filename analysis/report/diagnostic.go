package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
)

// excerptReach is how many characters of a long line are shown on each side.
const excerptReach = 100

var severities = map[source.Severity]struct{ name, color string }{
	source.Error:       {"error", red},
	source.Warning:     {"warning", yellow},
	source.Information: {"note", cyan},
	source.Hint:        {"hint", cyan},
}

// Diagnostic sets a message under "file:line:column", with its line and a caret.
func (s Style) Diagnostic(d source.Diagnostic) string {
	text := s.located(d.Span, d.Severity, d.Message)
	for _, related := range d.Related {
		text += s.located(related.Span, source.Information, related.Message)
	}
	return text
}

// Error sets an error's problems.
func (s Style) Error(err error) string {
	var text strings.Builder
	for _, problem := range source.ProblemsOf(err) {
		text.WriteString(s.Diagnostic(problem))
	}
	return text.String()
}

func (s Style) located(span source.Span, severity source.Severity, message string) string {
	kind := severities[severity]
	place := "numprove"
	if span.File != nil {
		place = printable(span.Location())
	}
	text := s.paint(bold, place+":") + " " + s.paint(kind.color, kind.name+":") + " " + oneLine(message) + "\n"
	if span.File == nil {
		return text
	}
	before, inside, after := excerpt(span.Outer())
	padding := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	carets := strings.Repeat("^", max(1, utf8.RuneCountInString(inside)))
	return text + "  " + before + inside + after + "\n  " + padding + s.paint(kind.color, carets) + "\n"
}

// excerpt splits the line where a span starts around the span.
func excerpt(span source.Span) (before, inside, after string) {
	file := span.File
	line := file.Line(file.LineOf(span.Start))
	start, end := min(span.Start, line.End), min(span.End, line.End)
	before = strings.TrimPrefix(file.Text[line.Start:start], source.ByteOrderMark)
	if runes := []rune(before); len(runes) > excerptReach {
		before = "…" + string(runes[len(runes)-excerptReach:])
	}
	return printable(before), printable(clip(file.Text[start:end])), printable(clip(file.Text[end:line.End]))
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > excerptReach {
		return string(runes[:excerptReach]) + "…"
	}
	return text
}

// outerEdits gives a fix as edits of the files on disk, in order.
func outerEdits(fix source.Fix) (edits []source.Edit) {
	for _, edit := range fix.Edits {
		outer, ok := source.Outer(edit)
		if !ok {
			return nil
		}
		edits = append(edits, outer)
	}
	slices.SortStableFunc(edits, func(a, b source.Edit) int {
		return cmp.Or(cmp.Compare(a.Span.File.Path, b.Span.File.Path), a.Span.Start-b.Span.Start)
	})
	return edits
}

// fixes shows each title over the lines that the fix adds or changes.
func (s Style) fixes(fixes []source.Fix) (rows []string) {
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

// editedLines gives the lines that hold the new text of sorted edits, once they are applied.
func editedLines(edits []source.Edit) []source.Span {
	if len(edits) == 0 {
		return nil
	}
	const blank = " \t\r\n"
	edited := edits[0].Span.File.Apply(edits)
	var lines []source.Span
	shift := 0
	for i, edit := range edits {
		if edit.Span.File != edits[0].Span.File {
			return append(lines, editedLines(edits[i:])...)
		}
		at, text := edit.Span.Start+shift, edit.NewText
		start, end := at+len(text)-len(strings.TrimLeft(text, blank)), at+len(strings.TrimRight(text, blank))
		for line := edited.LineOf(start); line <= edited.LineOf(end); line++ {
			lines = append(lines, edited.Line(line))
		}
		shift += len(text) - len(edit.Span.Text())
	}
	return slices.Compact(lines)
}
