package lang

import (
	"regexp"
	"testing"

	_ "github.com/numprove/numprove/internal/seeded"
	"pgregory.net/rapid"
)

func regexes(depth int) *rapid.Generator[string] {
	leaf := rapid.SampledFrom([]string{"a", "b", ":", ".", "[^a]", "[a-c]", "é", `\b`, "^", "$", "(?i:k)", "(?m:$)", `\n`, ""})
	if depth == 0 {
		return leaf
	}
	return rapid.Custom(func(t *rapid.T) string {
		a, b := regexes(depth-1).Draw(t, "a"), regexes(depth-1).Draw(t, "b")
		return rapid.SampledFrom([]string{a + b, "(" + a + "|" + b + ")", "(" + a + ")*", "(" + a + "){1,2}"}).Draw(t, "shape")
	})
}

var texts = rapid.StringOfN(rapid.SampledFrom([]rune("abc:é\nKk\u212a ")), 0, 4, -1)

func TestLanguagesAgreeWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		regex, other := regexes(3).Draw(t, "regex"), MustCompile(regexes(2).Draw(t, "other"))
		language, whole := MustCompile(regex), regexp.MustCompile(`\A(?:`+regex+`)\z`)
		inside, outside, _ := language.Split(other)
		for range 20 {
			a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
			want := whole.MatchString(a + ":" + b)
			byCuts := false
			for _, cut := range language.Cuts(":") {
				byCuts = byCuts || cut.Head.Has(a) && cut.Tail.Has(b)
			}
			if language.Has(a) != whole.MatchString(a) || byCuts != want ||
				language.After(a+":").Has(b) != want || language.Before(":"+b).Has(a) != want ||
				inside.Has(a) != (language.Has(a) && other.Has(a)) || outside.Has(a) != (language.Has(a) && !other.Has(a)) {
				t.Fatalf("%q and %q", a, b)
			}
		}
		words, all := language.Words(5)
		for _, word := range words {
			if !whole.MatchString(word) {
				t.Fatalf("%q is not in the language", word)
			}
		}
		if all && !language.IsFinite() || !all && len(words) < 5 {
			t.Fatalf("words %q, all %v", words, all)
		}
	})
}

func TestEqualSetsHaveOneID(t *testing.T) {
	if MustCompile("(a|b)*").ID() != MustCompile("(a*b*)*").ID() || MustCompile("a+").ID() == MustCompile("a*").ID() {
		t.Error("IDs do not follow the sets")
	}
}

func TestHugeAutomatonIsRefused(t *testing.T) {
	if _, err := Compile("(a|b)*a(a|b){20}"); err == nil {
		t.Error("compiled")
	}
}
