package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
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

// BadInput is the errors in the texts that keep a question from being answered.
type BadInput []Diagnostic

func (b BadInput) Error() string {
	var lines []string
	for _, problem := range b {
		lines = append(lines, strings.TrimPrefix(problem.Span.Location()+": "+problem.Message, ": "))
	}
	return strings.Join(lines, "\n")
}

// ProblemsOf gives an error as diagnostics, with their places if it is about the input.
func ProblemsOf(err error) []Diagnostic {
	if problems, ok := errors.AsType[BadInput](err); ok {
		return problems
	}
	return []Diagnostic{{Severity: Error, Message: err.Error()}}
}

// Errors leaves out the diagnostics that refuse nothing.
func Errors(diagnostics []Diagnostic) BadInput {
	return slices.DeleteFunc(slices.Clone(diagnostics), func(d Diagnostic) bool { return d.Severity != Error })
}

// Merged adds the diagnostics that are not known already.
func Merged(known, more []Diagnostic) []Diagnostic {
	earlier := known
	for _, d := range more {
		if !slices.ContainsFunc(earlier, func(other Diagnostic) bool {
			return d.Span.Is(other.Span) && d.Message == other.Message &&
				slices.EqualFunc(d.Related, other.Related, func(a, b Related) bool { return a.Span.Is(b.Span) })
		}) {
			known = append(known, d)
		}
	}
	return known
}

// MaxDiagnostics is the most of one severity that a List keeps.
const MaxDiagnostics = 100

// List gathers diagnostics, and drops repeats and those past MaxDiagnostics.
type List struct {
	Diagnostics []Diagnostic
	counts      [Hint + 1]int
}

// IsFull reports whether no more of a severity are kept.
func (l *List) IsFull(severity Severity) bool { return l.counts[severity] == MaxDiagnostics }

// Add gives the last one as it is kept, to be filled in before the next is added.
func (l *List) Add(diagnostics ...Diagnostic) (last *Diagnostic) {
	for _, d := range diagnostics {
		last = &d
		if !l.IsFull(d.Severity) && !slices.ContainsFunc(l.Diagnostics, func(old Diagnostic) bool { return old.Span == d.Span && old.Message == d.Message }) {
			l.counts[d.Severity]++
			l.Diagnostics = append(l.Diagnostics, d)
			last = &l.Diagnostics[len(l.Diagnostics)-1]
		}
	}
	return last
}

// Nearest gives the known word that word is most likely a slip for, if one is
// close enough. Case is ignored, and the earliest wins a tie.
func Nearest(word string, known []string) (string, bool) {
	// Two edits cover a swap of neighbours; very short words get only one.
	allowed := max(2, len(word)/3)
	if len(word) < 4 {
		allowed = 1
	}
	lower := strings.ToLower(word)
	best, found := "", false
	for _, candidate := range known {
		if candidate == word || max(len(candidate)-len(word), len(word)-len(candidate)) > allowed {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance <= allowed && distance < max(len(word), len(candidate)) {
			best, found, allowed = candidate, true, distance-1
		}
	}
	return best, found
}
