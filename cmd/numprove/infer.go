package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/service"
	"github.com/spf13/cobra"
)

func inferCommand(exitCode *int) *cobra.Command {
	f := proveFlags{output: "text"}
	f.Jobs = 1
	command := &cobra.Command{
		Use:   "infer FILE",
		Short: "Print starter properties for a script, all of them proved",
		Long: `Print a .props file for a script (.num or .ir): when it succeeds, who pays and
receives how much, which accounts it can touch, and that money is conserved.
A ledger schema or a source file gets its invariants, and properties only for the
scripts that do more than one plain send. Every property is proved, and none is vacuous.

The exit code is:
  0  every script has properties, or needs none
  2  nothing could be proved of some script
  3  bad input, or a fault in the solver or in numprove`,
		Example: "  numprove infer payout.num > payout.num.props",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) != 1 {
				return errors.New("name one script or schema")
			}
			return f.run(exitCode, func(e *engine.Engine) (grade engine.Grade, err error) {
				starter, err := service.OnDisk(e, paths...).Infer(command.Context(), paths[0])
				if err != nil {
					return engine.Refused, err
				}
				for _, gap := range starter.Gaps {
					grade = engine.Inconclusive
					fmt.Fprintln(os.Stderr, gap)
				}
				_, err = fmt.Print(starter.Text)
				return grade, err
			})
		},
	}
	f.addSolverFlags(command)
	return command
}
