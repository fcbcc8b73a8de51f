package finding

import (
	"slices"

	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
)

// leaf is an account in a send.
type leaf struct {
	node, account script.Node
	send          *script.Send
	encode.Clause
	moves *term.Term
}

func (f *finder) clauses(statements []script.Statement) {
	var leaves []leaf
	for _, statement := range statements {
		send, _ := statement.(*script.Send)
		add := func(node, account script.Node) {
			l := leaf{node: node, account: account, send: send, moves: term.False}
			if clause, reached := f.run.Clause(node); reached {
				l.Clause, l.moves = clause, f.run.Moves(clause)
			}
			leaves = append(leaves, l)
		}
		script.Inspect(statement, func(node script.Node) bool {
			switch node := node.(type) {
			case *script.FromAccount:
				add(node, node.Account)
			case *script.ToAccount:
				add(node, node.Account)
			case *script.ToShares:
				f.zeroShares(node)
			}
			return true
		})
	}
	live := f.deadClauses(leaves)
	f.offChart(live)
	var choosers []string
	for _, l := range live {
		from, isSource := l.node.(*script.FromAccount)
		if !isSource || from.Unbounded {
			continue
		}
		if from.Overdraft != nil {
			if passes := f.run.PassesLimit(l.Clause); passes != term.False {
				f.show(goalOf(passes), OverdraftLimitEscape, from,
					l.account.Where().Text()+" can end below this overdraft limit: `save` on a negative balance erases its debt")
			}
		}
		if name := l.Chooser(); name != "" && !slices.Contains(choosers, name) {
			choosers = append(choosers, name)
			f.callerPicksWorld(l, name)
		}
	}
}

// deadClauses gives the leaves that are not dead.
func (f *finder) deadClauses(leaves []leaf) (live []leaf) {
	conditions := make([]*term.Term, len(leaves))
	for i, l := range leaves {
		conditions[i] = l.moves
	}
	moved := f.sampled(conditions)
	var dead []leaf
	for i, l := range leaves {
		// Scaling may swap funds although none are then taken.
		if from, ok := l.node.(*script.FromAccount); moved[i] == nil && (!ok || from.Swap == nil) && f.never(l.moves) {
			dead = append(dead, l)
		} else if l.moves != term.False {
			live = append(live, l)
		}
	}
	for i, l := range dead {
		finding := Finding{Check: DeadClause, Span: l.account.Where(), Message: "the destination " + l.account.Where().Text() + " can never receive money here"}
		if _, isSource := l.node.(*script.FromAccount); isSource {
			finding.Message = "the source " + l.account.Where().Text() + " can never send money here"
		}
		if !slices.ContainsFunc(live, func(other leaf) bool { return other.send == l.send }) {
			if i > 0 && dead[i-1].send == l.send {
				continue
			}
			finding.Span, finding.Message = l.send.Span, "this send can never move money"
		}
		f.found = append(f.found, finding)
	}
	return live
}

func (f *finder) zeroShares(shares *script.ToShares) {
	for i := range shares.Clauses {
		share := &shares.Clauses[i]
		if _, kept := share.To.(*script.Kept); kept {
			continue
		}
		if paid := f.run.PaysNothingShare(share); paid != term.False {
			f.show(goalOf(paid), ZeroSharePaid, share,
				"this share still receives money when it is 0%: what rounding leaves over goes to the first shares")
		}
	}
}

// offChart is silent on an account that fits for some plain ids, since callers are expected to pass those.
func (f *finder) offChart(leaves []leaf) {
	if !f.session.Spec.Env.HasChart {
		return
	}
	plain := f.session.Read("plain_ids")
	for _, l := range leaves {
		fits := f.session.Scene().InChart(l.Clause)
		if fits == nil || fits == term.True || fits != term.False && !f.search(goalOf(fits).And(plain)).None {
			continue
		}
		f.show(goalOf(l.moves).And(plain), OffChart, l.account, l.account.Where().Text()+" is not in the chart of accounts")
	}
}

func (f *finder) callerPicksWorld(l leaf, variable string) {
	goal := goalOf(term.And(l.moves, l.IsWorld()))
	message := "a caller can pass `world` as $" + variable + ", which then pays without having the funds"
	// One of the plain samples is nearly always example enough.
	for _, sample := range []int{prover.Unfunded, prover.Funded} {
		if trial := f.session.Vary(f.session.Samples()[sample], variable, "world"); trial != nil && f.session.Meeting(goal)(trial) {
			if sample == prover.Funded {
				trial = f.session.Simplest(goal, trial)
			}
			f.found = append(f.found, Finding{CallerPicksWorld, l.account.Where(), message, f.session.Illustrate(f.ctx, goal, trial, true)})
			return
		}
	}
	f.show(goal, CallerPicksWorld, l.account, message)
}
