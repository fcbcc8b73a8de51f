package explain

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/prover/search/predict"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Mark is a statement that bears on the false part of a formula.
type Mark struct {
	source.Span
	// Script names the script of its step, if there are steps.
	Script string
}

// effect is what one statement did in a run, or tried to.
type effect struct {
	source.Span
	// statement is nil in IR.
	statement script.Statement
	movements []predict.Movement
	// held are the accounts of a save, or of a send that keeps all it takes, since neither has movements.
	held []replay.Account
}

// blame marks the statements that bear on the atoms, in the order that they ran.
// A lone one is responsible only if no other statement could have made up for
// it: money that is missing may be what another send took to the wrong account.
func (s explainer) blame(trial *search.Trial, outcomes []replay.Outcome, atoms []evaluate.Atom) (marks []Mark, responsible bool) {
	suspects := map[source.Span]bool{}
	// drawn are the accounts whose balances decide what a marked statement does, each with the earliest run in which one does.
	drawn := map[replay.Account]int{}
	for run, prediction := range slices.Backward(s.Predictions(trial)) {
		if trial.Skips(run) {
			continue
		}
		mark := func(span source.Span) {
			m := Mark{Span: span}
			if run < len(trial.Steps) {
				m.Script = cmp.Or(s.Spec.Steps[run].Script, props.Unhide(trial.Steps[run].Label))
			}
			if suspects[span] = true; !slices.Contains(marks, m) {
				marks = append(marks, m)
			}
		}
		asked := slices.DeleteFunc(slices.Clone(atoms), func(a evaluate.Atom) bool { return !a.Sees(run) })
		r := reading{Program: s.Programs[run], ev: s.Evaluator(trial), label: s.Steps[run].Label, run: run, drawn: drawn, used: map[*script.VarDecl]bool{}}
		r.useIn(atoms)
		effects, failure := r.effects(prediction.Movements()), outcomes[run].Failure
		bears := func(e effect) bool {
			return r.feeds(e) || slices.ContainsFunc(asked, func(a evaluate.Atom) bool { return e.bearsOn(a, trial) })
		}
		// A ledger's refusal of the whole run has no place, and any statement may have led to it.
		if failure != nil && failure.Span.File != nil {
			// A run that fails does nothing, so only the failure and its causes count.
			matters := slices.ContainsFunc(asked, isOutcome) || slices.ContainsFunc(effects, bears)
			place := s.statementAt(failure.Span)
			at := slices.IndexFunc(effects, func(e effect) bool { return e.Span == place })
			if matters {
				mark(place)
				r.useAt(place)
			}
			if matters && at >= 0 && failure.Kind == props.MissingFunds {
				r.drawOn(effects[at])
				// The funds may be missing because another send comes too late, or took them to the wrong account.
				for _, later := range effects[at:] {
					if later.isSend() {
						suspects[later.Span] = true
					}
				}
				effects, asked = effects[:at], slices.DeleteFunc(asked, func(a evaluate.Atom) bool { return !a.IsMoney() })
			} else {
				effects = nil
			}
		}
		for _, e := range slices.Backward(effects) {
			if bears(e) {
				mark(e.Span)
				if r.use(e.statement); e.takesWhatThereIs() {
					r.drawOn(e)
				}
			} else if (e.isSend() || e.held != nil) && (len(drawn) > 0 || slices.ContainsFunc(asked, evaluate.Atom.IsMoney)) {
				suspects[e.Span] = true
			}
		}
		// The variables got their values before the first statement.
		for _, decl := range slices.Backward(r.Script.Vars) {
			if r.used[decl] && decl.Origin != nil {
				r.use(decl.Origin)
				// It may be what reads the wrong account.
				if failure == nil {
					suspects[decl.Span] = true
				}
			}
		}
	}
	slices.Reverse(marks)
	return marks, len(marks) == 1 && len(suspects) == 1
}

func isOutcome(a evaluate.Atom) bool { return a.Op == props.Success || a.Op == props.Fails }

// reading is one run, as blame goes back through it.
type reading struct {
	*program.Program
	ev    *evaluate.Evaluator
	label string
	run   int
	drawn map[replay.Account]int
	// used are the variables that the false part or a marked statement needs.
	used map[*script.VarDecl]bool
}

// account evaluates one. It gives none if properties have no name for it.
func (r reading) account(e script.Expr) []replay.Account {
	name := r.Name(e)
	if name == nil {
		return nil
	}
	value := r.ev.Evaluate(props.InStep(name, r.label))
	return []replay.Account{{Name: value.Name, Scope: value.Part}}
}

// use notes the variables in a node, and the accounts whose balances it asks for.
func (r reading) use(node script.Node) {
	script.Inspect(node, func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Variable:
			r.used[node.Decl] = true
		case *script.Call:
			if node.Name == "balance" || node.Name == "overdraft" {
				r.draw(r.account(node.Args[0])...)
			}
		}
		return true
	})
}

