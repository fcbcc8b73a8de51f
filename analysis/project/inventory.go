package project

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Status says what became of a script.
type Status string

// The statuses. Skipped is the user's word that the script never reaches the ledger.
const (
	Read    Status = "read"
	Unread  Status = "unread"
	Skipped Status = "skipped"
)

// Entry is one script of an inventory.
type Entry struct {
	// Name is the script's own, with its file's before it if another has that name too.
	Name   string
	Status Status
	// Span is in the real file, and Reason says why the script is not read.
	Span   source.Span
	Reason string
	// Texts has one for each variant. It is empty for the entry that stands for what a file's errors may hide.
	Texts  []Script
	Holder *Holder
}

// ScriptID is the same for a script wherever it is met, under whatever name.
type ScriptID struct{ path, name string }

// ID has no name for what a file's errors may hide.
func (e *Entry) ID() ScriptID {
	if e.Texts == nil {
		return ScriptID{path: e.Holder.absolute}
	}
	return ScriptID{e.Holder.absolute, e.Texts[0].Name}
}

// Digest changes with any variant of a script, but not with its layout or comments.
// For a script that is not read, it goes by the code that makes it.
func Digest(texts []Script) string {
	sum := sha256.New()
	for _, text := range texts {
		words := strings.Fields(text.Span.Text())
		if text.found != nil && text.found.Code != "" {
			words = []string{text.found.Code}
		} else if text.File != nil {
			lexemes, _ := script.Lexemes(text.File)
			words = make([]string, len(lexemes))
			for i, lexeme := range lexemes {
				words[i] = lexeme.Text()
			}
		}
		fmt.Fprintf(sum, "%q", words)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Inventory lists each script that may reach the ledger, and those that the user says do not.
func (l *Ledger) Inventory() []*Entry {
	l.listing.Do(func() {
		for _, h := range l.members {
			l.inventory = append(l.inventory, l.entriesOf(h)...)
		}
		for _, h := range l.strays {
			for _, e := range l.entriesOf(h) {
				if fault, isBroken := h.scan().faults[e.Name]; isBroken {
					e.Status, e.Span, e.Reason = Unread, fault.Span.Outer(), fault.Message
				}
				if e.Status != Read {
					l.inventory = append(l.inventory, e)
				}
			}
		}
		l.tellApart()
		for _, h := range l.excluded {
			l.inventory = append(l.inventory, h.excludedEntries()...)
		}
	})
	return l.inventory
}

// entriesOf takes nil for no ledger, which knows of no change in another file.
func (l *Ledger) entriesOf(h *Holder) []*Entry {
	if l == nil {
		return h.entries(h.Scripts)
	}
	return h.entries(l.changes.appliedTo(h.absolute, h.Scripts))
}

func (l *Ledger) tellApart() {
	count := map[string]int{}
	for _, e := range l.inventory {
		count[e.Name]++
	}
	for _, e := range l.inventory {
		// A template keeps the name that its callers use.
		if count[e.Name] > 1 && (!e.Holder.IsLedger || e.Holder != l.members[0]) {
			e.Name = l.LongName(e)
		}
	}
}

// LongName spells a script as a `script` line at the top of the project would.
func (l *Ledger) LongName(e *Entry) string {
	path, _ := relativeTo(l.root, e.Holder.Path)
	if len(e.Texts) == 0 || e.Texts[0].IsLone {
		return path
	}
	return path + "#" + e.Texts[0].Name
}

func (h *Holder) entries(scripts []Script) (entries []*Entry) {
	errors, isExplained := source.Errors(h.Problems), false
	for _, each := range scripts {
		if each.Variant.Index > 0 {
			last := entries[len(entries)-1]
			last.Texts = append(last.Texts, each)
			continue
		}
		e := &Entry{Name: each.Name, Status: Read, Span: each.Span, Texts: []Script{each}, Holder: h}
		switch {
		case each.Skipped:
			e.Status, e.Reason = Skipped, "it is marked numprove:skip"
		case each.Unread != nil:
			e.Status, e.Span, e.Reason = Unread, each.Unread.Span.Outer(), each.Unread.Message
		case each.File == nil:
			after := slices.IndexFunc(errors, func(d source.Diagnostic) bool { return d.Span.Start >= each.NameSpan.Start })
			if e.Status, e.Reason, isExplained = Unread, "its file has errors", true; after >= 0 {
				e.Reason = errors[after].Message
			}
		}
		entries = append(entries, e)
	}
	if h.IsPartial() && !isExplained {
		entries = append(entries, &Entry{
			Name: filepath.Base(h.Path), Status: Unread, Span: errors[0].Span.Outer(), Reason: errors[0].Message, Holder: h,
		})
	}
	return entries
}

func (h *Holder) excludedEntries() []*Entry {
	entries := h.entries(h.Scripts)
	for _, e := range entries {
		e.Status, e.Reason = Skipped, ConfigName+" excludes its file"
	}
	return entries
}

// Whole shows that a claim was checked against every script that may reach a ledger.
// Nothing is guaranteed without one, and the zero Whole shows nothing.
type Whole struct{ isSealed bool }

// Holds is false for the zero Whole.
func (w Whole) Holds() bool { return w.isSealed }

// Whole holds if each script is skipped, or left out in the claim's own words, or else was read and checked.
// It takes nil for a ledger that was never listed. One that this package did not make has no root.
func (l *Ledger) Whole(isChecked, isLeftOut map[ScriptID]bool) Whole {
	if l == nil || l.IsExample || l.root == "" {
		return Whole{}
	}
	return Whole{!slices.ContainsFunc(l.Inventory(), func(e *Entry) bool {
		isCovered := e.Status == Read && isChecked[e.ID()] || isLeftOut[e.ID()]
		return e.Status != Skipped && (!isCovered || e.Holder.IsPartial())
	})}
}
