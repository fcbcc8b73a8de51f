package props

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

func escrow() []Subject {
	env := func(asset string, vars map[string]Type, parties ...string) *Env {
		return &Env{Vars: vars, Parties: read(vars, parties...), Accounts: read(vars, parties...), Assets: read(vars, asset), DefaultAsset: read(vars, asset)[0], HasChart: true}
	}
	capture := env("asset($amount)", map[string]Type{"amount": Monetary, "order": String, "payer": Account, "fee": Int}, "$payer", "@escrow:$order")
	refund := env("asset($amount)", map[string]Type{"amount": Monetary, "order": String, "payer": Account}, "@escrow:$order", "$payer")
	capture.Computed, capture.Interpolated, refund.Interpolated = []string{"fee"}, []string{"order"}, []string{"order"}
	mint := env("TOK", map[string]Type{"order": Int, "share": Portion}, "@issuer", "@holders:all")
	mint.HasChart = false
	return []Subject{{Name: "CAPTURE", Env: capture}, {Name: "REFUND", Env: refund}, {Name: "MINT", Env: mint}}
}

func loadFile(text string, scripts []Subject) (*Checked, []source.Diagnostic) {
	file, syntax := Parse(source.NewFile("x.props", text))
	checked, types := CheckFile(file, scripts)
	return checked, append(syntax, types...)
}

func specsOf(checked *Checked) []*Spec {
	return slices.Concat([]*Spec{checked.Empty}, checked.Scripts, checked.Scenarios)
}

// claims counts, for the empty ledger, each script and each scenario, the
// assumptions and the properties that can be proved.
func claims(checked *Checked) string {
	var words []string
	for _, spec := range specsOf(checked) {
		if spec == nil {
			words = append(words, "-")
			continue
		}
		sound := 0
		for _, property := range spec.Properties {
			if !property.Broken {
				sound++
			}
		}
		words = append(words, fmt.Sprintf("%d/%d", len(spec.Assumptions), sound))
	}
	return strings.Join(words, " ")
}

// requireResolved holds for any text: what may be proved has no unchecked part.
func requireResolved(t *testing.T, text string) {
	t.Helper()
	checked, diagnostics := loadFile(text, escrow())
	for _, spec := range specsOf(checked) {
		if spec == nil {
			if !source.HasErrors(diagnostics) {
				t.Fatalf("stopped without an error:\n%s", text)
			}
			continue
		}
		var formulas []*Expr
		for _, assumption := range spec.Assumptions {
			formulas = append(formulas, assumption.Formula)
		}
		for _, invariant := range spec.Invariants {
			formulas = append(formulas, invariant.Before, invariant.After)
		}
		for _, property := range spec.Properties {
			if !property.Broken {
				formulas = append(formulas, property.Formula)
			}
		}
		for _, formula := range formulas {
			if Contains(formula, func(e *Expr) bool { return e.Kind == Bad || e.Kind == Word || e.Type == "" }) {
				t.Fatalf("%s is not resolved in\n%s", formula, text)
			}
		}
	}
}

const ledger = `runtime machine
fn cap(int): int
assume cap(0) == 0
assume $amount >= 0
let floor_ = 1
let held = sum(a in @holders:*: balance(a, TOK))
invariant backed: held == -balance(@issuer, TOK)
prop tagged: backed => floor_ > 0
for CAPTURE {
  let floor_ = 5
  assume $amount > floor_ and forall a in @escrow:$order:*: before(a) == 0
  prop kept: in_chart by { assert true }
}
for CAPTURE { find paid: success }
scenario trip {
  vars { monetary $back }
  run CAPTURE as first
  run REFUND with $amount = $back - first.sent($payer), $order = "a:b"
  prop emptied: first.success and $fee > REFUND.$amount => delta(@escrow:REFUND.$order, asset($back)) == first.moved($payer, @world)
  prop apart: distinct_accounts and plain_ids
}
`

func TestLedger(t *testing.T) {
	checked, diagnostics := loadFile(ledger, escrow())
	equal(t, "diagnostics", render(diagnostics), "")
	equal(t, "claims", claims(checked), "1/0 3/3 2/1 1/1 3/2")
	capture, trip := checked.Scripts[0], checked.Scenarios[0]
	equal(t, "shadowed", capture.Properties[0].Formula.String(), "backed => 1 > 0")
	equal(t, "after", capture.Invariants[0].After.String(), "sum(a in @holders:*: after(a, TOK)) == -after(@issuer, TOK)")
	equal(t, "name", capture.Properties[0].Formula.Args[0].Unalias(), capture.Invariants[0].Before)
	equal(t, "in step", trip.Assumptions[0].Formula.String(), "first.$amount > 5 and forall a in @escrow:first.$order:*: first.before(a) == 0")
	equal(t, "inputs", fmt.Sprint(trip.Inputs), "[{back monetary} {amount monetary} {order string} {payer account}]")
	equal(t, "parties", fmt.Sprint(trip.Parties), "[$payer @escrow:$order @escrow:a:b]")
	equal(t, "assets", fmt.Sprint(trip.Assets), "[asset($amount) asset($back)]")
	equal(t, "asset", trip.Steps[1].With["amount"].Asset.String(), "asset($back)")
	apart := trip.Properties[1].Formula
	equal(t, "distinct", apart.Args[0].Args[0].String(), "distinct($payer, @escrow:$order, @escrow:a:b, @world)")
	equal(t, "plain", apart.Args[1].Args[0].String(), `$order matches "[a-zA-Z0-9_-]+"`)
	for _, formula := range []*Expr{trip.Properties[0].Formula, trip.Assumptions[0].Formula} {
		again, errs := trip.CheckExpr(mustParse(t, formula.String()), nil)
		equal(t, "again", again.String()+render(errs), formula.String())
	}
}

