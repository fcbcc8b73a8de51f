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
	// Chartless is the place of a schema that has no chart.
	Chartless source.Span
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
	// usual are the runtimes that a script in this place may meet.
	usual []props.Runtime
}

// HostOf takes the file that was read at a path. Any but a schema is one script, named by its stem.
func HostOf(path string, file *source.File) (host Host) {
	if file == nil || KindOf(path) == ConfigFile {
		return host
	} else if KindOf(path) != SchemaFile {
		stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		return Host{Scripts: []Script{{
			Name: stem, NameSpan: file.Span(0, 0), File: file, IsIR: KindOf(path) == IRFile,
			usual: []props.Runtime{props.Machine, props.Interpreter, props.Ledger3},
		}}}
	}
	parsed, problems := schema.Parse(file)
	if parsed == nil {
		return Host{Problems: problems, Foreign: !source.HasErrors(problems)}
	}
	usual := []props.Runtime{props.Machine, props.Interpreter}
	if parsed.Ledger3 {
		usual = []props.Runtime{props.Ledger3}
	}
	for _, template := range slices.Concat(parsed.Templates, parsed.Refused) {
		host.Scripts = append(host.Scripts, Script{Name: template.Name, NameSpan: template.NameSpan, File: template.Script, Template: &template, usual: usual})
	}
	host.Chart, host.Problems, host.Chartless = model.NewChart(parsed.Chart), problems, parsed.Chartless
	return host
}

// Lone gives the script of a file that must be just one.
func Lone(file *source.File) (Script, error) {
	if IsProps(file.Path) || KindOf(file.Path) == SchemaFile || KindOf(file.Path) == ConfigFile {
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

// Choice says which runtimes the script is for. The first that chooses decides:
// the command line, the properties, the template, or the settings.
func (s Script) Choice(flag []props.Runtime, properties *props.File, config Config) program.Choice {
	choice := program.Choice{Runtimes: s.usual, Features: config.Features}
	// A project's choice of ledger 2 says nothing about a file that only ledger 3 reads.
	configured := slices.DeleteFunc(slices.Clone(config.Runtimes), func(r props.Runtime) bool { return r.IsLedger2() && !slices.Contains(s.usual, r) })
	switch t := s.Template; {
	case flag != nil:
		choice.Runtimes, choice.By = flag, "--runtime"
	case properties.Runtimes != nil:
		choice.Runtimes, choice.By = properties.Runtimes, filepath.Base(properties.Source.Path)
		choice.Interpreter = &source.Edit{Span: properties.RuntimeSpan, NewText: "runtime " + strings.Join(offMachine(properties.Runtimes), ", ")}
	case t != nil && t.Runtime == schema.RuntimeInterpreter:
		choice.Runtimes, choice.By = []props.Runtime{props.Interpreter}, "the template"
	case t != nil && t.Runtime == schema.RuntimeMachine:
		choice.Runtimes, choice.By = []props.Runtime{props.Machine}, "the template"
		choice.Interpreter = &source.Edit{Span: t.RuntimeSpan, NewText: schema.RuntimeInterpreter}
	case len(configured) > 0:
		choice.Runtimes, choice.By, choice.Interpreter = configured, ConfigName, config.Choosing(offMachine(config.Runtimes)...)
	}
	return choice
}

// offMachine names some runtimes, with the interpreter in place of the machine.
func offMachine(runtimes []props.Runtime) []string {
	return append([]string{string(props.Interpreter)}, props.RuntimeNames(slices.DeleteFunc(slices.Clone(runtimes), props.Runtime.IsLedger2))...)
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
