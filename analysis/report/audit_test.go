package report

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

// loans has one of everything. Its second script has the name that is given.
func loans(t *testing.T, repay string) *engine.Results {
	const owed = "@loans:*:owed"
	lent, repaid := paying("loans:a:owed", "bank", 5), paying("bank", "loans:a:owed", 7)
	debt, _ := replay.Ends(lent)
	change := func(before, after int64) []replay.Change {
		return []replay.Change{{Holding: debt, Before: big.NewInt(before), After: big.NewInt(after)}}
	}
	step := func(script string, posting replay.Posting, changes []replay.Change) explain.StepExample {
		return explain.StepExample{
			Script: script, Variables: []explain.Shown{{Text: "$n", Value: posting.Amount.String()}},
			Outcome: replay.Outcome{Postings: []replay.Posting{posting}}, Changes: changes,
		}
	}
	at := source.NewFile("loans.yaml", "a\nb\n").Span(2, 3)
	// Only an audit of a whole ledger makes a guarantee that holds.
	real := enginetest.Audited(t, enginetest.Start(t, engine.Options{}), enginetest.Subject("x", "send [EUR 1] (source = @world destination = @bank)", ""))
	funded := engine.All[*engine.Guarantee](real)[0]
	funded.Guarantee = audit.Guarantee{Name: "funded", Formula: "balance(@bank, EUR) >= 0", Says: "`@bank` is never negative."}
	funded.Assumes = []string{"plain_ids"}
	return auditOf("loans.yaml", []string{"@bank", owed}, []audit.Flow{{Script: "LEND", From: owed, To: "@bank"}, {Script: repay, From: "@bank", To: owed}},
		&engine.Finding{Script: repay, Finding: checks.Finding{
			Check: &checks.Check{ID: "sign-flip"}, Severity: source.Warning, Span: at, Message: "`" + repay + "` can overpay.", Families: []string{owed},
			Example: &explain.Example{Changes: change(0, 2), Steps: []explain.StepExample{step("LEND", lent, change(0, -5)), step(repay, repaid, change(-5, 2))}},
		}},
		&engine.Finding{Script: "LEND", Finding: checks.Finding{
			Check: &checks.Check{ID: "amount-clamped"}, Severity: source.Hint, Span: at, Message: "It can book less.", Condition: "$n <= 5",
			Example: &explain.Example{Changes: change(9, 4), Outcome: replay.Outcome{Postings: []replay.Posting{lent}}},
		}},
		&engine.Finding{Script: repay, Silenced: engine.ByComment, Finding: checks.Finding{
			Check: &checks.Check{ID: "dead-clause"}, Severity: source.Warning, Span: at, Message: repay + " is dead.",
		}},
		&engine.Listed{Name: "LEND", Status: project.Read, Span: at},
		&engine.Listed{Name: repay, Status: project.Skipped, Span: at, Reason: repay + " is marked"},
		funded,
		&engine.Condition{Condition: audit.Condition{Script: "LEND", Formula: "$n <= 5", Without: "It books less."}},
		&engine.Condition{Condition: audit.Condition{Formula: "plain_ids", Without: repay + " escapes.", Accepted: true}},
		&engine.Undecided{Question: audit.Question{Span: at.File.Line(0), Sentence: "Whether " + repay + " starves."}},
	)
}

func auditOf(path string, families []string, flows []audit.Flow, list ...engine.Result) *engine.Results {
	return &engine.Results{Path: path, Ledger: &project.Ledger{}, Families: families, Flows: flows, List: list}
}

