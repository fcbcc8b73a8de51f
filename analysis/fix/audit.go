package fix

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// ForFinding gives the edits that rule out a finding of an audit: of the script, and then of what callers must ensure.
// Each was applied, and the edited ledger was audited again and proved, with the other subjects that it touches.
func ForFinding(
	ctx context.Context, e *engine.Engine, before *engine.Results, f engine.Finding, others ...project.Subject,
) (fixes []source.Fix, err error) {
	var candidates []source.Fix
	for _, mend := range f.Mends {
		if placed, ok := place(len(engine.All[*engine.Listed](before)), f.Members, mend); ok {
			candidates = append(candidates, placed)
		}
	}
	if required, ok := requirement(before, f); ok {
		candidates = append(candidates, required)
	}
	if candidates == nil {
		return nil, nil
	}
	if err := e.Aside(ctx, 0, func(solver *kernel.Solver) error {
		g := gateOfAudit(e, before, solver, others...)
		for _, fix := range candidates {
			if g.admits(ctx, findingAim{f}, &fix) {
				fixes = append(fixes, fix)
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return fixes, nil
}

// requirement adds each of a finding's conditions to the properties beside the script that it is about.
func requirement(audited *engine.Results, f engine.Finding) (fix source.Fix, ok bool) {
	var files []*source.File
	var titles []string
	lines, scripts := map[string][]string{}, engine.All[*engine.Listed](audited)
	for _, condition := range f.Requires {
		name := cmp.Or(condition.Script, f.Script)
		caller := scripts[slices.IndexFunc(scripts, func(l *engine.Listed) bool { return l.Name == name })]
		file, exists := propertiesOf(audited.Ledger, caller)
		switch {
		case file == nil:
			return fix, false
		case lines[file.Path] != nil:
		case exists:
			files = append(files, file)
		case fix.Creates:
			// A fix can create only one file, that of its first edit.
			return fix, false
		default:
			files, fix.Creates = slices.Insert(files, 0, file), true
		}
		parsed, _ := props.Parse(file)
		line, title, script := "assume "+condition.Formula, ": "+condition.Formula, caller.Texts[0]
		isShared := !script.IsLone || len(parsed.Scripts)+len(parsed.Scenarios) > 0
		if condition.Script != "" && isShared {
			line = "for " + props.ScriptName(script.Name) + " {\n" + file.IndentStep() + line + "\n}"
		}
		if condition.Script != "" && (isShared || len(scripts) > 1) {
			title = " of " + caller.Name + title
		}
		lines[file.Path], titles = append(lines[file.Path], line), append(titles, title)
	}
	for _, file := range files {
		fix.Edits = append(fix.Edits, atEnd(file, strings.Join(lines[file.Path], "\n\n")))
	}
	fix.Title = "Require of callers" + strings.Join(titles, ", and")
	return fix, files != nil
}

// propertiesOf gives the properties beside a script's file, which may not exist yet, or nil if they can have no say.
func propertiesOf(ledger *project.Ledger, script *engine.Listed) (file *source.File, exists bool) {
	for _, subject := range ledger.Subjects {
		if subject.Path() == script.Span.File.Path {
			return cmp.Or(subject.Props, source.NewFile(project.PropsOf(subject.Path())[0], "")), subject.Props != nil
		}
	}
	return nil, false
}

// atEnd adds some lines to a file, after an empty one.
func atEnd(file *source.File, lines string) source.Edit {
	if lines += "\n"; strings.HasSuffix(file.Text, "\n") {
		lines = "\n" + lines
	} else if file.Text != "" {
		lines = "\n\n" + lines
	}
	return file.Insert(len(file.Text), strings.ReplaceAll(lines, "\n", file.Newline()))
}

// PasteInferred writes out the inferred invariants that the proofs of the one at a place rest on. They were proved with it.
func PasteInferred(report engine.Report, at source.Span) []source.Fix {
	var declarations []string
	for _, v := range report.Verdicts {
		for _, declaration := range v.Inferred {
			if v.Property.File.Path == at.File.Path && v.Property.Touches(at) && !slices.Contains(declarations, declaration) {
				declarations = append(declarations, declaration)
			}
		}
	}
	if declarations == nil {
		return nil
	}
	return []source.Fix{{Title: "Add the inferred invariants that this proof uses", Edits: []source.Edit{atEnd(report.Props, strings.Join(declarations, "\n"))}}}
}
