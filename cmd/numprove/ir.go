package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/spf13/cobra"
)

func irCommand(exitCode *int) *cobra.Command {
	return &cobra.Command{
		Use:     "ir FILE.num",
		Short:   "Print the official compiler's IR for a script",
		Example: "  numprove ir payout.num > payout.ir",
		RunE: func(_ *cobra.Command, paths []string) error {
			if len(paths) != 1 {
				return errors.New("name one script to compile")
			}
			text, diagnostics, err := project.Compile(paths[0])
			if err != nil {
				return err
			}
			for _, d := range diagnostics {
				*exitCode = int(engine.Refused)
				fmt.Fprint(os.Stderr, styleFor(os.Stderr).Diagnostic(d))
			}
			_, err = fmt.Print(text)
			return err
		},
	}
}
