// Package report sets verdicts and diagnostics as terminal text, Markdown and JSON.
package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
)

// maxRows keeps the example of a long script readable. JSON has all of it.
const maxRows = 20

// firstRows cuts a list to maxRows and says what it left out, if anything.
func firstRows[T any](rows []T) ([]T, string) {
	if len(rows) <= maxRows {
		return rows, ""
	}
	return rows[:maxRows], fmt.Sprintf("and %d more", len(rows)-maxRows)
}

// reliesCaveat goes before the assumptions that could hide a fault between scripts.
const reliesCaveat = "Assumed of the ledger between transactions"

// stepName gives a step's label, with its script if that says more.
func stepName(step explain.StepExample) string {
	if step.Label == "" || step.Label == step.Script {
		return step.Script
	}
	return step.Label + " (" + step.Script + ")"
}

func describePostings(postings []replay.Posting) (rows []string) {
	for _, posting := range postings {
		rows = append(rows, describePosting(posting))
	}
	return rows
}

func describePosting(posting replay.Posting) string {
	from, to := replay.Ends(posting)
	return fmt.Sprintf("%s → %s: %s %s", from.Account, to.Account, from.Asset, posting.Amount)
}

func metadata(example *explain.Example) (rows []explain.Shown) {
	for _, row := range example.Input.Metadata {
		account := replay.Account{Name: row.Account, Scope: row.Scope}
		rows = append(rows, explain.Shown{Text: fmt.Sprintf("meta(%s, %q)", account, row.Key), Value: strconv.Quote(row.Value)})
	}
	for _, account := range example.Input.Used {
		rows = append(rows, explain.Shown{Text: "@" + account, Value: "an account that exists already, and so gets no defaults"})
	}
	return rows
}

func titles(runtimes []props.Runtime) string { return strings.Join(program.Titles(runtimes), ", ") }

// checkedOn ends a hover.
func checkedOn(runtimes []props.Runtime, example *explain.Example) string {
	checked := "Checked on " + titles(runtimes)
	switch {
	case example == nil || len(example.ReplayedBy) == 0:
		return checked
	case len(runtimes) > 1:
		return checked + ". " + reproduced(example)
	}
	return reproduced(example)
}

// reproduced says truly what replayed an example.
func reproduced(example *explain.Example) string {
	text := "Reproduced"
	if runtime := example.Input.Runtime; runtime.IsLedger2() {
		text += " for " + string(runtime)
	}
	return text + " by " + strings.Join(example.ReplayedBy, " and by ")
}

var lineBreak = regexp.MustCompile(`[ \t]*[\r\n]\s*`)

// oneLine is printable, with each line break made a space.
func oneLine(text string) string {
	if strings.ContainsAny(text, "\r\n") {
		text = lineBreak.ReplaceAllString(text, " ")
	}
	return printable(text)
}

// printable spells out the characters that could steer a terminal or reorder a line.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\t' {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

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
