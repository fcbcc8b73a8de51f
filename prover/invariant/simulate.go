package invariant

import (
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// maxRuns bounds the simulation for one step.
const maxRuns = 1500

// simulation runs the scripts from the empty ledger on the variables of their seeded runs. Those name
// ids and assets alike, so one script's money is the next one's to spend. It only proposes histories.
type simulation struct {
	Ledger
	reaches []func() reach
}

func newSimulation(ledger Ledger) *simulation {
	s := &simulation{Ledger: ledger}
	for _, script := range ledger.Scripts {
		s.reaches = append(s.reaches, sync.OnceValue(func() reach { return reachOf(script) }))
	}
	return s
}

// move is one transaction.
type move struct {
	script int
	*search.Trial
}

// run gives a script the variables of an input, and its metadata where the past wrote none.
func (s *simulation) run(past []move, script int, given replay.Input) move {
	var input replay.Input
	if len(past) > 0 {
		input = past[len(past)-1].Input.After(past[len(past)-1].Outcomes[0])
	}
	input.Variables, input.StandIns, input.Runtime = given.Variables, given.StandIns, given.Runtime
	input.Metadata = WithRows(input, s.Scripts[script].Sample(0).Input.Metadata)
	return move{script, s.Scripts[script].Run(input)}
}

// WithRows gives an input's metadata, with some rows where it has none.
func WithRows(input replay.Input, rows numscript.AccountsMetadata) numscript.AccountsMetadata {
	for _, row := range rows {
		if _, present := input.Meta(replay.Account{Name: row.Account, Scope: row.Scope}, row.Key); !present {
			input.Metadata = append(slices.Clip(input.Metadata), row)
		}
	}
	return input.Metadata
}

// histories gives those whose last transaction meets a goal, shortest first. It goes through
// the pasts that plain variables make, and varies each one that the last script can follow.
func (s *simulation) histories(ctx context.Context, of *claim, last int, goal kernel.Goal, yield func([]move) bool) {
	seen, meets := map[string]bool{}, s.Scripts[last].Meeting(goal)
	leads := sync.OnceValue(func() []lead {
		return slices.DeleteFunc(s.leadsTo(ctx, last), func(l lead) bool { return of.leavesOut(s.Scripts[l.script]) })
	})
	runs := 0
	run := func(past []move, script int, given replay.Input) []move {
		runs++
		if m := s.run(past, script, given); m.Succeeds() && (script == last || s.Scripts[script].Admits()(m.Trial)) {
			return append(slices.Clip(past), m)
		}
		return nil
	}
	goesOn := func(moves []move) bool {
		return ctx.Err() == nil && runs < maxRuns && (moves == nil || !meets(moves[len(moves)-1].Trial) || yield(moves))
	}
	for pasts := [][]move{nil}; len(pasts) > 0; pasts = pasts[1:] {
		past := pasts[0]
		var followed []move
		for i := 0; i < search.SampleCount && (i <= search.Funded+4 || past == nil); i++ {
			moves := run(past, last, s.Scripts[last].Sample(i).Input)
			if !goesOn(moves) {
				return
			} else if followed == nil {
				followed = moves
			}
		}
		for change := range s.changes(followed) {
			moves := followed[:change.from:change.from]
			for i := change.from; moves != nil && i < len(followed); i++ {
				moves = run(moves, followed[i].script, change.of(followed[i].Input))
			}
			if !goesOn(moves) {
				return
			}
		}
		for _, l := range leads() {
			// The samples after the plain ones give each amount a size of its own.
			for _, sample := range []int{0, search.Funded + 1} {
				if len(past)+l.distance >= MaxHistory || len(pasts) > maxRuns/16 {
					break
				} else if moves := run(past, l.script, s.Scripts[l.script].Sample(sample).Input); moves != nil {
					m := moves[len(past)]
					if key := ledgerKey(m.Input.After(m.Outcomes[0])); !seen[key] {
						seen[key], pasts = true, append(pasts, moves)
					}
					if len(s.Scripts[l.script].Amounts()) < 2 {
						break
					}
				}
			}
		}
	}
}

func ledgerKey(ledger replay.Input) string {
	var rows []string
	for _, row := range ledger.Balances {
		if row.Amount.Sign() != 0 {
			rows = append(rows, row.Account+" "+row.Asset+" "+row.Amount.String())
		}
	}
	for _, row := range ledger.Metadata {
		rows = append(rows, row.Account+" "+row.Key+" "+row.Value)
	}
	slices.Sort(rows)
	return strings.Join(rows, "\n")
}

// change gives some variables other values, from one transaction on.
type change struct {
	from int
	// name is empty for every variable.
	name  string
	value func(string) string
}

func (c change) of(input replay.Input) replay.Input {
	input.Variables = maps.Clone(input.Variables)
	for name, value := range input.Variables {
		if c.name == "" || c.name == name {
			input.Variables[name] = c.value(value)
		}
	}
	return input
}

// changes lists the small ones to a history, the latest first: another id, account, asset or amount.
func (s *simulation) changes(moves []move) iter.Seq[change] {
	return func(yield func(change) bool) {
		for from, m := range slices.Backward(moves) {
			session := s.Scripts[m.script]
			otherAsset := strings.NewReplacer("USD/2", "EUR/2", "EUR/2", "USD/2").Replace
			changes := []change{{from, "", otherAsset}}
			add := func(name string, values ...string) {
				for _, value := range values {
					changes = append(changes, change{from, name, func(string) string { return value }})
				}
			}
			for _, input := range session.Inputs {
				switch given := m.Input.Variables[input.Name]; {
				case slices.Contains(session.Spec.Interpolated, input.Name):
					add(input.Name, strings.TrimSuffix(given, "1")+"2")
				case input.Type == script.TypeAccount:
					add(input.Name, "world", given+"2")
					for _, row := range m.Input.Balances {
						add(input.Name, row.Account)
					}
				case input.Type == script.TypeMonetary || input.Type == script.TypeNumber:
					asset := given[:strings.IndexByte(given, ' ')+1]
					add(input.Name, asset+"10", asset+"1000")
					if asset != "" {
						add(input.Name, otherAsset(given))
					}
				}
			}
			for _, each := range changes {
				if !yield(each) {
					return
				}
			}
		}
	}
}

// simulate gives a counterexample to a step with its history, or else a pending result.
func (in *induction) simulate(ctx context.Context, s *step) (result prover.Result) {
	session, property := in.Scripts[s.script].Session, in.system.Step(s.of.Name, nil)
	attempts := 3
	in.simulation.histories(ctx, s.of, s.script, kernel.GoalOf(property), func(moves []move) bool {
		last := moves[len(moves)-1]
		var scripts []int
		var calls []replay.Input
		for _, m := range moves {
			call := replay.Input{Variables: m.Input.Variables, Runtime: m.Input.Runtime, Metadata: in.Scripts[m.script].Sample(0).Input.Metadata}
			scripts, calls = append(scripts, m.script), append(calls, call)
		}
		h := in.historyOf(scripts, s.of)
		if trial := h.Replay(calls); h.Meeting(kernel.GoalOf(h.property))(trial) && session.Confirm(last.Trial).Fault == "" {
			result = prover.Conclude(ctx, session, property, search.Answer{Trial: last.Trial}, h.example(ctx, trial))
			in.rememberHistory(ctx, s, result)
		}
		attempts--
		return result.Example == nil && attempts > 0
	})
	return result
}
