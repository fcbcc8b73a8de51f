package replay

import (
	"context"
	"fmt"
	"maps"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
)

// Script runs one script on the official interpreter. It is safe for concurrent use.
type Script struct {
	parsed numscript.ParseResult
	probes *probes
}

// allFeatures turns every feature flag on.
var allFeatures = func() map[string]struct{} {
	features := map[string]struct{}{}
	for _, feature := range script.Features {
		features[feature] = struct{}{}
	}
	return features
}()

// Load hands a script that we have parsed without errors to the official parser.
func Load(s *script.Script) (*Script, error) {
	parsed, err := parse(s.Runnable())
	if err != nil {
		return nil, err
	}
	return &Script{parsed: parsed, probes: newProbes(s)}, nil
}

func parse(text string) (numscript.ParseResult, error) {
	parsed := numscript.Parse(text)
	if problems := parsed.GetParsingErrors(); len(problems) > 0 {
		return parsed, fmt.Errorf("the official parser refuses line %d: %w", problems[0].Start.Line+1, problems[0])
	}
	return parsed, nil
}

// Run gives the outcome, and the value of each computed variable whose origin
// can be evaluated.
func (s *Script) Run(input Input) (Outcome, map[string]Value) {
	return run(s.parsed, input), s.probes.read(input)
}

func run(parsed numscript.ParseResult, input Input) Outcome {
	result, err := parsed.RunWithFeatureFlags(context.Background(), input.Variables, store{input}, allFeatures)
	if err != nil {
		return Outcome{Failure: failureOf(err)}
	}
	return Outcome{Postings: result.Postings, TxMeta: result.Metadata, AccountMeta: result.AccountsMetadata}
}

// store is the official static store, which takes quadratic time, with an
// index in front of it for long queries.
type store struct{ input Input }

func (s store) GetBalances(ctx context.Context, query numscript.BalanceQuery) (numscript.Balances, error) {
	const short = 32
	static := numscript.StaticStore{Balances: s.input.Balances}
	if len(query) < short {
		return static.GetBalances(ctx, query)
	}
	byAccount := map[string]numscript.Balances{}
	for _, row := range s.input.Balances {
		byAccount[row.Account] = append(byAccount[row.Account], row)
	}
	var found numscript.Balances
	for i, item := range query {
		rows, err := numscript.StaticStore{Balances: byAccount[item.Account]}.GetBalances(ctx, query[i:i+1])
		if err != nil {
			return nil, err
		}
		found = append(found, rows...)
	}
	return found, nil
}

func (s store) GetAccountsMetadata(ctx context.Context, query numscript.MetadataQuery) (numscript.AccountsMetadata, error) {
	return numscript.StaticStore{Meta: s.input.Metadata}.GetAccountsMetadata(ctx, query)
}

// failureOf sorts the errors of the interpreter and of the VM into kinds.
func failureOf(err error) *Failure {
	kind := props.OtherFailure
	switch err.(type) { //nolint:errorlint // The runtimes return these by value, unwrapped.
	case numscript.MissingFundsErr, numscript.VmMissingFundsError:
		kind = props.MissingFunds
	case numscript.NegativeAmountErr, numscript.VmNegativeAmountError:
		kind = props.NegativeAmount
	case numscript.NegativeBalanceError, numscript.VmNegativeBalanceError:
		kind = props.NegativeBalance
	case numscript.MismatchedCurrencyError, numscript.VmAssetMismatchError:
		kind = props.AssetMismatch
	case numscript.InvalidAllotmentSum, numscript.NegativePortion, numscript.InvalidRemainingAllotment,
		numscript.VmInvalidAllotmentSum, numscript.VmNegativePortionError:
		kind = props.BadAllotment
	case numscript.DivideByZero, numscript.VmDivideByZeroError:
		kind = props.DivideByZero
	case numscript.InvalidAccountName, numscript.VmInvalidAccountName:
		kind = props.InvalidAccount
	case numscript.MetadataNotFound, numscript.VmMetadataNotFoundError:
		kind = props.MissingMeta
	}
	return &Failure{Kind: kind, Message: err.Error()}
}

// Features gives the flags without which a run would end otherwise.
func (s *Script) Features(input Input) []string {
	ending := func(flags map[string]struct{}) string {
		_, err := s.parsed.RunWithFeatureFlags(context.Background(), input.Variables, store{input}, maps.Clone(flags))
		return fmt.Sprint(err)
	}
	var needed []string
	withAll := ending(allFeatures)
	for _, feature := range script.Features {
		others := maps.Clone(allFeatures)
		delete(others, feature)
		if ending(others) != withAll {
			needed = append(needed, feature)
		}
	}
	return needed
}
