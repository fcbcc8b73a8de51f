package assist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Renamable gives the name at an offset, without any "$", or why it cannot be renamed.
func (x *Index) Renamable(path string, offset int) (source.Span, error) {
	name := x.nameAt(path, offset)
	if _, err := x.renamedWith(name); err != nil {
		return source.Span{}, err
	}
	return name.bare().Outer(), nil
}

func (t token) bare() source.Span {
	switch t.Class {
	case source.Variable:
		t.Start++
	case source.String:
		t.Start, t.End = t.Start+1, t.End-1
	}
	return t.Span
}

// renamedWith gives the symbols that must keep one name. A scenario's variable
// goes along with a script's, but a rename never spreads to a second script.
func (x *Index) renamedWith(name token) ([]*symbol, error) {
	if len(name.refs) == 0 {
		return nil, errors.New("there is no declared name here")
	}
	group := []*symbol{name.refs[0]}
	for i := 0; i < len(group); i++ {
		if s := group[i]; s.at.File == nil {
			return nil, fmt.Errorf("`%s` is part of the language", s.name)
		} else if s.fixed != "" {
			return nil, fmt.Errorf("`%s` cannot be renamed: %s", s.name, s.fixed)
		}
		ties := slices.Clone(x.ties)
		for _, t := range x.naming(group[i : i+1]) {
			ties = append(ties, tie{t.Span, t.refs})
		}
		for _, each := range ties {
			if !slices.Contains(each.symbols, group[i]) {
				continue
			}
			for _, s := range each.symbols {
				if j := slices.IndexFunc(group, func(g *symbol) bool { return g.owner != nil && s.owner != nil && g.owner != s.owner }); j >= 0 {
					return nil, fmt.Errorf("%s and %s share `%s` at %s, which renaming it in one script would break", group[j].owner.name, s.owner.name, s.name, each.at.Location())
				}
				if !slices.Contains(group, s) {
					group = append(group, s)
				}
			}
		}
	}
	return group, nil
}

// Rename gives the edits that rename what is at an offset. It reads the edited
// texts again, and refuses unless every name still means what it did.
func (x *Index) Rename(path string, offset int, newName string) ([]source.Edit, error) {
	group, err := x.renamedWith(x.nameAt(path, offset))
	if err != nil {
		return nil, err
	}
	kind, written := group[0].kind, newName
	// An id is spelled as a variable is.
	if strings.HasPrefix(group[0].name, "$") {
		kind, written = Variable, strings.TrimPrefix(newName, "$")
		newName = "$" + written
	}
	if !isName(kind, newName) || newName == props.EmptyLedger && (kind == Script || kind == Scenario) {
		return nil, fmt.Errorf("`%s` is not a valid name here", newName)
	}
	if err := x.clash(group, newName); err != nil {
		return nil, err
	}
	var edits []source.Edit
	for _, t := range x.naming(group) {
		edit, ok := source.Outer(source.Edit{Span: t.bare(), NewText: written})
		if !ok {
			return nil, fmt.Errorf("the name cannot be written at %s", t.Location())
		}
		edits = append(edits, edit)
	}
	return edits, x.sameMeaning(build(x.subjects, edits), newName)
}

// nameForms are declarations that parse only with a valid name.
var nameForms = map[Kind]string{Fn: "fn %s(): int", Property: "prop %s: true", Scenario: "prop %s: true"}

func isName(kind Kind, name string) bool {
	if kind == Variable {
		lexemes, _ := script.Lexemes(source.NewFile("", name))
		return len(lexemes) == 1 && lexemes[0].Class == source.Variable && lexemes[0].Text() == name
	}
	form, ok := nameForms[kind]
	if !ok {
		form = "let %s = 0"
	}
	_, diagnostics := props.Parse(source.NewFile("", fmt.Sprintf(form, name)))
	return len(diagnostics) == 0 && strings.TrimFunc(name, inWord) == ""
}

func (x *Index) clash(group []*symbol, name string) error {
	for _, s := range group {
		for _, other := range named(x.symbols, name) {
			if !slices.Contains(group, other) && x.mustDiffer(s, other) {
				return fmt.Errorf("`%s` is already declared at %s", name, other.at.Location())
			}
		}
		for _, t := range x.texts {
			if (s.kind == Let || s.kind == Bound) && named(t.assets, name) != nil {
				return fmt.Errorf("`%s` is an asset", name)
			}
		}
	}
	return nil
}

// mustDiffer also keeps apart the names that are unique beyond their block:
// fns, and what names a verdict.
func (x *Index) mustDiffer(a, b *symbol) bool {
	among := func(kinds ...Kind) bool { return slices.Contains(kinds, a.kind) && slices.Contains(kinds, b.kind) }
	if a.space == b.space || among(Script, Scenario) {
		return true
	}
	t, _ := x.textAt(a.at.File.Path, a.at.Start)
	if t == nil || a.at.File != b.at.File || !among(Let, Fn, Property) {
		return false
	}
	p, ok := t.language.(*propsText)
	if ok && slices.ContainsFunc(p.blocks, func(s *scope) bool {
		return a.space == any(s.values) && slices.ContainsFunc(s.peers, func(peer *scope) bool { return b.space == any(peer.values) })
	}) {
		return true
	}
	return ok && (a.kind == Fn || b.kind == Fn || !among(Let) && (a.space == any(p.top.values) || b.space == any(p.top.values)))
}

func (x *Index) sameMeaning(after *Index, name string) error {
	if after.errors > x.errors || !slices.EqualFunc(x.texts, after.texts, func(a, b *text) bool { return len(a.tokens) == len(b.tokens) }) || len(x.ties) != len(after.ties) {
		return fmt.Errorf("`%s` would not read as a name everywhere", name)
	}
	same := func(a, b []*symbol) bool {
		return slices.EqualFunc(a, b, func(a, b *symbol) bool { return a.id == b.id })
	}
	for i, t := range x.texts {
		for j, each := range t.tokens {
			if !same(each.refs, after.texts[i].tokens[j].refs) {
				return fmt.Errorf("renaming to `%s` would change what `%s` means at %s", name, each.text, each.Location())
			}
		}
	}
	for i, each := range x.ties {
		if !same(each.symbols, after.ties[i].symbols) {
			return fmt.Errorf("the scenario at %s would give `%s` the value of another variable", each.at.Location(), name)
		}
	}
	return nil
}
