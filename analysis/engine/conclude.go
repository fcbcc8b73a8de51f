package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

// Results gives what is known so far, for the caller to mark.
func (r *Report) Results() *Results {
	results := &Results{
		Path: r.Path(), Files: r.Paths(), Subject: r.Subject, Runtimes: r.Runtimes, Accounts: r.Accounts, Assets: r.Assets,
		Survey: r.Survey, Transient: r.Transient(), Coverage: r.coverage,
	}
	results.Coverage.hasGaps = r.coverage.hasGaps || !r.Done || source.HasErrors(r.Problems)
	results.With(r.Problems...)
	for _, listed := range r.scripts {
		results.List = append(results.List, &listed)
	}
	for _, f := range slices.Concat(r.Findings, r.Silenced) {
		results.List = append(results.List, &f)
	}
	verdicts := acrossVariants(r.Verdicts)
	wordPartial(verdicts)
	verdicts = append(verdicts, r.Unchecked...)
	for i := range verdicts {
		results.List = append(results.List, &verdicts[i])
		results.Coverage.hasGaps = results.Coverage.hasGaps || verdicts[i].Grade() == Refused
	}
	for _, assumption := range assumptionsOf(verdicts) {
		results.List = append(results.List, assumption)
	}
	return results
}

// acrossVariants gives one verdict for all the texts that code can make of a script.
func acrossVariants(all []Verdict) []Verdict {
	if !slices.ContainsFunc(all, func(v Verdict) bool { return v.Variant != "" }) {
		return slices.Clone(all)
	}
	var verdicts []Verdict
	places := map[string]int{}
	for _, v := range all {
		if at, seen := places[v.Name]; !seen || v.Variant == "" {
			places[v.Name], verdicts = len(verdicts), append(verdicts, v)
		} else if v.weight() > verdicts[at].weight() {
			verdicts[at] = v
		}
	}
	return verdicts
}

// weight says which variant's verdict stands for all. One example settles either kind of property,
// a proof needs every variant, and a premise need only be met in one.
func (v Verdict) weight() int {
	isProved := v.Result.Status() == prover.Valid || v.Status() == prover.Impossible
	switch {
	case v.Grade() == Refused:
		return 6
	case v.Status() == prover.Counterexample || v.Status() == prover.Witness:
		return 5
	case v.IsPending():
		return 4
	case !isProved:
		return 3
	case len(v.WithUnprovedSteps()) > 1:
		return 2
	case !v.Vacuous:
		return 1
	}
	return 0
}

// wordPartial says how far each invariant is proved that some script could not be held against.
func wordPartial(verdicts []Verdict) {
	if !slices.ContainsFunc(verdicts, Verdict.IsPartial) {
		return
	}
	read, isOpen := map[*props.Property]int{}, map[*props.Property]bool{}
	for _, v := range verdicts {
		if v.IsInvariant && v.Unit != nil {
			isOpen[v.Property] = isOpen[v.Property] || !v.IsPartial()
			if v.Script != "" {
				read[v.Property]++
			}
		}
	}
	for i, v := range verdicts {
		switch {
		case v.IsPartial() && isOpen[v.Property]:
			verdicts[i].Reason = "this step is proved, but not every script was read"
		case v.IsPartial():
			verdicts[i].Reason = "it " + holdsFor(read[v.Property])
		case v.IsInvariant && v.Unit == nil && !isOpen[v.Property] && read[v.Property] > 0:
			verdicts[i].Reason += ", which " + holdsFor(read[v.Property])
		}
	}
}

func holdsFor(read int) string {
	if read == 1 {
		return "holds for the 1 script that was read"
	}
	return fmt.Sprintf("holds for the %d scripts that were read", read)
}

func withoutStop(sentence string) string { return strings.TrimSuffix(sentence, ".") }

func assumptionsOf(verdicts []Verdict) (all []*Assumption) {
	byPlace := map[source.Span]*Assumption{}
	for _, v := range verdicts {
		for _, assumed := range v.assumptions() {
			if byPlace[assumed.Span] == nil {
				byPlace[assumed.Span] = &Assumption{Span: assumed.Span, Formula: assumed.Formula.String()}
				all = append(all, byPlace[assumed.Span])
			}
			byPlace[assumed.Span].Verdicts = append(byPlace[assumed.Span].Verdicts, v.Name)
		}
	}
	slices.SortFunc(all, func(a, b *Assumption) int { return a.Start - b.Start })
	return all
}

// assumptions gives those that a valid verdict rests on, as they are written.
func (v Verdict) assumptions() []*props.Assumption {
	if v.Unit == nil || v.Status() != prover.Valid {
		return nil
	}
	return v.Unit.assumed
}

// Assumes gives the formulas that a valid verdict takes for granted.
func (v Verdict) Assumes() (formulas []string) {
	for _, assumed := range v.assumptions() {
		formulas = append(formulas, assumed.Formula.String())
	}
	return formulas
}
