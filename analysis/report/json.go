package report

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/source"
)

type jsonReport struct {
	Script           string   `json:"script"`
	Props            string   `json:"props,omitempty"`
	Runtime          string   `json:"runtime"`
	Accounts         []string `json:"accounts"`
	Assets           []string `json:"assets"`
	SuccessReachable *bool    `json:"successReachable"`
	FailureReachable *bool    `json:"failureReachable"`
	jsonShared
	Problems  []jsonProblem   `json:"problems,omitempty"`
	Results   []jsonResult    `json:"results"`
	Unchecked []jsonUnchecked `json:"unchecked,omitempty"`
}

type jsonUnchecked struct {
	Name      string `json:"name"`
	Line      int    `json:"line"`
	StoppedAt string `json:"stoppedAt"`
	Reason    string `json:"reason"`
}

type jsonProblem struct {
	jsonPlace
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
}

// jsonShared is what the report of a proof and that of an audit both have.
type jsonShared struct {
	Scripts  []jsonScript  `json:"scripts"`
	Findings []jsonFinding `json:"findings"`
	Silenced []jsonFinding `json:"silenced,omitempty"`
}

type jsonScript struct {
	Name     string         `json:"name"`
	File     string         `json:"file"`
	Line     int            `json:"line"`
	Status   project.Status `json:"status"`
	Reason   string         `json:"reason"`
	Accepted bool           `json:"accepted,omitempty"`
}

type jsonFinding struct {
	Check    string `json:"check"`
	Severity string `json:"severity"`
	Accepted bool   `json:"accepted,omitempty"`
	Script   string `json:"script,omitempty"`
	jsonPlace
	SilencedBy engine.Silencer `json:"silencedBy,omitempty"`
	Message    string          `json:"message"`
	Condition  *string         `json:"condition"`
	Steps      []jsonStep      `json:"steps"`
	// Example is set if the steps alone would not replay, since they start from balances.
	Example *jsonExample `json:"example,omitempty"`
}

func sharedOf(results *engine.Results, s sections) jsonShared {
	shared := jsonShared{Scripts: []jsonScript{}, Findings: []jsonFinding{}}
	for _, listed := range s.Scripts {
		place := placeOf(listed.Span)
		shared.Scripts = append(shared.Scripts, jsonScript{listed.Name, place.File, place.Line, listed.Status, listed.Reason, listed.Accepted})
	}
	for _, f := range s.Findings {
		shared.Findings = append(shared.Findings, findingOf(results, f))
	}
	for _, f := range s.Silenced {
		shared.Silenced = append(shared.Silenced, findingOf(results, f))
	}
	return shared
}

func findingOf(results *engine.Results, f engine.Finding) jsonFinding {
	finding := jsonFinding{
		Check: f.ID, jsonPlace: placeOf(f.Diagnostic().Span), Script: f.Script, Severity: severities[f.Severity].name,
		Accepted: f.Accepted, SilencedBy: f.Silenced, Message: f.Message, Steps: []jsonStep{},
	}
	if results.Ledger != nil {
		finding.Severity = severityOf(f)
	}
	if f.Condition != "" {
		finding.Condition = &f.Condition
	}
	if f.Example != nil {
		example := exampleOf(f.Example, f.Message)
		if finding.Steps = orEmpty(example.Steps); !fromEmpty(f.Example) {
			finding.Example = example
		}
	}
	return finding
}

type jsonPlace struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

