package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// Placed is a script with the choice that gave it its runtimes. It has none if a chosen one refuses it.
type Placed struct {
	*program.Program
	Choice program.Choice
}

// Host is one file of scripts.
type Host struct {
	Scripts []Placed
	// Chartless is the place of a schema that has no chart.
	Chartless source.Span
}

// OfFile runs the checks that need only a file's text.
func OfFile(host Host) []Finding {
	f := &finder{host: host}
	for _, f.check = range All {
		if f.check.Scope == File {
			f.check.run(f)
		}
	}
	return f.found
}

func (f *finder) noLedger() {
	for _, p := range f.host.Scripts {
		if p.Choice.By != "" || !slices.Contains(p.Runtimes, props.Numscript) {
			continue
		}
		// The newest refuses the least.
		newest := p.Choice.Runtimes[len(p.Choice.Runtimes)-1]
		refusal := p.Refusal(newest)
		for _, runtime := range slices.Backward(p.Choice.Runtimes) {
			if refusal == nil {
				newest, refusal = runtime, p.Refusal(runtime)
			}
		}
		f.report(refusal.Span, fmt.Sprintf("no ledger runs this script, since `%s` refuses %s: it is proved on `numscript` alone", newest, refusal.Construct), nil)
	}
}

func (f *finder) missingFeatures() {
	for _, p := range f.host.Scripts {
		if !slices.Contains(p.Runtimes, props.Interpreter) {
			continue
		}
		off := slices.DeleteFunc(p.MissingFeatures(props.Interpreter), func(use dialect.Use) bool { return slices.Contains(p.Choice.Features, use.Feature) })
		if len(off) > 0 {
			found := f.report(off[0].Span, "this needs the feature "+off[0].Feature+", and fails unless the script's header or the ledger's operator turns that on", nil)
			found.Fixes = []source.Fix{p.Declare(p.MissingFeatures(p.Choice.Runtimes...))}
		}
	}
}

func (f *finder) needsInterpreter() {
	const defaultRefuses = "the machine, which a ledger uses by default, refuses "
	var noted []*dialect.Refusal
	for _, p := range f.host.Scripts {
		if p.IR != nil || !slices.Contains(p.Choice.Runtimes, props.Machine) || p.Refusal(props.Machine) == nil || p.Refusal(props.Interpreter) != nil {
			continue
		}
		refusal := p.Refusal(props.Machine)
		var fixes []source.Fix
		message := "this script needs the interpreter, but " + p.Choice.By + " chooses the machine"
		if refusal.Layout != nil {
			message = defaultRefuses + refusal.Construct + "; only the layout keeps this script off it"
			fixes = []source.Fix{{Title: "Lay the script out as the machine needs", Edits: []source.Edit{*refusal.Layout}}}
		}
		if p.Choice.Interpreter != nil {
			fixes = append(fixes, source.Fix{Title: "Choose the interpreter", Edits: []source.Edit{*p.Choice.Interpreter}})
		}
		if refusal.Layout == nil && p.Choice.By == "" {
			noted = append(noted, refusal)
			continue
		}
		found := f.report(refusal.Span, message, nil)
		found.Severity, found.Fixes = source.Warning, fixes
	}
	if noted != nil {
		subject := "this script needs"
		if len(noted) > 1 {
			subject = fmt.Sprintf("this script and %d more need", len(noted)-1)
		}
		f.report(noted[0].Span, subject+" the interpreter: "+defaultRefuses+noted[0].Construct, nil)
	}
}

func (f *finder) noChart() {
	isOnLedger := func(p Placed) bool { return slices.ContainsFunc(p.Runtimes, props.Runtime.IsLedger2) }
	if f.host.Chartless.File != nil && slices.ContainsFunc(f.host.Scripts, isOnLedger) {
		f.report(f.host.Chartless, "a ledger refuses a schema that has no `chart`", nil)
	}
}

var faultMessages = map[model.FaultKind]string{
	model.SavedSum:      "the machine saves only the first amount of this sum",
	model.TwoBalances:   "the machine gives this no value, since a later balance() reads the same account",
	model.KeptBeforeCap: "the machine can fail here for want of funds, since a later cap takes what an earlier one kept",
}

func (f *finder) machineFaults() {
	for _, fault := range f.run().Faults {
		if trial := f.find(where(fault.When)); trial != nil {
			f.report(fault.At.Where(), faultMessages[fault.Kind]+"; later releases mend that", f.plainest(where(fault.When), trial))
		}
	}
}

// Listed gives names as "`a`, `b` and `c`".
func Listed(runtimes []props.Runtime) string {
	text := "`" + strings.Join(props.RuntimeNames(runtimes), "`, `") + "`"
	if last := strings.LastIndex(text, ", "); last >= 0 {
		return text[:last] + " and " + text[last+2:]
	}
	return text
}
