package term

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
)

// Reading is a way to take a value out of a metadata text. Each gives a fixed
// harmless value for a text that is malformed.
type Reading string

// The readings.
const (
	AsNumber  Reading = "number"
	IsPortion Reading = "is portion"
	AsPortion Reading = "portion"
	AssetOf   Reading = "asset"
	AmountOf  Reading = "amount"
	// ColorOf is for a name such as USD_RED/2, and Stored makes that of USD/2_RED.
	ColorOf Reading = "color"
	Stored  Reading = "stored"
)

func (r Reading) of(text string) Value {
	switch r {
	case AsNumber:
		n, _ := num.ParseInt(strings.TrimSpace(text))
		return Value{Num: n}
	case IsPortion, AsPortion:
		portion, ok := num.ParsePortion(text)
		if r == IsPortion {
			return Truth(ok)
		}
		return Value{Num: portion}
	}
	if r == Stored {
		if text = ColorFirst(text); !lang.ColoredAssets().Has(text) {
			text = "USD_A/2"
		}
		return Value{Text: text}
	}
	if !lang.StoredMonetaries().Has(text) && !lang.StoredAssets().Has(text) {
		text = "USD/2 0"
	}
	asset, amount, _ := strings.Cut(text, " ")
	color := colorInName.FindString(asset)
	switch r {
	case AssetOf:
		return Value{Text: strings.Replace(asset, color, "", 1)}
	case ColorOf:
		return Value{Text: cmp.Or(color, "_A")[1:]}
	default:
		return AsNumber.of(amount)
	}
}

var colorInName, colorAfterScale = regexp.MustCompile(`_[A-Z]+`), regexp.MustCompile(`^([A-Z0-9]+)(/[0-9]+)(_[A-Z]+)`)

// ColorFirst moves a colour that is written after an asset's scale in front of it.
func ColorFirst(text string) string { return colorAfterScale.ReplaceAllString(text, "$1$3$2") }

// Read applies a reading to a text.
func Read(reading Reading, text *Term) *Term {
	read := Term{op: OpRead, sort: Int, name: string(reading), args: []*Term{text}}
	switch reading {
	case IsPortion:
		read.sort = Bool
	case AsPortion:
		read.sort = Real
	case AssetOf:
		read.sort, read.language = Text, lang.Assets()
	case ColorOf:
		read.sort, read.language = Text, lang.SomeColors()
	case Stored:
		read.sort, read.language = Text, lang.ColoredAssets()
	}
	if text.IsConst() {
		return Const(read.sort, reading.of(text.value.Text))
	}
	if text.op == OpIf {
		return inEachCase(text, func(t *Term) *Term { return Read(reading, t) })
	}
	if written := readBack(reading, text); written != nil {
		return written
	}
	return identify(read)
}

// readBack undoes the rendering of a value that an earlier script stored.
func readBack(reading Reading, text *Term) *Term {
	switch reading {
	case AsNumber:
		if text.op == OpRender && text.language == lang.Integers() {
			return text.args[0]
		}
	case IsPortion, AsPortion:
		if text.op == OpRender && text.language == lang.Fractions() {
			inRange := And(Le(Zero, text.args[0]), Le(text.args[0], One))
			if reading == IsPortion {
				return inRange
			}
			return When(inRange, text.args[0])
		}
	case AssetOf, ColorOf, AmountOf:
		if asset, amount, ok := text.Cut(" "); ok && Matches(text, lang.StoredMonetaries()) == True {
			if reading == AmountOf {
				return Read(AsNumber, amount)
			}
			return Read(reading, asset)
		}
		return readAssetBack(reading, text)
	case Stored:
	}
	return nil
}

func readAssetBack(reading Reading, text *Term) *Term {
	if reading == AssetOf && Matches(text, lang.Assets()) == True {
		return text
	} else if reading == AmountOf || text.op != OpRead || Reading(text.name) != Stored {
		return nil
	}
	name, color, ok := text.args[0].Cut("_")
	if !ok || Matches(name, lang.Assets()) != True || Matches(color, lang.Colors()) != True {
		return nil
	}
	return If(Eq(color, Empty), Read(reading, Read(Stored, Empty)), map[Reading]*Term{AssetOf: name, ColorOf: color}[reading])
}
