package engine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// Finding is one of a check's, in the current texts.
type Finding struct {
	checks.Finding
	Standing
	// Script names the template or imported script that it is in, if it is in one.
	Script string
	// Requires and Mends are an audit's ways to rule it out. They are not yet checked.
	Requires []audit.Condition
	Mends    []source.Fix
	// Members has its script, if it is in one.
	Members Scripts
	// Silenced is empty unless the user keeps it quiet.
	Silenced Silencer
	// failsRun marks an audit's, whose warnings count.
	failsRun bool
}

// Counts is Failed for a warning of an audit that is neither accepted nor silenced.
func (f Finding) Counts() Grade {
	if f.failsRun && f.IsWarning() && !f.Accepted && f.Silenced == "" {
		return Failed
	}
	return Passed
}

// Diagnostics has none for a finding that is silenced.
func (f Finding) Diagnostics() []source.Diagnostic {
	if f.Silenced != "" {
		return nil
	}
	return []source.Diagnostic{f.Diagnostic()}
}

// Diagnostic leaves out the fixes, which are slow to place in a schema.
func (f Finding) Diagnostic() source.Diagnostic {
	return f.quieted(source.Diagnostic{Span: f.Span.Heading().Outer(), Severity: f.Severity, Code: f.ID, Message: f.Message})
}

// PlacedFixes gives the finding's own, and last the one that silences it.
func (f Finding) PlacedFixes() []source.Fix {
	file, d := f.Span.File, source.Diagnostic{Fixes: slices.Clone(f.Fixes)}
	start := file.Line(file.LineOf(f.Span.Start)).Start
	if strings.HasPrefix(file.Text[start:], source.ByteOrderMark) {
		start += len(source.ByteOrderMark)
	}
	if project.KindOf(file.Path) != project.SchemaFile || f.Span.Outer() != f.Span {
		comment := file.Indent(f.Span.Start) + "// numprove:ignore " + f.ID + file.Newline()
		d.Fixes = append(d.Fixes, source.Fix{Title: "Ignore " + f.ID + " on this line", Edits: []source.Edit{file.Insert(start, comment)}, Silences: true})
	}
	return f.Members.diagnostic(d).Fixes
}

// AsVerdict lets a finding's example be shown as any other is.
func (f Finding) AsVerdict() Verdict {
	return Verdict{
		Name: f.ID, Property: &props.Property{Decl: props.Decl{Span: f.Span}},
		Result: prover.Result{Find: true, Example: f.Example}, says: "For example:", Standing: f.Standing,
	}
}

// foundAmong is a check's findings, with the declarations that they were found
// among. Those of any text with the same key follow them one for one.
type foundAmong struct {
	findings     []checks.Finding
	declarations []source.Span
}

func (f foundAmong) size() int {
	size := answerSize + len(f.declarations)*answerSize/8
	for _, each := range f.findings {
		size += sizeOf(prover.Result{Example: each.Example})
	}
	return size
}

// undecided is a check that may have missed something.
type undecided struct {
	check *checks.Check
	// script is nil for a check of the whole spec.
	script *Member
	search.Doubt
}

// scope gives what the checks of a script's unit go by, or with nil those of the whole spec.
// Those have no scope while there are errors, which may hide what an assumption is for.
func (c *Check) scope(u *Unit) (scope checks.Scope, key kernel.Key, declarations []source.Span) {
	if u != nil && u.Script != nil && !u.Script.isNeighbour {
		return checks.Script, u.Key, nil
	}
	report := c.Peek()
	if u != nil || len(c.Units) == 0 || source.HasErrors(report.Problems) {
		return "", key, nil
	}
	for _, u := range c.Units {
		key = key.And(u.Key).With(strconv.Itoa(len(u.Spec.Invariants)))
		for _, assumption := range u.Spec.Assumptions {
			// An assumption means more if other units share it.
			key, declarations = key.With(strconv.Itoa(slices.Index(declarations, assumption.Span))), append(declarations, assumption.Span)
		}
	}
	for _, v := range report.Verdicts {
		if !v.IsInvariant {
			key, declarations = key.With(v.Name, strconv.Itoa(slices.Index(declarations, v.Property.Span))).And(v.Key), append(declarations, v.Property.Span)
		}
	}
	return checks.Spec, key, declarations
}

