package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/source"
)

// listing gives each script a line, which those that did not change share.
func (s Style) listing(l *diff.Listing) string {
	lines := []string{s.paint(bold, printable(cmp.Or(l.Old, "(no file)")+" → "+cmp.Or(l.New, "(no file)")))}
	add := func(grade engine.Grade, name, status string, details []string) {
		lines = append(lines, "  "+s.mark(grade)+" "+oneLine(name)+": "+status)
		for _, line := range details {
			lines = append(lines, strings.TrimRight("    "+line, " "))
		}
		if len(details) > 1 {
			lines = append(lines, "")
		}
	}
	unchanged, changed := byChange(l)
	for _, entry := range changed {
		var details []string
		if entry.Summary != "" {
			details = []string{oneLine(entry.Summary)}
		}
		if entry.Comparison != nil {
			details = append(details, s.evidence(entry.Comparison)...)
		}
		if entry.Status == diff.Skipped {
			lines = append(lines, "  - "+oneLine(entry.Name)+": "+entry.Status)
		} else {
			add(entry.Grade, entry.Name, entry.Status, details)
		}
	}
	if unchanged != nil {
		names, more := firstRows(unchanged)
		lines = append(lines, "  "+s.mark(engine.Passed)+" "+oneLine(strings.TrimSpace(strings.Join(names, ", ")+" "+more))+": equal, unchanged")
	}
	for _, lost := range l.Lost {
		add(engine.Failed, lost.Name, "guarantee lost", append([]string{oneLine(lost.Says)}, s.example(lost.History)...))
	}
	for _, sentence := range l.Undecided {
		lines = append(lines, "  "+s.mark(engine.Inconclusive)+" "+oneLine(sentence))
	}
	return strings.Join(append(lines, "  "+l.Summary()), "\n") + "\n"
}

// byChange names the scripts that are equal with no need of a proof, and gives the others.
func byChange(l *diff.Listing) (unchanged []string, changed []diff.Entry) {
	for _, entry := range l.Scripts {
		if entry.Status == diff.Equal && entry.Comparison == nil {
			unchanged = append(unchanged, entry.Name)
		} else {
			changed = append(changed, entry)
		}
	}
	return unchanged, changed
}

func markdownListing(l *diff.Listing) []string {
	blocks := []string{l.Summary()}
	for _, problem := range l.Problems {
		blocks = append(blocks, escapePage(source.BadInput{problem}.Error()))
	}
	unchanged, changed := byChange(l)
	for _, entry := range changed {
		blocks = append(blocks, "### "+codeSpan(entry.Name)+": "+entry.Status)
		if entry.Comparison != nil {
			blocks = append(blocks, markdownComparison(entry.Comparison)...)
		} else if entry.Summary != "" {
			blocks = append(blocks, escapePage(entry.Summary))
		}
	}
	for _, lost := range l.Lost {
		blocks = slices.Concat(blocks, []string{"### " + codeSpan(lost.Name) + ": guarantee lost", codeSpan(lost.Formula), escapePage(lost.History.Note)},
			markdownInput(lost.History), markdownTable(historyTable(lost.History), escapePage))
		for i, step := range lost.History.Steps {
			blocks = append(blocks, markdownStep(i+1, step))
		}
	}
	if l.Undecided != nil {
		blocks = append(blocks, "### Undecided", escapePage(strings.Join(l.Undecided, " ")))
	}
	if unchanged != nil {
		blocks = append(append(blocks, "---"), markdownList("Equal, unchanged", unchanged)...)
	}
	return blocks
}

type jsonListing struct {
	Old       string        `json:"old,omitempty"`
	New       string        `json:"new,omitempty"`
	Status    string        `json:"status"`
	Summary   string        `json:"summary"`
	Balances  bool          `json:"balancesOnly,omitempty"`
	Scripts   []jsonEntry   `json:"scripts"`
	Lost      []jsonLost    `json:"guaranteesLost"`
	Undecided []string      `json:"undecided"`
	Problems  []jsonProblem `json:"problems"`
}

type jsonEntry struct {
	Name       string          `json:"name"`
	Status     string          `json:"status"`
	Summary    string          `json:"summary,omitempty"`
	Comparison *jsonComparison `json:"comparison,omitempty"`
}

type jsonLost struct {
	Name    string          `json:"name"`
	Formula string          `json:"formula"`
	Says    string          `json:"says"`
	Script  string          `json:"script"`
	History *jsonDifference `json:"history"`
}

func listingOf(l *diff.Listing) jsonListing {
	object := jsonListing{l.Old, l.New, l.Label(), l.Summary(), l.Balances, []jsonEntry{}, []jsonLost{}, orEmpty(l.Undecided), []jsonProblem{}}
	for _, entry := range l.Scripts {
		object.Scripts = append(object.Scripts, jsonEntry{entry.Name, entry.Status, entry.Summary, comparisonOf(entry.Comparison)})
	}
	for _, lost := range l.Lost {
		object.Lost = append(object.Lost, jsonLost{lost.Name, lost.Formula, lost.Says, lost.Script, differenceOf(lost.History)})
	}
	for _, problem := range l.Problems {
		object.Problems = append(object.Problems, problemOf(problem))
	}
	return object
}
