package host

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// mapped changes a copy of each text.
func mapped(texts []*text, change func(*text)) (changed []*text) {
	for _, t := range texts {
		t = t.clone()
		change(t)
		changed = append(changed, t)
	}
	return changed
}

// chosen keeps the texts that can go with some choices, and adds those.
func chosen(texts []*text, choices ...choice) []*text {
	texts = slices.DeleteFunc(slices.Clone(texts), func(t *text) bool { return !agree(t.choices, choices) })
	return mapped(texts, func(t *text) { t.choices = append(t.choices, choices...) })
}

// joined gives each text of one list followed by each of another, which is used at a place.
func joined(starts, ends []*text, use source.Span) (all []*text) {
	for _, start := range starts {
		for _, end := range ends {
			if !agree(start.choices, end.choices) {
				continue
			}
			t := start.clone()
			if len(t.bytes) > 0 && len(end.bytes) > 0 && end.origins[0].Start < t.origins[len(t.origins)-1].End {
				end = end.clone()
				end.moveTo(use)
			}
			switch {
			case start.isUnset:
				t.isUnset, t.refusal = false, unread(
					use,
					"this is added to a variable that may have no text yet: give it one",
				)
			case len(t.bytes)+len(end.bytes) > script.MaxFileSize:
				t.refusal = unread(
					use,
					"this script has more than %d bytes, which is the limit: split it",
					script.MaxFileSize,
				)
			case !meetPlainly(start, end):
				t.refusal = unread(use, "a trimmed text is joined to another here, so their lines may run together: "+
					"put a line break between them")
				fallthrough
			default:
				t.join(end, 0, len(end.bytes))
			}
			if len(end.bytes) > 0 {
				t.isTidied = end.isTidied
			}
			t.refusal, t.isFormatted, t.isNumber = cmp.Or(t.refusal, end.refusal), t.isFormatted ||
				end.isFormatted, false
			t.choices, t.from = append(t.choices, end.choices...), append(t.from, end.from...)
			all = append(all, t)
		}
	}
	return bounded(all)
}

// meetPlainly is false if it matters what a trim has taken from the place where two texts meet.
func meetPlainly(start, end *text) bool {
	if len(start.bytes) == 0 || len(end.bytes) == 0 || !start.isTidied && !end.isTidied {
		return true
	}
	return !start.isTidied && bytes.HasSuffix(bytes.TrimRight(start.bytes, " \t"), []byte("\n")) ||
		!end.isTidied && end.bytes[0] == '\n'
}

// bounded refuses too many texts, and keeps only the longest.
func bounded(texts []*text) []*text {
	if len(texts) <= maxWays {
		return texts
	}
	longest := slices.MaxFunc(texts, func(a, b *text) int { return len(a.bytes) - len(b.bytes) }).clone()
	longest.refusal, longest.choices = tooManyTexts(source.Span{}), nil
	for _, t := range texts {
		longest.from = append(longest.from, t.from...)
	}
	slices.Sort(longest.from)
	longest.from = slices.Compact(longest.from)
	return []*text{longest}
}

func tooManyTexts(at source.Span) *source.Diagnostic {
	return unread(at, "the code chooses among more than %d texts for this script: "+
		"split it into several, or use Numscript variables for what varies", MaxVariants)
}

// distinct leaves out the texts that repeat an earlier one.
func distinct(texts []*text) (kept []*text) {
	sameHole := func(a, b hole) bool { return a.identity() == b.identity() }
	for _, t := range texts {
		at := slices.IndexFunc(kept, func(other *text) bool {
			return bytes.Equal(t.bytes, other.bytes) && slices.EqualFunc(t.holes, other.holes, sameHole)
		})
		if at < 0 {
			kept = append(kept, t.clone())
			continue
		}
		kept[at].from = append(kept[at].from, t.from...)
		// What the two have in common is still true.
		kept[at].choices = slices.DeleteFunc(slices.Clone(kept[at].choices), func(c choice) bool {
			return !slices.Contains(t.choices, c)
		})
	}
	return kept
}
