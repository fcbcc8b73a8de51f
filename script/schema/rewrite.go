package schema

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// rewriter turns edits of one template's script into edits of the schema.
type rewriter struct {
	*scalar
	origins  []source.Origin
	template string
}

// rewrite gives the first spelling of the edit that reads back as the edited script.
func (w rewriter) rewrite(edit source.Edit) (source.Edit, bool) {
	want := edit.Span.File.Apply([]source.Edit{edit}).Text
	for _, spelling := range w.spellings(edit) {
		edited, _ := Parse(w.host.Apply([]source.Edit{spelling}))
		if edited != nil && slices.ContainsFunc(edited.Templates, func(t Template) bool {
			return t.Name == w.template && w.reads(t.Script.Text, want)
		}) {
			return spelling, true
		}
	}
	return source.Edit{}, false
}

// reads allows for a block's header, which decides its final line breaks.
func (w rewriter) reads(got, want string) bool {
	return got == want || w.isBlock() && strings.TrimRight(got, "\n") == strings.TrimRight(want, "\n")
}

var (
	lineBreaks = regexp.MustCompile(`\n+`)
	// foldedBreaks are those that a folded block would fold: no blank stands beside them.
	foldedBreaks = regexp.MustCompile(`(?m)^(?:\S.*)?\n+`)
)

func (w rewriter) spellings(edit source.Edit) []source.Edit {
	at := w.host.Span(w.hostOffset(edit.Span.Start), w.hostOffset(edit.Span.End))
	switch w.style {
	case yaml.LiteralStyle:
		return []source.Edit{w.indented(at, edit, edit.NewText)}
	case yaml.FoldedStyle:
		return []source.Edit{w.indented(at, edit, w.unfolded(edit)), w.indented(at, edit, edit.NewText)}
	case yaml.DoubleQuotedStyle:
		return []source.Edit{{Span: edit.Span.Outer(), NewText: escaped(edit.NewText)}, {Span: at, NewText: escaped(edit.NewText)}}
	case yaml.SingleQuotedStyle:
		edit.NewText = strings.ReplaceAll(edit.NewText, "'", "''")
	}
	// In a plain or single-quoted scalar, n line breaks are written as n+1.
	newline := w.host.Newline()
	text := lineBreaks.ReplaceAllStringFunc(edit.NewText, func(run string) string {
		return strings.Repeat(newline, len(run)+1) + w.host.Indent(w.start) + "  "
	})
	return []source.Edit{{Span: edit.Span.Outer(), NewText: text}, {Span: at, NewText: text}}
}

// hostOffset is where the byte at an offset is written, past any indentation.
func (w rewriter) hostOffset(offset int) int {
	switch {
	case offset < len(w.origins):
		return int(w.origins[offset].Start)
	case offset > 0:
		return int(w.origins[offset-1].End)
	}
	return w.start
}

// escaped spells text inside double quotes, for YAML and JSON alike.
func escaped(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return quoted.String()[1 : quoted.Len()-len("\"\n")]
}

// unfolded adds a line break to each new run of them that a folded block would shorten.
func (w rewriter) unfolded(edit source.Edit) string {
	before, after := w.text[:edit.Span.Start], w.text[edit.Span.End:]
	whole := before + edit.NewText + after
	text, copied := "", len(before)
	for _, run := range foldedBreaks.FindAllStringIndex(whole, -1) {
		end := run[1]
		isNew := end > len(before) && end <= len(whole)-len(after)
		if isNew && whole[run[0]] != '\n' && end < len(whole) && leadingBlanks(whole[end:]) == 0 {
			text, copied = text+whole[copied:end]+"\n", end
		}
	}
	return text + whole[copied:len(whole)-len(after)]
}

// indented spells text in a block, where each line that is not empty is indented.
func (w rewriter) indented(at source.Span, edit source.Edit, text string) source.Edit {
	indent := strings.Repeat(" ", w.indent)
	line := w.host.Line(w.host.LineOf(at.Start)).Start
	present := w.host.Text[line:at.Start]
	startsLine := len(present) <= w.indent
	after := w.text[edit.Span.End:]
	lines := strings.Split(text, "\n")
	for i := range lines {
		goesOn := i == len(lines)-1 && after != "" && after[0] != '\n'
		if (i > 0 || startsLine) && (lines[i] != "" || goesOn) {
			lines[i] = indent + lines[i]
		}
	}
	text = strings.Join(lines, w.host.Newline())
	if rest, ok := strings.CutPrefix(text, present); startsLine && ok {
		text = rest
	} else if startsLine {
		at.Start = line
	}
	return source.Edit{Span: at, NewText: text}
}
