package term

import (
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
)

func (r Reading) of(text string) Value {
	switch r {
	case AsNumber:
		n, _ := num.ParseInt(text)
		return Value{Num: n}
	case IsPortion, AsPortion:
		portion, ok := num.ParsePortion(text)
		if r == IsPortion {
			return Truth(ok)
		}
		return Value{Num: portion}
	}
	if !lang.Monetaries().Has(text) {
		text = "USD/2 0"
	}
	asset, amount, _ := strings.Cut(text, " ")
	if r == AssetOf {
		return Value{Text: asset}
	}
	return AsNumber.of(amount)
}

// Read applies a reading to a text.
func Read(reading Reading, text *Term) *Term {
	read := Term{Op: OpRead, Sort: Int, Name: string(reading), Args: []*Term{text}}
	switch reading {
	case IsPortion:
		read.Sort = Bool
	case AsPortion:
		read.Sort = Real
	case AssetOf:
		read.Sort, read.Language = Text, lang.Assets()
	}
	if text.IsConst() {
		return Const(read.Sort, reading.of(text.Value.Text))
	}
	if text.Op == OpIf {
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
		if text.Op == OpRender && text.Language == lang.Integers() {
			return text.Args[0]
		}
	case IsPortion, AsPortion:
		if text.Op == OpRender && text.Language == lang.Fractions() {
			inRange := And(Le(Zero, text.Args[0]), Le(text.Args[0], One))
			if reading == IsPortion {
				return inRange
			}
			return When(inRange, text.Args[0])
		}
	default:
		if asset, amount, ok := text.Cut(" "); ok && Matches(text, lang.Monetaries()) == True {
			if reading == AssetOf {
				return asset
			}
			return Read(AsNumber, amount)
		}
	}
	return nil
}
