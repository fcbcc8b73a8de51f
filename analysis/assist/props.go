package assist

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

type propsText struct {
	*text
	index   *Index
	tree    *props.File
	members []*member
	top     *scope
	blocks  []*scope
	// bindings has the inner of two with one name last.
	bindings map[string][]binding
}

// scope is the file, a `for` block or a scenario.
type scope struct {
	braces source.Span
	// values are the lets, fns and invariants. shared has, for each script of a `for` block, those of all its blocks.
	values   *[]*symbol
	shared   []*[]*symbol
	scripts  []*scriptText
	scenario *props.Scenario
	vars     []*symbol
	// optional has one, with no label, for each script of a `run any`.
	steps, optional []step
}

type step struct {
	label  *symbol
	run    *props.Run
	script *scriptText
}

// binding is a bound variable and a place where it can be named.
type binding struct {
	*symbol
	reach source.Span
}

// tie is the variables that a scenario makes one value because they share a name.
type tie struct {
	at      source.Span
	symbols []*symbol
}

func (x *Index) addProps(tree *props.File, members []*member) {
	p := &propsText{index: x, tree: tree, members: members, top: &scope{values: new([]*symbol)}, bindings: map[string][]binding{}}
	p.text = newText(tree.Source, p, props.Lexemes)
	x.texts = append(x.texts, p.text)
	for _, m := range members {
		p.bind(m.at, m.symbol)
		p.bind(m.pathSpan, m.path)
		p.top.scripts = append(p.top.scripts, m.script)
	}
	for _, invariant := range tree.Invariants {
		p.declareLet(p.top, invariant, "An invariant. In a formula, it holds before the run.")
		p.useScripts(invariant.Except)
	}
	p.declareBlock(p.top, &tree.Block)
	merged := map[string]*[]*symbol{}
	for _, block := range tree.Fors {
		s := &scope{braces: block.Braces, values: new([]*symbol), scripts: p.useScripts(block.Scripts)}
		p.blocks = append(p.blocks, s)
		p.declareBlock(s, &block.Block)
		for _, ref := range block.Scripts {
			if merged[ref.Name] == nil {
				merged[ref.Name] = new([]*symbol)
			}
			*merged[ref.Name], s.shared = append(*merged[ref.Name], *s.values...), append(s.shared, merged[ref.Name])
		}
	}
	for _, scenario := range tree.Scenarios {
		p.declareScenario(scenario)
	}
	for i := range p.tokens {
		p.follow(i)
		if p.tokens[i].refs == nil {
			p.resolve(i)
		}
	}
	p.collectLiterals()
}

func (p *propsText) declare(kind Kind, decl props.Decl, space any, doc Doc) *symbol {
	if kind == Variable {
		decl.Name = "$" + decl.Name
	}
	s := p.index.declare(kind, decl.Name, decl.NameSpan, space, doc)
	p.bind(decl.NameSpan, s)
	return s
}

func (p *propsText) useScript(name string, at source.Span) *scriptText {
	for _, m := range slices.Backward(p.members) {
		if props.Spells(name, m.name) {
			p.bind(at, m.symbol)
			return m.script
		}
	}
	return &scriptText{}
}

func (p *propsText) useScripts(refs []props.Ref) (scripts []*scriptText) {
	for _, ref := range refs {
		scripts = append(scripts, p.useScript(ref.Name, ref.Span))
	}
	return scripts
}

func (p *propsText) declareLet(s *scope, let *props.Let, text string) {
	*s.values = append(*s.values, p.declare(Let, let.Decl, s.values, Doc{p.quote(let.Span), text}))
	p.declareBinders(let.Value, let.Decl)
}