var ledgerFaults = []struct{ text, claims, want string }{
	{"prop p: $amount > 0", "0/0 0/1 0/1 0/0", "«$amount» unknown-variable: for MINT: the script has no"},
	{"prop p: nope", "0/0 0/0 0/0 0/0", "«nope» unknown-name: unknown name"},
	{"prop p: in_chart", "0/0 0/1 0/1 0/0", "«in_chart» no-chart: for MINT:"},
	{"let x = $share\nfor MINT { prop p: x > 0 }", "0/0 0/0 0/0 0/1", ""},
	{"let x = $nowhere", "0/0 0/0 0/0 0/0", "«$nowhere» unknown-variable"},
	{"assume $nowhere > 0", "- - - -", "«$nowhere» unknown-variable"},
	{"assume $order > 0", "0/0 - - 1/0", "«$order» type: for CAPTURE, REFUND:"},
	{"invariant i: balance(@issuer, TOK) < 0\nassume i", "0/0 1/0 1/0 1/0", ""},
	{"for CAPTUR { assume true }", "0/0 0/0 0/0 0/0", "did you mean `CAPTURE`?"},
	{"for MINT {\n  prop a: 1 +\n  prop b: true by {\n  prop c: true\n}\nprop d: true", "0/0 0/1 0/1 0/2", "«+» syntax"},
	{"for MINT {\n  assume\n}\nprop d: true", "0/0 0/1 0/1 -", "«assume» syntax"},
	{"for MINT {\n  assume false\n", "- - - -", "no closing `}`"},
	{"fro MINT { assume false prop p: true }", "- - - -", "«fro» syntax"},
	{"prop p: true\nfor MINT { prop p: true }", "0/0 0/1 0/1 0/1", "«p» duplicate-name"},
	{"invariant p: true\nfor MINT { prop p: true }", "0/0 0/0 0/0 0/0", "«p» duplicate-name"},
	{"for MINT { fn f(): int }\nfor REFUND { fn f(): int }", "0/0 0/0 0/0 0/0", "«f» duplicate-name"},
	{"prop p: balance(@issuer, TOK) > 0", "0/0 0/0 0/0 0/0", "«balance» invariant"},
	{"let b = balance(@issuer, TOK)\nprop p: b > 0", "0/0 0/0 0/0 0/0", "«b» invariant"},
	{"let b = before(@issuer, TOK)\ninvariant i: b > 0\nprop p: i", "0/0 0/0 0/0 0/0", "«before(@issuer, TOK)» invariant"},
	{"invariant i: $order == $order", "0/0 0/0 0/0 0/0", "«$order» invariant"},
	{"scenario MINT { run MINT }", "0/0 0/0 0/0 0/0 -", "«MINT» duplicate-name"},
	{"scenario s { run CAPTURE run MINT }", "0/0 0/0 0/0 0/0 -", "«MINT» type: `$order` is an int here but a string"},
	{"scenario s { run CAPTURE run MINT with $order = 1, $share = 1/3 as m prop p: m.sent(@issuer) > 0 }", "0/0 0/0 0/0 0/0 0/1", ""},
	{"scenario s { run MINT run MINT prop p: MINT_2.success }", "0/0 0/0 0/0 0/0 0/1", ""},
	{"scenario s {\n  run MINT\n  prop p: 1 +\n  rn MINT\n}", "0/0 0/0 0/0 0/0 -", "did you mean `run`?"},
	{"scenario s { run REFUND with $amount = 5 }", "0/0 0/0 0/0 0/0 -", "a monetary needs an asset"},
	{"scenario s { run MINT with $order = sent(@issuer) }", "0/0 0/0 0/0 0/0 -", "name an earlier step"},
	{"scenario s { run MINT as m with $order = m.sent(@issuer) }", "0/0 0/0 0/0 0/0 -", "`m` has not run yet"},
	{"scenario s { run CAPTURE with $fee = 1 }", "0/0 0/0 0/0 0/0 -", "computes `$fee` itself"},
	{"scenario s { run CAPTURE run CAPTURE prop p: $fee > 0 }", "0/0 0/0 0/0 0/0 0/0", "belongs to a step"},
	{"invariant i except MINT, REFUN: true\nprop p: i", "0/0 0/0 0/0 0/0", "«REFUN» unknown-script"},
	{"invariant i: meta(@issuer, \"k\") == \"\"", "0/0 0/0 0/0 0/0", "invariant: an invariant speaks only of"},
	{"for CAPTURE, MINT { fn f(): int assume f() > 0 prop p: true }", "0/0 1/1 0/0 1/1", ""},
	{"for CAPTURE, MINT { assume $amount > 0 }", "0/0 1/0 0/0 -", "«$amount» unknown-variable: for MINT:"},
	{"for MINT, MINT { prop p: true }", "0/0 0/0 0/0 0/1", "`MINT` is in this list already"},
	{"for MINT, REFUND { prop p: true }\nfor MINT { prop p: true }", "0/0 0/0 0/1 0/1", "«p» duplicate-name"},
	{"scenario s from full { run MINT }", "- - - -", "expected `empty`"},
	{"scenario s { run any of MINT, NOPE up to 2 times }", "0/0 0/0 0/0 0/0 -", "«NOPE» unknown-script"},
	{"scenario s { run any of MINT up to 0 times }", "0/0 0/0 0/0 0/0 -", "a number from 1 to 32"},
	{"scenario s { run any of MINT, REFUND up to 17 times }", "0/0 0/0 0/0 0/0 -", "come to at most 32"},
	{"scenario s { run any of CAPTURE up to 2 times sharing $fee }", "0/0 0/0 0/0 0/0 -", "none of these scripts takes `$fee`"},
	{"scenario s { run any of MINT, REFUND up to 2 times sharing $order }", "0/0 0/0 0/0 0/0 -", "«REFUND» type: `$order` is a string here"},
	{"scenario s { run any of REFUND up to 1 times prop p: $amount > 0 }", "0/0 0/0 0/0 0/0 0/0", "list it after `sharing`"},
	{"scenario s { run any of REFUND up to 1 times prop p: REFUND.success }", "0/0 0/0 0/0 0/0 0/0", "have no names"},
	{"scenario s { run any of REFUND up to 2 times prop p: sent(@world) > 0 }", "0/0 0/0 0/0 0/0 0/0", "each run of `REFUND` may move another"},
	{"scenario s {" + strings.Repeat(" run MINT", MaxSteps+1) + "}", "0/0 0/0 0/0 0/0 -", "at most 128 steps"},
}

