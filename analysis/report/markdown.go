package report

import (
	"regexp"
	"strings"

	"github.com/numprove/numprove/analysis"
	"github.com/numprove/numprove/prover"
)

// Markdown sets a hover. Lists run along the line, since a hover is wide and short.
func Markdown(hover analysis.Hover) string {
	if hover.Quantifier != nil {
		return describeQuantifier(hover.Quantifier).Render(escapeMarkdown, codeSpan)
	}
	var sections []string
	for _, verdict := range hover.Verdicts {
		blocks := []string{verdict.Summary().Render(escapeMarkdown, codeSpan)}
		if verdict.Example != nil {
			blocks = append(blocks, markdownExample(verdict.Example)...)
		}
		for _, loop := range verdict.Loops {
			blocks = append(blocks, describeLoop(loop).Render(escapeMarkdown, codeSpan))
		}
		if verdict.Candidate != nil {
			blocks = append(append(blocks, "**Candidate.** "+candidateCaveat), markdownExample(verdict.Candidate)...)
		}
		for _, warning := range verdict.Warnings {
			blocks = append(blocks, "**Warning:** "+escapeMarkdown(warning))
		}
		if verdict.Example != nil || verdict.Grade() == analysis.Passed {
			blocks = append(blocks, "*Checked against the "+verdict.Runtime+"*")
		}
		sections = append(sections, strings.Join(blocks, "\n\n"))
	}
	return strings.Join(sections, "\n\n---\n\n")
}

func markdownExample(example *prover.Example) []string {
	var blocks []string
	list := func(title string, items []string) {
		if len(items) == 0 {
			return
		}
		items, more := firstRows(items)
		for i, item := range items {
			items[i] = codeSpan(item)
		}
		blocks = append(blocks, strings.TrimSpace("**"+title+":** "+strings.Join(items, ", ")+" "+more))
	}
	values := func(title string, shown []prover.Shown) {
		var items []string
		for _, item := range shown {
			items = append(items, item.Text+" = "+item.Value)
		}
		list(title, items)
	}

	values("Variables", example.Variables)
	values("Functions", example.Functions)
	values("Metadata", metadata(example))
	if changes, more := firstRows(example.Changes); len(changes) > 0 {
		blocks = append(blocks, strings.TrimSpace(markdownTable(balanceTable(changes, escapeMarkdown))+"\n"+more))
	}
	var postings []string
	for _, posting := range example.Outcome.Postings {
		postings = append(postings, describePosting(posting))
	}
	if failure := example.Outcome.Failure; failure != nil {
		blocks = append(blocks, "**The script "+analysis.DescribeFailure(failure)+":** "+codeSpan(failure.Message))
	} else if len(postings) == 0 {
		blocks = append(blocks, "**The script succeeds** with no postings.")
	}
	list("Postings", postings)
	values("Values", example.Parts)
	return blocks
}

func markdownTable(rows [][]string) string {
	rule := make([]string, len(rows[0]))
	for column, title := range rows[0] {
		dashes := strings.Repeat("-", len(title)-1)
		if rule[column] = ":" + dashes; column >= numberColumns {
			rule[column] = dashes + ":"
		}
	}
	var table strings.Builder
	for _, row := range append([][]string{rows[0], rule}, rows[1:]...) {
		table.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return table.String()
}

// markup leaves an underscore inside a word alone: it means nothing there, and
// some editors show the Markdown as it is.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<>|~&]|\\b_+|_+\\b")

func escapeMarkdown(text string) string {
	return markup.ReplaceAllStringFunc(oneLine(text), func(found string) string {
		return strings.Repeat(`\`+found[:1], len(found))
	})
}

func codeSpan(text string) string {
	text = oneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
