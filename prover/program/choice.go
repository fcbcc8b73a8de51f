package program

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// Choice is what is known of the ledgers that a script is for.
type Choice struct {
	// Runtimes are those that the user chose, or else those that a script in its place may meet.
	Runtimes []props.Runtime
	// By completes "chosen by ...". It is empty if nobody chose.
	By string
	// Interpreter chooses that one in their place, if an edit can.
	Interpreter *source.Edit
	// Features are those that the operator of a ledger 2 has turned on.
	Features []string
}

// Choose gives the runtimes that a verdict on the program must hold on, or else errors.
func (p *Program) Choose(choice Choice) (runtimes []props.Runtime, problems []source.Diagnostic) {
	if p.IR != nil {
		return p.Runtimes, nil
	}
	for _, runtime := range props.Runtimes {
		if !slices.Contains(choice.Runtimes, runtime) {
			continue
		}
		// A header is all that a script for ledger 3 may lack, so it is no reason to try another runtime.
		switch problem := p.refusedBy(runtime, choice); {
		case problem == nil:
			runtimes = append(runtimes, runtime)
		case choice.By != "" || len(choice.Runtimes) == 1 && problem.Code == CodeMissingFeature:
			problems = append(problems, *problem)
		}
	}
	if problems == nil && runtimes == nil {
		runtimes = []props.Runtime{props.Numscript}
		if p.Refusal(props.Numscript) != nil {
			problems = append(problems, *p.refusedBy(choice.Runtimes[0], choice))
		}
	}
	if problems == nil && slices.Contains(runtimes, props.Machine) {
		problems = p.unnamedAssets()
	}
	if problems != nil {
		return nil, problems
	}
	return runtimes, nil
}

// The codes of the errors that Choose gives.
const (
	CodeRefused        = "refused"
	CodeMissingFeature = "missing-feature"
)

func (p *Program) refusedBy(runtime props.Runtime, choice Choice) *source.Diagnostic {
	name := "`" + string(runtime) + "`"
	if choice.By != "" {
		name += ", which " + choice.By + " chooses,"
	}
	if refusal := p.Refusal(runtime); refusal != nil {
		return new(source.Errorf(refusal.Heading(), CodeRefused, "%s refuses %s", name, refusal.Construct))
	}
	missing := p.MissingFeatures(runtime)
	if runtime != props.Ledger3 || missing == nil {
		return nil
	}
	problem := source.Errorf(missing[0].Heading(), CodeMissingFeature, "%s takes features only from the script's header, and this needs %s", name, missing[0].Feature)
	problem.Fixes = []source.Fix{p.Declare(missing)}
	return &problem
}

// Declare is the fix that puts some features in the script's header.
func (p *Program) Declare(missing []dialect.Use) source.Fix {
	features := make([]string, len(missing))
	for i, use := range missing {
		features[i] = use.Feature
	}
	return source.Fix{Title: "Add " + strings.Join(features, ", ") + " to the script's header", Edits: []source.Edit{dialect.Declare(p.Script, features)}}
}

// unnamedAssets refuses a literal that only the machine would post, since properties range over valid names alone.
func (p *Program) unnamedAssets() (problems []source.Diagnostic) {
	p.Script.Inspect(func(node script.Node) bool {
		if asset, ok := node.(*script.Asset); ok && problems == nil && !lang.Assets().Has(asset.Name) {
			problems = append(problems, source.Errorf(asset.Span, "unsupported", "an asset has at most 17 characters before `/` and 6 digits after it"))
		}
		return true
	})
	return problems
}

// Wary adds the interpreter for a script that may reach a fault of the machine
// under a spec's assumptions. Later releases mend those, so no proof is to rest on one.
func (p *Program) Wary(spec *props.Spec) *Program {
	if p.Runtimes[0] != props.Machine || slices.Contains(p.Runtimes, props.Interpreter) || p.Refusal(props.Interpreter) != nil {
		return p
	}
	theory := kernel.NewTheory(spec, kernel.AnyLedger, p.Code)
	if !slices.ContainsFunc(theory.Execution().Runs[0].Faults, func(fault model.Fault) bool {
		return term.Simplify(term.And(theory.Pose(context.Background(), kernel.Goal{}).Reduced(), fault.When)) != term.False
	}) {
		return p
	}
	return p.On(slices.Insert(slices.Clone(p.Runtimes), 1, props.Interpreter), p.Chart)
}
