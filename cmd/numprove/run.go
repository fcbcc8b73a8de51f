package main

import (
	"context"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/analysis/service"
	"github.com/spf13/cobra"
)

func (f *proveFlags) addBaselineFlag(command *cobra.Command) {
	const usage = "accept the present faults in numprove-baseline.json, so that only new ones fail"
	command.Flags().BoolVar(&f.UpdateBaseline, "update-baseline", false, usage)
}

func console() report.Console {
	return report.Console{
		Out:        os.Stdout,
		Errors:     os.Stderr,
		OutStyle:   styleFor(os.Stdout),
		ErrorStyle: styleFor(os.Stderr),
	}
}

func formatFor(command, name string) (report.Format, error) {
	switch name {
	case "json":
		return report.JSON{Console: console()}, nil
	case "sarif":
		root, err := os.Getwd()
		return &report.SARIF{Out: os.Stdout, Root: root, Version: ownVersion()}, err
	case "junit":
		return &report.JUnit{Out: os.Stdout}, nil
	case "markdown":
		return &report.Summary{Out: os.Stdout, Command: command}, nil
	case "html":
		return &report.HTML{Out: os.Stdout}, nil
	}
	return &report.Text{Console: console()}, nil
}

// starter is Prove or Audit of a service.
type starter func(context.Context, service.Request) (*service.Run, error)

// print starts a run, and prints its results as they come.
func (f *proveFlags) print(command *cobra.Command, start starter) (grade engine.Grade, err error) {
	ctx, cancel := context.WithCancel(command.Context())
	defer cancel()
	format, err := formatFor(command.Name(), f.output)
	if err != nil {
		return engine.Refused, err
	}
	f.Queries = f.emitSMT != ""
	run, err := start(ctx, f.Request)
	if err != nil {
		return engine.Refused, err
	}
	bar, queries, terminal := newBar(run.Targets), queryFolder{path: f.emitSMT}, console()
	for part, ok := bar.await(run.Parts); ok; part, ok = bar.await(run.Parts) {
		grade = max(grade, part.Grade())
		terminal.Complain(part.Results)
		for _, query := range part.Queries {
			if err := queries.write(part.Path, query.Verdict, query.Text); err != nil {
				return engine.Refused, err
			}
		}
		if err := format.Add(part.Results); err != nil {
			return engine.Refused, err
		}
	}
	if ctx.Err() != nil {
		return grade, ctx.Err()
	}
	return grade, format.End()
}
