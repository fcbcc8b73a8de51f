package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type ledgerResult struct {
	Status         string
	Counterexample struct {
		Steps []struct{ Script string }
	}
}

// proveLedger gives the results by name, and the exit code.
func proveLedger(t *testing.T, path string) (map[string]ledgerResult, int) {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), "numprove", "prove", "-o", "json", path)
	command.Stderr = &stderr
	out, err := command.Output()
	var report struct {
		Results []struct {
			Name string
			ledgerResult
		}
	}
	if invalid := json.NewDecoder(bytes.NewReader(out)).Decode(&report); invalid != nil || stderr.Len() > 0 {
		t.Fatalf("%v, %v\n%s", err, invalid, &stderr)
	}
	results := map[string]ledgerResult{}
	for _, result := range report.Results {
		results[result.Name] = result.ledgerResult
	}
	return results, command.ProcessState.ExitCode()
}

func TestTheExampleLedgersProve(t *testing.T) {
	for example, names := range map[string][]string{
		"marketplace": {"empty_ledger.safeguarded", "REFUND.no_overdrafts", "CAPTURE.charted", "refunded_sale.escrow_emptied"},
		"issuer":      {"empty_ledger.backed", "MINT.backed", "REDEEM.backed", "round_trip.redeemable"},
	} {
		t.Run(example, func(t *testing.T) {
			t.Parallel()
			results, code := proveLedger(t, "../../examples/"+example)
			if code != 0 {
				t.Errorf("exit code %d: %v", code, results)
			}
			for _, name := range names {
				if results[name].Status != "valid" {
					t.Errorf("%s is %q", name, results[name].Status)
				}
			}
		})
	}
}

// patchedLedger copies an example, and replaces the first old text in one of its templates.
func patchedLedger(t *testing.T, example, template, old, replacement string) string {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("../../examples/"+example)); err != nil {
		t.Fatal(err)
	}
	path, key := filepath.Join(folder, "ledger.yaml"), "\n  "+template+":\n"
	text, err := os.ReadFile(path)
	before, after, _ := strings.Cut(string(text), key)
	if err != nil || !strings.Contains(after, old) {
		t.Fatalf("no %q in %s: %v", old, template, err)
	}
	if err := os.WriteFile(path, []byte(before+key+strings.Replace(after, old, replacement, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFaultsBetweenScriptsAreCaught(t *testing.T) {
	for fault, c := range map[string]struct{ example, template, old, replacement, property, steps string }{
		"a refund leaves money in escrow": {
			"marketplace", "REFUND", "source = @orders:$order:escrow", "source = @sellers:$seller:available",
			"refunded_sale.escrow_emptied", "CAPTURE RELEASE REFUND",
		},
		"capture takes any asset and release sweeps one": {
			"marketplace", "RELEASE", "[$currency *]", "[USD/2 *]", "sale.escrow_emptied", "CAPTURE RELEASE",
		},
		"a payout is returned to the wrong account": {
			"marketplace", "RETURN_PAYOUT", "@sellers:$seller:available", "@platform:fees", "returned_payout.undone", "START_PAYOUT RETURN_PAYOUT",
		},
		"tokens are minted with no backing": {
			"issuer", "REWARD", "@company:fees", "@issuer allowing unbounded overdraft", "REWARD.backed", "REWARD",
		},
		"reserves leak while tokens are out": {
			"issuer", "REBALANCE", "@reserves:$other_bank", "@company:interest", "REBALANCE.backed", "MINT REBALANCE",
		},
		"a redemption burns nothing": {
			"issuer", "REDEEM", "destination = @issuer", "destination = @company:fees", "REDEEM.backed", "MINT REQUEST_REDEMPTION REDEEM",
		},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			wantSteps(t, patchedLedger(t, c.example, c.template, c.old, c.replacement), c.property, c.steps)
		})
	}
	wantSteps(t, "../../examples/faulty/unbacked.yaml", "BONUS.backed", "MINT BONUS")
}

func wantSteps(t *testing.T, path, property, want string) {
	t.Helper()
	results, code := proveLedger(t, path)
	var steps []string
	for _, step := range results[property].Counterexample.Steps {
		steps = append(steps, step.Script)
	}
	if got := strings.Join(steps, " "); code != 1 || results[property].Status != "counterexample" || got != want {
		t.Errorf("exit code %d, and %s is %q after %q, want a counterexample after %q", code, property, results[property].Status, got, want)
	}
}
