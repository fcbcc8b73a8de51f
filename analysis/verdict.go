package analysis

import (
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// Pending is the status of a property that is not decided yet.
const Pending prover.Status = "pending"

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

	// unit is nil for a script that could not be checked against an invariant.
	unit *unit
	key  key
	// For an invariant, Property is as written, and goal is known only once it was proved.
	invariant bool
	goal      *props.Property
	// says replaces the summary of a finding's example.
	says string
}

// same reports whether two verdicts answer one question, perhaps on different texts.
func (v Verdict) same(other Verdict) bool {
	return v.Name == other.Name && v.invariant == other.invariant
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

func (v Verdict) pending() bool { return v.Status == Pending }

// Grade ranks the verdict.
func (v Verdict) Grade() Grade {
	switch v.Status {
	case prover.Valid, prover.Witness:
		if v.Vacuous {
			return Inconclusive
		}
		return Passed
	case prover.Counterexample, prover.Impossible:
		return Failed
	case prover.Unknown, Pending:
		return Inconclusive
	}
	return Refused
}

// Label is the status, or "vacuous" for a proof that says nothing.
func (v Verdict) Label() string {
	if v.Vacuous {
		return "vacuous"
	}
	return string(v.Status)
}

// Blame is the statement responsible for a counterexample, or nowhere.
func (v Verdict) Blame() source.Span {
	if v.Status != prover.Counterexample {
		return source.Span{}
	}
	return v.Example.Blame
}

// placeIn gives what the verdict is about in one file, or nowhere.
func (v Verdict) placeIn(path string) source.Span {
	for _, span := range []source.Span{v.Property.Span, v.Blame().Outer()} {
		if span.File != nil && span.File.Path == path {
			return span
		}
	}
	return source.Span{}
}
