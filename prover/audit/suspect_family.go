package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/repair"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// These are the suspicions that come of how several scripts treat one family.

func (w *world) suspicions() (found []*suspicion) {
	for _, t := range w.templates {
		if t.isLong() {
			continue
		}
		found = slices.Concat(found, t.passThroughs(), t.clamps(), t.unbooked(), t.unbackedLegs())
		found = slices.Concat(found, w.signFlips(t), w.unfunded(t), w.repeats(t))
	}
	for _, f := range w.families {
		found = append(append(found, w.strandings(f)...), w.deadEnds(f)...)
	}
	return append(found, w.escapes()...)
}

// Only its name tells a debt from the outside world: both are overdrawn, and paid back.
const (
	debtWords    = "debt owed owing receivable outstanding arrear"
	lendingWords = debtWords + " loan principal due advance borrower borrowing drawn installment instalment mortgage"
	outsideWords = "world external bank psp acquirer processor gateway scheme network rail chain nostro omnibus " +
		"custody counterparty counterparties issuance issuer mint treasury settlement clearing"
	ownWords  = "revenue income expense cost loss losses equity"
	undoWords = "reversal reverse reversed return returned cancel cancelled canceled failed void voided undo " +
		"revert reverted rollback"
	passingWords = "pending hold held escrow transit suspense reserved confirming authorized authorised"
)

func (f *family) isDebt() bool {
	overdraws, name := f.has((*leg).overdraws), f.String()
	if f.has((*leg).isBounded) && (!overdraws || !isCalled(f.segments[len(f.segments)-1], debtWords)) {
		return false
	}
	isLent := overdraws && isCalled(name, lendingWords) && !isCalled(name, ownWords)
	return f.overdrawn || isCalled(name, debtWords) || isLent
}

func (w *world) signFlips(t *template) (found []*suspicion) {
	for _, l := range t.legs {
		if l.isChosen() || !l.isNamed() {
			continue
		}
		f, before, after := l.family, l.atom(props.Before), l.atom(props.After)
		mayBeDebt := w.closed && f.ids() > 0 && f.has(func(l *leg) bool { return l.isSource() && l.from.Unbounded }) &&
			!f.has((*leg).isBounded) && !isCalled(f.String(), outsideWords+" "+ownWords)
		switch {
		case l.isDestination() && (f.isDebt() || mayBeDebt):
			s := l.suspect("sign-flip", "debt")
			s.goal, s.asked = where(commits, props.Less.Of(before, zero), props.Greater.Of(after, zero)), !f.isDebt()
			s.mends = []source.Fix{repair.NoOverpayment(t.Script, l.send.Send, l.node.(*script.ToAccount))}
			s.says = func(families string) string {
				return "nothing stops a payment at what is owed, so " + families + " can be overpaid into credit"
			}
			if w.closed && !slices.ContainsFunc(f.touching(), (*leg).overdraws) {
				s.goal = where(commits, props.Greater.Of(after, zero))
				s.asked, s.cause, s.mends = true, "debt never owed", nil
				s.says = func(families string) string {
					const why = " below zero, as its name suggests, so this puts it in credit"
					return "no template takes " + families + why
				}
			}
			found = append(found, s)
		case l.overdraws() && f.has((*leg).isBounded) && !f.isDebt():
			s := l.suspect("sign-flip", "overdraft")
			s.goal = where(commits, props.AtLeast.Of(before, zero), props.Less.Of(after, zero))
			s.asked, s.mends = true, l.withoutOverdraft()
			other := f.legs[slices.IndexFunc(f.legs, (*leg).isBounded)].send.in.quoted()
			s.says = func(families string) string {
				return "this overdraft can take " + families + " below zero, though " + other + " treats it as funds"
			}
			found = append(found, s)
		}
	}
	return found
}

// repeats are about a script that is named as undoing another, and moves money the same way.
func (w *world) repeats(t *template) (found []*suspicion) {
	if !isCalled(t.title(), undoWords) {
		return nil
	}
	doer := func(from, to *family) string {
		for _, l := range from.legs {
			other := l.send.in.title()
			isUndone := !isCalled(other, undoWords) && isCalled(other, strings.Join(script.WordsOf(t.title()), " "))
			paysIt := slices.ContainsFunc(l.send.destinations, func(l *leg) bool { return l.family == to })
			if l.isSource() && isUndone && paysIt {
				return l.send.in.quoted()
			}
		}
		return ""
	}
	for _, from := range t.legs {
		for _, to := range from.send.destinations {
			if from.isDestination() || from.isChosen() || to.isChosen() ||
				doer(from.family, to.family) == "" || doer(to.family, from.family) != "" {
				continue
			}
			s := from.suspect("undo-repeats", "repeats")
			s.families = append(s.families, to.family)
			s.goal = func(call history.Turn) []*props.Expr { return []*props.Expr{moves(call, from), moves(call, to)} }
			s.says = saying(fmt.Sprintf("%s moves money from `%s` to `%s` as %s does, and not back",
				t.quoted(), from.family, to.family, doer(from.family, to.family)))
			found = append(found, s)
		}
	}
	return found
}

