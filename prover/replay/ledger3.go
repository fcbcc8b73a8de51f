package replay

import (
	"context"
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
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

// checkKeys refuses metadata that ledger 3 cannot store.
func checkKeys(outcome Outcome) {
	keys := slices.Sorted(maps.Keys(outcome.TxMeta))
	for _, row := range outcome.AccountMeta {
		keys = append(keys, row.Key)
	}
	for _, key := range keys {
		failIf(!lang.Ledger3Keys().Has(key), props.OtherFailure, "ledger 3 cannot store the metadata key %q", key)
	}
}

// checkAmounts refuses totals that ledger 3 cannot store.
func checkAmounts(outcome Outcome) {
	const bits, fewBits = 256, 200
	if !slices.ContainsFunc(outcome.Postings, func(p Posting) bool { return p.Amount.BitLen() > fewBits }) {
		return
	}
	sent, received := map[Holding]num.Num{}, map[Holding]num.Num{}
	for _, p := range outcome.Postings {
		from, to := Ends(p)
		sent[from], received[to] = sent[from].Add(num.FromInt(p.Amount)), received[to].Add(num.FromInt(p.Amount))
		largest := num.Max(sent[from], received[to]).BigInt()
		failIf(largest.BitLen() > bits, props.OtherFailure, "an amount does not fit in 256 bits")
	}
}

// checkNames refuses accounts and assets that ledger 3 cannot store, wherever the script got them.
func checkNames(outcome Outcome) {
	checkAccount := func(account string) {
		failIf(len(account) > props.Ledger3AccountLength, props.InvalidAccount,
			"ledger 3 cannot store an account of more than 256 characters")
	}
	for _, p := range outcome.Postings {
		checkAccount(p.Source)
		checkAccount(p.Destination)
	}
	for _, row := range outcome.AccountMeta {
		checkAccount(row.Account)
	}
	for _, p := range outcome.Postings {
		failIf(!lang.Ledger3Assets().Has(p.Asset), props.OtherFailure,
			"ledger 3 cannot store the asset %s: a scale is from 1 to 255, with no leading 0", p.Asset)
	}
}
