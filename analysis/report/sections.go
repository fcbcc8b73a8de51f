package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/source"
)

// sections is a list of results, sorted into what a reader looks for. Every format starts from it, so none can drop a
// kind.
type sections struct {
	Problems []source.Diagnostic
	// Scripts has them all, and NotRead those that are unread or skipped.
	Scripts, NotRead   []*engine.Listed
	Findings, Silenced []engine.Finding
	// Unchecked are the properties that have no verdict.
	Verdicts, Unchecked []engine.Verdict
	Assumed             []*engine.Assumption
	// Guarantees hold of the whole ledger, under Assumes. Those that only may are Undecided.
	Guarantees []*engine.Guarantee
	Assumes    []string
	Conditions []audit.Condition
	Undecided  []openQuestion
}

type openQuestion struct {
	Sentence string
	// Span is nowhere for a guarantee that is open only for want of some scripts.
	Span source.Span
	engine.Standing
}

// sectionsOf lists a script once, however many of the results have it. An audit's findings have the warnings first.
func sectionsOf(all ...*engine.Results) (s sections) {
	isListed := map[project.ScriptID]bool{}
	for _, results := range all {
		for _, each := range results.List {
			listed, isScript := each.(*engine.Listed)
			if !isScript || len(all) == 1 || !isListed[listed.Identity()] {
				s.add(each)
			}
			if isScript {
				isListed[listed.Identity()] = true
			}
		}
		if results.Ledger != nil {
			slices.SortStableFunc(s.Findings, byUrgency)
		}
	}
	return s
}

func (s *sections) add(each engine.Result) {
	switch result := each.(type) {
	case *engine.Problem:
		s.Problems = append(s.Problems, result.Diagnostic)
	case *engine.Listed:
		if s.Scripts = append(s.Scripts, result); result.Status != project.Read {
			s.NotRead = append(s.NotRead, result)
		}
	case *engine.Finding:
		if result.Silenced == "" {
			s.Findings = append(s.Findings, *result)
		} else {
			s.Silenced = append(s.Silenced, *result)
		}
	case *engine.Verdict:
		if result.StoppedAt == "" {
			s.Verdicts = append(s.Verdicts, *result)
		} else {
			s.Unchecked = append(s.Unchecked, *result)
		}
	case *engine.Assumption:
		s.Assumed = append(s.Assumed, result)
	case *engine.Guarantee:
		if result.Holds() {
			s.Guarantees, s.Assumes = append(s.Guarantees, result), result.Assumes
		} else {
			s.Undecided = append(s.Undecided, openQuestion{Sentence: result.Sentence(), Standing: result.Standing})
		}
	case *engine.Condition:
		s.Conditions = append(s.Conditions, result.Condition)
	case *engine.Undecided:
		s.Undecided = append(s.Undecided, openQuestion{result.Sentence, result.Span, result.Standing})
	default:
		panic(fmt.Sprintf("no format shows a %T", each))
	}
}

// byUrgency orders the warnings first, then what is accepted, then the notes.
func byUrgency(a, b engine.Finding) int {
	rank := func(f engine.Finding) int {
		if f.Accepted {
			return 0
		}
		return 2*int(max(f.Severity, source.Warning)-source.Warning) - 1
	}
	return rank(a) - rank(b)
}

func count[T any](list []T, test func(T) bool) (n int) {
	for _, each := range list {
		if test(each) {
			n++
		}
	}
	return n
}

// Warnings counts the findings that fail an audit.
func (s sections) Warnings() int {
	return count(s.Findings, func(f engine.Finding) bool { return f.IsWarning() && !f.Accepted })
}

// Accepted counts the findings that a baseline lists.
func (s sections) Accepted() int {
	return count(s.Findings, func(f engine.Finding) bool { return f.Accepted })
}

// Notes counts the other findings.
func (s sections) Notes() int { return len(s.Findings) - s.Warnings() - s.Accepted() }

func (s sections) scripts(status project.Status) int {
	return count(s.Scripts, func(l *engine.Listed) bool { return l.Status == status })
}

// Census reads "Scripts: 5 read, 1 unread, 0 skipped".
func (s sections) Census() string {
	return census(s.scripts(project.Read), s.scripts(project.Unread), s.scripts(project.Skipped))
}

func census(read, unread, skipped int) string {
	return fmt.Sprintf("Scripts: %d read, %d unread, %d skipped", read, unread, skipped)
}

// leftOut says what an audit does not show, if anything.
func leftOut(results *engine.Results) (sentences []string) {
	if results.InTests > 0 {
		sentences = append(sentences, "Left out: "+counted(results.InTests, "script")+" in tests and fixtures.")
	}
	if results.Elsewhere > 0 {
		sentences = append(sentences, "Not shown: "+counted(results.Elsewhere, "result")+" in other files of this ledger.")
	}
	return sentences
}

// whySilenced reads "silenced by numprove:ignore".
func whySilenced(f engine.Finding) string { return "silenced by " + string(f.Silenced) }

// statusOf is a script's, and says if it is accepted or only an example.
func statusOf(listed *engine.Listed) string {
	switch {
	case listed.Accepted:
		return string(listed.Status) + " (" + accepted + ")"
	case listed.IsExample && listed.Status == project.Unread:
		return string(listed.Status) + " (an example)"
	}
	return string(listed.Status)
}

// restsOn says what an assumption is used for.
func restsOn(assumption *engine.Assumption) engine.Sentence {
	s, names, noun := engine.Sentence{}.Quote(assumption.Formula), assumption.Verdicts, "valid verdict"
	if s = s.Say(" is assumed, and not checked, for "); names == nil {
		s, names, noun = s.Say("the findings of "), assumption.Scripts, "script"
	}
	if len(names) > lensNames {
		return s.Say(counted(len(names), noun) + ".")
	}
	return s.Quote(strings.Join(names, ", ")).Say(".")
}

// notes are what a format has no other place for: the counts of scripts, and what is not read, silenced or assumed.
func (s sections) notes() (notes []string) {
	if s.Scripts != nil {
		notes = []string{s.Census() + "."}
	}
	for _, listed := range s.NotRead {
		notes = append(
			notes,
			fmt.Sprintf("%s: %s is %s: %s", listed.Span.Location(), listed.Name, statusOf(listed), listed.Reason),
		)
	}
	for _, f := range s.Silenced {
		notes = append(notes, fmt.Sprintf("%s: %s is %s: %s", f.Span.Location(), f.ID, whySilenced(f), f.Message))
	}
	for _, assumption := range s.Assumed {
		notes = append(notes, assumption.Location()+": "+restsOn(assumption).String())
	}
	return notes
}
