package evaluate

import (
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/replay"
)

// Atom is a question that a formula asks of the runs, with its arguments' values.
type Atom struct {
	Op props.Op
	// Holding has an asset only if the question is about money.
	replay.Holding
	// To is for `moved`, and Key for metadata.
	To  replay.Account
	Key string
	// Variable is set, and nothing else, for the use of one.
	Variable *props.Expr

	first, end int
}

// Sees reports whether a run can change the answer.
func (a Atom) Sees(run int) bool { return a.first <= run && run < a.end }

// IsMoney reports whether it is about a balance or a flow.
func (a Atom) IsMoney() bool { return a.Asset.Name != "" }

func (ev *Evaluator) tell(op props.Op, args []Value, first, end int) {
	atom := Atom{Op: op, first: first, end: end}
	switch op {
	case props.Before, props.After, props.Delta, props.Sent, props.Received, props.Moved:
		atom.Account, atom.To, atom.Asset = args[0].account(), args[1].account(), args[len(args)-1].asset()
	case props.Meta, props.HasMeta, props.MetaAfter, props.TxMeta, props.HasTxMeta:
		atom.Key = args[len(args)-1].Name
	case props.Success, props.Fails, props.InChart:
	default:
		return
	}
	// A state is what all the runs before it left.
	switch op {
	case props.Before, props.Meta, props.HasMeta:
		atom.first, atom.end = 0, first
	case props.After, props.MetaAfter:
		atom.first = 0
	}
	ev.read(atom)
}
