package mutate

import (
	"math/big"
	"slices"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

const remaining = "remaining"

// arm is a share or a capped clause. Its limit is nil for `remaining`.
type arm struct {
	source.Span
	limit script.Expr
}

// target is the arm's "to a", "from a" or "kept", with the blanks before it.
func (a arm) target() source.Span {
	if a.limit == nil {
		return a.File.Span(a.Start+len(remaining), a.End)
	}
	return a.File.Span(a.limit.Where().End, a.End)
}

// clauses makes the changes that suit every list of destinations, and gives its arms.
func (m *mutator) clauses(clauses []script.Clause) (arms []arm) {
	for _, clause := range clauses {
		a := arm{clause.Span, clause.Limit}
		if _, kept := clause.To.(*script.Kept); !kept {
			m.change(Kept, a.Span, a.File.Text[a.Start:a.target().Start]+" kept")
		}
		arms = append(arms, a)
	}
	m.neighbours(arms)
	return arms
}

func (m *mutator) neighbours(arms []arm) {
	for i := 1; i < len(arms); i++ {
		a, b := arms[i-1], arms[i]
		m.swap(Account, a.target(), b.target())
		if a.limit != nil && b.limit != nil {
			m.swap(Order, a.Span, b.Span)
		}
	}
}

func (m *mutator) caps(arms []arm) {
	for _, a := range arms {
		if a.limit != nil && !m.full() {
			m.amount(Cap, a.limit)
			// With no cap, nothing is left for the clauses after it.
			m.add(Cap, "remove the cap", replace(a.To(arms[len(arms)-1].Span), remaining+a.target().Text()))
		}
	}
}

// shares moves a little between each share and `remaining`, or else the next
// share, so that the sum stays 1: any other sum only makes the script fail.
func (m *mutator) shares(arms []arm) {
	hasRest := slices.ContainsFunc(arms, func(a arm) bool { return a.limit == nil })
	rest := big.NewRat(1, 1)
	for _, a := range arms {
		if value := constant(a.limit); value != nil {
			rest.Sub(rest, value)
		}
	}
	for i, a := range arms {
		switch value := constant(a.limit); {
		case a.limit == nil:
		case value == nil && hasRest:
			m.change(Share, a.limit.Where(), "0%")
		case value != nil && hasRest:
			for _, step := range steps(value, rest) {
				m.change(Share, a.limit.Where(), portion(new(big.Rat).Add(value, step)))
			}
		case value != nil && i+1 < len(arms) && constant(arms[i+1].limit) != nil:
			m.trade(a.limit, arms[i+1].limit)
		}
	}
}

func (m *mutator) trade(a, b script.Expr) {
	for _, step := range steps(constant(a), constant(b)) {
		first, second := portion(new(big.Rat).Add(constant(a), step)), portion(new(big.Rat).Sub(constant(b), step))
		m.add(Share, "change "+quoted(a.Where().Text())+" and "+quoted(b.Where().Text())+" to "+quoted(first)+" and "+quoted(second),
			replace(a.Where(), first), replace(b.Where(), second))
	}
}

// steps gives what a share can gain from another and lose to it: a percentage
// point, or half of what the giver has if that is less.
func steps(own, other *big.Rat) (steps []*big.Rat) {
	for i, giver := range []*big.Rat{other, own} {
		step := slices.MinFunc([]*big.Rat{big.NewRat(1, 100), new(big.Rat).Mul(giver, big.NewRat(1, 2))}, (*big.Rat).Cmp)
		if step.Sign() <= 0 {
			continue
		}
		if i == 1 {
			step.Neg(step)
		}
		steps = append(steps, step)
	}
	return steps
}

// constant gives nil for a portion that is not a literal.
func constant(e script.Expr) *big.Rat {
	switch n := e.(type) {
	case *script.Percent:
		return n.Value
	case *script.Binary:
		top, _ := n.Left.(*script.Number)
		bottom, _ := n.Right.(*script.Number)
		if n.Operator == '/' && top != nil && bottom != nil && bottom.Value.Sign() != 0 {
			return new(big.Rat).SetFrac(top.Value, bottom.Value)
		}
	}
	return nil
}

func portion(value *big.Rat) string {
	percent := new(big.Rat).Mul(value, big.NewRat(100, 1))
	if digits, exact := percent.FloatPrec(); exact {
		return percent.FloatString(digits) + "%"
	}
	return value.String()
}
