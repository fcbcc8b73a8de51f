package model

import "github.com/numprove/numprove/prover/kernel/term"

// Tally adds up amounts by the way their holding is written. Holdings written
// differently may still be the same one, which lookups allow for.
type Tally struct {
	Entries []TallyEntry
	index   map[[4]term.ID]int
	// open are the entries whose holding is not constant.
	open []int
}

type TallyEntry struct {
	Holding
	Amounts []*term.Term
}

func (t *Tally) add(h Holding, amount *term.Term) {
	if amount.Is(term.Zero) {
		return
	}
	at, known := t.index[h.Key()]
	if !known {
		if t.index == nil {
			t.index = map[[4]term.ID]int{}
		}
		at = len(t.Entries)
		t.index[h.Key()] = at
		t.Entries = append(t.Entries, TallyEntry{Holding: h})
		if !h.isConst() {
			t.open = append(t.open, at)
		}
	}
	t.Entries[at].Amounts = append(t.Entries[at].Amounts, amount)
}

// settle sums each entry once, after which lookups change nothing.
func (t *Tally) settle() {
	for i, entry := range t.Entries {
		t.Entries[i].Amounts = []*term.Term{term.Add(entry.Amounts...)}
	}
}

// maxParts is how long a running sum may get.
const maxParts = 8

// sealLongSums keeps a running balance short, or n statements would cost n² terms.
func (t *Tally) sealLongSums() {
	for i, entry := range t.Entries {
		if len(entry.Amounts) > maxParts {
			t.Entries[i].Amounts = []*term.Term{term.Seal(term.Add(entry.Amounts...))}
		}
	}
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
	if s.only == nil || !s.only.isConst() {
		for _, entry := range t.Entries {
			count(entry)
		}
		return term.Add(parts...)
	}
	if at, known := t.index[s.only.Key()]; known {
		count(t.Entries[at])
	}
	for _, at := range t.open {
		count(t.Entries[at])
	}
	return term.Add(parts...)
}

func (t *Tally) move(from Holding, to Value, amount *term.Term) {
	t.add(from, term.Neg(amount))
	t.add(Holding{to, from.Asset}, amount)
}
