package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/report"
	"github.com/spf13/cobra"
)

func diffCommand(exitCode *int) *cobra.Command {
	var f proveFlags
	command := &cobra.Command{
		Use:   "diff OLD NEW [--props FILE]",
		Short: "Prove that two scripts do the same, or show an input where they differ",
		Long: `Prove that two scripts (.num or .ir) give the same outcome, the same totals moved
between accounts and the same metadata on every input, or show one where they differ.

The exit code is:
  0  they are equal
  1  they differ
  2  unknown
  3  bad input, contradictory assumptions, or a fault in the solver or in numprove`,
		Example: `  numprove diff old/pay.num pay.num
  numprove diff old/pay.num pay.num --props pay.num.props`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) != 2 {
				return errors.New("name two scripts: the old one and the new one")
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) {
				comparison, err := diff.Files(command.Context(), e, paths[0], paths[1], f.Props)
				if err != nil {
					return engine.Refused, err
				} else if f.output == "json" {
					return comparison.Grade(), report.ComparisonJSON(os.Stdout, comparison)
				}
				_, err = fmt.Print(styleFor(os.Stdout).Comparison(comparison))
				return comparison.Grade(), err
			})
		},
	}
	f.Jobs = 1
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text or json")
	f.addCheckFlags(command)
	flags.Lookup("props").Usage = "compare only on the inputs that meet the assumptions in `FILE`"
	flags.Lookup("timeout").Usage = "time allowed for the comparison"
	return command
}
