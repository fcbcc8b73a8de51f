package props

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

// read gives what a script would offer by these names. One that does not check is Bad.
func read(vars map[string]Type, texts ...string) (exprs []*Expr) {
	spec := newSpec(&Env{Vars: vars})
	spec.known.partial = true
	for _, text := range texts {
		exprs = append(exprs, cmp.Or(spec.Read(text), &Expr{}))
	}
	return exprs
}

// payout has literal and interpolated accounts, and one asset.
func payout() *Env {
	vars := map[string]Type{"id": String, "amount": Monetary, "n": Int, "rate": Portion, "owner": Account}
	accounts := read(vars, "@users:$id:wallet", "@platform:fees", "@merchant")
	return &Env{
		Vars:    vars,
		Parties: accounts, Accounts: accounts, Assets: read(vars, "USD/2"), DefaultAsset: AssetNamed("USD/2"),
		Interpolated: []string{"id"},
	}
}

// closed has no variable that can hold an account or an asset which the script does not name.
func closed() *Env {
	env := payout()
	env.Computed = []string{"owner", "amount"}
	return env
}

// exchange can reach any account, and has no default asset.
func exchange() *Env {
	env := payout()
	env.Parties = read(env.Vars, "$owner", "@platform:fees", `scoped(@users:$id:wallet, "eu")`)
	env.Accounts = env.Parties
	env.Assets, env.Scaled = read(nil, "USD/2", `EUR/2 \ "RED"`), read(nil, "USD/2")
	env.DefaultAsset, env.NoDefault = nil, "the script moves USD/2 and EUR/2"
	return env
}

func load(text string, env *Env) (*Spec, []source.Diagnostic) {
	file, syntax := Parse(source.NewFile("x.props", text))
	spec, types := Check(&file.Block, env)
	return spec, append(syntax, types...)
}

func mustLoad(t testing.TB, text string, env *Env) *Spec {
	t.Helper()
	spec, diagnostics := load(text, env)
	if len(diagnostics) > 0 {
		t.Fatalf("%s\n%s", text, render(diagnostics))
	}
	return spec
}

func mustParse(t interface{ Fatalf(string, ...any) }, text string) *Expr {
	e, diagnostics := ParseExpr(source.NewFile("", text))
	if len(diagnostics) > 0 {
		t.Fatalf("%s\n%s", text, render(diagnostics))
	}
	return e
}

func render(diagnostics []source.Diagnostic) string {
	var lines []string
	for _, d := range diagnostics {
		severity := ""
		if d.Severity == source.Warning {
			severity = "warning "
		}
		lines = append(lines, fmt.Sprintf("«%s» %s%s: %s", d.Span.Text(), severity, d.Code, d.Message))
	}
	return strings.Join(lines, "\n")
}

// tree shows the whole structure of e without using the printer.
func tree(e *Expr) string {
	words := []string{e.Name}
	switch e.Kind {
	case Variable:
		words[0] = "$" + e.Name
	case Text:
		words[0] = "'" + e.Name + "'"
	case AccountName:
		words[0] = "account"
	case Pattern:
		words[0] = "pattern"
	case Amount:
		words[0] = "amount"
	default:
	}
	for _, binder := range e.Binders {
		words = append(words, binder.Name+":"+string(binder.Type))
	}
	for _, terms := range e.Triggers {
		words = append(words, fmt.Sprint("trigger/", len(terms)))
	}
	e.eachChild(func(child *Expr) { words = append(words, tree(child)) })
	if len(words) == 1 && !e.Called {
		return words[0]
	}
	return "(" + strings.Join(words, " ") + ")"
}

// outline lists the declarations, with ! after the broken ones.
func outline(block *Block) string {
	var words []string
	add := func(keyword string, decl Decl) {
		word := strings.TrimSpace(keyword + " " + decl.Name)
		if decl.Broken {
			word += "!"
		}
		words = append(words, word)
	}
	for _, let := range block.Lets {
		add("let", let.Decl)
	}
	for _, fn := range block.Fns {
		add("fn", fn.Decl)
	}
	for _, assumption := range block.Assumptions {
		add("assume", assumption.Decl)
	}
	for _, property := range block.Properties {
		add("prop", property.Decl)
	}
	return strings.Join(words, ", ")
}

func equal[T comparable](t *testing.T, input string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%.200s\n got: %v\nwant: %v", input, got, want)
	}
}

const everything = `// every construct
assume distinct_accounts and plain_ids
let fee = received(@platform:fees)
fn cap(int, account): int
fn next(int): int
assume pricing: forall x in ints, a in accounts: #![trigger cap(x, a)] #![block next(next(_))] cap(x, a) <= x / 10
prop capped: success => fee <= ceil(2.5% * $amount) + floor($rate * portion(1, 3) * $n) % 1_000
prop conserved: forall x in assets: sum(a in @users:**: delta(a, x)) <= [asset($amount) -5] by { assert after(@world, x) > 0 }
find bounce: fails(missing_funds) or not has_meta(scoped($owner, "eu"), "k") <=> tx_meta("k") == $owner
find named: $id matches "\d+" and $owner in @users:$id:* and moved(@merchant, @world, USD/2 \ "RED") > min(1, $n)
find each: exists $u in ids, a in @users:$u:*: (if $u == $id then meta(a, "k") else "") == meta_after(@users:$u:wallet, "k")
`
