package engine

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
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
	results.List = append(results.List, assumptionsOf(verdicts)...)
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

// assumed gathers assumptions by their places.
type assumed map[source.Span]*Assumption

func (a assumed) at(place source.Span, formula string) *Assumption {
	if a[place] == nil {
		a[place] = &Assumption{Span: place, Formula: formula}
	}
	return a[place]
}

func (a assumed) inOrder() (all []Result) {
	byPlace := func(x, y source.Span) int { return cmp.Or(cmp.Compare(x.File.Path, y.File.Path), x.Start-y.Start) }
	for _, place := range slices.SortedFunc(maps.Keys(a), byPlace) {
		all = append(all, a[place])
	}
	return all
}

func assumptionsOf(verdicts []Verdict) []Result {
	all := assumed{}
	for _, v := range verdicts {
		for place, formula := range v.assumptions() {
			each := all.at(place, formula)
			each.Verdicts = append(each.Verdicts, v.Name)
		}
	}
	return all.inOrder()
}

// assumptions gives those that a valid verdict rests on, as they are written. To leave a script out of an invariant is one.
func (v Verdict) assumptions() iter.Seq2[source.Span, string] {
	return func(yield func(source.Span, string) bool) {
		if v.Unit == nil || v.Status() != prover.Valid {
			return
		}
		for _, each := range v.Unit.assumed {
			if !yield(each.Span, each.Formula.String()) {
				return
			}
		}
		if v.except != "" {
			yield(v.Property.Span, v.except)
		}
	}
}

// Assumes gives the formulas that a valid verdict takes for granted.
func (v Verdict) Assumes() (formulas []string) {
	for _, formula := range v.assumptions() {
		formulas = append(formulas, formula)
	}
	return formulas
}
