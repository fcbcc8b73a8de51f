package main

import (
	"errors"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/service"
	"github.com/spf13/cobra"
)

var auditFormats = []string{"text", "json", "sarif", "html", "markdown"}

func auditCommand(exitCode *int) *cobra.Command {
	f := proveFlags{formats: auditFormats}
	command := &cobra.Command{
		Use:   "audit PATH...",
		Short: "Say what a ledger guarantees and what can go wrong, with no properties",
		Long: `Say what a ledger guarantees, what can go wrong in it and what its callers must
ensure, from the scripts alone. A ledger is a schema, or the scripts of a project that
share accounts. The paths choose what is shown: the whole ledger is always read.

The exit code is the highest of:
  0  no warning
  1  a warning
  2  a check was not decided, or a script was not read
  3  bad input, or a fault in the solver or in numprove

A warning that numprove-baseline.json accepts does not count.`,
		Example: "  numprove audit ledger.yaml\n  numprove audit src/ --update-baseline\n  numprove audit ledger.yaml -o html > audit.html",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a schema, a script or a folder to audit")
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) {
				return f.print(command, service.OnDisk(e, paths...).Audit)
			})
		},
	}
	command.Flags().StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text, json, sarif, html or markdown")
	command.Flags().IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "do up to `N` checks at once")
	f.addSolverFlags(command)
	f.addBaselineFlag(command)
	return command
}
