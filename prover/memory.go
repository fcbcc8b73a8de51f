package prover

import (
	"context"

	"github.com/numprove/numprove/prover/kernel"
)

// Memory keeps results from one check to the next.
type Memory interface {
	Recall(kernel.Key) (Result, bool)
	Remember(kernel.Key, Result)
}

// Once does work unless its result is remembered.
func Once(ctx context.Context, memory Memory, key kernel.Key, work func() Result) Result {
	result, known := memory.Recall(key)
	if !known {
		if result = work(); ctx.Err() == nil {
			memory.Remember(key, result)
		}
	}
	return result
}
