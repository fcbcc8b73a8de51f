package report

import (
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

type jsonReport struct {
	Script           string        `json:"script"`
	Props            string        `json:"props,omitempty"`
	Runtime          string        `json:"runtime"`
	Accounts         []string      `json:"accounts"`
	Assets           []string      `json:"assets"`
	SuccessReachable *bool         `json:"successReachable"`
	FailureReachable *bool         `json:"failureReachable"`
	Findings         []jsonFinding `json:"findings"`
	Problems         []jsonProblem `json:"problems,omitempty"`
	Results          []jsonResult  `json:"results"`
}

type jsonProblem struct {
	jsonPlace
	Severity string `json:"severity"`
	Code     string `json:"code"`
	Message  string `json:"message"`
}

type jsonFinding struct {
	Check string `json:"check"`
	jsonPlace
	Script   string       `json:"script,omitempty"`
	Severity string       `json:"severity"`
	Message  string       `json:"message"`
	Example  *jsonExample `json:"example,omitempty"`
}

type jsonPlace struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

type jsonResult struct {
	Name           string        `json:"name"`
	Formula        string        `json:"formula"`
	Line           int           `json:"line"`
	Status         prover.Status `json:"status"`
	Vacuous        bool          `json:"vacuous"`
	DurationMs     float64       `json:"durationMs"`
	Reason         string        `json:"reason,omitempty"`
	Warnings       []string      `json:"warnings,omitempty"`
	Relies         []string      `json:"relies,omitempty"`
	Counterexample *jsonExample  `json:"counterexample,omitempty"`
	Witness        *jsonExample  `json:"witness,omitempty"`
	Candidate      *jsonExample  `json:"candidate,omitempty"`
	Loops          []jsonLoop    `json:"loops,omitempty"`
	Asserts        []jsonResult  `json:"asserts,omitempty"`
	Fixes          []jsonFix     `json:"fixes,omitempty"`
}

type jsonLoop struct {
	ID    string   `json:"qid"`
	Chain []string `json:"chain"`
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

// JSON writes one report as an object on a line of its own.
func JSON(out io.Writer, report *engine.Report, fixes Fixes) error {
	object := jsonReport{
		Script:           report.Path(),
		Runtime:          report.Runtime,
		Accounts:         []string{},
		Assets:           orEmpty(props.Texts(props.Unique(slices.Clone(report.Assets)))),
		SuccessReachable: reachable[report.Survey.Success],
		FailureReachable: reachable[report.Survey.Failure],
		Findings:         []jsonFinding{},
		Results:          []jsonResult{},
	}
	if report.Props != nil {
		object.Props = report.Props.Path
	}
	for _, account := range props.Texts(props.Unique(slices.Clone(report.Accounts))) {
		object.Accounts = append(object.Accounts, strings.TrimPrefix(account, "@"))
	}
	for _, d := range report.Problems {
		object.Problems = append(object.Problems, jsonProblem{placeOf(d.Span), severities[d.Severity].name, d.Code, d.Message})
	}
	for _, f := range report.Findings {
		d := f.Diagnostic()
		finding := jsonFinding{Check: f.ID, jsonPlace: placeOf(d.Span), Script: f.Script, Severity: severities[d.Severity].name, Message: f.Message}
		if f.Example != nil {
			finding.Example = exampleOf(f.Example, f.Message)
		}
		object.Findings = append(object.Findings, finding)
	}
	for _, verdict := range report.Verdicts {
		object.Results = append(object.Results, resultOf(verdict, fixes[verdict.Name]))
	}
	return writeLine(out, object)
}

func writeLine(out io.Writer, object any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

func resultOf(verdict engine.Verdict, fixes []source.Fix) jsonResult {
	result := jsonResult{
		Name:       verdict.Name,
		Formula:    verdict.Property.Formula.Text(),
		Line:       verdict.Property.Line(),
		Status:     verdict.Status(),
		Vacuous:    verdict.Vacuous,
		DurationMs: float64(verdict.Duration.Round(time.Microsecond)) / float64(time.Millisecond),
		Reason:     verdict.Reason,
		Warnings:   verdict.Doubts(),
		Relies:     verdict.Relies,
	}
	switch verdict.Status() {
	case prover.Counterexample:
		result.Counterexample = exampleOf(verdict.Example, verdict.Summary().String())
	case prover.Witness:
		result.Witness = exampleOf(verdict.Example, verdict.Summary().String())
	}
	if verdict.Candidate != nil {
		result.Candidate = exampleOf(verdict.Candidate, candidateCaveat)
	}
	for _, loop := range verdict.Loops {
		result.Loops = append(result.Loops, jsonLoop(loop))
	}
	for _, step := range verdict.Steps() {
		result.Asserts = append(result.Asserts, resultOf(step, nil))
	}
	for _, fix := range fixes {
		var edits []jsonEdit
		for _, edit := range outerEdits(fix) {
			edits = append(edits, jsonEdit{placeOf(edit.Span), edit.NewText})
		}
		result.Fixes = append(result.Fixes, jsonFix{fix.Title, edits})
	}
	return result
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
