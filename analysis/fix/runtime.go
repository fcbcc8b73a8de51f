package fix

import (
	"context"
	"iter"
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// runtimeFixes record that the user's ledger has a runtime on which the property passes.
func runtimeFixes(_ context.Context, t target) iter.Seq[source.Fix] {
	passing, config := t.Split.Unmet, t.Unit.Runs[0].Config
	if t.Property.Find {
		passing = t.Split.Met
	}
	creates := config.File == nil
	if creates {
		config.File = project.NewConfig(t.check.Report().Path())
	}
	var fixes []source.Fix
	for _, runtime := range passing {
		if edit := config.Choosing(string(runtime)); edit != nil {
			title := "My ledger runs " + string(runtime) + ": say so in " + project.ConfigName
			fixes = append(fixes, source.Fix{Title: title, Edits: []source.Edit{*edit}, Creates: creates})
		}
	}
	return slices.Values(fixes)
}
