package prover

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/term"
)

// Norm is one thing that is true of an ordinary input.
type Norm struct {
	Formula *props.Expr
	// breach completes "only when ...".
	breach string
}

// Norms say what an ordinary input is: different accounts, no @world among
// them, plain ids, and no negative amount or balance.
func (s *Session) Norms(formula *props.Expr) []Norm {
	var norms []Norm
	query := s.model().scene.NewQuery(nil, encode.Matching{})
	add := func(text, breach string) {
		if e := s.Read(text); e != nil && query.Formula(e) != term.True {
			norms = append(norms, Norm{e, breach})
		}
	}
	for _, id := range s.Spec.Env.Interpolated {
		add("$"+id+` matches "`+lang.SegmentRegex+`"`, "$"+id+" is not one plain segment of an account's name")
	}
	parties := s.Parties(formula)
	for i, a := range parties {
		if strings.Contains(a, "$") {
			for _, b := range slices.Concat(parties[i+1:], parties[:i]) {
				if !strings.Contains(b, "$") {
					add(a+" != "+b, a+" is "+b)
				} else if slices.Index(parties, b) > i {
					add(a+" != "+b, a+" and "+b+" are the same account")
				}
			}
			add(a+" != @world", a+" is @world")
		}
	}
	for _, amount := range s.Amounts() {
		add(amount+" >= 0", amount+" is negative")
	}
	for _, party := range parties {
		for _, balance := range s.Balances(party) {
			add(balance+" >= 0", party+" starts with a negative balance")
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
func (s *Session) mostOrdinary(ctx context.Context, goal Goal, norms []Norm, trial *Trial) (best *Trial, onlyWhen string) {
	breached := func(trial *Trial) []Norm {
		ev := s.Evaluator(trial)
		return slices.DeleteFunc(slices.Clone(norms), func(n Norm) bool { return ev.Evaluate(n.Formula).Is(true) })
	}
	first := breached(trial)
	if len(first) > 1 {
		tamed := s.tame(trial, s.Meeting(goal))
		if left := breached(tamed); len(left) < len(first) {
			trial, first = tamed, left
		}
	}
	if len(first) == 0 {
		return trial, ""
	}
	// The breached norms usually settle it, and are a far smaller question than all of them.
	mended := goal.And(Formulas(first)...)
	finding := s.Search(ctx, mended)
	if finding.None && len(first) == 1 {
		return trial, first[0].breach
	}
	if finding.Trial != nil {
		if tamed := s.tame(finding.Trial, s.Meeting(mended)); len(breached(tamed)) == 0 {
			return tamed, ""
		}
	}
	if !finding.None {
		if finding = s.Search(ctx, goal.And(Formulas(norms)...)); !finding.None {
			return cmp.Or(finding.Trial, trial), ""
		}
	}
	// Require one breached norm after another, until nothing is left.
	var required []Norm
	var seen []*Trial
	for next := trial; ; next = finding.Trial {
		seen = append(seen, next)
		broken := breached(next)
		if len(broken) < len(breached(trial)) {
			trial = next
		}
		if len(broken) == 0 {
			return trial, ""
		}
		required = append(required, broken[0])
		stricter := goal.And(Formulas(required)...)
		if finding = s.Search(ctx, stricter); finding.Trial == nil {
			break
		}
		finding.Trial = s.tame(finding.Trial, s.Meeting(stricter))
	}
	if !finding.None {
		return trial, ""
	}
	for i := len(required) - 2; i >= 0; i-- {
		without := slices.Delete(slices.Clone(required), i, i+1)
		if looser := goal.And(Formulas(without)...); !slices.ContainsFunc(seen, s.Meeting(looser)) && s.Search(ctx, looser).None {
			required = without
		}
	}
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
