package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/service"
	"github.com/spf13/cobra"
)

// maxJobs is far past any gain, and each job may start a solver.
const maxJobs = 1024

var (
	// streamFormats print each report as it comes.
	streamFormats = []string{"text", "json"}
	proveFormats  = []string{"text", "json", "sarif", "junit", "markdown"}
)

type proveFlags struct {
	engine.Options
	service.Request
	output  string
	emitSMT string
	// formats are those that the command takes, if not streamFormats.
	formats []string
}

func proveCommand(exitCode *int) *cobra.Command {
	f := proveFlags{formats: proveFormats}
	command := &cobra.Command{
		Use:   "prove PATH...",
		Short: "Prove the properties of scripts, in their own files, in schemas or in code",
		Long: `Prove the properties of scripts. A PATH is a script, a ledger schema, a source file
that holds scripts, a .props file, a folder, or - for a script on standard input.

The properties of x.num are in x.num.props or x.props. For any other file, add
.props to its name: ledger.yaml.props, pay.ts.props, x.ir.props.

The exit code is the highest of:
  0  every property is valid and every find has a witness
  1  a counterexample, or a find that is impossible
  2  an unknown, vacuous or doubtful result, an unread script, or no property at all
  3  bad input, contradictory assumptions, or a fault in the solver or in numprove

A result that numprove-baseline.json accepts does not count.`,
		Example: `  numprove prove scripts/
  numprove prove transfer.num --prop 'paid: success => received($to) == $amount'`,
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a script, a schema, a .props file or a folder to prove")
			}
			if !command.Flags().Changed("suggest") {
				f.Suggest = isTerminal(os.Stdout) && slices.Contains(streamFormats, f.output)
			}
			return f.run(exitCode, func(e *engine.Engine) (engine.Grade, error) {
				return f.print(command, service.OnDisk(e, paths...).Prove)
			})
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.Inline, "prop", nil, "check this `\"[name:] formula\"`; may be repeated")
	flags.StringVarP(&f.output, "output", "o", "text", "report `FORMAT`: text, json, sarif, junit or markdown")
	f.addCheckFlags(command)
	f.addBaselineFlag(command)
	flags.IntVar(&f.Jobs, "jobs", engine.DefaultJobs(), "prove up to `N` properties at once")
	flags.BoolVar(&f.Suggest, "suggest", false, "print checked fixes (default on a terminal)")
	flags.StringVar(&f.emitSMT, "emit-smt", "", "write each property's query to `DIR`/NAME.smt2")
	return command
}

func (f *proveFlags) addCheckFlags(command *cobra.Command) {
	command.Flags().StringVar(&f.Props, "props", "", "check the properties in `FILE`, not those beside the script")
	f.addSolverFlags(command)
}

func (f *proveFlags) addSolverFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.Solver, "solver", "", "z3, cvc5 or the `PATH` of an SMT-LIB2 solver (default: z3, else the embedded one)")
	flags.StringVar(&f.Runtime, "runtime", "", "prove on these `NAMES` alone: machine, interpreter, ledger3, numscript")
	flags.DurationVar(&f.Timeout, "timeout", engine.DefaultTimeout, "time allowed for each property")
}

// run does a command's work on an engine, if the flags are right.
func (f *proveFlags) run(exitCode *int, work func(*engine.Engine) (engine.Grade, error)) error {
	formats := f.formats
	if formats == nil {
		formats = streamFormats
	}
	switch _, err := f.Runtimes(); {
	case err != nil:
		return err
	case !slices.Contains(formats, f.output):
		return fmt.Errorf("unknown output format %q: use one of %s", f.output, strings.Join(formats, ", "))
	case f.Timeout <= 0:
		return errors.New("--timeout must be positive, such as 10s")
	case f.Jobs < 1 || f.Jobs > maxJobs:
		return fmt.Errorf("--jobs must be from 1 to %d", maxJobs)
	}
	e := engine.New(f.Options)
	defer e.Close()
	grade, err := work(e)
	*exitCode = int(grade)
	return err
}
