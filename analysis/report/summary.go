package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/source"
)

const (
	// maxComment is GitHub's limit in characters. We count bytes, which are never fewer.
	maxComment = 65536
	// maxFrame is room for the headings and for the note on what was cut.
	maxFrame = 1024
)

// Summary gathers a whole run into Markdown for a pull request.
type Summary struct {
	// Command is the one that ran.
	Command string

	items []item
	seen  map[item]bool
	grade engine.Grade
	tally Tally
	// audited sums up the audits.
	audited engine.Audit
}

// item is one thing to say. Its details are the first to go when room is short.
type item struct {
	part          part
	line, details string
}

// part is a section. They are in order of urgency, and those from acceptedPart on are folded.
type part int

const (
	errorPart part = iota
	failurePart
	undecidedPart
	warningPart
	stalePart
	acceptedPart
	notePart
	guaranteePart
)

var (
	partTitles  = []string{"Errors", "Failures", "Undecided", "Warnings", "No longer needed in the baseline", "Accepted", "Notes", "Guarantees"}
	gradeParts  = map[engine.Grade]part{engine.Refused: errorPart, engine.Failed: failurePart, engine.Inconclusive: undecidedPart, engine.Passed: warningPart}
	gradeTitles = map[engine.Grade]string{engine.Refused: "errors", engine.Failed: "failed", engine.Inconclusive: "undecided", engine.Passed: "passed"}
)

// inComment keeps GitHub from reading `@world` as a mention, `$a` as mathematics or `:100:` as an emoji.
var inComment = markdown{prose: commentProse, tables: func(t table) []string {
	return markdownTable(t, func(cell string) string {
		if hasMeaning(cell) {
			return strings.ReplaceAll(codeSpan(cell), "|", `\|`)
		}
		return escapeMarkdown(cell)
	})
}}

func hasMeaning(word string) bool {
	return strings.ContainsAny(word, "@#$:") || strings.Contains(word, "www.")
}

func commentProse(text string) string {
	words := strings.Split(oneLine(text), " ")
	for i, word := range words {
		if core := strings.TrimRight(word, ".,;:"); hasMeaning(core) {
			words[i] = codeSpan(core) + word[len(core):]
		} else {
			words[i] = escapeMarkdown(word)
		}
	}
	return strings.Join(words, " ")
}

func (s *Summary) add(p part, title string, at source.Span, says engine.Sentence, details ...string) {
	line := says.Render(commentProse, codeSpan)
	if at.File != nil {
		title += " at " + codeSpan(at.Location())
	}
	if title != "" {
		line = title + ": " + line
	}
	added := item{p, line, strings.Join(details, "\n\n")}
	// A script's findings come again with each file that brings it in.
	if s.seen == nil {
		s.seen = map[item]bool{}
	}
	if !s.seen[added] {
		s.seen[added], s.items = true, append(s.items, added)
	}
}

func strong(text string) string { return "**" + commentProse(text) + "**" }

// Add takes in a report.
func (s *Summary) Add(report *engine.Report) {
	s.grade = max(s.grade, report.Grade())
	s.tally.Add(report)
	for _, d := range report.Problems {
		s.Note(d)
	}
	for _, whole := range report.Verdicts {
		for _, v := range whole.WithUnprovedSteps() {
			details := append([]string{"**Formula:** " + codeSpan(v.Property.Formula.String())}, inComment.evidence(v)...)
			if statements, role := v.Marks(); statements != nil {
				var places []string
				for _, statement := range statements {
					places = append(places, statement.Location())
				}
				details = append(details, markdownList("Code "+role, places)...)
			}
			switch {
			case v.Accepted:
				s.add(acceptedPart, strong(v.Label()), v.Property.Span, v.Summary())
			case v.Grade() != engine.Passed || v.Typo != "" || v.Doubts() != nil:
				s.add(gradeParts[v.Grade()], strong(v.Label()), v.Property.Span, v.Summary(), details...)
			}
		}
	}
	s.addFindings(report.Findings)
}

