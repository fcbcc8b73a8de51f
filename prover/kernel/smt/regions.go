package smt

import (
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
)

// limitRegions states which combinations of patterns one text can match.
func (th *theory) limitRegions() {
	var texts []*term.Term
	patterns := map[term.ID][]*term.Term{}
	for _, observation := range th.observations {
		if text := observation.Arg(0); observation.Op() == term.OpMatches {
			if patterns[text.ID()] == nil {
				texts = append(texts, text)
			}
			patterns[text.ID()] = append(patterns[text.ID()], observation)
		}
	}
	for _, text := range texts {
		var possible []*term.Term
		for _, r := range regions(text.Language(), patterns[text.ID()]) {
			possible = append(possible, term.And(r.condition, spelledOut(text, r.language)))
		}
		th.add(term.Or(possible...))
	}
}

// region is the strings for which condition holds.
type region struct {
	language  *lang.Language
	condition *term.Term
}

func regions(whole *lang.Language, patterns []*term.Term) []region {
	found := []region{{whole, term.True}}
	for _, pattern := range patterns {
		var finer []region
		for _, r := range found {
			inside, outside, ok := r.language.Split(pattern.Language())
			if !ok || len(found) > maxRegions {
				finer = append(finer, r)
				continue
			}
			finer = append(finer,
				region{inside, term.And(r.condition, pattern)}, region{outside, term.And(r.condition, term.Not(pattern))})
		}
		found = slices.DeleteFunc(finer, func(r region) bool { return r.language.IsEmpty() })
	}
	return found
}

func spelledOut(text *term.Term, language *lang.Language) *term.Term {
	if !language.IsFinite() {
		return term.True
	}
	words, all := language.Words(maxSpelled)
	if !all {
		return term.True
	}
	choices := make([]*term.Term, len(words))
	for i, word := range words {
		choices[i] = term.Eq(text, term.Literal(word))
	}
	return term.Or(choices...)
}
