// Package speculate tries hypotheses about a property's quantifiers, and finds
// the hints that close a proof.
package speculate

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
)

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
