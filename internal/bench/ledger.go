package main

import (
	"fmt"
	"strings"
	"time"
)

// A product is a wallet with card holds and payouts, in the accounts of one brand. BRAND stands for its name.
const productChart = `  BRAND:
    fees: {}
    bank: {$bank: {nostro: {}}}
    payouts: {$payout: {pending: {}}}
    merchants: {$merchant: {main: {}, reserve: {}}}
    users: {$user: {main: {}, savings: {}, holds: {$hold: {}}}}
`

const (
	nostro   = "@BRAND:bank:$bank:nostro"
	fees     = "@BRAND:fees"
	pending  = "@BRAND:payouts:$payout:pending"
	merchant = "@BRAND:merchants:$merchant:main"
	reserve  = "@BRAND:merchants:$merchant:reserve"
	wallet   = "@BRAND:users:$user:main"
	savings  = "@BRAND:users:$user:savings"
	hold     = "@BRAND:users:$user:holds:$hold"
	freely   = " allowing unbounded overdraft"
)

func send(amount, source, destination string) string {
	return fmt.Sprintf("send %s (\n  source = %s\n  destination = %s\n)\n", amount, source, destination)
}

func split(share, first, rest string) string {
	return fmt.Sprintf("{\n    %s to %s\n    remaining to %s\n  }", share, first, rest)
}

// product has the templates. RATE is the fee on a capture.
var product = [...]struct{ name, sends string }{
	{"CAPTURE", send("$amount", hold, split("RATE", fees, merchant))},
	{"DEPOSIT", send("$amount", nostro+freely, wallet)},
	{"AUTHORISE", send("$amount", "{\n    "+wallet+"\n    "+savings+"\n  }", hold)},
	{"RELEASE", send("[$asset *]", hold, wallet)},
	{"SAVE", send("$amount", wallet, savings)},
	{"TRANSFER", send("$amount", wallet, "@BRAND:users:$payee:main") + send("$fee", wallet, fees)},
	{"HOLD_BACK", send("$amount", merchant, reserve)},
	{"CHARGEBACK", send("$amount", "{\n    "+reserve+"\n    "+merchant+freely+"\n  }", wallet)},
	{"PAYOUT", send("$amount", merchant, split("max $fee", fees, pending))},
	{"SETTLE", send("$amount", pending, nostro)},
}

var productVariables = []string{
	"account $user", "account $payee", "account $merchant", "account $bank", "string $hold", "string $payout",
	"monetary $amount", "monetary $fee", "asset $asset",
}

// Of these a chargeback breaks the third, as a short history shows.
var productInvariants = []string{
	"BRAND_users_solvent: forall a in @BRAND:users:**, x in assets: balance(a, x) >= 0",
	`BRAND_backed: forall x in assets:
  sum(a in @BRAND:users:*:main: balance(a, x)) + sum(a in @BRAND:users:*:savings: balance(a, x))
  + sum(a in @BRAND:users:*:holds:*: balance(a, x)) + sum(a in @BRAND:merchants:**: balance(a, x))
  + sum(a in @BRAND:payouts:*:pending: balance(a, x)) + balance(@BRAND:fees, x)
  == -sum(a in @BRAND:bank:*:nostro: balance(a, x))`,
	"BRAND_merchants_solvent: forall a in @BRAND:merchants:*:main, x in assets: balance(a, x) >= 0",
	"BRAND_fees_earned: forall x in assets: balance(@BRAND:fees, x) >= 0",
	"BRAND_payouts_funded: forall a in @BRAND:payouts:*:pending, x in assets: balance(a, x) >= 0",
}

// The last property of each block is false.
const productProperties = `
for BRAND_CAPTURE {
  prop fee_capped: success => received(@BRAND:fees, asset($amount)) <= ceil(10% * $amount)
  prop paid_in_full: success => received(@BRAND:merchants:$merchant:main, asset($amount)) == $amount
}

scenario BRAND_purchase {
  run BRAND_AUTHORISE
  run BRAND_CAPTURE
  prop hold_spent: success => delta(@BRAND:users:$user:holds:$hold, asset($amount)) == 0
  prop from_wallet: success => delta(@BRAND:users:$user:main, asset($amount)) == -$amount
}

scenario BRAND_cancelled {
  run BRAND_AUTHORISE
  run BRAND_RELEASE with $asset = asset($amount)
  prop hold_empty: success => after(@BRAND:users:$user:holds:$hold, asset($amount)) <= 0
  prop nothing_moved: success => delta(@BRAND:users:$user:savings, asset($amount)) == 0
}
`

