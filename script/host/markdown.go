package host

import (
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	goldtext "github.com/yuin/goldmark/text"
)

// markdown gives the scripts in blocks of code, each named after the heading above it. One that only shows a clause is
// no script.
func markdown(file *source.File) (found []*candidate) {
	// The parser knows neither a byte order mark nor a lone carriage return. This keeps every offset.
	bytes := []byte(strings.NewReplacer(source.ByteOrderMark, "   ", "\r\n", "\r\n", "\r", "\n").Replace(file.Text))
	var heading source.Span
	document := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
	).Parse(
		goldtext.NewReader(bytes),
	)
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // The visitor gives no error.
		if !entering || node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		first := node.Lines().At(0)
		if node.Kind() == ast.KindHeading {
			heading = file.Span(first.Start, first.Stop)
		} else if fence, isFence := node.(*ast.FencedCodeBlock); isFence || node.Kind() == ast.KindCodeBlock {
			t := &text{span: file.Span(file.Line(max(file.LineOf(first.Start)-1, 0)).Start, 0)}
			t.margin = file.Text[file.Line(file.LineOf(first.Start)).Start:first.Start]
			for _, line := range node.Lines().Sliced(0, node.Lines().Len()) {
				t.span.End = line.Stop
				t.decode(file.Span(line.Start, line.Stop), rawLines)
			}
			isMarked := isFence && strings.EqualFold(string(fence.Language(bytes)), "numscript")
			if isMarked && t.doesSomething() || t.hasWords() && (t.isScript() || statement.Match(t.bytes)) {
				next := asScript(t)
				next.name, next.nameSpan = strings.Join(script.WordsOf(heading.Text()), "_"), heading
				if next.isGuess = !isMarked; next.isPiece && !isMarked {
					next.unread = unread(
						t.span,
						"this block has Numscript among other text: give the script a `numscript` fence of its own",
					)
				}
				next.isPiece, found = false, append(found, next)
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}
