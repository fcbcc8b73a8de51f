package engine

import (
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// Grade ranks outcomes. Its values are the exit codes.
type Grade int

// The grades.
const (
	Passed Grade = iota
	Failed
	Inconclusive
	Refused
)

// Verdict is the result for one property, with its places in the current texts.
type Verdict struct {
	Name string
	// Script names the script that it is about, if that is one of several or keeps an invariant.
	Script   string
	Property *props.Property
	// Runtime names what the verdict is about.
	Runtime string
	prover.Result

	// Unproved are the invariants that the verdict takes for granted, and that are not known to hold.
	Unproved []string

	// Unit is nil for a script that could not be checked against an invariant.
	Unit *Unit
	Key  kernel.Key
	// For an invariant, Property is as written, and goal is known only once it was proved.
	IsInvariant bool
	Goal        *props.Property
	// says replaces the summary of a finding's example.
	says string
}

// SameQuestion reports whether two verdicts answer one question, perhaps on different texts.
func (v Verdict) SameQuestion(other Verdict) bool {
	return v.Name == other.Name && v.IsInvariant == other.IsInvariant
}

// Steps gives a verdict for each assert, placed at the assert.
func (v Verdict) Steps() []Verdict {
	var steps []Verdict
	for i, result := range v.Asserts {
		assert := v.Property.Asserts[i]
		steps = append(steps, Verdict{
			Name:     fmt.Sprintf("assert %d of %s", i+1, v.Name),
			Property: &props.Property{Decl: props.Decl{Span: assert.Span}, Formula: assert.Formula},
			Script:   v.Script, Runtime: v.Runtime, Result: result,
		})
	}
	return steps
}

// WithUnprovedSteps gives the verdict, and then those of its asserts that are not valid.
func (v Verdict) WithUnprovedSteps() []Verdict {
	return append([]Verdict{v}, slices.DeleteFunc(v.Steps(), func(step Verdict) bool { return step.Grade() == Passed })...)
}

// Doubts are the warnings, and what the verdict rests on in vain.
func (v Verdict) Doubts() []string {
	doubts := slices.Clone(v.Warnings)
	for _, name := range v.Unproved {
		doubts = append(doubts, "it takes the invariant "+name+" for granted, which this run does not prove")
	}
	return doubts
}

func (v Verdict) IsPending() bool { return v.Status() == prover.Pending }

// Grade ranks the verdict.
func (v Verdict) Grade() Grade {
	switch v.Status() {
	case prover.Valid, prover.Witness:
		if v.Vacuous {
			return Inconclusive
		}
		return Passed
	case prover.Counterexample, prover.Impossible:
		return Failed
	case prover.Unknown, prover.Pending:
		return Inconclusive
	}
	return Refused
}

// Label is the status, or "vacuous" for a proof that says nothing.
func (v Verdict) Label() string {
	if v.Vacuous {
		return "vacuous"
	}
	return string(v.Status())
}

// Blame is the statement responsible for a counterexample, or nowhere.
func (v Verdict) Blame() source.Span {
	if v.Status() != prover.Counterexample {
		return source.Span{}
	}
	return v.Example.Blame
}

// PlaceIn gives what the verdict is about in one file, or nowhere.
func (v Verdict) PlaceIn(path string) source.Span {
	for _, span := range []source.Span{v.Property.Span, v.Blame().Outer()} {
		if span.File != nil && span.File.Path == path {
			return span
		}
	}
	return source.Span{}
}
