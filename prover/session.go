package prover

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/encode"
	"github.com/numprove/numprove/prover/solver"
	"github.com/numprove/numprove/prover/trigger"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Prover holds what all proofs share.
type Prover struct {
	Pool *solver.Pool
	// Timeout is for each property.
	Timeout time.Duration

	// exactOnly skips the fast paths, so that tests can hold them against the plain one.
	exactOnly bool
}

// Session answers questions about one program under one spec's assumptions. It
// is safe for concurrent use, and does its work on first need.
type Session struct {
	*Prover
	// Program is nil unless the session is about one run.
	Program *Program
	Spec    *props.Spec

	cast
	assumptions []*props.Expr
	// named are the accounts and assets of the script and its variables.
	named   func() []*props.Expr
	model   func() *model
	samples func() []*Trial
	plan    func() trigger.Plan
	read    sync.Map
}

// Open starts a session on a spec that has no broken assumption.
func (p *Prover) Open(program *Program, spec *props.Spec) *Session {
	s := p.open(alone(program), spec)
	s.Program = program
	return s
}

// OpenSteps starts a session on a scenario, whose programs follow its steps. With
// no programs it is about the empty ledger.
func (p *Prover) OpenSteps(programs []*Program, spec *props.Spec) *Session {
	c := castOf(programs, spec)
	c.play.FromEmpty = len(programs) == 0
	return p.open(c, spec)
}

// OpenHistory is OpenSteps from the empty ledger.
func (p *Prover) OpenHistory(programs []*Program, spec *props.Spec) *Session {
	c := castOf(programs, spec)
	c.play.FromEmpty = true
	return p.open(c, spec)
}

func (p *Prover) open(c cast, spec *props.Spec) *Session {
	s := &Session{Prover: p, Spec: spec, cast: c}
	for _, assumption := range spec.Assumptions {
		s.assumptions = append(s.assumptions, assumption.Formula)
	}
	s.named, s.model, s.samples = sync.OnceValue(s.findNamed), sync.OnceValue(s.newModel), sync.OnceValue(s.sample)
	s.plan = sync.OnceValue(func() trigger.Plan { return trigger.Plan{}.With(s.assumptions...) })
	return s
}

func (s *Session) findNamed() []*props.Expr {
	named := slices.Concat(s.Spec.Accounts, s.Spec.Assets)
	for _, v := range s.variables {
		switch v.kind {
		case script.TypeAccount, script.TypeAsset:
			named = append(named, v.use())
		case script.TypeMonetary:
			named = append(named, props.Call("asset", props.Asset, v.use()))
		}
	}
	return slices.DeleteFunc(named, isBad)
}

func isBad(e *props.Expr) bool {
	return props.Contains(e, func(part *props.Expr) bool { return part.Kind == props.Bad })
}

// Read checks an expression in the spec's scope. It gives nil for one that has errors.
func (s *Session) Read(text string) *props.Expr {
	if known, ok := s.read.Load(text); ok {
		return known.(*props.Expr)
	}
	e, diagnostics := props.ParseExpr(source.NewFile("", text))
	if !source.HasErrors(diagnostics) {
		e, diagnostics = s.Spec.CheckExpr(e, nil)
	}
	if source.HasErrors(diagnostics) {
		e = nil
	}
	s.read.Store(text, e)
	return e
}

// scales is the finest scale that the script or the spec names, within what can be modelled.
func (s *Session) scales() int {
	finest := encode.DefaultScales
	if len(s.Spec.Env.Scaled) == 0 {
		return finest
	}
	// Other properties must not change this one's verdict, so only assumptions count.
	for _, e := range props.Named(slices.Concat(s.Spec.Assets, s.assumptions)...) {
		if _, scale := encode.SplitScale(e.Name); e.Kind == props.AssetName && scale <= encode.MaxScales {
			finest = max(finest, scale)
		}
	}
	return finest
}

// timed bounds the work on one property. The samples are drawn first, since
// they belong to all properties.
func (s *Session) timed(ctx context.Context) (context.Context, context.CancelFunc) {
	s.samples()
	return context.WithTimeoutCause(ctx, s.Timeout, fmt.Errorf("the solver did not decide it in %s", s.Timeout))
}
