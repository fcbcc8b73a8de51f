package repair

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

// candidates lists the conditions that a missing one may be made of. Of two
// that keep the same samples, the earlier is the weaker or the more readable.
func candidates(ctx context.Context, session *prover.Session, property *props.Property) []*props.Expr {
	env := session.Spec.Env
	norms := prover.Formulas(session.Norms(property.Formula))
	var texts []string
	// A property about the outcome is not mended by assuming the outcome.
	if !props.Contains(conclusion(property), func(e *props.Expr) bool {
		return e.Kind == props.Builtin && (e.Name == "success" || e.Name == "fails")
	}) {
		texts = append(texts, "success")
	}
	texts = append(texts, pairs(prefixed(env.Interpolated), " != ")...)
	texts = append(texts, "plain_ids")
	for _, norm := range norms {
		texts = append(texts, norm.String())
	}
	texts = append(texts, "distinct_accounts")
	texts = append(texts, pairs(env.Assets[:min(4, len(env.Assets))], " == ", " != ")...)
	texts = append(texts, noNegativeBalance(session)...)
	texts = append(texts, quantities(ctx, session, property, norms)...)
	texts = append(texts, session.MetadataConditions()...)
	texts = append(texts, noNegativeFunction(session, property)...)

	var formulas []*props.Expr
	for i, text := range texts {
		if formula := session.Read(text); formula != nil && !slices.Contains(texts[:i], text) && !session.MayHide(property, formula) {
			formulas = append(formulas, formula)
		}
	}
	return formulas
}

func conclusion(property *props.Property) *props.Expr {
	_, body := property.Formula.Outermost()
	for body = body.Unalias(); body.Kind == props.Operator && body.Name == "=>"; {
		body = body.Args[1].Unalias()
	}
	return body
}

func prefixed(names []string) []string {
	variables := make([]string, len(names))
	for i, name := range names {
		variables[i] = "$" + name
	}
	return variables
}

func pairs(sides []string, operators ...string) []string {
	var texts []string
	for i, a := range sides[:min(8, len(sides))] {
		for _, b := range sides[i+1 : min(8, len(sides))] {
			for _, operator := range operators {
				if strings.Contains(a+b, "$") {
					texts = append(texts, a+operator+b)
				}
			}
		}
	}
	return texts
}

func noNegativeBalance(session *prover.Session) []string {
	account, asset := session.Spec.FreshName("a"), session.Spec.FreshName("x")
	binders, balance := account+" in accounts", "before("+account+")"
	if session.Spec.Env.DefaultAsset == "" {
		binders, balance = binders+", "+asset+" in assets", "before("+account+", "+asset+")"
	}
	return []string{"forall " + binders + ": " + account + " != @world => " + balance + " >= 0"}
}

// noNegativeFunction says of each function of one int that the property uses that it is never negative.
func noNegativeFunction(session *prover.Session, property *props.Property) []string {
	x := session.Spec.FreshName("x")
	var texts []string
	props.Walk(property.Formula, func(e *props.Expr) bool {
		if e.Kind == props.Apply {
			texts = append(texts, "forall "+x+" in ints: "+e.Fn.Name+"("+x+") >= 0")
		}
		return true
	})
	return texts
}

// quantities compares amounts, portions and balances with each other and with
// the tightest constants that would do for ordinary inputs.
func quantities(ctx context.Context, session *prover.Session, property *props.Property, norms []*props.Expr) []string {
	amounts := session.Amounts()
	var balances, texts []string
	for _, party := range session.Parties(property.Formula) {
		balances = append(balances, session.Balances(party)...)
	}
	balances = balances[:min(6, len(balances))]
	for _, balance := range balances {
		for _, amount := range amounts {
			texts = append(texts, balance+" >= "+amount)
		}
		if len(amounts) > 1 {
			texts = append(texts, balance+" >= "+strings.Join(amounts, " + "))
		}
	}
	for _, amount := range amounts {
		texts = append(texts, amount+" > 0")
	}
	texts = append(texts, pairs(amounts, " <= ", " >= ", " == ")...)
	portions := session.Portions()
	for _, portion := range portions {
		texts = append(texts, portion+" > 0", portion+" < 100%")
	}
	if len(portions) > 1 {
		texts = append(texts, strings.Join(portions, " + ")+" <= 100%", strings.Join(portions, " + ")+" == 100%")
	}
	failing := session.Failing(property).And(norms...)
	for _, quantity := range slices.Concat(amounts[:min(4, len(amounts))], balances) {
		texts = append(texts, thresholds(ctx, session, failing, quantity)...)
	}
	for _, balance := range balances {
		texts = append(texts, balance+" == 0")
	}
	for _, amount := range amounts {
		for _, divisor := range []string{"2", "3", "4", "5", "10", "100"} {
			texts = append(texts, amount+" % "+divisor+" == 0")
		}
	}
	return texts
}
