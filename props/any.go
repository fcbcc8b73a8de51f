package props

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/numprove/numprove/source"
)

// `run any of A, B up to 2 times` is the steps A, B, A, B, each with a condition. One
// input says how many turns are taken, and one for each turn says which of its steps runs.
// Every value of those picks a sequence and every sequence has values, so one proof covers them all.

// hidden makes a name that no text can have.
func hidden(name string, number int) string { return name + "#" + strconv.Itoa(number) }

var hiddenSuffix = regexp.MustCompile(`#\d+`)

// IsHidden reports whether a step or a variable is one that `run any` brought in.
func IsHidden(name string) bool { return hiddenSuffix.MatchString(name) }

// Unhide spells such names in a text as their scripts do.
func Unhide(text string) string { return hiddenSuffix.ReplaceAllString(text, "") }

// Choice is the inputs that pick the sequence of one `run any`.
type Choice struct {
	Length Input
	// Turns has one for each, whose values from 0 to Scripts-1 cover all that it can do.
	Turns   []Input
	Scripts int
}

// unrolled gives a scenario with one run for each step that may be taken, or nil after an error.
func (f *fileChecker) unrolled(scenario *Scenario) (*Scenario, []Choice) {
	var choices []Choice
	copied, optional := *scenario, 0
	copied.Runs = nil
	for _, run := range scenario.Runs {
		if run.Any == nil {
			copied.Runs = append(copied.Runs, run)
			continue
		}
		if !f.canShare(run) {
			return nil, nil
		}
		options := f.optionsOf(run)
		if optional += len(options) * run.Times; optional > MaxOptionalSteps {
			d := source.Errorf(run.Span, CodeLimit,
				"in a scenario's `run any`, the scripts times the turns come to at most %d", MaxOptionalSteps)
			if len(options) > len(run.Any) {
				d.Message += ", and each variant counts as a script"
			}
			f.Add(d)
			return nil, nil
		}
		choice := Choice{Length: Input{hidden("", len(copied.Runs)), Int}, Scripts: len(options)}
		for turn := range run.Times {
			pick := Input{hidden(choice.Length.Name, turn), Int}
			choice.Turns = append(choice.Turns, pick)
			for i, option := range options {
				when := []*Expr{Greater.Of(choice.Length.Use(), Whole(int64(turn)))}
				if i > 0 {
					when = append(when, AtLeast.Of(pick.Use(), Whole(int64(i))))
				}
				if i < len(options)-1 {
					when = append(when, AtMost.Of(pick.Use(), Whole(int64(i))))
				}
				label := hidden(option.Script, len(copied.Runs))
				option.Decl = Decl{Span: run.Span, Name: label, NameSpan: option.ScriptSpan}
				option.when = Conjunction(when)
				copied.Runs = append(copied.Runs, &option)
			}
		}
		choices = append(choices, choice)
	}
	return &copied, choices
}

// optionsOf gives a run for each variant of each script of a `run any`.
func (f *fileChecker) optionsOf(run *Run) (options []Run) {
	for _, script := range run.Any {
		for _, index := range f.variantsOf(f.find(script.Name)) {
			option := Run{Script: script.Name, ScriptSpan: script.Span, Sharing: run.Sharing, subject: index}
			options = append(options, option)
		}
	}
	return options
}

// canShare reports whether the scripts of a `run any` are known, and take the variables that it shares.
func (f *fileChecker) canShare(run *Run) bool {
	indexes := f.subjectsOf(run.Any)
	if len(indexes) < len(run.Any) || slices.ContainsFunc(indexes, func(i int) bool { return f.asSteps[i] == nil }) {
		return false
	}
	known := true
	for _, shared := range run.Sharing {
		if !slices.ContainsFunc(indexes, func(i int) bool {
			return f.asSteps[i].Vars[shared.Name] != "" && !slices.Contains(f.asSteps[i].Computed, shared.Name)
		}) {
			f.Add(source.Errorf(shared.Span, CodeUnknownVariable, "none of these scripts takes `$%s` from its caller", shared.Name))
			known = false
		}
	}
	return known
}

// frees reports whether a variable has a value of its own at this step.
func (r *Run) frees(name string) bool {
	return r.when != nil && !slices.ContainsFunc(r.Sharing, func(shared Ref) bool { return shared.Name == name })
}

// guard makes a fact about a step say nothing where that is not taken.
func (s *Step) guard(fact *Expr) *Expr {
	if s.When == nil || fact.Kind == Bad {
		return fact
	}
	when := *s.When
	when.Implicit = true
	return Implies.Of(&when, fact)
}

// Written spells an assumption without the condition of its step.
func Written(assumption *Expr) string {
	if assumption.Op == Implies && assumption.Args[0].Implicit {
		return Unhide(assumption.Args[1].String())
	}
	return assumption.String()
}

// AtMostTurns says that the scenario's `run any` take no more than some turns between them.
func (s *Spec) AtMostTurns(n int) *Expr {
	var facts, lengths []*Expr
	for _, choice := range s.Choices {
		// This follows from the total, but lets the later turns fold away.
		if n < len(choice.Turns) {
			facts = append(facts, AtMost.Of(choice.Length.Use(), Whole(int64(n))))
		}
		lengths = append(lengths, Max.Of(Min.Of(choice.Length.Use(), Whole(int64(len(choice.Turns)))), Whole(0)))
	}
	return Conjunction(append(facts, AtMost.Of(Plus.Chain(lengths), Whole(int64(n)))))
}
