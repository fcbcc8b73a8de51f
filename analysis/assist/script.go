package assist

import (
	"slices"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// scriptText is empty for a script that has no Numscript to read.
type scriptText struct {
	*text
	name string
	tree *script.Script
	vars []*symbol
}

func (x *Index) addScript(name string, file *source.File) *scriptText {
	tree, diagnostics := script.Parse(file)
	x.errors += len(source.Errors(diagnostics))
	s := &scriptText{name: name, tree: tree}
	s.text = newText(file, s, script.Lexemes)
	x.texts = append(x.texts, s.text)
	byName := map[string][]*symbol{}
	for _, decl := range tree.Vars {
		v := x.declare(Variable, "$"+decl.Name, decl.NameSpan, s, Doc{s.quote(decl.Span), "Computed by the script."})
		v.owner, v.input = s, decl.Origin == nil
		if v.input {
			v.Text = "Given by the caller."
		}
		s.vars, byName[v.name] = append(s.vars, v), []*symbol{v}
		if decl.Splice != nil && isAdded(decl.NameSpan) {
			s.declareHole(v, decl.Type)
			continue
		}
		s.bind(decl.NameSpan, v)
		s.bind(decl.TypeSpan, named(scriptTypes, string(decl.Type))...)
	}
	for i := range s.tokens {
		s.follow(i)
		switch t := &s.tokens[i]; {
		case t.refs != nil:
		case t.Class == source.Variable:
			t.refs = byName[t.text]
		case t.Class == source.Word:
			t.refs = append(named(scriptFunctions, t.text), named(scriptStatements, t.text)...)
		}
	}
	s.collectLiterals()
	return s
}

func (s *scriptText) leads(t token) bool {
	return t.is("send", "save", "vars") || t.Class == source.Word && script.Builtins[t.text].Statement
}

func (s *scriptText) callee(i int) *symbol {
	if refs := s.token(i).refs; len(refs) > 0 && refs[0].kind == Builtin {
		return refs[0]
	}
	return nil
}

func (s *scriptText) complete(c cursor) []*symbol {
	// A variable is known only after its declaration, and so not in its own origin.
	var vars []*symbol
	previous, lead := s.token(c.previous), s.token(s.lead(c.previous))
	for i, v := range s.vars {
		if s.tree.Vars[i].End <= previous.Start {
			vars = append(vars, v)
		}
	}
	open, _ := s.opener(c.previous)
	values := slices.Concat(vars, s.accounts, world, s.assets, scriptFunctions)
	switch inVars := lead.is("vars") && s.token(open).is("{"); {
	case inVars && len(named(scriptTypes, previous.text)) > 0:
		return nil
	case c.sigil != 0:
		return values
	case inVars && (previous.is("{") || previous.endsValue()):
		return scriptTypes
	case previous.is("allowing"):
		return keywords("unbounded overdraft", "overdraft up to")
	case previous.is("unbounded", "overdraft", "up", "with", "scaling"):
		return keywords(map[string][]string{
			"unbounded": {"overdraft"}, "overdraft": s.afterOverdraft(c.previous), "up": {"to"}, "with": {"scaling through"}, "scaling": {"through"},
		}[previous.text]...)
	case open < 0 && lead.is("save") && previous.endsValue() && !s.since(c.previous, "from"):
		return keywords("from")
	case lead.text == "" && open < 0:
		return append(keywords("vars", "send", "save"), scriptStatements...)
	case open < 0 && previous.endsValue():
		return append(keywords("send", "save"), scriptStatements...)
	case lead.is("send") && open >= 0 && !s.token(open).is("[") && s.callee(open-1) == nil:
		return s.completeFlow(c, open, values)
	}
	return values
}

func (s *scriptText) afterOverdraft(i int) []string {
	if s.token(i - 1).is("unbounded") {
		return []string{"destination"}
	}
	return []string{"up to"}
}

// since reports whether the statement has a word at or before token i.
func (s *scriptText) since(i int, word string) bool {
	return slices.ContainsFunc(s.tokens[s.lead(i):i+1], func(t token) bool { return t.is(word) })
}

// completeFlow is for the sources and destinations of a send.
func (s *scriptText) completeFlow(c cursor, open int, values []*symbol) []*symbol {
	previous, inBraces, inDestination := s.token(c.previous), s.token(open).is("{"), s.since(c.previous, "destination")
	links := keywords("from")
	if inDestination {
		links = keywords("to", "kept")
	}
	switch {
	case previous.is("(") && s.token(open-1).endsValue():
		return keywords("source")
	case previous.is("remaining"):
		return links
	case previous.is("{"):
		return append(values, keywords("max", "remaining", "oneof")...)
	case !previous.endsValue() && !previous.is("kept"):
		return append(values, keywords("max", "oneof")...)
	case !inDestination:
		links = append(links, keywords("allowing unbounded overdraft", "allowing overdraft up to", "with scaling through")...)
	}
	if inBraces {
		return slices.Concat(links, keywords("max", "remaining"), values)
	}
	if inDestination {
		return nil
	}
	return append(keywords("destination"), links...)
}
