package replay

import (
	"maps"
	"math/big"
	"slices"

	"github.com/formancehq/numscript"

	"github.com/numprove/numprove/prover/kernel/num"
)

// After gives the ledger that an outcome leaves for the next transaction.
func (in Input) After(outcome Outcome) Input {
	in = in.Clone()
	rows := map[Holding]int{}
	for i, row := range slices.Backward(in.Balances) {
		rows[HoldingOf(row)] = i
	}
	add := func(h Holding, amount *big.Int) {
		if _, present := rows[h]; !present {
			rows[h] = len(in.Balances)
			in.AddBalance(h, num.Num{})
		}
		in.Balances[rows[h]].Amount = new(big.Int).Add(in.Balances[rows[h]].Amount, amount)
	}
	for _, posting := range outcome.Postings {
		from, to := Ends(posting)
		add(from, new(big.Int).Neg(posting.Amount))
		add(to, posting.Amount)
	}
	for _, written := range outcome.AccountMeta {
		in.Metadata = slices.DeleteFunc(in.Metadata, func(row numscript.AccountMetadataRow) bool {
			return row.Account == written.Account && row.Scope == written.Scope && row.Key == written.Key
		})
		in.AddMeta(Account{written.Account, written.Scope}, written.Key, written.Value)
	}
	return in
}

// Difference says in what two outcomes differ, or gives "" if in nothing that counts.
func Difference(a, b Outcome) string {
	switch {
	case (a.Failure == nil) != (b.Failure == nil):
		return "whether they succeed"
	case a.Failure != nil && a.Failure.Kind != b.Failure.Kind:
		return "how they fail"
	case !maps.EqualFunc(moved(a), moved(b), func(x, y num.Num) bool { return x.Cmp(y) == 0 }):
		return "what they move"
	case !maps.Equal(a.TxMeta, b.TxMeta):
		return "the transaction's metadata"
	case !slices.Equal(a.AccountMeta, b.AccountMeta): // The runtimes sort these.
		return "the accounts' metadata"
	}
	return ""
}

func moved(outcome Outcome) map[[2]Holding]num.Num {
	totals := map[[2]Holding]num.Num{}
	for _, posting := range outcome.Postings {
		from, to := Ends(posting)
		totals[[2]Holding{from, to}] = totals[[2]Holding{from, to}].Add(num.FromInt(posting.Amount))
	}
	return totals
}
