package encode

import (
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/term"
)

// Pinned says that each unknown has its value on an input.
func (s *Scene) Pinned(inputs term.Inputs) *term.Term {
	var pins []*term.Term
	for _, unknown := range s.Unknowns() {
		if role, _ := RoleOf(unknown); role != OfVariable || unknown.Sort != term.Text || unknown.Language.Has(unknown.Evaluate(inputs).Text) {
			pins = append(pins, term.Eq(unknown, term.Const(unknown.Sort, unknown.Evaluate(inputs))))
		}
	}
	return term.And(pins...)
}

// Gives says that the run has an outcome's kind and its totals.
func (r *Run) Gives(outcome replay.Outcome) *term.Term {
	if outcome.Failure != nil {
		return r.failsWith(outcome.Failure.Kind)
	}
	account := func(a replay.Account) Value { return Value{Name: term.Literal(a.Name), Part: term.Literal(a.Scope)} }
	totals := map[[2]replay.Holding]num.Num{}
	for _, posting := range outcome.Postings {
		from, to := replay.Ends(posting)
		totals[[2]replay.Holding{from, to}] = totals[[2]replay.Holding{from, to}].Add(num.FromInt(posting.Amount))
	}
	claims := []*term.Term{r.Success}
	for ends, amount := range totals {
		from := holding{account(ends[0].Account), Value{Name: term.Literal(ends[0].Asset.Name), Part: term.Literal(ends[0].Asset.Color)}}
		claims = append(claims, term.Eq(r.moved(exactly(from), account(ends[1].Account).equals), term.Number(amount)))
	}
	return term.And(claims...)
}

// SummaryFacts is all that summaries say, of every holding in turn and of none.
func (s *Scene) SummaryFacts() *term.Term {
	q := s.NewQuery(nil, Matching{})
	facts := q.Pulls().Facts
	for _, entry := range s.Runs[0].net.entries {
		q.observed = append(q.observed, entry.holding)
	}
	return term.And(append(facts, q.Totals().Facts...)...)
}
