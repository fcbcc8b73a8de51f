package replay

import (
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// Written runs a script whose holes may be portions above 100%, which a runtime takes only as literals.
type Written struct {
	Runner
	Script *script.Script
	// Load gives the same runtime's runner for another script.
	Load func(*source.File) (Runner, error)
}

// Run is as for a Script.
func (w Written) Run(input Input) (Outcome, map[string]Value) {
	var edits []source.Edit
	given := input.Clone()
	w.Script.Inspect(func(node script.Node) bool {
		if use, ok := node.(*script.Variable); ok && script.Spliced(use) && use.Decl.Type == script.TypePortion {
			if portion := ParseValue(input.Variables[use.Name], script.TypePortion).Num; portion.Cmp(num.Int(1)) > 0 {
				edits = append(edits, source.Edit{Span: use.Span, NewText: portion.PortionText()})
				given.Variables[use.Name] = "0%"
			}
		}
		return true
	})
	if edits == nil {
		return w.Runner.Run(input)
	}
	runner, err := w.Load(w.Script.File.Apply(edits))
	if err != nil {
		_, computed := w.Runner.Run(given)
		failure := &Failure{Kind: props.OtherFailure, Message: "with these values written in, " + err.Error()}
		return Outcome{Failure: failure}, computed
	}
	return runner.Run(given)
}

// runSpliced writes the value of each hole into the text, as the program would, and runs that.
// The machine takes an asset, a monetary or a string from a variable just as from a literal.
func (m Machine) runSpliced(input Input) (Outcome, map[string]Value) {
	var edits []source.Edit
	var failure *Failure
	m.Script.Inspect(func(node script.Node) bool {
		literal, isAccount := literalOf(node, input.Variables)
		if isAccount && !lang.Accounts().Has(literal[1:]) {
			failure = &Failure{Kind: props.InvalidAccount, Message: "the text " + literal + " is not an account"}
		} else if literal != "" {
			edits = append(edits, source.Edit{Span: node.Where(), NewText: literal})
		}
		return literal == ""
	})
	tree, problems := script.Parse(m.Script.File.Apply(edits))
	switch {
	case failure != nil:
	case source.HasErrors(problems):
		failure = &Failure{Kind: props.OtherFailure, Message: "with these values written in, " + source.Errors(problems)[0].Message}
	case dialect.Machine(tree) != nil:
		failure = &Failure{Kind: props.OtherFailure, Message: "with these values written in, the machine refuses " + dialect.Machine(tree).Construct}
	default:
		return Machine{tree}.run(input)
	}
	_, computed := m.run(input)
	return Outcome{Failure: failure}, computed
}

// literalOf gives "" for a node that stays as it is.
func literalOf(node script.Node, values map[string]string) (literal string, isAccount bool) {
	if account, ok := node.(*script.Account); ok && script.Spliced(account) {
		segments := make([]string, len(account.Parts))
		for i, part := range account.Parts {
			if segments[i] = part.Where().Text(); script.Spliced(part) {
				segments[i] = values[part.(*script.Variable).Name]
			}
		}
		return "@" + strings.Join(segments, ":"), true
	}
	use, ok := node.(*script.Variable)
	switch {
	case !ok || !script.Spliced(use):
	case use.Decl.Type == script.TypeAccount:
		return "@" + values[use.Name], true
	case use.Decl.Type == script.TypeNumber:
		return values[use.Name], false
	case use.Decl.Type == script.TypePortion:
		return ParseValue(values[use.Name], script.TypePortion).Num.Fraction(), false
	}
	return "", false
}
