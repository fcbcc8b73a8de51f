package props

import (
	"fmt"
	"strings"

	"github.com/numprove/numprove/source"
)

// The codes of this package's diagnostics.
const (
	CodeSyntax          = "syntax"
	CodeLimit           = "limit"
	CodeUnsupported     = "unsupported"
	CodeType            = "type"
	CodeArity           = "arity"
	CodeUnknownName     = "unknown-name"
	CodeUnknownVariable = "unknown-variable"
	CodeUnknownScript   = "unknown-script"
	CodeUnknownStep     = "unknown-step"
	CodeInvariant       = "invariant"
	CodeArgument        = "argument"
	CodeNoChart         = "no-chart"
	CodeUnknownAccount  = "unknown-account"
	CodeUnknownAsset    = "unknown-asset"
	CodeLikelyTypo      = "likely-typo"
	CodeReservedName    = "reserved-name"
	CodeDuplicateName   = "duplicate-name"
	CodeCycle           = "cycle"
	CodeBrokenUse       = "broken-use"
	CodeMissingAsset    = "missing-asset"
	CodeAssetMismatch   = "asset-mismatch"
	CodeNonlinear       = "nonlinear"
	CodeDivisor         = "divisor"
	CodeIntegerDivision = "integer-division"
	CodeBadLiteral      = "bad-literal"
	CodeTrigger         = "trigger"
)

func asWarning(d source.Diagnostic) source.Diagnostic {
	d.Severity = source.Warning
	return d
}

// withFix offers to replace the diagnostic's own place.
func withFix(d source.Diagnostic, text string) source.Diagnostic {
	d.Fixes = []source.Fix{{Title: "Change to " + text, Edits: []source.Edit{{Span: d.Span, NewText: text}}}}
	return d
}

// didYouMean adds a suggestion and its fix, unless text is empty.
func didYouMean(d source.Diagnostic, text string) source.Diagnostic {
	if text == "" {
		return d
	}
	d.Message += "; did you mean `" + text + "`?"
	return withFix(d, text)
}

func tooDeep(at source.Span) source.Diagnostic {
	return source.Errorf(at, CodeLimit, "this formula nests or chains more than %d levels deep", MaxDepth)
}

// excerpt quotes e in a message, cutting a long one short.
func excerpt(e *Expr) string {
	const longest = 80
	if text := e.Text(); len(text) > longest {
		return strings.Join(strings.Fields(strings.ToValidUTF8(text[:longest], "")), " ") + " ..."
	}
	return e.String()
}

// listing joins names, cutting a long list short.
func listing(names []string, separator string) string {
	const longest = 12
	if len(names) > longest {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:longest], separator), len(names)-longest)
	}
	return strings.Join(names, separator)
}

// report collects diagnostics.
type report struct {
	source.List
	// searches counts the calls of nearest.
	searches int
}

// aside gives what check reports, instead of reporting it.
func (r *report) aside(check func()) []source.Diagnostic {
	earlier := r.List
	r.List = source.List{}
	check()
	found := r.Diagnostics
	r.List = earlier
	return found
}

func (r *report) sorted() []source.Diagnostic { return source.InOrder(r.Diagnostics) }

// nearest gives the known word that word may be a typo of, or "". It stops
// searching on a text made of mistakes, where that would be quadratic.
func (r *report) nearest(word string, known func() []string) string {
	r.searches++
	if r.searches <= 2*source.MaxDiagnostics {
		if near, ok := source.Nearest(word, known()); ok {
			return near
		}
	}
	return ""
}
