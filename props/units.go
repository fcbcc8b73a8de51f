package props

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/source"
)

// units are the literal assets that a number is counted in. A product has
// none, since its factor may be an exchange rate.
type units struct {
	// amount is that of a literal such as [USD/2 100].
	amount string
	// atoms are those of balances and totals. Two are enough to clash with any amount.
	atoms []string
}

// sameUnits refuses a literal amount beside another asset, and gives the units of them all.
func (c *checker) sameUnits(e *Expr, args ...typed) units {
	var all units
	other := ""
	for _, arg := range args {
		all.amount = cmp.Or(all.amount, arg.units.amount)
		if arg.units.amount != "" && arg.units.amount != all.amount {
			other = arg.units.amount
		}
		for _, asset := range arg.units.atoms {
			if len(all.atoms) < 2 && !slices.Contains(all.atoms, asset) {
				all.atoms = append(all.atoms, asset)
			}
		}
	}
	for _, asset := range all.atoms {
		if asset != all.amount {
			other = asset
		}
	}
	if all.amount == "" || other == "" {
		return all
	}
	c.fail(source.Errorf(e.Span, CodeAssetMismatch, "this mixes an amount of %s with one of %s", all.amount, other))
	return units{}
}

// literalAsset gives the name of a literal asset, colour aside, or "".
func literalAsset(e *Expr) string {
	e = uncolored(e)
	if e.Kind == AssetName {
		return e.Name
	}
	return ""
}

func uncolored(e *Expr) *Expr {
	for e = e.Unalias(); e.Op == Colored; {
		e = e.Args[0].Unalias()
	}
	return e
}
