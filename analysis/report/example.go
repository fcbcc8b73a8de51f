// Package report sets verdicts and diagnostics as terminal text, Markdown and JSON.
package report

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numprove/numprove/prover"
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

// numberColumns is where the right-aligned columns of the balance table start.
const numberColumns = 2

// balanceTable has a header row, and cells escaped and padded to their columns.
func balanceTable(changes []replay.Change, escape func(string) string) [][]string {
	rows := [][]string{{"Account", "Asset", "Before", "After", "Change"}}
	for _, change := range changes {
		delta := new(big.Int).Sub(change.After, change.Before)
		signed := delta.String()
		if delta.Sign() > 0 {
			signed = "+" + signed
		}
		rows = append(rows, []string{
			escape(change.Account.String()), escape(change.Asset.String()),
			change.Before.String(), change.After.String(), signed,
		})
	}
	for column := range rows[0] {
		width := 0
		for _, row := range rows {
			width = max(width, utf8.RuneCountInString(row[column]))
		}
		if column < numberColumns {
			width = -width
		}
		for _, row := range rows {
			row[column] = fmt.Sprintf("%*s", width, row[column])
		}
	}
	return rows
}

func describePosting(p replay.Posting) string {
	return fmt.Sprintf("%s → %s: %s %s",
		replay.Account{Name: p.Source, Scope: p.SourceScope},
		replay.Account{Name: p.Destination, Scope: p.DestinationScope},
		replay.Asset{Name: p.Asset, Color: p.Color}, p.Amount)
}

func metadata(example *prover.Example) []prover.Shown {
	var rows []prover.Shown
	for _, row := range example.Input.Metadata {
		account := replay.Account{Name: row.Account, Scope: row.Scope}
		rows = append(rows, prover.Shown{Text: fmt.Sprintf("meta(%s, %q)", account, row.Key), Value: strconv.Quote(row.Value)})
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
