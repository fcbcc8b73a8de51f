package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/source"
	"github.com/spf13/cobra"
)

// document is a format that covers the whole run, and is written at its end.
type document interface {
	Add(*engine.Report)
	// Note takes a message that belongs to no report.
	Note(source.Diagnostic)
	Write(io.Writer) error
}

// documentFor is nil for the other formats.
func documentFor(command baseline.Command, format string) (document, error) {
	switch format {
	case "sarif":
		root, err := os.Getwd()
		return &report.SARIF{Root: root, Version: ownVersion()}, err
	case "junit":
		return &report.JUnit{}, nil
	case "markdown":
		return &report.Summary{Command: string(command)}, nil
	}
	return nil, nil
}

func (f *proveFlags) addBaselineFlag(command *cobra.Command) {
	command.Flags().BoolVar(&f.updateBaseline, "update-baseline", false, "accept the present faults in numprove-baseline.json, so that only new ones fail")
}

// newBatch starts a run of `prove` or `audit`.
func newBatch(command baseline.Command, paths []string, flags *proveFlags) (b *batch, err error) {
	if flags.updateBaseline && (flags.Inline != nil || slices.Contains(paths, "-")) {
		return nil, errors.New("--update-baseline records only what is in files, so it takes neither --prop nor standard input")
	}
	b = &batch{proveFlags: flags, out: styleFor(os.Stdout), errOut: styleFor(os.Stderr), queries: queryFolder{path: flags.emitSMT}}
	b.baselines = &baseline.Run{Command: command, Paths: paths, Update: flags.updateBaseline}
	b.document, err = documentFor(command, flags.output)
	return b, err
}

// note says something about the run as a whole.
func (b *batch) note(diagnostics ...source.Diagnostic) {
	for _, d := range diagnostics {
		fmt.Fprint(os.Stderr, b.errOut.Diagnostic(d))
		if b.document != nil {
			b.document.Note(d)
		}
	}
}

// complain reports the errors that are not nil and lets the run go on.
func (b *batch) complain(errs ...error) {
	for _, err := range errs {
		if err != nil {
			b.grade = engine.Refused
			b.note(report.Problems(err)...)
		}
	}
}

// conclude settles the baselines, and writes the document if there is one.
func (b *batch) conclude() (engine.Grade, error) {
	news, errs := b.baselines.Finish()
	b.note(news...)
	b.complain(errs...)
	if b.document == nil {
		return b.grade, nil
	}
	return b.grade, b.document.Write(os.Stdout)
}
