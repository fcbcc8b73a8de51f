// Package assist answers an editor's questions about names, from tokens and
// parsed trees alone. Its offsets and spans are those of real files.
package assist

import (
	"path/filepath"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// Kind is what a name or a token stands for.
type Kind int

// The kinds.
const (
	Keyword Kind = iota + 1
	Type
	Builtin
	Failure
	Variable
	Let
	Fn
	Bound
	Step
	Script
	Scenario
	Property
	Account
	Asset
	Number
	String
	Comment
)

// Doc explains a name. Only Code holds the user's text; Text is plain.
type Doc struct{ Code, Text string }

// symbol is something that tokens can name.
type symbol struct {
	Doc
	kind Kind
	// name has its "$".
	name string
	// at is where it is declared, and nowhere for what the language provides.
	at source.Span
	// space is shared by the symbols whose names must differ.
	space any
	// owner is the script that declares a variable.
	owner *scriptText
	// input marks a variable that the caller gives.
	input bool
	// fixed says why it cannot be renamed.
	fixed string
	// id is the same in the index of the same texts after a rename.
	id int
}

// Index is the names of some subjects. It does not change once built.
type Index struct {
	subjects []project.Subject
	edits    []source.Edit
	// files has one text for each path, before the edits.
	files   map[string]*source.File
	scripts map[string][]*member
	texts   []*text
	symbols []*symbol
	ties    []tie
	errors  int
}

// member is a script under the name that properties know it by.
type member struct {
	*symbol
	script *scriptText
	// path leads from the string of a `script` line, at pathSpan, to the script.
	path     *symbol
	pathSpan source.Span
}

// New reads subjects, which may share files and have errors.
func New(subjects []project.Subject) *Index { return build(subjects, nil) }

func build(subjects []project.Subject, edits []source.Edit) *Index {
	x := &Index{subjects: subjects, edits: edits, files: map[string]*source.File{}, scripts: map[string][]*member{}}
	for _, subject := range subjects {
		members := x.scriptsIn(subject.Main, subject.Script)
		if subject.Props == nil || x.files[subject.Props.Path] != nil {
			continue
		}
		tree, diagnostics := props.Parse(x.admit(subject.Props))
		x.errors += len(source.Errors(diagnostics))
		members = members[:len(members):len(members)]
		for _, imported := range tree.Scripts {
			m := &member{symbol: x.declare(Script, imported.Name, imported.NameSpan, tree, Doc{Code: imported.Text()}), script: &scriptText{}}
			file, _ := subject.Imported(imported)
			picked := project.HostOf(file.Path, file.File).Picked(imported)
			for _, loaded := range x.scriptsIn(file.Path, file.File) {
				if loaded.name == picked {
					m.script, m.pathSpan = loaded.script, imported.PathSpan
					m.path = &symbol{kind: String, name: imported.Path, at: loaded.at, fixed: "it is a path"}
				}
			}
			members = append(members, m)
		}
		x.addProps(tree, members)
	}
	return x
}

func (x *Index) admit(file *source.File) *source.File {
	x.files[file.Path] = file
	if x.edits == nil {
		return file
	}
	return file.Apply(x.edits)
}

// scriptsIn reads a file of scripts, once.
func (x *Index) scriptsIn(path string, file *source.File) (members []*member) {
	if file == nil {
		return nil
	}
	if x.files[file.Path] != nil {
		return x.scripts[file.Path]
	}
	for _, each := range project.HostOf(path, x.admit(file)).Scripts {
		doc := Doc{each.Name, "A script of " + filepath.Base(path) + "."}
		if each.IsLone {
			doc = Doc{filepath.Base(path), "The script beside this file."}
		}
		m := &member{symbol: x.declare(Script, each.Name, each.NameSpan, nil, doc), script: &scriptText{}}
		m.fixed = "it is the name that the script's callers know it by"
		if each.File != nil && !each.IsIR {
			m.script = x.addScript(each.Name, each.File)
		}
		members = append(members, m)
	}
	x.scripts[file.Path] = members
	return members
}

func (x *Index) declare(kind Kind, name string, at source.Span, space any, doc Doc) *symbol {
	s := &symbol{Doc: doc, kind: kind, name: name, at: at, space: space, id: len(x.symbols) + 1}
	x.symbols = append(x.symbols, s)
	return s
}

// textAt gives the script or properties that hold an offset, and the offset there.
func (x *Index) textAt(path string, offset int) (*text, int) {
	for _, t := range x.texts {
		if t.file.Path == path {
			if inner, ok := t.file.Inner(offset); ok {
				return t, inner
			}
		}
	}
	return nil, 0
}

func named(symbols []*symbol, name string) (found []*symbol) {
	for _, s := range symbols {
		if s.name == name {
			found = append(found, s)
		}
	}
	return found
}
