package props

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

// clashes holds the parsed declarations that a repeated name breaks.
type clashes map[*Decl]bool

// name is a declaration among others whose names must differ.
type name struct {
	*Decl
	// value says that formulas refer to it.
	value bool
}

func (l *Let) name() name  { return name{&l.Decl, true} }
func (f *Fn) name() name   { return name{&f.Decl, true} }
func (d *Decl) name() name { return name{d, false} }

func names[T interface{ name() name }](decls []T) []name {
	list := make([]name, len(decls))
	for i, decl := range decls {
		list[i] = decl.name()
	}
	return list
}

func namesOf(block *Block) []name {
	return slices.Concat(names(block.Lets), names(block.Fns), names(block.Assumptions), names(block.Properties))
}

// within breaks the later of two declarations with one name, and both if
// formulas could mean either.
func (c clashes) within(r *report, lists ...[]name) {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b name) int { return cmp.Or(strings.Compare(a.Name, b.Name), a.Start-b.Start) })
	var first name
	// A block for several scripts lists its declarations under each.
	for _, each := range slices.Compact(all) {
		if first.Decl == nil || each.Name != first.Name || each.Name == "" {
			first = each
			continue
		}
		r.Add(duplicate(each.Name, cmp.Or(each.NameSpan, each.Span), cmp.Or(first.NameSpan, first.Span)))
		c[each.Decl] = true
		c[first.Decl] = c[first.Decl] || first.value && each.value
	}
}

// mark gives a copy of parsed that is Broken if its name clashes.
func (c clashes) mark(parsed *Decl) Decl {
	decl := *parsed
	decl.Broken = decl.Broken || c[parsed]
	return decl
}

func duplicate(name string, at, first source.Span) source.Diagnostic {
	d := source.Errorf(at, CodeDuplicateName, "`%s` is already declared", name)
	d.Related = []source.Related{{Span: first, Message: "first declared here"}}
	return d
}

// ScriptName writes a script's name for `for` or `run`: in quotes, with Go's escapes, unless it is a word.
func ScriptName(name string) string {
	if tokens, _ := lex(source.NewFile("", name)); tokens[0].text == name && tokens[0].isName() && !isKeyword(tokens[0]) {
		return name
	}
	return strconv.Quote(name)
}

// Spells reports whether what was written, less any quotes around it, is a script's name.
func Spells(written, name string) bool {
	return written == name || `"`+written+`"` == strconv.Quote(name)
}
