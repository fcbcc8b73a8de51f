package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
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
	Out io.Writer
	// Command is the one that ran.
	Command string

	items  []item
	seen   map[item]bool
	grade  engine.Grade
	tally  Tally
	audits []*engine.Results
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
	assumedPart
	acceptedPart
	silencedPart
	skippedPart
	notePart
	guaranteePart
)

var (
	partTitles = []string{
		"Errors", "Failures", "Undecided", "Warnings", "No longer needed in the baseline", "Assumed",
		"Accepted", "Silenced", "Skipped", "Notes", "Guarantees",
	}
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

// Add takes in some results.
func (s *Summary) Add(results *engine.Results) error {
	s.grade = max(s.grade, results.Grade())
	if results.Ledger == nil {
		s.tally.Add(results)
	} else {
		s.audits = append(s.audits, results)
	}
	report := sectionsOf(results)
	for _, d := range report.Problems {
		s.addProblem(d)
	}
	for _, listed := range report.NotRead {
		s.addScript(listed)
	}
	for _, whole := range report.Verdicts {
		for _, v := range whole.WithUnprovedSteps() {
			s.addVerdict(v)
		}
	}
	s.addFindings(slices.Concat(report.Findings, report.Silenced))
	for _, assumption := range report.Assumed {
		s.add(assumedPart, "**assume**", assumption.Span, restsOn(assumption))
	}
	s.addLedger(results, report)
	return nil
}

func (s *Summary) addScript(listed *engine.Listed) {
	p := undecidedPart
	switch {
	case listed.HasError:
		return
	case listed.Accepted:
		p = acceptedPart
	case listed.Status == project.Skipped:
		p = skippedPart
	case listed.IsExample:
		p = notePart
	}
	s.add(p, strong(string(listed.Status))+" "+codeSpan(listed.Name), listed.Span, quoted(listed.Reason))
}

func (s *Summary) addVerdict(v engine.Verdict) {
	details := append([]string{"**Formula:** " + codeSpan(v.Property.Formula.String())}, inComment.evidence(v)...)
	if statements, role := v.Marks(); statements != nil {
		var places []string
		for _, statement := range statements {
			places = append(places, statement.Location())
		}
		details = append(details, markdownList("Code "+role, places)...)
	}
	switch {
	case v.IsPartial():
		// The scripts that were not read have the verdicts that say so.
	case v.Accepted:
		s.add(acceptedPart, strong(v.Label()), v.Property.Span, v.Summary())
	case v.IsDoubtful():
		s.add(undecidedPart, strong(doubtful), v.Property.Span, v.Summary(), details...)
	case v.Grade() != engine.Passed || v.Typo != "" || v.Doubts() != nil:
		s.add(gradeParts[v.Grade()], strong(v.Label()), v.Property.Span, v.Summary(), details...)
	}
}

func (s *Summary) addLedger(results *engine.Results, a sections) {
	add := func(p part, says engine.Sentence) { s.add(p, codeSpan(results.Path), source.Span{}, says) }
	for _, open := range a.Undecided {
		if open.Accepted {
			add(acceptedPart, quoted(open.Sentence))
		} else {
			add(undecidedPart, quoted(open.Sentence))
		}
	}
	for _, c := range a.Conditions {
		if !c.Accepted {
			says := engine.Sentence{}.Say("callers of ").Quote(cmp.Or(c.Script, results.Path)).Say(" must ensure ").Quote(c.Formula).Say(". ")
			add(notePart, append(says, quoted(c.Without)...))
		}
	}
	for _, sentence := range leftOut(results) {
		add(notePart, quoted(sentence))
	}
	for _, g := range a.Guarantees {
		says := quoted(g.Says)
		if len(g.Assumes) > 0 {
			says = says.Say(" (assuming ").Quote(strings.Join(g.Assumes, ", ")).Say(")")
		}
		add(guaranteePart, says)
	}
}

func (s *Summary) addFindings(findings []engine.Finding) {
	for _, f := range findings {
		title, p, details := strong(f.ID), notePart, []string(nil)
		if f.Script != "" {
			title += " in " + codeSpan(f.Script)
		}
		if f.Silenced != "" {
			p = silencedPart
		} else if f.Accepted {
			p = acceptedPart
		} else if f.IsWarning() {
			if p = warningPart; f.Example != nil {
				details = inComment.example(f.Example)
			}
		}
		s.add(p, title, f.Span, quoted(f.Message), details...)
	}
}

func (s *Summary) addProblem(d source.Diagnostic) {
	p := notePart
	switch {
	case d.Severity == source.Error:
		p = errorPart
	case d.Code == baseline.CodeStale:
		p = stalePart
	case d.Code == engine.CodeNothingToCheck:
		p = undecidedPart
	case d.Severity == source.Warning:
		p = warningPart
	}
	s.add(p, strong(cmp.Or(d.Code, severities[d.Severity].name)), d.Span, quoted(d.Message))
}

// End writes as much as a comment holds, and says what it left out.
func (s *Summary) End() error {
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
		all := sectionsOf(s.audits...)
		totals = all.Census() + ".\n" + all.summary(all.Notes()) + "\n"
	}
	totals = strings.Replace(totals, "\n", "\n\n", 1)
	head := fmt.Sprintf("## numprove %s: %s\n\n%s", s.Command, title, totals)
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
	_, err := io.WriteString(s.Out, text)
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
