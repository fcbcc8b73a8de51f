package explain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// Norm is one thing that is true of an ordinary input.
type Norm struct {
	Formula *props.Expr
	// breach completes "only when ...".
	breach string
	// apart marks one that keeps two accounts apart.
	apart bool
}

// maxBreaches is the most that a sentence lists.
const maxBreaches = 3

// Norms say what an ordinary input is: different accounts, no @world among
// them, plain ids, no colours, and no negative amount or balance.
func Norms(s *search.Session, formula *props.Expr) (norms []Norm) {
	add := func(e *props.Expr, breach string) {
		if s.Execution().Value(e).Num != term.True {
			norms = append(norms, Norm{e, breach, e.Op == props.Unequal})
		}
	}
	for _, name := range s.Spec.Interpolated {
		if id := (props.Input{Name: name, Type: s.Spec.Vars[name]}); id.Type == props.String || id.Type == props.Account {
			add(props.Matches.Of(id.Use(), props.Quoted(props.SegmentRegex)), "$"+name+" is not one plain segment of an account's name")
		}
	}
	for _, v := range s.Variables {
		if asset := v.Use(); (v.Type == script.TypeAsset || v.Type == script.TypeMonetary) && (v.Origin == nil || v.Meta() != nil) {
			if v.Type == script.TypeMonetary {
				asset = props.AssetOf.Of(asset)
			}
			add(props.Equal.Of(asset, props.Colored.Of(asset, props.Quoted(""))), v.Use().String()+" is in a colour, as USD_RED/2 is")
		}
	}
	parties := s.Parties(formula)
	for i, a := range parties {
		if !a.HasVariable() {
			continue
		}
		for _, b := range slices.Concat(parties[i+1:], parties[:i], []*props.Expr{props.World}) {
			if !b.HasVariable() {
				add(props.Unequal.Of(a, b), a.String()+" is "+b.String())
			} else if slices.Index(parties, b) > i && !props.IsHidden(a.String()+b.String()) {
				// The steps of `run any` may well be about the same accounts, so those have no such norm.
				add(props.Unequal.Of(a, b), a.String()+" and "+b.String()+" are the same account")
			}
		}
	}
	for _, amount := range s.Amounts() {
		add(props.AtLeast.Of(amount, props.Whole(0)), amount.String()+" is negative")
	}
	for _, party := range parties {
		for _, balance := range s.Balances(party) {
			add(props.AtLeast.Of(balance, props.Whole(0)), party.String()+" starts with a negative balance")
		}
	}
	return norms
}

// Formulas gives what norms require.
func Formulas(norms []Norm) []*props.Expr {
	formulas := make([]*props.Expr, len(norms))
	for i, norm := range norms {
		formulas[i] = norm.Formula
	}
	return formulas
}

// mostOrdinary finds an input that meets a goal and as many norms as it can. If
// some norms cannot all be kept, it says so in words that complete "only when".
func (s explainer) mostOrdinary(ctx context.Context, goal kernel.Goal, norms []Norm, trial *search.Trial) (best *search.Trial, onlyWhen string) {
	breached := func(trial *search.Trial) []Norm {
		ev := s.Evaluator(trial)
		return slices.DeleteFunc(slices.Clone(norms), func(n Norm) bool { return ev.Evaluate(n.Formula).Is(true) })
	}
	first := breached(trial)
	if len(first) > 1 {
		plainer := s.withoutOddities(ctx, trial, s.Meeting(goal))
		if left := breached(plainer); len(left) < len(first) {
			trial, first = plainer, left
		}
	}
	if len(first) == 0 {
		return trial, ""
	}
	// The breached norms usually settle it, and are a far smaller question than all of them.
	mended := goal.And(Formulas(first)...)
	answer := s.Search(ctx, mended)
	if answer.None() && len(first) == 1 {
		return trial, first[0].breach
	}
	var required []Norm
	seen, next := []*search.Trial{trial}, trial
	if answer.Trial != nil {
		if plainer := s.withoutOddities(ctx, answer.Trial, s.Meeting(mended)); len(breached(plainer)) == 0 {
			return plainer, ""
		} else if len(first) == 1 {
			required, next = first, plainer
		}
	}
	if !answer.None() {
		answer = s.Search(ctx, goal.And(Formulas(norms)...))
		if !answer.None() {
			return cmp.Or(answer.Trial, trial), ""
		}
	}
	// Require one breached norm after another, until nothing is left.
	for ; ; next = answer.Trial {
		seen = append(seen, next)
		broken := breached(next)
		if len(broken) < len(breached(trial)) {
			trial = next
		}
		if len(broken) == 0 {
			return trial, ""
		}
		if len(required) == maxBreaches {
			apart := slices.DeleteFunc(slices.Clone(norms), func(n Norm) bool { return !n.apart })
			if slices.ContainsFunc(seen, s.Meeting(goal.And(Formulas(apart)...))) || !s.Search(ctx, goal.And(Formulas(apart)...)).None() {
				return trial, "some name, amount or balance is unusual"
			}
			return trial, "two of its accounts are the same, or one is @world"
		}
		required = append(required, broken[0])
		stricter := goal.And(Formulas(required)...)
		answer = s.Search(ctx, stricter)
		if answer.Trial == nil {
			break
		}
		answer.Trial = s.withoutOddities(ctx, answer.Trial, s.Meeting(stricter))
	}
	if !answer.None() {
		return trial, ""
	}
	required = search.Fewest(required, func(fewer []Norm) bool {
		looser := goal.And(Formulas(fewer)...)
		return !slices.ContainsFunc(seen, s.Meeting(looser)) && s.Search(ctx, looser).None()
	})
	if broken := breached(trial); len(broken) > 1 || !slices.Contains(required, broken[0]) {
		others := slices.DeleteFunc(slices.Clone(norms), func(n Norm) bool { return n == required[0] })
		trial = cmp.Or(s.Search(ctx, goal.And(Formulas(others)...)).Trial, trial)
	}
	var breaches []string
	for _, norm := range required {
		if !slices.Contains(breaches, norm.breach) {
			breaches = append(breaches, norm.breach)
		}
	}
	return trial, strings.Join(breaches, ", or ")
}
