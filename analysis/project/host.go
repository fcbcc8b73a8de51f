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
	found *host.Script
}

// Variant tells apart the texts of one script.
type Variant = host.Variant

var (
	ledger2   = []props.Runtime{props.Machine, props.Interpreter}
	anyLedger = []props.Runtime{props.Machine, props.Interpreter, props.Ledger3}
)

// HostOf takes the file that was read at a path. One that is of no kind is searched as plain text.
func HostOf(path string, file *source.File) Host {
	switch kind := KindOf(path); {
	case file == nil || kind == ConfigFile || kind == PropsFile:
		return Host{}
	case kind == ScriptFile || kind == IRFile:
		return loneHost(path, file)
	case kind == SchemaFile:
		if parsed, problems := schema.Parse(file); parsed != nil {
			return hostOfSchema(path, file, parsed, problems)
		}
	}
	found := host.Find(path, file)
	h := Host{Problems: found.Problems, Foreign: found.Scripts == nil}
	if found.Schema != nil {
		h.Chart, h.Chartless, h.IsLedger = model.NewChart(found.Schema.Chart), found.Schema.Chartless, true
	}
	for _, each := range found.Scripts {
		h.Scripts = append(h.Scripts, scriptOf(each))
	}
	return h
}

func scriptOf(found host.Script) Script {
	s := Script{
		Name: found.Name, NameSpan: found.NameSpan, Span: found.Span, File: found.File, Skipped: found.Skipped,
		Unread: found.Unread, Variant: found.Variant, template: found.Template, usual: anyLedger, found: &found,
	}
	if s.template != nil {
		s.usual = ledger2
	}
	return s
}

// loneHost names its script by the file's stem.
func loneHost(path string, file *source.File) (h Host) {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if isStandardInput(path) {
		stem = "stdin"
	}
	isIR := KindOf(path) == IRFile
	found := []host.Script{{NameSpan: file.Span(0, 0), Span: file.Span(0, len(file.Text)), File: file}}
	if !isIR {
		found = host.Whole(file)
	}
	for _, each := range found {
		s := scriptOf(each)
		s.Name, s.IsLone, s.IsIR = stem, true, isIR
		h.Scripts = append(h.Scripts, s)
	}
	return h
}

// Exports gives the names by which other files can use a script in code.
func (s Script) Exports() (names []string) {
	if s.found == nil {
		return nil
	}
	for _, export := range s.found.Exports {
		if !slices.Contains(names, export.Name) {
			names = append(names, export.Name)
		}
	}
	return names
}

// ChangeIn gives a reason to leave the script unread, if another file uses one of its Exports in a way that may
// change it. It goes by the names alone.
func (s Script) ChangeIn(path string, file *source.File) *source.Diagnostic {
	if s.found == nil {
		return nil
	}
	return host.ChangeIn(path, file, *s.found)
}

// MayHoldScripts is a quick look at the bytes of any file. If it is false, the file is foreign.
func MayHoldScripts(path string, text []byte) bool {
	return IsScript(path) || KindOf(path) == SchemaFile && schema.MayBe(text) || host.MayHold(path, text)
}

func hostOfSchema(path string, file *source.File, parsed *schema.Schema, problems []source.Diagnostic) Host {
	h := Host{Chart: model.NewChart(parsed.Chart), Problems: problems, Chartless: parsed.Chartless, IsLedger: true}
	usual := ledger2
	if parsed.Ledger3 {
		usual = []props.Runtime{props.Ledger3}
	}
	var known []source.Span
	for _, template := range slices.Concat(parsed.Templates, parsed.Refused) {
		each := Script{Name: template.Name, NameSpan: template.NameSpan, Span: template.NameSpan, File: template.Script}
		if each.template, each.usual = &template, usual; each.File != nil {
			each.Span = each.File.Span(0, len(each.File.Text)).Outer()
			// The mark may also be on the line of the template's name, or just above it.
			line := file.LineOf(each.NameSpan.Start)
			above := strings.TrimSpace(file.Line(max(line-1, 0)).Text())
			if host.IsSkipped(each.File.Text) || strings.HasPrefix(above, "#") && host.IsSkipped(above) ||
				host.IsSkipped(file.Text[each.NameSpan.End:max(each.NameSpan.End, each.Span.Start)]) && each.Span.Line()-line < 5 {
				each.File, each.Skipped = nil, true
			}
		}
		h.Scripts, known = append(h.Scripts, each), append(known, each.Span)
	}
	// A slip in the indentation can move a template out of the schema.
	if !source.HasErrors(problems) && host.HasStrays(file, known) {
		for _, each := range host.Find(path, file).Scripts {
			if !slices.ContainsFunc(known, each.Span.Touches) {
				h.Scripts = append(h.Scripts, Script{Name: each.Name, NameSpan: each.NameSpan, Span: each.Span, Skipped: each.Skipped})
				if !each.Skipped {
					h.Scripts[len(h.Scripts)-1].Unread = new(source.Errorf(each.Span.Heading(), host.CodeUnread,
						"this script is not among the schema's templates: "+
							"check its indentation, or move it to a file of its own"))
				}
			}
		}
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

// Picked gives the name of the script that a declaration brings in from this host, or "" if it has none such.
func (h Host) Picked(declaration *props.Import) string {
	_, name := splitImport(declaration)
	for _, each := range h.Scripts {
		if each.Name == name || name == "" && len(h.Scripts) == max(each.Variant.Count, 1) {
			return each.Name
		}
	}
	return ""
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