// unfunded leaves out a send whose source waits for another that is reported.
func (w *world) unfunded(t *template) (found []*suspicion) {
	isFirst := func(f *family) bool {
		// In a circle, none is credited from outside it.
		seen := []*family{f}
		for i := 0; i < len(seen); i++ {
			if i > 0 && !seen[i].has((*leg).isDestination) {
				return false
			}
			for _, in := range seen[i].legs {
				for _, from := range in.send.sources {
					if in.isDestination() && !slices.Contains(seen, from.family) && from.family != nil {
						seen = append(seen, from.family)
					}
				}
			}
		}
		isEarlier := func(other *family) bool { return slices.Index(w.families, other) < slices.Index(w.families, f) }
		return !f.has((*leg).isDestination) || !slices.ContainsFunc(seen, isEarlier)
	}
	for _, each := range t.sends {
		if !w.closed || each.sources == nil || slices.ContainsFunc(each.sources, func(l *leg) bool {
			return !l.isBounded() || l.isChosen() || l.family.depth < unfundable && !w.lacksAsset(l)
		}) ||
			!isFirst(each.sources[0].family) && !w.lacksAsset(each.sources[0]) {
			continue
		}
		s := each.sources[0].suspect("never-funded", "unfunded")
		s.never = func(call history.Turn) []*props.Expr { return []*props.Expr{moves(call, each.sources...)} }
		s.goal = where(append(w.positive(t), props.Fails.Of())...)
		s.says = func(families string) string {
			if w.lacksAsset(each.sources[0]) {
				families += " in " + each.asset.Name
			}
			return "this send can never move money, since no template can fund " + families
		}
		found = append(found, s)
	}
	return found
}

// strandings are about a script that drains a family of one asset, where another can enter.
func (w *world) strandings(f *family) (found []*suspicion) {
	drains := slices.DeleteFunc(slices.Clone(f.legs), (*leg).isDestination)
	takesAny := func(l *leg) bool {
		return l.isSource() && (l.send.asset == nil || l.send.asset.Kind != props.AssetName || l.from.Swap != nil)
	}
	stuck := !slices.ContainsFunc(drains, takesAny) && !slices.ContainsFunc(w.all, func(l *leg) bool {
		return takesAny(l) && (l.isChosen() || l.family.meet(f) != nil)
	})
	for _, drain := range drains {
		if takesAny(drain) || !drain.isBounded() || !stuck && !drain.send.Sent.All {
			continue
		}
		var taken []*props.Expr
		for _, other := range drains {
			if !takesAny(other) && (stuck || other.send.in == drain.send.in) {
				taken = append(taken, other.send.asset)
			}
		}
		taken = props.Unique(taken)
		for _, in := range w.byDepth {
			if in.family != f || in.isSource() || !in.isNamed() || slices.ContainsFunc(taken, in.send.asset.Is) {
				continue
			}
			other, by := "another asset than "+listed(props.Texts(taken)), in.send.in.name
			if in.send.asset.Kind == props.AssetName {
				other, by = in.send.asset.Name, by+" "+in.send.asset.Name
			}
			s := in.suspect("sweep-misses-asset", "asset in "+f.String())
			s.at, s.in, s.mends = drain.send.Sent, drain.send.in, drain.send.inAnyAsset()
			s.by = by
			s.says = func(families string) string {
				return fmt.Sprintf("%s can put %s into %s, and %s leaves it there",
					in.send.in.quoted(), other, families, drain.send.in.quoted())
			}
			if stuck {
				s.check = "stranded-asset"
				s.says = func(families string) string {
					return fmt.Sprintf("%s can put %s into %s, and no script can take it out",
						in.send.in.quoted(), other, families)
				}
			}
			var among []*props.Expr
			for _, asset := range taken {
				among = append(among, props.Equal.Of(in.send.asset, asset))
			}
			s.conditions = []*props.Expr{props.Or.Chain(among)}
			s.goal = where(commits, props.Greater.Of(in.atom(props.Delta), zero), props.Not.Of(s.conditions[0]))
			s.likely, s.paid, s.drain = inAnotherAsset(in, taken), in, drain
			found = append(found, s)
		}
	}
	return found
}