// AddAudit takes in an audit.
func (s *Summary) AddAudit(a *engine.Audit) {
	s.grade = max(s.grade, a.Grade())
	all := &s.audited
	all.Guarantees, all.Findings, all.Undecided = append(all.Guarantees, a.Guarantees...), append(all.Findings, a.Findings...), append(all.Undecided, a.Undecided...)
	for _, d := range a.Problems {
		s.Note(d)
	}
	s.addFindings(a.Findings)
	for _, question := range a.Undecided {
		s.add(undecidedPart, codeSpan(a.Ledger), source.Span{}, quoted(question))
	}
	for _, c := range a.Conditions {
		if !c.Accepted {
			says := engine.Sentence{}.Say("callers of ").Quote(cmp.Or(c.Script, a.Ledger)).Say(" must ensure ").Quote(c.Formula).Say(". ")
			s.add(notePart, codeSpan(a.Ledger), source.Span{}, append(says, quoted(c.Without)...))
		}
	}
	for _, g := range a.Guarantees {
		says := quoted(g.Says)
		if len(a.Assumptions) > 0 {
			says = says.Say(" (assuming ").Quote(strings.Join(a.Assumptions, ", ")).Say(")")
		}
		s.add(guaranteePart, codeSpan(a.Ledger), source.Span{}, says)
	}
}

func (s *Summary) addFindings(findings []engine.Finding) {
	for _, f := range findings {
		title, p, details := strong(f.ID), notePart, []string(nil)
		if f.Script != "" {
			title += " in " + codeSpan(f.Script)
		}
		if f.Accepted {
			p = acceptedPart
		} else if f.IsWarning() {
			if p = warningPart; f.Example != nil {
				details = inComment.example(f.Example)
			}
		}
		s.add(p, title, f.Span, quoted(f.Message), details...)
	}
}

// Note takes in a message that is about no verdict or finding.
func (s *Summary) Note(d source.Diagnostic) {
	p := notePart
	switch {
	case d.Severity == source.Error:
		p, s.grade = errorPart, engine.Refused
	case d.Code == baseline.CodeStale:
		p = stalePart
	case d.Code == CodeNoProperties:
		p, s.grade = undecidedPart, max(s.grade, engine.Inconclusive)
	case d.Severity == source.Warning:
		p = warningPart
	}
	s.add(p, strong(cmp.Or(d.Code, severities[d.Severity].name)), d.Span, quoted(d.Message))
}

// Write writes as much as a comment holds, and says what it left out.
func (s *Summary) Write(out io.Writer) error {
	slices.SortStableFunc(s.items, func(a, b item) int { return int(a.part - b.part) })
	counts := map[part]int{}
	for _, each := range s.items {
		counts[each.part]++
	}
	title, totals := gradeTitles[s.grade], Style{}.Tally(&s.tally)
	if s.grade == engine.Passed && counts[acceptedPart] > 0 {
		title = fmt.Sprintf("nothing new, %d accepted", counts[acceptedPart])
	}
	if s.Command == string(baseline.Audit) {
		totals = summary(&s.audited, s.audited.Notes()) + "\n"
	}
	head := fmt.Sprintf("## numprove %s: %s\n\n%s", s.Command, title, strings.Replace(totals, " ()", "", 1))
	kept, bare := fit(s.items, maxComment-maxFrame-len(head))
	text := head
	for p, name := range partTitles {
		var body strings.Builder
		for _, each := range kept {
			if each.part == part(p) {
				body.WriteString(each.lineText() + each.detailsText())
			}
		}
		if body.Len() > 0 && part(p) < acceptedPart {
			text += fmt.Sprintf("\n### %s (%d)\n\n%s", name, counts[part(p)], body.String())
		} else if body.Len() > 0 {
			text += fmt.Sprintf("\n<details><summary>%s (%d)</summary>\n\n%s\n</details>\n", name, counts[part(p)], body.String())
		}
	}
	if dropped := len(s.items) - len(kept); dropped+bare > 0 {
		text += fmt.Sprintf("\n**Cut to fit a comment:** %d of %s left out, and the details of %d more. The text report has them all.\n", dropped, counted(len(s.items), "item"), bare)
	}
	_, err := io.WriteString(out, text)
	return err
}

func (i item) lineText() string { return "- " + i.line + "\n" }

// detailsText is indented to stay inside the list's item.
func (i item) detailsText() string {
	if i.details == "" {
		return ""
	}
	return strings.ReplaceAll(strings.ReplaceAll("\n"+i.details, "\n", "\n  "), "\n  \n", "\n\n") + "\n\n"
}

// fit gives the room to the lines that need attention, then to their details, and then to what is folded.
// It counts the items that were kept without their details.
func fit(items []item, room int) (kept []item, bare int) {
	take := func(text string) bool {
		if len(text) > room {
			return false
		}
		room -= len(text)
		return true
	}
	for _, each := range items {
		if each.part < acceptedPart && take(each.lineText()) {
			kept = append(kept, each)
		}
	}
	for i, each := range kept {
		if !take(each.detailsText()) {
			kept[i].details, bare = "", bare+1
		}
	}
	for _, each := range items {
		if each.part >= acceptedPart && take(each.lineText()) {
			kept = append(kept, each)
		}
	}
	return kept, bare
}
