package model

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/prover/kernel/term"
)

// The scales up to DefaultScales are always modelled, and those up to MaxScales if named.
const (
	DefaultScales = 8
	MaxScales     = 30
)

// SplitScale reads "EUR/2" as "EUR" and 2. A scale too large to hold is MaxScales+1.
func SplitScale(asset string) (base string, scale int) {
	base, digits, scaled := strings.Cut(asset, "/")
	if !scaled {
		return base, 0
	}
	scale, err := strconv.Atoi(digits)
	if err != nil {
		return base, MaxScales + 1
	}
	return base, scale
}

// ScaledAsset is the name that scaling uses for a scale of an asset.
func ScaledAsset(base string, scale int) string {
	if scale == 0 {
		return base
	}
	return base + "/" + strconv.Itoa(scale)
}

// Pin is an assumption that a variable's asset is a literal, which lets
// scaling be modelled for it.
type Pin struct {
	Input
	Asset string
}

func (p Pin) name() *term.Term {
	value, _ := Variable(p.Name, p.Type)
	return value.Name
}

// FinerScales is a regex for the scales of an asset above one that is below 100.
func FinerScales(base string, scale int) string {
	tens, units := scale/10, scale%10
	ways := []string{fmt.Sprintf("[%d-9][0-9]", tens+1), "[1-9][0-9]{2,}"}
	if tens == 0 {
		ways = []string{"[1-9][0-9]+"}
	}
	if units < 9 {
		rest := strings.Replace(fmt.Sprintf("%d[%d-9]", tens, units+1), "[9-9]", "9", 1)
		ways = slices.Insert(ways, 0, strings.TrimPrefix(rest, "0"))
	}
	return regexp.QuoteMeta(base) + "/(" + strings.Join(ways, "|") + ")"
}
