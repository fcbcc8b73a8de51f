package invariant

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
)

// Kept proves some candidates together, and drops those that fail. It gives the doubt about each that was not decided.
func Kept(
	ctx context.Context, ledger Ledger, host Host, candidates []*props.Invariant,
) (kept []*props.Invariant, doubts map[string]search.Doubt) {
	in := newInduction(ledger, host)
	in.add(ctx, candidates, true)
	if in.help(ctx); ctx.Err() != nil {
		return nil, nil
	}
	proofs, doubts := in.induct(in.claims), map[string]search.Doubt{}
	for _, c := range in.claims {
		isUnproved := func(p kernel.Proof) bool { return !p.Holds() }
		if c.base.Proof.Holds() && !slices.ContainsFunc(proofs[c.Name], isUnproved) {
			kept = append(kept, c.Invariant)
		} else if at := slices.IndexFunc(c.steps, func(s *step) bool { return s.Reason != "" }); at >= 0 {
			doubts[c.Name] = c.steps[at].Doubt
		} else if c.base.Reason != "" {
			doubts[c.Name] = c.base.Doubt
		}
	}
	return kept, doubts
}

// isStuck is true of a step that has neither a proof nor a history, and might get the first from a helper.
func (s *step) isStuck() bool { return s.lacksHistory() || s.Status() == prover.Unknown }

// speculate tries the steps that are stuck again, with the help of inferred invariants.
// Where that fails, their results stand.
func (in *induction) speculate(ctx context.Context) {
	stuck, helping := map[*step]step{}, map[*claim][]string{}
	for i := 0; i < len(in.claims) && ctx.Err() == nil; i++ {
		c := in.claims[i]
		for _, s := range c.steps {
			if s.isStuck() {
				stuck[s], helping[c] = *s, c.helping
			}
		}
	}
	if len(stuck) == 0 {
		return
	}
	var tried [][]string
	for _, c := range slices.Clone(in.claims) {
		// A lone script has no name to be left out by in a declaration.
		isTried := slices.ContainsFunc(tried, func(except []string) bool { return slices.Equal(except, c.Except) })
		if _, isStuck := helping[c]; isStuck && !slices.Contains(c.Except, "") && !isTried {
			tried = append(tried, c.Except)
			in.add(ctx, in.candidatesFor(c), true)
		}
	}
	for s := range stuck {
		s.Result, s.glanced, s.guessed, s.speculative = prover.Result{}, false, true, true
	}
	in.help(ctx)
	var helped []*step
	for s, earlier := range stuck {
		if s.Proof.Holds() {
			helped = append(helped, s)
		} else {
			*s, s.of.helping = earlier, helping[s.of]
		}
	}
	// Only the helpers that matter are worth naming.
	for seen := map[*claim]bool{}; len(helped) > 0 && ctx.Err() == nil; {
		in.Each(ctx, len(helped), func(ctx context.Context, i int) { in.dropIdleHelpers(ctx, helped[i]) })
		var next []*step
		for _, s := range helped {
			for _, name := range s.Helpers {
				if c := in.claim(name); c.inferred && !seen[c] {
					seen[c], next = true, append(next, c.steps...)
				}
			}
		}
		helped = next
	}
}

// candidatesFor are about the same histories as a claim. What the file says already has had its try.
func (in *induction) candidatesFor(c *claim) []*props.Invariant {
	candidates := in.Candidates(slices.DeleteFunc(slices.Clone(in.Scripts), c.leavesOut), func(name string) bool {
		return slices.ContainsFunc(in.claims, func(other *claim) bool { return other.Name == name })
	})
	for _, each := range candidates {
		each.Except = c.Except
	}
	return slices.DeleteFunc(candidates, func(candidate *props.Invariant) bool {
		return slices.ContainsFunc(in.claims, func(other *claim) bool {
			return other.Before.Is(candidate.Before) && slices.Equal(other.Except, c.Except)
		})
	})
}

func (c *claim) declaration() string {
	var names []string
	for _, name := range c.Except {
		names = append(names, props.ScriptName(name))
	}
	if names == nil {
		return c.Text()
	}
	return strings.Replace(c.Text(), ":", " except "+strings.Join(names, ", ")+":", 1)
}

func (in *induction) dropIdleHelpers(ctx context.Context, s *step) {
	s.Helpers = search.Fewest(s.Helpers, func(fewer []string) bool {
		if len(fewer) == 0 {
			return false
		}
		session, property := in.Scripts[s.script].Session, in.system.Step(s.of.Name, fewer)
		goal := kernel.GoalOf(property)
		proof := prover.Once(ctx, in, session.Key(goal).With("tried"), func() prover.Result {
			if session.Sampled(ctx, goal) {
				return prover.Result{}
			} else if property.Formula.HasSum() && !session.ExactOnly {
				// The exact question on a sum takes seconds to say that a helper is needed.
				proof := session.Pose(ctx, goal).Lean(ctx, session.Solver)
				return prover.Bare(session, goal, search.Answer{Proof: proof})
			}
			return prover.Bare(session, goal, session.Try(ctx, goal))
		}).Proof
		if proof.Holds() {
			s.Proof, s.Helpers = proof, fewer
		}
		return proof.Holds()
	})
}

// inferredAmong declares the inferred invariants among some helpers and theirs.
func (in *induction) inferredAmong(helpers []string) (declarations []string) {
	if !in.claims[len(in.claims)-1].inferred {
		return nil
	}
	var claims []*claim
	for _, name := range helpers {
		claims = append(claims, in.claim(name))
	}
	for _, c := range in.withHelpers(claims...) {
		if c.inferred {
			declarations = append(declarations, c.declaration())
		}
	}
	return declarations
}

// isOfEach is true of a claim about each of many accounts, which no total can bound.
func (c *claim) isOfEach() bool {
	binders, _ := c.Before.Outermost()
	return slices.ContainsFunc(binders, func(b *props.Binder) bool { return b.Type != props.Asset })
}
