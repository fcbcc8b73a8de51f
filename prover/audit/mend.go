package audit

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// lineBefore inserts some lines before a node, indented as it is.
func lineBefore(node script.Node, lines ...string) source.Edit {
	at := node.Where()
	gap := at.File.Newline() + at.File.Indent(at.Start)
	return at.File.Insert(at.Start, strings.Join(lines, gap)+gap)
}

// guard makes a run fail unless some monetaries together are at most another. It moves nothing.
func (t *template) guard(small []script.Expr, large script.Expr) []source.Fix {
	var texts []string
	for _, each := range append([]script.Expr{large}, small...) {
		if _, isSum := each.(*script.Binary); isSum {
			return nil
		}
		texts = append(texts, each.Where().Text())
	}
	step := t.Script.File.IndentStep()
	edit := lineBefore(t.Script.Statements[0], "send "+strings.Join(texts, " - ")+" (", step+"source = @world", step+"destination = {", step+step+"remaining kept", step+"}", ")", "")
	return []source.Fix{{Title: "Make the script fail unless " + t.atMost(small, large).String(), Edits: []source.Edit{edit}}}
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
	declare := lineBefore(tree.Statements[0], "vars {", tree.File.IndentStep()+"asset $"+name, "}", "")
	if len(tree.Vars) > 0 {
		declare = lineBefore(tree.Vars[0], "asset $"+name)
	}
	title := "Sweep the asset that the caller passes as the new $" + name
	return []source.Fix{{Title: title, Edits: []source.Edit{declare, {Span: s.Sent.Value.Where(), NewText: "$" + name}}}}
}
