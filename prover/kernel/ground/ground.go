package ground

import (
	"context"
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Bounds on expanding quantifiers. Stopping early can cost a proof, never truth.
const (
	// MaxInstances is the most instances that one question may take.
	MaxInstances = 5000
	// maxDepth is how often an instance may bring in a new account for the next.
	maxDepth = 2
)

// Grounded is a formula with no quantifiers or sums.
type Grounded struct {
	// Formula follows from the original, so if nothing satisfies it, nothing
	// satisfies the original.
	Formula *term.Term
	// Closed confines it to what an input can reproduce: a ledger of only the
	// accounts that it mentions, in the scales that we model.
	Closed *term.Term
	// Exact reports that whatever satisfies both also satisfies the original.
	Exact bool
	// Witnesses are the values that stand for bound variables.
	Witnesses []Witness
	// Base is Formula without the instances of the Trace.
	Base  *term.Term
	Trace Trace
	// Cut reports that expansion stopped at MaxInstances or for lack of time, so that only "unsat" means anything.
	Cut bool
	// Partial says that Lean left something out, and Unsigned that this includes the signs of sums.
	Partial, Unsigned bool
	// Doubt says why a formula could not be translated in full, if so. Proofs still hold.
	Doubt string
}

// Witness is values at which a quantifier's body fails, if it does anywhere.
type Witness struct {
	Quantifier *props.Expr
	Values     []model.Value

	in     *scope
	origin origin
}

type grounder struct {
	*Query
	ctx              context.Context
	asserted, closed []*term.Term
	seen             map[polarized]bool

	domains   map[props.Type]*domain
	populated bool
	balances  []foundBalance
	active    []*quantifier
	witnesses []Witness
	instances int
	trace     Trace

	comparisons []*term.Term
	witnessed   int
	pendingSums []*openSum
}

type polarized struct {
	id       term.ID
	positive bool
}

type foundBalance struct {
	*term.Term
	origin origin
}

// Ground defines the placeholders in a formula, and adds the execution's facts.
// A query is grounded once.
func (q *Query) Ground(ctx context.Context, formula *term.Term) Grounded {
	g := &grounder{Query: q, ctx: ctx, seen: map[polarized]bool{}}
	g.asserted = append(slices.Clone(q.execution.Facts), formula)
	if len(q.quantifiers)+len(q.sums) > 0 {
		g.saturate()
		g.defineSums()
	}
	g.asserted = append(g.asserted, q.facts...)
	g.relatePatterns()
	g.relateUse()
	exact := len(q.quantifiers)+len(q.sums)+len(q.patterns) == 0 && q.doubt == ""
	for _, run := range q.execution.Runs {
		for _, swap := range run.Swaps {
			g.closed, exact = append(g.closed, term.Not(swap.Happens)), false
		}
		if run.Loose {
			q.doubt, exact = complexChart, false
		}
	}
	ground := Grounded{Base: term.And(g.asserted...), Closed: term.And(g.closed...), Exact: exact, Witnesses: g.witnesses, Trace: g.trace}
	ground.Formula = ground.With(g.trace.Made)
	ground.Cut = !g.hasRoom()
	ground.Doubt, ground.Unsigned = q.doubt, q.lean && !q.signs && len(q.sums) > 0
	ground.Partial = q.lean && (g.populated || len(q.sums) > 0)
	return ground
}

// Lean is Ground with only the instances about what the formula itself reads. That follows from the whole, and is
// all that most proofs need. It says nothing of a sum, or with signs only what gives that a sign. With triggers, which a proof must obey, it is the whole.
func (q *Query) Lean(ctx context.Context, formula *term.Term, signs bool) Grounded {
	q.lean, q.signs = len(q.matching.Plan) == 0, signs
	return q.Ground(ctx, formula)
}

// With gives the formula with only some of its instances.
func (g Grounded) With(instances []*Instance) *term.Term {
	parts := []*term.Term{g.Base}
	for _, instance := range instances {
		parts = append(parts, instance.Formula)
	}
	return term.And(parts...)
}

func (g *grounder) assert(formula *term.Term) {
	if formula != term.True {
		g.asserted = append(g.asserted, formula)
		g.scan(formula, true)
	}
}

func (g *grounder) hasRoom() bool {
	if g.instances >= MaxInstances {
		g.doubt = fmt.Sprintf("its quantifiers expand past the limit of %d instances", MaxInstances)
	}
	return g.instances < MaxInstances && g.ctx.Err() == nil
}

// saturate expands each quantifier over all that is known, until that adds nothing.
func (g *grounder) saturate() {
	for _, formula := range slices.Clone(g.asserted) {
		g.scan(formula, true)
	}
	for before := -1; before != len(g.asserted)+len(g.trace.Made); {
		before = len(g.asserted) + len(g.trace.Made)
		g.witnessSums()
		if len(g.pendingSums) > 0 || slices.ContainsFunc(g.active, rangesOverLedger) {
			if !g.populated {
				g.populated, g.origin = true, origin{}
				g.populate()
			}
			g.holdBalances()
			g.signSums()
		}
		var triggered []*quantifier
		for _, quantifier := range slices.Clone(g.active) {
			if _, planned := g.matching.Plan[quantifier.expr]; planned {
				triggered = append(triggered, quantifier)
			} else {
				g.expand(quantifier)
			}
		}
		g.instantiate(triggered)
	}
}

func rangesOverLedger(q *quantifier) bool {
	return slices.ContainsFunc(q.expr.Binders, func(b *props.Binder) bool { return b.Type != props.Int })
}

// scan finds what a formula needs of placeholders: that they are true where
// positive, and false where not.
func (g *grounder) scan(t *term.Term, positive bool) {
	if t.IsConst() || g.seen[polarized{t.ID(), positive}] {
		return
	}
	g.seen[polarized{t.ID(), positive}] = true
	switch t.Op() {
	case term.OpNot:
		g.scan(t.Arg(0), !positive)
		return
	case term.OpAnd:
		for _, arg := range t.AllArgs() {
			g.scan(arg, positive)
		}
		return
	case term.OpAtMost, term.OpEqual:
		g.noteComparison(t.Arg(0))
	case term.OpUnknown:
		g.notePlaceholder(t, positive)
	}
	for _, arg := range t.AllArgs() {
		g.scan(arg, true)
		g.scan(arg, false)
	}
}

func (g *grounder) notePlaceholder(t *term.Term, positive bool) {
	quantifier := g.quantifiers[t.ID()]
	switch {
	case quantifier != nil && positive:
		g.active = append(g.active, quantifier)
	case quantifier != nil:
		from := g.origin
		g.refute(quantifier)
		g.origin = from
	case !positive:
	case g.sums[t.ID()] != nil && (g.signs || !g.lean):
		g.sums[t.ID()].origin = g.origin
		g.pendingSums = append(g.pendingSums, g.sums[t.ID()])
		g.noteComparison(t)
	case t.Name() == model.BalanceFunction && (!g.lean || g.origin.expansions == 0 || t.Arg(0).IsConst()):
		g.balances = append(g.balances, foundBalance{t, g.origin})
	}
}

// relateUse states that an account with a balance or metadata has been used.
func (g *grounder) relateUse() {
	if len(g.execution.Runs) < 2 && !g.metaAfter || !g.execution.Runs.HasDefaults() {
		return
	}
	term.Visit(func(t *term.Term) bool {
		if role, _ := model.RoleOf(t); t.Op() == term.OpUnknown && (role == model.Balance || role == model.HasMeta) {
			has := term.Not(term.Eq(t, term.Const(t.Sort(), term.Value{})))
			g.asserted = append(g.asserted, term.Implies(has, term.Unknown(model.UsedFunction, term.Bool, t.Arg(0))))
		}
		return true
	}, slices.Clone(g.asserted)...)
}

func (g *grounder) relatePatterns() {
	if len(g.patterns) == 0 {
		return
	}
	term.Visit(func(t *term.Term) bool {
		if t.Sort() == term.Text && (t.IsConst() || t.Op() == term.OpConcat) && g.ctx.Err() == nil {
			for _, pattern := range g.patterns {
				g.asserted = append(g.asserted, pattern.whenEqualTo(t))
			}
		}
		return true
	}, slices.Clone(g.asserted)...)
}
