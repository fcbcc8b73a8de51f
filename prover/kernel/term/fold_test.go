package term

import (
	"testing"

	_ "github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"pgregory.net/rapid"
)

// drawn is a term with the value that plain arithmetic gives it.
type drawn struct {
	*Term
	want Value
}

type drawer struct {
	*rapid.T
	values map[string]Value
}

func (d drawer) choose(n int) int { return rapid.IntRange(0, n-1).Draw(d.T, "choice") }

func (d drawer) leaf(unknown *Term, choices ...Value) drawn {
	value := choices[d.choose(len(choices))]
	if d.choose(3) == 0 {
		return drawn{Const(unknown.sort, value), value}
	}
	if _, set := d.values[unknown.name]; !set {
		d.values[unknown.name] = value
	}
	return drawn{unknown, d.values[unknown.name]}
}

func (d drawer) number(depth int) drawn {
	ratio := func(n, m int64) Value { return Value{Num: num.Int(n).Quo(num.Int(m))} }
	if depth == 0 {
		if d.choose(4) == 0 {
			return d.leaf(Unknown("p", Real), ratio(1, 3), ratio(-5, 2), ratio(1, 1))
		}
		return d.leaf(Unknown([]string{"x", "y"}[d.choose(2)], Int), ratio(-3, 1), ratio(0, 1), ratio(1, 1), ratio(2, 1), ratio(7, 1))
	}
	a, b := d.number(depth-1), d.number(d.choose(depth))
	x, y := a.want.Num, b.want.Num
	switch d.choose(9) {
	case 0:
		return drawn{Seal(Add(a.Term, b.Term)), Value{Num: x.Add(y)}}
	case 1:
		return drawn{Sub(a.Term, b.Term), Value{Num: x.Sub(y)}}
	case 2:
		return drawn{Mul(a.Term, b.Term), Value{Num: x.Mul(y)}}
	case 3:
		return drawn{Quo(a.Term, b.Term), Value{Num: x.Quo(y)}}
	case 4:
		return drawn{Floor(Quo(a.Term, b.Term)), Value{Num: x.Quo(y).Floor()}}
	case 5:
		return drawn{Min(a.Term, b.Term), Value{Num: num.Min(x, y)}}
	case 6:
		return drawn{Max(a.Term, b.Term), Value{Num: num.Max(x, y)}}
	case 7:
		return d.either(depth, a, b)
	}
	return drawn{Add(a.Term, b.Term), Value{Num: x.Add(y)}}
}

func (d drawer) either(depth int, a, b drawn) drawn {
	condition := d.truth(depth - 1)
	if condition.want.IsTrue() {
		b.want = a.want
	}
	return drawn{If(condition.Term, a.Term, b.Term), b.want}
}

func (d drawer) text(depth int) drawn {
	switch kind := d.choose(6); {
	case kind == 0:
		return d.leaf(Unknown("s", Text), Value{}, Value{Text: ":"}, Value{Text: "a:"}, Value{Text: "a"}, Value{Text: "1 1"})
	case kind == 1:
		n := d.number(0)
		if n.sort == Real {
			return drawn{RenderFraction(n.Term), Value{Text: n.want.Num.Fraction()}}
		}
		return drawn{RenderInt(n.Term), Value{Text: n.want.Num.String()}}
	case kind == 2 || depth == 0:
		return d.leaf(UnknownText([]string{"a", "b"}[d.choose(2)], lang.Accounts()), Value{Text: "a"}, Value{Text: "a:a"}, Value{Text: "1"})
	}
	a, b := d.text(depth-1), d.text(depth-1)
	if d.choose(5) == 0 {
		return d.either(depth, a, b)
	}
	separator := []string{":", ":", " ", ""}[d.choose(4)]
	return drawn{Concat(a.Term, Literal(separator), b.Term), Value{Text: a.want.Text + separator + b.want.Text}}
}

