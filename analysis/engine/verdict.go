package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// Grade ranks outcomes. Its values are the exit codes.
type Grade int

// The grades.
const (
	Passed Grade = iota
	Failed
	Inconclusive
	Refused
	// Accepted is only a mark, for a fault that a baseline lists.
	Accepted Grade = -1
)

// Verdict is the result for one property, with its places in the current texts.
type Verdict struct {
	Name string
	// Script names the script that it is about, if that is one of several or keeps an invariant.
	Script   string
	Property *props.Property
	// Variant says when code makes the text that the verdict is about, if it chooses among several.
	Variant string
	// Runtimes are those that the verdict is about.
	Runtimes []props.Runtime
	prover.Result
	Standing
	// StepStandings is empty, or has one for each assert.
	StepStandings []Standing

	// Fixes are there if they were asked for.
	Fixes []source.Fix

	// Unproved are the invariants that the verdict takes for granted, and that are not known to hold.
	Unproved []string
	// Typo is a warning that the formula, or an assumption, may not say what was meant.
	Typo string
	// StoppedAt is the file and line of the error that keeps the property from being checked.
	StoppedAt string
	// IsUnread says that there is no verdict because a script was not read.
	IsUnread bool

	// Unit is nil for a script that could not be checked against an invariant.
	Unit *Unit
	Key  kernel.Key
	// For an invariant, Property is as written, and goal is known only once it was proved.
	IsInvariant bool
	Goal        *props.Property
	// An invariant is valid only with whole. except is its clause that leaves scripts out, if it has one.
	whole  project.Whole
	except string
	// says replaces the summary of a finding's example.
	says string
}

// SameQuestion reports whether two verdicts answer one question, perhaps on different texts.
func (v Verdict) SameQuestion(other Verdict) bool {
	return v.Name == other.Name && v.IsInvariant == other.IsInvariant && v.Variant == other.Variant
}

// IsPartial is true of a step of an invariant that is proved, while some script of the ledger could not be held against it.
func (v Verdict) IsPartial() bool {
	return v.IsInvariant && !v.whole.Holds() && v.Result.Status() == prover.Valid
}

// Status is that of the result, but no invariant is valid without every script.
func (v Verdict) Status() prover.Status {
	if v.IsPartial() {
		return prover.Unknown
	}
	return v.Result.Status()
}

// IsDoubtful is true of a valid that rests on a likely typo, or on an invariant that is not proved.
func (v Verdict) IsDoubtful() bool {
	return v.Status() == prover.Valid && (v.Typo != "" || v.Unproved != nil)
}

// Counts is the worst grade of the verdict and its asserts that is not accepted.
func (v Verdict) Counts() (grade Grade) {
	if v.IsDoubtful() && !v.Accepted {
		grade = Inconclusive
	}
	for _, part := range v.WithUnprovedSteps() {
		grade = max(grade, part.OwnMark())
	}
	return grade
}

// Steps gives a verdict for each assert, placed at the assert.
func (v Verdict) Steps() (steps []Verdict) {
	for i, result := range v.Asserts {
		assert := v.Property.Asserts[i]
		steps = append(steps, Verdict{
			Name:     fmt.Sprintf("assert %d of %s", i+1, v.Name),
			Property: &props.Property{Decl: props.Decl{Span: assert.Span}, Formula: assert.Formula},
			Script:   v.Script, Runtimes: v.Runtimes, Result: result,
		})
		if i < len(v.StepStandings) {
			steps[i].Standing = v.StepStandings[i]
		}
	}
	return steps
}

// WithUnprovedSteps gives the verdict, and then those of its asserts that are not valid.
func (v Verdict) WithUnprovedSteps() []Verdict {
	return append([]Verdict{v}, slices.DeleteFunc(v.Steps(), func(step Verdict) bool { return step.Grade() == Passed })...)
}

// Doubts are the warnings, and what the verdict rests on in vain.
func (v Verdict) Doubts() []string {
	doubts := slices.Clone(v.Warnings)
	for _, name := range v.Unproved {
		doubts = append(doubts, "it takes the invariant "+name+" for granted, which this run does not prove")
	}
	return doubts
}

func (v Verdict) IsPending() bool { return v.Status() == prover.Pending }

// Grade ranks the verdict.
func (v Verdict) Grade() Grade {
	switch v.Status() {
	case prover.Valid, prover.Witness:
		if v.Vacuous {
			return Inconclusive
		}
		return Passed
	case prover.Counterexample, prover.Impossible:
		return Failed
	case prover.Unknown, prover.Pending:
		return Inconclusive
	}
	return Refused
}

// OwnMark is the grade, unless the verdict is accepted.
func (v Verdict) OwnMark() Grade {
	if v.Accepted {
		return Accepted
	}
	return v.Grade()
}

