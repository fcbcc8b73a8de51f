package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/spf13/cobra"
)

func fmtCommand(exitCode *int) *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "fmt PATH...",
		Short: "Format .props files or folders of them, in place",
		Long: `Format .props files or folders of them, in place, and list those that changed.
Only white space changes. A file with a syntax error is left alone.

The exit code is the highest of:
  0  every file is formatted
  1  with --check, a file would change
  3  a file could not be read, parsed or written`,
		Example: "  numprove fmt .\n  numprove fmt --check scripts/",
		RunE: func(command *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("name a .props file or a folder to format")
			}
			files, errs := project.DiscoverProperties(paths)
			for _, path := range files {
				if err := command.Context().Err(); err != nil {
					return err
				}
				text, changed, err := project.Formatted(path)
				if changed && !check {
					if err = project.WriteFile(path, text); err != nil {
						err = fmt.Errorf("cannot write %s: %w", path, err)
					}
				}
				if err != nil {
					errs = append(errs, err)
				} else if changed {
					fmt.Println(path)
					if check {
						*exitCode = int(engine.Failed)
					}
				}
			}
			for _, err := range errs {
				*exitCode = int(engine.Refused)
				fmt.Fprint(os.Stderr, styleFor(os.Stderr).Error(err))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&check, "check", false, "list the files that would change, and write nothing")
	return command
}
