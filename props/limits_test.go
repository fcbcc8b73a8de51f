package props

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestDiagnosticsAreCapped(t *testing.T) {
	const mistakes = 3 * source.MaxDiagnostics
	for _, line := range []string{"assume 1 +\n", "assume $nope\n", "assme true\n"} {
		spec, diagnostics := load(strings.Repeat(line, mistakes), payout())
		equal(t, line, len(diagnostics), source.MaxDiagnostics)
		equal(t, line, len(spec.Assumptions), mistakes)
		equal(t, line, spec.Assumptions[mistakes-1].Broken, true)
	}
}

func TestWarningsDoNotCrowdOutAnError(t *testing.T) {
	_, diagnostics := load(strings.Repeat("assume 1/3 == 0\n", 2*source.MaxDiagnostics)+"assume $nope", payout())
	equal(t, "count", len(diagnostics), source.MaxDiagnostics+1)
	equal(t, "errors", source.HasErrors(diagnostics), true)
}
