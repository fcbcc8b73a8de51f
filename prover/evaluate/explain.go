package evaluate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
)

// Shown is a piece of source text with its value.
type Shown struct{ Text, Value string }

// Explanation says why a formula has its value.
type Explanation struct {
	// Parts are the atoms, lets and bound variables.
	Parts []Shown
	// Decisive are the smallest parts that give the formula its value, each
	// with what it compared, and Blamed the atoms that those and their premises read.
	Decisive []Shown
	Blamed   []Atom
	// Read are the balances of all the parts.
	Read []replay.Holding
	// Functions are the values of fns that the parts use.
	Functions []Shown
}

// Explain takes a formula apart. The assumptions only add to its Functions.
func (ev *Evaluator) Explain(formula *props.Expr, assumptions []*props.Expr) Explanation {
	x := explainer{Evaluator: ev}
	ev.applied = func(fn *props.Fn, args []Value, value Value) {
		texts := make([]string, len(args))
		for i, arg := range args {
			texts[i] = Spell(arg, fn.Params[i])
		}
		if shown := (Shown{fn.Name + "(" + strings.Join(texts, ", ") + ")", Spell(value, fn.Result)}); !slices.Contains(x.Functions, shown) {
			x.Functions = append(x.Functions, shown)
		}
	}
	defer func() { ev.applied = nil }()
	x.list(formula)
	if value := ev.Evaluate(formula); !value.Open {
		x.blame(formula, value.Is(true))
	}
	for _, assumption := range assumptions {
		ev.Evaluate(assumption)
	}
	return x.Explanation
}

type explainer struct {
	*Evaluator
	Explanation
}

// listening evaluates afresh, and notes the atoms that are read.
func (x *explainer) listening(e *props.Expr) (value Value, heard []Atom) {
	depth := len(x.bound)
	x.lets, x.read = nil, func(a Atom) {
		// A sum or a quantifier reads every account, of which only those that a run touches tell anything.
		if total := x.flow(a.Holding, 0, len(x.Outcomes)); !a.IsMoney() || len(x.bound) == depth || !total.sent.Is(0) || !total.received.Is(0) {
			heard = append(heard, a)
		}
	}
	defer func() { x.read = nil }()
	value = x.Evaluate(e)
	return value, heard
}

func (x *explainer) list(formula *props.Expr) {
	props.Walk(formula, func(e *props.Expr) bool {
		if e.Implicit {
			return false
		}
		if isWorthShowing(e) && x.isBound(e) {
			value, atoms := x.listening(e)
			x.show(written(e), Spell(value, e.Type))
			for _, a := range atoms {
				if a.IsMoney() {
					x.Read = append(x.Read, a.Holding)
				}
			}
		}
		return true
	})
}

func (x *explainer) show(text, value string) {
	if !slices.ContainsFunc(x.Parts, func(part Shown) bool { return part.Text == text }) {
		x.Parts = append(x.Parts, Shown{text, value})
	}
}

// written spells an atom of an invariant as its author did, with `balance`.
func written(e *props.Expr) string {
	restore := func(part *props.Expr) *props.Expr {
		if part.Op != props.After || part.NameSpan.Text() != "balance" {
			return nil
		}
		renamed := *part
		renamed.Name = "balance"
		return &renamed
	}
	return props.Rewrite(e, restore).String()
}

func isWorthShowing(e *props.Expr) bool {
	if _, constant := props.Constant(e); constant && e.Kind != props.Alias {
		return false
	}
	switch e.Kind {
	case props.Builtin:
		return !slices.Contains([]props.Op{props.True, props.False, props.Scoped, props.AssetOf, props.Differs}, e.Op)
	case props.Binding:
		return e.Op == props.Sum
	}
	return e.Kind == props.Alias || e.Kind == props.Apply
}

// isBound reports whether each variable of e has a value or is bound inside it.
func (x *explainer) isBound(e *props.Expr) bool {
	var inner []*props.Binder
	return !props.Contains(e, func(part *props.Expr) bool {
		inner = append(inner, part.Binders...)
		return part.Kind == props.Wildcard && part.Name == "_" ||
			part.Kind == props.Bound && !slices.Contains(inner, part.Binder) &&
				!slices.ContainsFunc(x.bound, func(b binding) bool { return b.binder == part.Binder })
	})
}

// blame goes down into the parts that make e come out as it does.
func (x *explainer) blame(e *props.Expr, holds bool) {
	switch {
	case e.Kind == props.Alias:
		x.blame(e.Args[0], holds)
	case e.OfAssets && holds == (e.Op == props.And):
		// The assets agree, so the numbers decide.
		x.blame(e.Args[1], holds)
	case e.Op == props.Not && e.Args[0].Unalias().OfAssets:
		x.blame(e.Args[0], !holds)
	case e.OfAssets && e.Args[0].Op == props.Not && x.Evaluate(e.Args[0]).Is(true) && holds:
		x.blame(e.Args[0].Args[0], false)
	case e.Op == props.Implies && !holds:
		// In `sent(a) > 0 => a == $payer` only the premise leads to a statement. That a run succeeds leads to none.
		_, atoms := x.listening(e.Args[0])
		x.Blamed = append(x.Blamed, slices.DeleteFunc(atoms, func(a Atom) bool { return a.Op == props.Success })...)
		x.blame(e.Args[1], false)
	case e.Op == props.And && !holds || e.Op == props.Or && holds:
		for _, arg := range e.Args {
			if x.Evaluate(arg).Is(holds) {
				x.blame(arg, holds)
			}
		}
	case e.Kind == props.Binding && holds == (e.Op == props.Exists):
		x.each(e, func() bool {
			if !x.Evaluate(e.Args[0]).Is(holds) {
				return true
			}
			for _, b := range x.bound {
				x.show(b.binder.Name, Spell(b.value, b.binder.Type))
			}
			x.list(e.Args[0])
			x.blame(e.Args[0], holds)
			return false
		})
	default:
		x.Decisive = append(x.Decisive, Shown{written(e), x.compared(e)})
	}
}

func (x *explainer) compared(e *props.Expr) string {
	value, atoms := x.listening(e)
	x.Blamed = append(x.Blamed, atoms...)
	if e.Kind != props.Operator || len(e.Args) != 2 || e.Op == props.Or || e.Op == props.And || e.Op == props.Implies {
		return Spell(value, e.Type)
	}
	sides := []string{Spell(x.Evaluate(e.Args[0]), e.Args[0].Type), e.Args[1].String()}
	if e.Args[1].Kind != props.Pattern {
		sides[1] = Spell(x.Evaluate(e.Args[1]), e.Args[1].Type)
	}
	return strings.Join(sides, " "+e.Name+" ")
}

// Spell writes a value for people.
func Spell(v Value, kind props.Type) string {
	switch {
	case v.Open:
		return "?"
	case kind == props.Bool:
		return strconv.FormatBool(v.Is(true))
	case kind == props.Int || kind == props.Portion:
		return v.Num.String()
	}
	return v.Spell(script.Type(kind))
}

// Tables gives the values of functions that evaluating some formulas takes: in
// each row the arguments, then the result.
func (ev *Evaluator) Tables(formulas []*props.Expr) map[string][][]replay.Value {
	tables := map[string][][]replay.Value{}
	ev.applied = func(fn *props.Fn, args []Value, value Value) {
		var row []replay.Value
		for _, each := range append(args, value) {
			row = append(row, each.Value)
		}
		tables[fn.Name] = append(tables[fn.Name], row)
	}
	defer func() { ev.applied = nil }()
	for _, formula := range formulas {
		ev.Evaluate(formula)
	}
	return tables
}
