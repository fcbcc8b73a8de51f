package engine

import (
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// loadNeighbours loads the other scripts of the subject's ledger, which must keep its invariants too.
// Their errors are not this subject's: such a script is only not read.
func (c *Check) loadNeighbours() {
	ledger := c.report.Ledger
	if ledger == nil {
		return
	}
	own, taken := map[project.ScriptID]bool{}, map[string]bool{props.EmptyLedger: true}
	for _, m := range c.Members {
		own[m.id], taken[m.Name] = true, true
	}
	for _, scenario := range c.Parsed.Scenarios {
		taken[scenario.Name] = true
	}
	// The runtimes that a file chooses are those of its own scripts, but inferred properties have no others.
	properties := &props.File{}
	if c.report.Inferred {
		properties = c.Parsed
	}
	configs := map[*source.File]project.Config{}
	for _, entry := range ledger.Inventory() {
		if own[entry.ID()] || c.report.Script != nil && entry.Holder.Is(c.report.Main) {
			continue
		}
		listed := listing(entry, entry.Name)
		if taken[listed.Name] {
			listed.Name = ledger.LongName(entry)
		}
		if _, isParsed := configs[entry.Holder.Config]; !isParsed {
			configs[entry.Holder.Config] = project.ParseConfig(entry.Holder.Config)
		}
		members := membersOf(entry.Texts, listed.Name, configs[entry.Holder.Config])
		for _, m := range members {
			if m.isNeighbour, m.id = true, listed.id; listed.Status == project.Read {
				_, problems := c.place(m, c.Engine.cache.chart(entry.Holder.Chart), properties)
				listed.fail(slices.Concat(m.Config.Problems, problems))
			}
		}
		if c.report.scripts = append(c.report.scripts, listed); entry.Status != project.Skipped {
			c.Neighbours = append(c.Neighbours, members...)
		}
	}
}

// fail marks a script as not read, if there are errors in it.
func (l *Listed) fail(problems []source.Diagnostic) {
	if errors := source.Errors(problems); len(errors) > 0 && l.Status == project.Read {
		l.Status, l.Span, l.Reason = project.Unread, errors[0].Span.Outer(), errors[0].Message
	}
}

// Scripts gives the subject's own, and then its neighbours.
func (c *Check) Scripts() Scripts {
	if c.Neighbours == nil {
		return c.Members
	}
	return slices.Concat(c.Members, c.Neighbours)
}

// whole shows that some scripts are all that a ledger has, but for those that a claim leaves out by name.
func (c *Check) whole(except []string) project.Whole {
	isChecked, isLeftOut := map[project.ScriptID]bool{}, map[project.ScriptID]bool{}
	for _, m := range c.Scripts() {
		if slices.Contains(except, m.subject().Name) {
			isLeftOut[m.id] = true
		} else if isChecked[m.id] = true; m.Unit == nil {
			return project.Whole{}
		}
	}
	return c.report.Ledger.Whole(isChecked, isLeftOut)
}
