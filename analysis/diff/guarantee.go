package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/source"
)

// Lost is a guarantee of the old file, with a history of the new one's scripts that breaks it.
type Lost struct {
	audit.Guarantee
	// Script is the last of the history.
	Script  string
	History *explain.Example
}

// compareGuarantees proves each of the old file's guarantees of the new one, or breaks it.
func (l *Listing) compareGuarantees(ctx context.Context, e *engine.Engine, sides [2]*side, file *props.File) {
	skip := func(why string) { l.Undecided = append(l.Undecided, "The guarantees were not compared, as "+why+".") }
	if source.HasErrors(l.Problems) || slices.ContainsFunc(l.Scripts, func(e Entry) bool { return e.Status == Unchecked }) {
		skip("some scripts were not")
		return
	}
	// Like the audit's, they rest on none of the user's assumptions.
	var lines []string
	if file.Runtimes != nil {
		lines = []string{"runtime " + strings.Join(props.RuntimeNames(file.Runtimes), ", ")}
	}
	load := func(s *side) *engine.Check {
		return e.Load(project.Subject{Main: s.Path, Script: s.File, Config: s.Config, Props: source.NewFile("<guarantees>", strings.Join(lines, "\n"))})
	}
	old := load(sides[0])
	if source.HasErrors(old.Peek().Problems) {
		skip("the old file has errors")
		return
	}
	had, err := old.Guarantees(ctx)
	if err != nil {
		skip(err.Error())
		return
	}
	for _, sentence := range had.Undecided {
		l.Undecided = append(l.Undecided, "In the old file: "+sentence)
	}
	if len(had.Guarantees) == 0 {
		return
	}
	has, err := load(sides[1]).Guarantees(ctx)
	if err != nil {
		skip(err.Error())
		return
	}
	open := slices.DeleteFunc(slices.Clone(had.Guarantees), func(g audit.Guarantee) bool {
		return slices.ContainsFunc(has.Guarantees, func(other audit.Guarantee) bool { return other.Formula == g.Formula })
	})
	if len(open) == 0 {
		return
	}
	for _, assumption := range has.Assumptions {
		lines = append(lines, "assume "+assumption)
	}
	for _, g := range open {
		lines = append(lines, "invariant "+g.Name+": "+g.Formula)
	}
	check := load(sides[1])
	check.Prove(ctx, 0, func() {})
	for _, g := range open {
		l.judge(g, check.Peek().Verdicts)
	}
}

// judge calls a guarantee lost only with a history from the empty ledger. Any other counterexample may start where no ledger can get.
func (l *Listing) judge(g audit.Guarantee, verdicts []engine.Verdict) {
	proved, why := false, ""
	for _, v := range verdicts {
		switch {
		case v.Property.Name != g.Name:
		case v.Example != nil && v.Example.Note == invariant.FromEmpty:
			l.Lost = append(l.Lost, Lost{g, v.Script, v.Example})
			return
		case v.Proof.Holds():
			proved = true
		default:
			why = cmp.Or(why, v.Reason, v.Script+" is not proved to keep it, and no history was found that breaks it")
		}
	}
	if !proved || why != "" {
		l.Undecided = append(l.Undecided, fmt.Sprintf("Whether `%s` still holds was not decided, as %s.", g.Name, cmp.Or(why, "it could not be stated of the new file")))
	}
}
