package num

import (
	"math"
	"math/big"
	"testing"

	_ "github.com/numprove/numprove/internal/seeded"
	"pgregory.net/rapid"
)

func TestArithmeticEqualsBigRat(t *testing.T) {
	edges := rapid.OneOf(rapid.Int64(), rapid.SampledFrom([]int64{math.MinInt64, math.MaxInt64, 1 << 62, 1<<62 - 1, -1 << 62, 1 << 31}))
	rationals := rapid.Custom(func(t *rapid.T) *big.Rat {
		return big.NewRat(edges.Draw(t, "n"), rapid.SampledFrom([]int64{1, 1, 1, 2, 3}).Draw(t, "d"))
	})
	rapid.Check(t, func(t *rapid.T) {
		x, y := rationals.Draw(t, "x"), rationals.Draw(t, "y")
		a, b := FromRat(x), FromRat(y)
		expect := func(got Num, want *big.Rat) {
			if got.String() != want.RatString() {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
		expect(a.Add(b), new(big.Rat).Add(x, y))
		expect(a.Sub(b), new(big.Rat).Sub(x, y))
		expect(a.Mul(b), new(big.Rat).Mul(x, y))
		if y.Sign() > 0 {
			quotient := new(big.Rat).Quo(x, y)
			expect(a.Quo(b), quotient)
			expect(a.Div(b), new(big.Rat).SetInt(new(big.Int).Div(quotient.Num(), quotient.Denom())))
		}
		if a.Cmp(b) != x.Cmp(y) {
			t.Fatal("order differs")
		}
	})
}

func TestParsePortion(t *testing.T) {
	for text, want := range map[string]string{
		"12.5%": "1/8", "1 / 3": "1/3", "010/100": "2/25", "010%": "1/10", "100%": "1",
		"0.5": "", "1": "", "101%": "", "1/0": "", "1  /3": "", "08/9": "", "-1/2": "",
	} {
		if got, ok := ParsePortion(text); ok != (want != "") || ok && got.String() != want {
			t.Errorf("%q reads as %s, %v", text, got, ok)
		}
	}
}
