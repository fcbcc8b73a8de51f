package props

import "slices"

// BuiltinInfo describes one of the language's atoms or functions.
type BuiltinInfo struct {
	Name, Signature, Doc string

	// params has "" where the builtin has a rule of its own.
	params   []Type
	required int
	// variadic repeats the last of params.
	variadic bool
	result   Type
}

// Builtins lists the atoms and functions.
var Builtins = []BuiltinInfo{
	ledgerAtom("before", "The account's balance before the run."),
	ledgerAtom("after", "The account's balance after the run."),
	ledgerAtom("delta", "The account's balance after the run minus its balance before."),
	ledgerAtom("sent", "The total of the postings from the account."),
	ledgerAtom("received", "The total of the postings to the account."),
	{"moved", "moved(from, to, asset?): int", "The total of the postings from one account to another.", []Type{Account, Account, Asset}, 2, false, Int},
	{"balance", "balance(account, asset): int", "In an invariant, the account's balance between transactions.", []Type{Account, Asset}, 2, false, Int},
	fact("true", "Always holds."),
	fact("false", "Never holds."),
	fact("success", "The run commits."),
	{"fails", "fails(kind?): bool", "The run fails, with this kind of error if one is given.", []Type{""}, 0, false, Bool},
	{"asset", "asset($monetary): asset", "The asset of a monetary variable.", []Type{""}, 1, false, Asset},
	{"min", "min(number, number, ...): number", "The smallest of the numbers.", []Type{Portion, Portion}, 2, true, Portion},
	{"max", "max(number, number, ...): number", "The largest of the numbers.", []Type{Portion, Portion}, 2, true, Portion},
	{"floor", "floor(portion): int", "Rounds down.", []Type{Portion}, 1, false, Int},
	{"ceil", "ceil(portion): int", "Rounds up.", []Type{Portion}, 1, false, Int},
	{"portion", "portion(numerator, denominator): portion", "The exact ratio of two constant integers.", []Type{Int, Int}, 2, false, Portion},
	{"sum", "sum(name in domain: int): int", "Adds up a value over accounts, assets or a pattern.", []Type{""}, 1, false, Int},
	{"has_meta", "has_meta(account, key): bool", "The account has this metadata key before the run.", []Type{Account, String}, 2, false, Bool},
	{"meta", "meta(account, key): string", `The account's metadata before the run, or "" if unset.`, []Type{Account, String}, 2, false, String},
	{"meta_after", "meta_after(account, key): string", `The account's metadata after the run, or "" if unset.`, []Type{Account, String}, 2, false, String},
	{"has_tx_meta", "has_tx_meta(key): bool", "The transaction has this metadata key.", []Type{String}, 1, false, Bool},
	{"tx_meta", "tx_meta(key): string", `The transaction's metadata as the runtime renders it, or "" if unset.`, []Type{String}, 1, false, String},
	{"distinct", "distinct(value, value, ...): bool", "No two of the values are equal.", []Type{"", ""}, 2, true, Bool},
	{"scoped", "scoped(account, scope): account", "The account within a scope.", []Type{Account, String}, 2, false, Account},
	fact("distinct_accounts", "Sources and destinations that the script spells differently are different accounts, and none but @world is the world account."),
	fact("plain_ids", "Each variable interpolated into an account is one valid segment."),
	fact("in_chart", "The accounts of every posting fit the schema's chart of accounts."),
}

// runAtoms are the builtins whose value depends on a run, so they may name a step.
var runAtoms = []Op{Before, After, Delta, Sent, Received, Moved, Success, Fails, HasMeta, Meta, MetaAfter, HasTxMeta, TxMeta, DistinctAccounts, PlainIDs, InChart}

// IsRunAtom reports whether e is a builtin whose value depends on a run or its ledger.
func (e *Expr) IsRunAtom() bool { return slices.Contains(runAtoms, e.Op) }

// The kinds of failure, as fails(KIND) spells them.
const (
	MissingFunds    = "missing_funds"
	NegativeAmount  = "negative_amount"
	NegativeBalance = "negative_balance"
	AssetMismatch   = "asset_mismatch"
	BadAllotment    = "bad_allotment"
	DivideByZero    = "divide_by_zero"
	InvalidAccount  = "invalid_account"
	MissingMeta     = "missing_meta"
	NoPostings      = "no_postings"
	OtherFailure    = "other"
)

// FailureKinds are the arguments of fails.
var FailureKinds = []string{
	MissingFunds, NegativeAmount, NegativeBalance, AssetMismatch, BadAllotment, DivideByZero, InvalidAccount, MissingMeta, NoPostings, OtherFailure,
}

var builtinNamed = func() map[string]*BuiltinInfo {
	named := map[string]*BuiltinInfo{}
	for i := range Builtins {
		named[Builtins[i].Name] = &Builtins[i]
	}
	return named
}()

func ledgerAtom(name, doc string) BuiltinInfo {
	return BuiltinInfo{name, name + "(account, asset?): int", doc, []Type{Account, Asset}, 1, false, Int}
}

func fact(name, doc string) BuiltinInfo {
	return BuiltinInfo{Name: name, Signature: name + ": bool", Doc: doc, result: Bool}
}
