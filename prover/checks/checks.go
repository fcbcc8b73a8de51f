// Package checks looks for faults that need no property to be faults, and for properties that say too little.
package checks

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/explain"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// Check is one kind of finding. The manual, SARIF's rules and the cache all go by this.
type Check struct {
	ID       string
	Severity source.Severity
	Scope    Scope
	// Doc completes "says that ...".
	Doc string
	run func(*finder)
}

// Scope is what a check looks at.
type Scope string

// The scopes.
const (
	// File is the text of a file of scripts, with the runtimes that they are for.
	File Scope = "file"
	// Script is one script under its assumptions.
	Script Scope = "script"
	// Spec is a properties file once its verdicts are in.
	Spec Scope = "spec"
	// Ledger is all the scripts together. The audit runs these checks.
	Ledger Scope = "ledger"
)

// IDEscapes is the ID of the check on ids with `:` in them.
const IDEscapes = "id-escapes"

// IsLedgerWide reports whether one finding, and one condition, stand for the fault in all scripts.
func (c *Check) IsLedgerWide() bool { return c.ID == IDEscapes }

const noLedger = "no-ledger-runs-this"

// IsAudited reports whether an audit takes in a check of single scripts.
// A script that a ledger refuses is a fault of the ledger.
func (c *Check) IsAudited() bool {
	return c.Scope == Script || c.ID == noLedger || c.ID == program.CodeMissingFeature
}

// All lists the checks.
var All = []*Check{
	{
		noLedger, source.Warning, File,
		"every ledger refuses the script, so it is proved on `numscript` alone",
		(*finder).noLedger,
	},
	{
		"needs-interpreter", source.Information, File,
		"the machine, which is a ledger's default, refuses the script. " +
			"It is a warning if only layout is the cause, or if the machine is chosen",
		(*finder).needsInterpreter,
	},
	{
		program.CodeMissingFeature, source.Warning, File,
		"the script uses a feature that its header does not turn on",
		(*finder).missingFeatures,
	},
	{
		"no-chart", source.Warning, File,
		"a schema has no chart, which a ledger refuses",
		(*finder).noChart,
	},
	{
		"spliced-value", source.Warning, Script,
		"a hole writes text into a script, which could change the script itself",
		(*finder).splicedValues,
	},
	{
		"machine-fault", source.Warning, Script,
		"the script can reach a fault of the machine that later releases mend",
		(*finder).machineFaults,
	},
	{
		"never-succeeds", source.Warning, Script,
		"the script fails on every input",
		(*finder).neverSucceeds,
	},
	{
		"dead-clause", source.Warning, Script,
		"a source or destination can never move money",
		(*finder).deadClauses,
	},
	{
		"zero-share-paid", source.Warning, Script,
		"a share that is or can be 0% still receives what rounding leaves over",
		(*finder).zeroShares,
	},
	{
		"overdraft-limit-escaped", source.Warning, Script,
		"after a `save`, an account can end below its overdraft limit",
		(*finder).escapedLimits,
	},
	{
		"off-chart", source.Warning, Script,
		"an account of a template never fits the schema's chart, whatever plain ids it is given",
		(*finder).offChart,
	},
	{
		"caller-picks-world", source.Hint, Script,
		"a caller can pass `world` as a source, which then needs no funds",
		(*finder).callerPicksWorld,
	},
	{
		"trivial-property", source.Hint, Spec,
		"a property holds whatever the script does",
		(*finder).trivialProperties,
	},
	{
		"unneeded-assumption", source.Hint, Spec,
		"no proof needs an assumption",
		(*finder).unneededAssumptions,
	},
	{
		"stranded-asset", source.Warning, Ledger,
		"an asset can enter a family that scripts drain, and none can take that asset out",
		nil,
	},
	{
		"sweep-misses-asset", source.Information, Ledger,
		"a sweep names one asset, and leaves behind another that only other scripts take out",
		nil,
	},
	{
		"never-drained", source.Warning, Ledger,
		"money enters a family that is named as a passing place, such as `pending`, and no script takes it out",
		nil,
	},
	{
		"never-funded", source.Warning, Ledger,
		"a send of a template can never move money, since nothing credits its source",
		nil,
	},
	{
		"sign-flip", source.Warning, Ledger,
		"a debt can be overpaid into credit, or a family that other scripts treat as funds can go below zero",
		nil,
	},
	{
		"self-starved", source.Warning, Ledger,
		"a send can lack funds in an account that the same script has just funded",
		nil,
	},
	{
		"amount-clamped", source.Warning, Ledger,
		"a run commits and books less than an amount that the caller passed, or none of it",
		nil,
	},
	{
		"draws-beyond-transfer", source.Warning, Ledger,
		"a script moves funds into an account, then takes out more than it put in",
		nil,
	},
	{
		"unbacked-leg", source.Warning, Ledger,
		"a leg from an overdraft pays out while the funded leg beside it is zero",
		nil,
	},
	{
		"undo-repeats", source.Warning, Ledger,
		"a script that is named as undoing another, such as `PAYOUT_RETURNED`, moves money the same way",
		nil,
	},
	{
		IDEscapes, source.Information, Ledger,
		"an id with `:` in it reaches an account of another family",
		nil,
	},
}

// Named gives the check with an ID.
func Named(id string) *Check {
	return All[slices.IndexFunc(All, func(c *Check) bool { return c.ID == id })]
}

// IDs lists those of all the checks.
func IDs() (ids []string) {
	for _, check := range All {
		ids = append(ids, check.ID)
	}
	return ids
}

// Finding is proved, or else shown by its Example, under the assumptions.
type Finding struct {
	*Check
	Span    source.Span
	Message string
	Example *explain.Example
	// Severity is the check's, unless this case is graver.
	Severity source.Severity
	Fixes    []source.Fix
	// Families are those that an audit's finding is about.
	// Condition is a formula on the script's variables that rules it out.
	Families  []string
	Condition string
	// By has the part of each other script in it.
	By []string
	// Repeats marks a note of a fault that has its warning in another script.
	Repeats bool
}

// Unit is a script or a scenario, with what is known of it.
type Unit struct {
	*search.Session
	Survey prover.Survey
	// Results and Memory are for a Spec check.
	Results map[*props.Property]prover.Result
	Memory  prover.Memory
}
