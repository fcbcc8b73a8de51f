// Package fix turns what would mend a verdict into edits, and proves each from the edited text.
package fix

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// fixKind is one way to mend a property.
type fixKind struct {
	// status is that of the verdicts that it is for.
	status prover.Status
	// propose yields candidates, best first. None is offered until it is verified.
	propose func(ctx context.Context, t target) iter.Seq[source.Fix]
	// most is how many are offered.
	most int
	// suits says which of those verdicts it is for.
	suits func(engine.Verdict) bool
}

func anyVerdict(engine.Verdict) bool    { return true }
func isUneven(v engine.Verdict) bool    { return !v.Split.IsEven() }
func ofProperty(v engine.Verdict) bool  { return !v.IsInvariant }
func ofAnyScript(v engine.Verdict) bool { return v.Unit.Script != nil }
func ofScript(v engine.Verdict) bool    { return !v.IsInvariant && v.Unit.Script != nil }

// target is a verdict to mend.
type target struct {
	engine.Verdict
	check   *engine.Check
	session *search.Session
}

// fixKinds starts with what gives up least: a unit of rounding or the very runs that were wrong, then
// what the script does, then some inputs, then some runtimes, and last the claim itself.
var fixKinds = []fixKind{
	{prover.Counterexample, shareFixes, 1, ofScript},
	{prover.Counterexample, guardFixes, 1, ofAnyScript},
	{prover.Counterexample, debtFixes, 1, ofAnyScript},
	{prover.Counterexample, labelFixes, 1, ofScript},
	{prover.Counterexample, sweepFixes, 1, ofProperty},
	{prover.Counterexample, limitFixes, 2, ofAnyScript},
	{prover.Counterexample, conditionFixes, 2 * maxConditions, anyVerdict},
	{prover.Counterexample, runtimeFixes, 2, isUneven},
	{prover.Counterexample, boundFixes, 1, ofProperty},
	{prover.Impossible, runtimeFixes, 2, isUneven},
	{prover.Unknown, hintFixes, 4, ofProperty},
	{prover.Unknown, scaleFixes, 1, anyVerdict},
}

