package model

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/term"
)

// Tally adds up amounts by the way their holding is written. Holdings written
// differently may still be the same one, which lookups allow for.
type Tally struct {
	Entries []TallyEntry
	index   map[[4]term.ID]int
	// named has the entries of each account that is a constant, and open those of the others.
	named         map[[2]term.ID][]int
	open, changed []int
}

type TallyEntry struct {
	Holding
	Amounts    []*term.Term
	statements int
	isChanged  bool
}

func (t *Tally) add(h Holding, amount *term.Term) {
	if amount.Is(term.Zero) {
		return
	}
	at, known := t.index[h.Key()]
	if !known {
		if t.index == nil {
			t.index, t.named = map[[4]term.ID]int{}, map[[2]term.ID][]int{}
		}
		at = len(t.Entries)
		t.index[h.Key()] = at
		t.Entries = append(t.Entries, TallyEntry{Holding: h})
		if account, isConst := h.constAccount(); isConst {
			t.named[account] = append(t.named[account], at)
		} else {
			t.open = append(t.open, at)
		}
	}
	entry := &t.Entries[at]
	if !entry.isChanged {
		t.changed = append(t.changed, at)
	}
	entry.Amounts, entry.isChanged = append(entry.Amounts, amount), true
}

// settle sums each entry once, after which lookups change nothing.
func (t *Tally) settle() {
	for i, entry := range t.Entries {
		t.Entries[i].Amounts = []*term.Term{term.Add(entry.Amounts...)}
	}
}

// maxParts is how long a running sum may get.
const maxParts = 8

// sealLongSums keeps a running balance short, or n statements would cost n² terms. It goes by how many
// have changed the balance and not by how, so that two scripts that do the same get the same terms.
func (t *Tally) sealLongSums() {
	for _, at := range t.changed {
		entry := &t.Entries[at]
		if entry.statements, entry.isChanged = entry.statements+1, false; entry.statements%4 == 0 {
			entry.Amounts = []*term.Term{term.Seal(term.Add(entry.Amounts...))}
		}
	}
	t.changed = nil
}

// AccountSet says when an account is one of those that a total is about.
type AccountSet func(account Value) *term.Term

// Selection says which holdings a total is about.
type Selection struct {
	Account AccountSet
	// Asset is nil for all assets.
	Asset *Value
	// only is set when that is one holding.
	only *Holding
}

func Exactly(h Holding) Selection { return Selection{h.Account.Equals, &h.Asset, &h} }

func (s Selection) has(h Holding) *term.Term {
	account := s.Account(h.Account)
	if account == term.False || s.Asset == nil {
		return account
	}
	return term.And(account, s.Asset.Equals(h.Asset))
}

func (t *Tally) total(s Selection) *term.Term {
	parts := []*term.Term{term.Zero}
	count := func(entry TallyEntry) {
		if selected := s.has(entry.Holding); selected != term.False {
			parts = append(parts, term.When(selected, term.Add(entry.Amounts...)))
		}
	}
	if s.only != nil {
		if account, isConst := s.only.constAccount(); isConst {
			for _, at := range slices.Concat(t.named[account], t.open) {
				count(t.Entries[at])
			}
			return term.Add(parts...)
		}
	}
	for _, entry := range t.Entries {
		count(entry)
	}
	return term.Add(parts...)
}

func (t *Tally) move(from Holding, to Value, amount *term.Term) {
	t.add(from, term.Neg(amount))
	t.add(Holding{to, from.Asset}, amount)
}
