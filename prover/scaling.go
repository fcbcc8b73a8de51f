package prover

import (
	"fmt"
	"strings"

	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/lang"
)

// scaleBound explains a result that turns on the scales that we do not model.
func (s *Session) scaleBound() string {
	return fmt.Sprintf("it depends on balances in scales that are not modelled: "+
		"those finer than %d, or any other scale of an asset that is a variable. To settle it, add: assume %s",
		s.scales(), s.ScaleAssumption())
}

// ScaleAssumption confines the ledger to the scales that we model. It is empty
// for a script without scaling.
func (s *Session) ScaleAssumption() string {
	var conditions []string
	for _, asset := range s.Spec.Env.Scaled {
		if base, scale := encode.SplitScale(asset); lang.Assets().Has(asset) && scale <= s.scales() {
			conditions = append(conditions, `not x matches "`+encode.FinerScales(base, s.scales())+`"`)
		} else {
			conditions = append(conditions, "x == "+asset)
		}
	}
	if len(conditions) == 0 {
		return ""
	}
	return "forall x in assets: " + strings.Join(conditions, " and ")
}