func (p *propsText) declareBlock(s *scope, block *props.Block) {
	for _, let := range block.Lets {
		p.declareLet(s, let, "")
	}
	for _, fn := range block.Fns {
		*s.values = append(*s.values, p.declare(Fn, fn.Decl, s.values, Doc{fn.Signature(), "A function known only through assumptions."}))
	}
	for _, assumption := range block.Assumptions {
		p.declare(Property, assumption.Decl, s.values, Doc{})
		p.declareBinders(assumption.Formula, assumption.Decl)
	}
	for _, property := range block.Properties {
		p.declare(Property, property.Decl, s.values, Doc{})
		p.declareBinders(property.Formula, property.Decl)
		for _, binder := range outermost(property.Formula, slices.Concat(block.Lets, p.tree.Lets)) {
			if i := slices.IndexFunc(p.bindings[binder.Name], func(b binding) bool { return b.at == binder.NameSpan }); i >= 0 && property.By.File != nil {
				p.bindings[binder.Name] = append(p.bindings[binder.Name], binding{p.bindings[binder.Name][i].symbol, property.By})
			}
		}
		for _, assert := range property.Asserts {
			p.declareBinders(assert.Formula, property.Decl)
		}
	}
}

// outermost gives the variables that asserts may name. It uses up the lets, which may have cycles.
func outermost(formula *props.Expr, lets []*props.Let) []*props.Binder {
	binders, body := formula.Outermost()
	if i := slices.IndexFunc(lets, func(l *props.Let) bool { return l.Name == body.Name }); i >= 0 && body.Kind == props.Word {
		value := lets[i].Value
		return append(binders, outermost(value, slices.Delete(lets, i, i+1))...)
	}
	return binders
}

func (p *propsText) declareBinders(formula *props.Expr, decl props.Decl) {
	props.Walk(formula, func(e *props.Expr) bool {
		for _, binder := range e.Binders {
			if binder.Name == "" {
				continue
			}
			reach := binder.To(e.Args[0].Span)
			if decl.Broken && reach.End >= formula.End {
				// The error cut the body short.
				reach.End = decl.End
			}
			s := p.declare(Bound, props.Decl{Name: binder.Name, NameSpan: binder.NameSpan}, e, Doc{binder.Text(), "Bound by " + e.Name + "."})
			p.bindings[s.name] = append(p.bindings[s.name], binding{s, reach})
		}
		return true
	})
}

func (p *propsText) declareScenario(scenario *props.Scenario) {
	s := &scope{braces: scenario.Braces, values: new([]*symbol), scenario: scenario}
	p.blocks = append(p.blocks, s)
	p.declare(Scenario, scenario.Decl, p.tree, Doc{})
	for _, v := range scenario.Vars {
		s.vars = append(s.vars, p.declare(Variable, v.Decl, s, Doc{p.quote(v.Span), "A variable of the scenario."}))
	}
	for i, label := range scenario.Labels() {
		run := scenario.Runs[i]
		if run.Any != nil {
			for _, each := range p.useScripts(run.Any) {
				s.optional = append(s.optional, step{run: run, script: each})
			}
			continue
		}
		each := step{p.declare(Step, label, s, Doc{p.quote(run.Span), "A step of the scenario."}), run, p.useScript(run.Script, run.ScriptSpan)}
		if run.Name == "" {
			each.label.fixed = "it is made from the script's name; label the step with `as`"
		}
		for _, argument := range run.With {
			p.bind(argument.NameSpan, named(each.script.vars, "$"+argument.Name)...)
			if i := p.before(argument.NameSpan.End); argument.Name != "" && p.tokens[i].refs == nil {
				// It names nothing, and must not be taken for the scenario's variable.
				p.tokens[i].refs = []*symbol{}
			}
		}
		s.steps, s.scripts = append(s.steps, each), append(s.scripts, each.script)
	}
	p.declareBlock(s, &scenario.Block)
	shared := s.inputs()
	for _, each := range s.optional {
		s.scripts = append(s.scripts, each.script)
	}
	for _, v := range shared {
		p.index.ties = append(p.index.ties, tie{scenario.NameSpan, named(shared, v.name)})
	}
}
