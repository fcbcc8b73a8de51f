package baseline

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// marker holds one report or audit against a baseline. It copies what it changes.
type marker struct {
	*Baseline
	acceptsAll bool
	met        map[string]int
	// faults are those that an entry could accept.
	faults []entry
}

func (b *Baseline) marker(acceptsAll bool) *marker {
	return &marker{Baseline: b, acceptsAll: acceptsAll, met: map[string]int{}}
}

func (m *marker) standing(e entry, acceptable bool) engine.Standing {
	id := e.identity()
	m.met[id]++
	if acceptable {
		m.faults = append(m.faults, e)
	}
	return engine.Standing{Fingerprint: Fingerprint(id, m.met[id]), Accepted: acceptable && (m.acceptsAll || m.met[id] <= m.allowed[id])}
}

// owners gives those of a report's properties and of its findings. The findings
// stay with a script when a properties file appears beside it, or goes.
func (b *Baseline) owners(r *engine.Report) (properties, findings owner) {
	findings = owner{command: Prove, path: b.relative(r.Path())}
	properties = owner{command: Prove, path: findings.path, ofProperties: true}
	if r.Props != nil {
		properties.props = b.relative(r.Props.Path)
		if project.MainOf(properties.props) != b.relative(r.Main) {
			findings.props = properties.props
		}
	}
	return properties, findings
}

func (m *marker) report(r *engine.Report) {
	properties, findings := m.owners(r)
	r.Findings = m.findings(r.Findings, findings)
	r.Verdicts = slices.Clone(r.Verdicts)
	for i, v := range r.Verdicts {
		if v.Mark() == engine.Passed || v.IsPending() {
			continue
		}
		// With no unit, a verdict is unknown only because of an error.
		inFile := v.Unit != nil && !slices.Contains(r.Inline, v.Property.File)
		standings := make([]engine.Standing, 1+len(v.Asserts))
		for j, part := range append([]engine.Verdict{v}, v.Steps()...) {
			if grade := part.Grade(); grade != engine.Passed {
				e := properties.entry(properties.path)
				e.Check, e.Property, e.Formula = part.Label(), v.Name, formulas(v)[j]
				standings[j] = m.standing(e, inFile && grade != engine.Refused && !part.IsPending())
			}
		}
		r.Verdicts[i].Standing, r.Verdicts[i].StepStandings = standings[0], standings[1:]
	}
}

// formulas gives that of a verdict and then those of its asserts.
func formulas(v engine.Verdict) []string {
	checked := v.Property.Formula
	if v.IsInvariant && v.Unit != nil {
		if invariant := v.Unit.Spec.Invariant(v.Property.Name); invariant != nil {
			checked = invariant.Before
		}
	}
	texts := []string{v.Property.Formula.String() + lets(checked)}
	for _, assert := range v.Property.Asserts {
		texts = append(texts, "assert "+assert.Formula.String()+lets(assert.Formula))
	}
	return texts
}

// lets defines the names in a checked formula, since a change to one is a change to the formula.
func lets(formula *props.Expr) string {
	var definitions []string
	props.Walk(formula, func(e *props.Expr) bool {
		if e.Kind == props.Alias {
			definitions = append(definitions, "; let "+e.Name+" = "+e.Args[0].String())
		}
		return true
	})
	slices.Sort(definitions)
	return strings.Join(slices.Compact(definitions), "")
}

// openFormulas gives those that a verdict leaves with no answer.
func openFormulas(v engine.Verdict) (texts []string) {
	parts := append([]engine.Verdict{v}, v.Steps()...)
	for i, formula := range formulas(v) {
		if i >= len(parts) || parts[i].Status() == prover.Unknown || parts[i].IsPending() {
			texts = append(texts, formula)
		}
	}
	return texts
}

func (m *marker) audit(a *engine.Audit) {
	a.Findings = m.findings(a.Findings, owner{command: Audit, path: m.relative(a.Ledger)})
	slices.SortStableFunc(a.Findings, engine.ByUrgency)
}

func (m *marker) findings(all []engine.Finding, o owner) []engine.Finding {
	marked, entries := slices.Clone(all), make([]entry, len(all))
	for i, f := range all {
		e := o.entry(m.relative(f.Span.Outer().File.Path))
		e.Script, e.Check, e.Families, e.By = f.ScriptInFile(), f.ID, slices.Sorted(slices.Values(f.Families)), slices.Sorted(slices.Values(f.By))
		if len(f.Families) < 2 {
			e.At = bare(f.Span.Text())
		}
		entries[i], marked[i].Standing = e, m.standing(e, f.IsWarning() || slices.ContainsFunc(all, repeatedBy(f)))
	}
	for i, f := range marked {
		marked[i].Accepted = f.Accepted || f.Families != nil && m.takesWider(entries[i])
	}
	// A new script must not hide behind the accepted warning of an old one.
	for i, f := range marked {
		hasWarned := func(accepted bool) bool {
			return slices.ContainsFunc(marked, func(first engine.Finding) bool { return first.Accepted == accepted && repeatedBy(f)(first) })
		}
		if !f.Accepted && hasWarned(true) && !hasWarned(false) {
			marked[i].Severity = source.Warning
		}
	}
	return marked
}

// takesWider uses up an entry for a finding that has been mended on only some of its parts.
func (m *marker) takesWider(e entry) bool {
	for _, old := range m.entries {
		if old.File == e.File && old.Script == e.Script && old.Check == e.Check && len(old.parts()) > len(e.parts()) && m.met[old.identity()] == 0 &&
			!slices.ContainsFunc(e.parts(), func(part string) bool { return !slices.Contains(old.parts(), part) }) {
			m.met[old.identity()]++
			return true
		}
	}
	return false
}

// repeatedBy gives a test for the warnings that a note stands in for. The audit
// warns of a family's fault once, and notes it in the other scripts that have it.
func repeatedBy(note engine.Finding) func(engine.Finding) bool {
	repeats := note.Repeats && !note.IsWarning()
	return func(f engine.Finding) bool {
		return repeats && f.IsWarning() && f.ID == note.ID &&
			slices.ContainsFunc(f.Families, func(family string) bool { return slices.Contains(note.Families, family) })
	}
}
