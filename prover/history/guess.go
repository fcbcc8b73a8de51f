package history

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// maxRuns bounds the guesses for one question.
const maxRuns = 1500

var (
	ten = num.Int(10)
	// Amounts start at usual, and at ample for a plan whose funds run out on the way.
	usual, ample = num.Int(100), num.Int(1_000_000)
	otherAsset   = strings.NewReplacer("USD/2", "EUR/2", "EUR/2", "USD/2").Replace
)

func (s *searcher) isSpent() bool { return s.runs >= maxRuns || s.ctx.Err() != nil }

// guess runs a plan with round amounts.
func (s *searcher) guess(p plan) *Found {
	for _, each := range p.steps {
		// A far-fetched history is worth showing only if the solver finds that there is no other.
		isFarFetched := s.question.Ordinary && slices.ContainsFunc(each.links, link.isFarFetched)
		if isFarFetched || !s.scripts[each.script].Ready(s.ctx) {
			return nil
		}
	}
	names := s.namesFor(p.steps)
	found, isWhole := s.guessAt(p, names, usual)
	if found == nil && !isWhole {
		found, _ = s.guessAt(p, names, ample)
	}
	if found != nil || s.question.Ordinary || len(p.steps) == 1 {
		return found
	}
	differs := false
	for _, variables := range names {
		for variable, value := range variables {
			variables[variable], differs = otherAsset(value), differs || otherAsset(value) != value
		}
	}
	if differs {
		found, _ = s.guessAt(p, names, usual)
	}
	return found
}

// guessAt also reports whether each step before the last did what it is there for.
func (s *searcher) guessAt(p plan, names map[*step]map[string]string, size num.Num) (found *Found, isWhole bool) {
	h := History{Runtime: s.scripts[s.last.script].Usual()}
	for _, each := range p.steps {
		h.Metadata = append(h.Metadata, s.scripts[each.script].Sample(0).Input.Metadata...)
	}
	state, isWhole := h.Start(), true
	for _, each := range p.steps[:len(p.steps)-1] {
		call, outcome, serves := s.serving(state, h, each, names[each], size)
		if isWhole = isWhole && (serves || each.links == nil); outcome != nil {
			state.Apply(*outcome)
			h = h.Then(call)
		}
	}
	if h.Events == nil && len(p.steps) > 1 {
		return nil, isWhole
	}
	for variables := range s.lastCalls(names[s.last], size, state) {
		if s.isSpent() {
			break
		}
		call := Call{s.last.script, variables}
		if s.meets(s.run(state, h.Runtime, call)) {
			if found = s.confirm(s.tidy(h.Then(call))); found != nil {
				break
			}
		}
	}
	return found, isWhole
}

// serving gives the first call of a step that serves its links, or else the first that commits, or no outcome.
func (s *searcher) serving(
	state *State, h History, at *step, names map[string]string, size num.Num,
) (call Call, outcome *replay.Outcome, serves bool) {
	for variables := range s.sizings(at.script, names, descending(size)) {
		if s.isSpent() {
			break
		}
		trial := s.run(state, h.Runtime, Call{at.script, variables})
		if !s.admits(at.script, trial) {
			continue
		}
		serves = !slices.ContainsFunc(at.links, func(l link) bool { return !s.moves(trial, l.own) })
		if serves || outcome == nil {
			call, outcome = Call{at.script, variables}, &trial.Outcomes[0]
		}
		if serves {
			break
		}
	}
	return call, outcome, serves
}

// moves is false if a run should change the balance at a port, and does not.
func (s *searcher) moves(trial *search.Trial, p *port) bool {
	if p.direction() == 0 || p.account == nil || p.asset == nil {
		return true
	}
	ev := s.scripts[p.script].Evaluator(trial)
	account, asset := ev.Evaluate(p.account), ev.Evaluate(p.asset)
	before, after := trial.Change(replay.Holding{
		Account: replay.Account{Name: account.Name, Scope: account.Part},
		Asset:   replay.Asset{Name: asset.Name, Color: asset.Part},
	}, 0, 1)
	return after.Cmp(before) == p.direction()
}

