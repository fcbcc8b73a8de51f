package props

import (
	"math/big"
	"slices"
	"strings"
)

// Of builds a checked use of an operator or a builtin.
func (op Op) Of(args ...*Expr) *Expr {
	e := &Expr{Kind: Operator, Op: op, Type: Bool, Name: string(op), Args: args}
	if info := builtinNamed[e.Name]; info != nil || op == If || op == Differs || op == Modelled {
		e.Kind, e.Called = Builtin, len(args) > 0
		if info != nil {
			e.Type = info.result
		}
	}
	switch op {
	case Plus, Minus, Negate, Times, Quotient, Remainder, Min, Max:
		e.Name, e.Type = strings.TrimPrefix(e.Name, "unary "), Int
		if slices.ContainsFunc(args, func(arg *Expr) bool { return arg.Type == Portion }) {
			e.Type = Portion
		}
	case Colored:
		e.Type = Asset
	case If:
		e.Type = args[1].Type
	}
	return e
}

// Chain joins one or more expressions by an operator, from the left, as people write them.
func (op Op) Chain(args []*Expr) *Expr {
	joined := args[0]
	for _, arg := range args[1:] {
		joined = op.Of(joined, arg)
	}
	return joined
}

// Over builds a checked binding. A quantifier with no binders is its body.
func (op Op) Over(binders []*Binder, body *Expr) *Expr {
	if len(binders) == 0 {
		return body
	}
	return &Expr{Kind: Binding, Op: op, Type: body.Type, Name: string(op), Binders: binders, Args: []*Expr{body}}
}

// Integer builds a checked literal.
func Integer(n *big.Int) *Expr {
	if n.Sign() < 0 {
		return Negate.Of(Integer(new(big.Int).Neg(n)))
	}
	return &Expr{Kind: Number, Type: Int, Name: n.String(), Value: new(big.Rat).SetInt(n)}
}

// Whole is Integer for a small one.
func Whole(n int64) *Expr { return Integer(big.NewInt(n)) }

// Quoted builds a checked string.
func Quoted(text string) *Expr { return &Expr{Kind: Text, Type: String, Name: text} }

// AssetNamed builds a checked literal asset.
func AssetNamed(name string) *Expr { return &Expr{Kind: AssetName, Type: Asset, Name: name} }

// AccountNamed builds a checked literal account.
func AccountNamed(name string) *Expr {
	account := &Expr{Kind: AccountName, Type: Account}
	for segment := range strings.SplitSeq(name, ":") {
		account.Args = append(account.Args, Quoted(segment))
	}
	return account
}

// World is @world.
var World = AccountNamed("world")

// Use is the checked expression that names a bound variable.
func (b *Binder) Use() *Expr { return &Expr{Kind: Bound, Type: b.Type, Name: b.Name, Binder: b} }

// Use is the checked expression that names a variable.
func (i Input) Use() *Expr { return &Expr{Kind: Variable, Type: i.Type.asValue(), Name: i.Name} }

// Conjunction joins checked formulas with `and`. It is balanced, so that a long script does not make it deep.
func Conjunction(facts []*Expr) *Expr {
	switch len(facts) {
	case 0:
		return True.Of()
	case 1:
		return facts[0]
	}
	half := (len(facts) + 1) / 2
	return And.Of(Conjunction(facts[:half]), Conjunction(facts[half:]))
}

// Fresh gives a bound variable whose name hides nothing in the spec.
func (s *Spec) Fresh(name string, t Type) *Binder {
	for slices.ContainsFunc(s.Lets, func(l *Let) bool { return l.Name == name }) ||
		slices.ContainsFunc(s.Fns, func(f *Fn) bool { return f.Name == name }) {
		name += "_"
	}
	return &Binder{Name: name, Type: t}
}

// Constant gives the value of a checked expression made of numbers, lets and
// arithmetic alone. The caller owns the result.
func Constant(e *Expr) (*big.Rat, bool) {
	switch e.Kind {
	case Number:
		return new(big.Rat).Set(e.Value), true
	case Alias:
		return Constant(e.Args[0])
	case Amount:
		return Constant(e.Args[1])
	case Operator, Builtin:
		values := make([]*big.Rat, len(e.Args))
		for i, arg := range e.Args {
			var ok bool
			if values[i], ok = Constant(arg); !ok {
				return nil, false
			}
		}
		value := fold(e.Op, values)
		return value, value != nil
	default:
		return nil, false
	}
}

// fold computes an operator or builtin, or gives nil if it is not arithmetic.
func fold(op Op, values []*big.Rat) *big.Rat {
	result := new(big.Rat)
	switch op {
	case Plus:
		return result.Add(values[0], values[1])
	case Negate:
		return result.Neg(values[0])
	case Minus:
		return result.Sub(values[0], values[1])
	case Times:
		return result.Mul(values[0], values[1])
	case Quotient, Remainder, Ratio:
		return divide(op, values[0], values[1])
	case Min:
		return slices.MinFunc(values, (*big.Rat).Cmp)
	case Max:
		return slices.MaxFunc(values, (*big.Rat).Cmp)
	case Floor:
		return floor(values[0])
	case Ceil:
		return result.Neg(floor(result.Neg(values[0])))
	}
	return nil
}

func divide(op Op, dividend, divisor *big.Rat) *big.Rat {
	switch {
	case divisor.Sign() == 0:
		return nil
	case op == Quotient:
		return new(big.Rat).SetInt(new(big.Int).Div(dividend.Num(), divisor.Num()))
	case op == Remainder:
		return new(big.Rat).SetInt(new(big.Int).Mod(dividend.Num(), divisor.Num()))
	}
	return new(big.Rat).Quo(dividend, divisor)
}

func floor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }
