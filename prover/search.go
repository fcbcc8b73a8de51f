package prover

import (
	"cmp"
	"context"
	"slices"

	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/term"
)

// Finding is the answer to a search: a confirmed Trial, a proof of None, or
// neither, with a Doubt.
type Finding struct {
	Trial *Trial
	None  bool
	Doubt Result
	// candidate is an input that the solver proposed and replay did not settle.
	candidate *Trial
	// plausible reports that the replay did not refute it either.
	plausible bool
	trace     encode.Trace
}

func doubt(status Status, reason string) Finding {
	return Finding{Doubt: Result{Status: status, Reason: reason}}
}

// Search looks among the samples, and then among all inputs.
func (s *Session) Search(ctx context.Context, goal Goal) Finding {
	samples := s.samples()
	if at := slices.IndexFunc(samples, func(t *Trial) bool { return t.fault != "" }); at >= 0 {
		return faulty(samples[at])
	}
	m := s.matcher(goal)
	for _, trial := range samples {
		if ctx.Err() != nil {
			return Finding{Doubt: *interrupted(ctx)}
		}
		if !s.exactOnly && m.meets(trial) {
			return Finding{Trial: trial}
		}
	}
	const long = 4
	if s.statements() >= long && !s.exactOnly {
		for trial := range s.lavish(slices.Concat(m.True, m.False)) {
			if m.meets(trial) && s.confirm(trial).fault == "" {
				return Finding{Trial: trial}
			}
		}
	}
	query, ground := s.translate(m)
	if weaker := cmp.Or(ground.Lean, ground.Formula); (ground.Cut || ground.Lean != nil && !s.exactOnly) && s.disproves(ctx, query, weaker) {
		return Finding{None: true}
	}
	if ground.Cut {
		return doubt(Unknown, query.Doubt)
	}
	formula, none := s.reduce(ctx, query, ground.Formula, goal.direct)
	finding := Finding{None: true}
	if !none {
		if finding = s.solveAtPortions(ctx, m, query, ground, formula); finding.Trial == nil {
			finding = s.solve(ctx, m, query, ground, formula)
		}
	}
	if finding.candidate != nil && ground.Trace.Used && !ground.Trace.Starved && !goal.Widened {
		// More instances give values that are likelier to extend to whole functions.
		// They may only find an input: a proof must obey the triggers.
		goal.Widened = true
		if wider := s.Search(ctx, goal); wider.Trial != nil {
			finding = wider
		}
	}
	finding.trace = ground.Trace
	return finding
}

func (s *Session) translate(m matcher) (*encode.Query, encode.Ground) {
	const widenedRounds = 3
	matching := encode.Matching{Plan: s.plan().With(slices.Concat(m.False, m.True)...), Rounds: encode.MaxRounds}
	if m.Widened {
		matching = encode.Matching{Plan: matching.Plan.Widened(), Rounds: widenedRounds, Seeds: m.Seeds}
	}
	query := s.model().scene.NewQuery(m.named, matching)
	var parts []*term.Term
	for _, formula := range m.False {
		parts = append(parts, term.Not(query.Formula(formula)))
	}
	for _, formula := range m.True {
		parts = append(parts, query.Formula(formula))
	}
	return query, query.Ground(term.And(parts...))
}
