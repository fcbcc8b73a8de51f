package assist

import (
	"maps"
	"slices"

	"github.com/numprove/numprove/props"
)

func (p *propsText) complete(c cursor) []*symbol {
	i := c.previous
	previous, earlier, lead := p.token(i), p.token(i-1), p.token(p.lead(i))
	open, _ := p.opener(i)
	switch {
	case previous.is("."):
		return slices.Concat(p.variablesAfter(i), stepAtoms)
	case p.leads(previous) && previous.is("for", "run"):
		return p.scriptNames()
	case previous.is("runtime"), lead.is("runtime") && previous.is(","):
		return keywords(props.RuntimeNames(props.Runtimes)...)
	case p.leads(previous) && !previous.is("assume"), previous.is("forall", "exists", "as"), previous.is("(") && earlier.is("sum"):
		// A new name comes next.
		return nil
	case previous.is("(") && earlier.is("fails"):
		return failures
	case previous.is("[") && earlier.is("#!"):
		return keywords("trigger", "block")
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
	case previous.is("{", "}"):
	case lead.is("run"):
		next = []string{"as", "with"}
	case lead.is("prop", "find", "assume", "let", "invariant"):
		next = []string{"and", "or", "in", "matches"}
		if lead.is("prop") && open < 0 {
			next = append(next, "by")
		}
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
	return slices.Concat(symbols, p.valuesAt(i), usable, p.literals(i, Account), p.literals(i, Asset), keywords("not", "forall", "exists"))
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
