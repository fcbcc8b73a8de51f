package report

import (
	"bytes"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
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
	Accepted  bool       `json:"accepted,omitempty"`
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
		finding := jsonAuditFinding{Check: f.ID, Severity: severityOf(f), Accepted: f.Accepted, Script: f.Script, File: place.File, Line: place.Line, Message: f.Message, Steps: []jsonStep{}}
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
