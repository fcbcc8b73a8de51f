package report

import (
	"maps"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
)

type jsonExample struct {
	replay.Input
	jsonOutcome
	Steps     []jsonStep        `json:"steps,omitempty"`
	Note      string            `json:"note,omitempty"`
	Atoms     map[string]string `json:"atoms"`
	Functions map[string]string `json:"functions,omitempty"`
	OnlyWhen  string            `json:"onlyWhen,omitempty"`
	Summary   string            `json:"summary"`
}

type jsonOutcome struct {
	Outcome  string           `json:"outcome"`
	Failure  *jsonFailure     `json:"failure,omitempty"`
	Postings []replay.Posting `json:"postings"`
}

type jsonStep struct {
	Script    string            `json:"script"`
	Label     string            `json:"label,omitempty"`
	Variables map[string]string `json:"variables"`
	jsonOutcome
	TxMetadata       map[string]string             `json:"txMetadata,omitempty"`
	AccountsMetadata numscript.SetAccountsMetadata `json:"accountsMetadata,omitempty"`
	BalancesAfter    numscript.Balances            `json:"balancesAfter"`
}

type jsonFailure struct {
	Kind    string `json:"kind"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

func exampleOf(example *explain.Example, summary string) *jsonExample {
	object := &jsonExample{
		Input: replay.Input{
			Variables: map[string]string{},
			Balances:  orEmpty(example.Input.Balances),
			Metadata:  orEmpty(example.Input.Metadata),
		},
		jsonOutcome: outcomeOf(example.Outcome),
		Note:        example.Note,
		Atoms:       byText(example.Parts),
		Functions:   byText(example.Functions),
		OnlyWhen:    example.OnlyWhen,
		Summary:     summary,
	}
	maps.Copy(object.Variables, example.Input.Variables)
	for _, step := range example.Steps {
		object.Steps = append(object.Steps, stepOf(step))
	}
	return object
}

func stepOf(step explain.StepExample) jsonStep {
	var after replay.Input
	for _, change := range step.Changes {
		after.AddBalance(change.Holding, num.FromInt(change.After))
	}
	object := jsonStep{
		Script: step.Script, Label: step.Label, Variables: map[string]string{},
		jsonOutcome: outcomeOf(step.Outcome),
		TxMetadata:  step.Outcome.TxMeta, AccountsMetadata: step.Outcome.AccountMeta,
		BalancesAfter: orEmpty(after.Balances),
	}
	maps.Copy(object.Variables, step.Given)
	return object
}

func outcomeOf(outcome replay.Outcome) jsonOutcome {
	object := jsonOutcome{Outcome: "success", Postings: orEmpty(outcome.Postings)}
	if failure := outcome.Failure; failure != nil {
		object.Outcome = "fails"
		object.Failure = &jsonFailure{engine.FailureKind(failure), failure.Span.Line(), failure.Message}
	}
	return object
}

func byText(shown []explain.Shown) map[string]string {
	values := map[string]string{}
	for _, item := range shown {
		values[item.Text] = item.Value
	}
	return values
}
