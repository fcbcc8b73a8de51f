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
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// Host is the scripts of one file.
type Host struct {
	Scripts  []Script
	Chart    *model.Chart
	Problems []source.Diagnostic
	// Foreign marks a file that holds no script, and IsLedger one that holds all those of a ledger.
	Foreign, IsLedger bool
	// Chartless is the place of a schema that has no chart.
	Chartless source.Span
}

// Script is one of a host's, with its place.
type Script struct {
	Name     string
	NameSpan source.Span
	// Span is its place in the real file.
	Span source.Span
	// File is the script's own text. It is nil if the script is skipped or unread, or the host's errors leave none.
	File *source.File
	// Skipped marks one that has `numprove:skip`.
	Skipped bool
	// Unread says why its text is not known, and what to do. It is not among the host's problems.
	Unread *source.Diagnostic
	// Variant is set if code chooses among several texts. Each is a Script, and they follow each other under one name.
	Variant Variant
	// IsLone marks a script that is a whole file.
	IsLone, IsIR bool
	template     *schema.Template
	// usual are the runtimes that a script in this place may meet.
	usual []props.Runtime
}

// Variant tells apart the texts of one script.
type Variant = host.Variant

var anyLedger = []props.Runtime{props.Machine, props.Interpreter, props.Ledger3}

// HostOf takes the file that was read at a path. One that is of no kind is searched as plain text.
func HostOf(path string, file *source.File) Host {
	switch kind := KindOf(path); {
	case file == nil || kind == ConfigFile:
		return Host{}
	case kind == SchemaFile:
		if parsed, problems := schema.Parse(file); parsed != nil {
			return hostOfSchema(parsed, problems)
		}
		fallthrough
	case kind != ScriptFile && kind != IRFile:
		found, problems := host.Find(path, file)
		h := Host{Problems: problems, Foreign: found == nil && problems == nil}
		for _, each := range found {
			h.Scripts = append(h.Scripts, Script{
				Name: each.Name, NameSpan: each.NameSpan, Span: each.Span, File: each.File,
				Skipped: each.Skipped, Unread: each.Unread, Variant: each.Variant, usual: anyLedger,
			})
		}
		return h
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if isStandardInput(path) {
		stem = "stdin"
	}
	h := Host{Scripts: []Script{{Name: stem, NameSpan: file.Span(0, 0), File: file, IsLone: true, IsIR: KindOf(path) == IRFile, usual: anyLedger}}}
	if h.Scripts[0].Span = file.Span(0, len(file.Text)); !h.Scripts[0].IsIR {
		h.Scripts[0].File, h.Scripts[0].Unread = host.Whole(file)
	}
	return h
}

// MayHoldScripts is a quick look at the bytes of any file. If it is false, the file is foreign.
func MayHoldScripts(path string, text []byte) bool {
	return IsScript(path) || KindOf(path) == SchemaFile && schema.MayBe(text) || host.MayHold(path, text)
}

func hostOfSchema(parsed *schema.Schema, problems []source.Diagnostic) Host {
	h := Host{Chart: model.NewChart(parsed.Chart), Problems: problems, Chartless: parsed.Chartless, IsLedger: true}
	usual := []props.Runtime{props.Machine, props.Interpreter}
	if parsed.Ledger3 {
		usual = []props.Runtime{props.Ledger3}
	}
	for _, template := range slices.Concat(parsed.Templates, parsed.Refused) {
		each := Script{Name: template.Name, NameSpan: template.NameSpan, Span: template.NameSpan, File: template.Script}
		if each.template, each.usual = &template, usual; each.File != nil {
			each.Span = each.File.Span(0, len(each.File.Text)).Outer()
		}
		h.Scripts = append(h.Scripts, each)
	}
	return h
}

// NoScript says why a foreign file has none.
func NoScript(path string) string {
	if KindOf(path) == SchemaFile {
		return path + " is not a ledger schema: no `transactions` hold a `script`, no `numscripts` a `content`, and no `script` a `plain`"
	}
	return path + " holds no script: none of its strings or `numscript` fences is one"
}

// Pick gives the script that a declaration brings in from this host.
func (h Host) Pick(declaration *props.Import) (Script, []source.Diagnostic) {
	path, name := splitImport(declaration)
	var names []string
	for _, each := range h.Scripts {
		if each.Name == name || name == "" && len(h.Scripts) == 1 {
			// A fault anywhere in a schema may have cost it its chart.
			if each.Unread != nil {
				return Script{Name: each.Name}, []source.Diagnostic{*each.Unread}
			} else if each.Skipped {
				return Script{Name: each.Name}, []source.Diagnostic{
					source.Errorf(declaration.PathSpan, "unreadable", "`%s` is marked numprove:skip", each.Name),
				}
			} else if each.File == nil || h.IsLedger && source.HasErrors(h.Problems) {
				return Script{Name: each.Name}, h.Problems
			}
			return each, nil
		}
		names = append(names, each.Name)
	}
	message := Unknown("script", name, names)
	switch {
	case h.Foreign:
		message = NoScript(path)
	case names == nil:
		return Script{}, h.Problems
	case name == "":
		message = fmt.Sprintf("%s holds several scripts: name one, as in %q", path, path+"#"+names[0])
	}
	return Script{}, []source.Diagnostic{source.Errorf(declaration.PathSpan, "unreadable", "%s", message)}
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
	switch t := s.template; {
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
