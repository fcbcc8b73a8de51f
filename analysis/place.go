package analysis

import (
	"slices"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// placer moves what was found in earlier copies of scripts to the current
// ones. Among scripts of one text, the first wins.
type placer []*member

func (p placer) span(span source.Span) source.Span {
	for _, m := range p {
		if span.File != nil && m.file != nil && m.file.Text == span.File.Text {
			span.File = m.file
			break
		}
	}
	return span
}

func (p placer) preferring(name string) placer {
	if i := slices.IndexFunc(p, func(m *member) bool { return m.name == name }); i > 0 {
		return append(placer{p[i]}, p...)
	}
	return p
}

func (p placer) result(result prover.Result) prover.Result {
	result.Example, result.Candidate = p.example(result.Example), p.example(result.Candidate)
	result.Asserts = slices.Clone(result.Asserts)
	for i, assert := range result.Asserts {
		result.Asserts[i] = p.result(assert)
	}
	return result
}

func (p placer) example(original *prover.Example) *prover.Example {
	if original == nil {
		return nil
	}
	example := *original
	example.Steps = slices.Clone(example.Steps)
	// The step that failed first is to blame, or else most likely the last.
	blamed := p
	for i, step := range slices.Backward(example.Steps) {
		own := p.preferring(step.Script)
		if step.Outcome.Failure != nil || i == len(example.Steps)-1 {
			blamed = own
		}
		example.Steps[i].Outcome = own.outcome(step.Outcome)
	}
	example.Blame, example.Outcome = blamed.span(example.Blame), blamed.outcome(example.Outcome)
	return &example
}

func (p placer) outcome(outcome replay.Outcome) replay.Outcome {
	if outcome.Failure != nil {
		failure := *outcome.Failure
		failure.Span = p.span(failure.Span)
		outcome.Failure = &failure
	}
	return outcome
}

// fix gives edits of the real files, and is false if one cannot be written there.
func (p placer) fix(fix source.Fix) (source.Fix, bool) {
	fix.Edits = slices.Clone(fix.Edits)
	for i, edit := range fix.Edits {
		edit.Span = p.span(edit.Span)
		var ok bool
		if fix.Edits[i], ok = source.Outer(edit); !ok {
			return fix, false
		}
	}
	return fix, true
}

// diagnostic gives places and fixes in the real files.
func (p placer) diagnostic(d source.Diagnostic) source.Diagnostic {
	d.Span, d.Related = p.span(d.Span).Outer(), slices.Clone(d.Related)
	for i, related := range d.Related {
		d.Related[i].Span = p.span(related.Span).Outer()
	}
	var fixes []source.Fix
	for _, fix := range d.Fixes {
		if fix, ok := p.fix(fix); ok {
			fixes = append(fixes, fix)
		}
	}
	d.Fixes = fixes
	return d
}
