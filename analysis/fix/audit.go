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
// Each was applied, and the edited ledger was proved and audited again. It must spare the other subjects too.
func ForFinding(ctx context.Context, e *engine.Engine, before *engine.Results, f engine.Finding, others ...project.Subject) (fixes []source.Fix, err error) {
	var candidates []source.Fix
	for _, mend := range f.Mends {
		if placed, ok := place(len(engine.All[*engine.Listed](before)), f.Members, mend); ok {
			candidates = append(candidates, placed)
		}
	}
	if required, ok := requirement(before, f); ok {
		candidates = append(candidates, required)
	}
	for _, fix := range candidates {
		after := e.Audit(ctx, before.Ledger.Edited(fix.Edits), &engine.Claim{Priority: -1, Yields: true})
		if after == nil {
			return nil, ctx.Err()
		} else if !improves(after, before, f) {
			continue
		}
		if err := e.Aside(ctx, 0, func(solver *kernel.Solver) error {
			if spares(ctx, e, solver, fix, slices.Concat(before.Ledger.Subjects, others)) {
				fixes = append(fixes, fix)
			}
			return ctx.Err()
		}); err != nil {
			return nil, err
		}
	}
	return fixes, nil
}

// improves reports whether a finding is gone, with no warning, doubt or failure in its place and no guarantee lost.
func improves(after, before *engine.Results, f engine.Finding) bool {
	like := func(one *engine.Finding) func(*engine.Finding) bool {
		return func(other *engine.Finding) bool { return other.Check == one.Check && other.Script == one.Script }
	}
	isNew := func(each *engine.Finding) bool {
		return each.IsWarning() && !slices.ContainsFunc(engine.All[*engine.Finding](before), like(each))
	}
	stays := func(each *engine.Finding) bool {
		isSame := like(&f)(each) && (each.Span.Text() == f.Span.Text() || slices.Equal(each.Families, f.Families))
		return each.Silenced == "" && (isSame || f.IsLedgerWide() && each.Check == f.Check)
	}
	findings := engine.All[*engine.Finding](after)
	return len(after.Errors()) <= len(before.Errors()) &&
		len(engine.All[*engine.Undecided](after)) <= len(engine.All[*engine.Undecided](before)) &&
		len(engine.All[*engine.Guarantee](after)) >= len(engine.All[*engine.Guarantee](before)) &&
		!slices.ContainsFunc(findings, stays) && !slices.ContainsFunc(findings, isNew)
}

// requirement adds a finding's conditions to the properties beside the script that they are about, if that is in one file.
func requirement(audited *engine.Results, f engine.Finding) (source.Fix, bool) {
	var file *source.File
	var lines, titles []string
	creates, scripts := false, engine.All[*engine.Listed](audited)
	for _, condition := range f.Requires {
		caller := scripts[slices.IndexFunc(scripts, func(l *engine.Listed) bool { return l.Name == cmp.Or(condition.Script, f.Script) })]
		subjects := audited.Ledger.Subjects
		at := slices.IndexFunc(subjects, func(s project.Subject) bool { return s.Path() == caller.Span.File.Path })
		if at < 0 {
			return source.Fix{}, false
		}
		own := cmp.Or(subjects[at].Props, source.NewFile(project.PropsOf(subjects[at].Path())[0], ""))
		if file = cmp.Or(file, own); file.Path != own.Path {
			return source.Fix{}, false
		}
		parsed, _ := props.Parse(file)
		line, title, script := "assume "+condition.Formula, ": "+condition.Formula, caller.Texts[0]
		if condition.Script != "" && (!script.IsLone || len(parsed.Scripts)+len(parsed.Scenarios) > 0) {
			line, title = "for "+props.ScriptName(script.Name)+" {\n"+file.IndentStep()+line+"\n}", " of "+caller.Name+title
		}
		creates, lines, titles = subjects[at].Props == nil, append(lines, line), append(titles, title)
	}
	if file == nil {
		return source.Fix{}, false
	}
	edits := []source.Edit{atEnd(file, strings.Join(lines, "\n\n"))}
	return source.Fix{Title: "Require of callers" + strings.Join(titles, ", and"), Edits: edits, Creates: creates}, true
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
