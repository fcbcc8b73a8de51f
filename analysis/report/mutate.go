package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/mutate"
	"github.com/numprove/numprove/source"
)

// Mutation sets the unnoticed and undecided mutants of a subject for a terminal, and counts them all.
func (s Style) Mutation(mutation *mutate.Mutation) string {
	var lines []string
	var dropped []mutate.Mutant
	for _, m := range listed(mutation) {
		if m.Status == mutate.Unnoticed && m.NewText == "" && setsMetadata.MatchString(m.Span.Text()) {
			dropped = append(dropped, m)
		} else {
			lines = append(append(lines, s.mutant(m)...), "")
		}
	}
	if dropped != nil {
		lines = append(lines, s.droppedMetadata(dropped), "")
	}
	var counts []string
	for _, status := range statuses {
		if count := mutation.Count(status); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, status))
		}
	}
	mark := marks[mutation.Grade]
	lines = append(lines, s.paint(mark.color, mark.symbol)+" "+printable(mutation.Path)+": mutants: "+strings.Join(counts, ", "))
	return strings.Join(lines, "\n") + "\n"
}

var setsMetadata = regexp.MustCompile(`^set_(tx|account)_meta\b`)

// droppedMetadata is one line, since a spec that is silent on metadata misses every such statement.
func (s Style) droppedMetadata(dropped []mutate.Mutant) string {
	dropped, more := firstRows(dropped)
	var lines []string
	for _, m := range dropped {
		lines = append(lines, strconv.Itoa(m.Span.Line()))
	}
	return s.paint(bold, printable(dropped[0].Span.Location())+":") + " " + s.paint(red, "unnoticed:") +
		" drop the metadata that is set on line " + strings.TrimSpace(strings.Join(slices.Compact(lines), ", ")+" "+more)
}

var statuses = []mutate.Status{mutate.Noticed, mutate.Unnoticed, mutate.Equivalent, mutate.Undecided}

func listed(mutation *mutate.Mutation) []mutate.Mutant {
	return slices.DeleteFunc(slices.Clone(mutation.Mutants), func(m mutate.Mutant) bool {
		return m.Status == mutate.Noticed || m.Status == mutate.Equivalent
	})
}

func (s Style) mutant(m mutate.Mutant) []string {
	place := m.Span.Location() + ":"
	if m.Script != "" {
		m.Title += " in " + m.Script
	}
	color := marks[engine.Verdict{Result: m.Result}.Grade()].color
	lines := []string{s.paint(bold, printable(place)) + " " + s.paint(color, string(m.Status)+":") + " " + oneLine(m.Title)}
	removed, added := changedLines(m.Edit)
	if len(removed) == len(added) {
		for i := range removed {
			removed[i], added[i] = nearDifference(removed[i], added[i])
		}
	}
	for _, line := range removed {
		lines = append(lines, s.paint(red, "  - "+printable(clip(line))))
	}
	for _, line := range added {
		lines = append(lines, s.paint(green, "  + "+printable(clip(line))))
	}
	if m.Result.Example == nil {
		return append(lines, "  "+oneLine(m.Result.Reason))
	}
	for _, line := range append([]string{oneLine(m.Result.Example.Note)}, s.difference(m.Result.Example)...) {
		if line != "" {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

// nearDifference drops words from the start of two lines until clip would keep the place where they part.
func nearDifference(a, b string) (string, string) {
	const margin = 20
	same, cut := 0, 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	for i := range same {
		if a[i] == ' ' && same-cut > excerptReach-margin && max(len(a), len(b)) > excerptReach {
			cut = i
		}
	}
	if cut == 0 {
		return a, b
	}
	return "…" + a[cut:], "…" + b[cut:]
}

// changedLines gives the lines of a script that an edit takes out and puts in, without their indentation.
func changedLines(edit source.Edit) (removed, added []string) {
	span, file := edit.Span, edit.Span.File
	whole := file.Line(file.LineOf(span.Start)).To(file.Line(file.LineOf(span.End)))
	old := filledLines(whole.Text())
	changed := filledLines(file.Text[whole.Start:span.Start] + edit.NewText + file.Text[span.End:max(span.End, whole.End)])
	if len(old) != len(changed) {
		return old, changed
	}
	for i := range old {
		if old[i] != changed[i] {
			removed, added = append(removed, old[i]), append(added, changed[i])
		}
	}
	return removed, added
}

func filledLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(text, source.ByteOrderMark)) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

type jsonMutation struct {
	Path    string                `json:"path"`
	Counts  map[mutate.Status]int `json:"counts"`
	Mutants []jsonMutant          `json:"mutants"`
}

type jsonMutant struct {
	Status mutate.Status `json:"status"`
	Kind   string        `json:"kind"`
	Title  string        `json:"title"`
	Script string        `json:"script,omitempty"`
	jsonPlace
	Removed []string        `json:"removed"`
	Added   []string        `json:"added"`
	Reason  string          `json:"reason,omitempty"`
	Summary string          `json:"summary,omitempty"`
	Example *jsonDifference `json:"example,omitempty"`
}

// MutationJSON writes what Mutation sets as an object on one line.
func MutationJSON(out io.Writer, mutation *mutate.Mutation) error {
	object := jsonMutation{Path: mutation.Path, Counts: map[mutate.Status]int{}, Mutants: []jsonMutant{}}
	for _, status := range statuses {
		object.Counts[status] = mutation.Count(status)
	}
	for _, m := range listed(mutation) {
		removed, added := changedLines(m.Edit)
		mutant := jsonMutant{
			Status: m.Status, Kind: string(m.Kind), Title: m.Title, Script: m.Script, jsonPlace: placeOf(m.Span),
			Removed: orEmpty(removed), Added: orEmpty(added), Reason: m.Result.Reason,
		}
		if m.Result.Example != nil {
			mutant.Summary, mutant.Example = m.Result.Example.Note, differenceOf(m.Result.Example)
		}
		object.Mutants = append(object.Mutants, mutant)
	}
	return writeLine(out, object)
}
