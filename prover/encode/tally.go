package encode

import "github.com/numprove/numprove/prover/term"

// tally adds up amounts by the way their holding is written. Holdings written
// differently may still be the same one, which lookups allow for.
type tally struct {
	entries []tallyEntry
	index   map[[4]term.ID]int
	// open are the entries whose holding is not constant.
	open []int
}

type tallyEntry struct {
	holding
	amounts []*term.Term
}

func (t *tally) add(h holding, amount *term.Term) {
	if amount.Is(term.Zero) {
		return
	}
	at, known := t.index[h.key()]
	if !known {
		if t.index == nil {
			t.index = map[[4]term.ID]int{}
		}
		at = len(t.entries)
		t.index[h.key()] = at
		t.entries = append(t.entries, tallyEntry{holding: h})
		if !h.isConst() {
			t.open = append(t.open, at)
		}
	}
	t.entries[at].amounts = append(t.entries[at].amounts, amount)
}

// settle sums each entry once, after which lookups change nothing.
func (t *tally) settle() {
	for i, entry := range t.entries {
		t.entries[i].amounts = []*term.Term{term.Add(entry.amounts...)}
	}
}

// maxParts is how long a running sum may get.
const maxParts = 8

// sealLongSums keeps a running balance short, or n statements would cost n² terms.
func (t *tally) sealLongSums() {
	for i, entry := range t.entries {
		if len(entry.amounts) > maxParts {
			t.entries[i].amounts = []*term.Term{term.Seal(term.Add(entry.amounts...))}
		}
	}
}

// accountSet says when an account is one of those that a total is about.
type accountSet func(account Value) *term.Term

// selection says which holdings a total is about.
type selection struct {
	account accountSet
	// asset is nil for all assets.
	asset *Value
	// only is set when that is one holding.
	only *holding
}

func exactly(h holding) selection { return selection{h.account.equals, &h.asset, &h} }

func (s selection) has(h holding) *term.Term {
	account := s.account(h.account)
	if account == term.False || s.asset == nil {
		return account
	}
	return term.And(account, s.asset.equals(h.asset))
}

func (t *tally) total(s selection) *term.Term {
	parts := []*term.Term{term.Zero}
	count := func(entry tallyEntry) {
		if selected := s.has(entry.holding); selected != term.False {
			parts = append(parts, term.When(selected, term.Add(entry.amounts...)))
		}
	}
	if s.only == nil || !s.only.isConst() {
		for _, entry := range t.entries {
			count(entry)
		}
		return term.Add(parts...)
	}
	if at, known := t.index[s.only.key()]; known {
		count(t.entries[at])
	}
	for _, at := range t.open {
		count(t.entries[at])
	}
	return term.Add(parts...)
}

func (t *tally) move(from holding, to Value, amount *term.Term) {
	t.add(from, term.Neg(amount))
	t.add(holding{to, from.asset}, amount)
}
