package props

import (
	"testing"

	"github.com/numprove/numprove/source"
)

func TestTypesAndConstants(t *testing.T) {
	spec := mustLoad(t, "let ten = 2 * five let five = 5 let sent = 1 let CAP = 9", payout())
	for text, want := range map[string]string{
		"$amount":                       "int",
		"$rate * $n":                    "portion",
		"$n * ten / ten":                "int",
		"max($n, 1%)":                   "portion",
		"sent + sent(@world)":           "int",
		"true == ($id == $owner)":       "bool",
		"distinct(1, 2%)":               "bool",
		`asset($amount) \ $id`:          "asset",
		"-7 / 2":                        "int -4",
		"-7 % ten":                      "int 3",
		"min(ten, CAP, 1_1)":            "int 9",
		"2.5% + portion(1, -4)":         "portion -9/40",
		"floor(-150%) * ceil(150%) - 1": "int -5",
		"[USD/2 -ten]":                  "int -10",
	} {
		e, diagnostics := spec.CheckExpr(mustParse(t, text), nil)
		got := string(e.Type) + render(diagnostics)
		if value, ok := Constant(e); ok {
			got += " " + value.RatString()
		}
		equal(t, text, got, want)
	}
}

func TestImplicitArguments(t *testing.T) {
	for _, c := range []struct {
		env        *Env
		text, want string
	}{
		{payout(), "moved(@world, @merchant)", "USD/2"},
		{payout(), "distinct_accounts", "distinct(@users:$id:wallet, @platform:fees, @merchant, @world)"},
		{exchange(), "distinct_accounts", `distinct($owner, @platform:fees, scoped(@users:$id:wallet, "eu"), @world) and @users:$id:wallet != @world`},
		{&Env{Parties: read(nil, "@world")}, "distinct_accounts", "true"},
		{payout(), "plain_ids", `$id matches "[a-zA-Z0-9_-]+"`},
		{&Env{Vars: map[string]Type{"n": Int}, Interpolated: []string{"n"}}, "plain_ids", "true"},
	} {
		e := mustLoad(t, "let x = "+c.text, c.env).Lets[0].Value
		last := e.Args[len(e.Args)-1]
		equal(t, c.text, last.String(), c.want)
		equal(t, c.text, last.Implicit && last.File == nil, true)
	}
}

func TestUnreadablePartyRefusesDistinctAccounts(t *testing.T) {
	spec, diagnostics := load("assume distinct_accounts prop p: success", &Env{Parties: read(nil, "@a", "$missing")})
	equal(t, render(diagnostics), outline(&spec.Block), "assume!, prop p")
}

func TestWhatTheScriptCanReach(t *testing.T) {
	for text, want := range map[string][2]bool{
		"@world":                  {true, true},
		"@users:1:wallet":         {true, true},
		"@users:1:2:wallet":       {true, true},
		"@users:wallet":           {false, true},
		"@stranger":               {false, true},
		"@stranger:$id":           {true, true},
		`scoped(@merchant, "us")`: {true, true},
		"$owner in @users:**":     {true, true},
		"$owner in @users:*:*:*":  {true, true},
		"$owner in @users:*":      {false, true},
		"$owner in @merchant:**":  {false, true},
		"$owner in @*:fees":       {true, true},
		"USD/4":                   {false, true},
		"EUR/2":                   {false, true},
		"EUR/4":                   {false, false},
		`USD/2 \ "BLUE"`:          {true, true},
		"sum(a in @nobody:*: $n)": {false, true},
	} {
		for i, env := range []*Env{closed(), exchange()} {
			_, diagnostics := load("let x = "+text, env)
			equal(t, text+" "+render(diagnostics), len(diagnostics) == 0, want[i])
		}
	}
}

func TestWhatAVariableCanHoldIsKnown(t *testing.T) {
	stored := closed()
	stored.FromMeta = stored.Computed
	for _, env := range []*Env{payout(), stored} {
		mustLoad(t, "assume asset($amount) == CHF and $owner == @stranger", env)
	}
}

