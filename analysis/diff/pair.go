package diff

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// Pair is the old script and the new, each with the assumptions that fit it.
type Pair struct {
	Solver   *kernel.Solver
	paths    [2]string
	Programs [2]*program.Program
	Specs    [2]*props.Spec
	assumed  []Assumed
}

var sideNames = [2]string{"old", "new"}

func (p *Pair) load(scripts [2]*source.File, assumptions *source.File, flag []props.Runtime, config project.Config) error {
	file, problems := props.Parse(cmp.Or(assumptions, source.NewFile("", "")))
	problems = append(problems, config.Problems...)
	for i, text := range scripts {
		script, err := project.Lone(text)
		if err != nil {
			return err
		}
		loaded, diagnostics := script.Load()
		p.paths[i], problems = text.Path, append(problems, diagnostics...)
		if loaded == nil {
			continue
		}
		choice := script.Choice(flag, file, config)
		// IR has no ledger around it, so a script is held against it with none.
		if project.KindOf(scripts[1-i].Path) == project.IRFile && choice.By == "" {
			choice.Runtimes = []props.Runtime{props.Numscript}
		}
		runtimes, refusals := loaded.Choose(choice)
		p.Programs[i], problems = loaded.On(runtimes, nil), append(problems, refusals...)
	}
	if source.HasErrors(problems) {
		return source.Errors(problems)
	}
	for _, block := range file.Fors {
		for _, ref := range block.Scripts {
			if !p.isNamed(ref.Name, file) && !slices.ContainsFunc(file.Scripts, func(s *props.Import) bool { return s.Name == ref.Name }) {
				return source.BadInput{{Span: ref.Span, Severity: source.Error, Message: "there is no script `" + ref.Name + "`"}}
			}
		}
	}
	return p.fit(p.assumptionsIn(file))
}

// lost says why a ledger that runs the old script does not run the new one, if one does not.
func (p *Pair) lost() string {
	old, changed := p.Programs[0], p.Programs[1]
	for _, runtime := range old.Runtimes {
		if !runtime.IsLedger() || changed.IR != nil || slices.Contains(changed.Runtimes, runtime) {
			continue
		} else if refusal := changed.Refusal(runtime); refusal != nil {
			return fmt.Sprintf("`%s` runs only the old script: it refuses %s, at %s.", runtime, refusal.Construct, refusal.Location())
		}
		return fmt.Sprintf("`%s` runs only the old script: the new one lacks a feature in its header.", runtime)
	}
	return ""
}

// shareRuntimes leaves the two on the runtimes that run both. With none, each stays on its own.
func (p *Pair) shareRuntimes() {
	old, changed := p.Programs[0], p.Programs[1]
	shared := slices.DeleteFunc(slices.Clone(old.Runtimes), func(r props.Runtime) bool { return !slices.Contains(changed.Runtimes, r) })
	if len(shared) == 0 && old.IR == nil && changed.IR == nil && old.Refusal(props.Numscript) == nil && changed.Refusal(props.Numscript) == nil &&
		slices.Contains(slices.Concat(old.Runtimes, changed.Runtimes), props.Numscript) {
		shared = []props.Runtime{props.Numscript}
	}
	for i, each := range p.Programs {
		if slices.Contains(shared, props.Machine) && p.Programs[1-i].Refusal(props.Interpreter) == nil {
			shared = each.On(shared, each.Chart).Wary(p.Specs[i]).Runtimes
		}
	}
	if len(shared) > 0 {
		p.Programs = [2]*program.Program{old.On(shared, old.Chart), changed.On(shared, changed.Chart)}
	}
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
	for _, declaration := range file.Scripts {
		if declaration.Name == name {
			return slices.Contains([]string{project.Absolute(p.paths[0]), project.Absolute(p.paths[1])}, project.Absolute(project.ImportPath(filepath.Dir(file.Source.Path), declaration)))
		}
	}
	return slices.ContainsFunc([]string{p.paths[0], p.paths[1], project.MainOf(file.Source.Path)}, func(path string) bool {
		return props.Spells(name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	})
}

// fit gives each script the assumptions that make sense for it.
func (p *Pair) fit(file *props.File) error {
	var subjects []props.Subject
	for i, program := range p.Programs {
		subjects = append(subjects, props.Subject{Name: sideNames[i], Env: program.Env})
	}
	checked, problems := props.CheckFile(file, subjects)
	if slices.Contains(checked.Scripts, nil) {
		return source.Errors(problems)
	}
	p.Specs = [2]*props.Spec(checked.Scripts)
	for _, assumption := range file.Assumptions {
		assumed := Assumed{Formula: assumption.Formula.String()}
		for i, spec := range p.Specs {
			if !slices.ContainsFunc(spec.Assumptions, func(a *props.Assumption) bool { return a.Span == assumption.Span }) {
				assumed.Only = sideNames[1-i]
			}
		}
		p.assumed = append(p.assumed, assumed)
	}
	return nil
}
