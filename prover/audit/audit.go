package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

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
	result, known := shapeOf(ledger.Scripts, ledger.Closed).prove(ctx, ledger, host, true)
	if ctx.Err() != nil {
		return result
	}
	s := shapeByName(ledger.Scripts, ledger.Closed)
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
	result.take(judged)
	return result
}

// Guarantees gives only those.
func Guarantees(ctx context.Context, ledger Ledger, host invariant.Host) *Result {
	result, _ := shapeOf(ledger.Scripts, ledger.Closed).prove(ctx, ledger, host, false)
	return result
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

// prove gives the guarantees, and what they say of the balances. For the findings' sake it can prove more of those.
func (s *shape) prove(ctx context.Context, ledger Ledger, host invariant.Host, forFindings bool) (*Result, facts) {
	result := &Result{Flows: s.flows()}
	for _, f := range s.families {
		result.Families = append(result.Families, f.String())
	}
	if slices.ContainsFunc(s.families, func(f *family) bool { return f.ids() > 0 }) {
		result.Assumptions = []string{string(props.PlainIDs)}
	}
	candidates := s.candidates(ledger.Taken)
	invariants, cut := s.checked(candidates)
	if len(s.families) > maxFamilies {
		const sentence = "No guarantees were looked for, since the ledger has more than %d families."
		result.ask(Question{Check: GuaranteeCheck, Script: WholeLedger, Sentence: fmt.Sprintf(sentence, maxFamilies)})
	} else if cut {
		const format = "Only %d of %d likely guarantees were tried, since the ledger is so large."
		sentence := fmt.Sprintf(format, len(invariants), len(candidates))
		result.ask(Question{Check: GuaranteeCheck, Script: WholeLedger, Sentence: sentence})
	}
	plain := assuming(ledger.Ledger, strings.Join(result.Assumptions, ""))
	kept, doubts := invariant.Kept(ctx, plain, host, invariants)
	known := facts{}
	var proved []candidate
	for _, c := range candidates {
		if at := slices.IndexFunc(kept, func(each *props.Invariant) bool { return each.Name == c.Name }); at >= 0 {
			proved = append(proved, c)
			known.learn(c, kept[at])
		} else if doubt, doubted := doubts[c.Name]; doubted {
			question := Question{Check: GuaranteeCheck, Script: WholeLedger, Families: c.Families, Subject: c.Name}
			result.doubt(question, "Whether `"+c.Name+"` holds", doubt)
		}
	}
	result.Guarantees = s.guarantees(proved)
	if forFindings && s.closed && !ledger.Incomplete {
		s.learnMore(ctx, plain, host, known, cut || len(s.families) > maxFamilies)
	}
	return result, known
}

func (r *Result) doubt(question Question, what string, doubt search.Doubt) {
	r.Transient = r.Transient || doubt.Transient
	question.Sentence = what + " was not decided, as " + doubt.Reason + "."
	r.ask(question)
}

func (r *Result) ask(question Question) {
	r.Questions, r.Undecided = append(r.Questions, question), union(r.Undecided, question.Sentence)
}