// Mark is the grade to show. It is Passed only if nothing takes away from the verdict.
func (v Verdict) Mark() Grade {
	grade := Passed
	if !v.Accepted && (v.Typo != "" || v.Unproved != nil) {
		grade = Inconclusive
	}
	for _, part := range v.WithUnprovedSteps() {
		if part.OwnMark().Urgency() > grade.Urgency() {
			grade = part.OwnMark()
		}
	}
	return grade
}

// Urgency orders grades by which to show first.
func (g Grade) Urgency() int {
	return slices.Index([]Grade{Passed, Accepted, Inconclusive, Refused, Failed}, g)
}

// Message is the summary, and then whatever takes away from it.
func (v Verdict) Message() string {
	var sentences []string
	for _, part := range v.WithUnprovedSteps() {
		sentence := part.Summary().String()
		if part.Accepted {
			sentence = AcceptedNote + " " + sentence
		}
		sentences = append(sentences, sentence)
	}
	if assumed := v.Assumes(); assumed != nil {
		sentences = append(sentences, "It assumes `"+strings.Join(assumed, "`, `")+"`.")
	}
	for _, doubt := range append(v.Doubts(), v.Typo) {
		if doubt != "" {
			sentences = append(sentences, "Warning: "+doubt)
		}
	}
	return strings.Join(sentences, "\n")
}

// Label is the status, "unchecked", or "vacuous" for a proof that says nothing.
func (v Verdict) Label() string {
	if v.StoppedAt != "" {
		return "unchecked"
	}
	if v.Vacuous && !v.IsPartial() {
		return "vacuous"
	}
	return string(v.Status())
}

// Marks gives the statements that bear on a counterexample, and the word for their part in it.
func (v Verdict) Marks() (statements []source.Span, role string) {
	if v.Status() != prover.Counterexample {
		return nil, ""
	}
	for _, mark := range v.Example.Marks {
		statements = append(statements, mark.Span)
	}
	if v.Example.Responsible {
		return statements, "responsible"
	}
	return statements, "involved"
}

// PlaceAt gives the property or the marked statement that a span touches, or nowhere.
func (v Verdict) PlaceAt(at source.Span) source.Span {
	statements, _ := v.Marks()
	for _, span := range append([]source.Span{v.Property.Span}, statements...) {
		if span = span.Outer(); span.File != nil && span.File.Path == at.File.Path && span.Touches(at) {
			return span
		}
	}
	return source.Span{}
}

// maxCulprits keeps a summary to one readable sentence.
const maxCulprits = 2

// Sentence is prose mixed with source text, for each medium to set in its own way.
type Sentence []Phrase

// Phrase is a piece of a Sentence.
type Phrase struct {
	Text string
	Code bool
}

// Say adds prose.
func (s Sentence) Say(text string) Sentence { return append(s, Phrase{Text: text}) }

// Quote adds source text.
func (s Sentence) Quote(text string) Sentence { return append(s, Phrase{Text: text, Code: true}) }

// on adds " on a, b and c", or nothing for no runtimes.
func (s Sentence) on(runtimes []props.Runtime) Sentence {
	for i, runtime := range runtimes {
		separator := ", "
		if i == 0 {
			separator = " on "
		} else if i == len(runtimes)-1 {
			separator = " and "
		}
		s = s.Say(separator).Quote(string(runtime))
	}
	return s
}

// Render joins the phrases, each set by the function for its kind.
func (s Sentence) Render(prose, code func(string) string) string {
	var text strings.Builder
	for _, phrase := range s {
		if phrase.Code {
			text.WriteString(code(phrase.Text))
		} else {
			text.WriteString(prose(phrase.Text))
		}
	}
	return text.String()
}

func (s Sentence) String() string {
	return s.Render(func(text string) string { return text }, func(text string) string { return "`" + text + "`" })
}

