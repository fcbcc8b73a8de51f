package report

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
)

// table is plain text in cells. One with no rows is not shown.
type table struct {
	header []string
	rows   [][]string
	// numbers is how many of the last columns are aligned to the right.
	numbers int
}

// holdingTable has a row for each change, with the cells that amounts gives.
func holdingTable(changes []replay.Change, titles []string, amounts func(row int) []string) table {
	t := table{header: append([]string{"Account", "Asset"}, titles...), numbers: len(titles)}
	for i, change := range changes {
		t.rows = append(t.rows, append([]string{change.Account.String(), change.Asset.String()}, amounts(i)...))
	}
	return t
}

func balanceTable(changes []replay.Change) table {
	return holdingTable(changes, []string{"Before", "After", "Change"}, func(row int) []string {
		change := changes[row]
		delta := new(big.Int).Sub(change.After, change.Before)
		signed := delta.String()
		if delta.Sign() > 0 {
			signed = "+" + signed
		}
		return []string{change.Before.String(), change.After.String(), signed}
	})
}

// historyTable has the balances at the start and after each step.
func historyTable(example *explain.Example) table {
	titles := []string{"Start"}
	for _, step := range example.Steps {
		titles = append(titles, "After "+cmp.Or(step.Label, step.Script))
	}
	return holdingTable(example.Changes, titles, func(row int) []string {
		amounts := []string{example.Changes[row].Before.String()}
		for _, step := range example.Steps {
			amounts = append(amounts, step.Changes[row].After.String())
		}
		return amounts
	})
}

func (t table) isNumber(column int) bool { return column >= len(t.header)-t.numbers }

// cells gives the header and the first rows, escaped and padded to their
// columns, and says what it left out.
func (t table) cells(escape func(string) string) (cells [][]string, more string) {
	rows, more := firstRows(t.rows)
	widths := make([]int, len(t.header))
	for _, row := range append([][]string{t.header}, rows...) {
		row = slices.Clone(row)
		for column, cell := range row {
			row[column] = escape(cell)
			widths[column] = max(widths[column], utf8.RuneCountInString(row[column]))
		}
		cells = append(cells, row)
	}
	for column, width := range widths {
		if !t.isNumber(column) {
			width = -width
		}
		for _, row := range cells {
			row[column] = fmt.Sprintf("%*s", width, row[column])
		}
	}
	return cells, more
}

func (s Style) table(t table) []string {
	if len(t.rows) == 0 {
		return nil
	}
	cells, more := t.cells(oneLine)
	var lines []string
	for _, row := range cells {
		lines = append(lines, strings.TrimRight(strings.Join(row, "  "), " "))
	}
	lines[0] = s.paint(faint, lines[0])
	return append(lines, more)
}

// markdownTable gives one block, or none for no rows.
func markdownTable(t table, escape func(string) string) []string {
	if len(t.rows) == 0 {
		return nil
	}
	cells, more := t.cells(escape)
	rule := make([]string, len(t.header))
	for column, title := range cells[0] {
		dashes := strings.Repeat("-", utf8.RuneCountInString(title)-1)
		rule[column] = ":" + dashes
		if t.isNumber(column) {
			rule[column] = dashes + ":"
		}
	}
	var text strings.Builder
	for _, row := range slices.Insert(cells, 1, rule) {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return []string{strings.TrimSpace(text.String() + "\n" + more)}
}

// hoverWidth is how many characters of a table a hover shows before it breaks names and numbers.
const hoverWidth = 72

// hoverTables sets a table of holdings. If it is too wide, each account heads a table of its own.
func hoverTables(t table) (blocks []string) {
	if cells, _ := t.cells(oneLine); utf8.RuneCountInString(strings.Join(cells[0], " | ")) <= hoverWidth {
		return markdownTable(t, escapeMarkdown)
	}
	rows, more := firstRows(t.rows)
	for len(rows) > 0 {
		account, own := rows[0][0], table{header: t.header[1:], numbers: t.numbers}
		for _, row := range rows {
			if row[0] == account {
				own.rows = append(own.rows, row[1:])
			}
		}
		blocks = append(append(blocks, codeSpan(account)), markdownTable(own, escapeMarkdown)...)
		rows = slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return row[0] == account })
	}
	if more != "" {
		blocks = append(blocks, more)
	}
	return blocks
}
