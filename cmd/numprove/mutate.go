package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/mutate"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/analysis/service"
	"github.com/spf13/cobra"
)

func mutateCommand(exitCode *int) *cobra.Command {
	var f proveFlags
	command := &cobra.Command{
		Use:   "mutate PATH...",
		Short: "List the small changes to a script that no property notices",
		Long: fmt.Sprintf(`Change each script in small ways, and list the changes in behaviour that no property
notices, each with an input that shows it. No file is written. A property that does
not pass is left out, and a script may have up to %d mutants.

The exit code is the highest of:
  0  every change in behaviour is noticed
  1  some change is not noticed
  2  an undecided mutant or property, or no properties
  3  bad input, only failing properties, or a fault in the solver or in numprove`, mutate.Limit),
		Example: `  numprove mutate pay.num
  numprove mutate ledger.yaml -o json`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a script, a schema, a .props file or a folder to mutate")
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) {
				return mutateAll(command.Context(), service.OnDisk(e, paths...), &f)
			})
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text or json")
	f.addCheckFlags(command)
	flags.IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "try up to `N` mutants at once")
	return command
}

func mutateAll(ctx context.Context, s service.Service, flags *proveFlags) (grade engine.Grade, err error) {
	err = s.Mutate(ctx, flags.Selection, func(mutation *mutate.Mutation) (err error) {
		grade = max(grade, mutation.Grade)
		for _, problem := range mutation.Problems {
			fmt.Fprint(os.Stderr, styleFor(os.Stderr).Diagnostic(problem))
		}
		switch {
		case len(mutation.Mutants) == 0:
		case flags.output == "json":
			err = report.MutationJSON(os.Stdout, mutation)
		default:
			_, err = fmt.Print(styleFor(os.Stdout).Mutation(mutation))
		}
		return err
	})
	return grade, err
}
