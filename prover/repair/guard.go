package repair

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Guard makes a script fail if one of some monetaries is negative, or mixes assets. It moves nothing.
func Guard(tree *script.Script, condition string, monetaries ...string) source.Fix {
	lines := []string{"// Moves nothing, and fails unless " + condition + "."}
	for _, monetary := range monetaries {
		step := tree.File.IndentStep()
		lines = append(lines, "send "+monetary+" (", step+"source = @world", step+"destination = {", step+step+"remaining kept", step+"}", ")", "")
	}
	return source.Fix{Title: "Make the script fail unless " + condition, Edits: []source.Edit{linesBefore(tree.Statements[0].Where().WithComments(tree.Comments), lines...)}}
}

// Guards gives edits that hold the monetaries of a script to each other. They are not proved.
func Guards(session *search.Session) (fixes []source.Fix) {
	const maxGuarded = 4
	tree := session.Program.Script
	var names []string
	for _, decl := range tree.Vars {
		if name := "$" + decl.Name; decl.Type == script.TypeMonetary && len(names) < maxGuarded && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if session.Program.IR != nil || tree.Statements == nil {
		return nil
	}
	for _, signed := range []bool{false, true} {
		for i, large := range names {
			others := slices.Delete(slices.Clone(names), i, i+1)
			sets := slices.Collect(slices.Chunk(others, 1))
			if len(others) > 1 {
				sets = append(sets, others)
			}
			for _, small := range sets {
				condition, guarded := strings.Join(small, " + ")+" <= "+large, []string{large + " - " + strings.Join(small, " - ")}
				if signed {
					condition, guarded = strings.Join(small, " >= 0 and ")+" >= 0 and "+condition, append(slices.Clone(small), guarded...)
				}
				fixes = append(fixes, Guard(tree, condition, guarded...))
			}
		}
	}
	return fixes
}
