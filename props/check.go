package props

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// checker holds the state of one call. It changes its Spec only within Check,
// so a finished Spec can be used from several goroutines.
type checker struct {
	report
	spec  *Spec
	bound []*Binder
	// broken says that the declaration being checked cannot be used.
	broken bool
	// open are the lets being checked, outermost first.
	open  []string
	depth int
	// ofScript is set for the script's own accounts and assets: they have no
	// place in the text, and a bad literal in them only makes the run fail.
	ofScript bool
}

// letEntry is a let that is checked when first needed.
type letEntry struct {
	parsed, checked *Let
	started         bool
	value           typed
}

// Check makes a typed, resolved copy of block, for the script that env describes.
func Check(block *Block, env *Env) (*Spec, []source.Diagnostic) {
	spec := newSpec(env)
	c := &checker{spec: spec}
	spec.lets, spec.fns = make(map[string]*letEntry, len(block.Lets)), make(map[string]*Fn, len(block.Fns))
	entries := make([]letEntry, len(block.Lets))
	for i, let := range block.Lets {
		entries[i] = letEntry{parsed: let, checked: &Let{Decl: let.Decl}}
		spec.Lets, spec.lets[let.Name] = append(spec.Lets, entries[i].checked), &entries[i]
	}
	for _, fn := range block.Fns {
		copied := *fn
		spec.Fns, spec.fns[fn.Name] = append(spec.Fns, &copied), &copied
	}
	for _, assumption := range block.Assumptions {
		spec.Assumptions = append(spec.Assumptions, &Assumption{Decl: assumption.Decl, Formula: assumption.Formula})
	}
	for _, property := range block.Properties {
		copied := *property
		spec.Properties = append(spec.Properties, &copied)
	}
	c.uniqueNames()

	for i := range entries {
		c.let(&entries[i])
	}
	for i, assumption := range spec.Assumptions {
		c.broken = assumption.Broken
		assumption.Formula = c.formula(assumption.Formula, block.Assumptions[i].Broken)
		assumption.Broken = c.broken
	}
	for i, property := range spec.Properties {
		c.property(property, block.Properties[i].Broken)
	}
	slices.SortStableFunc(c.diagnostics, func(a, b source.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return spec, c.diagnostics
}

// CheckExpr checks a parsed expression of any type, with bound in scope,
// outermost first. The result can be used only if there is no error.
func (s *Spec) CheckExpr(e *Expr, bound []*Binder) (*Expr, []source.Diagnostic) {
	c := &checker{spec: s, bound: slices.Clone(bound)}
	checked := c.expr(e).Expr
	c.explainBroken(e.Span)
	return checked, c.diagnostics
}

// CheckProperty checks a parsed property as if it were in the block, except
// that it may share its name with one that is.
func (s *Spec) CheckProperty(p *Property) (*Property, []source.Diagnostic) {
	c := &checker{spec: s}
	checked := *p
	c.property(&checked, p.Broken)
	if !p.Broken {
		c.explainBroken(p.Span)
	}
	return &checked, c.diagnostics
}

// explainBroken gives an error to text whose fault was reported by an earlier call.
func (c *checker) explainBroken(at source.Span) {
	if c.broken && !source.HasErrors(c.diagnostics) {
		c.add(errorAt(at, CodeBrokenUse, "this depends on text that has an error"))
	}
}

func (c *checker) fail(d source.Diagnostic) {
	c.add(d)
	c.broken = true
}

// uniqueNames breaks the later of two declarations with one name, and both if
// formulas could mean either.
func (c *checker) uniqueNames() {
	type entry struct {
		*Decl
		value bool
	}
	entries := make([]entry, 0, len(c.spec.Lets)+len(c.spec.Fns)+len(c.spec.Assumptions)+len(c.spec.Properties))
	for _, let := range c.spec.Lets {
		entries = append(entries, entry{&let.Decl, true})
	}
	for _, fn := range c.spec.Fns {
		entries = append(entries, entry{&fn.Decl, true})
	}
	for _, assumption := range c.spec.Assumptions {
		entries = append(entries, entry{&assumption.Decl, false})
	}
	for _, property := range c.spec.Properties {
		entries = append(entries, entry{&property.Decl, false})
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Or(strings.Compare(a.Name, b.Name), a.Start-b.Start) })
	var first entry
	for _, e := range entries {
		if first.Decl == nil || e.Name != first.Name || e.Name == "" {
			first = e
			continue
		}
		c.add(duplicate(e.Name, cmp.Or(e.NameSpan, e.Span), cmp.Or(first.NameSpan, first.Span)))
		e.Broken = true
		first.Broken = first.Broken || first.value && e.value
	}
}

func duplicate(name string, at, first source.Span) source.Diagnostic {
	d := errorAt(at, CodeDuplicateName, "`%s` is already declared", name)
	d.Related = []source.Related{{Span: first, Message: "first declared here"}}
	return d
}

// unshadowed refuses a name that would hide one of the script's assets.
func (c *checker) unshadowed(name string, at source.Span) {
	if slices.Contains(c.spec.Env.Assets, name) {
		c.fail(errorAt(at, CodeReservedName, "`%s` is an asset of the script; choose another name", name))
	}
}

// let checks the entry once, outside the scope of whatever uses it.
func (c *checker) let(entry *letEntry) {
	if entry.started {
		return
	}
	entry.started = true
	let := entry.checked
	outerBound, outerBroken := c.bound, c.broken
	c.bound, c.broken, c.open = nil, let.Broken, append(c.open, let.Name)
	c.unshadowed(let.Name, let.NameSpan)
	if entry.parsed.Broken {
		entry.value = c.bad(entry.parsed.Value)
	} else {
		entry.value = c.expr(entry.parsed.Value)
	}
	let.Value, let.Broken = entry.value.Expr, c.broken
	c.bound, c.broken, c.open = outerBound, outerBroken, c.open[:len(c.open)-1]
}

// formula leaves a half-typed one alone, since its type errors would be noise.
func (c *checker) formula(e *Expr, halfTyped bool) *Expr {
	if halfTyped {
		return c.bad(e).Expr
	}
	return c.want(e, Bool).Expr
}

// property replaces the parsed trees in p with checked ones.
func (c *checker) property(p *Property, halfTyped bool) {
	c.broken = p.Broken
	p.Formula = c.formula(p.Formula, halfTyped)
	c.bound, _ = p.Formula.Outermost()
	parsed := p.Asserts
	p.Asserts = nil
	for _, step := range parsed {
		p.Asserts = append(p.Asserts, &Assert{Span: step.Span, Formula: c.formula(step.Formula, halfTyped || p.Formula.Kind == Bad)})
	}
	c.bound, p.Broken = nil, c.broken
}
