package history

import (
	"slices"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// maxTidyingRuns bounds the work of making one history plain.
const maxTidyingRuns = 600

// tidier makes a history easier to read, by running simpler ones.
type tidier struct {
	*searcher
	best History
	// limit is the count of runs at which it stops.
	limit int
}

// slot is a variable of one event.
type slot struct {
	event    int
	variable string
}

func (s slot) in(h History) string { return h.Events[s.event].Variables[s.variable] }

func (s slot) set(h History, value string) { h.Events[s.event].Variables[s.variable] = value }

func (s slot) amountIn(h History) num.Num {
	amount, _ := num.ParseInt(s.in(h)[strings.IndexByte(s.in(h), ' ')+1:])
	return amount
}

// tidy gives a history that answers the question with fewer calls, plainer names and rounder amounts.
func (s *searcher) tidy(h History) History {
	t := &tidier{s, h, s.runs + maxTidyingRuns}
	t.dropCalls()
	t.plainNames()
	t.roundAmounts()
	t.dropMetadata()
	return t.best
}

func (t *tidier) try(change func(*History)) bool {
	if t.runs >= t.limit || t.ctx.Err() != nil {
		return false
	}
	h := t.best.clone()
	if change(&h); !t.holds(h) {
		return false
	}
	t.best = h
	return true
}

func (t *tidier) dropCalls() {
	last := t.best.Last()
	search.Fewest(t.best.Events[:len(t.best.Events)-1], func(fewer []Event) bool {
		return t.try(func(h *History) { h.Events = append(slices.Clip(fewer), last) })
	})
}

func (t *tidier) dropMetadata() {
	if t.best.Used != nil {
		t.try(func(h *History) { h.Used = nil })
	}
	if t.best.Metadata != nil {
		search.Fewest(t.best.Metadata, func(fewer []numscript.AccountMetadataRow) bool {
			return t.try(func(h *History) { h.Metadata = fewer })
		})
	}
}

// plainNames gives each id, account and asset the value of its script's plainest sample, along with all that equal it.
func (t *tidier) plainNames() {
	var slots []slot
	for i, event := range slices.Backward(t.best.Events) {
		for _, input := range t.scripts[event.Script].Inputs {
			if input.Type != script.TypeNumber {
				slots = append(slots, slot{i, input.Name})
			}
		}
	}
	nameIn := func(value string) string { name, _, _ := strings.Cut(value, " "); return name }
	settled := map[string]bool{}
	for _, each := range slots {
		old := nameIn(each.in(t.best))
		plain := nameIn(t.scripts[t.best.Events[each.event].Script].Sample(0).Input.Variables[each.variable])
		rename := func(slots ...slot) bool {
			return t.try(func(h *History) {
				for _, other := range slots {
					if value := other.in(*h); nameIn(value) == old {
						other.set(*h, plain+value[len(old):])
					}
				}
			})
		}
		if old != plain && !settled[old] && !rename(slots...) {
			isOther := func(other slot) bool { return other.variable != each.variable }
			rename(slices.DeleteFunc(slices.Clone(slots), isOther)...)
		}
		settled[nameIn(each.in(t.best))] = true
	}
}

func isRound(amount num.Num) bool { return amount.Is(10) || amount.Is(100) || amount.Is(1000) }

// roundAmounts scales all the amounts together, then rounds those that are equal, and then each alone.
func (t *tidier) roundAmounts() {
	var slots []slot
	var least num.Num
	for i, event := range t.best.Events {
		for _, variable := range t.amountsOf(event.Script) {
			each := slot{i, variable}
			slots = append(slots, each)
			if amount := each.amountIn(t.best); amount.Sign() > 0 && (least.Sign() == 0 || amount.Cmp(least) < 0) {
				least = amount
			}
		}
	}
	set := func(amount func(num.Num) num.Num, slots ...slot) bool {
		return t.try(func(h *History) {
			for _, each := range slots {
				each.set(*h, withAmount(each.in(*h), amount(each.amountIn(*h))))
			}
		})
	}
	if least.Sign() > 0 && least.Cmp(ten) < 0 {
		set(usual.Mul, slots...)
	} else if unit := least.Div(usual); unit.Cmp(ten) >= 0 {
		set(func(amount num.Num) num.Num { return amount.Div(unit) }, slots...)
	}
	for _, each := range slots {
		old := each.amountIn(t.best)
		if isRound(old) {
			continue
		}
		differs := func(other slot) bool { return other.amountIn(t.best).Cmp(old) != 0 }
		equals := slices.DeleteFunc(slices.Clone(slots), differs)
		for _, size := range explain.Rounder(old.Abs()) {
			to := func(num.Num) num.Num { return size }
			if size.Cmp(old) == 0 || old.Sign() == 0 && size.Cmp(ten) < 0 {
				break
			} else if set(to, equals...) || len(equals) > 1 && set(to, each) {
				break
			}
		}
	}
}
