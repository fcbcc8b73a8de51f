package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/trigger"
	"github.com/numprove/numprove/prover/search"
)

// DefaultLoopThreshold is how many ever deeper instances of one quantifier make a loop.
const DefaultLoopThreshold = 5

// Loops finds the quantifiers that led to instances of themselves, again and again.
func Loops(s *search.Session, trace ground.Trace, threshold int) []Loop {
	var loops []Loop
	for _, quantifier := range trigger.Quantifiers(s.Spec.Assumptions) {
		if chain := LoopOf(trace, quantifier.Expr, threshold); chain != nil {
			loops = append(loops, Loop{ID: quantifier.ID, Chain: props.Texts(chain)})
		}
	}
	return loops
}

// LoopOf gives the growing terms that one quantifier matched, or nil if it did not loop.
func LoopOf(trace ground.Trace, quantifier *props.Expr, threshold int) []*props.Expr {
	for _, last := range slices.Backward(trace.Made) {
		var own []*ground.Instance
		for each := last; each != nil && last.Quantifier == quantifier; each = each.Parent {
			if each.Quantifier == quantifier {
				own = append(own, each)
			}
		}
		// A cycle through several quantifiers, or a wide one, is cut off before it gets far.
		cutOff := trace.Starved || last.Round() >= ground.MaxRounds-1
		if len(own) < threshold && (!cutOff || len(own) < 3 || threshold > DefaultLoopThreshold) {
			continue
		}
		var chain []*props.Expr
		for _, each := range slices.Backward(own[max(0, len(own)-DefaultLoopThreshold):]) {
			if matched := each.Matched(); len(matched) > 0 {
				chain = append(chain, slices.MaxFunc(matched, func(a, b *props.Expr) int { return len(a.String()) - len(b.String()) }))
			}
		}
		if len(chain) > 0 && (len(chain) == 1 || len(chain[len(chain)-1].String()) > len(chain[0].String()) || cutOff) {
			return chain
		}
	}
	return nil
}
