package baseline

import (
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// The checks of the entries that are about no finding and no failing verdict.
const (
	checkUndecided = "undecided"
	checkDoubtful  = "doubtful"
)

// marking holds one set of results against the baselines of their files.
type marking struct {
	*engine.Results
	// above gives the baseline of a file, or nil.
	above      func(path string) *Baseline
	acceptsAll bool
	// met counts the faults of each identity, and faults has those that an entry could accept.
	met    map[*Baseline]map[string]int
	faults map[*Baseline][]entry
}

// mark fills in the standing of each result.
func mark(results *engine.Results, above func(string) *Baseline, acceptsAll bool) *marking {
	m := &marking{results, above, acceptsAll, map[*Baseline]map[string]int{}, map[*Baseline][]entry{}}
	// What is undecided only for want of some scripts has no entry. It is accepted when all of those are.
	var hasGaps, hasNewGaps bool
	for _, listed := range engine.All[*engine.Listed](results) {
		if listed.Status == project.Unread {
			m.unread(listed)
			hasGaps, hasNewGaps = true, hasNewGaps || !listed.Accepted
		}
	}
	for _, each := range results.List {
		switch result := each.(type) {
		case *engine.Verdict:
			if result.IsUnread || result.IsPartial() {
				result.Accepted = hasGaps && !hasNewGaps
			} else {
				m.verdict(result)
			}
		case *engine.Guarantee:
			result.Accepted = !result.Holds() && hasGaps && !hasNewGaps
		case *engine.Undecided:
			m.undecided(result)
		}
	}
	isSilenced := func(f *engine.Finding) bool { return f.Silenced != "" }
	m.findings(slices.DeleteFunc(engine.All[*engine.Finding](results), isSilenced))
	return m
}

func (m *marking) command() Command {
	if m.Ledger != nil {
		return Audit
	}
	return Prove
}

// standing takes how many faults the entry stands for.
func (m *marking) standing(b *Baseline, e entry, acceptable bool, weight int) engine.Standing {
	if m.met[b] == nil {
		m.met[b] = map[string]int{}
	}
	id := e.identity()
	m.met[b][id]++
	if acceptable {
		m.faults[b] = append(m.faults[b], e)
	}
	isListed := b.load() == nil && (m.acceptsAll || m.met[b][id] <= b.allows(e, weight))
	return engine.Standing{Fingerprint: Fingerprint(id, m.met[b][id]), Accepted: acceptable && isListed}
}

// inFile starts the entry of a fault that belongs to its file, whatever brought that file into the run.
func (m *marking) inFile(at source.Span) (*Baseline, entry) {
	path := at.Outer().File.Path
	b := m.above(path)
	if b == nil {
		return nil, entry{}
	}
	return b, entry{File: b.relative(path), Command: m.command()}
}

func (m *marking) unread(listed *engine.Listed) {
	if b, e := m.inFile(listed.Span); b != nil && listed.IsGap() {
		e.Check, e.Text = engine.CodeUnread, project.Digest(listed.Texts)
		if listed.Texts != nil && !listed.Texts[0].IsLone {
			e.Script = listed.Texts[0].Name
		}
		listed.Standing = m.standing(b, e, !listed.HasError, 1)
	}
}

func (m *marking) undecided(open *engine.Undecided) {
	if b, e := m.inFile(open.Span); b != nil {
		e.Check, e.At, e.Families = checkUndecided, bare(open.Check+" "+open.Subject), sorted(open.Families)
		e.about(open.Members)
		open.Standing = m.standing(b, e, true, 1)
	}
}

// owners gives those of a subject's properties and of its findings. The findings
// stay with a script when a properties file appears beside it, or goes.
func (b *Baseline) owners(subject project.Subject) (properties, findings owner) {
	findings = owner{command: Prove, path: b.relative(subject.Path())}
	properties = owner{command: Prove, path: findings.path, ofProperties: true}
	if subject.Props != nil {
		properties.props = b.relative(subject.Props.Path)
		if project.MainOf(properties.props) != b.relative(subject.Main) {
			findings.props = properties.props
		}
	}
	return properties, findings
}

func (m *marking) verdict(v *engine.Verdict) {
	if v.Counts() == engine.Passed || v.IsPending() || v.StoppedAt != "" {
		return
	}
	b := m.above(m.Path)
	if b == nil {
		return
	}
	properties, _ := b.owners(m.Subject)
	// With no unit, a verdict is unknown only because of an error.
	inFile := v.Unit != nil && !slices.Contains(m.Subject.Inline, v.Property.File)
	standings := make([]engine.Standing, 1+len(v.Asserts))
	for i, part := range append([]engine.Verdict{*v}, v.Steps()...) {
		e, grade := properties.entry(properties.path), part.Grade()
		e.Check, e.Property, e.Formula = part.Label(), v.Name, formulas(*v)[i]
		if v.Unit != nil {
			e.Text = digestOf(v.Unit.Runs)
		}
		if grade == engine.Passed {
			e.Check = checkDoubtful
		}
		if grade != engine.Passed || part.IsDoubtful() {
			standings[i] = m.standing(b, e, inFile && grade != engine.Refused && !part.IsPending(), 1)
		}
	}
	v.Standing, v.StepStandings = standings[0], standings[1:]
}

func (m *marking) findings(all []*engine.Finding) {
	baselines, entries := make([]*Baseline, len(all)), make([]entry, len(all))
	for i, f := range all {
		if baselines[i], entries[i] = m.entryOf(f); baselines[i] != nil {
			f.Standing = m.standing(baselines[i], entries[i], f.IsWarning() || f.Repeats, copiesOf(f))
		}
	}
	for i, f := range all {
		f.Accepted = f.Accepted || baselines[i] != nil && f.Families != nil && m.takesWider(baselines[i], entries[i])
	}
	// A new script must not hide behind the accepted warning of an old one.
	for _, f := range all {
		hasWarned := func(accepted bool) bool {
			return slices.ContainsFunc(all, func(first *engine.Finding) bool {
				return first.Accepted == accepted && repeats(f, first)
			})
		}
		if !f.Accepted && hasWarned(true) && !hasWarned(false) {
			f.Severity = source.Warning
		}
	}
}

func (m *marking) entryOf(f *engine.Finding) (b *Baseline, e entry) {
	if m.Ledger != nil {
		b, e = m.inFile(f.Span)
	} else if b = m.above(m.Path); b != nil {
		_, findings := b.owners(m.Subject)
		e = findings.entry(b.relative(f.Span.Outer().File.Path))
	}
	e.Check, e.Families, e.By = f.ID, sorted(f.Families), sorted(f.By)
	if e.about(f.Members); len(f.Families) < 2 {
		e.At = bare(f.Span.Text())
	}
	// A subject's entries have the name that its properties give to a script.
	if m.Ledger == nil && e.Script != "" {
		e.Script = f.Members[0].Name
	}
	return b, e
}

func sorted(names []string) []string { return slices.Sorted(slices.Values(names)) }

// copiesOf counts how often a script has the very statement that a finding of the ledger is in. One finding stands for
// them all.
func copiesOf(f *engine.Finding) (copies int) {
	if f.Scope != checks.Ledger {
		return 1
	}
	statements := f.Members[0].Program.Script.Statements
	own := slices.IndexFunc(statements, func(s script.Statement) bool { return s.Where().Covers(f.Span.Start) })
	for _, other := range statements {
		if own >= 0 && bare(other.Where().Text()) == bare(statements[own].Where().Text()) {
			copies++
		}
	}
	return max(copies, 1)
}

// takesWider uses up an entry for a finding that has been mended on only some of its parts.
func (m *marking) takesWider(b *Baseline, e entry) bool {
	for _, old := range b.entries {
		isSame := old.File == e.File && old.Script == e.Script && old.Check == e.Check &&
			(old.Text == "" || old.Text == e.Text)
		isWider := len(old.parts()) > len(e.parts()) &&
			!slices.ContainsFunc(e.parts(), func(part string) bool { return !slices.Contains(old.parts(), part) })
		if isSame && isWider && m.met[b][old.identity()] == 0 {
			m.met[b][old.identity()]++
			return true
		}
	}
	return false
}

// repeats reports whether a note stands in for a warning. The audit warns of a
// family's fault once, and notes it in the other scripts that have it.
func repeats(note, warning *engine.Finding) bool {
	return note.Repeats && !note.IsWarning() && warning.IsWarning() && warning.ID == note.ID &&
		slices.ContainsFunc(warning.Families, func(family string) bool { return slices.Contains(note.Families, family) })
}
