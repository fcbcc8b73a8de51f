package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/source"
)

// lookahead is how many targets for each job may be under way, or waiting for
// an earlier one to be printed.
const lookahead = 16

var errNoProperties = errors.New("no properties found: write them in x.num.props beside x.num, or give one with --prop")

// checked is all that was found about one target.
type checked struct {
	report  engine.Report
	fixes   report.Fixes
	queries []string
	errs    []error
}

// document is a format that covers the whole run, and is written at its end.
type document interface {
	Add(*engine.Report)
	Refuse(error)
	Write(io.Writer) error
}

// documentFor is nil for the other formats.
func documentFor(format string) (document, error) {
	switch format {
	case "sarif":
		root, err := os.Getwd()
		return &report.SARIF{Root: root, Version: ownVersion()}, err
	case "junit":
		return &report.JUnit{}, nil
	}
	return nil, nil
}

// batch prints what one run of `prove` finds.
type batch struct {
	*proveFlags
	out, errOut report.Style
	queries     queryFolder
	document    document
	tally       report.Tally
	printed     bool
	grade       engine.Grade
}

func proveAll(ctx context.Context, e *engine.Engine, paths []string, flags *proveFlags) (engine.Grade, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	b := batch{proveFlags: flags, out: styleFor(os.Stdout), errOut: styleFor(os.Stderr), queries: queryFolder{path: flags.emitSMT}}
	var err error
	if b.document, err = documentFor(flags.output); err != nil {
		return engine.Refused, err
	}
	b.complain(e.Start())
	targets, errs := project.Discover(paths, flags.Selection)
	b.complain(errs...)

	bar := newBar(len(targets))
	inOrder := make(chan chan checked, lookahead*flags.Jobs)
	go func() {
		defer close(inOrder)
		for i, target := range targets {
			result := make(chan checked, 1)
			select {
			case inOrder <- result:
				go func() { result <- checkTarget(ctx, e, target, -i, flags, &bar.targets[i]) }()
			case <-ctx.Done():
				return
			}
		}
	}()
	for result := range inOrder {
		found := bar.await(result)
		if err := ctx.Err(); err != nil {
			return b.grade, err
		}
		if err := b.print(&found); err != nil {
			return b.grade, err
		}
	}
	return b.finish()
}

func checkTarget(ctx context.Context, e *engine.Engine, target project.Target, priority int, flags *proveFlags, progress *targetProgress) checked {
	defer progress.finished.Store(true)
	check := e.Load(target.Read())
	progress.properties.Store(int64(len(check.Report().Verdicts)))
	check.Prove(ctx, priority, func() { progress.decided.Add(1) })
	found := checked{report: check.Report(), fixes: report.Fixes{}}
	var err error
	if flags.emitSMT != "" {
		found.queries, err = check.Queries(ctx)
		found.errs = append(found.errs, err)
	}
	if flags.suggest {
		for _, verdict := range found.report.Verdicts {
			found.fixes[verdict.Name], err = fix.Find(ctx, check, verdict)
			found.errs = append(found.errs, err)
		}
	}
	return found
}

// complain reports the errors that are not nil and lets the run go on.
func (b *batch) complain(errs ...error) {
	for _, err := range errs {
		if err != nil {
			b.grade = engine.Refused
			fmt.Fprint(os.Stderr, b.errOut.Error(err))
			if b.document != nil {
				b.document.Refuse(err)
			}
		}
	}
}

func (b *batch) print(found *checked) error {
	r := &found.report
	b.grade = max(b.grade, r.Grade())
	b.tally.Add(r)
	for _, problem := range r.Problems {
		fmt.Fprint(os.Stderr, b.errOut.Diagnostic(problem))
	}
	b.complain(found.errs...)
	if b.document != nil {
		b.document.Add(r)
	}
	if len(r.Verdicts) == 0 && source.HasErrors(r.Problems) {
		for _, f := range r.Findings {
			fmt.Fprint(os.Stderr, b.errOut.Diagnostic(f.Diagnostic()))
		}
		if b.output != "json" || len(r.Unchecked) == 0 {
			return nil
		}
	}
	for i, query := range found.queries {
		if query == "" {
			continue
		}
		if err := b.queries.write(r.Path(), r.Verdicts[i].Name, query); err != nil {
			return err
		}
	}
	b.printed = true
	switch b.output {
	case "json":
		return report.JSON(os.Stdout, r, found.fixes)
	case "text":
		_, err := fmt.Print(b.out.Text(r, found.fixes))
		return err
	}
	return nil
}

func (b *batch) finish() (grade engine.Grade, err error) {
	if b.printed && b.output == "text" {
		_, err = fmt.Print(b.out.Tally(&b.tally))
	}
	if b.tally.Properties == 0 && b.grade != engine.Refused {
		b.grade = engine.Inconclusive
		fmt.Fprint(os.Stderr, b.errOut.Diagnostic(source.Diagnostic{Severity: source.Warning, Message: errNoProperties.Error()}))
		if b.document != nil {
			b.document.Refuse(errNoProperties)
		}
	}
	if b.document != nil {
		err = b.document.Write(os.Stdout)
	}
	return b.grade, err
}
