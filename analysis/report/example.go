// Package report sets verdicts and diagnostics as terminal text, Markdown and JSON.
package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/numprove/numprove/prover/explain"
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

func describePostings(postings []replay.Posting) []string {
	var rows []string
	for _, posting := range postings {
		rows = append(rows, describePosting(posting))
	}
	return rows
}

func describePosting(p replay.Posting) string {
	return fmt.Sprintf("%s → %s: %s %s",
		replay.Account{Name: p.Source, Scope: p.SourceScope},
		replay.Account{Name: p.Destination, Scope: p.DestinationScope},
		replay.Asset{Name: p.Asset, Color: p.Color}, p.Amount)
}

func metadata(example *explain.Example) []explain.Shown {
	var rows []explain.Shown
	for _, row := range example.Input.Metadata {
		account := replay.Account{Name: row.Account, Scope: row.Scope}
		rows = append(rows, explain.Shown{Text: fmt.Sprintf("meta(%s, %q)", account, row.Key), Value: strconv.Quote(row.Value)})
	}
	return rows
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
