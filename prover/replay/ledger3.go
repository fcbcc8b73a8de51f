package replay

import (
	"context"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// ledger3 drives the official module as ledger 3 does. That writes an account to metadata with
// its "@". The module does not say which values are accounts, so marked writes something else for each.
type ledger3 struct{ plain, marked *Script }

// OnLedger3 takes a script with what Load made of it.
func OnLedger3(s *script.Script, plain *Script) (Runner, error) {
	var edits []source.Edit
	for _, statement := range s.Statements {
		if call, ok := statement.(*script.Call); ok && script.TypeOf(call.Args[len(call.Args)-1]) == script.TypeAccount {
			edits = append(edits, source.Edit{Span: call.Args[len(call.Args)-1].Where(), NewText: `"@"`})
		}
	}
	if edits == nil {
		return ledger3{plain, nil}, nil
	}
	tree, _ := script.Parse(s.File.Apply(edits))
	marked, err := Load(tree)
	return ledger3{plain, marked}, err
}

func (l ledger3) Run(input Input) (Outcome, map[string]Value) {
	if _, err := l.plain.parsed.ResolveDependencies(context.Background(), input.Variables, store{input}); err != nil {
		return Outcome{Failure: failureOf(err)}, l.plain.probes.read(input)
	}
	outcome, computed := l.plain.Run(input)
	if outcome.Failure != nil || l.marked == nil {
		return outcome, computed
	}
	marks := run(l.marked.parsed, input)
	for key, text := range marks.TxMeta {
		if text != outcome.TxMeta[key] {
			outcome.TxMeta[key] = text + outcome.TxMeta[key]
		}
	}
	for i, row := range marks.AccountMeta {
		if row.Value != outcome.AccountMeta[i].Value {
			outcome.AccountMeta[i].Value = row.Value + outcome.AccountMeta[i].Value
		}
	}
	return outcome, computed
}
