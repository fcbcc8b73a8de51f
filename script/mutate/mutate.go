// Package mutate makes small changes to the text of a script, such as a slip of the hand might.
package mutate

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Limit bounds the mutants of one script.
const Limit = 1000

// Kind is a stable name for a sort of change.
type Kind string

// The kinds.
const (
	Account   Kind = "account"
	Direction Kind = "direction"
	Order     Kind = "order"
	Share     Kind = "share"
	Cap       Kind = "cap"
	Amount    Kind = "amount"
	Overdraft Kind = "overdraft"
	Kept      Kind = "kept"
	Statement Kind = "statement"
)

// Mutant is one change to a script.
type Mutant struct {
	source.Edit
	Kind Kind
	// Title says what was done, as in "remove the cap".
	Title string
}

// All gives the mutants of a script that has no errors, in source order, no two
// with the same text. It is false if there are more than Limit.
func All(s *script.Script) ([]Mutant, bool) {
	m := mutator{accounts: accountsOf(s), seen: map[source.Edit]bool{}}
	for _, statement := range s.Statements {
		script.Inspect(statement, m.visit)
		m.add(Statement, "drop the statement", replace(statement.Where(), ""))
	}
	if m.full() {
		return nil, false
	}
	slices.SortStableFunc(m.mutants, func(a, b Mutant) int { return a.Span.Start - b.Span.Start })
	return m.mutants, true
}

type mutator struct {
	// accounts are the spellings of the script's accounts.
	accounts []string
	mutants  []Mutant
	seen     map[source.Edit]bool
}

func (m *mutator) full() bool { return len(m.mutants) > Limit }

// add takes the edits that make one mutant.
func (m *mutator) add(kind Kind, title string, edits ...source.Edit) {
	if m.full() {
		return
	}
	edit := joined(edits)
	if least := trimmed(edit); edit.NewText != edit.Span.Text() && !m.seen[least] {
		m.seen[least] = true
		m.mutants = append(m.mutants, Mutant{edit, kind, title})
	}
}

func (m *mutator) change(kind Kind, span source.Span, text string) {
	m.add(kind, "change "+contrasted(span.Text(), " to ", text), replace(span, text))
}

func (m *mutator) swap(kind Kind, a, b source.Span) {
	m.add(kind, "swap "+contrasted(a.Text(), " and ", b.Text()), replace(a, b.Text()), replace(b, a.Text()))
}

func replace(span source.Span, text string) source.Edit {
	return source.Edit{Span: span, NewText: text}
}

// joined makes one edit of several that do not overlap, since a schema takes one at a time.
func joined(edits []source.Edit) source.Edit {
	slices.SortFunc(edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	whole := edits[0]
	for _, next := range edits[1:] {
		whole = replace(whole.Span.To(next.Span), whole.NewText+whole.Span.File.Text[whole.Span.End:next.Span.Start]+next.NewText)
	}
	return whole
}

// trimmed leaves out the bytes at both ends that an edit does not change.
func trimmed(edit source.Edit) source.Edit {
	span, text := edit.Span, edit.NewText
	for span.Start < span.End && text != "" && span.File.Text[span.Start] == text[0] {
		span.Start, text = span.Start+1, text[1:]
	}
	for span.Start < span.End && text != "" && span.File.Text[span.End-1] == text[len(text)-1] {
		span.End, text = span.End-1, text[:len(text)-1]
	}
	return replace(span, text)
}

// maxQuoted is how many characters of source text a title holds.
const maxQuoted = 40

// contrasted quotes two texts. If they are too long, it leaves out the segments that both start with.
func contrasted(a, between, b string) string {
	cut := 0
	for i := 0; max(len(a), len(b)) > maxQuoted && i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == ':' || a[i] == ' ' {
			cut = i
		}
	}
	if cut > 0 {
		a, b = "…"+a[cut:], "…"+b[cut:]
	}
	return quoted(a) + between + quoted(b)
}

func quoted(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxQuoted {
		runes = slices.Concat(runes[:maxQuoted/2], []rune("…"), runes[len(runes)-maxQuoted/2:])
	}
	return "`" + string(runes) + "`"
}
