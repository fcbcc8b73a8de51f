package report

import (
	"fmt"
	"io"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/source"
)

// Format renders the results of a whole run.
type Format interface {
	// Add may print at once. Results with no Path are about the run itself.
	Add(*engine.Results) error
	// End prints what is left.
	End() error
}

// Console is where a run prints.
type Console struct {
	Out, Errors          io.Writer
	OutStyle, ErrorStyle Style
}

// Complain prints what standard error gets in every format: the problems of a proof, and those of a run.
// A file with errors and no verdict has no report, so its findings go there too.
func (c Console) Complain(results *engine.Results) {
	if results.Ledger != nil {
		return
	}
	s := sectionsOf(results)
	diagnostics := s.Problems
	if s.isRefused() {
		for _, f := range s.Findings {
			diagnostics = append(diagnostics, f.Diagnostic())
		}
	}
	for _, d := range diagnostics {
		fmt.Fprint(c.Errors, c.ErrorStyle.Diagnostic(d))
	}
}

func (s sections) isRefused() bool { return len(s.Verdicts) == 0 && source.HasErrors(s.Problems) }

// Text prints each report as it comes, for a terminal.
type Text struct {
	Console
	tally   Tally
	printed bool
}

// Add prints a report.
func (t *Text) Add(results *engine.Results) (err error) {
	if results.Ledger != nil {
		_, err = fmt.Fprint(t.Out, t.OutStyle.Audit(results))
		return err
	}
	t.tally.Add(results)
	switch s := sectionsOf(results); {
	case results.Path == "" && s.NotRead != nil:
		_, err = fmt.Fprint(t.Out, t.OutStyle.notRead(s.NotRead, "")+"\n")
	case results.Path != "" && !s.isRefused():
		t.printed = true
		_, err = fmt.Fprint(t.Out, t.OutStyle.Text(results))
	}
	return err
}

// End prints the totals of a proof.
func (t *Text) End() (err error) {
	if t.printed {
		_, err = fmt.Fprint(t.Out, t.OutStyle.Tally(&t.tally))
	}
	return err
}

// JSON prints each report as it comes, as an object on a line of its own.
type JSON struct{ Console }

// Add prints a report. The scripts that are in none go to standard error.
func (j JSON) Add(results *engine.Results) (err error) {
	switch s := sectionsOf(results); {
	case results.Ledger != nil:
		return auditJSON(j.Out, results)
	case results.Path == "":
		_, err = fmt.Fprint(j.Errors, j.ErrorStyle.notRead(s.NotRead, ""))
	case !s.isRefused() || s.Unchecked != nil:
		return proofJSON(j.Out, results)
	}
	return err
}

// End has nothing left to print.
func (JSON) End() error { return nil }

// HTML gathers audits into one page.
type HTML struct {
	Out    io.Writer
	audits []*engine.Results
}

// Add takes in an audit.
func (h *HTML) Add(results *engine.Results) error {
	if results.Ledger != nil {
		h.audits = append(h.audits, results)
	}
	return nil
}

// End prints the page.
func (h *HTML) End() error {
	page, err := AuditHTML(h.audits)
	if err == nil {
		_, err = h.Out.Write(page)
	}
	return err
}
