// Package replay runs scripts: on the official module, or on our own executor for the runtimes of ledger 2.
package replay

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/source"
)

// Input is what a run depends on, in the form that `numscript run` takes.
type Input struct {
	Variables map[string]string          `json:"variables"`
	Balances  numscript.Balances         `json:"balances"`
	Metadata  numscript.AccountsMetadata `json:"metadata"`
	// Runtime says which of a session's runtimes the input is for.
	Runtime props.Runtime `json:"runtime,omitempty"`
	// Used are accounts that exist, though they may have no balance and no metadata.
	Used []string `json:"usedAccounts,omitempty"`

	// StandIns are the arbitrary values of computed variables whose origin fails.
	StandIns map[string]string `json:"-"`
	// Accounts and Assets are in the ledger although they may have no balance.
	Accounts []Account `json:"-"`
	Assets   []Asset   `json:"-"`
}

// Index gives the balances by holding.
func (in Input) Index() map[Holding]num.Num {
	index := make(map[Holding]num.Num, len(in.Balances))
	for _, row := range slices.Backward(in.Balances) {
		index[HoldingOf(row)] = num.FromInt(row.Amount)
	}
	return index
}

// Lookup finds balances. Most inputs have too few to repay an index.
func (in Input) Lookup() func(Holding) num.Num {
	const few = 24
	rows := in.Balances
	if len(rows) > few {
		index := in.Index()
		return func(h Holding) num.Num { return index[h] }
	}
	return func(h Holding) num.Num {
		for i := range rows {
			if rows[i].Account == h.Account.Name && HoldingOf(rows[i]) == h {
				return num.FromInt(rows[i].Amount)
			}
		}
		return num.Num{}
	}
}

// HoldingOf says whose balance a row is.
func HoldingOf(row numscript.BalanceRow) Holding {
	return Holding{Account{row.Account, row.Scope}, Asset{row.Asset, row.Color}}
}

// Meta gives one of an account's metadata values.
func (in Input) Meta(account Account, key string) (text string, present bool) {
	for _, row := range in.Metadata {
		if row.Key == key && account == (Account{row.Account, row.Scope}) {
			return row.Value, true
		}
	}
	return "", false
}

// HasUsed reports whether an account exists, so that it gets no defaults from the chart.
func (in Input) HasUsed(account string) bool {
	return slices.Contains(in.Used, account) ||
		slices.ContainsFunc(in.Balances, func(row numscript.BalanceRow) bool { return row.Account == account && row.Amount.Sign() != 0 }) ||
		slices.ContainsFunc(in.Metadata, func(row numscript.AccountMetadataRow) bool { return row.Account == account })
}

// AddBalance appends a row for a holding that has none.
func (in *Input) AddBalance(h Holding, amount num.Num) {
	in.Balances = append(in.Balances, numscript.BalanceRow{
		Account: h.Account.Name, Scope: h.Account.Scope, Asset: h.Asset.Name, Color: h.Asset.Color, Amount: amount.BigInt(),
	})
}

// AddMeta appends a row for a key that has none.
func (in *Input) AddMeta(account Account, key, text string) {
	in.Metadata = append(in.Metadata, numscript.AccountMetadataRow{Account: account.Name, Scope: account.Scope, Key: key, Value: text})
}

// Clone gives an input that can be changed without changing this one.
func (in Input) Clone() Input {
	in.Variables, in.StandIns = maps.Clone(in.Variables), maps.Clone(in.StandIns)
	in.Balances, in.Metadata = slices.Clone(in.Balances), slices.Clone(in.Metadata)
	in.Accounts, in.Assets = slices.Clone(in.Accounts), slices.Clone(in.Assets)
	in.Used = slices.Clone(in.Used)
	return in
}

// Posting is one movement of funds.
type Posting = numscript.Posting

// Ends gives the two balances that a posting changes.
func Ends(p Posting) (from, to Holding) {
	asset := Asset{p.Asset, p.Color}
	return Holding{Account{p.Source, p.SourceScope}, asset}, Holding{Account{p.Destination, p.DestinationScope}, asset}
}

// Account is a name in a scope, which is usually empty.
type Account struct{ Name, Scope string }

// String spells the account in the property language.
func (a Account) String() string {
	if a.Scope != "" {
		return `scoped(@` + a.Name + `, "` + a.Scope + `")`
	}
	return "@" + a.Name
}

// Asset is a name in a colour, which is usually empty.
type Asset struct{ Name, Color string }

// String spells the asset in the property language.
func (a Asset) String() string {
	if a.Color != "" {
		return a.Name + ` \ "` + a.Color + `"`
	}
	return a.Name
}

// Stored is the asset's name on ledger 2, such as USD_RED/2.
func (a Asset) Stored() string {
	if a.Color == "" {
		return a.Name
	}
	base, _, _ := strings.Cut(a.Name, "/")
	return base + "_" + a.Color + a.Name[len(base):]
}

// StoredAs undoes Stored.
func StoredAs(name string) Asset {
	base, rest, _ := strings.Cut(name, "_")
	color, _, _ := strings.Cut(rest, "/")
	if color == "" {
		return Asset{Name: name}
	}
	return Asset{base + rest[len(color):], color}
}

// Holding identifies one balance.
type Holding struct {
	Account Account
	Asset   Asset
}

// Change is what a run did to one balance.
type Change struct {
	Holding
	Before, After *big.Int
}

// Outcome is the result of one run. A failed run has nothing but its Failure.
type Outcome struct {
	Failure     *Failure
	Postings    []Posting
	TxMeta      map[string]string
	AccountMeta numscript.SetAccountsMetadata
	// Defaults is what the chart gives the accounts that the run is the first to use.
	Defaults numscript.SetAccountsMetadata
}

// Accounts lists those that a run posts to or from, or writes metadata to.
func (o Outcome) Accounts() (accounts []string) {
	for _, p := range o.Postings {
		accounts = append(accounts, p.Source, p.Destination)
	}
	for _, row := range o.AccountMeta {
		accounts = append(accounts, row.Account)
	}
	slices.Sort(accounts)
	return slices.Compact(accounts)
}

// Moves reports whether a run has a posting of more than 0.
func (o Outcome) Moves() bool {
	return slices.ContainsFunc(o.Postings, func(p Posting) bool { return p.Amount.Sign() > 0 })
}

// Failure says why a run was rejected.
type Failure struct {
	// Kind is spelled as in fails(KIND), such as "missing_funds".
	Kind string
	// Message is the official module's, or our executor's.
	Message string
	Span    source.Span
	// OffChart marks a run that only the chart of accounts stopped.
	OffChart bool
}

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
	in.Used = append(in.Used, outcome.Accounts()...)
	for _, written := range slices.Concat(outcome.Defaults, outcome.AccountMeta) {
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
		if from, to := Ends(posting); posting.Amount.Sign() != 0 {
			totals[[2]Holding{from, to}] = totals[[2]Holding{from, to}].Add(num.FromInt(posting.Amount))
		}
	}
	return totals
}
