package main

import (
	"context"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/baseline"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/source"
)

// lookahead is how many targets for each job may be under way, or waiting for
// an earlier one to be printed.
const lookahead = 16

var noProperties = source.Diagnostic{
	Severity: source.Warning, Code: report.CodeNoProperties,
	Message: "no properties found: write them in x.num.props beside x.num, or x.ts.props beside x.ts, or give one with --prop",
}

// checked is all that was found about one target.
type checked struct {
	report  engine.Report
	fixes   report.Fixes
	queries []string
	errs    []error
}

// batch prints what one run finds.
type batch struct {
	*proveFlags
	out, errOut report.Style
	queries     queryFolder
	document    document
	baselines   *baseline.Run
	tally       report.Tally
	printed     bool
	grade       engine.Grade
}

func proveAll(ctx context.Context, e *engine.Engine, paths []string, flags *proveFlags) (engine.Grade, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	b, err := newBatch(baseline.Prove, paths, flags)
	if err != nil {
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
				go func() { result <- b.check(ctx, e, target, -i, &bar.targets[i]) }()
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

// check runs for many targets at once.
func (b *batch) check(ctx context.Context, e *engine.Engine, target project.Target, priority int, progress *targetProgress) checked {
	defer progress.finished.Store(true)
	check := e.Load(target.Read())
	progress.properties.Store(int64(len(check.Report().Verdicts)))
	check.Prove(ctx, priority, func() { progress.decided.Add(1) })
	found := checked{report: check.Report(), fixes: report.Fixes{}}
	b.baselines.Report(&found.report)
	var err error
	if b.emitSMT != "" {
		found.queries, err = check.Queries(ctx)
		found.errs = append(found.errs, err)
	}
	if b.suggest {
		others := project.Reader(project.ReadDisk).Others(found.report.Subject)
		for _, verdict := range found.report.Verdicts {
			if verdict.Accepted {
				continue
			}
			found.fixes[verdict.Name], err = fix.Find(ctx, check, verdict, others...)
			found.errs = append(found.errs, err)
		}
	}
	return found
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

func (b *batch) finish() (engine.Grade, error) {
	if b.printed && b.output == "text" {
		if _, err := fmt.Print(b.out.Tally(&b.tally)); err != nil {
			return b.grade, err
		}
	}
	if b.tally.Properties == 0 && b.grade != engine.Refused {
		b.grade = engine.Inconclusive
		b.note(noProperties)
	}
	return b.conclude()
}
