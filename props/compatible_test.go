package props

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

// Each place that takes a name, with a word of the language in it, must read as it does with any other.
func TestUnreservedWordsAreNames(t *testing.T) {
	texts := []string{
		"let W = 1\nprop p: W - 1 == 0 and W + W > -W and min(W, W) < W",
		"let W = TOK\nlet X = 2\nfor MINT { prop p: [W 5] + [W X] + [W -X] > sent(@issuer, W) }",
		"fn W(int): asset\nlet X = 2\nprop p: [W(1) X] > 0 and W(1) == W (2)",
		"fn W(int): bool\nfn X(int): bool\nassume forall n in ints: W(n) and forall m in ints: #![trigger W(m), X(m)] X(m)",
		"prop W: forall W in accounts, X in assets: before(W, X) > 0 by { assert W == W }",
		"assume W: true\nfind X: true",
		"invariant W: true\ninvariant X: W\nprop p: X",
		"scenario W { run MINT as W run MINT as X prop p: W.success and X.$order > W.$order }",
		"let W = 1\nscenario X { run MINT with $order = W - 1 as X run MINT with $order = W run MINT as W with $order = X.$order }",
		"for W { prop p: true }\nfor X { prop p: true }\nscenario s { run W run X as a run W as b with $order = 1 prop p: a.success }",
	}
	meaning := func(text, w, x string) string {
		scripts := escrow()
		if strings.HasPrefix(text, "for W") {
			scripts = []Subject{{Name: w, Env: scripts[2].Env}, {Name: x, Env: scripts[2].Env}}
		}
		text = strings.NewReplacer("W", w, "X", x).Replace(text)
		checked, diagnostics := loadFile(text, scripts)
		shape := claims(checked) + render(diagnostics)
		for _, spec := range specsOf(checked) {
			for i := 0; spec != nil && i < len(spec.Properties); i++ {
				Walk(spec.Properties[i].Formula, func(e *Expr) bool { shape += " " + string(rune('a'+e.Kind)) + string(e.Op); return true })
			}
		}
		if source.HasErrors(diagnostics) {
			t.Errorf("%s\n%s", text, render(diagnostics))
		}
		return shape
	}
	words := strings.Fields("ids except from empty any of up to times sharing")
	for _, text := range texts {
		want := meaning(text, "one", "two")
		for _, w := range words {
			for _, x := range words {
				if w != x {
					equal(t, w+" and "+x+" in "+text, meaning(text, w, x), want)
				}
			}
		}
	}
}
