// Package speculate tries hypotheses about a property's quantifiers, and finds
// the hints that close a proof.
package speculate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/search"
)

// Bounds on a reply.
const (
	maxCandidates = 40
	maxExamples   = 5
	minThreshold  = 2
)

// refusal is why a hypothesis was not tried.
type refusal struct{ status, reason string }

func refuse(status, format string, args ...any) *refusal {
	return &refusal{status, fmt.Sprintf(format, args...)}
}

// Probe checks a property without a hypothesis, with it, and without it again.
// It changes nothing in the session. The error is for a malformed request.
func Probe(ctx context.Context, session *search.Session, property *props.Property, request Request) (Reply, error) {
	reply := Reply{
		NewLoops: []string{}, ClosingInstantiations: []string{}, Candidates: []Candidate{},
		Eliminated: []string{}, Readings: []string{}, Notes: []string{},
	}
	threshold := prover.DefaultLoopThreshold
	if request.LoopThreshold != nil {
		threshold = *request.LoopThreshold
	}
	if threshold < minThreshold || threshold > ground.MaxRounds {
		return reply, fmt.Errorf("loopThreshold must be from %d to %d", minThreshold, ground.MaxRounds)
	}
	if request.Hypothesis != nil && request.Hypothesis.count() != 1 {
		return reply, errors.New("a hypothesis has exactly one of instantiation, triggerPattern and blockCycle")
	}
	p := prober{subject: newSubject(ctx, session, property), reply: &reply}
	if request.Hypothesis == nil {
		reply.Before = prover.Prove(ctx, session, property).Status()
		p.list()
		return reply, ctx.Err()
	}
	p.before = p.try(ctx, change{})
	reply.Before = prover.Prove(ctx, session, property).Status()
	c, refused := p.read(request.Hypothesis)
	if refused != nil {
		reply.Status, reply.Reason = refused.status, refused.reason
		return reply, ctx.Err()
	}
	changed, helped := p.changed(c)
	reply.Status, reply.After = Applied, prover.Prove(ctx, changed, helped).Status()
	reply.Recheck = prover.Prove(ctx, session, property).Status()
	reply.Closed = reply.After == prover.Valid && reply.Before != prover.Valid && reply.Recheck != prover.Valid
	p.explain(ctx, c, threshold)
	return reply, ctx.Err()
}

func (h *Hypothesis) count() int {
	return len(slices.DeleteFunc([]bool{h.Instantiation != nil, h.TriggerPattern != nil, h.BlockCycle != nil}, func(set bool) bool { return !set }))
}

type prober struct {
	*subject
	reply  *Reply
	before *attempt
}

func (p prober) list() {
	for _, quantifier := range p.quantifiers[:min(len(p.quantifiers), maxCandidates)] {
		candidate := Candidate{QID: quantifier.ID, Variables: names(quantifier.Expr.Binders), Triggers: [][]string{}}
		for _, terms := range quantifier.Triggers {
			candidate.Triggers = append(candidate.Triggers, props.Texts(terms))
		}
		p.reply.Candidates = append(p.reply.Candidates, candidate)
	}
	if len(p.quantifiers) > maxCandidates {
		p.note("only the first %d of %d quantifiers are listed; there are %d more", maxCandidates, len(p.quantifiers), len(p.quantifiers)-maxCandidates)
	}
}

func (p prober) note(format string, args ...any) {
	p.reply.Notes = append(p.reply.Notes, fmt.Sprintf(format, args...))
}

func names(binders []*props.Binder) []string {
	list := make([]string, len(binders))
	for i, binder := range binders {
		list[i] = binder.Name
	}
	return list
}