// descending lists a size and its tenths, down to 10.
func descending(size num.Num) (sizes []num.Num) {
	for ; size.Cmp(ten) >= 0; size = size.Div(ten) {
		sizes = append(sizes, size)
	}
	return sizes
}

// amountsOf names the variables that are amounts.
func (l *Ledger) amountsOf(index int) (amounts []string) {
	s := l.scripts[index]
	for _, input := range s.Inputs {
		isID := slices.Contains(s.Spec.Interpolated, input.Name)
		if input.Type == script.TypeMonetary || input.Type == script.TypeNumber && !isID {
			amounts = append(amounts, input.Name)
		}
	}
	return amounts
}

// withAmount takes a monetary or a number as it is given.
func withAmount(value string, amount num.Num) string {
	return value[:strings.IndexByte(value, ' ')+1] + amount.String()
}

// sized gives one amount a size, and all the others another.
func sized(variables map[string]string, amounts []string, one string, size, others num.Num) map[string]string {
	variables = maps.Clone(variables)
	for _, each := range amounts {
		if variables[each] = withAmount(variables[each], others); each == one {
			variables[each] = withAmount(variables[each], size)
		}
	}
	return variables
}

// sizings gives all amounts each of some sizes, and then each amount that size and the others a tenth.
func (s *searcher) sizings(script int, names map[string]string, sizes []num.Num) iter.Seq[map[string]string] {
	amounts := s.amountsOf(script)
	return func(yield func(map[string]string) bool) {
		for _, size := range sizes {
			if !yield(sized(names, amounts, "", size, size)) || amounts == nil {
				return
			}
			for _, one := range amounts {
				if len(amounts) > 1 && !yield(sized(names, amounts, one, size, size.Div(ten))) {
					return
				}
			}
		}
	}
}

// lastCalls gives the variables that are tried for the last call, the plainest first.
func (s *searcher) lastCalls(names map[string]string, size num.Num, state *State) iter.Seq[map[string]string] {
	last, amounts := s.scripts[s.last.script], s.amountsOf(s.last.script)
	return func(yield func(map[string]string) bool) {
		for variables := range s.sizings(s.last.script, names, append(descending(size), size.Mul(ten))) {
			if !yield(variables) {
				return
			}
		}
		for _, one := range amounts {
			for _, others := range []num.Num{ten, usual} {
				if !yield(sized(names, amounts, one, num.Num{}, others)) {
					return
				}
			}
		}
		if s.question.Ordinary {
			return
		}
		for _, variables := range otherNames(last, sized(names, amounts, "", usual, usual), state) {
			if !yield(variables) {
				return
			}
		}
		// The samples know the script's own numbers, but not the names of the calls before it.
		samples := search.SampleCount
		if state.Input().Balances != nil {
			samples = 2 * (search.Funded + 1)
		}
		for i := search.Funded + 1; i < samples && yield(last.Sample(i).Input.Variables); i++ {
		}
	}
}

// otherNames lists the small changes to a call: another id, account or asset.
func otherNames(s Script, variables map[string]string, state *State) (others []map[string]string) {
	add := func(variable, value string) {
		if value != variables[variable] {
			other := maps.Clone(variables)
			other[variable], others = value, append(others, other)
		}
	}
	inOtherAsset := map[string]string{}
	for _, input := range s.Inputs {
		given := variables[input.Name]
		inOtherAsset[input.Name] = otherAsset(given)
		switch {
		case slices.Contains(s.Spec.Interpolated, input.Name):
			add(input.Name, strings.TrimSuffix(given, "1")+"2")
		case input.Type == script.TypeAccount:
			add(input.Name, "world")
			add(input.Name, given+"2")
			for _, row := range state.Input().Balances {
				add(input.Name, row.Account)
			}
		default:
			add(input.Name, otherAsset(given))
		}
	}
	return append(others, inOtherAsset)
}