type jsonResult struct {
	Name     string          `json:"name"`
	Formula  string          `json:"formula"`
	Line     int             `json:"line"`
	Status   prover.Status   `json:"status"`
	Runtimes []props.Runtime `json:"runtimes"`
	// These two are set only if the runtimes differ.
	HoldsOn        []props.Runtime `json:"holdsOn,omitempty"`
	FailsOn        []props.Runtime `json:"failsOn,omitempty"`
	Vacuous        bool            `json:"vacuous"`
	Accepted       bool            `json:"accepted,omitempty"`
	DurationMs     float64         `json:"durationMs"`
	Reason         string          `json:"reason,omitempty"`
	Warnings       []string        `json:"warnings,omitempty"`
	Assumptions    []string        `json:"assumptions,omitempty"`
	Variant        string          `json:"variant,omitempty"`
	Relies         []string        `json:"relies,omitempty"`
	Inferred       []string        `json:"inferred,omitempty"`
	Counterexample *jsonExample    `json:"counterexample,omitempty"`
	Witness        *jsonExample    `json:"witness,omitempty"`
	Candidate      *jsonExample    `json:"candidate,omitempty"`
	Loops          []prover.Loop   `json:"loops,omitempty"`
	Asserts        []jsonResult    `json:"asserts,omitempty"`
	Fixes          []jsonFix       `json:"fixes,omitempty"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	jsonPlace
	NewText string `json:"newText"`
}

var reachable = map[prover.Reach]*bool{prover.Reachable: new(true), prover.Unreachable: new(false)}

func proofJSON(out io.Writer, results *engine.Results) error {
	report := sectionsOf(results)
	object := jsonReport{
		Script:           results.Path,
		Runtime:          titles(results.Runtimes),
		Accounts:         []string{},
		Assets:           orEmpty(props.Texts(props.Unique(slices.Clone(results.Assets)))),
		SuccessReachable: reachable[results.Survey.Success],
		FailureReachable: reachable[results.Survey.Failure],
		jsonShared:       sharedOf(results, report),
		Problems:         problemsOf(report),
		Results:          []jsonResult{},
	}
	if results.Subject.Props != nil {
		object.Props = results.Subject.Props.Path
	}
	for _, account := range props.Texts(props.Unique(slices.Clone(results.Accounts))) {
		object.Accounts = append(object.Accounts, strings.TrimPrefix(account, "@"))
	}
	for _, verdict := range report.Verdicts {
		object.Results = append(object.Results, resultOf(verdict))
	}
	for _, verdict := range report.Unchecked {
		object.Unchecked = append(object.Unchecked, jsonUnchecked{verdict.Name, verdict.Property.Line(), verdict.StoppedAt, verdict.Reason})
	}
	return writeLine(out, object)
}

func problemsOf(s sections) (problems []jsonProblem) {
	for _, d := range s.Problems {
		problems = append(problems, problemOf(d))
	}
	return problems
}

func writeLine(out io.Writer, object any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

func resultOf(verdict engine.Verdict) jsonResult {
	result := jsonResult{
		Name:        verdict.Name,
		Formula:     verdict.Property.Formula.Text(),
		Line:        verdict.Property.Line(),
		Status:      verdict.Status(),
		Runtimes:    verdict.Runtimes,
		Vacuous:     verdict.Vacuous && !verdict.IsPartial(),
		Accepted:    verdict.Accepted,
		DurationMs:  float64(verdict.Duration.Round(time.Microsecond)) / float64(time.Millisecond),
		Reason:      verdict.Reason,
		Warnings:    verdict.Doubts(),
		Assumptions: verdict.Assumes(),
		Relies:      verdict.Relies,
		Inferred:    verdict.Inferred,
		Loops:       verdict.Loops,
	}
	if split := verdict.Split; !split.IsEven() && verdict.Find {
		result.HoldsOn, result.FailsOn = split.Met, split.Unmet
	} else if !split.IsEven() {
		result.HoldsOn, result.FailsOn = split.Unmet, split.Met
	}
	switch verdict.Status() {
	case prover.Counterexample:
		result.Counterexample = exampleOf(verdict.Example, verdict.Summary().String())
	case prover.Witness:
		result.Witness = exampleOf(verdict.Example, verdict.Summary().String())
	}
	if verdict.Example != nil {
		result.Variant = verdict.Variant
	}
	if verdict.Typo != "" {
		result.Warnings = append(result.Warnings, verdict.Typo)
	}
	if verdict.Candidate != nil {
		result.Candidate = exampleOf(verdict.Candidate, candidateCaveat)
	}
	for _, step := range verdict.Steps() {
		result.Asserts = append(result.Asserts, resultOf(step))
	}
	for _, fix := range verdict.Fixes {
		var edits []jsonEdit
		for _, edit := range outerEdits(fix) {
			edits = append(edits, jsonEdit{placeOf(edit.Span), edit.NewText})
		}
		result.Fixes = append(result.Fixes, jsonFix{fix.Title, edits})
	}
	return result
}

func problemOf(d source.Diagnostic) jsonProblem {
	return jsonProblem{placeOf(d.Span), severities[d.Severity].name, d.Code, d.Message}
}

func placeOf(span source.Span) (place jsonPlace) {
	span = span.Outer()
	if span.File != nil {
		place.File = span.File.Path
		place.Line, place.Column = span.File.Position(span.Start)
		place.EndLine, place.EndColumn = span.File.Position(span.End)
	}
	return place
}

// orEmpty makes a list encode as [] and not as null.
func orEmpty[S ~[]E, E any](list S) S { return append(S{}, list...) }

type jsonExample struct {
	replay.Input
	ReplayedBy []string `json:"replayedBy"`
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
			Runtime:   example.Input.Runtime,
			Used:      example.Input.Used,
		},
		ReplayedBy:  orEmpty(example.ReplayedBy),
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
