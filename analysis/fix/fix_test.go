package fix

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
	"github.com/rogpeppe/go-internal/txtar"
)

var allFixtures = flag.Bool("all-fixtures", false, "paste the fixes for all of the prover's fixtures too")

func TestBoundsAndScriptRepairs(t *testing.T) {
	const (
		thirds = "send [USD 100] (source = @world destination = { 1/3 to @a 1/3 to @b 1/3 to @c })\n"
		fee    = "vars { number $n }\nsend [USD $n] (source = @p destination = { 10% to @fee remaining to @shop })\n"
		pay    = "vars { number $n }\nsend [USD $n] (source = @p destination = @shop)\n"
		credit = "vars { number $n }\nsend [USD $n] (source = @p allowing unbounded overdraft destination = @shop)\n"
		swap   = "vars { monetary $give monetary $get }\nsend $give (source = @client destination = @dealer)\n" +
			"send $get (source = @dealer allowing unbounded overdraft destination = @abroad)\n"
		capped = "vars { monetary $gross monetary $fee }\nsend $gross (source = @p destination = { max $fee to @fees remaining to @shop })\n"
		header = "#![feature(\"experimental-oneof\")]\n"
		repay  = "vars { monetary $paid }\nsend $paid (source = @world destination = @loan)\n"
		debt   = "invariant i: forall x in assets: balance(@loan, x) <= 0"
		sweep  = "vars { monetary $m }\nsend $m (source = @world destination = @till)\nsend [USD *] (source = @till destination = @bank)\n"
		noted  = "vars { number $n string $payout_ref }\nsend [USD $n] (source = @p destination = @shop)\n"
		halves = "vars { number $n }\nsend [USD $n] (source = @world destination = { 1/2 to @a 1/2 to @b })\n"
		split  = "vars { number $n number $fee number $tax }\nsend [USD $n] (source = @world destination = @shop)\n" +
			"send [USD $fee] (source = @shop destination = @fees)\nsend [USD $tax] (source = @shop destination = @state)\n"
		charged = "vars { number $n number $fee }\nsend [USD $n] (source = @p destination = { max [USD $fee] to @fee remaining to @shop })"
	)
	for _, test := range []struct {
		script, props, title string
		offered              bool
	}{
		{thirds, "prop p: received(@a) <= 30", "is at most 34, not 30", true},
		{thirds, "let most = 30\nprop p: most > received(@a)", "is below 35, not 30", true},
		{thirds, "let most = 30\nprop p: received(@a) <= most\nprop q: most < received(@b)", "Change the bound", false},
		{thirds, "prop p: received(@b) == 30", "is exactly 33", true},
		{thirds, "prop p: received(@a) <= 33", "Put the share", true},
		{thirds, "prop p: received(@a) <= 33\nprop q: received(@a) >= received(@b) + 1", "Put the share", false},
		{repay, "prop p: $paid == 5 => received(@loan) == [USD 5]", "asset($paid) == USD", true},
		{repay, "prop p: $paid == [USD 5] => received(@loan) <= [USD 4]", "is at most 5, not 4", true},
		{repay, "prop p: $paid == 5 => received(@loan) <= [USD 4]", "Change the bound", false},
		{pay, "prop p: received(@shop) >= 5", "Change the bound", false},
		{fee, "prop p: received(@fee) == 0 or $n < 100 or received(@fee) <= $n * 5%", "is at most 10.9%", true},
		{fee, "prop p: received(@fee) <= 30", "Cap @fee at [USD 30], with the rest to @shop", true},
		{pay, "prop p: success => after(@p) >= 20", "save [USD 20] from @p", true},
		{pay, "prop p: success => after(@p) >= 20", "Change the bound", false},
		{charged, "prop p: success => received(@fee) <= 500", "Add premise $fee <= 500", true},
		{charged, "prop p: success => received(@fee) <= 500", "$n <= 500", false},
		{credit, "prop p: success => after(@p) >= -50", "Bound the overdraft of @p at [USD 50]", true},
		{credit, "invariant i: balance(@p, USD) >= 0", "Remove the overdraft of @p", true},
		{header + repay, debt, "Make the script fail unless @loan stays at or below 0", true},
		{header + strings.Replace(repay, "@loan", "{ 1/10 to @fees remaining to @loan }", 1), debt, "Pay @loan only up to 0, with the rest kept", true},
		// The machine has no overdraft().
		{"vars {\nmonetary $paid\n}\nsend $paid (\nsource = @world\ndestination = @loan\n)\n", debt, "@loan", false},
		{sweep, "prop p: success => after(@till, asset($m)) <= 0", "Sweep the asset that the caller passes as the new $asset, which must be asset($m)", true},
		{sweep, "prop p: success => (forall x in assets: after(@till, x) <= 0)", "Sweep", false},
		{noted, `prop p: success => has_tx_meta("reference")`, `set_tx_meta("reference", $payout_ref)`, true},
		{noted, `prop p: success => has_tx_meta("orderId")`, "`set_tx_meta(\"orderId\", $order_id)`, a new variable that callers must pass", true},
		{noted, `prop p: success => tx_meta("ref") == $payout_ref`, "(this also changes metadata in runs that were fine)", true},
		{noted, `prop p: success => has_tx_meta("payout")`, "$payout_ref", false},
		{"vars {}\n" + thirds, `prop p: success => has_tx_meta("3ds")`, `set_tx_meta("3ds", $ds)`, true},
		{noted, `prop p: success => tx_meta("kind") == "sale"`, `set_tx_meta("kind", "sale")`, true},
		{noted + `set_tx_meta("kind", "refund")`, `prop p: success => tx_meta("kind") == "sale"`, "set_tx_meta", false},
		{split, "prop p: success => delta(@shop) == 0", "Require of callers: $fee + $tax == $n", true},
		// No edit makes a run fail on which the property held, and one that changes such a run says so.
		{credit, "prop p: $n < 1000 and success => after(@p) >= -50", "Bound the overdraft", false},
		{swap, "prop p: success and $get > 0 => $give > 0", "Take at most", false},
		{fee, "prop p: $n < 1000 => received(@fee) <= 30", "with the rest to @shop, on line 2 (this also changes amounts in runs that were fine)", true},
		// Nor does one book less than its caller asked, or change a guard.
		{credit, "prop p: sent(@p) <= 50", "with the rest kept", false},
		{strings.Replace(capped, "send", "send $gross - $fee (source = @world destination = { remaining kept })\nsend", 1), "prop p: success => received(@fees) == $fee", "@world", false},
		{capped, "prop p: success => received(@fees) == $fee", "Make the script fail unless $fee >= 0 and $fee <= $gross", true},
		{capped, "prop p: success => received(@fees, asset($fee)) == $fee", "Make the script fail unless $fee >= 0 and $fee <= $gross", true},
		// No condition restates the conclusion, compares two assets or keeps only absurd inputs.
		{swap, "prop p: success and $get > 0 => $give > 0", "$give >", false},
		{capped, "prop p: success and $fee > 0 => received(@shop, asset($gross)) == 0", "Require of callers", false},
		{strings.Replace(halves, "1/2 to @a", "0% to @fees 1/2 to @a", 1), "prop p: received(@fees) == 0", "% 2", false},
		{halves, "prop p: received(@a) == received(@b)", "Add premise $n % 2 == 0", true},
		{halves, "prop p: received(@a) == received(@b)", "Require of callers: $n % 2", false},
		{capped, "prop p: success => received(@fees) <= ceil(5% * $gross)", "$fee <= 1", false},
		{capped, "prop p: success => received(@fees) <= ceil(5% * $gross)", "Require of callers: $fee <= ceil(5% * $gross)", true},
		{capped, "prop p: success and $gross > 0 => received(@shop) > 0", "Change the bound", false},
		{capped, "prop p: success and $gross > 0 => received(@shop) > 0", "Require of callers: $gross > $fee", true},
		{strings.Replace(capped, "}", "monetary $other }", 1), "prop p: success => received(@shop) == 0", "$gross <= $fee", false},
		{strings.Replace(pay, "@p", "{ @reserve @p }", 1), "prop p: success => sent(@p) == $n", "before(@reserve)", false},
		{credit, "prop p: success => after(@p) >= 0", "before(@p)", false},
		{pay, "prop p: success => after(@p) == 0", "Add premise before(@p) == $n", true},
		{strings.Replace(strings.Replace(swap, "$get", "$fee", 2), "@dealer allowing unbounded overdraft", "@client", 1), "prop p: success => sent(@client, asset($give)) == $give", "!= asset", false},
		{pay, "prop p: received(@shop) <= 1", "$n <= 1", false},
		{pay, "prop p: received(@shop) <= 500", "Require of callers: $n <= 500", true},
	} {
		check := enginetest.Proved(t, enginetest.Start(t, engine.Options{Jobs: 1}), enginetest.Subject("x", test.script, test.props))
		verdicts := check.Report().Verdicts
		failed := slices.IndexFunc(verdicts, func(v engine.Verdict) bool { return v.Grade() == engine.Failed })
		if failed < 0 {
			t.Errorf("%s does not fail: %v", test.props, source.Errors(check.Report().Problems))
			continue
		}
		fixes, err := Find(t.Context(), check, verdicts[failed])
		var titles []string
		for _, fix := range fixes {
			titles = append(titles, fix.Title)
		}
		if all := strings.Join(titles, "\n"); err != nil || strings.Contains(all, test.title) != test.offered {
			t.Errorf("%s: want %q offered: %v; got %v\n%s", test.props, test.title, test.offered, err, all)
		}
	}
}

