package audit

import (
	"strings"

	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// guard makes a run fail unless some monetaries together are at most another. It moves nothing.
func (t *template) guard(small []script.Expr, large script.Expr) []source.Fix {
	var texts []string
	for _, each := range append([]script.Expr{large}, small...) {
		if _, isSum := each.(*script.Binary); isSum {
			return nil
		}
		texts = append(texts, each.Where().Text())
	}
	return []source.Fix{repair.Guard(t.Script, t.atMost(small, large).String(), strings.Join(texts, " - "))}
}

func (l *leg) withoutOverdraft() []source.Fix {
	if !l.from.Unbounded || l.from.Color != nil {
		return nil
	}
	edit := source.Edit{Span: l.from.File.Span(l.from.Account.Where().End, l.from.End)}
	return []source.Fix{{Title: "Remove the overdraft, so that the script fails when " + l.account.String() + " lacks funds", Edits: []source.Edit{edit}}}
}

func (s *send) inAnyAsset() []source.Fix {
	if fix, _, ok := repair.AnyAsset(s.in.Script, s.Send); ok {
		return []source.Fix{fix}
	}
	return nil
}
