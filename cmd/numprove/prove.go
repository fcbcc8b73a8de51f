package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/spf13/cobra"
)

// maxJobs is far past any gain, and each job may start a solver.
const maxJobs = 1024

// batchGCPercent trades memory for time: a run keeps little alive, so at the
// default it spends a third of its time collecting.
const batchGCPercent = 400

var (
	// streamFormats print each report as it comes.
	streamFormats = []string{"text", "json"}
	proveFormats  = []string{"text", "json", "sarif", "junit"}
)

type proveFlags struct {
	engine.Options
	project.Selection
	output  string
	suggest bool
	emitSMT string
	// documents allows the formats that cover a whole run.
	documents bool
}

func proveCommand(exitCode *int) *cobra.Command {
	f := proveFlags{documents: true}
	command := &cobra.Command{
		Use:   "prove PATH...",
		Short: "Check scripts, ledger schemas, .props files or folders of them",
		Long: `Check scripts, ledger schemas, .props files or folders of them.

The properties of x.num are in x.num.props or x.props, those of x.ir in x.ir.props,
and those of a schema such as ledger.yaml in ledger.yaml.props.

The exit code is the highest of:
  0  every property is valid and every find has a witness
  1  a counterexample, or a find that is impossible
  2  an unknown or vacuous result, or no property at all
  3  bad input, contradictory assumptions, or a fault in the solver or in numprove`,
		Example: `  numprove prove scripts/
  numprove prove transfer.num --prop 'paid: success => received($to) == $amount'`,
		RunE: func(command *cobra.Command, paths []string) error {
			if err := f.validate(paths); err != nil {
				return err
			}
			if !command.Flags().Changed("suggest") {
				f.suggest = isTerminal(os.Stdout) && slices.Contains(streamFormats, f.output)
			}
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(batchGCPercent)
			}
			grade, err := proveAll(command.Context(), paths, &f)
			*exitCode = int(grade)
			return err
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.Inline, "prop", nil, "check this `\"[name:] formula\"`; may be repeated")
	flags.StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text, json, sarif or junit")
	addCheckFlags(command, &f.Options, &f.Selection)
	flags.IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "prove up to `N` properties at once")
	flags.BoolVar(&f.suggest, "suggest", false, "print checked fixes (default on a terminal)")
	flags.StringVar(&f.emitSMT, "emit-smt", "", "write each property's query to `DIR`/NAME.smt2")
	return command
}

var errTimeout = errors.New("--timeout must be positive, such as 10s")

func addCheckFlags(command *cobra.Command, options *engine.Options, selection *project.Selection) {
	flags := command.Flags()
	flags.StringVar(&selection.Props, "props", "", "check the properties in `FILE`, not those beside the script")
	addSolverFlags(command, options)
}

func addSolverFlags(command *cobra.Command, options *engine.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Solver, "solver", "", "z3, cvc5 or the `PATH` of an SMT-LIB2 solver (default: z3, else the embedded one)")
	flags.DurationVar(&options.Timeout, "timeout", engine.DefaultTimeout, "time allowed for each property")
}

func (f *proveFlags) validate(paths []string) error {
	formats := streamFormats
	if f.documents {
		formats = proveFormats
	}
	switch {
	case len(paths) == 0:
		return errors.New("name a script, a schema, a .props file or a folder to prove")
	case !slices.Contains(formats, f.output):
		return fmt.Errorf("unknown output format %q: use one of %s", f.output, strings.Join(formats, ", "))
	case f.Timeout <= 0:
		return errTimeout
	case f.Jobs < 1 || f.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	}
	return nil
}