// Summary says in one sentence what the verdict means.
func (v Verdict) Summary() Sentence {
	if v.says != "" {
		return Sentence{}.Say(v.says)
	}
	s := Sentence{}.Quote(v.Name)
	if v.IsUnread && v.StoppedAt != "" {
		return s.Say(" is not checked, as the script at " + v.StoppedAt + " is not read: " + v.Reason)
	} else if v.StoppedAt != "" {
		return s.Say(" is not checked because of an error at " + v.StoppedAt + ": " + v.Reason)
	}
	switch v.Status() {
	case prover.Valid:
		switch {
		case v.Vacuous:
		case v.IsInvariant && v.Script == "":
			return s.Say(" holds on the empty ledger.")
		case v.IsInvariant:
			s = s.Say(" holds: every run of ").Quote(v.Script).Say(" that meets the assumptions keeps the invariant")
			for i, declaration := range v.Inferred {
				s = s.Say(map[bool]string{true: ", given what numprove inferred and proved: ", false: " and "}[i == 0]).Quote(declaration)
			}
			return s.Say(".")
		default:
			return s.Say(" holds on every input that meets the assumptions.")
		}
		s = s.Say(" is vacuous: it holds only because no input meets its premise")
		if premise := v.Property.Formula.Premise(); premise != nil && !v.IsInvariant {
			s = s.Say(" ").Quote(premise.String())
		}
		return s.Say(".")
	case prover.Counterexample:
		return v.refutation(s)
	case prover.Witness:
		if v.Example.OnlyWhen != "" {
			return s.Say(" can happen, but only when " + v.Example.OnlyWhen + ".")
		}
		return s.Say(" can happen.")
	case prover.Impossible:
		if v.Split.Met != nil {
			return s.Say(" is impossible").on(v.Split.Unmet).Say(", though it can happen").on(v.Split.Met).Say(".")
		}
		return s.Say(" is impossible: no input that meets the assumptions makes it happen.")
	case prover.Pending:
		return s.Say(" is being checked.")
	case prover.Unknown:
		if v.Split.Met != nil {
			s = s.Say(" can happen").on(v.Split.Met).Say(", but")
		}
		s = s.Say(" is undecided").on(v.Split.Undecided).Say(": ")
	case prover.ToolBug:
		s = s.Say(" was not checked because of a bug in numprove: ")
	case prover.SolverError:
		s = s.Say(" was not checked: ")
	}
	return s.Say(strings.TrimSuffix(v.Reason, ".") + ".")
}

// headline is the summary without what a hover shows right below it.
func (v Verdict) headline() string {
	if v.Status() == prover.Counterexample {
		return v.Name + v.falsehood(nil).String() + "."
	}
	return v.Summary().String()
}

func (v Verdict) falsehood(s Sentence) Sentence {
	split, onlyWhen := v.Split, v.Example.OnlyWhen
	if onlyWhen != "" {
		onlyWhen = " only when " + onlyWhen
	}
	switch {
	case split.IsEven() && onlyWhen == "":
		return s.Say(" can be false")
	case split.IsEven():
		return s.Say(" is false" + onlyWhen)
	}
	s = s.Say(" is false").on(split.Met).Say(onlyWhen)
	if split.Unmet != nil {
		s = s.Say("; it holds").on(split.Unmet)
	}
	if split.Undecided != nil {
		s = s.Say("; it is undecided").on(split.Undecided)
	}
	return s
}

// Opening is the summary without what the headline has said, which an editor shows right above it.
func (v Verdict) Opening() Sentence {
	if v.Status() != prover.Counterexample || v.says != "" {
		return v.Summary()
	}
	return v.withCauses(Sentence{}.Say("Counterexample to ").Quote(v.Name), ": ")
}

func (v Verdict) refutation(s Sentence) Sentence {
	if v.Split.IsEven() {
		return v.withCauses(v.falsehood(s), ": ")
	}
	return v.withCauses(v.falsehood(s), ". Here ")
}

func (v Verdict) withCauses(s Sentence, separator string) Sentence {
	example := v.Example
	var causes []Sentence
	failure := example.Outcome.Failure
	if failure != nil {
		causes = append(causes, Sentence{}.Say("the script "+DescribeFailure(failure)))
	}
	for _, part := range example.Falsified[:min(len(example.Falsified), maxCulprits)] {
		switch {
		case part.Text == "success" || part.Text == "fails":
			if failure == nil {
				causes = append(causes, Sentence{}.Say("the script succeeds"))
			}
		case part.Value == part.Text:
			causes = append(causes, Sentence{}.Quote(part.Text).Say(" never holds"))
		case part.Value == "true" || part.Value == "false":
			causes = append(causes, Sentence{}.Quote(part.Text).Say(" is "+part.Value))
		default:
			causes = append(causes, Sentence{}.Quote(part.Text).Say(" becomes ").Quote(part.Value))
		}
	}
	for _, cause := range causes {
		s = slices.Concat(s.Say(separator), cause)
		separator = ", and "
	}
	return s.Say(".")
}

// FailureKind spells a failure's kind for reports, as in "missing funds".
func FailureKind(failure *replay.Failure) string { return strings.ReplaceAll(failure.Kind, "_", " ") }

// DescribeFailure completes "the script ...".
func DescribeFailure(failure *replay.Failure) string {
	text := "fails"
	if line := failure.Span.Line(); line > 0 {
		text += fmt.Sprintf(" on line %d", line)
	}
	if failure.Kind != props.OtherFailure {
		text += " (" + FailureKind(failure) + ")"
	}
	return text
}
