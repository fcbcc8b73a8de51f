package evaluate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
)

// ids lists the values of a quantifier's id that can make a difference, and then one
// that stands for all the others. The checker sees to it that no formula can tell those apart.
func (ev *Evaluator) ids(quantifier *props.Expr, binder *props.Binder) (values []Value) {
	words, onlyReads := ev.inPlaces(quantifier, binder)
	if !onlyReads {
		words = ev.words(quantifier)
	}
	slices.Sort(words)
	words = slices.DeleteFunc(slices.Compact(words), func(word string) bool { return !lang.Segments().Has(word) })
	fresh := "other"
	for n := 2; slices.Contains(words, fresh); n++ {
		fresh = "other" + strconv.Itoa(n)
	}
	for _, word := range append(words, fresh) {
		values = append(values, text(word, ""))
	}
	return values
}

// inPlaces gives what the ledger's accounts have where an id stands. That is all that
// matters if the id only picks balances and accounts of the ledger, from a fixed place in their names.
func (ev *Evaluator) inPlaces(quantifier *props.Expr, binder *props.Binder) (words []string, onlyReads bool) {
	picks := map[*props.Expr]bool{}
	onlyReads = true
	props.Walk(quantifier, func(e *props.Expr) bool {
		for _, inner := range e.Binders {
			picks[inner.Pattern] = true
		}
		for at, arg := range e.Args {
			if e.Op.ReadsLedger() && arg.Kind == props.AccountName {
				picks[arg] = true
			}
			if arg.Binder != binder {
				continue
			}
			onlyReads = onlyReads && picks[e] && !slices.ContainsFunc(e.Args[:at], maySpan)
			for _, account := range ev.domain(props.Account) {
				if segments := strings.Split(account.Name, ":"); len(segments) > at && startsAs(segments, e.Args[:at]) {
					words = append(words, segments[at])
				}
			}
		}
		// The same node may stand in another place too.
		delete(picks, e)
		return onlyReads && e.Kind != props.Alias
	})
	return words, onlyReads
}

func maySpan(part *props.Expr) bool {
	return part.Kind == props.Variable || strings.Contains(part.Name, ":")
}

func startsAs(segments []string, parts []*props.Expr) bool {
	for i, part := range parts {
		if part.Kind == props.Text && part.Name != segments[i] {
			return false
		}
	}
	return true
}

// words lists the segments of every text that a formula could compare an id with.
func (ev *Evaluator) words(formula *props.Expr) []string {
	var texts []string
	literals := func(e *props.Expr) bool {
		if e.Kind == props.Text {
			texts = append(texts, e.Name)
		}
		return true
	}
	props.Walk(formula, literals)
	for _, fn := range ev.Functions {
		props.Walk(fn.Body, literals)
	}
	for _, value := range ev.Variables {
		texts = append(texts, value.Name, value.Num.String())
	}
	for _, b := range ev.bound {
		texts = append(texts, b.value.Name)
	}
	for _, account := range ev.domain(props.Account) {
		texts = append(texts, account.Name)
	}
	for _, row := range ev.Input.Metadata {
		texts = append(texts, row.Account, row.Value)
	}
	for _, outcome := range ev.Outcomes {
		for _, row := range slices.Concat(outcome.AccountMeta, outcome.Defaults) {
			texts = append(texts, row.Account, row.Value)
		}
		for _, value := range outcome.TxMeta {
			texts = append(texts, value)
		}
	}
	return strings.Split(strings.Join(texts, ":"), ":")
}
