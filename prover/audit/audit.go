package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/search"
)

// Ledger is what is audited. Its scripts come with the assumptions that its properties make.
type Ledger struct {
	invariant.Ledger
	// Closed says that the scripts are the only ways in which money moves, as those of a schema are.
	Closed bool
	// Taken says that a name is not free for a guarantee.
	Taken func(name string) bool
}

// Run audits a ledger, unless ctx ends.
func Run(ctx context.Context, ledger Ledger, host invariant.Host) *Result {
	declared := shapeOf(ledger.Scripts, ledger.Closed)
	p := declared.newProofs(ledger, host)
	result := p.guarantees(ctx, ledger.Taken)
	if p.learn(ctx, (*shape).onlyAssets, (*shape).multiples, p.untriedSigns); ctx.Err() != nil {
		return result
	}
	s, known := shapeByName(ledger.Scripts, ledger.Closed), p.known
	for _, t := range s.templates {
		if t.isLong() {
			const sentence = "No faults were looked for in %s, since it has more than %d sources and destinations."
			result.ask(Question{Script: t.index, Sentence: fmt.Sprintf(sentence, t.name, maxLegs)})
		}
	}
	j := &judge{bare: newWorld(s, assuming(ledger.Ledger, ""), host, known), timed: ledger.Empty.Timed}
	if slices.ContainsFunc(ledger.Scripts, func(s invariant.Script) bool { return len(s.Assumptions) > 0 }) {
		j.assumed = newWorld(s, ledger.Ledger, host, known)
	}
	// A long script has its one question.
	groups := grouped(slices.DeleteFunc(j.bare.suspicions(), func(s *suspicion) bool { return s.in.isLong() }))
	judged := make([][]judgement, len(groups))
	host.Each(ctx, len(groups), func(ctx context.Context, i int) { judged[i] = j.judgeAll(ctx, groups[i]) })
	// A ledger seldom has a family that money cannot reach, so that is looked into only for want of a history.
	var open []int
	for i, group := range judged {
		if lacksAnswer(group) {
			open = append(open, i)
		}
	}
	if open != nil && p.learn(ctx, (*shape).empties) {
		host.Each(ctx, len(open), func(ctx context.Context, i int) {
			judged[open[i]] = j.judgeAll(ctx, groups[open[i]])
		})
	}
	result.take(judged)
	return result
}

// Guarantees gives only those.
func Guarantees(ctx context.Context, ledger Ledger, host invariant.Host) *Result {
	return shapeOf(ledger.Scripts, ledger.Closed).newProofs(ledger, host).guarantees(ctx, ledger.Taken)
}

// assuming gives the ledger under one assumption, or none.
func assuming(ledger invariant.Ledger, formula string) invariant.Ledger {
	ledger.Scripts = slices.Clone(ledger.Scripts)
	for i, each := range ledger.Scripts {
		var assumptions []*props.Assumption
		if read := each.Spec.Read(formula); read != nil {
			assumptions = []*props.Assumption{{Formula: read}}
		}
		session := each.Assuming(assumptions)
		ledger.Scripts[i].Session = session
		ledger.Scripts[i].Key = prover.Key(session, &props.Property{Formula: props.True.Of()})
	}
	return ledger
}

func (r *Result) doubt(question Question, what string, doubt search.Doubt) {
	r.Transient = r.Transient || doubt.Transient
	question.Sentence = what + " was not decided, as " + doubt.Reason + "."
	r.ask(question)
}

func (r *Result) ask(question Question) { r.Questions = append(r.Questions, question) }
