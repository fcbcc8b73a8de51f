package props

import (
	"slices"

	"github.com/numprove/numprove/source"
)

// checker holds the state of one call. It changes its Spec only within CheckFile,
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
	// betweenRuns is set where there is no script, only a ledger.
	betweenRuns bool
	// readsBalance says that the let being checked uses `balance`.
	readsBalance bool
	// clashing is nil when the spec is finished.
	clashing clashes
}

// letEntry is a let or an invariant that is checked when first needed.
type letEntry struct {
	parsed, checked *Let
	started         bool
	value           typed
	// shared marks one that several scripts see. Its faults are reported where it is used.
	shared bool
	faults []source.Diagnostic
	// hidden marks one whose name a block gives another meaning.
	hidden                  bool
	invariant, readsBalance bool
}

// declare adds the block to the spec, hiding any lets of the same names.
func (c *checker) declare(block *Block) {
	c.enterFns(block.Fns)
	for _, entry := range c.enterLets(block.Lets) {
		c.let(entry)
		c.spec.Lets = append(c.spec.Lets, entry.checked)
	}
	for _, parsed := range block.Assumptions {
		c.spec.Assumptions = append(c.spec.Assumptions, c.assumption(parsed))
	}
	c.properties(block.Properties)
}

func (c *checker) enterFns(fns []*Fn) {
	for _, fn := range fns {
		if c.clashing[&fn.Decl] {
			broken := *fn
			broken.Broken, fn = true, &broken
		}
		c.spec.Fns, c.spec.fns[fn.Name] = append(c.spec.Fns, fn), fn
	}
}

func (c *checker) enterLets(lets []*Let) []*letEntry {
	entries := make([]*letEntry, len(lets))
	for i, let := range lets {
		entries[i] = &letEntry{parsed: let, checked: &Let{Decl: c.clashing.mark(&let.Decl)}}
		c.spec.lets[let.Name] = entries[i]
	}
	return entries
}

func (c *checker) assumption(parsed *Assumption) *Assumption {
	checked := &Assumption{Decl: c.clashing.mark(&parsed.Decl)}
	c.broken = checked.Broken
	checked.Formula = c.formula(parsed.Formula, parsed.Broken).Expr
	checked.Broken = c.broken
	return checked
}

func (c *checker) properties(properties []*Property) {
	for _, parsed := range properties {
		checked := *parsed
		checked.Decl = c.clashing.mark(&parsed.Decl)
		c.property(&checked, parsed.Broken)
		c.spec.Properties = append(c.spec.Properties, &checked)
	}
}

// CheckExpr checks a parsed expression of any type, with bound in scope,
// outermost first. The result can be used only if there is no error.
func (s *Spec) CheckExpr(e *Expr, bound []*Binder) (*Expr, []source.Diagnostic) {
	c := &checker{spec: s, bound: slices.Clone(bound)}
	checked := c.expr(e).Expr
	c.explainBroken(e.Span)
	return checked, c.Diagnostics
}

// Read is CheckExpr for a text. It gives nil for one that has errors.
func (s *Spec) Read(text string) *Expr {
	e, diagnostics := ParseExpr(source.NewFile("", text))
	if !source.HasErrors(diagnostics) {
		e, diagnostics = s.CheckExpr(e, nil)
	}
	if source.HasErrors(diagnostics) {
		return nil
	}
	return e
}

// explainBroken gives an error to text whose fault was reported by an earlier call.
func (c *checker) explainBroken(at source.Span) {
	if c.broken && !source.HasErrors(c.Diagnostics) {
		c.Add(source.Errorf(at, CodeBrokenUse, "this depends on text that has an error"))
	}
}

func (c *checker) fail(d source.Diagnostic) {
	c.Add(d)
	c.broken = true
}

// unshadowed refuses a name that would hide one of the script's assets.
func (c *checker) unshadowed(name string, at source.Span) {
	if slices.Contains(c.spec.known.assetNames, name) {
		c.fail(source.Errorf(at, CodeReservedName, "`%s` is an asset of the script; choose another name", name))
	}
}

// let checks the entry once, outside the scope of whatever uses it.
func (c *checker) let(entry *letEntry) {
	if entry.started {
		return
	}
	entry.started = true
	let := entry.checked
	outerBound, outerBroken, outerBalance := c.bound, c.broken, c.readsBalance
	c.bound, c.broken, c.readsBalance, c.open = nil, let.Broken, false, append(c.open, let.Name)
	check := func() {
		c.unshadowed(let.Name, let.NameSpan)
		switch {
		case entry.parsed.Broken:
			entry.value = c.bad(entry.parsed.Value)
		case entry.invariant:
			entry.value = c.want(entry.parsed.Value, Bool)
			entry.value.Expr = balancesAs(Before, claimed(entry.value))
			entry.value.Invariant = let.Name
		default:
			entry.value = c.expr(entry.parsed.Value)
			entry.readsBalance = c.readsBalance
		}
	}
	if entry.shared {
		entry.faults = c.aside(check)
	} else {
		check()
	}
	let.Value, let.Broken = entry.value.Expr, c.broken
	c.bound, c.broken, c.readsBalance, c.open = outerBound, outerBroken, outerBalance, c.open[:len(c.open)-1]
}

// formula leaves a half-typed one alone, since its type errors would be noise.
func (c *checker) formula(e *Expr, halfTyped bool) typed {
	if halfTyped {
		return c.bad(e)
	}
	return c.want(e, Bool)
}

// property replaces the parsed trees in p with checked ones.
func (c *checker) property(p *Property, halfTyped bool) {
	c.broken = p.Broken
	if formula := c.formula(p.Formula, halfTyped); p.Find {
		p.Formula = formula.Expr
	} else {
		p.Formula = claimed(formula)
	}
	c.bound, _ = p.Formula.Outermost()
	parsed := p.Asserts
	p.Asserts = nil
	for _, step := range parsed {
		formula := c.formula(step.Formula, halfTyped || p.Formula.Kind == Bad)
		p.Asserts = append(p.Asserts, &Assert{Span: step.Span, Formula: formula.Expr})
	}
	c.bound, p.Broken = nil, c.broken
}
