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

// Lost is a guarantee of the old ledger, with a history of the new one's scripts that breaks it.
type Lost struct {
	audit.Guarantee
	// Script is the last of the history.
	Script  string
	History *explain.Example
}

// ledger is the files whose scripts move the same money, each as it was and as it is.
type ledger [][2]*side

// subject is the scripts of one side, with some properties.
func (files ledger) subject(side int, lines []string) project.Subject {
	first := files[0][side]
	subject := project.Subject{
		Main: first.Path, Script: first.File, Config: first.Config,
		Props: source.NewFile("<guarantees>", strings.Join(lines, "\n")), Inferred: true,
	}
	for _, each := range files[1:] {
		subject.Imports = append(subject.Imports, project.Import{Path: each[side].Path, File: each[side].File, Config: each[side].Config, IsWhole: true})
	}
	return subject
}

// compareGuarantees proves each of the old ledger's guarantees of the new one, or breaks it.
func (l *Listing) compareGuarantees(ctx context.Context, e *engine.Engine, files ledger, options Options) {
	skip := func(why string) { l.Undecided = append(l.Undecided, "The guarantees were not compared, as "+why+".") }
	listings := append([]*Listing{l}, l.Files...)
	switch {
	case !slices.ContainsFunc(files, func(sides [2]*side) bool { return !sides[0].isEmpty() }),
		!slices.ContainsFunc(listings, func(l *Listing) bool { return slices.ContainsFunc(l.Scripts, Entry.mayBreakGuarantees) }):
		return
	case slices.ContainsFunc(listings, (*Listing).hasGaps):
		skip("some scripts were not")
		return
	}
	// Like the audit's, they rest on none of the user's assumptions.
	var lines []string
	if file, _ := options.parse(); file.Runtimes != nil {
		lines = []string{"runtime " + strings.Join(props.RuntimeNames(file.Runtimes), ", ")}
	}
	old := e.Load(files.subject(0, lines))
	if source.HasErrors(old.Peek().Problems) {
		skip("the old ledger has errors")
		return
	}
	had, err := old.Guarantees(ctx)
	if err != nil {
		skip(err.Error())
		return
	}
	for _, sentence := range had.Undecided {
		l.Undecided = append(l.Undecided, "In the old ledger: "+sentence)
	}
	if len(had.Guarantees) == 0 {
		return
	}
	has, err := e.Load(files.subject(1, lines)).Guarantees(ctx)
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
	check := e.Load(files.subject(1, lines))
	check.Prove(ctx, 0, func() {})
	for _, g := range open {
		l.judge(g, check.Peek().Verdicts)
	}
}

func (l *Listing) hasGaps() bool {
	return source.HasErrors(l.Problems) || slices.ContainsFunc(l.Scripts, func(e Entry) bool { return e.Status == Unchecked })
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
		l.Undecided = append(l.Undecided, fmt.Sprintf("Whether `%s` still holds was not decided, as %s.", g.Name, cmp.Or(why, "it could not be stated of the new ledger")))
	}
}
