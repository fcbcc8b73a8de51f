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
	// Env has the accounts and assets of all the scripts, and is nil if all were refused.
	Env     *props.Env
	Runtime string
	// Survey has an outcome as reachable if it is for any script.
	Survey prover.Survey
	// Problems are about the texts and the assumptions, and not about a verdict.
	Problems []source.Diagnostic
	// Verdicts leave out the properties that an error keeps from being proved.
	Verdicts []Verdict
	// Findings are in source order, and do not count for the grade.
	Findings []Finding
	Done     bool

	// foreign marks YAML or JSON that is no schema.
	foreign bool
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

// add leaves out the problems that are known already.
func (r *Report) add(problems ...source.Diagnostic) { r.Problems = merged(r.Problems, problems) }

func merged(known, more []source.Diagnostic) []source.Diagnostic {
	earlier := known
	for _, d := range more {
		if !slices.ContainsFunc(earlier, func(other source.Diagnostic) bool {
			return samePlace(d.Span, other.Span) && d.Message == other.Message &&
				slices.EqualFunc(d.Related, other.Related, func(a, b source.Related) bool { return samePlace(a.Span, b.Span) })
		}) {
			known = append(known, d)
		}
	}
	return known
}

func samePlace(a, b source.Span) bool {
	return a == b || b.File != nil && touches(a, b) && a.Start == b.Start && a.End == b.End
}

func (r *Report) refuse(span source.Span, code, message string, related ...source.Related) {
	r.add(source.Diagnostic{Span: span, Severity: source.Error, Code: code, Message: message, Related: related})
}

// surveyed takes in the survey of each unit, and withdraws the verdicts of
// those whose assumptions contradict each other.
func (r *Report) surveyed(units []*unit, surveys []prover.Survey) {
	r.Survey = prover.Survey{}
	var success, failure []prover.Reach
	var contradictory []*member
	for i, u := range units {
		survey := surveys[i]
		r.Survey.Transient = r.Survey.Transient || survey.Transient
		if u.script != nil {
			success, failure = append(success, survey.Success), append(failure, survey.Failure)
		}
		place := r.top()
		if len(u.spec.Assumptions) > 0 {
			place = u.spec.Assumptions[0].Span
		}
		for _, warning := range survey.Warnings {
			r.add(doubt(place, warning))
		}
		if len(survey.Conflict) == 0 {
			continue
		}
		r.withdraw(u)
		// A script's conflict is said once, and not again for each scenario.
		if !slices.ContainsFunc(u.runs, func(m *member) bool { return slices.Contains(contradictory, m) }) {
			r.contradiction(u, survey.Conflict)
		}
		if u.script != nil {
			contradictory = append(contradictory, u.script)
		}
	}
	r.Survey.Success, r.Survey.Failure = anyReach(success), anyReach(failure)
}

func anyReach(reaches []prover.Reach) prover.Reach {
	switch {
	case slices.Contains(reaches, prover.Reachable):
		return prover.Reachable
	case len(reaches) == 0 || slices.Contains(reaches, prover.Undecided):
		return prover.Undecided
	}
	return prover.Unreachable
}

func (r *Report) withdraw(u *unit) {
	var kept []Verdict
	for _, v := range r.Verdicts {
		switch {
		case v.invariant && len(u.runs) == 0:
			continue
		case v.invariant && v.unit == u:
			v.unit, v.Result = nil, unchecked("the assumptions of "+u.name+" contradict each other")
		case v.unit == u:
			continue
		}
		kept = append(kept, v)
	}
	r.Verdicts = kept
}

func (r *Report) contradiction(u *unit, conflict []*props.Assumption) {
	noInput := "no input of " + u.name + " meets "
	if len(u.runs) == 0 || u.script != nil && u.script.beside {
		noInput = "no input meets "
	}
	var names []string
	var related []source.Related
	for _, assumption := range conflict {
		name := assumption.Name
		if name == "" {
			name = "`" + assumption.Formula.String() + "`"
		}
		names = append(names, name)
		related = append(related, source.Related{Span: assumption.Span, Message: "conflicts with this assumption"})
	}
	last := len(names) - 1
	message := "contradictory assumption: " + noInput + names[last]
	if last > 0 {
		message = "the assumptions contradict each other: " + noInput + strings.Join(names[:last], ", ") + " and " + names[last] + " together"
	}
	r.refuse(related[last].Span, "contradictory-assumptions", message, related[:last]...)
}

func doubt(span source.Span, message string) source.Diagnostic {
	return source.Diagnostic{Span: span, Severity: source.Warning, Code: "undecided", Message: message}
}

// remarks are the problems and the findings.
func (r *Report) remarks() []source.Diagnostic {
	diagnostics := slices.Clone(r.Problems)
	for _, f := range r.Findings {
		diagnostics = append(diagnostics, f.Diagnostic())
	}
	return diagnostics
}

// Diagnostics gives the problems, the findings and the verdicts that need attention.
func (r *Report) Diagnostics() []source.Diagnostic {
	diagnostics := r.remarks()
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
	onScript.Span = heading(v.Blame()).Outer()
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
