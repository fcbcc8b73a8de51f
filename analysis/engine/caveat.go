package engine

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// noteTypos marks the verdicts on formulas that may not say what was meant.
func (c *Check) noteTypos() {
	for _, problem := range c.report.Problems {
		if problem.Code != props.CodeLikelyTypo && problem.Code != props.CodeIntegerDivision {
			continue
		}
		for i, v := range c.report.Verdicts {
			found := v.Property.Touches(problem.Span)
			props.Walk(c.restsOn(v), func(e *props.Expr) bool {
				found = found || e.Touches(problem.Span)
				return !found
			})
			if found {
				c.report.Verdicts[i].Typo = cmp.Or(v.Typo, problem.Message)
			}
		}
	}
}

// restsOn joins a verdict's formula and its assumptions, with their lets written out.
func (c *Check) restsOn(v Verdict) *props.Expr {
	formulas := []*props.Expr{v.Property.Formula}
	if v.IsInvariant {
		formulas[0] = c.empty.Spec.Invariant(v.Property.Name).Before
	}
	if v.Unit != nil {
		for _, assumption := range v.Unit.Spec.Assumptions {
			formulas = append(formulas, assumption.Formula)
		}
	}
	return props.Conjunction(formulas)
}

// listUnchecked finds the properties that errors leave with no verdict, for all of their scripts or for some.
func (c *Check) listUnchecked() {
	report := &c.report
	errors := slices.DeleteFunc(slices.Clone(report.Problems), func(d source.Diagnostic) bool { return d.Severity != source.Error })
	for _, listed := range report.scripts[:report.own] {
		if listed.Status == project.Unread && !listed.HasError {
			errors = append(errors, source.Errorf(listed.Span, CodeUnread, "%s", listed.Reason))
		}
	}
	if len(errors) == 0 {
		return
	}
	checked := map[source.Span]bool{}
	for _, v := range report.Verdicts {
		checked[v.Property.Span] = true
	}
	// The likeliest cause is in the declaration, then in the script, then in no other property.
	skip := func(decl props.Decl, owner, script string, name source.Span) {
		rank := func(d source.Diagnostic) int {
			follows := name.File != nil && d.Span.Touches(name.File.Span(name.Start, len(name.File.Text)))
			return slices.Index([]bool{d.Span.Touches(decl.Span), follows, d.Span.File != decl.File, !c.isInProperty(d.Span), true}, true)
		}
		v := Verdict{Name: cmp.Or(decl.Name, fmt.Sprintf("line %d", decl.Line())), Script: script, Property: &props.Property{Decl: decl}}
		if owner != "" {
			v.Name = owner + "." + v.Name
		}
		report.skip(v, slices.MinFunc(errors, func(a, b source.Diagnostic) int { return cmp.Or(rank(a)-rank(b), a.Span.Start-b.Span.Start) }))
	}
	note := func(decl props.Decl, owner string, scripts Scripts, isOfAll bool) {
		if !checked[decl.Span] {
			skip(decl, owner, "", source.Span{})
			return
		}
		for _, m := range scripts {
			if m.Variant.Index > 0 {
				continue
			} else if m.Unit == nil || slices.ContainsFunc(m.Unit.Spec.Properties, func(p *props.Property) bool { return p.Broken && p.Span == decl.Span }) {
				skip(decl, m.Name, m.Name, m.NameSpan)
			}
		}
		if isOfAll && report.partial {
			skip(decl, "", "any script that it hides", report.Script.Span(0, 0))
		}
	}
	for _, property := range c.Parsed.Properties {
		note(property.Decl, "", c.Members, true)
	}
	for _, block := range c.Parsed.Fors {
		named := slices.DeleteFunc(slices.Clone(c.Members), func(m *Member) bool {
			return !slices.ContainsFunc(block.Scripts, func(ref props.Ref) bool { return ref.Name == m.Name })
		})
		for _, property := range block.Properties {
			note(property.Decl, block.Name, named, false)
		}
	}
	for _, scenario := range c.Parsed.Scenarios {
		for _, property := range scenario.Properties {
			note(property.Decl, scenario.Name, nil, false)
		}
	}
	for _, invariant := range c.Parsed.Invariants {
		note(invariant.Decl, "", nil, true) // It has a verdict for each broken script already.
	}
}

func (c *Check) isInProperty(span source.Span) bool {
	return slices.ContainsFunc(c.Parsed.Properties, func(p *props.Property) bool { return p.Touches(span) })
}

// skip records that an error keeps a question from being asked.
func (r *Report) skip(v Verdict, cause source.Diagnostic) {
	v.StoppedAt = filepath.Base(r.Main)
	if at := cause.Span.Outer(); at.File != nil {
		v.StoppedAt = fmt.Sprintf("%s:%d", filepath.Base(at.File.Path), at.Line())
	}
	v.Result, v.IsUnread = prover.Undecided(cause.Message), cause.Code == CodeUnread
	r.Unchecked = append(r.Unchecked, v)
}
