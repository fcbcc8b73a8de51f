package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/search"
)

// addInvariants lists, for each invariant, the empty ledger and then each script.
func (c *Check) addInvariants() {
	// Each verdict depends on all the scripts, through the invariants that help it and its history.
	c.system = c.system.And(c.empty.Key)
	owners := append(Scripts{{Script: project.Script{Name: props.EmptyLedger}, Unit: c.empty}}, c.Scripts()...)
	for _, invariant := range c.empty.Spec.Invariants {
		c.system = c.system.With(invariant.Name).With(invariant.Except...).WithFormulas(invariant.Before)
	}
	c.report.Verdicts = slices.Grow(c.report.Verdicts, len(owners)*len(c.Parsed.Invariants))
	for _, written := range c.Parsed.Invariants {
		checked := c.empty.Spec.Invariant(written.Name)
		if checked == nil {
			continue
		}
		owners := slices.DeleteFunc(slices.Clone(owners), func(m *Member) bool { return m.Unit != c.empty && slices.Contains(checked.Except, m.subject().Name) })
		key, property := c.system.With(written.Name), &props.Property{Decl: written.Decl, Formula: written.Value}
		known, _ := c.Engine.cache.invariants.Get(key)
		whole, except := c.whole(checked.Except), exceptClause(written.Except)
		for i, m := range owners {
			verdict := Verdict{
				Name: m.Name + "." + written.Name, Property: property,
				Runtimes: c.report.Runtimes, Unit: m.Unit, IsInvariant: true, Key: key,
				Variant: m.Variant.When, except: except, whole: whole,
			}
			if m.Unit != c.empty {
				verdict.Script = m.Name
			}
			if m.Program != nil {
				verdict.Runtimes = m.Program.Runtimes
			}
			if m.Unit == nil {
				verdict.Result, verdict.IsUnread = unchecked(m.Name+" was not read"), true
			} else if known != nil {
				verdict.Result = owners.resultOf(m.Title(), known[i])
			}
			c.report.Verdicts = append(c.report.Verdicts, verdict)
		}
	}
}

func exceptClause(scripts []props.Ref) string {
	var names []string
	for _, script := range scripts {
		names = append(names, props.ScriptName(script.Name))
	}
	if names == nil {
		return ""
	}
	return "except " + strings.Join(names, ", ")
}

// unchecked keeps an invariant from looking proved when a script was left out.
func unchecked(why string) prover.Result {
	return prover.Undecided(why + ", so it is not known to keep this invariant")
}

// inductionHost gives the proofs of invariants the solvers and the cache, and takes their verdicts.
type inductionHost struct {
	*Sessions
	*cache
	verdicts []Verdict
	scripts  Scripts
	// places has the index of each unit among those of the ledger.
	places map[*Unit]int
	// lasting says that the verdicts may be cached as a whole.
	lasting bool
	settled func([]Verdict)
	stop    context.CancelCauseFunc
}

func (h *inductionHost) Each(ctx context.Context, count int, job func(context.Context, int)) {
	var running sync.WaitGroup
	for i := range count {
		h.start(ctx, &running, func(ctx context.Context) {
			if err := Contain(func() { job(ctx, i) }); err != nil {
				h.stop(err)
			}
		})
	}
	running.Wait()
}

func (h *inductionHost) Settle(name string, found []invariant.Verdict) {
	own, results := make([]Verdict, 0, len(found)), make([]prover.Result, 0, len(found))
	for i := range h.verdicts {
		if v := &h.verdicts[i]; v.IsInvariant && v.Property.Name == name {
			if v.Unit != nil {
				each := found[h.places[v.Unit]]
				v.Result, v.Goal = h.scripts.resultOf(v.Unit.title(), each.Result), each.Property
				// A doubt about one step can change what helps the others.
				h.lasting = h.lasting && !v.Transient
			}
			own, results = append(own, *v), append(results, v.Result)
		}
	}
	if h.lasting && !slices.ContainsFunc(found, func(v invariant.Verdict) bool { return isFleeting(v.Result) }) {
		h.invariants.Add(h.system.With(name), results, sizeOf(results...))
	}
	h.settled(own)
}

