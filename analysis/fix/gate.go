package fix

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// gate decides whether a fix is offered, by comparing the results before it with those after.
// It is for one search, in one goroutine.
type gate struct {
	engine *engine.Engine
	solver *kernel.Solver
	// subjects are all that an edit may touch, and before has each once it is loaded.
	subjects []project.Subject
	before   map[int]*version
	// audit is nil unless the fix is for one of its findings.
	audit *engine.Results
}

// gateOfCheck is for the fixes of a check's verdicts. Its subject is the first.
func gateOfCheck(c *engine.Check, solver *kernel.Solver, others ...project.Subject) *gate {
	subjects, before := append([]project.Subject{c.Peek().Subject}, others...), versionOf(c.Open(solver))
	return &gate{engine: c.Engine, solver: solver, subjects: subjects, before: map[int]*version{0: before}}
}

// gateOfAudit is for the fixes of an audit's findings.
func gateOfAudit(e *engine.Engine, audit *engine.Results, solver *kernel.Solver, others ...project.Subject) *gate {
	subjects := slices.Clone(audit.Ledger.Subjects)
	for _, other := range others {
		if !slices.ContainsFunc(subjects, other.SameTexts) {
			subjects = append(subjects, other)
		}
	}
	return &gate{engine: e, solver: solver, subjects: subjects, before: map[int]*version{}, audit: audit}
}

// aim is the fault that a fix is for.
type aim interface {
	// isMet reports whether the fault is gone. It may add to the fix's title.
	isMet(ctx context.Context, t *trial) bool
	// mayWeaken reports whether a fix may ask less of a verdict.
	mayWeaken(verdict engine.Verdict, fix source.Fix) bool
}

// admits tries the cheap refutations first, and the aim early, since most candidates miss it.
func (g *gate) admits(ctx context.Context, aim aim, fix *source.Fix) bool {
	t := &trial{gate: g, fix: fix, changes: map[int]*change{}}
	t.audited = sync.OnceValue(func() *engine.Results {
		return g.engine.Audit(ctx, g.audit.Ledger.Edited(fix.Edits), &engine.Claim{Priority: -1, Yields: true})
	})
	return aim.isMet(ctx, t) &&
		t.always((*change).asksTheSame) &&
		t.always(func(c *change) bool { return c.stillRuns(ctx) && c.keepsFlows(ctx) }) &&
		t.always(func(c *change) bool { return c.keepsVerdicts(ctx, aim, *fix) }) &&
		t.always(func(c *change) bool { return c.keepsFindings(ctx) }) &&
		(g.audit == nil || t.keepsAudit(ctx)) &&
		ctx.Err() == nil
}

// trial is the gate's work on one fix. It loads and proves only what a rule asks for.
type trial struct {
	*gate
	fix *source.Fix
	// changes has nil for a subject that the fix does not touch.
	changes map[int]*change
	// audited gives the audit of the edited ledger, or nil if the search was stopped.
	audited func() *engine.Results
}

// always reports whether a rule holds for each subject that the fix touches.
func (t *trial) always(rule func(*change) bool) bool {
	for i := range t.subjects {
		if c := t.change(i); c != nil && !rule(c) {
			return false
		}
	}
	return true
}

func (t *trial) change(i int) *change {
	if c, isKnown := t.changes[i]; isKnown {
		return c
	}
	subject := t.subjects[i]
	edited := subject.Edited(t.fix.Edits)
	if t.changes[i] = nil; !edited.SameTexts(subject) || !slices.Equal(edited.Inline, subject.Inline) {
		if t.before[i] == nil {
			t.before[i] = t.load(subject)
		}
		t.changes[i] = &change{before: t.before[i], after: t.load(edited)}
		t.changes[i].leaveOutTheSame()
	}
	return t.changes[i]
}

func (g *gate) load(subject project.Subject) *version {
	return versionOf(g.engine.Load(subject).Open(g.solver))
}

// question is what a verdict answers, in any text and for all the variants of its script.
type question struct {
	name        string
	isInvariant bool
}

func questionOf(v engine.Verdict) question { return question{v.Name, v.IsInvariant} }

// version is a subject before or after a fix.
type version struct {
	*engine.Sessions
	// verdicts are pending until they are asked for, unless they were cached.
	verdicts  []engine.Verdict
	questions []question
	// places has the verdicts of each question that can be proved, one for each variant.
	places map[question][]int
}

func versionOf(s *engine.Sessions) *version {
	v := &version{Sessions: s, verdicts: s.Report().Verdicts, places: map[question][]int{}}
	for i, verdict := range v.verdicts {
		if q := questionOf(verdict); verdict.Unit != nil {
			if v.places[q] == nil {
				v.questions = append(v.questions, q)
			}
			v.places[q] = append(v.places[q], i)
		}
	}
	return v
}

func (v *version) answer(ctx context.Context, q question) engine.Verdict {
	return v.DecideVariants(ctx, v.verdicts, v.places[q])
}

// change is what a fix does to one subject.
type change struct{ before, after *version }

// leaveOutTheSame keeps out of the induction what was left out of it for its contradictory assumptions.
func (c *change) leaveOutTheSame() {
	for i, verdict := range c.after.verdicts {
		if c.before.places[questionOf(verdict)] == nil {
			c.after.verdicts[i].Unit = nil
		}
	}
}

// editedScripts gives each variant whose text the fix changes, as it was and as it is. It needs asksTheSame.
func (c *change) editedScripts() (was, now engine.Scripts) {
	after := c.after.Scripts()
	for i, m := range c.before.Scripts() {
		if m.Unit != nil && m.File.Text != after[i].File.Text {
			was, now = append(was, m), append(now, after[i])
		}
	}
	return was, now
}
