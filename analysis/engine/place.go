package engine

import (
	"fmt"
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Scripts moves what was found in earlier copies of scripts to the current
// ones. Among scripts of one text, the first wins.
type Scripts []*Member

func (p Scripts) span(span source.Span) source.Span {
	for _, m := range p {
		if span.File != nil && m.File != nil && m.File.Text == span.File.Text {
			span.File = m.File
			break
		}
	}
	return span
}

// Preferring puts the script of a title first.
func (p Scripts) Preferring(title string) Scripts {
	if i := slices.IndexFunc(p, func(m *Member) bool { return m.Title() == title }); i > 0 {
		return append(Scripts{p[i]}, p...)
	}
	return p
}

// resultOf places a result that is about one of the scripts above all.
func (p Scripts) resultOf(name string, result prover.Result) prover.Result {
	if result.Example == nil && result.Candidate == nil {
		return result
	}
	return p.Preferring(name).result(result)
}

func (p Scripts) result(result prover.Result) prover.Result {
	result.Example, result.Candidate = p.example(result.Example), p.example(result.Candidate)
	result.Asserts = slices.Clone(result.Asserts)
	for i, assert := range result.Asserts {
		result.Asserts[i] = p.result(assert)
	}
	return result
}

func (p Scripts) example(original *explain.Example) *explain.Example {
	if original == nil {
		return nil
	}
	example := *original
	example.Steps = slices.Clone(example.Steps)
	// The outcome has the failure of the first step that failed.
	failed := p
	for i, step := range slices.Backward(example.Steps) {
		own := p.Preferring(step.Script)
		if step.Outcome.Failure != nil {
			failed = own
		}
		example.Steps[i].Outcome = own.outcome(step.Outcome)
	}
	example.Blame, example.Outcome = failed.span(example.Blame), failed.outcome(example.Outcome)
	example.Marks = slices.Clone(example.Marks)
	for i, mark := range example.Marks {
		example.Marks[i].Span = p.Preferring(mark.Script).span(mark.Span)
		if mark.Span == original.Blame {
			example.Blame = example.Marks[i].Span
		}
	}
	return &example
}

func (p Scripts) outcome(outcome replay.Outcome) replay.Outcome {
	if outcome.Failure != nil {
		failure := *outcome.Failure
		failure.Span = p.span(failure.Span)
		outcome.Failure = &failure
	}
	return outcome
}

// PlaceFix gives edits of the real files, and is false if one cannot be written there or would disturb a comment.
func (p Scripts) PlaceFix(fix source.Fix) (source.Fix, bool) {
	inner := fix
	fix.Edits = slices.Clone(fix.Edits)
	for i, edit := range inner.Edits {
		edit.Span = p.span(edit.Span)
		var ok bool
		if fix.Edits[i], ok = source.Outer(edit); !ok || inner.DisturbsHost(edit) {
			return fix, false
		}
	}
	return fix, true
}

// diagnostic gives places and fixes in the real files.
func (p Scripts) diagnostic(d source.Diagnostic) source.Diagnostic {
	d.Span, d.Related = p.span(d.Span).Outer(), slices.Clone(d.Related)
	for i, related := range d.Related {
		d.Related[i].Span = p.span(related.Span).Outer()
	}
	var fixes []source.Fix
	for _, fix := range d.Fixes {
		if fix, ok := p.PlaceFix(fix); ok {
			fixes = append(fixes, fix)
		}
	}
	d.Fixes = fixes
	return d
}

// lines says which lines of their real files the scripts are on.
func (p Scripts) lines() (lines string) {
	for _, m := range p {
		if m.File != nil {
			lines += fmt.Sprintln(m.File.Span(0, 0).Line(), m.File.Span(len(m.File.Text), len(m.File.Text)).Line())
		}
	}
	return lines
}

// Digest changes with any variant of the script, but not with layout or comments.
func (m *Member) Digest() string { return project.Digest(m.Texts) }