// findings gives those of a scope. A check that is not cached is run, or with nil is undecided.
func (c *Check) findings(u *Unit, run func(*checks.Check) ([]checks.Finding, search.Doubt)) (findings []Finding, doubts []undecided) {
	scope, key, declarations := c.scope(u)
	comments, owner := c.Parsed.Comments, (*Member)(nil)
	if scope == checks.Script {
		comments, owner = u.Script.Program.Script.Comments, u.Script
	}
	for _, check := range checks.All {
		if check.Scope != scope {
			continue
		}
		found, known := c.Engine.cache.findings.Get(key.With(check.ID))
		if !known {
			doubt := search.Doubt{Transient: true}
			found.declarations = declarations
			if run != nil {
				found.findings, doubt = run(check)
			}
			silencer, _ := silencerOf(check.ID, source.Span{}, nil, c.configOf(owner))
			if doubt == (search.Doubt{}) {
				c.Engine.cache.findings.Add(key.With(check.ID), found, found.size())
			} else if silencer == "" || run == nil {
				doubts = append(doubts, undecided{check, owner, doubt})
			}
		}
		for _, f := range found.findings {
			if at := slices.Index(found.declarations, f.Span); at >= 0 {
				f.Span = declarations[at]
			}
			findings = append(findings, c.placed(f, owner, comments))
		}
	}
	return findings, doubts
}

// configOf takes nil for the subject as a whole.
func (c *Check) configOf(m *Member) project.Config {
	if m == nil {
		return c.config
	}
	return m.Config
}

// placed takes a finding about a script, or with nil about no script, and says whether a comment or the settings silence it.
func (c *Check) placed(found checks.Finding, owner *Member, comments []source.Span) Finding {
	silencer, severity := silencerOf(found.ID, found.Span, comments, c.configOf(owner))
	f := Finding{Finding: found, Silenced: silencer}
	f.Severity = cmp.Or(severity, f.Severity)
	if owner != nil {
		f.Members = Scripts{owner}
		f.Span, f.Example = f.Members.span(f.Span), f.Members.example(f.Example)
		if !owner.beside || len(c.Parsed.Scripts) > 0 {
			f.Script = owner.Name
		}
	}
	return f
}

// distinct says once what several variants of a script have, and of the rest, when code makes the text that has it.
func distinct(all []Finding) (findings []Finding) {
	for i, f := range all {
		if f.Members == nil || f.Members[0].Variant.Count == 0 {
			findings = append(findings, f)
			continue
		}
		isOther := func(other Finding) bool {
			return other.ID != f.ID || other.Message != f.Message || other.Script != f.Script || !other.Span.Outer().Is(f.Span.Outer())
		}
		if len(slices.DeleteFunc(slices.Clone(all[:i]), isOther)) > 0 {
			continue
		}
		if variant := f.Members[0].Variant; len(slices.DeleteFunc(slices.Clone(all), isOther)) < variant.Count {
			f.Message += " (" + variant.When + ")"
		}
		findings = append(findings, f)
	}
	return findings
}

// finish takes in the findings, and says which checks may have missed some. A
// hint that only ran out of time is not worth a warning.
func (r *Report) finish(findings []Finding, doubts []undecided) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		left, right := a.Span.Outer(), b.Span.Outer()
		return cmp.Or(cmp.Compare(left.File.Path, right.File.Path), left.Start-right.Start)
	})
	for _, f := range distinct(findings) {
		if f.Silenced == "" {
			r.Findings = append(r.Findings, f)
		} else {
			r.Silenced = append(r.Silenced, f)
		}
	}
	r.Done = true
	r.noteUnproved()
	for _, each := range doubts {
		r.coverage.undecided = append(r.coverage.undecided, each.check.ID)
	}
	r.doubts = slices.DeleteFunc(doubts, func(d undecided) bool { return !d.IsFault() && d.check.Severity == source.Hint })
	var ids []string
	var why search.Doubt
	for _, check := range checks.All {
		if at := slices.IndexFunc(r.doubts, func(d undecided) bool { return d.check == check }); at >= 0 {
			ids, why = append(ids, check.ID), cmp.Or(why, r.doubts[at].Doubt)
		}
	}
	if ids != nil {
		r.Survey.Transient = r.Survey.Transient || why.Transient
		r.add(doubt(r.Top(), "findings may be missing: the checks for "+strings.Join(ids, ", ")+" were not decided, as "+why.Reason))
	}
}

// IsWarning is false of a note.
func (f Finding) IsWarning() bool { return f.Severity <= source.Warning }
