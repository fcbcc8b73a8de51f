package repair

import (
	"cmp"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script"
)

// chartedIDs says, of each id in a script's accounts, that it has the pattern which the chart gives its place.
func chartedIDs(p *program.Program) (conditions []*props.Expr) {
	if p == nil || p.Chart == nil {
		return nil
	}
	p.Script.Inspect(func(node script.Node) bool {
		account, ok := node.(*script.Account)
		for i, place := 0, p.Chart.Chart; ok && place != nil && i < len(account.Parts); i++ {
			if fixed, isFixed := account.Parts[i].(*script.String); isFixed {
				place = cmp.Or(place.Fixed[fixed.Value], place.Variable)
			} else if place = place.Variable; place != nil && place.Pattern != nil && p.Name(account.Parts[i]) != nil {
				conditions = append(conditions, props.Matches.Of(p.Name(account.Parts[i]), props.Quoted(wholeMatch(place.Pattern.String()))))
			}
		}
		return true
	})
	return conditions
}

// wholeMatch rewrites a chart's pattern, which may match anywhere, for `matches`.
func wholeMatch(pattern string) string {
	if inner := strings.Trim(pattern, "^$"); pattern == "^"+inner+"$" && !strings.Contains(inner, "|") {
		return inner
	}
	return ".*(" + pattern + ").*"
}