// subjectsIn pairs the files that match, and those in the archives that do.
func subjectsIn(t *testing.T, pattern string) (subjects []project.Subject) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("nothing matches " + pattern)
	}
	for _, path := range paths {
		if project.IsProps(path) {
			subjects = append(subjects, enginetest.Alone(project.Open(project.Disk{}).Subject(project.MainOf(path), path)))
			continue
		}
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var script *source.File
		for _, entry := range archive.Files {
			if file := source.NewFile(entry.Name, string(entry.Data)); project.IsScript(file.Path) {
				script = file
			} else if project.IsProps(file.Path) {
				if i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == project.MainOf(file.Path) }); i >= 0 {
					script = source.NewFile(archive.Files[i].Name, string(archive.Files[i].Data))
				}
				if script != nil {
					subjects = append(subjects, project.Subject{Main: script.Path, Script: script, Props: file})
				}
			}
		}
	}
	return subjects
}

func TestPastedFixesAreValidInAFreshProcess(t *testing.T) {
	e, program := enginetest.Start(t, engine.Options{}), filepath.Join(t.TempDir(), "numprove")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../cmd/numprove").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	paste := func(subjects []project.Subject) (refuted, inProps, inScript int) {
		var times []time.Duration
		for _, subject := range subjects {
			check := enginetest.Proved(t, e, subject)
			report := check.Report()
			for _, verdict := range report.Verdicts {
				if verdict.Status() != prover.Counterexample || source.HasErrors(report.Problems) {
					continue
				}
				start := time.Now()
				fixes, err := Find(t.Context(), check, verdict)
				times = append(times, time.Since(start))
				if err != nil {
					t.Fatal(err)
				}
				refuted++
				if slices.ContainsFunc(fixes, func(fix source.Fix) bool { return fix.Edits[0].Span.File == report.Props }) {
					inProps++
				} else {
					t.Logf("no fix in %s for %s", report.Props.Path, verdict.Name)
				}
				if slices.ContainsFunc(fixes, func(fix source.Fix) bool { return fix.Edits[0].Span.File == report.Script }) {
					inScript++
				}
				for _, fix := range fixes {
					provePasted(t, program, report.Subject, verdict.Name, fix)
				}
			}
		}
		t.Logf("%d counterexamples: %d with a fix in the properties, %d in the script", refuted, inProps, inScript)
		if slices.Sort(times); len(times) > 0 {
			t.Logf("time to the fixes: median %v, worst %v", times[len(times)/2], times[len(times)-1])
		}
		return refuted, inProps, inScript
	}
	// The transcripts about runtimes are full of properties that no input meets, which no premise can mend.
	paste(subjectsIn(t, "../../testdata/*/runtimes.txtar"))
	refuted, inProps, _ := paste(append(subjectsIn(t, "../../examples/*/*.props"), subjectsIn(t, "../../testdata/*/[^r]*.txtar")...))
	// Many are false on purpose, and no fix is better than one that restates the claim.
	if refuted == 0 || inProps*3 < refuted*2 {
		t.Errorf("only %d of %d counterexamples have a fix in their properties", inProps, refuted)
	}
	fixtures := subjectsIn(t, "../../prover/testdata/*.txtar")
	if !*allFixtures {
		fixtures = fixtures[:2]
	}
	paste(fixtures)
}

func provePasted(t *testing.T, program string, subject project.Subject, name string, fix source.Fix) {
	script := filepath.Join(t.TempDir(), filepath.Base(subject.Script.Path))
	subject = subject.Edited(fix.Edits)
	files := map[string]*source.File{script: subject.Script, script + ".props": subject.Props}
	if subject.Config != nil {
		files[filepath.Join(filepath.Dir(script), project.ConfigName)] = subject.Config
	}
	for path, file := range files {
		if err := os.WriteFile(path, []byte(file.Text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// Other properties may fail, so the exit code says nothing. A vacuous proof has its own label.
	out, err := exec.CommandContext(t.Context(), program, "prove", script).CombinedOutput()
	if !strings.Contains(string(out), " "+name+": valid\n") {
		t.Errorf("%s: %s: %v\n%s", name, fix.Title, err, out)
	}
}
