// Package seeded makes property-based tests repeatable. Tests import it for that effect.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // It defines the flags.
)

// Flags on the command line are read later, and win.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
