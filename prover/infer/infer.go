// Package infer drafts starter properties for a script. It folds the terms of
// the script's model, writes them back as source, and keeps what it can prove.
package infer

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/term"
)

// candidateTime is for proving one candidate.
const candidateTime = 2 * time.Second

type drafter struct {
	speller
	ctx    context.Context
	oracle *oracle
	draft  Draft
}

// Script drafts properties in a session that has no assumptions. When ctx ends
// it gives those that it has proved by then.
func Script(ctx context.Context, session *prover.Session) *Draft {
	d := &drafter{speller: speller{session, map[term.ID]word{}}, ctx: ctx, oracle: &oracle{ctx: ctx, session: session}}
	d.oracle.renew()
	d.nameVariables(false, func(t *term.Term) *term.Term { return t })
	if d.search("success").None {
		d.avoidOlderRuntime("fails")
		d.add(outcome, "never_succeeds", "fails")
	} else {
		d.assumeOrdinary()
		d.avoidOlderRuntime("success")
		succeeding := d.oracle.given(d.assumed(), d.translate("success"))
		d.nameVariables(true, succeeding.fold)
		payers, payees := d.parties("sent"), d.parties("received")
		d.describeReach(payers, payees)
		d.describeOutcome(payers)
		d.oracle.renew()
		d.describeAmounts(succeeding, payers, payees)
	}
	d.dropUnneededAssumptions()
	return &d.draft
}

// translate gives nil for a text that has errors.
func (d *drafter) translate(text string) *term.Term {
	if e := d.session.Read(text); e != nil {
		return d.session.Translate(nil, e)[0]
	}
	return nil
}

// nameVariables gives words to the values of the variables that the caller sets,
// or else of the computed ones. A computed one has its value only once folded.
func (d *drafter) nameVariables(computed bool, fold func(*term.Term) *term.Term) {
	env := d.session.Spec.Env
	for _, name := range slices.Sorted(maps.Keys(env.Vars)) {
		if slices.Contains(env.Computed, name) == computed {
			d.nameVariable("$"+name, env.Vars[name], fold)
		}
	}
}

func (d *drafter) nameVariable(text string, kind props.Type, fold func(*term.Term) *term.Term) {
	name := func(t *term.Term, w word) {
		t = fold(t)
		role, _ := encode.RoleOf(t)
		if _, known := d.words[t.ID]; !known && (t.Op == term.OpRead || t.Op == term.OpUnknown && role != encode.Balance) {
			d.words[t.ID] = w
		}
	}
	// Only numbers and formulas translate, so names are taken from an atom's arguments.
	argument := func(atom string, at int, w word) {
		if t := d.translate(atom); t != nil && t.Op == term.OpUnknown {
			name(t.Args[at], w)
		}
	}
	switch kind {
	case props.String:
		argument("has_meta(@world, "+text+")", 2, word{text, kind})
	case props.Account:
		argument("has_meta("+text+`, "")`, 0, word{text, kind})
	case props.Asset:
		argument("before(@world, "+text+")", 2, word{text, kind})
	default:
		argument("before(@world, asset("+text+"))", 2, word{"asset(" + text + ")", props.Asset})
		if t := d.translate(text); t != nil {
			name(t, word{text, kind})
		}
	}
}

// find looks for an input that meets a goal and some assumptions.
func (d *drafter) find(goal prover.Goal, assumptions []Assumption) prover.Finding {
	if d.ctx.Err() != nil {
		return prover.Finding{}
	}
	for _, assumption := range assumptions {
		goal = goal.And(d.session.Read(assumption.Formula))
	}
	ctx, cancel := context.WithTimeout(d.ctx, candidateTime)
	defer cancel()
	return d.session.Search(ctx, goal)
}

func (d *drafter) search(formula string) prover.Finding {
	e := d.session.Read(formula)
	if e == nil {
		return prover.Finding{}
	}
	return d.find(prover.Goal{True: []*props.Expr{e}}, d.draft.Assumptions)
}

func (d *drafter) proves(formula string) bool { return d.search("not (" + formula + ")").None }

// add keeps a property if it is proved and some input meets its premise.
func (d *drafter) add(topic topic, name, formula string) bool {
	if !d.proves(formula) {
		return false
	}
	if premise := prover.PremiseOf(&props.Property{Formula: d.session.Read(formula)}); premise != nil &&
		d.find(prover.Goal{True: []*props.Expr{premise}}, d.draft.Assumptions).Trial == nil {
		return false
	}
	d.draft.add(topic, name, formula)
	return true
}
