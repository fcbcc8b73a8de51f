// Package generate makes seeded scripts and inputs for differential tests.
// Both come from a tiny universe, so that names and amounts often coincide.
package generate

import (
	"math/rand/v2"
	"strconv"

	"github.com/numprove/numprove/script"
)

const world = "world"

var (
	// The names with colons are those that interpolating ids tends to give.
	accounts = []string{"a", "a", "a", "b", "b", "c", world, "u:1", "u:a", "u:a:b", "a:b", "world:a"}
	ids      = []string{"a", "a", "b", "1", "a:b", world}
	assets   = []string{"EUR/2", "EUR/2", "EUR/2", "EUR", "EUR", "EUR/3", "USD/2", "COIN", "EUR/02", "EUR/0"}
	colors   = []string{"RED", "RED", "BLUE", ""}
	scopes   = []string{"a", "a", "b", ""}
	// oddStrings are each wrong as a color, a scope or a part of an account.
	oddStrings = []string{"", "a b", "a:", "é", "red", "RED", "-1", "ABCDEFGHIJKLMNOPQ", `a\"b`}
	portions   = []string{"1/2", "1/3", "1/4", "2/7", "10%", "12.5%", "0%", "1/3", "1/10", "100%"}
	huge       = []string{"9223372036854775807", "9223372036854775808", "18446744073709551617", "1000000000000000000000000000001"}
	types      = []script.Type{
		script.TypeAccount, script.TypeAsset, script.TypeNumber, script.TypeMonetary, script.TypePortion, script.TypeString,
	}
)

type dice struct{ *rand.Rand }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d dice, choices []T) T { return choices[d.IntN(len(choices))] }

// integer is mostly small, and negative with the given chance.
func (d dice) integer(negative int) string {
	var text string
	switch roll := d.IntN(100); {
	case roll < 8:
		return "0"
	case roll < 65:
		text = strconv.Itoa(1 + d.IntN(10))
	case roll < 96:
		text = pick(d, []string{"10", "15", "20", "33", "50", "100", "101", "150"})
	default:
		text = pick(d, huge)
	}
	if d.chance(negative) {
		return "-" + text
	}
	return text
}

// assetNear is nearly always the usual asset, since a mismatch ends a run.
func (d dice) assetNear(usual string) string {
	if d.chance(96) {
		return usual
	}
	return pick(d, assets)
}