func TestLedgerFaults(t *testing.T) {
	for _, c := range ledgerFaults {
		checked, diagnostics := loadFile(c.text, escrow())
		equal(t, c.text, claims(checked), c.claims)
		if got := render(diagnostics); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s\n got: %s\nwant: %s", c.text, got, c.want)
		}
	}
}

func TestExceptHasTheScriptsNames(t *testing.T) {
	checked, _ := loadFile(`invariant i except "MINT", CAPTURE: true`, escrow())
	equal(t, "except", fmt.Sprint(checked.Empty.Invariant("i").Except), "[MINT CAPTURE]")
}

func TestSubstitutingAnIDReachesPatterns(t *testing.T) {
	all := mustLoad(t, "assume forall $u in ids: forall a in @users:$u:*: before(a) > 0", payout()).Assumptions[0].Formula
	one := Substitute(all.Args[0], map[*Binder]*Expr{all.Binders[0]: Quoted("ann")})
	equal(t, "instance", fmt.Sprint(one, Free(one)), "forall a in @users:ann:*: before(a) > 0 []")
}

func TestLiteralsOfAllScripts(t *testing.T) {
	scripts := []Subject{{Name: "A", Env: closed()}, escrow()[2]}
	_, diagnostics := loadFile("prop p: delta(@issuer, TOK) == delta(@isuer)", scripts)
	equal(t, "one error", len(diagnostics), 1)
	equal(t, "code", diagnostics[0].Code, CodeUnknownAccount)
	checked, diagnostics := loadFile("prop p: delta(@isuer, EUR) == 0\nfor B { prop q: $x }", append(scripts, Subject{Name: "B"}))
	equal(t, "broken script", claims(checked)+render(diagnostics), "0/0 0/1 0/1 -")
}

// Every prefix is a text that someone is in the middle of typing.
func TestHalfTypedLedger(t *testing.T) {
	const more = `invariant i except MINT, REFUND: forall $o in ids: if $o == "a" then true else balance(@escrow:$o, TOK) > 0
for CAPTURE, REFUND { prop p: i }
scenario s from empty { run any of CAPTURE, REFUND up to 2 times sharing $order, $payer prop q: success }`
	for _, text := range []string{ledger, more} {
		for end := range len(text) + 1 {
			requireResolved(t, text[:end])
		}
	}
}
