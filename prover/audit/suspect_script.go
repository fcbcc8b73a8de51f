package audit

import (
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// These are the suspicions that one script's own text raises.

var zero, commits = props.Whole(0), props.Success.Of()

func where(formulas ...*props.Expr) func(history.Turn) []*props.Expr {
	return func(call history.Turn) []*props.Expr { return call.Of(formulas...) }
}

func saying(message string) func(string) string { return func(string) string { return message } }

func (l *leg) quoted() string { return "`" + l.account.String() + "`" }

// suspect starts a suspicion about a leg.
func (l *leg) suspect(check, cause string) *suspicion {
	s := &suspicion{check: check, cause: cause, at: l.node, in: l.send.in, caller: l.send.in}
	if l.family != nil {
		s.families = []*family{l.family}
	}
	return s
}

// moves is true when the run commits and one of some legs moves money.
func moves(call history.Turn, legs ...*leg) *props.Expr {
	run := call.Run()
	var ways []*term.Term
	for _, l := range legs {
		if clause, reached := run.Clause(l.node); reached {
			ways = append(ways, run.Moves(clause))
		}
	}
	return search.Modelled(term.Or(ways...))
}

// atMost says that some amounts together are no more than another. It gives nil if one has no name.
func (t *template) atMost(small []script.Expr, large script.Expr) *props.Expr {
	var parts []*props.Expr
	for _, each := range small {
		parts = append(parts, t.Amount(each))
	}
	if slices.Contains(parts, nil) || t.Amount(large) == nil {
		return nil
	}
	return props.AtMost.Of(props.Plus.Chain(parts), t.Amount(large))
}

// passed gives the amount that a caller passes as an expression, or nil if that is anything else.
func (t *template) passed(e script.Expr) *props.Expr {
	amount := t.Amount(e)
	if amount != nil && amount.Kind == props.Variable && !slices.Contains(t.Env.Computed, amount.Name) {
		return amount
	}
	return nil
}

// passThroughs are about an account that the script pays into and then draws on.
func (t *template) passThroughs() (found []*suspicion) {
	for _, l := range t.legs {
		in := l.inflow()
		if in == nil || !l.isBounded() || !l.isNamed() || !in.isNamed() || l.send.amount == nil ||
			len(in.send.destinations) == 1 && in.send.Sent.Text() == l.send.Sent.Text() {
			continue
		}
		sameAsset := props.Equal.Of(l.send.asset, in.send.asset)
		if l.send.asset.Kind == props.AssetName && in.send.asset.Kind == props.AssetName &&
			!l.send.asset.Is(in.send.asset) {
			continue
		}
		beyond := l.suspect("draws-beyond-transfer", "through "+l.quoted())
		sent, received := l.atom(props.Sent), l.atom(props.Received)
		beyond.goal = where(commits, sameAsset, props.Greater.Of(received, zero), props.Greater.Of(sent, received))
		beyond.says = saying("the script can take more out of " + l.quoted() +
			" than it has just put in, and so spend what was there before")
		starved := l.suspect("self-starved", beyond.cause)
		starved.goal = func(call history.Turn) []*props.Expr {
			return append(call.Of(sameAsset, props.AtLeast.Of(l.atom(props.Before), zero)), starves(call, l.send))
		}
		starved.says = saying("the script can put less into " + l.quoted() +
			" than it then takes out, and the whole transaction then fails")
		small, large, alike := slices.Clone(in.after), in.send.Sent.Value, []*props.Expr{}
		for _, draw := range t.legs {
			if draw.isSource() && draw.isNamed() && draw.send.amount != nil && draw.inflow() == in {
				if small = append(small, draw.send.Sent.Value); !draw.send.asset.Is(in.send.asset) {
					alike = append(alike, props.Equal.Of(draw.send.asset, in.send.asset))
				}
			}
		}
		if enough := t.atMost(small, large); enough != nil && !in.shared && in.limit == nil && !in.send.Sent.All {
			beyond.conditions = []*props.Expr{props.And.Chain(append([]*props.Expr{enough}, alike...))}
			beyond.mends = t.guard(small, large)
			starved.conditions = beyond.conditions
		}
		// An amount that the script works out is meant to be there.
		if t.passed(l.send.Sent.Value) == nil {
			beyond, starved = starved, beyond
		}
		found = append(found, beyond, starved)
	}
	return found
}

// starves is true when the first thing to go wrong is that a send lacks funds.
func starves(call history.Turn, at *send) *props.Expr {
	var ways []*term.Term
	passed := term.True
	for _, failure := range call.Run().Failures {
		if failure.Kind == props.MissingFunds && failure.Span.File != nil && at.Covers(failure.Span.Start) {
			ways = append(ways, term.And(passed, failure.Condition))
		}
		passed = term.And(passed, term.Not(failure.Condition))
	}
	return search.Modelled(term.Or(ways...))
}

// limitWords are in the name of a cap that is meant as no more than that.
const limitWords = "cap limit max maximum ceiling threshold"

// clamps are about a cap that the caller passes as an amount to book.
func (t *template) clamps() (found []*suspicion) {
	for _, l := range t.legs {
		asked := t.passed(l.limit)
		if asked == nil || !l.isNamed() || isCalled(asked.Name, limitWords) {
			continue
		}
		s, booked := l.suspect("amount-clamped", "clamp"), l.atom(props.Received)
		s.says = saying(fmt.Sprintf("a run can commit and pay %s less than the `%s` that was passed",
			l.quoted(), asked))
		if l.isSource() {
			// Beside other sources, or with an overdraft limit, it says how much to try.
			booked, s.asked = l.atom(props.Sent), !l.send.Sent.All || l.overdraws() || isCalled(t.title(), "partial")
			s.says = saying(fmt.Sprintf("a run can commit and take less from %s than the `%s` that was passed",
				l.quoted(), asked))
		}
		s.goal = where(commits, props.Less.Of(booked, asked))
		// The condition covers all the caps beside it.
		caps := []script.Expr{l.limit}
		for _, other := range slices.Concat(l.send.sources, l.send.destinations) {
			own := append(slices.Clone(other.after), other.limit)
			isBeside := other.isSource() == l.isSource() && other.limit != nil
			if isBeside && len(own) > len(caps) && slices.Contains(own, l.limit) {
				caps = own
			}
		}
		if fit := t.atMost(caps, l.send.Sent.Value); fit != nil && l.send.amount != nil {
			s.conditions, s.mends = []*props.Expr{fit}, t.guard(caps, l.send.Sent.Value)
		}
		found = append(found, s)
	}
	return found
}

// unbooked are about an amount that the script takes, and at most writes in metadata.
func (t *template) unbooked() (found []*suspicion) {
	booked := map[*script.VarDecl]bool{}
	t.Script.Inspect(func(node script.Node) bool {
		if use, ok := node.(*script.Variable); ok {
			booked[use.Decl] = true
		}
		call, isCall := node.(*script.Call)
		return !isCall || !script.Builtins[call.Name].Statement
	})
	for _, decl := range t.Script.Vars {
		isAmount := decl.Type == script.TypeMonetary ||
			decl.Type == script.TypeNumber && isCalled(decl.Name, "amount fee")
		if booked[decl] || decl.Origin != nil || t.sends == nil || !isAmount {
			continue
		}
		found = append(found, &suspicion{
			check: "amount-clamped", cause: "unbooked", at: decl, in: t, caller: t, asked: true,
			goal: where(commits, props.Greater.Of(props.Input{Name: decl.Name, Type: props.Int}.Use(), zero)),
			says: saying("a run commits, and the `$" + decl.Name +
				"` that was passed has no bearing on what is booked"),
		})
	}
	return found
}

// unbackedLegs are about a send that needs no funds, beside others that spend what was there.
func (t *template) unbackedLegs() (found []*suspicion) {
	var funded []*leg
	var amounts []*props.Expr
	for _, each := range t.sends {
		needsNoFunds := func(l *leg) bool { return !l.isBounded() || l.inflow() != nil || !l.isNamed() }
		if each.sources != nil && !slices.ContainsFunc(each.sources, needsNoFunds) {
			funded = append(funded, each.sources...)
			if amount := t.passed(each.Sent.Value); amount != nil && !each.Sent.All {
				amounts = append(amounts, props.Greater.Of(amount, zero))
			}
		}
	}
	for _, each := range t.sends {
		// What is booked as a cost is not paid for by the leg beside it.
		if funded == nil || len(each.sources) != 1 || !each.sources[0].overdraws() || !each.sources[0].isNamed() ||
			isCalled(each.sources[0].quoted(), "expense cost") {
			continue
		}
		l := each.sources[0]
		s := l.suspect("unbacked-leg", "unbacked")
		s.goal = func(call history.Turn) []*props.Expr {
			return []*props.Expr{moves(call, l), props.Not.Of(moves(call, funded...))}
		}
		s.says = saying(l.quoted() + " can pay out with no funds while nothing is taken from " + funded[0].quoted())
		s.conditions = amounts
		found = append(found, s)
	}
	return found
}

func (t *template) quoted() string { return "`" + t.name + "`" }
