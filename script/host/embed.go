package host

import (
	"strings"

	"github.com/numprove/numprove/source"
)

// embed gives the script of a text. reread finds it again in an edited host.
func (t *text) embed(reread func(*source.File) *source.File) *source.File {
	// A part that is written earlier than the one before it is shown at the end of that.
	for i := 1; i < len(t.origins); i++ {
		if t.origins[i].Start < t.origins[i-1].Start {
			t.origins[i] = t.origins[i-1]
		}
	}
	start := t.span.File.Span(t.span.Start, t.span.Start)
	if len(t.origins) > 0 {
		start.Start, start.End = int(t.origins[0].Start), int(t.origins[0].Start)
	}
	return source.NewEmbedded(string(t.bytes), source.Embedding{Start: start, Origins: t.origins, Remarks: t.remarks(), Rewrite: rewriter{t.margin, reread}.rewrite})
}

// remarks finds the comments between joined strings, where there are otherwise only quotes, blanks and `+`.
func (t *text) remarks() (remarks []source.Span) {
	for i := 1; i < len(t.origins); i++ {
		start, end := int(t.origins[i-1].End), int(t.origins[i].Start)
		if start < end && strings.ContainsAny(t.span.File.Text[start:end], "/#") {
			remarks = append(remarks, t.span.File.Span(start, end))
		}
	}
	return remarks
}

// rewriter turns edits of a script into edits of its host.
type rewriter struct {
	margin string
	reread func(*source.File) *source.File
}

// The ways in which a string may need a text escaped, and then a format.
var (
	escapers = []*strings.Replacer{
		strings.NewReplacer(), strings.NewReplacer(`\`, `\\`, "`", "\\`"),
		strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`, `"`, `\"`), strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`, `'`, `\'`),
	}
	doublers = []*strings.Replacer{strings.NewReplacer("{", "{{", "}", "}}"), strings.NewReplacer("%", "%%"), strings.NewReplacer()}
)

// rewrite gives the first spelling that reads back as the edited script. None does if the edit uses or changes a hole.
func (w rewriter) rewrite(edit source.Edit) (source.Edit, bool) {
	want, at, tried := edit.Span.File.Apply([]source.Edit{edit}).Text, edit.Span.Outer(), map[string]bool{}
	for _, escaper := range escapers {
		for _, doubler := range doublers {
			spelling := source.Edit{Span: at, NewText: strings.ReplaceAll(escaper.Replace(doubler.Replace(edit.NewText)), "\n", at.File.Newline()+w.margin)}
			if tried[spelling.NewText] {
				continue
			}
			tried[spelling.NewText] = true
			if got := w.reread(at.File.Apply([]source.Edit{spelling})); got != nil && got.Text == want {
				return spelling, true
			}
		}
	}
	return source.Edit{}, false
}
