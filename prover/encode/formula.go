package encode

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/term"
)

// Query turns checked formulas into terms for one question about a scene.
// Quantifiers and sums come out as placeholders, which Ground then defines.
type Query struct {
	scene *Scene
	// named are the accounts and assets that every ledger holds.
	named []*props.Expr

	lets        map[*props.Let]Value
	quantifiers map[term.ID]*quantifier
	numbers     map[*props.Expr]int
	sums        map[term.ID]*openSum
	strangers   map[term.ID]bool
	patterns    []openPattern
	// facts define what the translation brought in, and wait to be asserted.
	facts []*term.Term
	// origin is that of what is being translated.
	origin origin

	matching     Matching
	applications map[string][]*application
	noted        map[term.ID]bool
	// results are the applications that give an account or asset, until the ledger holds them.
	results []*application

	// observed are the balances whose totals the formulas read.
	observed []holding
	// Doubt says why a formula could not be translated in full, if so. Proofs still hold.
	Doubt string
}

// NewQuery starts a question. Every ledger holds the accounts and assets in named.
func (s *Scene) NewQuery(named []*props.Expr, matching Matching) *Query {
	return &Query{
		matching: matching, applications: map[string][]*application{}, noted: map[term.ID]bool{},
		scene: s, named: named, lets: map[*props.Let]Value{}, numbers: map[*props.Expr]int{},
		quantifiers: map[term.ID]*quantifier{}, sums: map[term.ID]*openSum{}, strangers: map[term.ID]bool{},
	}
}

// Formula translates a formula with no free bound variables.
func (q *Query) Formula(e *props.Expr) *term.Term { return q.lower(e, nil).Num }

// Formulas translates formulas about the same arbitrary values of some variables.
func (q *Query) Formulas(variables []*props.Binder, formulas []*props.Expr) []*term.Term {
	var in *scope
	for i, variable := range variables {
		in = in.with(variable, unknownOf(label("any", term.Integer(i)), variable.Type), nil)
	}
	terms := make([]*term.Term, len(formulas))
	for i, value := range q.lowerAll(formulas, in) {
		terms[i] = value.Num
	}
	return terms
}

func (q *Query) lower(e *props.Expr, in *scope) Value {
	switch e.Kind {
	case props.Number:
		return Value{Num: term.Number(num.FromRat(e.Value))}
	case props.Text:
		return Value{Name: term.Literal(e.Name)}
	case props.Variable:
		if value := q.variable(e); value.Num == nil {
			return value
		}
		return Value{Num: q.variable(e).Num}
	case props.AccountName:
		return named(joinSegments(q.segments(e.Args)))
	case props.AssetName:
		return named(term.Literal(e.Name))
	case props.Amount:
		return q.lower(e.Args[1], in)
	case props.Operator:
		return q.operate(e, in)
	case props.Binding:
		if e.Name == "sum" {
			return Value{Num: q.sum(e.Binders, e.Args[0], in)}
		}
		return Value{Num: q.quantify(e, in)}
	case props.Alias:
		if _, done := q.lets[e.Let]; !done {
			q.lets[e.Let] = q.lower(e.Args[0], nil)
		}
		return q.lets[e.Let]
	case props.Apply:
		return q.apply(e, in)
	case props.Bound:
		return in.lookup(e.Binder)
	}
	return q.builtin(e, in)
}

func (q *Query) lowerAll(exprs []*props.Expr, in *scope) []Value {
	values := make([]Value, len(exprs))
	for i, e := range exprs {
		values[i] = q.lower(e, in)
	}
	return values
}

func (q *Query) variable(e *props.Expr) Value {
	return q.scene.Variables[VariableKey(e.Unalias().Step, e.Unalias().Name)]
}

func (q *Query) segments(parts []*props.Expr) []*term.Term {
	texts := make([]*term.Term, len(parts))
	for i, value := range q.lowerAll(parts, nil) {
		if texts[i] = value.Name; value.Name == nil {
			texts[i] = term.RenderInt(value.Num)
		}
	}
	return texts
}

func (q *Query) operate(e *props.Expr, in *scope) Value {
	left := q.lower(e.Args[0], in)
	switch {
	case e.Name == "not":
		return Value{Num: term.Not(left.Num)}
	case len(e.Args) == 1:
		return Value{Num: term.Neg(left.Num)}
	case e.Name == "in":
		return Value{Num: q.fits(left, e.Args[1])}
	case e.Name == "matches":
		return Value{Num: q.matches(left.Name, e.Args[1].Unalias().Name)}
	}
	right := q.lower(e.Args[1], in)
	switch e.Name {
	case `\`:
		return Value{Name: left.Name, Part: right.Name}
	case "==", "<=>":
		return Value{Num: same(left, right)}
	case "!=":
		return Value{Num: term.Not(same(left, right))}
	}
	return Value{Num: binary(e.Name, left.Num, right.Num)}
}

// same compares a string with an account or asset by name.
func same(a, b Value) *term.Term {
	if a.Name != nil && (a.Part == nil || b.Part == nil) {
		return term.Eq(a.Name, b.Name)
	}
	return a.equals(b)
}

func binary(operator string, a, b *term.Term) *term.Term {
	switch operator {
	case "=>":
		return term.Implies(a, b)
	case "or":
		return term.Or(a, b)
	case "and":
		return term.And(a, b)
	case "<":
		return term.Lt(a, b)
	case "<=":
		return term.Le(a, b)
	case ">":
		return term.Lt(b, a)
	case ">=":
		return term.Le(b, a)
	case "+":
		return term.Add(a, b)
	case "-":
		return term.Sub(a, b)
	case "*":
		return term.Mul(a, b)
	case "/":
		return term.Floor(term.Quo(a, b))
	}
	return term.Sub(a, term.Mul(b, term.Floor(term.Quo(a, b))))
}

func (q *Query) matches(text *term.Term, regex string) *term.Term {
	language, err := lang.Compile(regex)
	if err != nil {
		q.Doubt = err.Error()
		return term.Unknown("matches "+regex, term.Bool, text)
	}
	return term.Matches(text, language)
}
