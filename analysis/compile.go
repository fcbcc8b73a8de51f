package analysis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// Compile gives the official compiler's IR for the script at a path, or else the script's errors.
func Compile(path string) (string, []source.Diagnostic, error) {
	if isProps(path) || ir.IsPath(path) || schema.IsPath(path) {
		return "", nil, fmt.Errorf("%s is not a script (.num)", path)
	}
	file, err := readDisk(path)
	if err != nil {
		return "", nil, errors.New(cannotRead(path, err))
	}
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		return "", slices.DeleteFunc(diagnostics, func(d source.Diagnostic) bool { return d.Severity != source.Error }), nil
	}
	program, err := replay.Compile(tree)
	if err != nil {
		return "", nil, err
	}
	return program.String(), nil, nil
}
