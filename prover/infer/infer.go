// Package infer drafts starter properties for a script. It folds the terms of
// the script's model, writes them back as source, and keeps what it can prove.
package infer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// candidateTime is for proving one candidate.
const candidateTime = 2 * time.Second

type drafter struct {
	speller
	ctx    context.Context
	model  *ground.Execution
	oracle *oracle
	draft  Draft
}

// Script drafts properties in a session that has no assumptions. When ctx ends
// it gives those that it has proved by then. In a ledger, whose invariants say where
// money can go, it leaves out what only restates the script.
func Script(ctx context.Context, session *search.Session, inLedger bool) *Draft {
	// Properties speak of an asset with its colour, so what is drafted without colours holds with them.
	setup := session.Setup
	setup.Colorless = true
	d := &drafter{speller: speller{session, map[term.ID]word{}}, ctx: ctx, model: ground.Execute(setup)}
	d.oracle = &oracle{ctx: ctx, session: session, facts: term.And(d.model.Facts...)}
	d.oracle.renew()
	d.nameVariables(false, func(t *term.Term) *term.Term { return t })
	if d.search("success").None() {
		d.add(outcome, "never_succeeds", "fails")
	} else if inLedger && isPlain(session.Statements()) {
		d.draft.Plain = true
	} else {
		d.assumeOrdinary()
		succeeding := d.oracle.given(d.assumed(), d.translate("success"))
		d.nameVariables(true, succeeding.fold)
		payers, payees := d.parties(props.Sent), d.parties(props.Received)
		if !inLedger {
			d.describeReach(payers, payees)
		}
		d.describeOutcome(payers)
		d.oracle.renew()
		d.describeAmounts(succeeding, payers, payees)
	}
	d.draft.Properties = slices.DeleteFunc(d.draft.Properties, func(p Property) bool { return inLedger && p.topic == conservation })
	d.dropUnneededAssumptions()
	return &d.draft
}

// isPlain is true of a script whose one send moves a given amount from one account to another.
func isPlain(statements []script.Statement) bool {
	statements = slices.DeleteFunc(slices.Clone(statements), func(s script.Statement) bool { _, isCall := s.(*script.Call); return isCall })
	if len(statements) != 1 {
		return false
	}
	send, isSend := statements[0].(*script.Send)
	if !isSend || send.Sent.All {
		return false
	}
	from, isLone := send.Source.(*script.FromAccount)
	_, toOne := send.Destination.(*script.ToAccount)
	return isLone && toOne && from.Overdraft == nil && from.Swap == nil
}

// translate gives nil for a text that has errors.
func (d *drafter) translate(text string) *term.Term {
	if e := d.session.Spec.Read(text); e != nil {
		return d.model.Value(e).Num
	}
	return nil
}

// nameVariables gives words to the values of the variables that the caller sets,
// or else of the computed ones. A computed one has its value only once folded.
func (d *drafter) nameVariables(computed bool, fold func(*term.Term) *term.Term) {
	name := func(t *term.Term, w word) {
		t = fold(t)
		role, _ := model.RoleOf(t)
		if _, known := d.words[t.ID()]; !known &&
			(t.Op() == term.OpRead || t.Op() == term.OpUnknown && role != model.Balance) {
			d.words[t.ID()] = w
		}
	}
	spec := d.session.Spec
	for _, variable := range slices.Sorted(maps.Keys(spec.Vars)) {
		value, w := d.model.Variables[variable], word{"$" + variable, spec.Vars[variable]}
		if slices.Contains(spec.Computed, variable) != computed {
			continue
		} else if w.kind == props.Monetary {
			name(value.Name, word{"asset(" + w.text + ")", props.Asset})
		}
		name(cmp.Or(value.Num, value.Name), w)
	}
}

// find looks for an input that meets a goal and some assumptions.
func (d *drafter) find(goal kernel.Goal, assumptions []Assumption) search.Answer {
	if d.ctx.Err() != nil {
		return search.Answer{}
	}
	for _, assumption := range assumptions {
		goal = goal.And(d.session.Spec.Read(assumption.Formula))
	}
	ctx, cancel := context.WithTimeout(d.ctx, candidateTime)
	defer cancel()
	return d.session.Search(ctx, goal)
}

func (d *drafter) search(formula string) search.Answer {
	e := d.session.Spec.Read(formula)
	if e == nil {
		return search.Answer{}
	}
	return d.find(kernel.Where(e), d.draft.Assumptions)
}

func (d *drafter) proves(formula string) bool { return d.search("not (" + formula + ")").None() }

// add keeps a property if it is proved and some input meets its premise.
func (d *drafter) add(topic topic, name, formula string) bool {
	if !d.proves(formula) {
		return false
	}
	if premise := prover.PremiseOf(d.session.Spec.Read(formula)); premise != nil &&
		d.find(kernel.Where(premise), d.draft.Assumptions).Trial == nil {
		return false
	}
	d.draft.add(topic, name, formula)
	return true
}

func (d *drafter) assumed() *term.Term {
	facts := term.True
	for _, assumption := range d.draft.Assumptions {
		if !assumption.quantified {
			facts = term.And(facts, d.translate(assumption.Formula))
		}
	}
	return facts
}

// assume keeps an assumption if it rules something out and leaves the outcome possible.
func (d *drafter) assume(assumption Assumption, outcome string) {
	if d.session.Spec.Read(assumption.Formula) != nil && !d.proves(assumption.Formula) &&
		d.search(outcome+" and ("+assumption.Formula+")").Trial != nil {
		d.draft.Assumptions = append(d.draft.Assumptions, assumption)
	}
}

func (d *drafter) assumeOrdinary() {
	d.assume(Assumption{Formula: "distinct_accounts", reason: "Accounts that are spelled differently are different, and only @world is the world."}, "success")
	d.assume(Assumption{Formula: "plain_ids", reason: "Each id inside an account's name is one plain segment."}, "success")
	if scales := d.session.ScaleAssumption(); scales != nil {
		d.assume(Assumption{Formula: scales.String(), reason: "The ledger holds no finer scales than these.", quantified: true}, "success")
	}
}

// conditions spells those conjuncts of a formula that have a short spelling.
func (d *drafter) conditions(formula *term.Term) (conditions []string) {
	for _, part := range conjuncts(formula) {
		if text := d.spell(part); text != "" {
			conditions = append(conditions, text)
		}
	}
	slices.SortFunc(conditions, plainestFirst)
	return conditions[:min(len(conditions), maxConditions)]
}

func (d *drafter) dropUnneededAssumptions() {
	d.draft.Assumptions = search.Fewest(d.draft.Assumptions, func(fewer []Assumption) bool {
		return !slices.ContainsFunc(d.draft.Properties, func(p Property) bool {
			return !d.find(kernel.Goal{False: []*props.Expr{d.session.Spec.Read(p.Formula)}}, fewer).None()
		})
	})
}
