package assist

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

func (p *propsText) complete(c cursor) []*symbol {
	i := c.previous
	previous, earlier, lead := p.token(i), p.token(i-1), p.token(p.lead(i))
	open, _ := p.opener(i)
	switch {
	case previous.is("."):
		return slices.Concat(p.variablesAfter(i), stepAtoms)
	case p.leads(previous) && previous.is("run"):
		return append(p.scriptNames(), keywords("any of")...)
	case p.inHead(i):
		return p.head(c)
	case previous.is("runtime"), lead.is("runtime") && previous.is(","):
		return keywords(props.RuntimeNames(props.Runtimes)...)
	case p.leads(previous) && !previous.is("assume"), previous.is("forall", "exists", "as"), previous.is("(") && earlier.is("sum"):
		// A new name comes next.
		return nil
	case previous.is("(") && earlier.is("fails"):
		return failures
	case previous.is("[") && earlier.is("#!"):
		return keywords("trigger", "block")
	case previous.is("in") && earlier.declares && earlier.Class == source.Variable:
		return idDomain
	case previous.is("in") && earlier.declares:
		return slices.Concat(domains, p.literals(i, Account))
	case previous.is("in"):
		return p.literals(i, Account)
	case lead.is("fn") && previous.is("(", ",", ":"):
		return fnTypes
	case lead.is("vars") && open >= 0:
		if len(named(scriptTypes, previous.text)) > 0 {
			return nil
		}
		return scriptTypes
	case lead.is("run") && open < 0 && previous.is("with", ","):
		return p.arguments(i)
	case c.sigil == 0 && (i < 0 || previous.is("{") || previous.endsValue() || lead.is("runtime")) && !p.endsHint(i):
		return p.keywordsAfter(c, open)
	}
	return p.operands(i)
}

// inHead reports whether token i is in a `run any`, or in what comes before a block or an invariant's formula.
func (p *propsText) inHead(i int) bool {
	at := p.lead(i)
	return p.runsAny(at) && !p.token(i).is("}") || p.token(at).is("for", "scenario", "invariant") &&
		!slices.ContainsFunc(p.tokens[at:i+1], func(t token) bool { return t.is("{", ":") })
}

// head gives what can come next there.
func (p *propsText) head(c cursor) []*symbol {
	i, at := c.previous, p.lead(c.previous)
	previous, lead := p.token(i), p.token(at)
	is := func(words ...string) bool { return previous.refs == nil && previous.is(words...) }
	switch {
	case is("sharing"), is(",") && p.token(i-1).Class == source.Variable:
		var vars []*symbol
		for _, each := range p.scopeAt(i).optional {
			if each.run.Start == lead.Start {
				vars = append(vars, each.script.vars...)
			}
		}
		return slices.DeleteFunc(vars, func(v *symbol) bool { return !v.input })
	case is("for", "except", "of", ","):
		return p.scriptNames()
	case lead.is("invariant") && i == at+1:
		return keywords("except")
	case lead.is("scenario") && i == at+1:
		return keywords("from empty")
	case is("from", "up"):
		return keywords(map[string]string{"from": "empty", "up": "to"}[previous.text])
	case !lead.is("run") || is("to"):
		return nil
	case previous.Class == source.Number:
		return keywords("times")
	case is("times"):
		return append(keywords("sharing"), p.keywordsAfter(c, -1)...)
	case previous.Class == source.Variable:
		return p.keywordsAfter(c, -1)
	}
	return keywords("up to")
}

// endsHint reports the `]` of a trigger or a block, which a formula follows.
func (p *propsText) endsHint(i int) bool {
	open, _ := p.opener(i - 1)
	return p.token(i).is("]") && p.token(open-1).is("#!")
}

func (p *propsText) scriptNames() (names []*symbol) {
	for _, m := range p.members {
		s := *m.symbol
		if !isName(Scenario, s.name) {
			s.name = `"` + s.name + `"`
		}
		names = append(names, &s)
	}
	return names
}

// arguments gives the variables that the run holding token i can be given.
func (p *propsText) arguments(i int) []*symbol {
	for _, each := range p.scopeAt(i).steps {
		if each.run.Covers(p.token(i).Start) {
			return slices.DeleteFunc(slices.Clone(each.script.vars), func(v *symbol) bool { return !v.input })
		}
	}
	return nil
}

// keywordsAfter gives what can follow a whole value, or start a block.
func (p *propsText) keywordsAfter(c cursor, open int) []*symbol {
	previous, lead, s := p.token(c.previous), p.token(p.lead(c.previous)), p.scopeAt(c.previous)
	var next []string
	switch {
	case previous.is("{", "}"), p.runsAny(p.lead(c.previous)):
	case lead.is("run"):
		next = []string{"as", "with"}
	case lead.is("prop", "find", "assume", "let", "invariant"):
		next = []string{"and", "or", "in", "matches"}
		if lead.is("prop") && open < 0 {
			next = append(next, "by")
		}
	}
	if word := p.awaited(c.previous); word != "" {
		next = append([]string{word}, next...)
	}
	switch {
	case p.token(open - 1).is("by"):
		next = append(next, "assert")
	case previous.is("{", "}") || p.file.StartsLine(c.start):
		next = append(next, "prop", "find", "assume", "let", "fn")
		if s == p.top {
			next = append(next, "invariant", "for", "scenario", "script", "runtime")
		} else if s.scenario != nil {
			next = append(next, "run", "vars")
		}
	}
	return keywords(next...)
}

// awaited gives the `then` or `else` that an `if` lacks after token i, or "".
func (p *propsText) awaited(i int) string {
	words := []string{""}
	for _, t := range p.tokens[max(0, p.lead(i)) : i+1] {
		switch {
		case t.declares:
		case t.is("if"):
			words = append(words, "else", "then")
		case t.text == words[len(words)-1]:
			words = words[:len(words)-1]
		}
	}
	return words[len(words)-1]
}

func (p *propsText) operands(i int) (symbols []*symbol) {
	for _, name := range slices.Sorted(maps.Keys(p.bindings)) {
		symbols = append(symbols, p.boundAt(i, name)...)
	}
	lead := p.token(p.lead(i))
	usable := slices.DeleteFunc(slices.Clone(atoms), func(s *symbol) bool {
		return lead.is("invariant") && slices.Contains(stepAtoms, s) || !lead.is("invariant", "let") && s.name == "balance"
	})
	if !lead.is("invariant") {
		symbols = slices.Concat(symbols, p.variablesAfter(i), p.labelsAt(i))
	}
	return slices.Concat(symbols, p.valuesAt(i), usable, p.literals(i, Account), p.literals(i, Asset), keywords("not", "forall", "exists", "if"))
}

// literals gives the accounts or the assets of the scripts in scope, and those that the file writes.
func (p *propsText) literals(i int, kind Kind) (symbols []*symbol) {
	of := func(t *text) []*symbol {
		if kind == Asset {
			return t.assets
		}
		return slices.Concat(t.accounts, world)
	}
	s := p.scopeAt(i)
	for _, each := range s.scripts {
		if each.text != nil {
			symbols = append(symbols, of(each.text)...)
		}
	}
	for _, written := range of(p.text) {
		if s == p.top || s.braces.Covers(written.at.Start) {
			symbols = append(symbols, written)
		}
	}
	return symbols
}
