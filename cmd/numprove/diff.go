package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/analysis/service"
	"github.com/spf13/cobra"
)

type diffFlags struct {
	proveFlags
	balances bool
	revision string
}

func diffCommand(exitCode *int) *cobra.Command {
	var f diffFlags
	command := &cobra.Command{
		Use:   "diff {OLD NEW | --git REV PATH...}",
		Short: "Prove that a change to scripts or schemas changed nothing, or show what it did",
		Long: `Prove that two scripts give the same outcome, the same totals moved between accounts
and the same metadata on every input, or show one where they differ.

For two schemas or other files that hold scripts, and with --git, list the scripts
that were added, removed, are equal or differ, and the guarantees that were lost.

The exit code is the highest of:
  0  they are equal
  1  a script differs, was added or was removed, or a guarantee was lost
  2  unknown
  3  bad input, contradictory assumptions, or a fault in the solver or in numprove`,
		Example: `  numprove diff old/pay.num pay.num --props pay.num.props
  numprove diff old.yaml ledger.yaml --balances
  numprove diff --git main .`,
		RunE: func(command *cobra.Command, paths []string) error {
			switch isGit := command.Flags().Changed("git"); {
			case isGit && (f.revision == "" || len(paths) == 0):
				return errors.New("name a revision and the files or folders to compare with it, as in: --git HEAD ledger.yaml")
			case !isGit && len(paths) != 2:
				return errors.New("name two scripts or two files that hold scripts, the old one and the new one, or use --git REV")
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) { return f.compare(command.Context(), e, paths) })
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text or json")
	flags.StringVar(&f.revision, "git", "", "compare each file or folder with what it was in the commit `REV`")
	flags.BoolVar(&f.balances, "balances", false, "compare only the final balances, which a failure leaves as they were")
	flags.IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "compare up to `N` scripts at once")
	f.addCheckFlags(command)
	flags.Lookup("props").Usage = "compare only on the inputs that meet the assumptions in `FILE`"
	flags.Lookup("timeout").Usage = "time allowed for each comparison"
	return command
}

func (f *diffFlags) compare(ctx context.Context, e *engine.Engine, paths []string) (grade engine.Grade, err error) {
	options := diff.Options{Balances: f.balances}
	if f.Props != "" {
		if options.Props, err = project.ReadDisk(f.Props); err != nil {
			return engine.Refused, err
		}
	}
	if f.revision == "" {
		versions, err := diff.OnDisk([2]string(paths))
		if err != nil {
			return engine.Refused, err
		}
		outcome, err := service.OnDisk(e, paths...).Compare(ctx, versions, options)
		if err != nil {
			return engine.Refused, err
		}
		return outcome.Grade(), f.printOutcome(outcome)
	}
	said := map[string]bool{}
	for listing, err := range service.OnDisk(e, paths...).CompareSince(ctx, f.revision, options) {
		switch {
		case ctx.Err() != nil:
			return grade, ctx.Err()
		case err == nil:
			grade = max(grade, listing.Grade())
			if err := f.printOutcome(listing); err != nil {
				return engine.Refused, err
			}
		case !said[err.Error()]:
			grade, said[err.Error()] = engine.Refused, true
			fmt.Fprint(os.Stderr, styleFor(os.Stderr).Error(err))
		}
	}
	return grade, nil
}

func (f *diffFlags) printOutcome(outcome diff.Outcome) error {
	if listing, ok := outcome.(*diff.Listing); ok {
		for _, problem := range listing.Problems {
			fmt.Fprint(os.Stderr, styleFor(os.Stderr).Diagnostic(problem))
		}
	}
	if f.output == "json" {
		return report.DiffJSON(os.Stdout, outcome)
	}
	_, err := fmt.Print(styleFor(os.Stdout).Diff(outcome))
	return err
}
