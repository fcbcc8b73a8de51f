package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// Comparison says whether two scripts do the same. It is Valid if they do.
type Comparison struct {
	// Old and New are the paths.
	Old, New string
	Runtime  string
	Assumed  []Assumed
	prover.Result
}

// Assumed is an assumption that a comparison rests on.
type Assumed struct {
	Formula string `json:"formula"`
	// Only is "old" or "new" if it fits just that script.
	Only string `json:"only,omitempty"`
}

// Grade ranks the comparison.
func (c *Comparison) Grade() Grade { return Verdict{Result: c.Result}.Grade() }

// Label is "equal", "different", or the status that says why it is neither.
func (c *Comparison) Label() string {
	return cmp.Or(map[prover.Status]string{prover.Valid: "equal", prover.Counterexample: "different"}[c.Status], string(c.Status))
}

// Summary says what the comparison found.
func (c *Comparison) Summary() string {
	switch c.Status {
	case prover.Valid:
		inputs := "every input"
		if len(c.Assumed) > 0 {
			inputs += " that meets the assumptions"
		}
		return "The scripts are equal: they give the same outcome, totals and metadata on " + inputs + "."
	case prover.Counterexample:
		return "The scripts differ " + strings.TrimPrefix(c.Example.Note, "They differ ")
	}
	return "Whether the scripts are equal is not known: " + strings.TrimSuffix(c.Reason, ".") + "."
}

// Diff compares two scripts on disk, under the assumptions at propsPath unless it is empty.
func (e *Engine) Diff(ctx context.Context, oldPath, newPath, propsPath string) (*Comparison, error) {
	var files [3]*source.File
	for i, path := range []string{oldPath, newPath, propsPath} {
		if i == 2 && path == "" {
			break
		}
		var err error
		if files[i], err = readDisk(path); err != nil {
			return nil, errors.New(cannotRead(path, err))
		}
	}
	return e.diff(ctx, [2]*source.File{files[0], files[1]}, files[2])
}

// Diff compares an older text with the script that the editor has, under the
// assumptions beside it. With two properties files, it must be equal under each.
func (w *Workspace) Diff(ctx context.Context, path, oldText string) (comparison *Comparison, err error) {
	w.mu.Lock()
	engine, read := w.engine, reader(w.read)
	script, err := read(path)
	var assumptions []*source.File
	for _, beside := range read.propsBeside(path) {
		if err == nil {
			var file *source.File
			file, err = read(beside)
			assumptions, path = append(assumptions, file), beside
		}
	}
	w.mu.Unlock()
	if err != nil {
		return nil, errors.New(cannotRead(path, err))
	}
	if assumptions == nil {
		assumptions = []*source.File{nil}
	}
	// The name tells the old text's errors from the new one's, and keeps the extension.
	old := source.NewFile(filepath.Join(filepath.Dir(script.Path), "(old) "+filepath.Base(script.Path)), oldText)
	for _, file := range assumptions {
		if comparison, err = engine.diff(ctx, [2]*source.File{old, script}, file); err != nil || comparison.Status != prover.Valid {
			break
		}
	}
	return comparison, err
}

func (e *Engine) diff(ctx context.Context, scripts [2]*source.File, assumptions *source.File) (comparison *Comparison, err error) {
	if !e.searches.enter(ctx, 1) {
		return nil, ctx.Err()
	}
	defer e.searches.leave()
	crash := contain(func() {
		var p pair
		if err = p.load(scripts, assumptions); err != nil {
			return
		}
		if p.prover, err = e.start(&e.searches); err == nil {
			comparison, err = p.compare(ctx)
		}
	})
	return comparison, cmp.Or(ctx.Err(), crash, err)
}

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

func (p *pair) compare(ctx context.Context) (*Comparison, error) {
	result, err := p.prover.Compare(ctx, p.programs[0], p.programs[1], p.specs[0], p.specs[1])
	if err != nil {
		return nil, err
	}
	switch {
	case result.Status == prover.Valid && p.olderRuntime:
		result = p.onOlderRuntime(ctx, result)
	case result.Status == prover.Counterexample && bothFail(result.Example):
		result = p.beyondFailures(ctx, result)
	}
	runtimes := slices.Compact([]string{p.programs[0].Runtime(), p.programs[1].Runtime()})
	return &Comparison{
		Old: p.paths[0], New: p.paths[1], Runtime: strings.Join(runtimes, " and the "), Assumed: p.assumed, Result: result,
	}, nil
}

func bothFail(example *prover.Example) bool {
	return example.Steps[0].Outcome.Failure != nil && example.Steps[1].Outcome.Failure != nil
}

// beyondFailures looks for a difference where either script succeeds, since
// that matters more than one in how they fail, and says so if there is none.
func (p *pair) beyondFailures(ctx context.Context, failing prover.Result) prover.Result {
	note := "They differ only in how they fail: they succeed on the same inputs, and then do the same."
	for i := range p.specs {
		specs, succeeding := p.specs, *p.specs[i]
		succeeding.Assumptions = append(slices.Clip(succeeding.Assumptions), &props.Assumption{Formula: props.Call("success", props.Bool)})
		specs[i] = &succeeding
		// The only error left is that this script never succeeds.
		result, err := p.prover.Compare(ctx, p.programs[0], p.programs[1], specs[0], specs[1])
		if result.Status == prover.Counterexample {
			return result
		}
		if err == nil && result.Status != prover.Valid {
			note = "They differ in how they fail. Whether they differ otherwise is not known: " + result.Reason + "."
		}
	}
	failing.Example.Note = note
	return failing
}

// onOlderRuntime keeps a proof only if neither script reaches something that
// the ledger's older runtime treats differently.
func (p *pair) onOlderRuntime(ctx context.Context, equal prover.Result) prover.Result {
	for i, program := range p.programs {
		session := p.prover.Open(program.In(prover.Setting{OlderRuntime: true}), p.specs[i])
		always := props.Operate("or", props.Call("success", props.Bool), props.Call("fails", props.Bool))
		if result := session.Prove(ctx, &props.Property{Formula: always}); result.Status != prover.Valid {
			return prover.Result{Status: result.Status, Reason: "for the " + sideNames[i] + " script, " + result.Reason}
		}
	}
	return equal
}
