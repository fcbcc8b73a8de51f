package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Ledger is what is audited. Its scripts come with the assumptions that its properties make.
type Ledger struct {
	invariant.Ledger
	// Closed says that the scripts are the only ways in which money moves, as those of a schema are.
	Closed bool
	// Taken says that a name is not free for a guarantee.
	Taken func(name string) bool
}

// suspicion is a fault that the scripts' shape suggests. It is reported only with an example.
type suspicion struct {
	check string
	// at is in the script that it is reported on, and caller is the script whose call the goal describes.
	at         script.Node
	in, caller *template
	families   []*family
	// by is the part that another script has in it, if many can have one.
	by   string
	goal func(*search.Session) []*props.Expr
	// proof, if set, must be shown impossible first.
	proof func(*search.Session) *props.Expr
	// odd is an id that is not plain, and despite has what a plain call would meet and this one cannot.
	odd     *props.Expr
	despite []*props.Expr
	// follows adds to a history the calls that show the harm.
	follows func(*builder, []call) []call
	// says is the message, given the families of all the suspicions that were merged with it.
	says func(families string) string
	// conditions may rule it out, and asked says that the script asks for it in so many words.
	conditions []*props.Expr
	asked      bool
	mends      []source.Fix
	// Those with one cause in one script are the parts of one finding.
	cause string

	example   *explain.Example
	condition *props.Expr
	accepted  bool
	doubt     search.Doubt
}

// Run audits a ledger, unless ctx ends.
func Run(ctx context.Context, ledger Ledger, host invariant.Host) *Result {
	s := shapeOf(ledger.Scripts, ledger.Closed)
	result, signs := s.prove(ctx, ledger, host)
	if ctx.Err() != nil {
		return result
	}
	bare := newWorld(s, assuming(ledger.Ledger, ""), host, signs)
	assumed := newWorld(s, ledger.Ledger, host, signs)
	assumes := slices.ContainsFunc(ledger.Scripts, func(s invariant.Script) bool { return len(s.Assumptions) > 0 })
	for _, t := range s.templates {
		if t.isLong() {
			const sentence = "No faults were looked for in %s, since it has more than %d sources and destinations."
			result.ask(Question{Script: t.index, Sentence: fmt.Sprintf(sentence, t.name, maxLegs)})
		}
	}
	groups := grouped(slices.DeleteFunc(bare.suspicions(), func(s *suspicion) bool { return s.caller.isLong() || s.in.isLong() }))
	host.Each(ctx, len(groups), func(ctx context.Context, i int) {
		ctx, cancel := ledger.Empty.Timed(ctx)
		defer cancel()
		for _, each := range groups[i] {
			each.condition, each.accepted = nil, false
			if each.example, each.doubt = bare.show(ctx, each); each.example == nil {
				continue
			}
			if at := slices.IndexFunc(each.conditions, func(c *props.Expr) bool { return bare.rulesOut(ctx, each, c) }); at >= 0 {
				each.condition = each.conditions[at]
			}
			if assumes {
				each.example, each.doubt = assumed.show(ctx, each)
				if each.example == nil && each.doubt.Cause == "" {
					each.accepted = assumed.search(ctx, each.caller, assumed.goalOf(each)).None()
				}
				if each.example == nil && each.doubt.Cause == "" && !each.accepted {
					each.doubt = search.Doubt{Cause: search.Unknown, Reason: "the assumptions are not proved to rule it out, and no history was found that meets them"}
				}
			}
			if ctx.Err() != nil {
				each.doubt, each.accepted = search.Interrupted(ctx), false
			}
			if checks.Named(each.check).IsLedgerWide() {
				break
			}
		}
	})
	result.take(groups)
	return result
}

// Guarantees gives only those.
func Guarantees(ctx context.Context, ledger Ledger, host invariant.Host) *Result {
	result, _ := shapeOf(ledger.Scripts, ledger.Closed).prove(ctx, ledger, host)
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
		ledger.Scripts[i].Session, ledger.Scripts[i].Key = session, prover.Key(session, &props.Property{Formula: props.True.Of()})
	}
	return ledger
}

// prove also gives the signs of the families.
func (s *shape) prove(ctx context.Context, ledger Ledger, host invariant.Host) (*Result, map[holding][]props.Op) {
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
	kept, doubts := invariant.Kept(ctx, assuming(ledger.Ledger, strings.Join(result.Assumptions, "")), host, invariants)
	signs := map[holding][]props.Op{}
	var proved []candidate
	for _, c := range candidates {
		if slices.ContainsFunc(kept, func(each *props.Invariant) bool { return each.Name == c.Name }) {
			if proved = append(proved, c); c.of != nil {
				signs[holding{c.of, c.asset}] = append(signs[holding{c.of, c.asset}], props.Op(c.sign))
			}
		} else if doubt, doubted := doubts[c.Name]; doubted {
			question := Question{Check: GuaranteeCheck, Script: WholeLedger, Families: c.Families, Subject: c.Name}
			result.doubt(question, "Whether `"+c.Name+"` holds", doubt)
		}
	}
	result.Guarantees = s.guarantees(proved)
	return result, signs
}

func (r *Result) doubt(question Question, what string, doubt search.Doubt) {
	r.Transient = r.Transient || doubt.Transient
	question.Sentence = what + " was not decided, as " + doubt.Reason + "."
	r.ask(question)
}

func (r *Result) ask(question Question) {
	r.Questions, r.Undecided = append(r.Questions, question), union(r.Undecided, question.Sentence)
}

func grouped(suspicions []*suspicion) (groups [][]*suspicion) {
	places := map[string]int{}
	for _, each := range suspicions {
		key := each.cause + " in " + each.in.name
		if checks.Named(each.check).IsLedgerWide() {
			key = each.check
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], each)
	}
	return groups
}