// inAnotherAsset gives the variable that chooses a leg's asset, if there is one, an asset that is not among some.
func inAnotherAsset(l *leg, taken []*props.Expr) map[string]string {
	variable := l.send.asset
	if variable.Op == props.AssetOf {
		variable = variable.Args[0]
	}
	for _, asset := range []string{"USD/2", "EUR/2", "GBP/2"} {
		if variable.Kind == props.Variable && !slices.ContainsFunc(taken, props.AssetNamed(asset).Is) {
			return map[string]string{variable.Name: asset}
		}
	}
	return nil
}

// deadEnds are about money that waits in a family for a script that the schema does not have.
func (w *world) deadEnds(f *family) (found []*suspicion) {
	literal := slices.DeleteFunc(slices.Clone(f.segments), func(segment string) bool { return segment == "*" })
	drains := func(l *leg) bool { return l.isSource() && (l.isChosen() || l.family.meet(f) != nil) }
	if !w.closed || len(literal) == 0 || !isCalled(literal[len(literal)-1], passingWords) ||
		isCalled(f.String(), ownWords) || slices.ContainsFunc(w.all, drains) {
		return nil
	}
	for _, l := range f.legs {
		if l.isNamed() {
			s := l.suspect("never-drained", "dead end")
			s.goal = where(commits, props.Greater.Of(l.atom(props.Delta), zero))
			s.says = func(families string) string {
				return "this pays into " + families + ", and no template takes money out of it"
			}
			found = append(found, s)
		}
	}
	return found
}

// maxEscapes is the most that are listed. Only those up to the first that is shown are tried.
const maxEscapes = 256

// escapes lists the ids that make an account one of another family.
// The worst come first: taking funds, then overdrawing, then paying.
func (w *world) escapes() (found []*suspicion) {
	for _, worst := range []func(*leg, *family) bool{
		func(l *leg, other *family) bool { return l.isBounded() && other.depth < unfundable },
		func(l *leg, _ *family) bool { return l.overdraws() },
		func(l *leg, _ *family) bool { return l.isDestination() },
	} {
		for _, l := range w.byDepth {
			for _, other := range w.families {
				if l.isChosen() || l.account.Kind != props.AccountName || l.send.in.isLong() || !worst(l, other) {
					continue
				}
				if found = append(found, w.escapesTo(l, other)...); len(found) > maxEscapes {
					found[maxEscapes].untried = fmt.Sprintf("the ledger has more than %d ids to try", maxEscapes)
					return found[:maxEscapes+1]
				}
			}
		}
	}
	return found
}

func (w *world) escapesTo(l *leg, other *family) (found []*suspicion) {
	own := l.family.segments
	extra := len(other.segments) - len(own)
	for i, id := range l.account.Args {
		if extra <= 0 || id.Kind != props.Variable || id.Type == props.Int ||
			slices.Contains(l.send.in.Env.Computed, id.Name) {
			continue
		}
		both := other.meet(&family{segments: slices.Concat(own[:i], slices.Repeat([]string{"*"}, extra), own[i:])})
		// An account that fits only because an id is spelled like a word is one that nobody has.
		if both == nil || both.ids() < other.ids()-1 {
			continue
		}
		s, plain := l.suspect(checks.IDEscapes, ""), strings.TrimSuffix(id.Name, "_id")+"1"
		value := strings.ReplaceAll(strings.Join(both.segments[i:i+extra+1], ":"), "*", plain)
		s.odd, s.families = id, append(s.families, other)
		s.likely = map[string]string{id.Name: value}
		s.goal = func(call history.Turn) []*props.Expr {
			return append(call.Of(props.Equal.Of(id, props.Quoted(value))), moves(call, l))
		}
		verb := map[bool]string{true: "takes from", false: "pays into"}[l.isSource()]
		s.says = saying(fmt.Sprintf("with `%s` as `%s`, %s %s `%s` and not `%s`",
			id, value, l.send.in.quoted(), verb, other, l.family))
		s.conditions = []*props.Expr{w.session(l.send.in).Spec.Read("plain_ids")}
		found = append(found, s)
	}
	return found
}
