package history

import (
	"slices"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
)

// State is the balances and metadata that some events leave. Its zero value is the empty ledger.
// It is updated in place, at a cost that does not grow with the ledger.
type State struct {
	rows replay.Input
	// balances and metadata have the place of each row.
	balances map[replay.Holding]int
	metadata map[metaKey]int
	used     map[string]bool
}

type metaKey struct {
	account replay.Account
	key     string
}

// Balance is 0 for a holding that has had no posting.
func (s *State) Balance(h replay.Holding) num.Num {
	if at, present := s.balances[h]; present {
		return num.FromInt(s.rows.Balances[at].Amount)
	}
	return num.Num{}
}

// Apply takes in what a transaction did. One that failed did nothing.
func (s *State) Apply(outcome replay.Outcome) {
	for _, posting := range outcome.Postings {
		from, to := replay.Ends(posting)
		s.add(from, num.FromInt(posting.Amount).Neg())
		s.add(to, num.FromInt(posting.Amount))
	}
	for _, account := range outcome.Accounts() {
		s.use(account)
	}
	for _, row := range slices.Concat(outcome.Defaults, outcome.AccountMeta) {
		s.setMeta(numscript.AccountMetadataRow(row))
	}
}

// Input gives the state as a run takes it, with no variables. It is no copy, and holds until the next Apply.
func (s *State) Input() replay.Input { return s.rows }

func (s *State) add(h replay.Holding, amount num.Num) {
	if at, present := s.balances[h]; present {
		s.rows.Balances[at].Amount = s.Balance(h).Add(amount).BigInt()
		return
	}
	put(&s.balances, h, len(s.rows.Balances))
	s.rows.AddBalance(h, amount)
}

func (s *State) setMeta(row numscript.AccountMetadataRow) {
	key := metaKey{replay.Account{Name: row.Account, Scope: row.Scope}, row.Key}
	if at, present := s.metadata[key]; present {
		s.rows.Metadata[at] = row
		return
	}
	put(&s.metadata, key, len(s.rows.Metadata))
	s.rows.Metadata = append(s.rows.Metadata, row)
}

func (s *State) use(account string) {
	if !s.used[account] {
		put(&s.used, account, true)
		s.rows.Used = append(s.rows.Used, account)
	}
}

func put[K comparable, V any](into *map[K]V, key K, value V) {
	if *into == nil {
		*into = map[K]V{}
	}
	(*into)[key] = value
}
