package search

import (
	"fmt"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/replay"
)

// scaleBound explains a result that turns on the scales that we do not model.
func (s *Session) scaleBound() string {
	return fmt.Sprintf("it depends on balances in scales that are not modelled: "+
		"those finer than %d, or any other scale of an asset that is a variable. Adding `assume %s` settles that",
		s.Scales, s.ScaleAssumption())
}

// ScaleAssumption confines the ledger to the scales that we model. It is nil for a script without scaling.
func (s *Session) ScaleAssumption() *props.Expr {
	var pinned, conditions []*props.Expr
	x := s.Spec.Fresh("x", props.Asset)
	for _, asset := range s.Spec.Scaled {
		if input := s.InputOf(asset); input != nil {
			literal := props.AssetNamed(append(s.literalAssets(), plainAssets[0])[0])
			if name, isPinned := s.Pins[input.Name]; isPinned {
				literal = props.AssetNamed(name)
			} else {
				pinned = append(pinned, props.Equal.Of(asset, literal))
			}
			asset = literal
		}
		if base, scale := model.SplitScale(asset.Name); asset.Kind == props.AssetName && lang.Assets().Has(asset.Name) && scale <= s.Scales {
			conditions = append(conditions, props.Not.Of(props.Matches.Of(x.Use(), props.Quoted(model.FinerScales(base, s.Scales)))))
		} else {
			conditions = append(conditions, props.Equal.Of(x.Use(), asset))
		}
	}
	if len(conditions) == 0 {
		return nil
	}
	return props.And.Chain(append(pinned, props.Forall.Over([]*props.Binder{x}, props.And.Chain(props.Unique(conditions)))))
}

// addOtherScales gives scaling something to convert where the model, not
// knowing the asset, asks for no other balance.
func (d *drawer) addOtherScales(input *replay.Input) {
	if len(d.Spec.Scaled) == 0 || d.FromEmpty || d.amount != nil {
		return
	}
	rows := input.Index()
	for _, row := range input.Balances {
		h := replay.HoldingOf(row)
		base, _ := model.SplitScale(h.Asset.Name)
		h.Asset.Name = model.ScaledAsset(base, d.random.IntN(4))
		if _, present := rows[h]; !present {
			rows[h] = d.number(nil)
			input.AddBalance(h, rows[h])
		}
	}
}
