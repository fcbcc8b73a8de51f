package smt

import (
	"iter"
	"slices"
	"strings"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/solver"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Namer suggests what to call an unknown text, best first.
type Namer func(unknown *term.Term) []string

// realizer looks for real strings that behave as the solver's identities do.
type realizer struct {
	formula *term.Term
	namer   Namer
	values  map[term.ID]term.Value
	// fixed puts those values into a term.
	fixed term.Substitution
	// observations are the Matches and Read terms about each text.
	observations map[term.ID][]*term.Term
	literals     map[string]bool
}

// Realize turns a satisfying answer into inputs on which the formula evaluates
// to true. It gives nil if no real strings were found to fit.
func (p *Problem) Realize(answer solver.Answer, namer Namer) *term.Model {
	r := realizer{
		formula: p.formula, namer: namer, values: map[term.ID]term.Value{}, fixed: term.Substitution{},
		observations: map[term.ID][]*term.Term{}, literals: map[string]bool{},
	}
	var holding []*term.Term
	for i, t := range p.asked {
		if answer.Values[i] != nil {
			r.values[t.ID()] = term.Value{Num: num.FromRat(answer.Values[i])}
		}
		r.fixed[t.ID()] = term.Const(t.Sort(), r.values[t.ID()])
		if t.Op() == term.OpMatches || t.Op() == term.OpRead {
			r.observations[t.Arg(0).ID()] = append(r.observations[t.Arg(0).ID()], t)
		} else if isEquation(t) && r.values[t.ID()].IsTrue() {
			holding = append(holding, t)
		}
	}
	var texts []*term.Term
	term.Visit(func(t *term.Term) bool {
		if t.IsConst() {
			r.literals[t.Value().Text] = true
			for segment := range strings.SplitSeq(t.Value().Text, ":") {
				r.literals[segment] = true
			}
		} else if t.Sort() == term.Text && (t.Op() == term.OpUnknown || t.Op() == term.OpRead) {
			texts = append(texts, t)
		}
		return true
	}, append([]*term.Term{p.formula}, p.asked...)...)

	for solution := range solveWords(r.equations(holding, texts)) {
		if model := r.try(solution, texts); model != nil {
			return model
		}
	}
	return nil
}

// Excluded is a formula that rules out how an answer relates its texts.
func (p *Problem) Excluded(answer solver.Answer) *term.Term {
	var chosen []*term.Term
	for i, t := range p.asked {
		if (isEquation(t) || t.Op() == term.OpMatches) && answer.Values[i] != nil {
			chosen = append(chosen, term.Eq(t, term.Boolean(answer.Values[i].Sign() != 0)))
		}
	}
	return term.Not(term.And(chosen...))
}

func (r *realizer) equations(holding, texts []*term.Term) (equations []wordEquation) {
	add := func(a, b *term.Term) { equations = append(equations, wordEquation{r.word(a), r.word(b)}) }
	settled := map[term.ID]bool{}
	for _, f := range group(holding) {
		hasShape := slices.ContainsFunc(f.texts, func(t *term.Term) bool { return t.Op() != term.OpUnknown })
		for _, text := range f.texts {
			add(f.texts[0], text)
			settled[text.ID()] = hasShape || text != f.texts[0]
		}
	}
	spelled := map[term.ID]bool{}
	for _, text := range texts {
		if settled[text.ID()] {
			continue
		}
		// Texts that must differ can still be read as one value.
		for variant := range texts {
			spelling := r.spellReading(text, variant)
			if spelling == nil {
				break
			}
			taken := spelled[spelling.ID()] || spelling.IsConst() && r.literals[spelling.Value().Text]
			if !taken || variant == len(texts)-1 {
				spelled[spelling.ID()] = true
				add(text, spelling)
				break
			}
		}
	}
	return equations
}

// spellReading writes the text that the solver read a value from, if it did.
func (r *realizer) spellReading(text *term.Term, variant int) *term.Term {
	holds := func(t *term.Term) bool { return r.values[t.ID()].IsTrue() }
	read := func(reading term.Reading) num.Num { return r.values[term.Read(reading, text).ID()].Num }
	is := func(language *lang.Language) bool { return holds(term.Matches(text, language)) }
	// denied is 1 if the text must not be in a language, and else 0.
	denied := func(language *lang.Language) int {
		if r.wasAsked(term.Matches(text, language)) && !is(language) {
			return 1
		}
		return 0
	}
	colored := func() *term.Term {
		return term.Concat(term.Read(term.AssetOf, text), term.Literal("_"), term.Read(term.ColorOf, text))
	}
	padded := func(n num.Num) string {
		return strings.Repeat("-", max(0, -n.Sign())) + strings.Repeat("0", variant) + n.Abs().String()
	}
	switch {
	case holds(term.Read(term.IsPortion, text)):
		portion := read(term.AsPortion)
		if variant == 0 {
			return term.Literal(portion.PortionText())
		}
		scale := portion.Denominator().Mul(num.Int(int64(variant)))
		return term.Literal(portion.Mul(scale).String() + "/" + scale.String())
	case r.wasAsked(term.Read(term.AsNumber, text)) && is(lang.JSONIntegers()):
		return term.Literal(strings.Repeat(" ", variant+denied(lang.Numbers())) + read(term.AsNumber).String())
	case r.wasAsked(term.Read(term.AsNumber, text)) && is(lang.Numbers()):
		variant += denied(lang.JSONIntegers())
		return term.Literal(padded(read(term.AsNumber)))
	case is(lang.Monetaries()), is(lang.StoredMonetaries()) && denied(lang.Monetaries()) == 0:
		return term.Concat(term.Read(term.AssetOf, text), term.Literal(" "+padded(read(term.AmountOf))))
	case is(lang.StoredMonetaries()):
		return term.Concat(colored(), term.Literal(" "+padded(read(term.AmountOf))))
	case is(lang.StoredAssets()) && denied(lang.Assets()) > 0:
		return colored()
	}
	return nil
}

func (r *realizer) wasAsked(t *term.Term) bool {
	_, ok := r.values[t.ID()]
	return ok
}

func (r *realizer) word(text *term.Term) word {
	var w word
	for _, piece := range text.Pieces() {
		switch piece.Op() {
		case term.OpConst:
			w = append(w, symbolsOf(piece.Value().Text)...)
		case term.OpRender:
			w = append(w, symbolsOf(r.fixed.Apply(piece).Value().Text)...)
		default:
			w = append(w, symbol{unknown: piece})
		}
	}
	return w
}

// try names what a solution leaves free, and checks the formula on the result.
func (r *realizer) try(solution wordSolution, texts []*term.Term) *term.Model {
	aliases := map[term.ID][]*term.Term{}
	for _, text := range texts {
		if w := solution.expand(word{{unknown: text}}); len(w) == 1 && w[0].unknown != nil {
			aliases[w[0].unknown.ID()] = append(aliases[w[0].unknown.ID()], text)
		}
	}
	names, taken := map[term.ID]string{}, map[string]bool{}
	model := &term.Model{}
	inputs := model.Filling(func(unknown *term.Term, _ []term.Value) term.Value {
		if unknown.Sort() != term.Text {
			return r.values[unknown.ID()]
		}
		var text strings.Builder
		for _, s := range solution.expand(word{{unknown: unknown}}) {
			if s.unknown != nil {
				if _, named := names[s.unknown.ID()]; !named {
					names[s.unknown.ID()] = r.name(append(aliases[s.unknown.ID()], s.unknown), taken)
				}
				s.text = names[s.unknown.ID()]
			}
			text.WriteString(s.text)
		}
		return term.Value{Text: term.ColorFirst(text.String())}
	})
	if !r.formula.Evaluate(inputs).IsTrue() {
		return nil
	}
	return model
}

// name picks an unused string that fits all that is known of some equal texts.
func (r *realizer) name(equals []*term.Term, taken map[string]bool) string {
	language := lang.Anything()
	narrow := func(other *lang.Language, inside bool) {
		if in, out, ok := language.Split(other); ok && inside {
			language = in
		} else if ok {
			language = out
		}
	}
	var suggestions [][]string
	for _, text := range equals {
		suggestions = append(suggestions, r.namer(text))
		narrow(text.Language(), true)
		for _, observation := range r.observations[text.ID()] {
			if observation.Op() == term.OpMatches {
				narrow(observation.Language(), r.values[observation.ID()].IsTrue())
			}
		}
	}
	slices.SortFunc(suggestions, slices.Compare)
	for name := range candidates(slices.Concat(suggestions...), language, len(taken)+len(r.literals)+2) {
		if language.Has(name) && !taken[name] && !r.literals[name] {
			taken[name] = true
			return name
		}
	}
	return ""
}

func candidates(suggestions []string, language *lang.Language, enough int) iter.Seq[string] {
	return func(yield func(string) bool) {
		// The endings keep a suggestion recognisable where it must hold a colon or be invalid.
		for _, ending := range []string{"", "2", "3", ":x", "!"} {
			for _, suggestion := range suggestions {
				if !yield(suggestion + ending) {
					return
				}
			}
		}
		words, _ := language.Words(enough)
		for _, word := range words {
			if !yield(word) {
				return
			}
		}
	}
}
