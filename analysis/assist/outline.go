package assist

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Outline is a declaration or a statement. Whole holds Selection.
type Outline struct {
	Name, Detail     string
	Kind             Kind
	Whole, Selection source.Span
	Children         []Outline
}

// Outline gives what a file holds, in order. Code and Markdown have an outline of their own, which names their scripts.
func (x *Index) Outline(path string) (entries []Outline) {
	if project.KindOf(path) == project.CodeFile {
		return nil
	}
	for _, m := range x.scripts[path] {
		if m.at.Start < m.at.End && m.script.text != nil {
			template := Outline{Name: m.name, Kind: Script, Whole: m.at, Selection: m.at, Children: m.script.outline()}
			body := m.script.file.Span(0, len(m.script.file.Text)).Outer()
			template.Whole.Start, template.Whole.End = min(m.at.Start, body.Start), max(m.at.End, body.End)
			entries = append(entries, template)
		}
	}
	if t, _ := x.textAt(path, 0); entries == nil && t != nil {
		return t.outline()
	}
	return entries
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s *scriptText) outline() (entries []Outline) {
	for _, v := range s.tree.Vars {
		if !isAdded(v.Span) {
			entries = append(entries, Outline{Name: "$" + v.Name, Detail: string(v.Type), Kind: Variable, Whole: v.Outer(), Selection: v.NameSpan.Outer()})
		}
	}
	for _, statement := range s.tree.Statements {
		head := statement.Where()
		if send, ok := statement.(*script.Send); ok {
			head.End = min(head.End, max(send.Sent.End, head.Start+len("send")))
		}
		entries = append(entries, Outline{Name: oneLine(head.Text()), Kind: Builtin, Whole: statement.Where().Outer(), Selection: head.Outer()})
	}
	return entries
}

// outliner gathers the entries of one block.
type outliner []Outline

// add calls a declaration that has no name by its text.
func (o *outliner) add(kind Kind, decl props.Decl, detail string, children ...Outline) {
	entry := Outline{decl.Name, detail, kind, decl.Span, decl.NameSpan, children}
	if strings.TrimSpace(decl.Name) == "" || decl.NameSpan.File == nil || kind == Variable {
		entry.Name, entry.Selection = oneLine(decl.Text()), decl.Span
	}
	if entry.Name != "" {
		*o = append(*o, entry)
	}
}

// with adds a block's declarations, and gives all in order.
func (o outliner) with(block *props.Block) []Outline {
	for _, let := range block.Lets {
		o.add(Let, let.Decl, "let")
	}
	for _, fn := range block.Fns {
		o.add(Fn, fn.Decl, fn.Signature())
	}
	for _, assumption := range block.Assumptions {
		if !assumption.Broken || assumption.Name != "" {
			o.add(Property, assumption.Decl, "assume")
		}
	}
	for _, property := range block.Properties {
		o.add(Property, property.Decl, property.Text()[:len("prop")])
	}
	slices.SortFunc(o, func(a, b Outline) int { return a.Whole.Start - b.Whole.Start })
	return o
}

func (p *propsText) outline() []Outline {
	var top outliner
	for _, imported := range p.tree.Scripts {
		top.add(Script, imported.Decl, imported.Path)
	}
	for _, invariant := range p.tree.Invariants {
		top.add(Property, invariant.Decl, "invariant")
	}
	for _, block := range p.tree.Fors {
		top.add(Script, block.Decl, "for", outliner{}.with(&block.Block)...)
	}
	for _, scenario := range p.tree.Scenarios {
		var own outliner
		for _, v := range scenario.Vars {
			own.add(Variable, v.Decl, "")
		}
		for i, label := range scenario.Labels() {
			if run := scenario.Runs[i]; run.Any != nil {
				label = run.Decl
			}
			own.add(Step, label, "run")
		}
		top.add(Scenario, scenario.Decl, "scenario", own.with(&scenario.Block)...)
	}
	return top.with(&p.tree.Block)
}
