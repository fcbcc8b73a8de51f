package report

import (
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel/trigger"
)

// candidateCaveat goes before an input that must not be taken for a counterexample.
const candidateCaveat = "The solver proposed this input. It is not a counterexample: it may break an assumption."

func describeQuantifier(quantifier *trigger.Quantifier) engine.Sentence {
	s := engine.Sentence{}.Say("Quantifier ").Quote(quantifier.ID)
	switch {
	case len(quantifier.Triggers) == 0:
		s = s.Say(" has no trigger: write one, or assert the instances that a proof needs")
	case len(quantifier.Expr.Triggers) == 0:
		s = s.Say(". Chosen triggers:")
	default:
		s = s.Say(". Written triggers:")
	}
	for _, terms := range quantifier.Triggers {
		s = s.Say(" ").Quote("#![trigger " + strings.Join(props.Texts(terms), ", ") + "]")
	}
	for i, shape := range quantifier.Expr.Blocks {
		if i == 0 {
			s = s.Say(". Blocks:")
		}
		s = s.Say(" ").Quote("#![block " + shape.String() + "]")
	}
	return s.Say(".")
}

func describeLoop(loop prover.Loop) engine.Sentence {
	s := engine.Sentence{}.Say("Matching loop in ").Quote(loop.ID).Say(": ")
	for _, term := range loop.Chain {
		s = s.Quote(term).Say(" → ")
	}
	return s.Say("…")
}
