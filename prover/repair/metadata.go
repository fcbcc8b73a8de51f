package repair

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Labels gives edits that set the transaction metadata which a conclusion reads and the script never sets. They are not proved.
func Labels(tree *script.Script, property *props.Property) (fixes []source.Fix) {
	if len(tree.Statements) == 0 {
		return nil
	}
	for _, part := range props.Conjuncts(conclusion(property)) {
		read, value := part.Unalias(), ""
		if read.Op == props.Equal {
			sides := []*props.Expr{read.Args[0].Unalias(), read.Args[1].Unalias()}
			if sides[1].Op == props.TxMeta {
				slices.Reverse(sides)
			}
			read, value = sides[0], sides[1].String()
		}
		if read.Op != props.TxMeta && read.Op != props.HasTxMeta || setsKey(tree, read.Args[0].Unalias().String()) {
			continue
		}
		key := read.Args[0].Unalias().String()
		var fix source.Fix
		if value == "" {
			value = variableFor(tree, key)
		}
		if value == "" {
			value = newVariable(tree, script.VariableName(key))
			fix = source.Fix{Title: ", a new variable that callers must pass", Edits: declaring(tree, "string "+value)}
		}
		call := "set_tx_meta(" + key + ", " + value + ")"
		fix.Title = "Add `" + call + "`" + fix.Title
		fix.Edits = append(fix.Edits, linesAfter(tree, tree.Statements[len(tree.Statements)-1], call))
		fixes = append(fixes, fix)
	}
	return fixes
}

func setsKey(tree *script.Script, key string) bool {
	return slices.ContainsFunc(tree.Statements, func(statement script.Statement) bool {
		call, ok := statement.(*script.Call)
		return ok && call.Name == "set_tx_meta" && call.Args[0].Where().Text() == key
	})
}

// variableFor gives the variable that is named as a key is. For a key of one word it may only end so, as $payout_ref does for "reference".
func variableFor(tree *script.Script, key string) (variable string) {
	wanted := spelledOut(key)
	for _, decl := range tree.Vars {
		words := spelledOut(decl.Name)
		if slices.Equal(words, wanted) {
			return "$" + decl.Name
		} else if len(words) > 0 && variable == "" && slices.Equal(words[len(words)-1:], wanted) {
			variable = "$" + decl.Name
		}
	}
	return variable
}

func spelledOut(name string) []string {
	words := script.WordsOf(name)
	if at := slices.Index(words, "ref"); at >= 0 {
		words[at] = "reference"
	}
	return words
}
