package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// Host is the scripts of one file.
type Host struct {
	Scripts  []Script
	Chart    *model.Chart
	Problems []source.Diagnostic
	// Foreign marks YAML or JSON that is no schema.
	Foreign bool
}

// Script is one of a host's, with its place.
type Script struct {
	Name     string
	NameSpan source.Span
	// File is the script's own text, or nil if the host's errors leave none.
	File *source.File
	IsIR bool
	// Template is nil for a script that is a whole file.
	Template *schema.Template
}

// HostOf takes the file that was read at a path. Any but a schema is one script, named by its stem.
func HostOf(path string, file *source.File) (host Host) {
	if file == nil {
		return host
	} else if KindOf(path) != SchemaFile {
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		return Host{Scripts: []Script{{Name: stem, NameSpan: file.Span(0, 0), File: file, IsIR: KindOf(path) == IRFile}}}
	}
	parsed, problems := schema.Parse(file)
	if parsed == nil {
		return Host{Problems: problems, Foreign: !source.HasErrors(problems)}
	}
	for _, template := range slices.Concat(parsed.Templates, parsed.Refused) {
		host.Scripts = append(host.Scripts, Script{Name: template.Name, NameSpan: template.NameSpan, File: template.Script, Template: &template})
	}
	host.Chart, host.Problems = model.NewChart(parsed.Chart), problems
	return host
}

// Lone gives the script of a file that must be just one.
func Lone(file *source.File) (Script, error) {
	if IsProps(file.Path) || KindOf(file.Path) == SchemaFile {
		return Script{}, fmt.Errorf("%s is not a script (.num or .ir)", file.Path)
	}
	return HostOf(file.Path, file).Scripts[0], nil
}

// Load gives no program after errors.
func (s Script) Load() (*program.Program, []source.Diagnostic) {
	if s.IsIR {
		return program.LoadIR(s.File)
	}
	return program.LoadScript(s.File)
}

// Runtime says what runs the script, once loaded, under some properties.
func (s Script) Runtime(loaded *program.Program, properties *props.File) *program.Runtime {
	switch t := s.Template; {
	case s.IsIR:
		return program.VM
	case properties.Runtime == "machine",
		t != nil && (properties.Runtime != "interpreter" || t.Runtime == schema.RuntimeMachine) && t.MayRunOnMachine(loaded.Script):
		return program.Machine
	}
	return program.Interpreter
}

// Compile gives the official compiler's IR for the script at a path, or else the script's errors.
func Compile(path string) (string, []source.Diagnostic, error) {
	if kind := KindOf(path); kind != ScriptFile && kind != OtherFile {
		return "", nil, fmt.Errorf("%s is not a script (.num)", path)
	}
	file, err := ReadDisk(path)
	if err != nil {
		return "", nil, err
	}
	tree, diagnostics := script.Parse(file)
	if source.HasErrors(diagnostics) {
		return "", source.Errors(diagnostics), nil
	}
	code, err := replay.Compile(tree)
	if err != nil {
		return "", nil, err
	}
	return code.String(), nil, nil
}
