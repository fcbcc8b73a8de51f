package evaluate

import (
	"regexp"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
)

var compiled, _ = lru.New[string, *regexp.Regexp](256)

// matches takes a regex that the checker has accepted.
func matches(text, regex string) bool {
	whole, known := compiled.Get(regex)
	if !known {
		whole = regexp.MustCompile(regex)
		whole.Longest()
		compiled.Add(regex, whole)
	}
	found := whole.FindStringIndex(text)
	return found != nil && found[0] == 0 && found[1] == len(text)
}

func (ev *Evaluator) fits(name string, pattern *props.Expr) bool {
	rest := name + ":"
	for _, part := range pattern.Args {
		var taken string
		var found bool
		switch {
		case part.Kind != props.Wildcard:
			rest, found = strings.CutPrefix(rest, ev.segment(part)+":")
		case part.Name == "*":
			taken, rest, _ = strings.Cut(rest, ":")
			found = lang.Accounts().Has(taken)
		default:
			found, rest = lang.Accounts().Has(strings.TrimSuffix(rest, ":")), ""
		}
		if !found {
			return false
		}
	}
	return rest == ""
}
