package prover_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
)

// randomFormula writes a property about a script. A few do not type-check.
func randomFormula(r *rand.Rand, env *props.Env) string {
	f := formulas{r: r, env: env}
	if r.IntN(2) == 0 {
		return "success => " + f.truth(2)
	}
	return f.truth(2)
}

type formulas struct {
	r   *rand.Rand
	env *props.Env
	// accounts and assets are the bound variables in scope.
	accounts, assets []string
}

func (f formulas) one(choices ...string) string { return choices[f.r.IntN(len(choices))] }

func (f formulas) variable(fallback string, kinds ...props.Type) string {
	choices := []string{fallback}
	for _, name := range slices.Sorted(maps.Keys(f.env.Vars)) {
		if slices.Contains(kinds, f.env.Vars[name]) {
			choices = append(choices, "$"+name, "$"+name)
		}
	}
	return f.one(choices...)
}

func (f formulas) among(bound, named []string, fallback string) string {
	if len(bound) > 0 && f.r.IntN(5) > 0 {
		return f.one(bound...)
	}
	return f.one(slices.Concat(named, named, []string{fallback})...)
}

func (f formulas) account() string {
	return f.among(f.accounts, props.Texts(f.env.Accounts), f.variable("@world", props.Account))
}

func (f formulas) asset() string {
	return f.among(f.assets, props.Texts(f.env.Assets), append(props.Texts(f.env.Assets), "USD")[0])
}

func (f formulas) pattern() string {
	segments := strings.Split(strings.TrimPrefix(f.one(append(props.Texts(f.env.Accounts), "@world")...), "@"), ":")
	if strings.HasPrefix(segments[0], "scoped") {
		return "@**"
	}
	segments[f.r.IntN(len(segments))] = "*"
	return "@" + strings.Join(segments, ":") + f.one("", "", "", ":**")
}

// binder gives the text of a new binder, and the scope inside it.
func (f formulas) binder() (string, formulas) {
	name := "v" + strings.Repeat("v", len(f.accounts)+len(f.assets))
	if f.r.IntN(4) == 0 {
		f.assets = append(slices.Clone(f.assets), name)
		return name + " in assets: ", f
	}
	domain := f.one("accounts", "accounts", f.pattern())
	f.accounts = append(slices.Clone(f.accounts), name)
	return name + " in " + domain + ": ", f
}

func (f formulas) number(depth int) string {
	switch kind := f.r.IntN(5 + 4*min(depth, 1)); kind {
	case 0:
		return f.variable(f.one("0", "1", "10"), props.Int, props.Monetary)
	case 1:
		return "moved(" + f.account() + ", " + f.account() + ", " + f.asset() + ")"
	case 5:
		return "(" + f.number(depth-1) + f.one(" + ", " - ") + f.number(depth-1) + ")"
	case 6:
		return f.one("min(", "max(") + f.number(depth-1) + ", " + f.one("0", f.number(depth-1)) + ")"
	case 7:
		return f.one("floor(", "ceil(") + f.variable("2.5%", props.Portion) + " * " + f.number(depth-1) + ")"
	case 8:
		binder, inner := f.binder()
		return "sum(" + binder + inner.number(depth-1) + ")"
	}
	return f.one("before(", "after(", "delta(", "sent(", "received(") + f.account() + ", " + f.asset() + ")"
}

func (f formulas) truth(depth int) string {
	switch f.r.IntN(8 + 5*min(depth, 1)) {
	case 0:
		return f.one("success", "fails", "fails("+f.one(props.FailureKinds...)+")", "distinct_accounts", "plain_ids")
	case 1:
		return f.account() + f.one(" == "+f.account(), " != "+f.account(), " in "+f.pattern())
	case 2:
		return f.one(f.asset()+" == "+f.asset(), f.variable(`tx_meta("k")`, props.String)+` matches "[a-z]*"`, `has_tx_meta("k")`)
	case 3:
		holding := f.account() + ", " + f.asset() + ")"
		return "(before(" + holding + " >= 0 => after(" + holding + " >= 0)"
	case 8, 9:
		return "(" + f.truth(depth-1) + f.one(" or ", " or ", " and ", " => ", " <=> ") + f.truth(depth-1) + ")"
	case 10:
		return "(not " + f.truth(depth-1) + ")"
	case 11, 12:
		binder, inner := f.binder()
		return "(" + f.one("forall ", "forall ", "exists ") + binder + inner.truth(depth-1) + ")"
	}
	return f.number(depth) + f.one(" <= ", " >= ", " >= ", " == ", " != ") + f.one("0", "100", f.number(depth))
}
