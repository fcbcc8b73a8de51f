package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/spf13/cobra"
)

var auditFormats = []string{"text", "json", "sarif", "html", "markdown"}

func auditCommand(exitCode *int) *cobra.Command {
	f := proveFlags{formats: auditFormats}
	command := &cobra.Command{
		Use:   "audit PATH...",
		Short: "Say what a ledger guarantees and what can go wrong, with no properties",
		Long: `Say what a ledger guarantees, what can go wrong in it and what its callers must
ensure, from the scripts alone. A ledger is a schema, a ledger 3 configuration, a
script, a source file that holds scripts, or the scripts and code of one folder.

The exit code is the highest of:
  0  no warning
  1  a warning
  2  a check was not decided
  3  bad input, or a fault in the solver or in numprove

A warning that numprove-baseline.json accepts does not count.`,
		Example: "  numprove audit ledger.yaml\n  numprove audit src/ --update-baseline\n  numprove audit ledger.yaml -o html > audit.html",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a schema, a script or a folder to audit")
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) { return auditAll(command.Context(), e, paths, &f) })
		},
	}
	command.Flags().StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text, json, sarif, html or markdown")
	command.Flags().IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "do up to `N` checks at once")
	f.addSolverFlags(command)
	f.addBaselineFlag(command)
	return command
}

func auditAll(ctx context.Context, e *engine.Engine, paths []string, flags *proveFlags) (engine.Grade, error) {
	b, err := newBatch(baseline.Audit, paths, flags)
	if err != nil {
		return engine.Refused, err
	}
	if err := e.Start(); err != nil {
		b.complain(err)
		return b.conclude()
	}
	ledgers, errs := project.Ledgers(paths)
	if len(ledgers)+len(errs) == 0 {
		errs = []error{errors.New("there is no script or schema to audit")}
	}
	b.complain(errs...)
	var audits []*engine.Audit
	for _, ledger := range ledgers {
		a := e.AuditAlone(ctx, ledger.Path, ledger.Subjects...)
		if a == nil {
			return b.grade, ctx.Err()
		}
		b.baselines.Audit(a)
		b.grade, audits = max(b.grade, a.Grade()), append(audits, a)
		if err := b.printAudit(a); err != nil {
			return engine.Refused, err
		}
	}
	if flags.output == "html" {
		if err := printBytes(report.AuditHTML(audits)); err != nil {
			return engine.Refused, err
		}
	}
	return b.conclude()
}

func (b *batch) printAudit(a *engine.Audit) (err error) {
	if document, ok := b.document.(interface{ AddAudit(*engine.Audit) }); ok {
		document.AddAudit(a)
	}
	switch b.output {
	case "text":
		_, err = fmt.Print(b.out.Audit(a))
	case "json":
		err = printBytes(report.AuditJSON(a))
	}
	return err
}

func printBytes(text []byte, err error) error {
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}
