package engine

import (
	"cmp"
	"regexp"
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
	scripts  Scripts
}

// Diagnostic leaves out the fixes, which are slow to place in a schema.
func (f Finding) Diagnostic() source.Diagnostic {
	return f.quieted(source.Diagnostic{Span: f.Span.Heading().Outer(), Severity: f.Severity, Code: f.ID, Message: f.Message})
}

// ScriptInFile names the finding's script, unless that is a whole file.
func (f Finding) ScriptInFile() string {
	if f.scripts == nil || f.scripts[0].IsLone {
		return ""
	}
	return f.scripts[0].Name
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
	return f.scripts.diagnostic(d).Fixes
}

// AsVerdict lets a finding's example be shown as any other is.
func (f Finding) AsVerdict() Verdict {
	return Verdict{
		Name: f.ID, Property: &props.Property{Decl: props.Decl{Span: f.Span}},
		Result: prover.Result{Find: true, Example: f.Example}, says: "For example:", Standing: f.Standing,
	}
}

var ignoring = regexp.MustCompile(`numprove:ignore\b([a-z, -]*)`)

// isIgnored looks for `numprove:ignore CHECK` in a comment on the finding's line,
// or alone on the line above. With no check named, all are ignored.
func isIgnored(f checks.Finding, comments []source.Span) bool {
	return slices.ContainsFunc(comments, func(comment source.Span) bool {
		file := comment.File
		line := file.LineOf(comment.Start)
		alone := file.StartsLine(comment.Start)
		if at := f.Span.File.LineOf(f.Span.Start); at != line && (!alone || at != line+1) {
			return false
		}
		match := ignoring.FindStringSubmatch(comment.Text())
		if match == nil {
			return false
		}
		checks := strings.Fields(strings.ReplaceAll(match[1], ",", " "))
		return len(checks) == 0 || slices.Contains(checks, f.ID)
	})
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
	search.Doubt
}

// scope gives what the checks of a script's unit go by, or with nil those of the whole spec.
// Those have no scope while there are errors, which may hide what an assumption is for.
func (c *Check) scope(u *Unit) (scope checks.Scope, key kernel.Key, declarations []source.Span) {
	if u != nil && u.Script != nil {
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

// findings gives those of a scope that are not silenced. A check that is not cached is run, or with nil is undecided.
func (c *Check) findings(u *Unit, run func(*checks.Check) ([]checks.Finding, search.Doubt)) (findings []Finding, doubts []undecided) {
	scope, key, declarations := c.scope(u)
	comments, owner := c.Parsed.Comments, (*Member)(nil)
	if scope == checks.Script {
		comments, owner = u.Script.Program.Script.Comments, u.Script
	}
	for _, check := range checks.All {
		if severity, set := c.configOf(owner).Checks[check.ID]; check.Scope != scope || set && severity == 0 {
			continue
		}
		found, known := c.Engine.cache.findings.Get(key.With(check.ID))
		if !known {
			doubt := search.Doubt{Transient: true}
			found.declarations = declarations
			if run != nil {
				found.findings, doubt = run(check)
			}
			if doubt != (search.Doubt{}) {
				doubts = append(doubts, undecided{check, doubt})
			} else {
				c.Engine.cache.findings.Add(key.With(check.ID), found, found.size())
			}
		}
		for _, f := range found.findings {
			if at := slices.Index(found.declarations, f.Span); at >= 0 {
				f.Span = declarations[at]
			}
			findings = c.keep(findings, f, owner, comments)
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

// keep adds a finding about a script, or with nil about no script, unless a comment or the settings silence it.
func (c *Check) keep(findings []Finding, f checks.Finding, owner *Member, comments []source.Span) []Finding {
	if severity, set := c.configOf(owner).Checks[f.ID]; set {
		f.Severity = severity
	}
	if f.Severity == 0 || isIgnored(f, comments) {
		return findings
	}
	kept := Finding{Finding: f}
	if owner != nil {
		kept.scripts = Scripts{owner}
		kept.Span, kept.Example = kept.scripts.span(f.Span), kept.scripts.example(f.Example)
		if !owner.beside || len(c.Parsed.Scripts) > 0 {
			kept.Script = owner.Name
		}
	}
	return append(findings, kept)
}

// finish takes in the findings, and says which checks may have missed some. A
// hint that only ran out of time is not worth a warning.
func (r *Report) finish(findings []Finding, doubts []undecided) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		left, right := a.Span.Outer(), b.Span.Outer()
		return cmp.Or(cmp.Compare(left.File.Path, right.File.Path), left.Start-right.Start)
	})
	r.Findings, r.Done = findings, true
	r.noteUnproved()
	for _, each := range doubts {
		r.coverage.undecided = append(r.coverage.undecided, each.check.ID)
	}
	var ids []string
	var why search.Doubt
	for _, check := range checks.All {
		if at := slices.IndexFunc(doubts, func(d undecided) bool { return d.check == check && (d.IsFault() || check.Severity != source.Hint) }); at >= 0 {
			ids, why = append(ids, check.ID), cmp.Or(why, doubts[at].Doubt)
		}
	}
	if ids != nil {
		r.Survey.Transient = r.Survey.Transient || why.Transient
		r.add(doubt(r.Top(), "findings may be missing: the checks for "+strings.Join(ids, ", ")+" were not decided, as "+why.Reason))
	}
}

// IsWarning is false of a note.
func (f Finding) IsWarning() bool { return f.Severity <= source.Warning }

// ByUrgency orders the warnings first, then what is accepted, then the notes.
func ByUrgency(a, b Finding) int {
	rank := func(f Finding) int {
		if f.Accepted {
			return 0
		}
		return 2*int(max(f.Severity, source.Warning)-source.Warning) - 1
	}
	return rank(a) - rank(b)
}
