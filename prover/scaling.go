package prover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/replay"
)

// scaleBound explains a result that turns on the scales that we do not model.
func (s *Session) scaleBound() string {
	return fmt.Sprintf("it depends on balances in scales that are not modelled: "+
		"those finer than %d, or any other scale of an asset that is a variable. Adding `assume %s` settles that",
		s.scales(), s.ScaleAssumption())
}

// ScaleAssumption confines the ledger to the scales that we model. It is empty
// for a script without scaling.
func (s *Session) ScaleAssumption() string {
	var pinned, conditions []string
	x := s.Spec.FreshName("x")
	for _, asset := range s.Spec.Env.Scaled {
		if name := assetVariable(s.Read(asset)); s.input(name) != nil {
			pins := s.pins()
			if at := slices.IndexFunc(pins, func(pin encode.Pin) bool { return pin.Name == name }); at >= 0 {
				asset = pins[at].Asset
			} else {
				literal := append(s.literalAssets(), plainAssets[0])[0]
				pinned, asset = append(pinned, asset+" == "+literal+" and "), literal
			}
		}
		if base, scale := encode.SplitScale(asset); lang.Assets().Has(asset) && scale <= s.scales() {
			conditions = append(conditions, "not "+x+` matches "`+encode.FinerScales(base, s.scales())+`"`)
		} else {
			conditions = append(conditions, x+" == "+asset)
		}
	}
	if len(conditions) == 0 {
		return ""
	}
	return strings.Join(pinned, "") + "forall " + x + " in assets: " + strings.Join(slices.Compact(conditions), " and ")
}

// assetVariable gives the name in "$name" or "asset($name)".
func assetVariable(e *props.Expr) string {
	if e != nil && e.Kind == props.Builtin && e.Name == "asset" {
		e = e.Args[0].Unalias()
	}
	if e == nil || e.Kind != props.Variable || e.Step != "" {
		return ""
	}
	return e.Name
}

// pins are the assumptions that fix a variable's asset.
func (s *Session) pins() []encode.Pin {
	var pins []encode.Pin
	for _, fact := range props.Conjuncts(s.assumptions...) {
		if fact.Kind != props.Operator || fact.Name != "==" || fact.Args[0].Type != props.Asset || fact.Args[1].Type != props.Asset {
			continue
		}
		for i, side := range fact.Args {
			if name, other := assetVariable(side.Unalias()), fact.Args[1-i].Unalias(); s.input(name) != nil && other.Kind == props.AssetName {
				pins = append(pins, encode.Pin{Input: *s.input(name), Asset: other.Name})
			}
		}
	}
	return pins
}

// addOtherScales gives scaling something to convert where the model, not
// knowing the asset, asks for no other balance.
func (d *drawer) addOtherScales(input *replay.Input) {
	if len(d.Spec.Env.Scaled) == 0 || d.play.FromEmpty || d.amount != nil {
		return
	}
	rows := input.Index()
	for _, row := range input.Balances {
		h := replay.HoldingOf(row)
		base, _ := encode.SplitScale(h.Asset.Name)
		h.Asset.Name = encode.ScaledAsset(base, d.random.IntN(4))
		if _, present := rows[h]; !present {
			rows[h] = d.number(nil)
			input.AddBalance(h, rows[h])
		}
	}
}
