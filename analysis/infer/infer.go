// Package infer writes properties to start from.
package infer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/prover/infer"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// draftTime bounds the search for one script's properties.
const draftTime = 15 * time.Second

// Starter is a properties file in which every property is proved and none is vacuous.
type Starter struct {
	*source.File
	// Gaps say which scripts have no property, and why.
	Gaps []string
}

// drafted is what is left of one script's draft.
type drafted struct {
	*infer.Draft
	name string
	// doubt is why the last property was taken out.
	doubt string
}

// Write gives starter properties for a subject that has none. One that is not a lone script must have its Ledger.
func Write(ctx context.Context, e *engine.Engine, subject project.Subject) (*Starter, error) {
	path, alone := subject.Main, e.Load(subject)
	if problems := alone.Report().Problems; source.HasErrors(problems) {
		return nil, source.Errors(problems)
	}
	ledger, err := guaranteesOf(ctx, alone)
	if err != nil {
		return nil, err
	}
	var drafts []*drafted
	if err := e.Aside(ctx, 1, func(solver *kernel.Solver) error {
		for _, u := range alone.Units {
			if !slices.Contains(alone.Members, u.Script) || u.Script.Variant.Index > 0 {
				continue
			}
			bounded, cancel := context.WithTimeout(ctx, draftTime)
			drafts = append(drafts, &drafted{Draft: infer.Script(bounded, u.Open(solver), len(ledger.Guarantees) > 0), name: u.Name})
			cancel()
		}
		return nil
	}); err != nil {
		return nil, err
	}
	// A property may not have the name of an invariant.
	for _, d := range drafts {
		for i := range d.Properties {
			for slices.ContainsFunc(ledger.Guarantees, func(g audit.Guarantee) bool { return g.Name == d.Properties[i].Name }) {
				d.Properties[i].Name += "_here"
			}
		}
	}
	// Only the text that is handed out counts, so it is proved as any other file is.
	for {
		starter := starterOf(path, e.Chosen, ledger, drafts)
		if subject.Props = starter.File; len(ledger.Guarantees) == 0 {
			subject.Ledger = nil
		}
		check := e.Load(subject)
		check.Prove(ctx, 0, func() {})
		report := check.Report()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if source.HasErrors(report.Problems) {
			return nil, source.Errors(report.Problems)
		}
		unproved := slices.DeleteFunc(report.Verdicts, func(v engine.Verdict) bool {
			return v.Grade() == engine.Passed && len(v.Warnings) == 0
		})
		if len(unproved) == 0 {
			return starter, nil
		}
		for _, verdict := range unproved {
			if verdict.Grade() == engine.Refused {
				return nil, errors.New(verdict.Reason)
			}
			if verdict.IsInvariant {
				ledger.Guarantees = slices.DeleteFunc(ledger.Guarantees, func(g audit.Guarantee) bool { return g.Name == verdict.Property.Name })
				continue
			}
			d := drafts[slices.IndexFunc(drafts, func(d *drafted) bool { return d.name == verdict.Unit.Name })]
			d.doubt = verdict.Reason
			d.Properties = slices.DeleteFunc(d.Properties, func(p infer.Property) bool { return p.Name == verdict.Property.Name })
		}
	}
}

// known is what can be said of a whole ledger.
type known struct {
	Guarantees  []audit.Guarantee
	Assumptions []string
	// Gaps has a sentence for each script that was not read.
	Gaps []string
}

func guaranteesOf(ctx context.Context, c *engine.Check) (*known, error) {
	ledger, results := &known{}, c.Results()
	if subject := results.Subject; subject.Ledger != nil && !subject.IsExample {
		var err error
		if results, err = c.Guarantees(ctx); err != nil {
			return nil, err
		}
	}
	for _, g := range engine.All[*engine.Guarantee](results) {
		if g.Holds() {
			ledger.Guarantees, ledger.Assumptions = append(ledger.Guarantees, g.Guarantee), g.Assumes
		}
	}
	for _, listed := range engine.All[*engine.Listed](results) {
		if listed.IsGap() {
			gap := fmt.Sprintf("%s at %s was not read, so no invariant can be proved: %s", listed.Name, listed.Span.Location(), listed.Reason)
			ledger.Gaps = append(ledger.Gaps, gap)
		}
	}
	return ledger, nil
}

func starterOf(path string, chosen []props.Runtime, ledger *known, drafts []*drafted) *Starter {
	starter := &Starter{Gaps: slices.Clone(ledger.Gaps)}
	text := "// What the script does today, all proved. Keep what you meant, and fix what you did not.\n"
	if !IsLone(path) {
		text = strings.Replace(text, "the script", "the ledger", 1)
	}
	if chosen != nil {
		text += "runtime " + strings.Join(props.RuntimeNames(chosen), ", ") + "\n"
	}
	if len(ledger.Guarantees) > 0 {
		for _, assumption := range ledger.Assumptions {
			text += "\nassume " + assumption + "\n"
			for _, d := range drafts {
				d.Assumptions = slices.DeleteFunc(d.Assumptions, func(own infer.Assumption) bool { return own.Formula == assumption })
			}
		}
		text += "\n// What holds after any history.\n"
	}
	for _, g := range ledger.Guarantees {
		text += "invariant " + g.Name + ": " + g.Formula + "\n"
	}
	for _, d := range drafts {
		switch {
		case d.Plain:
		case len(d.Properties) == 0:
			gap := strings.Join(strings.Fields(strings.TrimSuffix("Nothing could be proved of "+d.name+": "+d.doubt, ": ")), " ")
			starter.Gaps = append(starter.Gaps, gap)
			text += "\n// " + gap + ".\n"
		case !IsLone(path):
			text += "\nfor " + props.ScriptName(d.name) + " {\n" + d.String() + "}\n"
		default:
			text += "\n" + d.String()
		}
	}
	starter.File = wrapped(source.NewFile(project.PropsOf(path)[0], text))
	return starter
}

// IsLone reports whether a file is taken for one script, which gets no invariants.
func IsLone(path string) bool { return project.IsScript(path) || !project.IsHost(path) }
