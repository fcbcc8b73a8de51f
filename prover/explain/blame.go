package explain

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// blame picks the last statement that changed, or else could have changed, what
// the false part of a formula reads.
func (s explainer) blame(formula *props.Expr, movements []predict.Movement, read []replay.Holding) source.Span {
	for _, mustMove := range []bool{true, false} {
		for _, m := range slices.Backward(movements) {
			if (slices.Contains(read, m.From) || slices.Contains(read, m.To)) && (m.Amount.Sign() > 0 || !mustMove) {
				return m.Statement
			}
		}
	}
	for _, statement := range slices.Backward(s.Statements()) {
		call, ok := statement.(*script.Call)
		if ok && call.Name == "set_tx_meta" && props.Contains(formula, func(e *props.Expr) bool {
			return e.Kind == props.Text && `"`+e.Name+`"` == call.Args[0].Where().Text()
		}) {
			return call.Span
		}
	}
	if len(movements) > 0 {
		return movements[len(movements)-1].Statement
	}
	return source.Span{}
}

func (s explainer) statementAt(place source.Span) source.Span {
	for _, statement := range s.Statements() {
		if span := statement.Where(); span.File == place.File && span.Start <= place.Start && place.Start < span.End {
			return span
		}
	}
	return place
}
