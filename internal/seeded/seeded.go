// Package seeded makes generated tests repeatable. NUMPROVE_SEED gives them
// other inputs, and NUMPROVE_EFFORT that many times more.
package seeded

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"

	_ "pgregory.net/rapid" // It declares the flags that init sets.
)

func setting(name string) uint64 {
	n, _ := strconv.ParseUint(os.Getenv(name), 10, 64)
	return max(n, 1)
}

// Random gives one of the seed's streams.
func Random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(setting("NUMPROVE_SEED"), stream)) }

// Times scales how many cases a test tries.
func Times(usual int) int { return usual * int(setting("NUMPROVE_EFFORT")) }

// Flags on the command line are read later, and win.
func init() {
	for name, value := range map[string]any{"rapid.seed": setting("NUMPROVE_SEED"), "rapid.checks": Times(300), "rapid.nofailfile": true} {
		if err := flag.Set(name, fmt.Sprint(value)); err != nil {
			panic(err)
		}
	}
}
