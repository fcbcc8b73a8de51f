package repair

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/dialect"
	"github.com/numprove/numprove/source"
)

// linesBefore inserts some lines before a node, indented as it is.
func linesBefore(node script.Node, lines ...string) source.Edit {
	at := node.Where()
	gap := at.File.Newline() + at.File.Indent(at.Start)
	return at.File.Insert(at.Start, strings.Join(lines, gap)+gap)
}

// linesAfter inserts some lines after a node and its comments, indented as it is.
func linesAfter(tree *script.Script, node script.Node, lines ...string) source.Edit {
	at := node.Where()
	gap := at.File.Newline() + at.File.Indent(at.Start)
	if _, isDecl := node.(*script.VarDecl); isDecl && !at.File.StartsLine(at.Start) {
		return at.File.Insert(at.End, " "+strings.Join(lines, " "))
	}
	return at.File.Insert(at.WithComments(tree.Comments).End, gap+strings.Join(lines, gap))
}

// newVariable gives a name that the script does not have, with its "$".
func newVariable(tree *script.Script, base string) string {
	name := base
	for i := 2; slices.ContainsFunc(tree.Vars, func(decl *script.VarDecl) bool { return decl.Name == name }); i++ {
		name = base + "_" + strconv.Itoa(i)
	}
	return "$" + name
}

// declaring puts some declarations after a script's own, and with them in its header the features that they need.
func declaring(tree *script.Script, declarations ...string) []source.Edit {
	step := tree.File.IndentStep()
	var edit source.Edit
	if len(tree.Vars) > 0 {
		edit = linesAfter(tree, tree.Vars[len(tree.Vars)-1], declarations...)
	} else {
		lines := []string{"vars {"}
		for _, declaration := range declarations {
			lines = append(lines, step+declaration)
		}
		edit = linesBefore(tree.Statements[0].Where().WithComments(tree.Comments), append(lines, "}", "")...)
		if tree.VarsBlock.File != nil {
			edit.Span, edit.NewText = tree.VarsBlock, strings.TrimSpace(edit.NewText)
		}
	}
	edited, _ := script.Parse(tree.File.Apply([]source.Edit{edit}))
	lacked := dialect.MissingFeatures(tree, false)
	var features []string
	for _, use := range dialect.MissingFeatures(edited, false) {
		if !slices.ContainsFunc(lacked, func(old dialect.Use) bool { return old.Feature == use.Feature }) {
			features = append(features, use.Feature)
		}
	}
	if features == nil {
		return []source.Edit{edit}
	}
	return []source.Edit{dialect.Declare(tree, features), edit}
}
