package audit

import (
	"slices"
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

// inAnyAsset has the caller name the asset of a sweep.
func (s *send) inAnyAsset() []source.Fix {
	if _, literal := s.Sent.Value.(*script.Asset); !literal || !s.Sent.All {
		return nil
	}
	tree, name := s.in.Script, "asset"
	for slices.ContainsFunc(tree.Vars, func(decl *script.VarDecl) bool { return decl.Name == name }) {
		name = "swept_" + name
	}
	declare := repair.LinesBefore(tree.Statements[0], "vars {", tree.File.IndentStep()+"asset $"+name, "}", "")
	if len(tree.Vars) > 0 {
		declare = repair.LinesBefore(tree.Vars[0], "asset $"+name)
	}
	title := "Sweep the asset that the caller passes as the new $" + name
	return []source.Fix{{Title: title, Edits: []source.Edit{declare, {Span: s.Sent.Value.Where(), NewText: "$" + name}}}}
}
