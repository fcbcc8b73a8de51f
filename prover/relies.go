package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

func isStep(s *search.Session, property *props.Property) bool {
	return slices.ContainsFunc(s.Spec.Invariants, func(invariant *props.Invariant) bool { return invariant.Span == property.Span })
}

// MayHide reports whether an assumption speaks of the ledger between
// transactions, and so could hide the very fault that a scenario's property or
// an invariant's step is there to find.
func MayHide(s *search.Session, property *props.Property, assumption *props.Expr) bool {
	if s.Program != nil && !isStep(s, property) || len(s.Programs) == 0 {
		return false
	}
	return stateReader{s, map[[2]any]bool{}}.inFormula(assumption)
}

func relies(s *search.Session, property *props.Property) []string {
	texts := []string{}
	for _, assumption := range s.Assumptions {
		if MayHide(s, property, assumption) && !slices.Contains(texts, props.Written(assumption)) {
			texts = append(texts, props.Written(assumption))
		}
	}
	return texts
}

// stateReader looks for what reads the ledger after some transaction.
type stateReader struct {
	*search.Session
	// seen has the variables that were looked into, by step. None of them read it.
	seen map[[2]any]bool
}

// follows reports whether a transaction comes before a step, as one does before any step of an invariant.
func (r stateReader) follows(label string) bool {
	return r.Program != nil || label != "" && label != r.Steps[0].Label
}

func (r stateReader) inFormula(formula *props.Expr) bool {
	return props.Contains(formula, func(e *props.Expr) bool {
		switch e.Op {
		case props.Before, props.HasMeta, props.Meta:
			return r.follows(e.Step)
		case props.Success, props.Fails, props.MetaAfter, props.TxMeta, props.HasTxMeta, props.InChart:
			return true
		case props.Forall, props.Exists:
			// Which accounts and assets there are is part of the state.
			return r.Program != nil && slices.ContainsFunc(e.Binders, (*props.Binder).OverLedger)
		}
		return e.Op.ReadsLedger() || e.Kind == props.Variable && slices.ContainsFunc(r.Steps, func(step ground.Step) bool {
			return step.Label == e.Step && slices.ContainsFunc(step.Script.Vars, func(decl *script.VarDecl) bool {
				return decl.Name == e.Name && r.inVariable(step, decl)
			})
		})
	})
}

func (r stateReader) inVariable(step ground.Step, decl *script.VarDecl) (reads bool) {
	if r.seen[[2]any{decl, step.Label}] {
		return false
	}
	r.seen[[2]any{decl, step.Label}] = true
	if decl.Origin == nil {
		argument := step.With[decl.Name]
		return argument.Value != nil && r.inFormula(argument.Value)
	}
	script.Inspect(decl.Origin, func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Call:
			reads = reads || r.follows(step.Label) && slices.Contains([]string{"balance", "overdraft", "meta"}, node.Name)
		case *script.Variable:
			reads = reads || r.inVariable(step, node.Decl)
		}
		return !reads
	})
	return reads
}