func (d drawer) truth(depth int) drawn {
	kind := d.choose(9)
	if depth == 0 {
		kind %= 4
	}
	switch kind {
	case 0, 1:
		a, b := d.number(depth), d.number(depth)
		if kind == 0 {
			return drawn{Le(a.Term, b.Term), Truth(a.want.Num.Cmp(b.want.Num) <= 0)}
		}
		return drawn{Eq(a.Term, b.Term), Truth(a.want.Equal(b.want))}
	case 2:
		a, b := d.text(depth), d.text(depth)
		return drawn{Eq(a.Term, b.Term), Truth(a.want.Equal(b.want))}
	case 3:
		a, language := d.text(depth), lang.MustCompile([]string{"a:[^:]*", "[a1]+(:[a1]+)*", ".*:1", ""}[d.choose(4)])
		return drawn{Matches(a.Term, language), Truth(language.Has(a.want.Text))}
	}
	a, b := d.truth(depth-1), d.truth(depth-1)
	switch kind {
	case 4:
		return drawn{Seal(And(a.Term, b.Term)), Truth(a.want.IsTrue() && b.want.IsTrue())}
	case 5:
		return drawn{And(Not(a.Term), Implies(a.Term, b.Term)), Truth(!a.want.IsTrue())}
	case 6:
		return drawn{Eq(a.Term, Not(b.Term)), Truth(a.want.IsTrue() != b.want.IsTrue())}
	case 7:
		return d.either(depth, a, b)
	}
	return drawn{Or(a.Term, b.Term), Truth(a.want.IsTrue() || b.want.IsTrue())}
}

func TestFoldingKeepsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			d := drawer{t, map[string]Value{}}
			formula := d.truth(d.choose(4))
			inputs := func(unknown *Term, _ []Value) Value { return d.values[unknown.name] }
			fixed := Substitution{}
			Visit(func(u *Term) bool {
				if u.op == OpUnknown {
					fixed[u.id] = Const(u.sort, d.values[u.name])
				}
				return true
			}, formula.Term)
			for name, got := range map[string]Value{
				"built": formula.Evaluate(inputs), "simplified": Simplify(formula.Term).Evaluate(inputs), "substituted": fixed.Apply(formula.Term).value,
			} {
				if !got.Equal(formula.want) {
					t.Fatalf("%s, it is %v", name, got.IsTrue())
				}
			}
		}
	})
}

func TestOneComparisonHasOneTerm(t *testing.T) {
	x, y := Unknown("x", Int), Unknown("y", Int)
	if !Lt(Scale(num.Int(2), x), Add(y, y, One)).Is(Not(Lt(y, x))) {
		t.Error("2x < 2y+1 is not x <= y")
	}
}

// Facts about few unknowns are all made true, but for one that is turned in half of the formulas.
func TestRefutesNoFormulaThatCanBeTrue(t *testing.T) {
	beyondFolding := 0
	rapid.Check(t, func(t *rapid.T) {
		for i := range 100 {
			d := drawer{t, map[string]Value{}}
			var facts []*Term
			for range 2 + d.choose(6) {
				fact := d.truth(d.choose(3))
				if d.choose(2) == 0 {
					a, b := d.number(d.choose(3)), d.number(d.choose(2))
					// These bounds are tight, so that being off by one shows.
					gap := Number(a.want.Num.Sub(b.want.Num).Add(num.Int(int64(d.choose(2) - 1))))
					fact = drawn{Le(a.Term, Add(b.Term, gap)), Truth(a.want.Num.Cmp(b.want.Num.Add(gap.value.Num)) <= 0)}
				}
				facts = append(facts, Eq(fact.Term, Boolean(fact.want.IsTrue() != (i%2 == 1 && facts == nil))))
			}
			switch formula := And(facts...); {
			case !Refutes(formula, 1000):
			case i%2 == 0:
				t.Fatalf("refuted, but true on %v", d.values)
			case Simplify(formula) != False:
				beyondFolding++
			}
		}
	})
	if beyondFolding < 100 {
		t.Errorf("bounds and cases refuted only %d formulas", beyondFolding)
	}
}
