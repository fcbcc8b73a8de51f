package assist

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// inputs gives a scenario's own variables, and those that its steps take from it.
func (s *scope) inputs() []*symbol {
	vars := slices.Clone(s.vars)
	for _, each := range s.steps {
		for _, v := range each.script.vars {
			if v.input && !slices.ContainsFunc(each.run.With, func(l *props.Let) bool { return l.Name == v.name[1:] }) {
				vars = append(vars, v)
			}
		}
	}
	for _, each := range s.optional {
		for _, shared := range each.run.Sharing {
			vars = append(vars, slices.DeleteFunc(named(each.script.vars, "$"+shared.Name), func(v *symbol) bool { return !v.input })...)
		}
	}
	return vars
}

// variables gives those that can be written bare.
func (s *scope) variables() []*symbol {
	inputs := s.inputs()
	vars := inputs
	for _, each := range s.scripts[:len(s.scripts)-len(s.optional)] {
		for _, v := range each.vars {
			if s.scenario == nil || !v.input && named(inputs, v.name) == nil {
				vars = append(vars, v)
			}
		}
	}
	return vars
}

// scopeAt gives the block that is open after token i.
func (p *propsText) scopeAt(i int) *scope {
	t := p.token(i)
	for _, s := range p.blocks {
		if s.braces.Start <= t.Start && t.End <= s.braces.End && (t.End < s.braces.End || !t.is("}")) {
			return s
		}
	}
	return p.top
}

// governed adds the scenarios to the file's scope, since its lets and assumptions hold there too.
func (p *propsText) governed(i int) []*scope {
	scopes := []*scope{p.scopeAt(i)}
	if scopes[0] == p.top && !p.token(p.lead(i)).is("prop", "find") {
		for _, s := range p.blocks {
			if s.scenario != nil {
				scopes = append(scopes, s)
			}
		}
	}
	return scopes
}

func (p *propsText) stepsAt(i int) (steps []step) {
	for _, s := range p.governed(i) {
		steps = append(steps, s.steps...)
	}
	return steps
}

func (p *propsText) labelsAt(i int) (labels []*symbol) {
	for _, each := range p.stepsAt(i) {
		labels = append(labels, each.label)
	}
	return labels
}

// variablesAfter gives those that can follow token i.
func (p *propsText) variablesAfter(i int) (vars []*symbol) {
	if !p.token(i).is(".") {
		for _, s := range p.governed(i) {
			vars = append(vars, s.variables()...)
		}
		return vars
	}
	for _, each := range p.stepsAt(i) {
		if each.label.name == p.token(i-1).text {
			vars = append(vars, each.script.vars...)
		}
	}
	return vars
}

// valuesAt gives the lets and fns in scope, the block's before the file's.
func (p *propsText) valuesAt(i int) []*symbol {
	return slices.Concat(p.scopeAt(i).visible(), *p.top.values)
}

// meets reports whether two `for` blocks have a script in common.
func (s *scope) meets(other *scope) bool {
	return slices.ContainsFunc(s.shared, func(ofScript *[]*symbol) bool { return slices.Contains(other.shared, ofScript) })
}

func (s *scope) visible() []*symbol {
	values := slices.Clone(*s.values)
	for _, ofScript := range s.shared {
		values = append(values, *ofScript...)
	}
	return values
}

func (p *propsText) boundAt(i int, name string) []*symbol {
	for _, b := range slices.Backward(p.bindings[name]) {
		if t := p.token(i); b.reach.Start <= t.Start && t.End <= b.reach.End {
			return []*symbol{b.symbol}
		}
	}
	return nil
}

func (p *propsText) resolve(i int) {
	t, previous := &p.tokens[i], p.token(i-1)
	if t.Class == source.Variable {
		if bound := p.boundAt(i, t.text); bound != nil && !previous.is(".") {
			t.refs = bound
			return
		}
		for _, v := range named(p.variablesAfter(i-1), t.text) {
			if !slices.Contains(t.refs, v) {
				t.refs = append(t.refs, v)
			}
		}
		return
	}
	if t.Class != source.Word && t.Class != source.Asset {
		return
	}
	switch lead := p.token(p.lead(i - 1)); {
	case p.token(i + 1).is("."):
		t.refs = named(p.labelsAt(i), t.text)
	case previous.is("."):
		t.refs = named(stepAtoms, t.text)
	case previous.is("(") && p.token(i-2).is("fails"):
		t.refs = named(failures, t.text)
	case previous.is("in") && p.token(i-2).declares:
		t.refs = named(slices.Concat(domains, idDomain), t.text)
	case t.is("run", "vars") && p.scopeAt(i).scenario != nil, t.is("as", "with") && lead.is("run"),
		p.joins(i), lead.is("runtime"), previous.is("[") && p.token(i-2).is("#!"):
		t.Class = source.Keyword
	case lead.is("fn"):
		t.refs = named(fnTypes, t.text)
	case lead.is("vars"):
		t.refs = named(scriptTypes, t.text)
	default:
		t.refs = p.resolveWord(i)
	}
}

// joins reports whether a word that names nothing is part of the head of a declaration.
func (p *propsText) joins(i int) bool {
	at := p.lead(i - 1)
	switch t, lead := p.token(i), p.token(at); {
	case lead.is("invariant"):
		return t.is("except") && i == at+2
	case lead.is("scenario"):
		return t.is("from", "empty")
	default:
		return p.runsAny(at) && t.is("any", "of", "up", "to", "times", "sharing")
	}
}

func (p *propsText) runsAny(lead int) bool {
	return p.token(lead).is("run") && p.token(lead+1).is("any") && p.token(lead+2).is("of")
}

func (p *propsText) resolveWord(i int) []*symbol {
	name := p.tokens[i].text
	meanings := map[props.Kind][]*symbol{props.Bound: p.boundAt(i, name), props.Builtin: named(atoms, name)}
	kinds := map[Kind]props.Kind{Let: props.Alias, Fn: props.Apply}
	for _, value := range slices.Backward(named(p.valuesAt(i), name)) {
		meanings[kinds[value.kind]] = []*symbol{value}
	}
	// In a block for several scripts, each may have its own let of that name.
	for _, value := range named(p.scopeAt(i).visible(), name) {
		if kind := kinds[value.kind]; !slices.Contains(meanings[kind], value) {
			meanings[kind] = append(meanings[kind], value)
		}
	}
	return meanings[props.Meaning(name, p.token(i+1).is("("), meanings[props.Bound] != nil, meanings[props.Alias] != nil, meanings[props.Apply] != nil)]
}

func (p *propsText) leads(t token) bool {
	return t.Class == source.Keyword && t.refs == nil &&
		t.is("prop", "find", "assume", "let", "fn", "script", "for", "scenario", "invariant", "runtime", "run", "vars")
}

func (p *propsText) callee(i int) *symbol {
	if t := p.token(i); len(t.refs) > 0 && !t.declares {
		return t.refs[0]
	}
	return nil
}
