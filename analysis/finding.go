package analysis

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/finding"
	"github.com/numprove/numprove/source"
)

// Finding is a fault that needs no property to be one, or a weakness of the properties.
type Finding struct {
	finding.Finding
	// Script names the template or imported script that it is in, if it is in one.
	Script string
}

// IsHint reports whether the finding is worth knowing, but often intended.
func (f Finding) IsHint() bool {
	return f.Check == finding.CallerPicksWorld || f.Check == unneededAssumption || f.Check == trivialProperty
}

// Diagnostic comes with the fix that silences it.
func (f Finding) Diagnostic() source.Diagnostic {
	d := source.Diagnostic{Span: heading(f.Span), Severity: source.Warning, Code: f.Check, Message: f.Message}
	if f.IsHint() {
		d.Severity = source.Hint
	}
	file := f.Span.File
	start := file.Line(file.LineOf(f.Span.Start)).Start
	if strings.HasPrefix(file.Text[start:], source.ByteOrderMark) {
		start += len(source.ByteOrderMark)
	}
	comment := file.Indent(f.Span.Start) + "// numprove:ignore " + f.Check + file.Newline()
	d.Fixes = []source.Fix{{Title: "Ignore " + f.Check + " on this line", Edits: []source.Edit{insert(file, start, comment)}}}
	return placer(nil).diagnostic(d)
}

// verdict lets a finding's example be shown as any other is.
func (f Finding) verdict(runtime string) Verdict {
	return Verdict{
		Name: f.Check, Property: &props.Property{Decl: props.Decl{Span: f.Span}}, Runtime: runtime,
		Result: prover.Result{Status: prover.Witness, Example: f.Example}, says: "For example:",
	}
}

var ignoring = regexp.MustCompile(`numprove:ignore\b([a-z, -]*)`)

// isIgnored looks for `numprove:ignore CHECK` in a comment on the finding's line,
// or alone on the line above. With no check named, all are ignored.
func isIgnored(f finding.Finding, comments []source.Span) bool {
	return slices.ContainsFunc(comments, func(comment source.Span) bool {
		file := comment.File
		line := file.LineOf(comment.Start)
		alone := strings.Trim(file.Text[file.Line(line).Start:comment.Start], " \t"+source.ByteOrderMark) == ""
		if at := f.Span.File.LineOf(f.Span.Start); at != line && (!alone || at != line+1) {
			return false
		}
		match := ignoring.FindStringSubmatch(comment.Text())
		if match == nil {
			return false
		}
		checks := strings.Fields(strings.ReplaceAll(match[1], ",", " "))
		return len(checks) == 0 || slices.Contains(checks, f.Check)
	})
}

// placedFindings gives a unit's findings in the current text, less those that it silences.
func (c *Check) placedFindings(u *unit, found []finding.Finding) []Finding {
	var findings []Finding
	for _, f := range found {
		if isIgnored(f, u.script.program.Script.Comments) {
			continue
		}
		f.Span, f.Example = placer(u.runs).span(f.Span), placer(u.runs).example(f.Example)
		if findings = append(findings, Finding{Finding: f}); !c.isLone(u) {
			findings[len(findings)-1].Script = u.name
		}
	}
	return findings
}

// cachedFindings is false unless the cache has all of them.
func (c *Check) cachedFindings() (findings []Finding, ok bool) {
	for _, u := range c.units {
		if u.script != nil {
			found, known := c.engine.cache.findings.Get(u.key)
			if !known {
				return nil, false
			}
			findings = append(findings, c.placedFindings(u, found)...)
		}
	}
	weak, ok := c.engine.cache.weaknesses.Get(c.weaknessKey())
	return sortedFindings(append(findings, c.weakFindings(weak)...)), ok
}

func sortedFindings(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		left, right := a.Span.Outer(), b.Span.Outer()
		return cmp.Or(cmp.Compare(left.File.Path, right.File.Path), left.Start-right.Start)
	})
	return findings
}

func (s *sessions) find(ctx context.Context, u *unit, survey prover.Survey) []Finding {
	found, known := s.engine.cache.findings.Get(u.key)
	if !known && s.err == nil && len(survey.Conflict) == 0 {
		transient := true
		// A panic here costs the findings alone: the proofs report their own.
		if contain(func() { found, transient = finding.Find(ctx, s.of[u], survey) }) == nil && !transient && !survey.Transient && ctx.Err() == nil {
			s.engine.cache.findings.Add(u.key, found)
		}
	}
	return s.placedFindings(u, found)
}

func (c *Check) addFindings(findings []Finding) {
	c.update(func(r *Report) { r.Findings = sortedFindings(slices.Concat(r.Findings, findings)) })
}
