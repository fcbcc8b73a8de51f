package smt

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
)

// symbol is a separator, a run of text between separators, or an unknown that
// stands for one or more of those.
type symbol struct {
	text    string
	unknown *term.Term
}

func (s symbol) is(other symbol) bool {
	if s.unknown != nil && other.unknown != nil {
		return s.unknown.Is(other.unknown)
	}
	return s == other
}

type word []symbol

func symbolsOf(text string) word {
	var w word
	for text != "" {
		end := strings.IndexAny(text, ": ")
		if end < 0 {
			end = len(text)
		}
		end = max(end, 1)
		w, text = append(w, symbol{text: text[:end]}), text[end:]
	}
	return w
}

type wordEquation struct{ left, right word }

// wordSolution says what some unknowns stand for. The others are free.
type wordSolution map[term.ID]word

func (s wordSolution) expand(w word) word {
	var expanded word
	for _, each := range w {
		if each.unknown == nil {
			expanded = append(expanded, each)
		} else if value, bound := s[each.unknown.ID()]; bound {
			expanded = append(expanded, s.expand(value)...)
		} else {
			expanded = append(expanded, each)
		}
	}
	return expanded
}

// solveWords gives some solutions, by Nielsen's case split on the first symbols.
// The search is bounded: it only proposes, and the caller checks.
func solveWords(equations []wordEquation) iter.Seq[wordSolution] {
	return func(yield func(wordSolution) bool) {
		const maxSplits, maxSolutions, maxSteps = 8, 24, 20_000
		search := wordSearch{yield: yield, solutions: maxSolutions, steps: maxSteps}
		search.solve(equations, wordSolution{}, maxSplits)
	}
}

type wordSearch struct {
	yield            func(wordSolution) bool
	solutions, steps int
}

func (s *wordSearch) solve(equations []wordEquation, solution wordSolution, splits int) {
	s.steps--
	if s.steps < 0 || s.solutions == 0 || splits < 0 {
		return
	}
	if len(equations) == 0 {
		s.solutions--
		if !s.yield(solution) {
			s.solutions = 0
		}
		return
	}
	left, right := solution.expand(equations[0].left), solution.expand(equations[0].right)
	for len(left) > 0 && len(right) > 0 && left[0].is(right[0]) {
		left, right = left[1:], right[1:]
	}
	bind := func(unknown symbol, value word, splits int) {
		if unknown.unknown != nil && !slices.ContainsFunc(value, unknown.is) {
			extended := maps.Clone(solution)
			extended[unknown.unknown.ID()] = value
			s.solve(equations, extended, splits)
		}
	}
	switch {
	case len(left) == 0 && len(right) == 0:
		s.solve(equations[1:], solution, splits)
	case len(right) == 1 && right[0].unknown != nil:
		bind(right[0], left, splits)
	case len(left) == 1 && left[0].unknown != nil:
		bind(left[0], right, splits)
	case len(left) > 0 && len(right) > 0:
		a, b := left[0], right[0]
		if a.unknown == nil {
			a, b = b, a
		}
		rest := symbol{unknown: term.UnknownText("part "+strconv.Itoa(len(solution)), lang.Accounts())}
		bind(a, word{b}, splits-1)
		bind(a, word{b, {text: ":"}, rest}, splits-1)
		bind(b, word{a, {text: ":"}, rest}, splits-1)
	}
}
