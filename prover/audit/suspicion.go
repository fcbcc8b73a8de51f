package audit

import (
	"context"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/history"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// suspicion is a fault that the scripts' shape suggests.
type suspicion struct {
	check string
	// at is in the script that it is reported on, and caller is the script whose call the goal describes.
	at         script.Node
	in, caller *template
	families   []*family
	// by is the part that another script has in it, if many can have one.
	by   string
	goal func(history.Turn) []*props.Expr
	// never, if it is set, must be proved impossible. The goal is then the failure that follows.
	never func(history.Turn) []*props.Expr
	// odd is an id of the call that is not plain, and likely has values with which the call may meet the goal.
	odd    *props.Expr
	likely map[string]string
	// paid and drain, if they are set, add a last call to the history, which drains the account that was paid.
	paid, drain *leg
	// says is the message, given the families of all the parts of its finding.
	says func(families string) string
	// conditions may rule it out, and asked says that the script asks for it in so many words.
	conditions []*props.Expr
	asked      bool
	mends      []source.Fix
	// Those with one cause in one script are the parts of one finding.
	cause string
	// untried is why it is left undecided, if it is past a limit.
	untried string
}

func grouped(suspicions []*suspicion) (groups [][]*suspicion) {
	places := map[string]int{}
	for _, each := range suspicions {
		key := each.cause + " in " + each.in.name
		if checks.Named(each.check).IsLedgerWide() {
			key = each.check
		}
		if _, known := places[key]; !known {
			places[key], groups = len(groups), append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], each)
	}
	return groups
}

// outcome is how a suspicion ends. It takes an example to show one, and evidence to rule one out.
// Any other outcome is undecided, the zero value too, so none can be dropped in silence.
type outcome struct {
	example *explain.Example
	// proof shows that no call meets the goal, and exception is a history of what was suspected never to happen.
	proof     kernel.Proof
	exception *explain.Example
	doubt     search.Doubt
}

func (o outcome) isShown() bool { return o.example != nil }

func (o outcome) isRuledOut() bool { return o.proof.Holds() || o.exception != nil }

// why is for one that is undecided.
func (o outcome) why() search.Doubt {
	if o.doubt.Cause == "" {
		return search.Doubt{Cause: search.Unknown, Reason: "it was neither shown nor ruled out"}
	}
	return o.doubt
}

func undecided(reason string) outcome {
	return outcome{doubt: search.Doubt{Cause: search.Unknown, Reason: reason}}
}

// judgement is a suspicion with its outcome under the assumptions.
type judgement struct {
	*suspicion
	outcome
	// condition, unless it is nil, is proved to prevent a fault that can happen without the assumptions.
	condition *props.Expr
}

// lacksAnswer reports whether some suspicion is undecided for a reason that more time would not mend.
func lacksAnswer(group []judgement) bool {
	return slices.ContainsFunc(group, func(j judgement) bool {
		return !j.isShown() && !j.isRuledOut() && !j.doubt.Transient
	})
}

// judge has a ledger without its assumptions, and with them if it has any.
type judge struct {
	bare, assumed *world
	timed         func(context.Context) (context.Context, context.CancelFunc)
}

// judgeAll takes the suspicions of one group. In a check of the whole ledger, the first fault stands for all.
func (j *judge) judgeAll(ctx context.Context, group []*suspicion) (judged []judgement) {
	const maxUndecided = 3
	isLedgerWide := checks.Named(group[0].check).IsLedgerWide()
	for _, each := range group {
		own := j.judge(ctx, each)
		switch {
		case !isLedgerWide:
			judged = append(judged, own)
		case own.isShown() || own.isRuledOut() && own.condition != nil:
			// With more time, an earlier one might have been the first.
			isLasting := func(earlier judgement) bool { return !earlier.doubt.Transient }
			return append(slices.DeleteFunc(judged, isLasting), own)
		case !own.isRuledOut():
			if judged = append(judged, own); len(judged) == maxUndecided {
				return judged
			}
		}
	}
	return judged
}

func (j *judge) judge(ctx context.Context, s *suspicion) judgement {
	ctx, cancel := j.timed(ctx)
	defer cancel()
	bare := j.bare.show(ctx, s)
	judged := judgement{suspicion: s, outcome: bare}
	if j.assumed != nil && !bare.isRuledOut() {
		judged.outcome = j.assumed.show(ctx, s)
	}
	if !bare.isShown() && !judged.isShown() {
		return judged
	}
	for _, condition := range s.conditions {
		prevents, doubt := j.bare.prevents(ctx, s, condition)
		if prevents {
			judged.condition = condition
			break
		} else if doubt.Transient {
			// Whether it is a warning or a note must not depend on the time that there was.
			return judgement{suspicion: s, outcome: outcome{doubt: doubt}}
		}
	}
	return judged
}
