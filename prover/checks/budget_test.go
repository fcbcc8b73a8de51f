package checks_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
)

func TestACheckThatSpendsItsBudgetSaysSo(t *testing.T) {
	solver := provertest.Prover(solvertest.Pool(t))
	for count, isDecided := range map[int]bool{30: true, 50: false} {
		var text strings.Builder
		text.WriteString("vars { number $n }\nsend [USD 1] (source = @world destination = @shop)\n")
		for i := range count {
			const send = "send [USD $n] (source = @world destination = { max [USD 5] to @a%d remaining to @b%[1]d })\n"
			fmt.Fprintf(&text, send, i)
		}
		session := provertest.Open(t, solver, text.String(), "assume $n <= 5")
		unit := checks.Unit{Session: session, Survey: prover.Inspect(t.Context(), session)}
		found, doubt := checks.Named("dead-clause").Run(t.Context(), unit)
		if (len(found) == count) != isDecided || (doubt.Cause == "") != isDecided || doubt.Transient {
			t.Errorf("%d dead clauses give %d findings, and the doubt %+v", count, len(found), doubt)
		}
	}
}
