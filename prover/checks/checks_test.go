package checks_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

func findingsOn(t *testing.T, session *search.Session) (findings []checks.Finding) {
	unit := checks.Unit{Session: session, Survey: prover.Inspect(t.Context(), session)}
	for _, check := range checks.All {
		if check.Scope == checks.Script {
			found, doubt := check.Run(t.Context(), unit)
			if doubt.Cause != "" {
				t.Errorf("%s is undecided: %s", check.ID, doubt.Reason)
			}
			findings = append(findings, found...)
		}
	}
	return findings
}

var update = flag.Bool("update", false, "rewrite the manual's table of checks")

func TestTheManualListsTheChecks(t *testing.T) {
	const path, opener, closer = "../../docs/checks.md", "<!-- checks -->\n", "<!-- end -->"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := "| Check | Severity | Scope | Says that |\n| --- | --- | --- | --- |\n"
	for _, check := range checks.All {
		severity := map[source.Severity]string{source.Warning: "warning", source.Information: "note", source.Hint: "hint"}[check.Severity]
		want += fmt.Sprintf("| `%s` | %s | %s | %s |\n", check.ID, severity, check.Scope, check.Doc)
	}
	above, rest, _ := strings.Cut(string(text), opener)
	got, below, _ := strings.Cut(rest, closer)
	if *update {
		if err := os.WriteFile(path, []byte(above+opener+want+closer+below), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Errorf("run with -update to get\n%s", want)
	}
}

func TestFindings(t *testing.T) {
	const shares = "vars { portion $p  monetary $m } send $m (source = @a destination = "
	const card = "vars { number $n  monetary $debt = overdraft(@card, USD) } save [USD 5] from @card send [USD $n] (source = @card allowing overdraft up to "
	p := provertest.Prover(solvertest.Pool(t))
	for _, each := range []struct{ script, assumptions, want string }{
		{"send [USD 5] (source = { @a @b } destination = { 1/3 to @c  remaining to @d })", "", ""},
		{"send [USD 5] (source = { 2/3 from @a  2/3 from @b } destination = @c)", "", "never-succeeds { 2/3 from @a  2/3 from @b }"},
		{"send [USD 5] (source = @a destination = @c)", "assume before(@a) < 5", "never-succeeds @a"},
		{"send [USD 5] (source = { @world @a } destination = @c)", "", "dead-clause @a"},
		{"send [USD 5] (source = { @a @b } destination = @c)", "assume before(@a) >= 5", "dead-clause @b"},
		{"vars { number $n } send [USD $n] (source = @a destination = { max [USD 123456789] to @b  remaining to @c })", "", ""},
		{shares + "{ $p to @fee  remaining to @b })", "", ""},
		{shares + "{ $p to @fee  1/2 to @b  remaining to @c })", "", "zero-share-paid $p to @fee"},
		{shares + "{ $p to @fee  1/2 to @b  remaining to @c })", "assume $p > 0", ""},
		{card + "[USD 10] destination = @b)", "", "overdraft-limit-escaped @card allowing overdraft up to [USD 10]"},
		{card + "[USD 10] destination = @b)", "assume before(@card) >= 0", ""},
		{card + "[USD 10] - $debt destination = @b)", "", ""},
		{"vars { account $payer } send [USD 5] (source = $payer destination = @b)", "", "caller-picks-world $payer"},
		{"vars { account $payer } send [USD 5] (source = $payer destination = @b)", "assume distinct_accounts", ""},
		{"vars { account $id } send [USD 5] (source = @users:$id destination = @b)", "", ""},
	} {
		session := provertest.Open(t, p, each.script, each.assumptions)
		findings := findingsOn(t, session)
		var got []string
		for _, f := range findings {
			if got = append(got, f.ID+" "+f.Span.Text()); (f.Example == nil) != (f.ID == "dead-clause") {
				t.Errorf("%s has the example %v", f.ID, f.Example)
			}
		}
		if strings.Join(got, "; ") != each.want {
			t.Errorf("%s %s: got %q, want %q", each.script, each.assumptions, got, each.want)
		}
	}
}

// Each warning that these counts stand for was read, and is true.
func TestCountsOnTheOfficialCorpus(t *testing.T) {
	p, counts := provertest.Prover(solvertest.Pool(t)), map[string]int{}
	for _, entry := range corpus.Load(t) {
		session := provertest.Open(t, p, entry.Text, "")
		findings := findingsOn(t, session)
		for _, f := range findings {
			counts[f.ID]++
		}
	}
	if want := map[string]int{"dead-clause": 34, "never-succeeds": 1, "caller-picks-world": 14}; !maps.Equal(counts, want) {
		t.Errorf("got %v of %v", counts, slices.Sorted(maps.Keys(counts)))
	}
}