func (r reading) useIn(atoms []evaluate.Atom) {
	for _, v := range kernel.VariablesOf(r.Script, r.label) {
		r.used[v.VarDecl] = slices.ContainsFunc(atoms, func(a evaluate.Atom) bool {
			return a.Variable != nil && a.Variable.Name == v.Name && a.Variable.Step == r.label
		})
	}
}

// useAt takes the place of a failure, which is a statement or lies in a declaration.
func (r reading) useAt(place source.Span) {
	for _, decl := range r.Script.Vars {
		r.used[decl] = r.used[decl] || decl.Start <= place.Start && place.Start < decl.End
	}
	for _, statement := range r.Script.Statements {
		if statement.Where() == place {
			r.use(statement)
		}
	}
}

// effects lists the statements in order.
func (r reading) effects(movements []predict.Movement) []effect {
	byStart := map[int]effect{}
	for _, statement := range r.Script.Statements {
		e := effect{Span: statement.Where(), statement: statement}
		switch statement := statement.(type) {
		case *script.Save:
			e.held = r.account(statement.Account)
		case *script.Send:
			script.Inspect(statement.Source, func(node script.Node) bool {
				if from, ok := node.(*script.FromAccount); ok && statement.IsGuard() {
					e.held = append(e.held, r.account(from.Account)...)
				}
				return true
			})
		}
		byStart[e.Start] = e
	}
	for _, m := range movements {
		e := byStart[m.Statement.Start]
		e.Span, e.movements = m.Statement, append(e.movements, m)
		byStart[m.Statement.Start] = e
	}
	return slices.SortedFunc(maps.Values(byStart), func(a, b effect) int { return a.Start - b.Start })
}

func (e effect) isSend() bool {
	_, isSend := e.statement.(*script.Send)
	return isSend || e.movements != nil
}

// bearsOn passes over assets and amounts, since the fault may be the wrong asset, or that nothing moved.
func (e effect) bearsOn(a evaluate.Atom, trial *search.Trial) bool {
	switch a.Op {
	case props.Success, props.Fails:
		// Any send could have refused the run.
		return e.isSend()
	case props.TxMeta, props.HasTxMeta:
		return e.sets("set_tx_meta", a.Key)
	case props.Meta, props.HasMeta, props.MetaAfter:
		return e.sets("set_account_meta", a.Key)
	}
	if e.isSend() && a.Op != props.Received && slices.Contains(e.held, a.Account) {
		return true
	}
	return slices.ContainsFunc(e.movements, func(m predict.Movement) bool {
		from, to := m.From.Account, m.To.Account
		switch a.Op {
		case props.Sent:
			return from == a.Account
		case props.Received:
			return to == a.Account
		case props.Moved:
			return from == a.Account && to == a.To
		case props.InChart:
			return !trial.InChart(from.Name) || !trial.InChart(to.Name)
		}
		return from == a.Account || to == a.Account
	})
}

// sets takes a key that is computed for any key.
func (e effect) sets(function, key string) bool {
	call, isCall := e.statement.(*script.Call)
	if !isCall || call.Name != function {
		return false
	}
	written := call.Args[len(call.Args)-2].Where().Text()
	return written == strconv.Quote(key) || !strings.HasPrefix(written, `"`)
}

// takesWhatThereIs is true of a sweep, and of a send that has a choice of sources.
func (e effect) takesWhatThereIs() bool {
	send, isSend := e.statement.(*script.Send)
	return isSend && send.Sent.All || slices.ContainsFunc(e.movements, func(m predict.Movement) bool { return m.From != e.movements[0].From })
}

func (r reading) draw(accounts ...replay.Account) {
	for _, account := range accounts {
		if account.Name != "world" {
			r.drawn[account] = r.run
		}
	}
}

// drawOn notes the sources of a send.
func (r reading) drawOn(e effect) {
	r.draw(e.held...)
	for _, m := range e.movements {
		r.draw(m.From.Account)
	}
}

// feeds reports whether a statement changes what a drawn account has to give. A save ends with its run.
func (r reading) feeds(e effect) bool {
	isDrawn := func(account replay.Account) bool {
		run, drawn := r.drawn[account]
		return drawn && (e.isSend() || run == r.run)
	}
	return !e.isSend() && slices.ContainsFunc(e.held, isDrawn) ||
		slices.ContainsFunc(e.movements, func(m predict.Movement) bool { return isDrawn(m.From.Account) || isDrawn(m.To.Account) })
}

func (s explainer) statementAt(place source.Span) source.Span {
	for _, statement := range s.Statements() {
		if span := statement.Where(); span.File == place.File && span.Start <= place.Start && place.Start < span.End {
			return span
		}
	}
	return place
}
