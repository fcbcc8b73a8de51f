// Package specs adds cases to the files that `numscript test` runs.
package specs

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Extension follows a script's name in that of its tests.
const Extension = ".specs.json"

// existing is what a file says that bears on a new case.
type existing struct {
	replay.Input
	FeatureFlags []string `json:"featureFlags"`
	TestCases    []given  `json:"testCases"`
}

// given is the name and the input of a case.
type given struct {
	named
	replay.Input
}

func (g given) hasInputOf(input replay.Input) bool {
	text := func(i replay.Input) string {
		text, _ := json.Marshal(testCase{Variables: i.Variables, Balances: unlessEmpty(i.Balances), Metadata: unlessEmpty(i.Metadata)}) // Inputs are plain data.
		return string(text)
	}
	return text(g.Input) == text(input)
}

type named struct {
	It string `json:"it"`
}

type txMeta struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

type testCase struct {
	named
	Variables      map[string]string `json:"variables,omitempty"`
	Balances       any               `json:"balances,omitempty"`
	Metadata       any               `json:"metadata,omitempty"`
	MissingFunds   bool              `json:"expect.error.missingFunds,omitempty"`
	NegativeAmount bool              `json:"expect.error.negativeAmount,omitempty"`
	Postings       []replay.Posting  `json:"expect.postings,omitzero"`
	TxMeta         []txMeta          `json:"expect.txMetadata,omitempty"`
	AccountMeta    any               `json:"expect.metadata,omitempty"`
}

// Add gives the edits that add a case for an input, expecting what the script
// does on it now. The file may be empty.
func Add(file *source.File, it string, tree *script.Script, input replay.Input) ([]source.Edit, error) {
	if strings.Trim(file.Text, blank) == "" {
		fresh := source.NewFile(file.Path, "{\n}\n")
		edits, err := Add(fresh, it, tree, input)
		return []source.Edit{{Span: file.Span(0, len(file.Text)), NewText: fresh.Apply(edits).Text}}, err
	}
	old, err := read(file)
	if err != nil {
		return nil, err
	}
	official, err := replay.Load(tree)
	if err != nil {
		return nil, err
	}
	outcome, _ := official.Run(input)
	input, merged := old.shield(input)
	if got, _ := official.Run(merged); !reflect.DeepEqual(got, outcome) {
		return nil, errors.New("the inputs that all its cases share would change this run")
	}
	if i := slices.IndexFunc(old.TestCases, func(g given) bool { return g.hasInputOf(input) }); i >= 0 {
		return nil, fmt.Errorf("the case %q has this input already", old.TestCases[i].It)
	}
	added, err := caseOf(it, input, outcome)
	if err != nil {
		return nil, err
	}
	for n := 2; slices.ContainsFunc(old.TestCases, func(g given) bool { return g.It == added.It }); n++ {
		added.It = fmt.Sprintf("%s (%d)", it, n)
	}
	var flags []any
	for _, flag := range official.Features(merged) {
		if !slices.Contains(old.FeatureFlags, flag) {
			flags = append(flags, flag)
		}
	}
	return extend(file, list{"featureFlags", flags}, list{"testCases", []any{added}})
}

func read(file *source.File) (*existing, error) {
	var old *existing
	err := json.Unmarshal([]byte(file.Text), &old)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not valid JSON: %w", file.LineOf(max(0, int(syntax.Offset)-1))+1, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("line %d has a JSON %s that the specs format does not allow there",
			file.LineOf(max(0, int(mismatch.Offset)-1))+1, mismatch.Value)
	}
	if err == nil && old == nil {
		err = errors.New("it is not a JSON object")
	}
	return old, err
}

// shield zeroes the shared balances that an input lacks. Shared metadata cannot
// be hidden, so merged is the input that the official runner will use.
func (e *existing) shield(input replay.Input) (shielded, merged replay.Input) {
	shielded = input.Clone()
	for _, row := range e.Balances {
		if _, ok := shielded.Index()[replay.HoldingOf(row)]; !ok {
			shielded.AddBalance(replay.HoldingOf(row), num.Int(0))
		}
	}
	merged = shielded.Clone()
	merged.Variables = map[string]string{}
	maps.Copy(merged.Variables, e.Variables)
	maps.Copy(merged.Variables, input.Variables)
	for _, row := range e.Metadata {
		account := replay.Account{Name: row.Account, Scope: row.Scope}
		if _, ok := merged.Meta(account, row.Key); !ok {
			merged.AddMeta(account, row.Key, row.Value)
		}
	}
	return shielded, merged
}

func caseOf(it string, input replay.Input, outcome replay.Outcome) (testCase, error) {
	c := testCase{named: named{it}, Variables: input.Variables, Balances: unlessEmpty(input.Balances), Metadata: unlessEmpty(input.Metadata)}
	switch failure := outcome.Failure; {
	case failure == nil:
		c.Postings, c.AccountMeta = append([]replay.Posting{}, outcome.Postings...), unlessEmpty(outcome.AccountMeta)
		for _, key := range slices.Sorted(maps.Keys(outcome.TxMeta)) {
			c.TxMeta = append(c.TxMeta, txMeta{key, outcome.TxMeta[key]})
		}
	case failure.Kind == "missing_funds":
		c.MissingFunds = true
	case failure.Kind == "negative_amount":
		c.NegativeAmount = true
	default:
		// Any other error stops the official runner, and a skipped case makes it exit with 1.
		return c, errors.New("a test can expect no failure but missing funds or a negative amount")
	}
	return c, nil
}

func unlessEmpty[Row any](rows []Row) any {
	if len(rows) == 0 {
		return nil
	}
	return rows
}
