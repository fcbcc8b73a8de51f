package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover/audit"
	"github.com/numprove/numprove/source"
)

// reading is one script as a check has it, under that check's assumptions.
type reading struct {
	*Check
	// members has its variants.
	members Scripts
}

// gather runs the checks of single scripts, lists the inventory, and gives the scripts that were read.
func (a *auditor) gather(ctx context.Context) (scripts Scripts, isRead map[project.ScriptID]bool) {
	readings, inventory := a.read(ctx, a.ledger.Subjects), a.ledger.Inventory()
	// An error in a properties file costs its scripts their assumptions, and not their audit.
	var again []project.Subject
	for i, entry := range inventory {
		isStopped := func(e *project.Entry) bool {
			return e.Holder == entry.Holder && e.Status == project.Read && readings[e.ID()].Check == nil
		}
		if isStopped(entry) && !slices.ContainsFunc(inventory[:i], isStopped) {
			again = append(again, entry.Holder.Subject(a.ledger.IsExample))
		}
	}
	for id, alone := range a.read(ctx, again) {
		if readings[id].Check == nil {
			readings[id] = alone
		}
	}
	isRead, own := map[project.ScriptID]bool{}, a.ownListings()
	for _, entry := range inventory {
		listed := new(listing(entry, entry.Name))
		listed.IsExample = a.ledger.IsExample
		a.scripts = append(a.scripts, listed)
		if found := readings[entry.ID()]; found.Check != nil && entry.Status == project.Read {
			scripts, isRead[entry.ID()] = append(scripts, a.adopt(found, entry.Name)...), true
		} else if why, isOwn := own[entry.ID()]; isOwn {
			listed.Status, listed.Span, listed.Reason, listed.HasError = project.Unread, why.Span, why.Reason, why.HasError
		} else if entry.Status == project.Read {
			listed.Status, listed.Reason = project.Unread, "an error keeps it from being checked"
		}
	}
	return slices.DeleteFunc(scripts, func(m *Member) bool { return m.IsIR }), isRead
}

// read checks some subjects' scripts, but not their properties. It gives each script under the first assumptions that
// it has.
func (a *auditor) read(ctx context.Context, subjects []project.Subject) map[project.ScriptID]reading {
	checks := make([]*Check, len(subjects))
	var running sync.WaitGroup
	for i, subject := range subjects {
		checks[i] = a.load(subject, false)
		running.Go(func() { checks[i].ProveAs(ctx, a.claim, func() {}) })
	}
	running.Wait()
	readings := map[project.ScriptID]reading{}
	for _, c := range checks {
		report := c.Peek()
		a.checks, a.results.Files = append(a.checks, c), append(a.results.Files, report.Paths()...)
		a.problems = source.Merged(a.problems, source.Errors(report.Problems))
		a.results.Transient = a.results.Transient || report.Transient()
		for i, m := range c.Members {
			known := readings[m.id].members
			isBetter := known == nil || known[0].Unit.assumed == nil && m.Unit != nil && m.Unit.assumed != nil
			variants := c.Members[i : i+max(1, m.Variant.Count-m.Variant.Index)]
			if m.Variant.Index == 0 && isBetter && report.canRun(variants) {
				readings[m.id] = reading{c, variants}
			}
		}
	}
	return readings
}

func (r *Report) canRun(scripts Scripts) bool {
	return !slices.ContainsFunc(scripts, func(m *Member) bool {
		return m.Unit == nil || slices.Contains(r.contradicted, m)
	})
}

// ownListings has the scripts that errors kept from being read.
func (a *auditor) ownListings() map[project.ScriptID]Listed {
	listings := map[project.ScriptID]Listed{}
	for _, c := range a.checks {
		for _, listed := range c.Peek().scripts {
			if listed.Status == project.Unread && (listed.HasError || listed.IsExample) {
				listings[listed.id] = listed
			}
		}
	}
	return listings
}

// adopt takes in what the checks of one script found and left open, and gives it the name that it has in the ledger.
func (a *auditor) adopt(found reading, name string) (renamed Scripts) {
	report := found.Peek()
	for _, original := range found.members {
		m := new(*original)
		m.Name, renamed = name, append(renamed, m)
		for _, f := range slices.Concat(report.Findings, report.Silenced) {
			if f.IsAudited() && slices.Contains(f.Members, original) {
				f.Script, f.Members = name, Scripts{m}
				a.findings = append(a.findings, f)
			}
		}
		for _, each := range report.doubts {
			if each.script == original {
				sentence := "`" + each.check.ID + "` in " + name + " was not decided, as " + withoutStop(each.Reason) + "."
				a.leaveOpen(audit.Question{Check: each.check.ID, Sentence: sentence}, m)
			}
		}
	}
	return renamed
}
