package fix

import (
	"context"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// ForFinding gives the edits that rule an audit's finding out: of the script, and then of what callers must ensure.
// Each was applied, and the edited ledger was proved and audited again. An edit of a script must spare the other subjects too.
func ForFinding(ctx context.Context, c *engine.Check, f engine.Finding, others ...project.Subject) (fixes []source.Fix, err error) {
	before := c.Peek()
	var candidates []source.Fix
	for _, mend := range f.Mends {
		if placed, ok := place(c, c.Members.Preferring(f.Script), mend); ok {
			candidates = append(candidates, placed)
		}
	}
	if f.Requires != nil {
		candidates = append(candidates, requirement(c, f))
	}
	for _, fix := range candidates {
		subject := before.Subject
		if fix.Creates {
			subject.Props = fix.Edits[0].Span.File
		}
		edited := c.Engine.Load(subject.Edited(fix.Edits))
		edited.Prove(ctx, -1, func() {})
		if edited.AddAudit(ctx); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if runsOnLess(c.Members, edited.Members) || !improves(edited.Peek(), before, f) {
			continue
		}
		if err := c.Engine.Aside(ctx, 0, func(solver *kernel.Solver) error {
			if spares(ctx, c.Engine, solver, fix, others) {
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
func improves(after, before engine.Report, f engine.Finding) bool {
	like := func(one engine.Finding) func(engine.Finding) bool {
		return func(other engine.Finding) bool { return other.Check == one.Check && other.Script == one.Script }
	}
	isNew := func(each engine.Finding) bool {
		return each.IsWarning() && !slices.ContainsFunc(before.Audit.Findings, like(each))
	}
	stays := func(each engine.Finding) bool {
		return like(f)(each) && (each.Span.Text() == f.Span.Text() || slices.Equal(each.Families, f.Families)) || f.IsLedgerWide() && each.Check == f.Check
	}
	isWorse := func(was engine.Verdict) bool {
		at := slices.IndexFunc(after.Verdicts, was.SameQuestion)
		return at < 0 || was.Grade() == engine.Passed && after.Verdicts[at].Grade() != engine.Passed
	}
	return after.Audit.Problems == nil && len(after.Audit.Undecided) <= len(before.Audit.Undecided) && len(after.Audit.Guarantees) >= len(before.Audit.Guarantees) &&
		!slices.ContainsFunc(after.Audit.Findings, stays) && !slices.ContainsFunc(after.Audit.Findings, isNew) && !slices.ContainsFunc(before.Verdicts, isWorse)
}

func requirement(c *engine.Check, f engine.Finding) source.Fix {
	report := c.Peek()
	file := report.Props
	if file == nil {
		file = source.NewFile(project.PropsOf(report.Path())[0], "")
	}
	var lines, titles []string
	for _, condition := range f.Requires {
		line, title := "assume "+condition.Formula, ": "+condition.Formula
		if m := c.MemberNamed(condition.Script); m != nil && (!c.IsLone(m.Unit) || len(c.Parsed.Scenarios) > 0) {
			line, title = "for "+props.ScriptName(m.Name)+" {\n"+file.IndentStep()+line+"\n}", " of "+m.Name+title
		}
		lines, titles = append(lines, line), append(titles, title)
	}
	edits := []source.Edit{atEnd(file, strings.Join(lines, "\n\n"))}
	return source.Fix{Title: "Require of callers" + strings.Join(titles, ", and"), Edits: edits, Creates: report.Props == nil}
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