func asJSON(t *testing.T, results *engine.Results) string {
	var text strings.Builder
	if err := (JSON{Console{Out: &text}}).Add(results); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestAuditAsText(t *testing.T) {
	const want = `loans.yaml: 1 guarantee, 1 warning, 1 note, 1 silenced, 1 undecided
Scripts: 1 read, 0 unread, 1 skipped.

Warnings
  ! sign-flip loans.yaml:2:1 REPAY
      'REPAY' can overpay.

      1. LEND  $n = 5
      2. REPAY  $n = 7

      Balances
        Account        Asset  Start  After 1  After 2
        @loans:a:owed  EUR        0       -5        2

Notes
  · amount-clamped loans.yaml:2:1 LEND
      It can book less.

Silenced
  - dead-clause loans.yaml:2:1 REPAY (silenced by numprove:ignore)
      REPAY is dead.

Guarantees
  ✓ '@bank' is never negative. (funded)
  These assume plain_ids.

Callers must ensure
  LEND
    '$n <= 5'
      It books less.
  Every script
    'plain_ids' (accepted)
      REPAY escapes.

Undecided
  ? Whether REPAY starves.

Not read
  - REPAY: skipped
      loans.yaml:2:1: REPAY is marked
`
	if diff := cmp.Diff(strings.ReplaceAll(want, "'", "`"), Style{}.Audit(loans(t, "REPAY"))); diff != "" {
		t.Error(diff)
	}
}

func TestAuditAsJSON(t *testing.T) {
	empty := asJSON(t, auditOf("x", nil, nil))
	if want := `{"ledger":"x","assumptions":[],"invariants":[],"scripts":[],"findings":[],"conditions":[],"undecided":[],"problems":[]}` + "\n"; empty != want {
		t.Errorf("got %s", empty)
	}
	text := asJSON(t, loans(t, "REPAY"))
	for _, want := range []string{
		`"sign-flip","severity":"warning","script":"REPAY","file":"loans.yaml","line":2,`, `"silencedBy":"numprove:ignore"`,
		`"condition":null,"steps":[{"script":"LEND",`,
		`"severity":"note"`, `"condition":"$n <= 5","steps":[],"example":{`,
	} {
		if !json.Valid([]byte(text)) || strings.Count(text, want) != 1 {
			t.Errorf("want %s once in %s", want, text)
		}
	}
}

func TestAuditAsSARIF(t *testing.T) {
	var text bytes.Buffer
	sarif := SARIF{Out: &text, Root: t.TempDir()}
	if err := errors.Join(sarif.Add(loans(t, "REPAY")), sarif.End()); err != nil {
		t.Fatal(err)
	}
	var log struct {
		Runs []struct{ Results []sarifResult }
	}
	if err := json.Unmarshal(text.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, result := range log.Runs[0].Results {
		place := result.Locations[0].Physical
		got = append(got, fmt.Sprint(result.RuleID, " ", result.Level, " ", place.Artifact.URI, ":", place.Region.StartLine))
	}
	if diff := cmp.Diff([]string{"sign-flip warning loans.yaml:2", "amount-clamped note loans.yaml:2", "dead-clause note loans.yaml:2", "undecided warning loans.yaml:1"}, got); diff != "" {
		t.Error(diff)
	}
}

func pageOf(t *testing.T, audits ...*engine.Results) string {
	t.Helper()
	page, err := AuditHTML(audits)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func TestAuditPageKeepsTextAsText(t *testing.T) {
	const hostile = "\"></title><img src=x>\u202e"
	a := loans(t, hostile)
	a.Path, a.Families = hostile, append(a.Families, hostile)
	broken := auditOf("", nil, nil).With(source.Diagnostic{Message: hostile})
	if page := pageOf(t, a, broken); strings.Contains(page, "<img") || strings.Contains(page, "\u202e") || !strings.Contains(page, "&lt;img") {
		t.Error(page)
	}
}

func TestAuditPageLinksLeadToOnePlace(t *testing.T) {
	page := pageOf(t, loans(t, "REPAY"), loans(t, "SETTLE"))
	for _, link := range regexp.MustCompile(`(?:href="|url\()#([\w-]+)`).FindAllStringSubmatch(page, -1) {
		if n := strings.Count(page, `id="`+link[1]+`"`); n != 1 {
			t.Errorf("%s names %d elements", link[1], n)
		}
	}
	for _, want := range []string{`<a class="mark warning" href="#ledger2-finding1"`, `class="script warning">SETTLE<`, `<tr class="marked">`} {
		if !strings.Contains(page, want) {
			t.Errorf("no %s in %s", want, page)
		}
	}
}

func TestAuditPageHidesTheSendersFolders(t *testing.T) {
	a := loans(t, "REPAY")
	a.Path = t.TempDir() + "/secret/books/loans.yaml"
	engine.All[*engine.Finding](a)[0].Span = source.NewFile(a.Path, "a").Span(0, 1)
	if page := pageOf(t, a); strings.Contains(page, "secret") || !strings.Contains(page, "<h1>books/loans.yaml<") {
		t.Error(page)
	}
}

func TestMapOfCyclesLoopsAndParallelFlows(t *testing.T) {
	long := "@" + strings.Repeat("receivables:", 5) + "*"
	a := &engine.Results{Flows: []audit.Flow{{Script: "BACK", From: long, To: "@a"}, {Script: "LOOP", From: "@a", To: "@a"}}}
	for i := range 12 {
		a.Flows = append(a.Flows, audit.Flow{Script: fmt.Sprint("S", i/2), From: "@a", To: long})
	}
	var drawing struct {
		Shapes []struct {
			Texts []string `xml:"text"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal([]byte(regexp.MustCompile(`(?s)<svg.*</svg>`).FindString(pageOf(t, a))), &drawing); err != nil {
		t.Fatal(err)
	}
	const want = "[{[BACK]} {[S0 S1 S2 and 3 more]} {[@receivables: receivables: receivables: receivables: receivables:*]} {[@a ↻ LOOP]}]"
	if got := fmt.Sprint(drawing.Shapes); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLargeLedgerIsListedAndNotDrawn(t *testing.T) {
	for families, drawn := range map[int]bool{maxMapFamilies: true, maxMapFamilies + 1: false} {
		var a engine.Results
		for i := range families {
			a.Flows = append(a.Flows, audit.Flow{Script: "S", From: fmt.Sprint("@a", i), To: fmt.Sprint("@a", (i+1)%families)})
		}
		if page := pageOf(t, &a); strings.Contains(page, "<svg") != drawn || strings.Contains(page, `class="routes" open`) == drawn {
			t.Errorf("%d families: want drawn to be %t", families, drawn)
		}
	}
}
