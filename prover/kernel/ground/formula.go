// Package ground translates formulas to terms with no quantifiers or sums.
package ground

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Query turns checked formulas into terms for one question about an execution.
// Quantifiers and sums come out as placeholders, which Ground then defines.
type Query struct {
	execution *Execution
	// named are the accounts and assets that every ledger holds.
	named []*props.Expr

	lets        map[*props.Let]model.Value
	quantifiers map[term.ID]*quantifier
	numbers     map[*props.Expr]int
	sums        map[term.ID]*openSum
	strangers   map[term.ID]bool
	patterns    []openPattern
	// spelled are the accounts that were made of ids, which need not be in the ledger.
	spelled []member
	// facts define what the translation brought in, and wait to be asserted.
	facts []*term.Term
	// origin is that of what is being translated.
	origin origin

	matching     Matching
	applications map[string][]*application
	noted        map[term.ID]bool
	// results are the applications that give an account or asset, until the ledger holds them.
	results []*application

	// Observed are the balances whose totals the formulas read.
	Observed    []model.Holding
	seen        map[[4]term.ID]bool
	doubt       string
	lean, signs bool
	// metaAfter says that a formula reads the metadata that a run leaves.
	metaAfter bool
}

// NewQuery starts a question. Every ledger holds the accounts and assets in named.
func (s *Execution) NewQuery(named []*props.Expr, matching Matching) *Query {
	return &Query{
		matching: matching, applications: map[string][]*application{}, noted: map[term.ID]bool{}, seen: map[[4]term.ID]bool{},
		execution: s, named: named, lets: map[*props.Let]model.Value{}, numbers: map[*props.Expr]int{},
		quantifiers: map[term.ID]*quantifier{}, sums: map[term.ID]*openSum{}, strangers: map[term.ID]bool{},
	}
}

// Formula translates a formula with no free bound variables.
func (q *Query) Formula(e *props.Expr) *term.Term { return q.lower(e, nil).Num }

// Formulas translates formulas about the same arbitrary values of some variables.
func (q *Query) Formulas(variables []*props.Binder, formulas []*props.Expr) []*term.Term {
	var in *scope
	for i, variable := range variables {
		in = in.with(variable, model.UnknownOf(model.Label("any", term.Integer(i)), variable.Type), nil)
	}
	terms := make([]*term.Term, len(formulas))
	for i, value := range q.lowerAll(formulas, in) {
		terms[i] = value.Num
	}
	return terms
}

func (q *Query) lower(e *props.Expr, in *scope) model.Value {
	//exhaustive:enforce
	switch e.Kind {
	case props.Number:
		return model.Value{Num: term.Number(num.FromRat(e.Value))}
	case props.Text:
		return model.Value{Name: term.Literal(e.Name)}
	case props.Variable:
		if e.Type == props.Int {
			return model.Value{Num: q.variable(e).Num}
		}
		return q.variable(e)
	case props.AccountName:
		account := model.Named(model.JoinSegments(q.segments(e.Args, in)))
		if q.origin.expansions == 0 && slices.ContainsFunc(e.Args, (*props.Expr).IsID) && !in.isGeneric() {
			q.spelled = append(q.spelled, member{Value: account, origin: q.origin, isRead: true})
		}
		return account
	case props.AssetName:
		return model.Named(term.Literal(e.Name))
	case props.Amount:
		return q.lower(e.Args[1], in)
	case props.Operator, props.Binding, props.Builtin:
		return q.operate(e, in)
	case props.Alias:
		if _, done := q.lets[e.Let]; !done {
			q.lets[e.Let] = q.lower(e.Args[0], nil)
		}
		return q.lets[e.Let]
	case props.Apply:
		return q.apply(e, in)
	case props.Bound:
		return in.lookup(e.Binder)
	case props.Bad, props.Pattern, props.Wildcard, props.Word:
	}
	panic("no value for " + e.String())
}

func (q *Query) lowerAll(exprs []*props.Expr, in *scope) []model.Value {
	values := make([]model.Value, len(exprs))
	for i, e := range exprs {
		values[i] = q.lower(e, in)
	}
	return values
}

func (q *Query) variable(e *props.Expr) model.Value {
	return q.execution.Variables[VariableKey(e.Unalias().Step, e.Unalias().Name)]
}

func (q *Query) segments(parts []*props.Expr, in *scope) []*term.Term {
	texts := make([]*term.Term, len(parts))
	for i, value := range q.lowerAll(parts, in) {
		texts[i] = value.Name
		if value.Name == nil {
			texts[i] = term.RenderInt(value.Num)
		}
	}
	return texts
}

// same compares a string with an account or asset by name.
func (q *Query) same(a, b model.Value, left, right *props.Expr) *term.Term {
	if a.Name != nil && (a.Part == nil || b.Part == nil) {
		return term.Eq(q.execution.text(a, left.Type), q.execution.text(b, right.Type))
	}
	return a.Equals(b)
}

func (q *Query) matches(text *term.Term, regex string) *term.Term {
	language, err := lang.Compile(regex)
	if err != nil {
		q.doubt = err.Error()
		return term.Unknown("matches "+regex, term.Bool, text)
	}
	return term.Matches(text, language)
}

// FunctionPrefix starts the name of the unknown that stands for a fn.
const FunctionPrefix = "fn "

// apply gives the value of a function, which unless it is defined only assumptions describe.
func (q *Query) apply(e *props.Expr, in *scope) model.Value {
	args := q.lowerAll(e.Args, in)
	if e.Fn.Body == nil {
		return q.note(e, in, args, model.UnknownOf(FunctionPrefix+e.Fn.Name, e.Fn.Result, model.Flatten(args)...))
	}
	var call *scope
	for i, parameter := range e.Fn.Binders {
		call = call.with(parameter, args[i], nil)
	}
	return q.lower(e.Fn.Body, call)
}
