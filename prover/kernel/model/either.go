package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// Either is the run a where a condition holds, and b where it does not. They are
// runs of one script from one start. Whatever they write alike stays as it is,
// so runtimes that agree cost no more than one.
func Either(condition *term.Term, a, b *Run) *Run {
	pick := func(x, y *term.Term) *term.Term { return term.If(condition, x, y) }
	sides := [2]*term.Term{condition, term.Not(condition)}
	r := &Run{
		Before: a.Before, Variables: map[string]Value{}, MetaReads: maps.Clone(b.MetaReads), chart: cmp.Or(a.chart, b.chart),
		Success: eitherSuccess(condition, a, b), OffChart: pick(a.OffChart, b.OffChart), defaults: pick(a.defaults, b.defaults),
		Loose: a.Loose || b.Loose, lawless: pick(a.lawless, b.lawless),
		Sent: a.Sent.either(pick, b.Sent), Received: a.Received.either(pick, b.Received), Net: a.Net.either(pick, b.Net),
		clauses: map[script.Node]Clause{}, emptyShares: map[*script.Clause]*term.Term{},
		// These say nothing that is false of the other run, or only weaken what follows from them.
		Facts: union(a.Facts, b.Facts, func(t *term.Term) term.ID { return t.ID() }),
		saves: union(a.saves, b.saves, Holding.Key),
		Pulls: union(a.Pulls, b.Pulls, func(p Pull) term.ID { return term.Key(append(p.Terms(), p.overdraft, p.Unbounded)...) }),
	}
	maps.Copy(r.MetaReads, a.MetaReads)
	for name, value := range a.Variables {
		r.Variables[name] = Choose(condition, value, b.Variables[name])
	}
	r.Failures = either(a.Failures, b.Failures, sides, func(f *Failure) **term.Term { return &f.Condition }, term.False,
		func(x, y Failure) bool { return x.Kind == y.Kind && x.Span == y.Span })
	r.Postings = either(a.Postings, b.Postings, sides, func(p *Posting) **term.Term { return &p.Amount }, term.Zero,
		func(x, y Posting) bool {
			return x.From.Key() == y.From.Key() && x.To.Is(y.To) && x.Statement == y.Statement
		})
	r.parties = either(a.parties, b.parties, sides, func(p *Party) **term.Term { return &p.When }, term.False,
		func(x, y Party) bool { return x.Account.Is(y.Account) })
	r.Faults = either(a.Faults, b.Faults, sides, func(f *Fault) **term.Term { return &f.When }, term.False, func(Fault, Fault) bool { return false })
	writes := func(x, y []MetaWrite) []MetaWrite {
		return either(x, y, sides, func(w *MetaWrite) **term.Term { return &w.Condition }, term.False,
			func(x, y MetaWrite) bool {
				return x.Text.Is(y.Text) && slices.EqualFunc(x.Place, y.Place, (*term.Term).Is)
			})
	}
	r.TxMeta, r.AccountMeta = writes(a.TxMeta, b.TxMeta), writes(a.AccountMeta, b.AccountMeta)
	for i, run := range []*Run{a, b} {
		for node, clause := range run.clauses {
			if other, both := r.clauses[node]; both {
				clause = Clause{Holding{Choose(condition, other.Account, clause.Account), Choose(condition, other.Asset, clause.Asset)}, pick(a.clauses[node].amount, clause.amount)}
			} else {
				clause.amount = term.When(sides[i], clause.amount)
			}
			r.clauses[node] = clause
		}
		for share := range run.emptyShares {
			r.emptyShares[share] = pick(cmp.Or(a.emptyShares[share], term.False), cmp.Or(b.emptyShares[share], term.False))
		}
	}
	return r
}

// eitherSuccess states once the checks that both runs must pass.
func eitherSuccess(condition *term.Term, a, b *Run) *term.Term {
	checksOf := func(r *Run) []*term.Term {
		if r.Success.Op() == term.OpSealed {
			return r.Success.Arg(0).CopyArgs()
		}
		return []*term.Term{r.Success}
	}
	count := map[term.ID]int{}
	for _, check := range slices.Concat(checksOf(a), checksOf(b)) {
		count[check.ID()]++
	}
	those := func(r *Run, times int) *term.Term {
		isOther := func(check *term.Term) bool { return count[check.ID()] != times }
		return term.And(slices.DeleteFunc(slices.Clone(checksOf(r)), isOther)...)
	}
	return term.Seal(term.And(those(a, 2), term.Implies(condition, those(a, 1)), term.Or(condition, those(b, 1))))
}

// union keeps the first item of each key.
func union[T any, K comparable](a, b []T, key func(T) K) []T {
	seen := make(map[K]bool, len(a))
	return slices.DeleteFunc(slices.Concat(a, b), func(item T) bool {
		k := key(item)
		again := seen[k]
		seen[k] = true
		return again
	})
}

// either pairs two lists off if they are alike but for one term of each item.
// Otherwise it keeps both in their order, each with none where it does not apply.
func either[T any](a, b []T, sides [2]*term.Term, field func(*T) **term.Term, none *term.Term, alike func(x, y T) bool) []T {
	if slices.EqualFunc(a, b, alike) {
		a = slices.Clone(a)
		for i := range a {
			*field(&a[i]) = term.If(sides[0], *field(&a[i]), *field(&b[i]))
		}
		return a
	}
	both := slices.Concat(a, b)
	for i := range both {
		side := sides[0]
		if i >= len(a) {
			side = sides[1]
		}
		*field(&both[i]) = term.If(side, *field(&both[i]), none)
	}
	return both
}

// either takes settled tallies.
func (t Tally) either(pick func(a, b *term.Term) *term.Term, other Tally) (merged Tally) {
	amount := func(t Tally, h Holding) *term.Term {
		if at, known := t.index[h.Key()]; known {
			return t.Entries[at].Amounts[0]
		}
		return term.Zero
	}
	for _, entry := range union(t.Entries, other.Entries, TallyEntry.Key) {
		merged.add(entry.Holding, pick(amount(t, entry.Holding), amount(other, entry.Holding)))
	}
	return merged
}
