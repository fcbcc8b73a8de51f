package analysis

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// Report is what is known about a subject at one moment.
type Report struct {
	Subject
	// Env is nil if the script was refused.
	Env     *props.Env
	Runtime string
	Survey  prover.Survey
	// Problems are about the texts and the assumptions, and not about a verdict.
	Problems []source.Diagnostic
	// Verdicts leave out the properties that an error keeps from being proved.
	Verdicts []Verdict
	Done     bool
}

// Grade is the worst among the problems and the verdicts.
func (r *Report) Grade() Grade {
	if source.HasErrors(r.Problems) {
		return Refused
	}
	grade := Passed
	for _, verdict := range r.Verdicts {
		for _, part := range verdict.WithUnprovedSteps() {
			grade = max(grade, part.Grade())
		}
	}
	return grade
}

// transient reports whether trying again could give another answer.
func (r *Report) transient() bool {
	return r.Survey.Transient || slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Transient })
}

func (r *Report) refuse(span source.Span, code, message string, related ...source.Related) {
	r.Problems = append(r.Problems, source.Diagnostic{Span: span, Severity: source.Error, Code: code, Message: message, Related: related})
}

func (r *Report) surveyed(survey prover.Survey, spec *props.Spec) {
	r.Survey = survey
	place := r.top()
	if len(spec.Assumptions) > 0 {
		place = spec.Assumptions[0].Span
	}
	for _, warning := range survey.Warnings {
		r.Problems = append(r.Problems, doubt(place, warning))
	}
	if len(survey.Conflict) == 0 {
		return
	}
	r.Verdicts = nil
	var names []string
	var related []source.Related
	for _, assumption := range survey.Conflict {
		name := assumption.Name
		if name == "" {
			name = "`" + assumption.Formula.String() + "`"
		}
		names = append(names, name)
		related = append(related, source.Related{Span: assumption.Span, Message: "conflicts with this assumption"})
	}
	last := len(names) - 1
	message := "contradictory assumption: no input meets " + names[last]
	if last > 0 {
		message = "the assumptions contradict each other: no input meets " + strings.Join(names[:last], ", ") + " and " + names[last] + " together"
	}
	r.refuse(related[last].Span, "contradictory-assumptions", message, related[:last]...)
}

func doubt(span source.Span, message string) source.Diagnostic {
	return source.Diagnostic{Span: span, Severity: source.Warning, Code: "undecided", Message: message}
}

// Diagnostics gives the problems and the verdicts that need attention.
func (r *Report) Diagnostics() []source.Diagnostic {
	diagnostics := slices.Clone(r.Problems)
	for _, verdict := range r.Verdicts {
		for _, part := range verdict.WithUnprovedSteps() {
			diagnostics = append(diagnostics, part.diagnostics()...)
		}
		for _, warning := range verdict.Warnings {
			diagnostics = append(diagnostics, doubt(verdict.Property.Span, warning))
		}
	}
	return diagnostics
}

// diagnostics are on the property and on the statement to blame, linked both ways.
func (v Verdict) diagnostics() []source.Diagnostic {
	if v.pending() || v.Grade() == Passed {
		return nil
	}
	onProperty := source.Diagnostic{Span: v.Property.Span, Severity: source.Error, Code: v.Label(), Message: v.headline()}
	if v.Property.By.File != nil {
		// The asserts have squiggles of their own.
		onProperty.Span.End = v.Property.Formula.End
	}
	if v.Grade() == Inconclusive {
		onProperty.Severity = source.Warning
	}
	if v.Blame().File == nil {
		return []source.Diagnostic{onProperty}
	}
	onScript := onProperty
	onScript.Span = heading(v.Blame())
	onScript.Related = []source.Related{{Span: onProperty.Span, Message: "the property " + v.Name}}
	onProperty.Related = []source.Related{{Span: onScript.Span, Message: "the statement responsible"}}
	return []source.Diagnostic{onProperty, onScript}
}

// heading is a statement's first line: squiggles under all of it would hide it.
func heading(statement source.Span) source.Span {
	if end := strings.IndexAny(statement.Text(), "\r\n"); end >= 0 {
		statement.End = statement.Start + len(strings.TrimRight(statement.Text()[:end], " \t("))
	}
	return statement
}
