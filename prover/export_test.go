package prover

import (
	"context"

	"github.com/numprove/numprove/prover/replay"
)

// Plain gives a prover that asks the solver the exact question and nothing else.
func Plain(p *Prover) *Prover {
	plain := *p
	plain.exactOnly = true
	return &plain
}

// SearchInTime is Search under the timeout.
func (s *Session) SearchInTime(ctx context.Context, goal Goal) Finding {
	ctx, cancel := s.timed(ctx)
	defer cancel()
	return s.Search(ctx, goal)
}

// Replay runs an input that a test made up.
func (s *Session) Replay(input replay.Input) *Trial { return s.run(input) }

// Disagreement says how our model and the runtime differ on an input, if they do.
func (s *Session) Disagreement(input replay.Input) string { return s.confirm(s.run(input)).fault }
