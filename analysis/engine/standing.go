package engine

import (
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// Standing is what a baseline makes of a fault. The engine leaves it empty.
type Standing struct {
	// Fingerprint stays the same while lines move.
	Fingerprint string
	// Accepted keeps the fault from failing a run. It is still a fault.
	Accepted bool
}

// AcceptedNote goes with whatever is said of an accepted fault.
const AcceptedNote = "Accepted in " + project.BaselineName + "."

// quieted says that a fault is accepted, if it is.
func (s Standing) quieted(d source.Diagnostic) source.Diagnostic {
	if s.Accepted {
		d.Severity, d.Message = source.Information, "accepted: "+d.Message
	}
	return d
}

// Coverage says where the lack of a fault means that there is none.
type Coverage struct {
	// hasGaps is set if a script or a property was not checked at all.
	hasGaps bool
	// undecided are the checks that may have missed something.
	undecided []string
}

// Has takes the ID of a check, or the label of a verdict.
func (c Coverage) Has(check string) bool { return !c.hasGaps && !slices.Contains(c.undecided, check) }
