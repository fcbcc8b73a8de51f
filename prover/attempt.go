package prover

import (
	"context"
	"slices"

	"github.com/numprove/numprove/prover/encode"
)

// Attempt is one try at a proof, kept so that its instances can be looked at.
type Attempt struct {
	Proved bool
	Trace  encode.Trace

	session *Session
	query   *encode.Query
	ground  encode.Ground
}

// Try asks only whether no input meets a goal. It looks for no example.
func (s *Session) Try(ctx context.Context, goal Goal) *Attempt {
	query, ground := s.translate(s.matcher(goal))
	attempt := &Attempt{Trace: ground.Trace, session: s, query: query, ground: ground}
	attempt.Proved = attempt.provesWith(ctx, ground.Trace.Made)
	return attempt
}

func (a *Attempt) provesWith(ctx context.Context, instances []*encode.Instance) bool {
	return a.session.disproves(ctx, a.query, a.ground.With(instances))
}

// Needed gives a minimal part of some instances that completes the proof
// together with others, favouring early ones. It fails if they do not suffice.
func (a *Attempt) Needed(ctx context.Context, given, candidates []*encode.Instance) ([]*encode.Instance, bool) {
	if !a.provesWith(ctx, slices.Concat(given, candidates)) {
		return nil, false
	}
	// Junker's QuickXplain: halve the candidates, and keep what each half needs of the other.
	var needed func(given, candidates []*encode.Instance, grown bool) []*encode.Instance
	needed = func(given, candidates []*encode.Instance, grown bool) []*encode.Instance {
		if grown && a.provesWith(ctx, given) {
			return nil
		}
		if len(candidates) <= 1 || ctx.Err() != nil {
			return candidates
		}
		early, late := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
		fromLate := needed(slices.Concat(given, early), late, true)
		return slices.Concat(needed(slices.Concat(given, fromLate), early, len(fromLate) > 0), fromLate)
	}
	return needed(given, candidates, true), true
}
