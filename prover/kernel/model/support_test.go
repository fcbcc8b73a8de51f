package model_test

import (
	"github.com/numprove/numprove/prover/kernel/abstract"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
)

// pinned says that each unknown has its value on an input.
func pinned(s *ground.Execution, inputs term.Inputs) *term.Term {
	var pins []*term.Term
	for _, unknown := range s.Unknowns() {
		if role, _ := model.RoleOf(unknown); role != model.OfVariable || unknown.Sort() != term.Text ||
			unknown.Language().Has(unknown.Evaluate(inputs).Text) {
			pins = append(pins, term.Eq(unknown, term.Const(unknown.Sort(), unknown.Evaluate(inputs))))
		}
	}
	return term.And(pins...)
}

// gives says that the run has an outcome's kind and its totals.
func gives(r *model.Run, outcome replay.Outcome) *term.Term {
	if outcome.Failure != nil {
		return r.FailsWith(outcome.Failure.Kind)
	}
	account := func(a replay.Account) model.Value {
		return model.Value{Name: term.Literal(a.Name), Part: term.Literal(a.Scope)}
	}
	totals := map[[2]replay.Holding]num.Num{}
	for _, posting := range outcome.Postings {
		from, to := replay.Ends(posting)
		totals[[2]replay.Holding{from, to}] = totals[[2]replay.Holding{from, to}].Add(num.FromInt(posting.Amount))
	}
	claims := []*term.Term{r.Success}
	for ends, amount := range totals {
		from := model.Holding{Account: account(ends[0].Account), Asset: model.Value{Name: term.Literal(ends[0].Asset.Name), Part: term.Literal(ends[0].Asset.Color)}}
		claims = append(claims, term.Eq(r.TotalMoved(model.Exactly(from), account(ends[1].Account).Equals), term.Number(amount)))
	}
	return term.And(claims...)
}

// summaryFacts is all that the summary says, of every holding.
func summaryFacts(s *ground.Execution) *term.Term {
	reads := abstract.Reads{Runs: s.Runs}
	for _, entry := range s.Runs[0].Net.Entries {
		reads.Observed = append(reads.Observed, entry.Holding)
	}
	return term.And(reads.Totals().Facts...)
}
