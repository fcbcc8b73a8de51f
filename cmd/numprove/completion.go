package main

import (
	"strings"

	"github.com/numprove/numprove/analysis/diff"
	"github.com/numprove/numprove/props"
	"github.com/spf13/cobra"
)

// addCompletions teaches the shell each command's files and flag values.
func addCompletions(root *cobra.Command) {
	words := func(choices ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
	}
	files := func(extensions ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
	}
	solvers := func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if strings.ContainsAny(typed, `/\.~`) {
			return nil, cobra.ShellCompDirectiveDefault
		}
		return []string{"z3", "cvc5", "embedded"}, cobra.ShellCompDirectiveNoFileComp
	}
	revisions := func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return diff.Revisions(command.Context()), cobra.ShellCompDirectiveNoFileComp
	}
	for _, command := range root.Commands() {
		formats := streamFormats
		// Scripts live in files of many kinds, so most commands take any.
		switch command.Name() {
		case "prove":
			formats = proveFormats
		case "fmt":
			command.ValidArgsFunction = files("props")
		case "audit":
			formats = auditFormats
		case "ir":
			command.ValidArgsFunction = files("num")
		case "lsp":
			command.ValidArgsFunction = words()
		}
		for flag, complete := range map[string]cobra.CompletionFunc{
			"output": words(formats...), "solver": solvers, "timeout": words("1s", "10s", "1m"), "props": files("props"),
			"runtime":  words(props.RuntimeNames(props.Runtimes)...),
			"emit-smt": cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
			"prop":     words(), "property": words(), "hypothesis": words(), "jobs": words(), "loop-threshold": words(), "git": revisions,
		} {
			if command.Flags().Lookup(flag) != nil {
				cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
			}
		}
	}
}