func TestBrokenSpreadsToUsersOnly(t *testing.T) {
	for text, want := range map[string]string{
		"prop p: b > 0 prop q: true let b = a let a = $nope assume a > 0": "let b!, let a!, assume!, prop p!, prop q",
		"let a = 1 +\nprop p: a > 0":                                      "let a!, prop p!",
		"fn f(\nprop p: f(1)":                                             "fn f!, prop p!",
		"let a = 1 let a = 2 prop p: a > 0":                               "let a!, let a!, prop p!",
		"prop p: true prop p: false":                                      "prop p, prop p!",
		"prop p: true by { assert 1 }":                                    "prop p!",
		"prop p: forall x in ints: y let y = x > 0":                       "let y!, prop p!",
		"prop p: true => forall x in ints: true by { assert x > 0 }":      "prop p!",
	} {
		spec, diagnostics := load(text, payout())
		equal(t, text, outline(&spec.Block), want)
		equal(t, text, len(diagnostics), 1)
	}
}

func TestFurtherTextCannotUseBrokenLets(t *testing.T) {
	spec, _ := load("let a = $nope", payout())
	parsed := mustParse(t, "a > 0")
	checked, diagnostics := spec.CheckExpr(parsed, nil)
	equal(t, "message", render(diagnostics), "«a > 0» broken-use: this depends on text that has an error")
	equal(t, "only the copy is broken", checked.Args[0].Kind == Bad && parsed.Args[0].Kind != Bad, true)
}

func TestBinders(t *testing.T) {
	const text = `let x = true
		let all = forall x in ints: x > 0 => exists x in accounts: x == @world
		prop p: forall a in accounts: all by { assert x > sent(a) }`
	spec := mustLoad(t, text, payout())
	p := spec.Properties[0]
	binders, body := p.Formula.Outermost()
	step, inner := p.Asserts[0].Formula, body.Args[1]
	equal(t, "premise", p.Formula.Premise().String(), "x > 0")
	equal(t, "no premise", step.Premise(), nil)
	equal(t, "x in the assert", step.Args[0].Binder, binders[1])
	equal(t, "a in the assert", step.Args[1].Args[0].Binder, binders[0])
	equal(t, "inner x", inner.Args[0].Args[0].Binder, inner.Binders[0])
	further, _ := spec.CheckExpr(mustParse(t, "x"), binders)
	equal(t, "x in further text", further.Binder, binders[1])
}

func TestCheckLeavesTheParsedTreeAlone(t *testing.T) {
	file, _ := Parse(source.NewFile("", everything))
	if _, diagnostics := Check(&file.Block, &Env{}); !source.HasErrors(diagnostics) {
		t.Fatal("an empty script has no variables")
	}
	spec, diagnostics := Check(&file.Block, payout())
	equal(t, render(diagnostics), outline(&spec.Block), outline(&mustLoad(t, everything, payout()).Block))
}

func TestWalkEntersEachLetOnce(t *testing.T) {
	spec := mustLoad(t, "let a = sent(@world) let b = a + a assume b > b", payout())
	visits := map[string]int{}
	Walk(spec.Assumptions[0].Formula, func(e *Expr) bool {
		visits[e.Name]++
		return true
	})
	equal(t, "b, a, USD/2", [3]int{visits["b"], visits["a"], visits["USD/2"]}, [3]int{2, 2, 1})
}

func BenchmarkParseAndCheck(b *testing.B) {
	file, env := source.NewFile("", `assume distinct_accounts
let fee = received(@platform:fees)
prop funded: $amount >= 0 and before(@users:$id:wallet) >= $amount => success
prop capped: success => fee <= ceil(3% * $amount)
prop conserved: sum(a in accounts: delta(a)) == 0
find bounce: fails(missing_funds)`), payout()
	b.ReportAllocs()
	for b.Loop() {
		parsed, _ := Parse(file)
		Check(&parsed.Block, env)
	}
}
