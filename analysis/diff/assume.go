package diff

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

func (o Options) parse() (*props.File, []source.Diagnostic) {
	return props.Parse(cmp.Or(o.Props, source.NewFile("", "")))
}

// checkNames refuses a `for` block about a script that is neither known nor brought in by the file.
func checkNames(file *props.File, isKnown func(string, *props.File) bool) error {
	for _, block := range file.Fors {
		for _, ref := range block.Scripts {
			if !isKnown(ref.Name, file) && !slices.ContainsFunc(file.Scripts, func(s *props.Import) bool { return s.Name == ref.Name }) {
				return source.BadInput{{Span: ref.Span, Severity: source.Error, Message: "there is no script `" + ref.Name + "`"}}
			}
		}
	}
	return nil
}

// assumptionsIn keeps of a file what restricts the inputs of the two scripts,
// with the `for` blocks about either of them merged in.
func (p *Pair) assumptionsIn(file *props.File) *props.File {
	own := &props.File{Source: file.Source}
	for _, invariant := range file.Invariants {
		// Only its formula matters here, and the scripts that it leaves out are not loaded.
		own.Invariants = append(own.Invariants, &props.Let{Decl: invariant.Decl, Value: invariant.Value})
	}
	blocks := []props.Block{file.Block}
	for _, block := range file.Fors {
		if slices.ContainsFunc(block.Scripts, func(ref props.Ref) bool { return p.isNamed(ref.Name, file) }) {
			blocks = append(blocks, block.Block)
		}
	}
	for _, block := range blocks {
		own.Lets, own.Fns = append(own.Lets, block.Lets...), append(own.Fns, block.Fns...)
		own.Assumptions = append(own.Assumptions, block.Assumptions...)
	}
	return own
}

// isNamed reports whether a file's name for a script stands for one of the two.
func (p *Pair) isNamed(name string, file *props.File) bool {
	old, changed := p.scripts[0], p.scripts[1]
	for _, declaration := range file.Scripts {
		if declaration.Name == name {
			path := project.Absolute(project.ImportPath(filepath.Dir(file.Source.Path), declaration))
			return changed.in.Picked(declaration) == changed.Name && (path == project.Absolute(old.in.Path) || path == project.Absolute(changed.in.Path))
		}
	}
	main := project.MainOf(file.Source.Path)
	if p.amongMany && project.Absolute(main) != project.Absolute(changed.in.Path) && project.Exists(main) {
		return false // The names are those of another file's scripts.
	}
	main = filepath.Base(main)
	return props.Spells(name, old.Name) || props.Spells(name, changed.Name) ||
		p.alone && props.Spells(name, strings.TrimSuffix(main, filepath.Ext(main)))
}

// fit gives each script the assumptions that make sense for it.
func (p *Pair) fit(file *props.File) error {
	file = p.assumptionsIn(file)
	var subjects []props.Subject
	for i, program := range p.Programs {
		subjects = append(subjects, props.Subject{Name: sideNames[i], Env: program.Env})
	}
	if !p.alone {
		// An assumption that fits neither may be for another script.
		subjects = append(subjects, props.Subject{Name: "others"})
	}
	checked, problems := props.CheckFile(file, subjects)
	if p.Specs = [2]*props.Spec(checked.Scripts); slices.Contains(p.Specs[:], nil) {
		return source.Errors(problems)
	}
	for _, assumption := range file.Assumptions {
		var fitting []string
		for i, spec := range p.Specs {
			if slices.ContainsFunc(spec.Assumptions, func(a *props.Assumption) bool { return a.Span == assumption.Span }) {
				fitting = append(fitting, sideNames[i])
			}
		}
		switch assumed := (Assumed{Formula: assumption.Formula.String()}); len(fitting) {
		case 1:
			assumed.Only = fitting[0]
			fallthrough
		case 2:
			p.assumed = append(p.assumed, assumed)
		}
	}
	return nil
}
