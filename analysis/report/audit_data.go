package report

import (
	"bytes"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/source"
)

type jsonAudit struct {
	Ledger      string             `json:"ledger"`
	Assumptions []string           `json:"assumptions"`
	Invariants  []jsonInvariant    `json:"invariants"`
	Findings    []jsonAuditFinding `json:"findings"`
	Conditions  []jsonCondition    `json:"conditions"`
	Undecided   []string           `json:"undecided"`
	Problems    []jsonProblem      `json:"problems"`
}

type jsonInvariant struct {
	Name    string `json:"name"`
	Formula string `json:"formula"`
}

type jsonAuditFinding struct {
	Check     string     `json:"check"`
	Severity  string     `json:"severity"`
	Script    string     `json:"script"`
	File      string     `json:"file"`
	Line      int        `json:"line"`
	Message   string     `json:"message"`
	Condition *string    `json:"condition"`
	Steps     []jsonStep `json:"steps"`
	// Example is set if the steps alone would not replay, since they start from balances.
	Example *jsonExample `json:"example,omitempty"`
}

type jsonCondition struct {
	Script   string `json:"script"`
	Formula  string `json:"formula"`
	Without  string `json:"without"`
	Accepted bool   `json:"accepted"`
}

// AuditJSON gives an audit as an object on a line of its own, with the line's end.
func AuditJSON(a *engine.Audit) ([]byte, error) {
	object := jsonAudit{a.Ledger, orEmpty(a.Assumptions), []jsonInvariant{}, []jsonAuditFinding{}, []jsonCondition{}, orEmpty(a.Undecided), []jsonProblem{}}
	for _, g := range a.Guarantees {
		object.Invariants = append(object.Invariants, jsonInvariant{g.Name, g.Formula})
	}
	for _, f := range a.Findings {
		place := placeOf(f.Span)
		finding := jsonAuditFinding{Check: f.ID, Severity: severityOf(f), Script: f.Script, File: place.File, Line: place.Line, Message: f.Message, Steps: []jsonStep{}}
		if f.Condition != "" {
			finding.Condition = &f.Condition
		}
		if f.Example != nil {
			example := exampleOf(f.Example, f.Message)
			finding.Steps = orEmpty(example.Steps)
			if !fromEmpty(f.Example) {
				finding.Example = example
			}
		}
		object.Findings = append(object.Findings, finding)
	}
	for _, c := range a.Conditions {
		object.Conditions = append(object.Conditions, jsonCondition(c))
	}
	for _, d := range a.Problems {
		object.Problems = append(object.Problems, problemOf(d))
	}
	var out bytes.Buffer
	err := writeLine(&out, object)
	return out.Bytes(), err
}

// fromEmpty reports whether an example is a history that starts with no balances.
func fromEmpty(example *explain.Example) bool {
	for _, change := range example.Changes {
		if change.Before.Sign() != 0 {
			return false
		}
	}
	return len(example.Steps) > 0
}

// AuditSARIF gives audits as one log, with paths from the working directory.
func AuditSARIF(audits []*engine.Audit, version string) ([]byte, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	// An audit has no properties from the command line, which is all that the log asks of a report.
	log, none := SARIF{Root: root, Version: version}, &engine.Report{}
	for _, a := range audits {
		for _, f := range a.Findings {
			log.results = append(log.results, log.result(none, withExample(f)))
		}
		for _, problem := range a.Problems {
			log.results = append(log.results, log.result(none, problem))
		}
		for _, question := range a.Undecided {
			result := log.result(none, source.Diagnostic{Severity: source.Warning, Code: "undecided", Message: question})
			result.Locations = make([]sarifLocation, 1)
			result.Locations[0].Physical.Artifact = log.artifact(a.Ledger)
			log.results = append(log.results, result)
		}
	}
	var out bytes.Buffer
	err = log.Write(&out)
	return out.Bytes(), err
}