// explain fills in what the instances made under the hypothesis show.
func (p prober) explain(ctx context.Context, c change, threshold int) {
	after, reply := p.try(ctx, c), p.reply
	earlier := p.before.loops(threshold)
	for _, loop := range after.loops(threshold) {
		if !slices.ContainsFunc(earlier, func(other prover.Loop) bool { return other.ID == loop.ID }) {
			reply.IntroducedLoop, reply.NewLoops = true, append(reply.NewLoops, loop.ID)
			p.note("%s loops: %s", loop.ID, joined(loop.Chain))
		}
	}
	hint := p.hint(c)
	if len(hint.Asserts) > 0 {
		reply.Snippet = hint.Asserts[0]
	} else {
		reply.Snippet = hint.Attributes[0].Text
	}
	if len(c.attributes) > 0 && c.attributes[0].block != nil {
		reply.Refused = &Refused{Count: len(after.Trace.Refused) - len(p.before.Trace.Refused), Examples: []string{}}
		for _, refused := range after.Trace.Refused {
			if refused.Quantifier == after.quantifiers[c.attributes[0].on].Expr && len(reply.Refused.Examples) < maxExamples {
				reply.Refused.Examples = append(reply.Refused.Examples, joined(props.Texts(refused.Matched())))
			}
		}
	}
	used := after.Trace.Made
	if reply.After == prover.Valid {
		used = after.needed(ctx, nil, after.Trace.Made)
		if reply.Closed {
			for _, instance := range c.instances {
				reply.ClosingInstantiations = append(reply.ClosingInstantiations, p.spell(instance))
			}
		}
		for _, instance := range used {
			if claim := after.claim(instance); claim != nil {
				reply.ClosingInstantiations = append(reply.ClosingInstantiations, p.spell(claim))
			}
		}
	}
	if len(c.attributes) > 0 && c.attributes[0].trigger != nil {
		for _, instance := range slices.Concat(used, after.Trace.Made) {
			claim := after.claim(instance)
			if instance.Quantifier == after.quantifiers[c.attributes[0].on].Expr && p.canName(claim) && !p.before.made(claim) {
				reply.FallbackSnippet = "assert " + p.spell(claim)
				break
			}
		}
	}
}

// Request asks about one property. With no Hypothesis it lists the candidates.
type Request struct {
	Hypothesis *Hypothesis `json:"hypothesis,omitempty"`
	// LoopThreshold is how many ever deeper instances make a loop.
	LoopThreshold *int `json:"loopThreshold,omitempty"`
}

// Hypothesis has exactly one field set.
type Hypothesis struct {
	Instantiation *struct {
		QID   string            `json:"qid"`
		Subst map[string]string `json:"subst"`
	} `json:"instantiation,omitempty"`
	TriggerPattern *struct {
		QID     string   `json:"qid"`
		Pattern []string `json:"pattern"`
	} `json:"triggerPattern,omitempty"`
	BlockCycle *struct {
		QID         string `json:"qid"`
		Fingerprint string `json:"fingerprint"`
	} `json:"blockCycle,omitempty"`
}

// The statuses of a Reply.
const (
	Applied       = "applied"
	NoQuantifier  = "no_quantifier"
	Mismatch      = "mismatch"
	CouldNotLower = "could_not_lower"
	Unusable      = "unusable"
	Rejected      = "rejected"
)

// Reply is what a probe found.
type Reply struct {
	Status string `json:"status,omitempty"`
	Reason string `json:"reason,omitempty"`

	Before  prover.Status `json:"before,omitempty"`
	After   prover.Status `json:"after,omitempty"`
	Recheck prover.Status `json:"recheck,omitempty"`
	Closed  bool          `json:"closed"`

	IntroducedLoop        bool     `json:"introducedLoop"`
	NewLoops              []string `json:"newLoops"`
	ClosingInstantiations []string `json:"closingInstantiations"`
	Refused               *Refused `json:"refused,omitempty"`

	Snippet         string `json:"snippet,omitempty"`
	FallbackSnippet string `json:"fallbackSnippet,omitempty"`

	Candidates []Candidate `json:"candidates"`
	Eliminated []string    `json:"eliminated"`
	Readings   []string    `json:"readings"`
	Notes      []string    `json:"notes"`
}

// Refused is what a block kept out.
type Refused struct {
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// Candidate is a quantifier that a hypothesis can be about.
type Candidate struct {
	QID       string     `json:"qid"`
	Variables []string   `json:"variables"`
	Triggers  [][]string `json:"triggers"`
}

// Hint is source text that, pasted all together, made a property valid.
type Hint struct {
	// Asserts go, in order, at the end of the property's `by` block. Each starts with "assert ".
	Asserts []string
	// Attributes go before the bodies of their quantifiers, after any that are there.
	Attributes []Attribute
}

// Attribute is a "#![trigger ...]" or "#![block ...]" for a quantifier of the session's spec.
type Attribute struct {
	Quantifier *props.Expr
	Text       string
}
