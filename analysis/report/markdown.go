package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Hover is what there is to explain at one place: a quantifier, or else verdicts.
type Hover struct {
	Place      source.Span
	Verdicts   []engine.Verdict
	Quantifier *trigger.Quantifier
}

const assumesTitle = "Assumes"

func describeVariant(verdict engine.Verdict) engine.Sentence {
	return quoted("This is the text that the code makes " + verdict.Variant + ".")
}

// Markdown sets a hover. Lists run along the line, since a hover is wide and short.
func Markdown(hover Hover) string {
	if hover.Quantifier != nil {
		return describeQuantifier(hover.Quantifier).Render(escapeMarkdown, codeSpan)
	}
	var sections []string
	verdicts, rest := worstFirst(hover.Verdicts)
	for _, verdict := range verdicts {
		blocks := []string{verdict.Opening().Render(escapeMarkdown, codeSpan)}
		if verdict.Accepted {
			blocks = append(blocks, "**"+engine.AcceptedNote+"**")
		}
		blocks = slices.Concat(blocks, inHover.evidence(verdict), markdownList(assumesTitle, verdict.Assumes()))
		if verdict.Example != nil || verdict.Grade() == engine.Passed {
			blocks = append(blocks, "*"+checkedOn(verdict.Runtimes, verdict.Example)+"*")
		}
		sections = append(sections, strings.Join(blocks, "\n\n"))
	}
	if rest != nil {
		sections = append(sections, rest.Render(escapeMarkdown, codeSpan))
	}
	return strings.Join(sections, "\n\n---\n\n")
}

// markdown is how prose and tables are set in one place.
type markdown struct {
	prose  func(string) string
	tables func(table) []string
}

var inHover = markdown{escapeMarkdown, hoverTables}

// evidence gives the blocks that follow a verdict's sentence.
func (m markdown) evidence(verdict engine.Verdict) []string {
	blocks := markdownList(reliesCaveat, verdict.Relies)
	if verdict.Variant != "" && verdict.Example != nil {
		blocks = append(blocks, describeVariant(verdict).Render(m.prose, codeSpan))
	}
	if verdict.Example != nil {
		blocks = append(blocks, m.example(verdict.Example)...)
	}
	for _, loop := range verdict.Loops {
		blocks = append(blocks, describeLoop(loop).Render(m.prose, codeSpan))
	}
	if verdict.Candidate != nil {
		blocks = append(append(blocks, "**Candidate.** "+candidateCaveat), m.example(verdict.Candidate)...)
	}
	for _, warning := range verdict.Doubts() {
		blocks = append(blocks, "**Warning:** "+m.prose(warning))
	}
	return blocks
}

// worstFirst orders a hover. If several verdicts only hold, one sentence stands for them.
func worstFirst(all []engine.Verdict) (verdicts []engine.Verdict, rest engine.Sentence) {
	separator := "These hold: "
	verdicts = slices.Clone(all)
	slices.SortStableFunc(verdicts, func(a, b engine.Verdict) int { return b.OwnMark().Urgency() - a.OwnMark().Urgency() })
	others := slices.DeleteFunc(slices.Clone(verdicts), onlyHolds)
	if len(verdicts)-len(others) < 2 {
		return verdicts, nil
	}
	var assumed []string
	for _, v := range verdicts {
		if onlyHolds(v) {
			rest, separator = rest.Say(separator).Quote(v.Name), ", "
			assumed = append(assumed, slices.DeleteFunc(v.Assumes(), func(formula string) bool { return slices.Contains(assumed, formula) })...)
		}
	}
	separator = ". Their proofs assume "
	for _, formula := range assumed {
		rest, separator = rest.Say(separator).Quote(formula), ", "
	}
	return others, rest.Say(".")
}

func onlyHolds(v engine.Verdict) bool {
	return v.Grade() == engine.Passed && v.Example == nil && len(v.Doubts())+len(v.Relies)+len(v.Inferred) == 0
}

func (m markdown) example(example *explain.Example) (blocks []string) {
	if example.Note != "" {
		blocks = []string{m.prose(example.Note)}
	}
	blocks = append(blocks, markdownInput(example)...)
	if len(example.Steps) == 0 {
		blocks = append(blocks, m.tables(balanceTable(example.Changes))...)
		blocks = append(blocks, markdownOutcome(example.Outcome)...)
	} else {
		blocks = append(blocks, m.tables(historyTable(example))...)
		for i, step := range example.Steps {
			blocks = append(blocks, markdownStep(i+1, step))
		}
	}
	return append(blocks, markdownValues("Values", example.Parts)...)
}

func markdownInput(example *explain.Example) []string {
	return slices.Concat(
		markdownValues("Variables", example.Variables),
		markdownValues("Functions", example.Functions),
		markdownValues("Metadata", metadata(example)),
	)
}

func markdownOutcome(outcome replay.Outcome) []string {
	if failure := outcome.Failure; failure != nil {
		return []string{"**The script " + engine.DescribeFailure(failure) + ":** " + codeSpan(failure.Message)}
	}
	if len(outcome.Postings) == 0 {
		return []string{"**The script succeeds** with no postings."}
	}
	return markdownList("Postings", describePostings(outcome.Postings))
}

func markdownStep(number int, step explain.StepExample) string {
	lines := []string{fmt.Sprintf("**Step %d:** %s", number, codeSpan(stepName(step)))}
	lines = slices.Concat(lines, markdownValues("Variables", step.Variables), markdownOutcome(step.Outcome))
	return strings.Join(lines, "\n- ")
}

// markdownList gives one block, or none for no items.
func markdownList(title string, items []string) []string {
	if len(items) == 0 {
		return nil
	}
	items, more := firstRows(items)
	var spans []string
	for _, item := range items {
		spans = append(spans, codeSpan(item))
	}
	return []string{strings.TrimSpace("**" + title + ":** " + strings.Join(spans, ", ") + " " + more)}
}

func markdownValues(title string, shown []explain.Shown) (items []string) {
	for _, item := range shown {
		items = append(items, item.Text+" = "+item.Value)
	}
	return markdownList(title, items)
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
