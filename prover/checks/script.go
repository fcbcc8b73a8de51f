package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

func (f *finder) neverSucceeds() {
	never, goal, message := f.Runtimes(), kernel.Goal{}, "this script fails on every input"
	f.noteSurvey()
	if f.Survey.Success != prover.Unreachable {
		never = slices.DeleteFunc(never, func(runtime props.Runtime) bool {
			succeeds := kernel.Where(props.Success.Of(), f.On(runtime))
			return len(f.Runtimes()) == 1 || f.Sampled(f.ctx, succeeds) || !f.isImpossible(succeeds) ||
				f.find(kernel.Where(f.On(runtime))) == nil
		})
		if len(never) == 0 {
			return
		}
		goal, message = kernel.Where(f.On(never[0])), "on "+Listed(never)+", "+message
	}
	at := f.Program.Script.File.Line(0)
	if len(f.Assumptions) > 0 {
		message += " that meets the assumptions"
	}
	var example *explain.Example
	// With funds enough, the failure that is left is the one to mend.
	funded := goal.And(props.Not.Of(props.Fails.Of(props.Quoted(props.MissingFunds))))
	if trial := cmp.Or(f.Search(f.ctx, funded).Trial, f.Search(f.ctx, goal).Trial); trial != nil {
		example = explain.Describe(f.Session, trial, props.True.Of())
		failure := example.Outcome.Failure
		if failure != nil && (failure.Span.File != nil || failure.Kind != props.OtherFailure) {
			at, message = cmp.Or(failure.Span, at), message+": "+failure.Message
		}
	}
	f.report(at, message, example)
}

// leaf is an account in a send.
type leaf struct {
	// from is nil for a destination.
	from    *script.FromAccount
	account script.Node
	send    script.Statement
	model.Clause
	moves *term.Term
}

func (f *finder) run() *model.Run { return f.Execution().Runs[0] }

// noteSurvey leaves a check undecided if it is not known whether the script can succeed.
func (f *finder) noteSurvey() {
	if f.Survey.Success == prover.MaybeReachable && f.Survey.Conflict == nil {
		f.note(f.Survey.Doubt)
	}
}

// inspect visits the parts of a script that is known to be able to succeed.
func (f *finder) inspect(visit func(script.Statement, script.Node)) {
	f.noteSurvey()
	for _, statement := range f.Program.Script.Statements {
		script.Inspect(statement, func(node script.Node) bool {
			if f.Survey.Success == prover.Reachable {
				visit(statement, node)
			}
			return true
		})
	}
}

func (f *finder) leaves() (leaves []leaf) {
	f.inspect(func(statement script.Statement, node script.Node) {
		l := leaf{send: statement, moves: term.False}
		switch node := node.(type) {
		case *script.FromAccount:
			l.from, l.account = node, node.Account
		case *script.ToAccount:
			l.account = node.Account
		default:
			return
		}
		if clause, reached := f.run().Clause(node); reached {
			l.Clause, l.moves = clause, f.run().Moves(clause)
		}
		leaves = append(leaves, l)
	})
	return leaves
}

// boundedSources lists those that may move money.
func (f *finder) boundedSources() []leaf {
	return slices.DeleteFunc(f.leaves(), func(l leaf) bool {
		return l.from == nil || l.from.Unbounded || l.moves == term.False
	})
}

func (f *finder) deadClauses() {
	var dead []leaf
	leaves := slices.DeleteFunc(f.leaves(), func(l leaf) bool {
		return len(f.Statements()) > 1 && l.send.(*script.Send).IsGuard()
	})
	liveSends := map[script.Statement]bool{}
	for i, moved := range f.movedInSamples(leaves) {
		// Scaling may swap funds although none are then taken.
		l := leaves[i]
		if !moved && (l.from == nil || l.from.Swap == nil) &&
			(l.moves == term.False || f.isImpossible(where(l.moves))) {
			dead = append(dead, l)
		} else if l.moves != term.False {
			liveSends[l.send] = true
		}
	}
	for i, l := range dead {
		switch at := l.account.Where(); {
		case !liveSends[l.send]:
			if i == 0 || dead[i-1].send != l.send {
				f.report(l.send.Where(), "this send can never move money", nil)
			}
		case l.from != nil:
			f.report(at, "the source "+at.Text()+" can never send money here", nil)
		default:
			f.report(at, "the destination "+at.Text()+" can never receive money here", nil)
		}
	}
}

