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
	return vars
}

// variables gives those that can be written bare.
func (s *scope) variables() []*symbol {
	inputs := s.inputs()
	vars := inputs
	for _, each := range s.scripts {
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
	return slices.Concat(*p.scopeAt(i).values, *p.top.values)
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
		t.refs = named(domains, t.text)
	case t.is("run", "vars") && p.scopeAt(i).scenario != nil, t.is("as", "with") && lead.is("run"),
		lead.is("runtime"), previous.is("[") && p.token(i-2).is("#!"):
		t.Class = source.Keyword
	case lead.is("fn"):
		t.refs = named(fnTypes, t.text)
	case lead.is("vars"):
		t.refs = named(scriptTypes, t.text)
	default:
		t.refs = p.resolveWord(i)
	}
}

func (p *propsText) resolveWord(i int) []*symbol {
	name := p.tokens[i].text
	meanings := map[props.Kind][]*symbol{props.Bound: p.boundAt(i, name), props.Builtin: named(atoms, name)}
	for _, value := range slices.Backward(named(p.valuesAt(i), name)) {
		meanings[map[Kind]props.Kind{Let: props.Alias, Fn: props.Apply}[value.kind]] = []*symbol{value}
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
