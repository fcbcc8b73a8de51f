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

// Find searches for edits that make a property pass, best first. Each was applied, parsed and proved,
// for the other subjects that it touches too. Each kind has twice a property's timeout.
func Find(
	ctx context.Context, c *engine.Check, verdict engine.Verdict, others ...project.Subject,
) (fixes []source.Fix, err error) {
	for _, kind := range fixKinds {
		if kind.status != verdict.Status() || verdict.Unit == nil || verdict.IsPartial() || !kind.suits(verdict) {
			continue
		}
		if err := c.Engine.Aside(ctx, 0, func(solver *kernel.Solver) error {
			fixes = append(fixes, kind.find(ctx, gateOfCheck(c, solver, others...), verdict)...)
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return fixes, ctx.Err()
}

// find takes candidates from each variant that has the fault, since only that of the worst may do for all.
func (kind fixKind) find(ctx context.Context, g *gate, verdict engine.Verdict) (fixes []source.Fix) {
	own := g.before[0]
	ctx, cancel := context.WithTimeout(ctx, 2*own.Of[verdict.Unit].Timeout)
	defer cancel()
	variants := targetsOf(ctx, own, verdict)
	var tried []source.Fix
	for _, t := range variants {
		if t.Status() != kind.status || !kind.suits(t.Verdict) {
			continue
		}
		for fix := range kind.propose(ctx, t) {
			fix, isPlaced := place(len(own.Listed()), t.Unit.Runs, fix)
			isSame := func(other source.Fix) bool { return slices.Equal(other.Edits, fix.Edits) }
			if isPlaced && !slices.ContainsFunc(tried, isSame) {
				if tried = append(tried, fix); g.admits(ctx, verdictAim{variants, t}, &fix) {
					fixes = append(fixes, fix)
				}
			}
			if len(fixes) == kind.most || ctx.Err() != nil {
				return fixes
			}
		}
	}
	return fixes
}

// targetsOf gives a verdict for each variant of its script, or none if a goal is not known.
func targetsOf(ctx context.Context, own *version, verdict engine.Verdict) (variants []target) {
	for _, i := range own.places[questionOf(verdict)] {
		t := target{verdict, own.Check, own.Of[own.verdicts[i].Unit]}
		if own.verdicts[i].Unit != verdict.Unit {
			t.Verdict = own.Decide(ctx, own.verdicts, i)
		}
		if t.Goal = own.GoalOf(ctx, t.Verdict); t.Goal == nil {
			return nil
		} else if t.IsInvariant {
			t.Goal = withoutSums(t.Goal)
		}
		variants = append(variants, t)
	}
	return variants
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