// movedInSamples evaluates all the leaves at once, since they share most of their terms.
func (f *finder) movedInSamples(leaves []leaf) []bool {
	conditions, moved, admits := make([]*term.Term, len(leaves)), make([]bool, len(leaves)), f.Admits()
	for i, l := range leaves {
		conditions[i] = l.moves
	}
	for trial := range f.Samples(f.ctx) {
		if !slices.Contains(moved, false) {
			break
		} else if trial.Succeeds() && admits(trial) {
			for i, moves := range f.InModel(trial.Input, conditions...) {
				moved[i] = moved[i] || moves
			}
		}
	}
	return moved
}

func (f *finder) zeroShares() {
	f.inspect(func(_ script.Statement, node script.Node) {
		shares, ok := node.(*script.ToShares)
		for i := 0; ok && i < len(shares.Clauses); i++ {
			share := &shares.Clauses[i]
			if _, kept := share.To.(*script.Kept); !kept && f.run().PaysNothingShare(share) != term.False {
				f.show(where(f.run().PaysNothingShare(share)), share,
					"this share still receives money when it is 0%: what rounding leaves over goes to the first shares")
			}
		}
	})
}

func (f *finder) escapedLimits() {
	for _, l := range f.boundedSources() {
		if l.from.Overdraft == nil {
			continue
		}
		if passes := f.run().PassesLimit(l.Clause); passes != term.False {
			f.show(where(passes), l.from, l.account.Where().Text()+
				" can end below this overdraft limit: `save` on a negative balance erases its debt")
		}
	}
}

// offChart is silent on an account that fits for some plain ids, since callers are expected to pass those.
func (f *finder) offChart() {
	if f.Program.Chart == nil || f.Program.Chart.Names() == nil {
		return
	}
	plain := f.Spec.Read("plain_ids")
	for _, l := range slices.DeleteFunc(f.leaves(), func(l leaf) bool { return l.moves == term.False }) {
		fits := term.Matches(l.Account.Name, f.Program.Chart.Names())
		if fits == term.False || fits != term.True && f.isImpossible(where(fits).And(plain)) {
			f.show(where(l.moves).And(plain), l.account, l.account.Where().Text()+" is not in the chart of accounts")
		}
	}
}

func (f *finder) callerPicksWorld() {
	shown := map[string]bool{"": true}
	for _, l := range f.boundedSources() {
		if name := l.Chooser(); !shown[name] && len(shown) <= maxHints && f.ctx.Err() == nil {
			shown[name] = f.showWorldAs(name, l)
		}
	}
}

func (f *finder) showWorldAs(variable string, l leaf) bool {
	goal := where(term.And(l.moves, l.IsWorld()))
	message := "a caller can pass `world` as $" + variable + ", which then pays without having the funds"
	// One of the plain samples is nearly always example enough.
	for _, sample := range []int{search.Unfunded, search.Funded} {
		if trial := f.Vary(f.Sample(sample), variable, "world"); trial != nil && f.Meeting(goal)(trial) {
			if sample == search.Funded && len(f.Statements()) < longScript {
				trial = explain.Shrink(f.ctx, f.Session, trial, f.Meeting(goal))
			}
			example := explain.Describe(f.Session, trial, props.True.Of())
			f.report(l.account.Where(), f.onlyOn(goal, trial)+message, example)
			return true
		}
	}
	return f.show(goal, l.account, message)
}

func (f *finder) splicedValues() {
	for _, comment := range f.Program.Script.Comments {
		if at := strings.IndexByte(comment.Text(), script.SplicedText); at >= 0 {
			f.report(comment.File.Span(comment.Start+at, comment.Start+at+1),
				"this is written into a comment as text, so a crafted value could end the comment and add "+
					"statements, which no proof covers: leave it out of the script", nil)
		}
	}
	warned := map[*script.VarDecl]bool{}
	f.Program.Script.Inspect(func(node script.Node) bool {
		use, ok := node.(*script.Variable)
		if ok && script.Spliced(use) && use.Decl.Splice.IsText && !warned[use.Decl] {
			warned[use.Decl] = true
			f.report(use.Span, "this is written into the script as text, so a crafted value could change "+
				"the script itself, which no proof covers: "+
				"declare `"+string(use.Decl.Type)+" $"+use.Name+"` in `vars`, and pass the value with the request", nil)
		}
		return true
	})
}
