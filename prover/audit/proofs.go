package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/search"
)

// proofs is the work of proving what holds of a ledger after any history.
type proofs struct {
	*shape
	// ledger has only the assumptions that the guarantees make.
	ledger      invariant.Ledger
	assumptions []string
	host        invariant.Host
	known       facts
	// isCut says that the ledger was too large for all its likely guarantees to be tried.
	isCut bool
}

func (s *shape) newProofs(ledger Ledger, host invariant.Host) *proofs {
	p := &proofs{shape: s, host: host, known: facts{}}
	if slices.ContainsFunc(s.families, func(f *family) bool { return f.ids() > 0 }) {
		p.assumptions = []string{string(props.PlainIDs)}
	}
	p.ledger = assuming(ledger.Ledger, strings.Join(p.assumptions, ""))
	return p
}

// guarantees starts a result with them. They have names that are not taken.
func (p *proofs) guarantees(ctx context.Context, taken func(string) bool) *Result {
	result := &Result{Flows: p.flows(), Assumptions: p.assumptions}
	for _, f := range p.families {
		result.Families = append(result.Families, f.String())
	}
	candidates := p.candidates(taken)
	invariants, cut := p.checked(candidates)
	limit := Question{Check: GuaranteeCheck, Script: WholeLedger}
	if len(p.families) > maxFamilies {
		const format = "No guarantees were looked for, since the ledger has more than %d families."
		limit.Sentence = fmt.Sprintf(format, maxFamilies)
	} else if cut {
		const format = "Only %d of %d likely guarantees were tried, since the ledger is so large."
		limit.Sentence = fmt.Sprintf(format, len(invariants), len(candidates))
	}
	if p.isCut = limit.Sentence != ""; p.isCut {
		result.ask(limit)
	}
	proved, doubts := p.prove(ctx, p.ledger, candidates, invariants)
	for _, c := range candidates {
		if doubt, doubted := doubts[c.Name]; doubted {
			question := Question{Check: GuaranteeCheck, Script: WholeLedger, Families: c.Families, Subject: c.Name}
			result.doubt(question, "Whether `"+c.Name+"` holds", doubt)
		}
	}
	result.Guarantees = p.worded(proved)
	return result
}

// prove gives the candidates that some scripts keep, and adds them to what is known.
func (p *proofs) prove(
	ctx context.Context, ledger invariant.Ledger, candidates []candidate, invariants []*props.Invariant,
) (proved []candidate, doubts map[string]search.Doubt) {
	kept, doubts := invariant.Kept(ctx, ledger, p.host, invariants)
	for _, c := range candidates {
		if at := slices.IndexFunc(kept, func(each *props.Invariant) bool { return each.Name == c.Name }); at >= 0 {
			proved = append(proved, c)
			p.known.learn(c, kept[at])
		}
	}
	return proved, doubts
}

// learn proves facts that are not worth showing as guarantees, and reports whether it found any.
// Each part of the ledger has a proof of its own, so that the others cannot use up its budget.
// A fact that is not decided leaves undecided the suspicions that need it.
func (p *proofs) learn(ctx context.Context, kinds ...func(*shape) []candidate) (learned bool) {
	if !p.closed {
		return false
	}
	for _, scripts := range p.parts(p.ledger.Scripts) {
		part, ledger := shapeOf(scripts, true), p.ledger
		if len(part.families) > maxFamilies || ctx.Err() != nil {
			continue
		}
		part.listEndings()
		var candidates []candidate
		for _, kind := range kinds {
			for _, c := range kind(part) {
				// Other parts may change @world.
				if !slices.Contains(c.Families, props.World.String()) {
					c.Name = fmt.Sprint("fact_", len(candidates))
					candidates = append(candidates, c)
				}
			}
		}
		if invariants, _ := part.checked(candidates); invariants != nil {
			ledger.Scripts = scripts
			proved, _ := p.prove(ctx, ledger, candidates, invariants)
			learned = learned || proved != nil
		}
	}
	return learned
}

// untriedSigns gives those of a part of a ledger that was too large for its guarantees.
func (p *proofs) untriedSigns(part *shape) (all []candidate) {
	for i := 0; p.isCut && i < len(part.families); i++ {
		all = append(all, part.signs(part.families[i])...)
	}
	return all
}
