package fix_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// schemaOf takes a template a line, as "NAME: SEND; SEND" with each send as "AMOUNT, SOURCE, DESTINATION".
// It declares ids as accounts, and other variables as monetaries unless the line does.
func schemaOf(lines string) (text string, scripts map[string]string) {
	text, scripts = "transactions:\n", map[string]string{}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		name, sends, _ := strings.Cut(strings.TrimSpace(line), ": ")
		var vars, computed, body string
		for send := range strings.SplitSeq(strings.ReplaceAll(sends, "!", " allowing unbounded overdraft"), "; ") {
			if strings.Contains(send, " = ") || !strings.Contains(send, ", ") {
				computed += "  " + send + "\n"
				continue
			}
			parts := strings.Split(send, ", ")
			body += "send " + parts[0] + " (\n  source = " + parts[1] + "\n  destination = " + parts[2] + "\n)\n"
		}
		for _, use := range regexp.MustCompile(`([:\[]?)(\$\w+)`).FindAllStringSubmatch(body, -1) {
			if declared := map[string]string{":": "account", "[": "asset", "": "monetary"}[use[1]] + " " + use[2]; !regexp.MustCompile(` \` + use[2] + `\b`).MatchString(vars + computed) {
				vars += "  " + declared + "\n"
			}
		}
		scripts[name] = `#![feature("experimental-account-interpolation", "experimental-overdraft-function")]` + "\n"
		if vars+computed != "" {
			scripts[name] += "vars {\n" + vars + computed + "}\n"
		}
		scripts[name] += body
		text += "  " + name + ":\n    runtime: experimental-interpreter\n    script: |\n      " + strings.ReplaceAll(strings.TrimSpace(scripts[name]), "\n", "\n      ") + "\n"
	}
	return text, scripts
}

const deposit = "DEPOSIT: $m, @bank!, @users:$u:main\n"

// Each fault is mended by replacing one text. Its finding reads "SCRIPT severity: the scripts of its history".
type ledgerFault struct {
	check, ledger, wrong, right, finding string
	fixes                                []string
}

var faults = []ledgerFault{
	{"stranded-asset", deposit + "CLOSE: [USD/2 *], @users:$u:main, @bank", "[USD/2 *]", "[$asset *]", "CLOSE warning: DEPOSIT CLOSE",
		[]string{"In CLOSE: Sweep the asset that the caller passes as the new $asset", "Require of callers of DEPOSIT: asset($m) == USD/2"}},
	// With the cap in dollars, sweeping any asset would only hide it.
	{"stranded-asset", deposit + "CLOSE: [USD/2 *], @users:$u:main, { max [USD/2 25] to @fees remaining to @bank }", "DEPOSIT: $m", "DEPOSIT: [USD/2 100]", "CLOSE warning: DEPOSIT CLOSE",
		[]string{"Require of callers of DEPOSIT: asset($m) == USD/2"}},
	{"never-funded", "IN: [USD/2 5], @bank!, @till\nOUT: [USD/2 5], @till, @bank\nFEE: [USD 5], @till, @fees", "[USD 5]", "[USD/2 5]", "FEE warning: FEE", nil},
	// Funding the wallet by a further loan would not do.
	{"sign-flip", "LEND: $m, @u:$u:debt!, @u:$u:wallet\nREPAY: $m, @u:$u:wallet, @u:$u:debt\nTOP_UP: $m, @bank!, @u:$u:wallet", "TOP_UP: $m, @bank!, @u:$u:wallet", "SPEND: $m, @u:$u:wallet, @shop",
		"REPAY warning: LEND TOP_UP REPAY", []string{"In REPAY: Make the script fail unless @u:$u:debt stays at or below 0 (adds to its experimental features)"}},
	{"draws-beyond-transfer", "PAY: $gross, @bank!, @staff; $tax, @staff, @state; $pension, @staff, @fund", "$tax, @staff, @state; $pension, @staff", "$tax, @bank!, @state; $pension, @bank!", "PAY note: PAY",
		[]string{"Make the script fail unless $tax + $pension <= $gross", "Require of callers of PAY: $tax + $pension <= $gross and asset($tax) == asset($gross) and asset($pension) == asset($gross)"}},
	{"sweep-misses-asset", deposit + "SPEND: $m, @users:$u:main, @bank\nCLOSE: [USD/2 *], @users:$u:main, @bank", "[USD/2 *]", "[$asset *]", "CLOSE note: DEPOSIT CLOSE",
		[]string{"In CLOSE: Sweep the asset that the caller passes as the new $asset", "Require of callers of DEPOSIT: asset($m) == USD/2"}},
	{"never-drained", deposit + "HOLD: $m, @users:$u:main, @holds:$h:pending\nSETTLE: $m, @users:$h:main, @bank", "@users:$h:main", "@holds:$h:pending", "HOLD warning: DEPOSIT HOLD", nil},
	{"never-funded", deposit + "SAVE: $m, @user:$u:main, @users:$u:savings\nSPEND: $m, @users:$u:savings, @bank", "@user:", "@users:", "SAVE warning: SAVE", nil},
	{"sign-flip", "LEND: [USD $n], @loans:$l:owed!, @bank; number $n\nREPAY: [USD *], max $m from @bank!, @loans:$l:owed; monetary $due = overdraft(@loans:$l:owed, USD)",
		"max $m", "max $due", "REPAY warning: LEND REPAY", []string{"In REPAY: Pay @loans:$l:owed only up to 0, with the rest kept"}},
	{"sign-flip", deposit + "SPEND: $m, @users:$u:main, @bank\nFINE: $m, @users:$u:main!, @fees", "main!", "main", "FINE note: FINE",
		[]string{"In FINE: Remove the overdraft, so that the script fails when @users:$u:main lacks funds"}},
	{"self-starved", "BILL: [USD 50], @charges!, @income\nPAY: $m, @bank!, { max $due to @transit remaining to @income }; $due, @transit, @charges; monetary $due = overdraft(@charges, USD)",
		"$due, @transit", "[USD *], @transit", "PAY warning: BILL PAY", nil},
	{"amount-clamped", deposit + "CAPTURE: [$a *], max $m from @users:$u:main, @bank", "[$a *], max $m from", "$m,", "CAPTURE warning: DEPOSIT CAPTURE", nil},
	{"amount-clamped", "SELL: $price, @bank!, { max $fee to @fees remaining to @shop }", "max $fee", "3%", "SELL note: SELL",
		[]string{"Make the script fail unless $fee <= $price", "Require of callers of SELL: $fee <= $price"}},
	{"amount-clamped", "SELL: $price, @bank!, @shop; monetary $fee", "monetary $fee", "$fee, @bank!, @fees", "SELL note: SELL", nil},
	{"draws-beyond-transfer", deposit + "BUY: $held, @bank!, @users:$u:main; $taken, @users:$u:main, @shop", "$taken", "$held", "BUY note: DEPOSIT BUY",
		[]string{"In BUY: Make the script fail unless $taken <= $held", "Require of callers of BUY: $taken <= $held and asset($taken) == asset($held)"}},
	{"unbacked-leg", deposit + "MINT: $cash, @users:$u:main, @vault; $coins, @chain!, @users:$u:coins", "$coins", "$cash", "MINT note: MINT",
		[]string{"Require of callers of MINT: $cash > 0"}},
	{"undo-repeats", deposit + "PAYOUT: $m, @users:$u:main, @out\nPAYOUT_FAILED: $back, @users:$u:main, @out", "$back, @users:$u:main, @out", "$back, @out, @users:$u:main",
		"PAYOUT_FAILED warning: DEPOSIT PAYOUT_FAILED", nil},
	{"id-escapes", "LOCK: $m, @bank!, @users:$u:locked:main\n" + deposit + "SPEND: $m, @users:$u:main, @bank", ":locked:main", ":locked", "SPEND note: LOCK SPEND",
		[]string{"Require of callers: plain_ids"}},
}

func subjectOf(schema, properties string) project.Subject {
	subject := project.Subject{Main: "l.yaml", Script: source.NewFile("l.yaml", schema)}
	if properties != "" {
		subject.Props = source.NewFile("l.yaml.props", properties)
	}
	return enginetest.Alone(subject)
}

func audited(t *testing.T, e *engine.Engine, schema, properties string) *engine.Results {
	a := enginetest.Audited(t, e, subjectOf(schema, properties))
	if a.Grade() > engine.Failed {
		t.Fatalf("%v in\n%s%s", a.Diagnostics(), schema, properties)
	}
	return a
}

var findings = engine.All[*engine.Finding]

// replayOfficially runs a history from the empty ledger on the official module, and insists on the same postings.
func replayOfficially(t *testing.T, f engine.Finding, scripts map[string]string) (names []string) {
	var ledger replay.Input
	for i, step := range f.Example.Steps {
		tree, _ := script.Parse(source.NewFile("", scripts[step.Script]))
		official, err := replay.Load(tree)
		if err != nil {
			t.Fatal(err)
		}
		ledger.Variables = step.Given
		outcome, _ := official.Run(ledger)
		moved := func(postings []numscript.Posting) (texts []string) {
			for _, p := range postings {
				if p.Amount.Sign() > 0 {
					texts = append(texts, p.Source+" "+p.Destination+" "+p.Asset+" "+p.Amount.String())
				}
			}
			return texts
		}
		if !slices.Equal(moved(outcome.Postings), moved(step.Outcome.Postings)) || step.Outcome.Failure != nil && i < len(f.Example.Steps)-1 {
			t.Errorf("step %d of %q gives %+v, not %+v", i+1, f.Message, outcome, step.Outcome)
		}
		ledger, names = ledger.After(outcome), append(names, step.Script)
	}
	return names
}

func TestEachLedgerCheckFindsItsFaultAndNotItsRepair(t *testing.T) {
	for _, check := range checks.All {
		if check.Scope == checks.Ledger && !slices.ContainsFunc(faults, func(f ledgerFault) bool { return f.check == check.ID }) {
			t.Errorf("%s has no example", check.ID)
		}
	}
	e := enginetest.Start(t, engine.Options{})
	for _, each := range faults {
		t.Run(each.check, func(t *testing.T) {
			schema, scripts := schemaOf(each.ledger)
			a := audited(t, e, schema, "")
			var found, titles []string
			for _, f := range findings(a) {
				if f.Scope != checks.Ledger {
					continue
				}
				history := replayOfficially(t, *f, scripts)
				if f.ID != each.check {
					continue
				}
				found = append(found, f.Script+map[bool]string{true: " warning: ", false: " note: "}[f.Severity == source.Warning]+strings.Join(slices.Compact(history), " "))
				fixes, _ := fix.ForFinding(t.Context(), e, a, *f)
				for _, offered := range fixes {
					titles = append(titles, offered.Title)
				}
			}
			if !slices.Equal(found, []string{each.finding}) || !slices.Equal(titles, each.fixes) {
				t.Errorf("found %q with the fixes %q", found, titles)
			}
			pasted := "assume plain_ids\n"
			for _, g := range engine.All[*engine.Guarantee](a) {
				pasted += "invariant " + g.Name + ": " + g.Formula + "\n"
			}
			if report := enginetest.Proved(t, enginetest.Start(t, engine.Options{}), subjectOf(schema, pasted)).Report(); report.Grade() != engine.Passed || len(report.Verdicts) == 0 {
				t.Errorf("these do not prove:\n%s", pasted)
			}
			mended, _ := schemaOf(strings.Replace(each.ledger, each.wrong, each.right, 1))
			for _, f := range findings(audited(t, e, mended, "")) {
				if f.ID == each.check {
					t.Errorf("mended, it still has: %s", f.Message)
				}
			}
		})
	}
}

func TestAnAssumedConditionIsAcceptedAndRaisesNoNote(t *testing.T) {
	schema, _ := schemaOf("SELL: $price, @bank!, { max $fee to @fees remaining to @shop }")
	for assumed, accepted := range map[string]bool{"2 * $fee <= $price": true, "$fee <= 2 * $price": false} {
		a := audited(t, enginetest.Start(t, engine.Options{}), schema, "assume "+assumed)
		conditions := engine.All[*engine.Condition](a)
		if len(conditions) != 1 || conditions[0].Accepted != accepted || (len(findings(a)) == 0) != accepted {
			t.Errorf("%s: %+v %+v", assumed, conditions, findings(a))
		}
	}
}

func TestAFindingsFixSparesOtherProperties(t *testing.T) {
	schema, _ := schemaOf("SELL: $price, @bank!, { max $fee to @fees remaining to @shop }")
	e := enginetest.Start(t, engine.Options{})
	a := audited(t, e, schema, "")
	for properties, want := range map[string]bool{"prop p: success => delta(@shop) >= 0": true, "prop p: $price > 0 and $fee > 0 and asset($fee) == asset($price) => success": false} {
		fixes, err := fix.ForFinding(t.Context(), e, a, *findings(a)[0], enginetest.Schema(schema, properties))
		if err != nil || slices.ContainsFunc(fixes, func(f source.Fix) bool { return strings.Contains(f.Title, "Make the script fail") }) != want {
			t.Errorf("%s: got %v, %v", properties, fixes, err)
		}
	}
}

func TestAFindingIsNotDroppedForWantOfAHistoryUnderTheAssumptions(t *testing.T) {
	schema, _ := schemaOf("LEND: $m, @u:$u:debt!, @out\nREPAY: $m, @bank!, @u:$u:debt")
	a := enginetest.Audited(t, enginetest.Start(t, engine.Options{}), enginetest.Schema(schema, "for LEND { assume $m >= 100000 } for REPAY { assume $m <= 50 }"))
	if a.Grade() == engine.Passed {
		t.Errorf("%+v", a.Diagnostics())
	}
}

func TestWhatIsGuaranteed(t *testing.T) {
	for ledger, want := range map[string]string{
		// Nothing can be left in @transit, so nothing is drawn beyond the transfer.
		deposit + "PAY: $m, @users:$u:main, @transit; $m, @transit, @shop":                                   "bank_mirrored bank_not_positive users_main_not_negative transit_empty shop_not_negative",
		"LEND: $m, @loans:$b:$l:owed!, @loans:$b:$l:memo\nFORGIVE: $m, @loans:$b:$l:memo, @loans:$b:$l:owed": "owed_mirrored owed_not_positive memo_not_negative",
		// A refund may go to another bank, unless it is tied to its own.
		"IN: $m, @banks:$b!, @users:$u\nOUT: $m, @users:$u, @banks:$b":                                      "banks_mirrored users_not_negative",
		"IN: $m, @banks:$b!, @tills:$b\nOUT: $m, @tills:$b, @banks:$b\nTAKE: $m, @tills:$b, @platform:fees": "banks_mirrored banks_not_positive banks_covers tills_not_negative fees_not_negative",
		// @x:hot:cold is of both families.
		"A: $m, @bank!, @x:$id:cold\nB: $m, @bank!, @x:hot:$id":                                    "bank_mirrored bank_not_positive cold_not_negative hot_not_negative",
		"SWAP: $m, @cash!, @vault; $m, @mint!, @coins\nBURN: $m, @coins, @mint; $m, @vault, @cash": "cash_mirrored vault_equals_coins mint_mirrored cash_not_positive vault_not_negative mint_not_positive coins_not_negative",
	} {
		schema, _ := schemaOf(ledger)
		var names []string
		for _, g := range engine.All[*engine.Guarantee](audited(t, enginetest.Start(t, engine.Options{}), schema, "")) {
			names = append(names, g.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\nguarantees %s", ledger, got)
		}
	}
}
