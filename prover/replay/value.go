package replay

import (
	"math/big"
	"strings"

	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
)

// Value is a concrete value. A number or portion has only Num, and a string
// only Name. An account has its scope as Part and an asset its colour. A
// monetary is an asset with a Num.
type Value struct {
	Num        num.Num
	Name, Part string
}

// ParseValue reads a well-formed value as a caller gives it or as the runtime renders it.
func ParseValue(text string, kind script.Type) Value {
	switch kind {
	case script.TypeNumber:
		n, _ := num.ParseInt(text)
		return Value{Num: n}
	case script.TypeMonetary:
		asset, amount, _ := strings.Cut(text, " ")
		value := ParseValue(asset, script.TypeAsset)
		value.Num = ParseValue(amount, script.TypeNumber).Num
		return value
	case script.TypeAsset:
		asset := StoredAs(text)
		return Value{Name: asset.Name, Part: asset.Color}
	case script.TypePortion:
		portion, ok := num.ParsePortion(text)
		// A computed portion may lie outside 0 to 1.
		if ratio, isRatio := new(big.Rat).SetString(strings.Replace(text, "%", "e-2", 1)); !ok && isRatio {
			portion = num.FromRat(ratio)
		}
		return Value{Num: portion}
	}
	return Value{Name: text}
}

// Given writes the value as a caller gives it.
func (v Value) Given(kind script.Type) string {
	switch kind {
	case script.TypeNumber, script.TypePortion, script.TypeMonetary:
		return v.Spell(kind)
	case script.TypeAsset:
		return Asset{v.Name, v.Part}.Stored()
	default:
		return v.Name
	}
}

// Spell writes the value for people.
func (v Value) Spell(kind script.Type) string {
	switch kind {
	case script.TypeNumber:
		return v.Num.String()
	case script.TypePortion:
		return v.Num.PortionText()
	case script.TypeMonetary:
		return Asset{v.Name, v.Part}.Stored() + " " + v.Num.String()
	case script.TypeAccount:
		return Account{v.Name, v.Part}.String()
	case script.TypeAsset:
		return Asset{v.Name, v.Part}.String()
	}
	return `"` + v.Name + `"`
}
