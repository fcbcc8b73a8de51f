package fix

import (
	"context"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/source"
)

// verdictAim is a verdict of the gate's first subject, which must pass in every variant.
type verdictAim struct {
	// variants has a target for each. proposer is the one that the fix was made for.
	variants []target
	proposer target
}

func (a verdictAim) isMet(ctx context.Context, t *trial) bool {
	c, q := t.change(0), questionOf(a.proposer.Verdict)
	if c == nil || !c.asksTheSame() || c.after.places[q] == nil {
		return false
	}
	if was, _ := c.editedScripts(); was != nil && !a.keepsFineRuns(ctx, c, t.fix) {
		return false
	}
	now := c.after.answer(ctx, q)
	return holds(now) && len(now.Warnings) == 0
}

// keepsFineRuns holds an edit of a script to the runs that the property is about.
// It adds to the title what the edit may change in those that met the property.
func (a verdictAim) keepsFineRuns(ctx context.Context, c *change, fix *source.Fix) bool {
	t := a.proposer
	at := slices.IndexFunc(a.variants, func(each target) bool { return each.Unit == t.Unit })
	now := c.after.verdicts[c.after.places[questionOf(t.Verdict)][at]]
	session, property := c.after.Of[now.Unit], now.Property
	if t.IsInvariant {
		property = t.Goal
	}
	// A sweep whose asset becomes a variable comes with what callers must pass, and does what it did for the old asset.
	if isSweep := fix.Edits[len(fix.Edits)-1].Span.File != fix.Edits[0].Span.File; isSweep {
		return repair.MovesMoney(ctx, session, property)
	}
	// A bare search refutes most edits on a sample, with no example to shrink.
	if !session.Search(ctx, kernel.GoalOf(property)).None() {
		return false
	}
	changed := ""
	for _, each := range a.variants {
		edited := c.counterpart(each.Unit)
		if edited.Key == each.Unit.Key {
			continue
		}
		harmless, changes := repair.SideEffects(ctx, each.session, c.after.Of[edited], each.fine())
		if !harmless {
			return false
		} else if changed == "" || changes == repair.ChangesAmounts {
			changed = changes
		}
	}
	if changed != "" {
		fix.Title += " (this also changes " + changed + " in runs that were fine)"
	}
	return !repair.DriesUp(ctx, t.session, session, t.Goal) && repair.MovesMoney(ctx, session, property)
}

// fine is true of the runs that must keep working. One from a ledger that breaks an invariant need not.
func (t target) fine() *props.Expr {
	if t.IsInvariant {
		return props.And.Of(t.Goal.Formula.Args...)
	}
	return t.Goal.Formula
}

// One script's fault is no reason to ask less of the others. A hint for a proof asks no less.
func (a verdictAim) mayWeaken(verdict engine.Verdict, fix source.Fix) bool {
	return verdict.Grade() == engine.Failed || !fix.Weakens && a.proposer.Status() == prover.Unknown
}

// findingAim is a finding of the gate's audit.
type findingAim struct{ engine.Finding }

func (a findingAim) isMet(_ context.Context, t *trial) bool {
	// An audit costs far more than loading the subjects.
	if !t.always((*change).asksTheSame) || t.audited() == nil {
		return false
	}
	return !slices.ContainsFunc(engine.All[*engine.Finding](t.audited()), func(now *engine.Finding) bool {
		isSame := now.Script == a.Script && (now.Span.Text() == a.Span.Text() || slices.Equal(now.Families, a.Families))
		return now.Check == a.Check && now.Silenced == "" && (isSame || a.IsLedgerWide())
	})
}

func (findingAim) mayWeaken(engine.Verdict, source.Fix) bool { return false }