const (
	ledgerSchema = "ledger.yaml"
	// specifiedBrands is how many have invariants and properties. They have twenty invariants together.
	specifiedBrands = 4
)

// ledgerOf has some brands. Each edition has a new fee in the first template.
func ledgerOf(brands, edition int) files {
	var chart, templates, spec strings.Builder
	spec.WriteString("assume plain_ids\n\nprop no_minting: forall x in assets: sent(@world, x) == 0\n\n")
	for brand := range brands {
		words := strings.NewReplacer("BRAND", fmt.Sprint("brand", brand), "RATE", fmt.Sprintf("%d/100000", 2000+edition))
		edition = 0
		chart.WriteString(words.Replace(productChart))
		for _, template := range product {
			script := "#![feature(\"experimental-account-interpolation\")]\nvars {\n"
			for _, variable := range productVariables {
				_, name, _ := strings.Cut(variable, " ")
				if strings.Contains(strings.NewReplacer(":", " ", "\n", " ").Replace(template.sends), name+" ") {
					script += "  " + variable + "\n"
				}
			}
			script += "}\n" + template.sends + `set_tx_meta("event", "` + template.name + `")`
			templates.WriteString(words.Replace("  BRAND_" + template.name + ":\n    runtime: experimental-interpreter\n    script: |\n      " +
				strings.ReplaceAll(script, "\n", "\n      ") + "\n"))
		}
		if brand < specifiedBrands {
			spec.WriteString(words.Replace("invariant " + strings.Join(productInvariants, "\ninvariant ") + "\n" + productProperties))
		}
	}
	return files{ledgerSchema: "chart:\n" + chart.String() + "transactions:\n" + templates.String(), ledgerSchema + ".props": spec.String()}
}

// ledger holds a save against a cold run, and that against the last release, which is too slow for more than one brand.
func (b *bench) ledger(brands int) {
	folder := b.write(ledgerOf(brands, 0))
	released := *b
	released.numprove = b.release
	for _, solver := range solvers {
		cold := b.repeat(func() time.Duration { return b.prove(folder, "--solver", solver) })
		name := fmt.Sprintf("ledger of %d templates, %s", brands*len(product), solver)
		if b.release == "" || brands > 1 {
			printRow(name, cold, nil, 0)
		} else {
			// It may leave some undecided.
			const unknown = 2
			printRow(name+", to the release", cold, timings{released.run(folder, unknown, "prove", ".", "--solver", solver)}, releaseTarget)
		}
		printRow("  save of one template, to that cold run", b.ledgerSaves(brands, solver), cold, ledgerSaveTarget)
	}
}

// audit holds one against the last release's `infer`, on the solver that most users have.
func (b *bench) audit() {
	const warning, brands = 1, 2
	folder := b.write(files{ledgerSchema: ledgerOf(brands, 0)[ledgerSchema]})
	var inferred timings
	if released := *b; b.release != "" {
		released.numprove = b.release
		inferred = timings{released.run(folder, 0, "infer", ledgerSchema, "--solver", "embedded")}
	}
	took := b.repeat(func() time.Duration { return b.run(folder, warning, "audit", ".", "--solver", "embedded") })
	printRow(fmt.Sprintf("audit of %d templates, embedded, to release's infer", brands*len(product)), took, inferred, auditTarget)
}

func (b *bench) ledgerSaves(brands int, solver string) timings {
	e := b.startEditor(solver)
	defer e.stop()
	e.open(ledgerSchema, ledgerOf(brands, 0))
	want, edition := statusesOf(e.await(ledgerSchema, true)), 0
	return b.repeat(func() time.Duration {
		edition++
		return e.timeSave(ledgerSchema, ledgerOf(brands, edition)[ledgerSchema], want)
	})
}
