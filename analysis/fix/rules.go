package fix

import (
	"context"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

// asksTheSame reports whether the edited subject has all its scripts, runtimes and questions, and no new error.
// It needs no solver, and the other rules rely on it.
func (c *change) asksTheSame() bool {
	isDropped := func(q question) bool { return len(c.after.places[q]) != len(c.before.places[q]) }
	return keepsInventory(c.before.Listed(), c.after.Listed()) &&
		slices.EqualFunc(c.before.Scripts(), c.after.Scripts(), runsAsWidely) &&
		addsNoError(source.Errors(c.before.Peek().Problems), source.Errors(c.after.Peek().Problems)) &&
		!slices.ContainsFunc(c.before.questions, isDropped)
}

// keepsInventory reports whether each script has the status that it had, or is now read, with the same variants.
func keepsInventory(before, after []*engine.Listed) bool {
	return slices.EqualFunc(before, after, func(was, now *engine.Listed) bool {
		return len(now.Texts) == len(was.Texts) && (now.Status == was.Status || now.Status == project.Read)
	})
}

// runsAsWidely is false if an edit takes a script off a runtime, or makes it need another feature.
func runsAsWidely(was, now *engine.Member) bool {
	if was.Unit == nil || now.Unit == nil {
		return was.Unit == nil
	} else if was.File.Text == now.File.Text {
		// Choosing among the runtimes is the very thing that some fixes do.
		return true
	}
	before, after := was.Program, now.Program
	return slices.Equal(engine.InOrder(before.Runtimes, after.Runtimes), after.Runtimes) &&
		len(after.MissingFeatures(after.Runtimes...)) <= len(before.MissingFeatures(before.Runtimes...))
}

func addsNoError(before, after source.BadInput) bool {
	return addsNone(before, after, func(d source.Diagnostic) string { return d.Code })
}

// addsNone reports whether there are no more results of any one kind than there were.
func addsNone[Result any, Kind comparable](before, after []Result, kindOf func(Result) Kind) bool {
	spare := map[Kind]int{}
	for _, each := range before {
		spare[kindOf(each)]++
	}
	return !slices.ContainsFunc(after, func(each Result) bool {
		spare[kindOf(each)]--
		return spare[kindOf(each)] < 0
	})
}

// stillRuns reports whether each unit that the fix changes can succeed if it could before.
func (c *change) stillRuns(ctx context.Context) bool {
	for _, was := range c.before.Units {
		now := c.counterpart(was)
		if now == nil {
			return false
		} else if now.Key == was.Key {
			continue
		}
		before, after := c.before.Survey(ctx, was), c.after.Survey(ctx, now)
		if len(before.Conflict) == 0 && (len(after.Conflict) > 0 || len(after.Warnings) > 0 ||
			before.Success == prover.Reachable && after.Success != prover.Reachable) {
			return false
		}
	}
	return true
}

// counterpart goes by a unit's place among those of its name, as the words for a variant may change with an edit.
func (c *change) counterpart(was *engine.Unit) *engine.Unit {
	named := func(v *version) []*engine.Unit {
		return slices.DeleteFunc(slices.Clone(v.Units), func(u *engine.Unit) bool { return u.Name != was.Name })
	}
	before, after := named(c.before), named(c.after)
	if len(before) != len(after) {
		return nil
	}
	return after[slices.Index(before, was)]
}

// keepsFlows reports whether each edited script still moves money, to and from all that it did.
func (c *change) keepsFlows(ctx context.Context) bool {
	anyRun := &props.Property{Formula: props.True.Of()}
	was, now := c.editedScripts()
	for i := range was {
		before, after := c.before.Of[was[i].Unit], c.after.Of[now[i].Unit]
		if !repair.MovesMoney(ctx, after, anyRun) && repair.MovesMoney(ctx, before, anyRun) ||
			repair.DriesUp(ctx, before, after, anyRun) {
			return false
		}
	}
	return true
}

// keepsVerdicts reports whether none gets worse, or asks less than it did without need.
func (c *change) keepsVerdicts(ctx context.Context, aim aim, fix source.Fix) bool {
	hasSameKey := func(i, j int) bool { return c.before.verdicts[i].Key == c.after.verdicts[j].Key }
	for _, q := range c.before.questions {
		if slices.EqualFunc(c.before.places[q], c.after.places[q], hasSameKey) {
			continue
		}
		was := c.before.answer(ctx, q)
		isReworded := was.Property.Text() != c.after.verdicts[c.after.places[q][0]].Property.Text()
		if (fix.Weakens || isReworded) && !aim.mayWeaken(was, fix) {
			return false
		}
		if (holds(was) || couldBeEmptied(was) || isReworded) && isWorse(c.after.answer(ctx, q), was) {
			return false
		}
	}
	return true
}

// holds is true of a verdict that passes, or would if every script were read.
func holds(v engine.Verdict) bool { return v.Grade() == engine.Passed || v.IsPartial() && !v.Vacuous }

func isWorse(now, was engine.Verdict) bool {
	return holds(was) && !holds(now) || was.Grade() == engine.Passed && now.IsPartial() ||
		now.Vacuous && !was.Vacuous || couldBeEmptied(was) && !showsSomething(now)
}

// couldBeEmptied reports whether one more assumption could make the verdict
// vacuous or impossible, when it is not already.
func couldBeEmptied(v engine.Verdict) bool {
	if v.Property.Find {
		return v.Status() != prover.Impossible
	}
	return !v.IsInvariant && v.Property.Formula.Premise() != nil && !v.Vacuous
}

// showsSomething reports whether some input is known to meet the premise or the find.
func showsSomething(v engine.Verdict) bool {
	return v.Example != nil || v.Grade() == engine.Passed && len(v.Warnings) == 0
}

// keepsFindings reports whether the checks of the edited scripts are as free to speak as they were.
// Only a comment can silence one, so most scripts need no check.
func (c *change) keepsFindings(ctx context.Context) bool {
	was, now := c.editedScripts()
	if !slices.ContainsFunc(now, (*engine.Member).HasIgnores) {
		return true
	}
	after := ignored(c.after.Findings(ctx, now))
	return len(after) == 0 || addsNone(ignored(c.before.Findings(ctx, was)), after, kindOfFinding)
}

func kindOfFinding(f *engine.Finding) [2]string { return [2]string{f.ID, f.Script} }

// ignored gives the findings that comments silence.
func ignored(all []*engine.Finding) []*engine.Finding {
	return slices.DeleteFunc(slices.Clone(all), func(f *engine.Finding) bool { return f.Silenced != engine.ByComment })
}

// addsNoWarning reports whether each check that warns of a script did so before.
func addsNoWarning(before, after []*engine.Finding) bool {
	// A fault that repeats another script's is a note only while that one has the warning.
	warns := func(f *engine.Finding) bool { return f.Silenced == "" && (f.IsWarning() || f.Repeats) }
	return !slices.ContainsFunc(after, func(now *engine.Finding) bool {
		isAlike := func(was *engine.Finding) bool { return warns(was) && kindOfFinding(was) == kindOfFinding(now) }
		return warns(now) && !slices.ContainsFunc(before, isAlike)
	})
}

// keepsAudit reports whether the edited ledger has no new error, warning or open question, and loses no guarantee.
func (t *trial) keepsAudit(ctx context.Context) bool {
	before, after := t.audit, t.audited()
	if after == nil {
		return false
	}
	kindOf := func(u *engine.Undecided) [2]string {
		if u.Members == nil {
			return [2]string{u.Check}
		}
		return [2]string{u.Check, u.Members[0].Name}
	}
	had, has := engine.All[*engine.Finding](before), engine.All[*engine.Finding](after)
	return keepsInventory(engine.All[*engine.Listed](before), engine.All[*engine.Listed](after)) &&
		addsNoError(before.Errors(), after.Errors()) &&
		addsNone(engine.All[*engine.Undecided](before), engine.All[*engine.Undecided](after), kindOf) &&
		addsNoWarning(had, has) && addsNone(ignored(had), ignored(has), kindOfFinding) &&
		t.keepsGuarantees(ctx, after)
}

// keepsGuarantees proves again those that the edited ledger's audit does not list. It may only have
// put one in other words, or found a stronger one.
func (t *trial) keepsGuarantees(ctx context.Context, after *engine.Results) bool {
	var assumes []string
	var missing string
	listed := engine.All[*engine.Guarantee](after)
	for _, was := range engine.All[*engine.Guarantee](t.audit) {
		if !slices.ContainsFunc(listed, func(now *engine.Guarantee) bool { return now.Formula == was.Formula }) {
			assumes, missing = was.Assumes, missing+"invariant "+was.Name+": "+was.Formula+"\n"
		}
	}
	if missing == "" {
		return true
	}
	for _, formula := range assumes {
		missing += "assume " + formula + "\n"
	}
	again := t.load(after.Ledger.With(source.NewFile("<guarantees>", missing)))
	isLost := func(q question) bool {
		v := again.answer(ctx, q)
		return v.Status() != prover.Valid && !v.IsPartial()
	}
	hasErrors := source.HasErrors(again.Peek().Problems)
	return !hasErrors && again.questions != nil && !slices.ContainsFunc(again.questions, isLost)
}
