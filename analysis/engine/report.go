package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// Report is what is known about a subject at one moment.
type Report struct {
	project.Subject
	// Accounts and Assets are those of all the scripts, with repeats.
	Accounts, Assets []*props.Expr
	// Runtimes are those of all the scripts, and so nil if all were refused.
	Runtimes []props.Runtime
	// Survey has an outcome as reachable if it is for any script.
	Survey prover.Survey
	// Problems are about the texts and the assumptions, and not about a verdict.
	Problems []source.Diagnostic
	// Verdicts leave out the properties that an error keeps from being proved.
	Verdicts []Verdict
	// Unchecked has those, and one for each script that a rule had to leave out.
	Unchecked []Verdict
	// Findings are in source order, and do not count for the grade.
	Findings, Silenced []Finding
	Done               bool

	// Foreign marks a file that holds no script.
	Foreign bool
	// partial is set if errors in a schema may hide scripts.
	partial  bool
	coverage Coverage
	// scripts has the subject's own, which own counts, and then the others of its ledger.
	scripts []Listed
	own     int
	// contradicted are the scripts whose assumptions no input meets, and doubts the checks that may have missed something.
	contradicted Scripts
	doubts       []undecided
}

// Grade is that of the results.
func (r *Report) Grade() Grade { return r.Results().Grade() }

// Transient reports whether trying again could give another answer.
func (r *Report) Transient() bool {
	return r.Survey.Transient || slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Transient })
}

// add leaves out the problems that are known already.
func (r *Report) add(problems ...source.Diagnostic) { r.Problems = source.Merged(r.Problems, problems) }

func (r *Report) refuse(span source.Span, code, message string, related ...source.Related) {
	r.add(source.Diagnostic{Span: span, Severity: source.Error, Code: code, Message: message, Related: related})
}

// TakeSurveys takes in the survey of each unit, and withdraws the verdicts of
// those whose assumptions contradict each other.
func (r *Report) TakeSurveys(units []*Unit, surveys []prover.Survey) {
	r.Survey = prover.Survey{}
	var success, failure []prover.Reach
	for i, u := range units {
		survey := surveys[i]
		r.Survey.Transient = r.Survey.Transient || survey.Transient
		if u.Script != nil && !u.Script.isNeighbour {
			success, failure = append(success, survey.Success), append(failure, survey.Failure)
		}
		place := r.Top()
		if at := slices.IndexFunc(u.Spec.Assumptions, func(a *props.Assumption) bool { return a.File != nil }); at >= 0 {
			place = u.Spec.Assumptions[at].Span
		}
		for _, warning := range survey.Warnings {
			r.add(doubt(place, warning))
		}
		if len(survey.Conflict) == 0 {
			continue
		}
		r.withdraw(u, survey.Conflict[len(survey.Conflict)-1].Span)
		// A script's conflict is said once, and not again for each scenario.
		if !slices.ContainsFunc(u.Runs, func(m *Member) bool { return slices.Contains(r.contradicted, m) }) {
			r.contradiction(u, survey.Conflict)
		}
		if u.Script != nil {
			r.contradicted = append(r.contradicted, u.Script)
		}
	}
	r.Survey.Success, r.Survey.Failure = anyReach(success), anyReach(failure)
}

func anyReach(reaches []prover.Reach) prover.Reach {
	switch {
	case slices.Contains(reaches, prover.Reachable):
		return prover.Reachable
	case len(reaches) == 0 || slices.Contains(reaches, prover.MaybeReachable):
		return prover.MaybeReachable
	}
	return prover.Unreachable
}

func (r *Report) withdraw(u *Unit, conflict source.Span) {
	var kept []Verdict
	isBroken := map[*props.Property]bool{}
	for _, v := range r.Verdicts {
		isBroken[v.Property] = isBroken[v.Property] || v.Unit == u
	}
	for _, v := range r.Verdicts {
		if isBroken[v.Property] {
			v.whole = project.Whole{}
		}
		switch {
		case v.IsInvariant && len(u.Runs) == 0, !v.IsInvariant && v.Unit == u:
			r.skip(v, source.Diagnostic{Span: conflict, Message: "no input meets the assumptions"})
			continue
		case v.Unit == u:
			v.Unit, v.Result = nil, unchecked("the assumptions of "+u.Name+" contradict each other")
		}
		kept = append(kept, v)
	}
	r.Verdicts = kept
}

func (r *Report) contradiction(u *Unit, conflict []*props.Assumption) {
	noInput := "no input of " + u.Name + " meets "
	if len(u.Runs) == 0 || u.Script != nil && u.Script.beside {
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
		related = append(related, source.Related{Span: cmp.Or(assumption.Span, r.Top()), Message: "conflicts with this assumption"})
	}
	last := len(names) - 1
	message := "contradictory assumption: " + noInput + names[last]
	if last > 0 {
		message = "the assumptions contradict each other: " + noInput + strings.Join(names[:last], ", ") + " and " + names[last] + " together"
	}
	r.refuse(related[last].Span, "contradictory-assumptions", message, related[:last]...)
}

const codeUndecided = "undecided"

func doubt(span source.Span, message string) source.Diagnostic {
	return source.Diagnostic{Span: span, Severity: source.Warning, Code: codeUndecided, Message: message}
}

// Diagnostics are those of the verdict, of its asserts and of its doubts.
func (v Verdict) Diagnostics() []source.Diagnostic {
	diagnostics := v.OwnDiagnostics()
	for _, step := range v.Steps() {
		diagnostics = append(diagnostics, step.OwnDiagnostics()...)
	}
	return append(diagnostics, v.DoubtDiagnostics()...)
}

// DoubtDiagnostics has a warning on the property for each doubt.
func (v Verdict) DoubtDiagnostics() (diagnostics []source.Diagnostic) {
	for _, warning := range v.Doubts() {
		diagnostics = append(diagnostics, v.quieted(doubt(v.Property.Span, warning)))
	}
	return diagnostics
}

// OwnDiagnostics are on the property and on each marked statement, linked both ways.
// What keeps a verdict from being given at all, or from being whole, has diagnostics of its own.
func (v Verdict) OwnDiagnostics() []source.Diagnostic {
	if v.IsPending() || v.Grade() == Passed || v.IsPartial() || v.StoppedAt != "" {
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
	onProperty = v.quieted(onProperty)
	diagnostics := []source.Diagnostic{onProperty}
	statements, role := v.Marks()
	for _, statement := range statements {
		onScript := onProperty
		onScript.Span = statement.Heading().Outer()
		onScript.Related = []source.Related{{Span: onProperty.Span, Message: "the property " + v.Name}}
		diagnostics[0].Related = append(diagnostics[0].Related, source.Related{Span: onScript.Span, Message: "the statement " + role})
		diagnostics = append(diagnostics, onScript)
	}
	return diagnostics
}
