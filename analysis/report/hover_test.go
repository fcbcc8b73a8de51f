package report_test

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/internal/enginetest"
)

func TestHoverStartsWithTheCounterexample(t *testing.T) {
	subject := enginetest.Schema(enginetest.Ledger, "invariant covered: balance(@shop, COIN) >= 0")
	hover := report.Hover{Verdicts: enginetest.Proved(t, enginetest.Start(t, engine.Options{}), subject).Report().Verdicts}
	for _, text := range []string{report.Markdown(hover), report.Plain(hover)} {
		if !strings.HasPrefix(text, "Counterexample to `FEE.covered`: `balance(") || strings.Contains(text, "can be false") ||
			!strings.Contains(text, "These hold: `empty_ledger.covered`, `MINT.covered`, `PAY.covered`.") {
			t.Error(text)
		}
	}
}

func TestHoverTablesStayNarrow(t *testing.T) {
	account := "@" + strings.Repeat("customers:", 5) + "available"
	subject := enginetest.Subject("x", "send [USD/2 123456789012] (source = @world destination = "+account+")", "prop p: delta("+account+") == 0")
	text := report.Markdown(report.Hover{Verdicts: enginetest.Proved(t, enginetest.Start(t, engine.Options{}), subject).Report().Verdicts})
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "|") && len(line) > 72 {
			t.Errorf("too wide: %s", line)
		}
	}
	if !strings.Contains(text, "`"+account+"`\n\n| Asset") || !strings.Contains(text, "| +123456789012 |") {
		t.Error(text)
	}
}
