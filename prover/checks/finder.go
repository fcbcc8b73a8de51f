package checks

import (
	"context"
	"errors"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const (
	// maxWork is what one check may spend on searches. Each costs the statements of its script, and at least minWork.
	maxWork, minWork = 2048, 8
	// maxHints is how many variables of one script get the same hint.
	maxHints = 8
	// longScript is the count of statements from which a hint is not worth a search.
	longScript = 24
)

// finder is one run of a check. A Script check has one unit, which it embeds.
type finder struct {
	Unit
	ctx   context.Context
	check *Check
	units []Unit
	host  Host
	work  int
	found []Finding
	doubt search.Doubt
}

// Run gives the findings, and a doubt unless each question that it asked was answered.
func (c *Check) Run(ctx context.Context, units ...Unit) ([]Finding, search.Doubt) {
	ctx, cancel := context.WithTimeoutCause(ctx, units[0].Timeout/4, errors.New("time ran out"))
	defer cancel()
	f := &finder{Unit: units[0], ctx: ctx, check: c, units: units}
	f.noteFleeting(f.Survey.Doubt)
	if f.Ready(ctx) {
		c.run(f)
	}
	if ctx.Err() != nil {
		f.note(search.Interrupted(ctx))
	}
	return f.found, f.doubt
}

// note keeps the gravest doubt: a fault, then one that another try may settle, then any.
func (f *finder) note(doubt search.Doubt) {
	if doubt.IsFault() || doubt.Transient && !f.doubt.IsFault() || f.doubt.Cause == "" && !f.doubt.Transient {
		f.doubt = doubt
	}
}

// noteFleeting is for a question that a check can do without, unless another try may answer it.
func (f *finder) noteFleeting(doubt search.Doubt) {
	if doubt.IsFault() || doubt.Transient {
		f.note(doubt)
	}
}

// report gives the new finding, to be filled in before the next.
func (f *finder) report(at source.Span, message string, example *explain.Example) *Finding {
	found := Finding{Check: f.check, Span: at, Message: message, Example: example, Severity: f.check.Severity}
	f.found = append(f.found, found)
	return &f.found[len(f.found)-1]
}

// ask spends some of the budget on a search.
func (f *finder) ask(how func(context.Context, kernel.Goal) search.Answer, goal kernel.Goal) (answer search.Answer) {
	f.work += max(minWork, len(f.Statements()))
	switch {
	case f.ctx.Err() != nil:
		answer.Doubt = search.Interrupted(f.ctx)
	case f.work > maxWork || f.check.Severity == source.Hint && len(f.Statements()) >= longScript:
		answer.Doubt = search.Doubt{Cause: search.Unknown, Reason: "the script is too long to search it all"}
	default:
		goal.Direct = true
		answer = how(f.ctx, goal)
	}
	return answer
}

// isImpossible reports whether it is proved that no input meets a goal.
func (f *finder) isImpossible(goal kernel.Goal) bool {
	answer := f.ask(f.Reach, goal)
	if !answer.Reachable() {
		f.note(answer.Doubt)
	}
	return answer.None()
}

// find gives a confirmed input that meets a goal, or nil.
func (f *finder) find(goal kernel.Goal) *search.Trial {
	if sampled := f.FirstSample(f.ctx, f.Meeting(goal)); sampled != nil {
		return sampled
	}
	answer := f.ask(f.Search, goal)
	f.note(answer.Doubt)
	return answer.Trial
}

func (f *finder) plainest(goal kernel.Goal, trial *search.Trial) *explain.Example {
	return explain.Plainest(f.ctx, f.Session, goal, props.True.Of(), trial)
}

// show reports a finding if some confirmed input meets a goal.
func (f *finder) show(goal kernel.Goal, at script.Node, message string) bool {
	trial := f.find(goal)
	if trial != nil {
		f.report(at.Where(), f.onlyOn(goal, trial)+message, f.plainest(goal, trial))
	}
	return trial != nil
}

// onlyOn starts a message with the runtimes on which a goal is met, unless that is all.
func (f *finder) onlyOn(goal kernel.Goal, trial *search.Trial) string {
	if split := f.Across(f.ctx, goal, trial); !split.IsEven() {
		f.noteFleeting(split.Last.Doubt)
		return "on " + Listed(split.Met) + ", "
	}
	return ""
}

func where(condition *term.Term) kernel.Goal { return kernel.Where(search.Modelled(condition)) }
