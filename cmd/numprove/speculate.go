package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/analysis/service"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/speculate"
	"github.com/spf13/cobra"
)

type speculateFlags struct {
	proveFlags
	property, hypothesis string
	loopThreshold        int
}

func speculateCommand() *cobra.Command {
	f := speculateFlags{proveFlags: proveFlags{Options: engine.Options{Jobs: 1}, output: "json"}}
	command := &cobra.Command{
		Use:   "speculate FILE --property NAME [--hypothesis JSON]",
		Short: "Test whether an instance, a trigger or a block closes a proof",
		Long: `Test whether an instance, a trigger or a block closes a proof, and print the reply as JSON.

FILE is a script or its .props file, and is not changed. With no hypothesis, the
reply lists the quantifiers that one can be about.`,
		Example: `  numprove speculate fee.num --property small_fee
  numprove speculate fee.num --property small_fee --hypothesis '{"instantiation": {"qid": "pricing", "subst": {"x": "$amount"}}}'
  numprove speculate fee.num --property small_fee --hypothesis '{"triggerPattern": {"qid": "pricing", "pattern": ["fee(x)"]}}'
  numprove speculate fee.num --property small_fee --hypothesis '{"blockCycle": {"qid": "growth", "fingerprint": "h(s(s(_)))"}}'`,
		RunE: func(command *cobra.Command, paths []string) error {
			switch {
			case len(paths) != 1:
				return errors.New("name one script or .props file")
			case f.property == "":
				return errors.New("name a property with --property")
			}
			request, err := fix.ParseHypothesis([]byte(f.hypothesis))
			if err != nil {
				return err
			}
			if command.Flags().Changed("loop-threshold") {
				request.LoopThreshold = &f.loopThreshold
			}
			return f.run(new(int), func(e *engine.Engine) (engine.Grade, error) {
				return engine.Passed, f.probe(command.Context(), e, paths[0], request)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.property, "property", "", "the `NAME` of the property")
	flags.StringVar(&f.hypothesis, "hypothesis", "", "an instantiation, a triggerPattern or a blockCycle, in `JSON`")
	flags.IntVar(&f.loopThreshold, "loop-threshold", prover.DefaultLoopThreshold, "`N` ever deeper instances make a loop")
	f.addCheckFlags(command)
	return command
}

func (f *speculateFlags) probe(ctx context.Context, e *engine.Engine, path string, request speculate.Request) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: name one script or .props file", path)
	}
	s := service.OnDisk(e, path)
	found := s.Projects.Discover(f.Selection)
	if found.Errors != nil {
		return found.Errors[0]
	}
	var subjects []project.Subject
	for _, target := range found.Targets {
		subjects = append(subjects, s.Projects.SubjectOf(target))
	}
	reply, err := s.Speculate(ctx, subjects, f.property, request)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(reply)
}
