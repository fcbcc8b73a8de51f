package report

import "github.com/numprove/numprove/analysis/engine"

// Style says whether terminal text is coloured.
type Style struct{ Color bool }

// The parameters of ANSI's "select graphic rendition".
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

func (s Style) paint(color, text string) string {
	if !s.Color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

// sentence marks source text by colour, or without it by backticks.
func (s Style) sentence(sentence engine.Sentence) string {
	if !s.Color {
		return oneLine(sentence.String())
	}
	return sentence.Render(oneLine, func(code string) string { return s.paint(cyan, oneLine(code)) })
}

var marks = map[engine.Grade]struct{ symbol, color string }{
	engine.Passed:       {"✓", green},
	engine.Failed:       {"✗", red},
	engine.Inconclusive: {"?", yellow},
	engine.Refused:      {"!", red},
}
