package report

import (
	"io"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/prover/explain"
)

type jsonAudit struct {
	Ledger      string          `json:"ledger"`
	Assumptions []string        `json:"assumptions"`
	Invariants  []jsonInvariant `json:"invariants"`
	jsonShared
	Assumed    []string        `json:"findingsAssume,omitempty"`
	Conditions []jsonCondition `json:"conditions"`
	Undecided  []string        `json:"undecided"`
	Problems   []jsonProblem   `json:"problems"`
	Elsewhere  int             `json:"elsewhere,omitempty"`
	InTests    int             `json:"inTests,omitempty"`
}

type jsonInvariant struct {
	Name    string `json:"name"`
	Formula string `json:"formula"`
}

type jsonCondition struct {
	Script   string `json:"script"`
	Formula  string `json:"formula"`
	Without  string `json:"without"`
	Accepted bool   `json:"accepted"`
}

func auditJSON(out io.Writer, results *engine.Results) error {
	a := sectionsOf(results)
	object := jsonAudit{
		Ledger: results.Path, Assumptions: orEmpty(a.Assumes), jsonShared: sharedOf(results, a),
		Invariants: []jsonInvariant{}, Conditions: []jsonCondition{}, Undecided: []string{}, Problems: orEmpty(problemsOf(a)),
		Elsewhere: results.Elsewhere, InTests: results.InTests,
	}
	for _, g := range a.Guarantees {
		object.Invariants = append(object.Invariants, jsonInvariant{g.Name, g.Formula})
	}
	for _, each := range a.Assumed {
		object.Assumed = append(object.Assumed, each.Formula)
	}
	for _, c := range a.Conditions {
		object.Conditions = append(object.Conditions, jsonCondition(c))
	}
	for _, open := range a.Undecided {
		object.Undecided = append(object.Undecided, open.Sentence)
	}
	return writeLine(out, object)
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
