package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/spf13/cobra"
)

var auditFormats = []string{"text", "json", "sarif", "html"}

func auditCommand(exitCode *int) *cobra.Command {
	f := proveFlags{formats: auditFormats}
	command := &cobra.Command{
		Use:   "audit PATH...",
		Short: "Say what a ledger guarantees and what can go wrong, with no properties",
		Long: `Say what a ledger guarantees, what can go wrong in it and what its callers must
ensure, from the scripts alone. A ledger is a schema, a ledger 3 configuration, a
script or a folder of scripts.

The exit code is the highest of:
  0  no warning
  1  a warning
  2  a check was not decided
  3  bad input, or a fault in the solver or in numprove`,
		Example: "  numprove audit ledger.yaml\n  numprove audit ledger.yaml -o html > audit.html",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a schema, a script or a folder to audit")
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) { return auditAll(command.Context(), e, paths, f.output) })
		},
	}
	command.Flags().StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text, json, sarif or html")
	command.Flags().IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "do up to `N` checks at once")
	f.addSolverFlags(command)
	return command
}

func auditAll(ctx context.Context, e *engine.Engine, paths []string, format string) (grade engine.Grade, err error) {
	if err := e.Start(); err != nil {
		return engine.Refused, err
	}
	ledgers, errs := project.Ledgers(paths)
	if len(ledgers)+len(errs) == 0 {
		errs = []error{errors.New("there is no script or schema to audit")}
	}
	for _, err := range errs {
		grade = engine.Refused
		fmt.Fprint(os.Stderr, styleFor(os.Stderr).Error(err))
	}
	var audits []*engine.Audit
	var out []byte
	for _, ledger := range ledgers {
		a := e.AuditAlone(ctx, ledger.Path, ledger.Subjects...)
		if a == nil {
			return grade, ctx.Err()
		}
		grade, audits = max(grade, a.Grade()), append(audits, a)
		switch format {
		case "text":
			_, err = fmt.Print(styleFor(os.Stdout).Audit(a))
		case "json":
			if out, err = report.AuditJSON(a); err == nil {
				_, err = os.Stdout.Write(out)
			}
		}
		if err != nil {
			return engine.Refused, err
		}
	}
	switch format {
	case "sarif":
		out, err = report.AuditSARIF(audits, ownVersion())
	case "html":
		out, err = report.AuditHTML(audits)
	default:
		return grade, nil
	}
	if err == nil {
		_, err = os.Stdout.Write(out)
	}
	return grade, err
}
