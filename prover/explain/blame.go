package explain

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/evaluate"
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
}

// blame marks the statements that bear on the atoms, in the order that they ran.
// A lone one is responsible only if no other statement could have made up for
// it: money that is missing may be what another send took to the wrong account.
func (s explainer) blame(trial *search.Trial, outcomes []replay.Outcome, atoms []evaluate.Atom) (marks []Mark, responsible bool) {
	suspects := map[source.Span]bool{}
	// drawn are the accounts whose balances decide what a marked statement does.
	drawn := map[replay.Account]string{}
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
		effects, failure := s.effects(run, prediction.Movements()), outcomes[run].Failure
		bears := func(e effect) bool {
			return e.feeds(drawn) || slices.ContainsFunc(asked, func(a evaluate.Atom) bool { return e.bearsOn(a, trial) })
		}
		if failure != nil {
			// A run that fails does nothing, so only the failure and its causes count.
			if !slices.ContainsFunc(asked, isOutcome) && !slices.ContainsFunc(effects, bears) {
				continue
			}
			place := s.statementAt(failure.Span)
			mark(place)
			at := slices.IndexFunc(effects, func(e effect) bool { return e.Span == place })
			if at < 0 || failure.Kind != props.MissingFunds {
				continue
			}
			effects[at].drawOn(drawn)
			effects, asked = effects[:at], nil
		}
		for _, e := range slices.Backward(effects) {
			if bears(e) {
				if mark(e.Span); e.takesWhatThereIs() {
					e.drawOn(drawn)
				}
			} else if e.isSend() && (len(drawn) > 0 || slices.ContainsFunc(asked, evaluate.Atom.IsMoney)) {
				suspects[e.Span] = true
			}
		}
	}
	slices.Reverse(marks)
	return marks, len(marks) == 1 && len(suspects) == 1
}

func isOutcome(a evaluate.Atom) bool { return a.Op == props.Success || a.Op == props.Fails }

// effects lists the statements of a run in order.
func (s explainer) effects(run int, movements []predict.Movement) []effect {
	byStart := map[int]effect{}
	for _, statement := range s.Programs[run].Script.Statements {
		byStart[statement.Where().Start] = effect{Span: statement.Where(), statement: statement}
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
	if send, isSend := e.statement.(*script.Send); isSend && e.movements == nil {
		// It keeps all that it takes, so only its text tells where from.
		return a.Op != props.Received && slices.ContainsFunc(strings.FieldsFunc(send.Source.Where().Text(), isDelimiter), func(word string) bool {
			return word == a.Account.String() || a.IsMoney() && trial.Variables[strings.TrimPrefix(word, "$")].Name == a.Account.Name
		})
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

func isDelimiter(r rune) bool { return unicode.IsSpace(r) || r == '{' || r == '}' }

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

// drawOn notes each source with the statement's text, by which a `save` is matched to it.
func (e effect) drawOn(drawn map[replay.Account]string) {
	for _, m := range e.movements {
		if m.From.Account.Name != "world" {
			drawn[m.From.Account] = e.Text()
		}
	}
}

// feeds reports whether a statement changes what one of the accounts has to give.
func (e effect) feeds(drawn map[replay.Account]string) bool {
	if save, isSave := e.statement.(*script.Save); isSave {
		return slices.ContainsFunc(slices.Collect(maps.Values(drawn)), func(text string) bool { return strings.Contains(text, save.Account.Where().Text()) })
	}
	return slices.ContainsFunc(e.movements, func(m predict.Movement) bool { return drawn[m.From.Account] != "" || drawn[m.To.Account] != "" })
}

func (s explainer) statementAt(place source.Span) source.Span {
	for _, statement := range s.Statements() {
		if span := statement.Where(); span.File == place.File && span.Start <= place.Start && place.Start < span.End {
			return span
		}
	}
	return place
}
