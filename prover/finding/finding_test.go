package finding_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover/finding"
)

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
		findings, _ := finding.Find(t.Context(), session, session.Survey(t.Context()))
		var got []string
		for _, f := range findings {
			if got = append(got, f.Check+" "+f.Span.Text()); (f.Example == nil) != (f.Check == finding.DeadClause) {
				t.Errorf("%s has the example %v", f.Check, f.Example)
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
		findings, _ := finding.Find(t.Context(), session, session.Survey(t.Context()))
		for _, f := range findings {
			counts[f.Check]++
		}
	}
	if want := map[string]int{finding.DeadClause: 34, finding.NeverSucceeds: 1, finding.CallerPicksWorld: 14}; !maps.Equal(counts, want) {
		t.Errorf("got %v of %v", counts, slices.Sorted(maps.Keys(counts)))
	}
}