// Find searches for edits that make a property pass, best first. Each was
// applied, parsed and proved. Each kind has twice a property's timeout.
// An edit of a script must spare the other subjects too.
func Find(ctx context.Context, c *engine.Check, verdict engine.Verdict, others ...project.Subject) (fixes []source.Fix, err error) {
	for _, kind := range fixKinds {
		if kind.status != verdict.Status() || verdict.Unit == nil || verdict.IsPartial() || !kind.suits(verdict) {
			continue
		}
		if err := c.Engine.Aside(ctx, 0, func(solver *kernel.Solver) error {
			fixes = append(fixes, kind.find(ctx, c.Open(solver), verdict, others)...)
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return fixes, ctx.Err()
}

func (kind fixKind) find(ctx context.Context, s *engine.Sessions, verdict engine.Verdict, others []project.Subject) (fixes []source.Fix) {
	t := target{verdict, s.Check, s.Of[verdict.Unit]}
	ctx, cancel := context.WithTimeout(ctx, 2*t.session.Timeout)
	defer cancel()
	t.Goal = s.GoalOf(ctx, verdict)
	if t.Goal == nil {
		return nil
	} else if t.IsInvariant {
		t.Goal = withoutSums(t.Goal)
	}
	for fix := range kind.propose(ctx, t) {
		if fix, ok := place(len(s.Scripts()), verdict.Unit.Runs, fix); ok && mends(ctx, s, t.Verdict, &fix) && spares(ctx, s.Engine, t.session.Solver, fix, others) {
			fixes = append(fixes, fix)
		}
		if len(fixes) == kind.most || ctx.Err() != nil {
			break
		}
	}
	return fixes
}

// place gives edits of the real files. The title names the script that they change, if it is one of several.
func place(among int, scripts engine.Scripts, fix source.Fix) (source.Fix, bool) {
	edited := slices.IndexFunc(scripts, func(m *engine.Member) bool { return m.File != nil && m.File.Text == fix.Edits[0].Span.File.Text })
	if edited >= 0 && among > 1 {
		fix.Title = "In " + scripts[edited].Name + ": " + fix.Title
	}
	return scripts.PlaceFix(fix)
}

// withoutSums drops the helpers of a step that sum over the ledger, since they make every search slow.
func withoutSums(step *props.Property) *props.Property {
	if step.Formula.Op != props.Implies || step.Formula.Invariant != "" {
		return step
	}
	held := props.Rewrite(step.Formula.Args[0], func(e *props.Expr) *props.Expr {
		switch {
		case e.Invariant == "":
			return nil
		case e.Invariant != step.Name && e.HasSum():
			return props.True.Of()
		}
		return e
	})
	return &props.Property{Decl: step.Decl, Formula: props.Implies.Of(held, step.Formula.Args[1])}
}

// mends reports whether the edited text proves the target and takes nothing
// away from the others. It adds to the title what else an edit of the script changes.
func mends(ctx context.Context, s *engine.Sessions, target engine.Verdict, fix *source.Fix) bool {
	before := s.Report()
	edited := s.Engine.Load(before.Edited(fix.Edits)).Open(s.Of[target.Unit].Solver)
	after := edited.Report()
	counterparts := make([]int, len(before.Verdicts))
	for i, was := range before.Verdicts {
		counterparts[i] = slices.IndexFunc(after.Verdicts, was.SameQuestion)
		if counterparts[i] < 0 {
			return false
		}
	}
	at := slices.IndexFunc(after.Verdicts, target.SameQuestion)
	if at < 0 || after.Verdicts[at].Unit == nil {
		return false
	}
	for i, verdict := range after.Verdicts {
		// What was left out for its contradictory assumptions stays out.
		if j := slices.Index(counterparts, i); j < 0 || before.Verdicts[j].Unit == nil {
			after.Verdicts[i].Unit = nil
		} else if verdict.Unit == nil {
			return false
		}
	}
	session, property := edited.Of[after.Verdicts[at].Unit], after.Verdicts[at].Property
	file := fix.Edits[0].Span.File
	editsScript := file != before.Props && !slices.Contains(before.Inline, file) && project.KindOf(file.Path) != project.ConfigFile
	// A sweep whose asset becomes a variable comes with what callers must pass, and does what it did for the old asset.
	isSweep := fix.Edits[len(fix.Edits)-1].Span.File != file
	if editsScript && !isSweep {
		fine := target.Goal.Formula
		if target.IsInvariant {
			// A ledger on which an invariant does not hold is not one to keep working.
			property, fine = target.Goal, props.And.Of(fine.Args...)
		}
		// A bare search refutes most edits on a sample, with no example to shrink.
		if runsOnLess(s.Scripts(), edited.Scripts()) || !session.Search(ctx, kernel.GoalOf(property)).None() {
			return false
		}
		harmless, changes := repair.SideEffects(ctx, s.Of[target.Unit], session, fine)
		if !harmless || repair.DriesUp(ctx, s.Of[target.Unit], session, target.Goal) {
			return false
		} else if changes != "" {
			fix.Title += " (this also changes " + changes + " in runs that were fine)"
		}
	}
	result := edited.Decide(ctx, after.Verdicts, at)
	if result.Grade() != engine.Passed && !result.IsPartial() || len(result.Warnings) > 0 ||
		editsScript && !repair.MovesMoney(ctx, session, property) || !stillRuns(ctx, s, edited) {
		return false
	}
	for i, j := range counterparts {
		if j == at || before.Verdicts[i].Unit == nil || before.Verdicts[i].Key == after.Verdicts[j].Key {
			continue
		}
		was := s.Decide(ctx, before.Verdicts, i)
		reworded := was.Property.Text() != after.Verdicts[j].Property.Text()
		// One script's fault is no reason to ask less of the others. A hint for a proof asks no less.
		if was.Grade() != engine.Failed && (fix.Weakens || reworded && target.Status() != prover.Unknown) {
			return false
		}
		if (was.Grade() == engine.Passed || couldBeEmptied(was) || reworded) && isWorse(edited.Decide(ctx, after.Verdicts, j), was) {
			return false
		}
	}
	return ctx.Err() == nil
}

// spares reports whether all that passed in some subjects still does, if a fix edits a script of theirs.
func spares(ctx context.Context, e *engine.Engine, solver *kernel.Solver, fix source.Fix, subjects []project.Subject) bool {
	for _, subject := range subjects {
		changed := subject.Edited(fix.Edits)
		if changed.SameTexts(subject) {
			continue
		}
		s, edited := e.Load(subject).Open(solver), e.Load(changed).Open(solver)
		before, after := s.Report().Verdicts, edited.Report().Verdicts
		for i, was := range before {
			j := slices.IndexFunc(after, was.SameQuestion)
			if was.Unit == nil || j >= 0 && after[j].Key == was.Key {
				continue
			}
			if was = s.Decide(ctx, before, i); was.Grade() == engine.Passed && (j < 0 || after[j].Unit == nil || isWorse(edited.Decide(ctx, after, j), was)) {
				return false
			}
		}
		if runsOnLess(s.Scripts(), edited.Scripts()) || !stillRuns(ctx, s, edited) {
			return false
		}
	}
	return ctx.Err() == nil
}

// runsOnLess reports whether an edit takes a script off a runtime, or makes it need another feature.
func runsOnLess(before, after engine.Scripts) bool {
	return !slices.EqualFunc(before, after, func(was, now *engine.Member) bool {
		return was.Program == nil || now.Program != nil && slices.Equal(engine.InOrder(was.Program.Runtimes, now.Program.Runtimes), now.Program.Runtimes) &&
			len(now.Program.MissingFeatures(now.Program.Runtimes...)) <= len(was.Program.MissingFeatures(was.Program.Runtimes...))
	})
}

// stillRuns reports whether each unit that an edit changed can succeed if it could before.
func stillRuns(ctx context.Context, s, edited *engine.Sessions) bool {
	for _, was := range s.Units {
		i := slices.IndexFunc(edited.Units, func(u *engine.Unit) bool { return u.Name == was.Name && u.Variant() == was.Variant() })
		if i < 0 {
			return false
		}
		if edited.Units[i].Key == was.Key {
			continue
		}
		before, after := s.Survey(ctx, was), edited.Survey(ctx, edited.Units[i])
		if len(before.Conflict) == 0 && (len(after.Conflict) > 0 || len(after.Warnings) > 0 ||
			before.Success == prover.Reachable && after.Success != prover.Reachable) {
			return false
		}
	}
	return true
}

func isWorse(now, was engine.Verdict) bool {
	return was.Grade() == engine.Passed && now.Grade() != engine.Passed || now.Vacuous && !was.Vacuous || couldBeEmptied(was) && !showsSomething(now)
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

func shareFixes(ctx context.Context, t target) iter.Seq[source.Fix] {
	return slices.Values(repair.Reorderings(ctx, t.session, t.Example))
}

func guardFixes(_ context.Context, t target) iter.Seq[source.Fix] {
	return slices.Values(repair.Guards(t.session))
}

func debtFixes(_ context.Context, t target) iter.Seq[source.Fix] {
	return slices.Values(repair.Overpayments(t.session.Program.Script, t.Goal))
}

func labelFixes(_ context.Context, t target) iter.Seq[source.Fix] {
	return slices.Values(repair.Labels(t.session.Program.Script, t.Goal))
}

// sweepFixes make a sweep's asset a variable, which callers are to set to an asset that the property can name.
func sweepFixes(_ context.Context, t target) iter.Seq[source.Fix] {
	return func(yield func(source.Fix) bool) {
		for _, m := range t.Unit.Runs {
			for _, send := range m.Program.Script.Statements {
				sweep, variable, ok := repair.AnyAsset(m.Program.Script, send)
				if !ok {
					continue
				}
				for _, asset := range slices.DeleteFunc(slices.Clone(t.Unit.Spec.Assets), func(e *props.Expr) bool { return !e.HasVariable() }) {
					condition := props.Equal.Of(props.Input{Name: variable[1:], Type: props.Asset}.Use(), asset)
					for _, required := range t.assumeFixes(condition) {
						if !yield(source.Fix{Title: sweep.Title + ", which must be " + asset.String(), Edits: slices.Concat(sweep.Edits, required.Edits)}) {
							return
						}
					}
				}
			}
		}
	}
}

func boundFixes(ctx context.Context, t target) iter.Seq[source.Fix] {
	return repair.Bounds(ctx, t.session, t.Property)
}

func limitFixes(ctx context.Context, t target) iter.Seq[source.Fix] {
	return slices.Values(repair.Limits(ctx, t.session, t.Goal, t.Example))
}
