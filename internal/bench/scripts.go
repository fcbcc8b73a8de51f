package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// payment is a made-up script of the kind that users write, with claims about it.
type payment struct {
	random *rand.Rand
	// asset is a literal, or "" if the amounts are monetary variables.
	asset               string
	vars, sends, claims []string
	// paid is where the last send went, and the next may start from.
	paid string
}

var (
	owners  = []string{"users", "merchants", "sellers", "cards", "loans", "orders", "drivers", "banks", "clients", "funds"}
	pockets = []string{"main", "wallet", "pending", "held", "savings", "escrow", "payout", "reserve"}
	houses  = []string{"platform:fees", "platform:revenue", "state:tax", "psp:clearing", "treasury", "partners:bonus", "insurance:pool"}
	sums    = []string{"amount", "price", "fee", "refund", "deposit", "tip", "interest", "premium"}
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// sendCount is one for half of all scripts, and at most six.
func sendCount(random *rand.Rand) int { return pick(random, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6) }

func newPayment(random *rand.Rand, sends int) *payment {
	p := &payment{random: random, asset: pick(random, "", "", "", "", "$asset", "$asset", "USD/2", "EUR/2", "COIN")}
	if p.asset == "$asset" {
		p.vars = append(p.vars, "asset $asset")
	}
	for range sends {
		p.addSend()
	}
	return p
}

func (p *payment) declare(kind, name string) string {
	name = fmt.Sprintf("$%s_%d", name, len(p.vars))
	p.vars = append(p.vars, kind+" "+name)
	return name
}

func (p *payment) account() string {
	owner := pick(p.random, owners...)
	id := strings.TrimSuffix(owner, "s")
	switch p.random.IntN(5) {
	case 0:
		return p.declare("account", id)
	case 1:
		return "@" + owner + ":" + pick(p.random, pockets...)
	}
	return "@" + owner + ":" + p.declare(pick(p.random, "account", "account", "number"), id) + ":" + pick(p.random, pockets...)
}

// money declares an amount, and gives it as a formula and a script write it, and its asset.
func (p *payment) money(name string) (amount, monetary, asset string) {
	if p.asset == "" {
		amount = p.declare("monetary", name)
		return amount, amount, "asset(" + amount + ")"
	}
	amount = p.declare("number", name)
	return amount, "[" + p.asset + " " + amount + "]", p.asset
}

// addSend claims things that hold of a lone send between different accounts,
// and some that do not. Other sends and shared accounts break more of them.
func (p *payment) addSend() {
	amount, monetary, asset := p.money(pick(p.random, sums...))
	from, to, house := p.account(), p.account(), "@"+pick(p.random, houses...)
	if p.paid != "" && p.random.IntN(2) == 0 {
		from = p.paid
	}
	words := strings.NewReplacer("AMOUNT", amount, "FROM", from+", "+asset, "TO", to+", "+asset, "HOUSE", house+", "+asset)
	claim := func(format string, args ...any) {
		p.claims = append(p.claims, words.Replace(fmt.Sprintf(format, args...)))
	}
	claim("success => AMOUNT >= 0")
	claim("fails => delta(TO) == 0")

	source := from
	switch p.random.IntN(10) {
	case 0, 1, 2:
		source += " allowing unbounded overdraft"
		claim("AMOUNT >= 0 => success")
		claim("success => sent(FROM) >= AMOUNT")
	case 3:
		limit, bound, _ := p.money("limit")
		source += " allowing overdraft up to " + bound
		claim("%s >= 0 and before(FROM) >= 0 => after(FROM) >= -%[1]s", limit)
		claim("success => after(FROM) >= 0")
	case 4:
		spare := p.account()
		source = fmt.Sprintf("{\n    %s\n    %s\n  }", from, spare)
		claim("success => sent(FROM) + sent(%s, %s) >= AMOUNT", spare, asset)
		claim("success => sent(FROM) == AMOUNT")
	default:
		claim("before(FROM) >= 0 => after(FROM) >= 0")
		claim("success => sent(FROM) >= AMOUNT")
		claim("AMOUNT >= 0 and before(FROM) >= AMOUNT => success")
	}

	destination := to
	split := func(first string) string {
		return fmt.Sprintf("{\n    %s to %s\n    remaining to %s\n  }", first, house, to)
	}
	switch p.random.IntN(10) {
	case 0, 1:
		share := 1 + p.random.IntN(30)
		destination = split(fmt.Sprintf("%d%%", share))
		claim("success => received(HOUSE) >= floor(%d%% * AMOUNT)", share)
		claim("success => 100 * received(HOUSE) <= %d * AMOUNT", share)
		claim("success => received(HOUSE) + received(TO) >= AMOUNT")
	case 2:
		limit, bound, _ := p.money("cap")
		destination = split("max " + bound)
		claim("success and %s >= 0 => received(TO) >= AMOUNT - %[1]s", limit)
		claim("success => received(HOUSE) == %s", limit)
	default:
		claim("success => received(TO) >= AMOUNT")
		claim("success => delta(TO) == AMOUNT")
	}
	p.paid = to
	p.sends = append(p.sends, fmt.Sprintf("send %s (\n  source = %s\n  destination = %s\n)\n", monetary, source, destination))
}

func (p *payment) script() string {
	return "vars {\n  " + strings.Join(p.vars, "\n  ") + "\n}\n\n" + strings.Join(p.sends, "\n")
}

// properties picks some of the claims.
func (p *payment) properties(count int) string {
	var text strings.Builder
	if p.random.IntN(2) == 0 {
		text.WriteString("assume distinct_accounts\n")
	}
	chosen := p.random.Perm(len(p.claims))[:min(count, len(p.claims))]
	slices.Sort(chosen)
	for _, i := range chosen {
		fmt.Fprintf(&text, "prop claim_%d: %s\n", i, p.claims[i])
	}
	return text.String()
}

// files are texts by their names.
type files map[string]string

func folderOfScripts(random *rand.Rand, count int) files {
	folder, seen := files{}, map[string]bool{}
	for len(seen) < count {
		if p := newPayment(random, sendCount(random)); !seen[p.script()] {
			name := fmt.Sprintf("script_%03d.num", len(seen))
			seen[p.script()], folder[name], folder[name+".props"] = true, p.script(), p.properties(5+random.IntN(3))
		}
	}
	return folder
}

func schemaOf(random *rand.Rand, templates int) files {
	var schema, claims strings.Builder
	schema.WriteString("transactions:\n")
	for i := range templates {
		p := newPayment(random, sendCount(random))
		fmt.Fprintf(&schema, "  T%d:\n    runtime: experimental-interpreter\n    script: |\n      %s\n", i, strings.ReplaceAll(p.script(), "\n", "\n      "))
		fmt.Fprintf(&claims, "for T%d {\n%s}\n", i, p.properties(5))
	}
	return files{"ledger.yaml": schema.String(), "ledger.yaml.props": claims.String()}
}
