package analysis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// pair is the old script and the new, each with the assumptions that fit it.
type pair struct {
	prover       *prover.Prover
	paths        [2]string
	programs     [2]*prover.Program
	specs        [2]*props.Spec
	assumed      []Assumed
	olderRuntime bool
}

var sideNames = [2]string{"old", "new"}

func (p *pair) load(scripts [2]*source.File, assumptions *source.File) error {
	var problems []source.Diagnostic
	for i, script := range scripts {
		if isProps(script.Path) || schema.IsPath(script.Path) {
			return fmt.Errorf("%s is not a script (.num or .ir)", script.Path)
		}
		program, diagnostics := prover.Load(script)
		p.paths[i], p.programs[i], problems = script.Path, program, append(problems, diagnostics...)
	}
	file, diagnostics := props.Parse(cmp.Or(assumptions, source.NewFile("", "")))
	if problems = append(problems, diagnostics...); source.HasErrors(problems) {
		return errorsIn(problems)
	}
	p.olderRuntime = file.Runtime == "machine"
	for _, block := range file.Fors {
		if !p.isNamed(block.Name, file) && !slices.ContainsFunc(file.Scripts, func(s *props.Import) bool { return s.Name == block.Name }) {
			return BadInput{{Span: block.NameSpan, Severity: source.Error, Message: "there is no script `" + block.Name + "`"}}
		}
	}
	return p.fit(p.assumptionsIn(file))
}

// assumptionsIn keeps of a file what restricts the inputs of the two scripts,
// with the `for` blocks about either of them merged in.
func (p *pair) assumptionsIn(file *props.File) *props.File {
	own := &props.File{Source: file.Source, Invariants: file.Invariants}
	blocks := []props.Block{file.Block}
	for _, block := range file.Fors {
		if p.isNamed(block.Name, file) {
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
func (p *pair) isNamed(name string, file *props.File) bool {
	for _, declaration := range file.Scripts {
		if declaration.Name == name {
			return slices.Contains([]string{absolute(p.paths[0]), absolute(p.paths[1])}, absolute(importPath(declaration)))
		}
	}
	return slices.ContainsFunc([]string{p.paths[0], p.paths[1], scriptOf(file.Source.Path)}, func(path string) bool {
		return filepath.Base(path) == name+filepath.Ext(path)
	})
}

// fit gives each script the assumptions that make sense for it.
func (p *pair) fit(file *props.File) error {
	var subjects []props.Subject
	for i, program := range p.programs {
		subjects = append(subjects, props.Subject{Name: sideNames[i], Env: program.Env()})
	}
	checked, problems := props.CheckFile(file, subjects)
	if slices.Contains(checked.Scripts, nil) {
		return errorsIn(problems)
	}
	p.specs = [2]*props.Spec(checked.Scripts)
	for _, assumption := range file.Assumptions {
		assumed := Assumed{Formula: assumption.Formula.String()}
		for i, spec := range p.specs {
			if !slices.ContainsFunc(spec.Assumptions, func(a *props.Assumption) bool { return a.Span == assumption.Span }) {
				assumed.Only = sideNames[1-i]
			}
		}
		p.assumed = append(p.assumed, assumed)
	}
	return nil
}
