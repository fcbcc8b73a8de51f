// Package history finds calls that lead from the empty ledger to one that meets a goal.
// Whether it finds any depends on the scripts alone: not on their order, and not on the solver's choice of values.
package history

import (
	"maps"
	"slices"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
)

// History is events in order, from a ledger in which every balance is 0.
type History struct {
	Events []Event
	// Runtime runs each script that it can. Any other runs on the first of its own.
	Runtime props.Runtime
	// Metadata is there from the start, and so are the accounts that are Used.
	Metadata numscript.AccountsMetadata
	Used     []string
}

// Event is one thing that changes a ledger.
type Event struct {
	Call
}

// Call is a script, by its place in the ledger, with its variables.
type Call struct {
	Script    int
	Variables map[string]string
}

// Start gives the state before the first event.
func (h History) Start() *State {
	state := &State{}
	for _, row := range h.Metadata {
		state.setMeta(row)
	}
	for _, account := range h.Used {
		state.use(account)
	}
	return state
}

// Then gives the history with one more call.
func (h History) Then(call Call) History {
	h.Events = append(slices.Clip(h.Events), Event{call})
	return h
}

// Last gives the last event, which every history that was found has.
func (h History) Last() Event { return h.Events[len(h.Events)-1] }

func (h History) clone() History {
	h.Events = slices.Clone(h.Events)
	for i := range h.Events {
		h.Events[i].Variables = maps.Clone(h.Events[i].Variables)
	}
	return h
}
