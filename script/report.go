package script

import (
	"fmt"
	"strings"

	"github.com/numprove/numprove/source"
)

// The codes of the diagnostics that Parse gives.
const (
	CodeSyntax            = "syntax"
	CodeLimit             = "limit"
	CodeByteOrderMark     = "byte-order-mark"
	CodeFinalComment      = "final-comment"
	CodeSwallowedCode     = "swallowed-code"
	CodeTypeMismatch      = "type-mismatch"
	CodeUnknownType       = "unknown-type"
	CodeUnknownFunction   = "unknown-function"
	CodeMisplacedCall     = "misplaced-call"
	CodeArity             = "arity"
	CodeUnboundVariable   = "unbound-variable"
	CodeDuplicateVariable = "duplicate-variable"
	CodeNestedMeta        = "nested-meta"
	CodeInterpolation     = "interpolation"
	CodeUnknownFeature    = "unknown-feature"
)

// reporter gathers the diagnostics of one file.
type reporter struct {
	file *source.File
	source.List
	// refusal is the first limit that was passed. It stands in for all else.
	refusal *source.Diagnostic
}

// report gives the new diagnostic, to be filled in before the next report.
func (r *reporter) report(severity source.Severity, span source.Span, code, format string, args ...any) *source.Diagnostic {
	return r.Add(source.Diagnostic{Span: span, Severity: severity, Code: code, Message: fmt.Sprintf(format, args...)})
}

func (r *reporter) refuse(span source.Span, format string, args ...any) {
	if r.refusal == nil {
		r.refusal = new(source.Errorf(span, CodeLimit, format, args...))
	}
}

func fix(title string, span source.Span, newText string) []source.Fix {
	return []source.Fix{{Title: title, Edits: []source.Edit{{Span: span, NewText: newText}}}}
}

// suggest offers the known spelling that is nearest to the text of word.
func suggest(d *source.Diagnostic, word source.Span, known []string) bool {
	nearest, ok := source.Nearest(word.Text(), known)
	if ok {
		d.Message += "; did you mean `" + nearest + "`?"
		d.Fixes = fix("Change to `"+nearest+"`", word, nearest)
	}
	return ok
}

// quote shows users' text in a message, cut to a readable length.
func quote(text string) string {
	const longest = 60
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		text = short + "…"
	}
	return "`" + text + "`"
}

// either lists choices as "a, b or c".
func either(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
