package source

import (
	"fmt"
	"slices"
)

// Severity orders diagnostics from the gravest.
type Severity int

// The severities.
const (
	Error Severity = iota + 1
	Warning
	Information
	Hint
)

// Diagnostic is a message with one main place and any related ones.
type Diagnostic struct {
	Span     Span
	Severity Severity
	// Code is a stable id for the kind of message, such as "syntax".
	Code    string
	Message string
	Related []Related
	Fixes   []Fix
}

// Related points from a diagnostic to another place.
type Related struct {
	Span    Span
	Message string
}

// Errorf makes an error at a place.
func Errorf(at Span, code, format string, args ...any) Diagnostic {
	return Diagnostic{Span: at, Severity: Error, Code: code, Message: fmt.Sprintf(format, args...)}
}

// InOrder sorts one file's diagnostics by where they start, in place, and gives them back.
func InOrder(diagnostics []Diagnostic) []Diagnostic {
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int { return a.Span.Start - b.Span.Start })
	return diagnostics
}

// HasErrors reports whether any diagnostic refuses its input.
func HasErrors(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == Error })
}