// proveInvariants decides, in place, the verdicts on invariants, which stand or fall together.
// Those that are shown are passed to settled as they come, and only they need histories from the solver.
func (s *Sessions) proveInvariants(ctx context.Context, verdicts []Verdict, settled func([]Verdict)) {
	host := &inductionHost{verdicts: verdicts, scripts: s.Scripts(), places: map[*Unit]int{}, lasting: settled != nil && !s.report.Inferred, settled: settled}
	if settled == nil {
		host.settled = func([]Verdict) {}
	}
	ledger := invariant.Ledger{Empty: s.Of[s.empty], Histories: settled != nil, StopsAtHistory: s.report.Inferred}
	listed := map[*Unit]bool{}
	for _, v := range verdicts {
		listed[v.Unit] = listed[v.Unit] || v.IsInvariant
	}
	for _, m := range host.scripts {
		if m.Unit != nil && listed[m.Unit] {
			script := invariant.Script{Name: m.Title(), Subject: m.subject().Name, Key: m.Unit.Key, Session: s.Of[m.Unit]}
			ledger.Scripts = append(ledger.Scripts, script)
			host.places[m.Unit] = len(ledger.Scripts)
		}
	}
	// The keys do not say that a script was left out for its assumptions.
	host.lasting = host.lasting && s.Peek().contradicted == nil
	names := s.Parsed.Names()
	ledger.Candidates = func(scripts []invariant.Script, taken func(string) bool) []*props.Invariant {
		return audit.Candidates(scripts, func(name string) bool { return taken(name) || slices.Contains(names, name) })
	}
	doubt := s.withHost(ctx, host, func(ctx context.Context, host *inductionHost) { invariant.Prove(ctx, ledger, host) })
	var left []Verdict
	for i := range verdicts {
		if v := &verdicts[i]; v.IsInvariant && v.IsPending() {
			v.Doubt = doubt
			left = append(left, *v)
		}
	}
	host.settled(left)
}

// withHost does work that starts jobs of its own, and gives a doubt if any of it was cut short.
func (s *Sessions) withHost(ctx context.Context, host *inductionHost, work func(context.Context, *inductionHost)) search.Doubt {
	working, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	host.Sessions, host.cache, host.stop = s, s.Engine.cache, stop
	doubt := s.attempt(func() { work(working, host) })
	if ctx.Err() != nil {
		return search.Interrupted(ctx)
	} else if working.Err() != nil {
		return search.Doubt{Cause: search.ToolBug, Reason: context.Cause(working).Error(), Transient: true}
	}
	return doubt
}

// provedInvariants says of each whether it holds after any history.
func (r *Report) provedInvariants() map[string]bool {
	proved := map[string]bool{}
	for _, v := range r.Verdicts {
		if held, seen := proved[v.Property.Name]; v.IsInvariant {
			proved[v.Property.Name] = (held || !seen) && v.Status() == prover.Valid && v.except == ""
		}
	}
	return proved
}

// noteUnproved marks the proofs that take an invariant for granted which is not proved itself.
func (r *Report) noteUnproved() {
	proved := r.provedInvariants()
	for i, v := range r.Verdicts {
		if len(proved) == 0 || !v.Proof.Holds() || v.IsPartial() {
			continue
		}
		formulas := []*props.Expr{v.Property.Formula}
		for _, assumption := range v.Unit.Spec.Assumptions {
			formulas = append(formulas, assumption.Formula)
		}
		props.Walk(props.Conjunction(formulas), func(e *props.Expr) bool {
			if e.Invariant != "" && !proved[e.Invariant] && !slices.Contains(r.Verdicts[i].Unproved, e.Invariant) {
				r.Verdicts[i].Unproved = append(r.Verdicts[i].Unproved, e.Invariant)
			}
			return true
		})
	}
}

// GoalOf gives what is proved for a verdict, or nil if there is no solver to find it out.
func (s *Sessions) GoalOf(ctx context.Context, verdict Verdict) *props.Property {
	if verdict.Goal != nil || verdict.Unit == nil {
		return verdict.Goal
	}
	verdicts := s.Report().Verdicts
	s.proveInvariants(ctx, verdicts, nil)
	if i := slices.IndexFunc(verdicts, verdict.SameQuestion); i >= 0 {
		return verdicts[i].Goal
	}
	return nil
}
