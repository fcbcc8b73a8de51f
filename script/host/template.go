package host

import (
	"regexp"
	"strings"

	"github.com/numprove/numprove/source"
)

var (
	action    = regexp.MustCompile(`\s*\{\{- +([^{}]*?)\s*(?: -\}\}\s*|\}\})|\{\{\s*([^{}]*?)\s*(?: -\}\}\s*|\}\})|\{%.*?%\}`)
	ownAction = regexp.MustCompile(`\{\{-?\s*(?:\.|(?:range|if|with|template|define|block)\s|[\w.]+\s*\}\})|\{%.*%\}`)
	control   = regexp.MustCompile(`^(?:range|if|else|end|with|template|define|block|break|continue)\b|:=`)
)

// fillActions turns the actions of a template into holes, unless one of them chooses or repeats.
func (t *text) fillActions() {
	t.replace(action, func(groups []string, at source.Span) {
		code := groups[1] + groups[2]
		at.Start += len(groups[0]) - len(strings.TrimLeft(groups[0], " \t\r\n"))
		if (control.MatchString(code) || strings.HasPrefix(groups[0], "{%")) && t.refusal == nil {
			t.refusal = new(source.Errorf(at.Heading(), CodeUnknown,
				"this template has a loop or a condition, so its script is not known until it runs: prove each script that it can make"))
		} else if !strings.HasPrefix(code, "/*") {
			t.addHole(hole{code: code}, at)
		}
	})
}

func (t *text) isTemplate() bool { return t.holes == nil && ownAction.Match(t.bytes) }
