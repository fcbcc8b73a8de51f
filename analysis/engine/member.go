package engine

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// Member is one of a subject's scripts. Its program may have been loaded from an earlier copy of its File.
type Member struct {
	project.Script
	// beside marks the lone script beside the properties.
	beside bool
	// Program is nil if the script has errors.
	Program *program.Program
	// Unit is nil if errors leave nothing to prove about the script.
	Unit *Unit
}

func (m *Member) subject() props.Subject {
	subject := props.Subject{Name: m.Name}
	if m.beside {
		subject = props.Subject{Alias: m.Name}
	}
	if m.Program != nil {
		subject.Env = m.Program.Env
	}
	return subject
}

// loadMembers loads the main file's scripts and then those that the properties bring in.
func (c *Check) loadMembers() {
	report := &c.report
	host := project.HostOf(report.Main, report.Script)
	report.add(host.Problems...)
	report.partial, report.Foreign = source.HasErrors(host.Problems), host.Foreign
	if host.Foreign {
		report.refuse(report.Top(), "not-a-schema", report.Main+" is not a ledger schema: it has no `transactions` that hold a `script`")
	}
	for _, script := range host.Scripts {
		c.addMember(&Member{Script: script, beside: script.Template == nil}, host.Chart)
	}
	for _, declaration := range c.Parsed.Scripts {
		m := &Member{}
		if imported, ok := report.Imported(declaration); imported.File != nil {
			m.Script = project.HostOf(imported.Path, imported.File).Scripts[0]
		} else if ok {
			report.refuse(declaration.Span, "unreadable", imported.Unreadable)
		}
		m.Name = declaration.Name
		c.addMember(m, nil)
	}
}

func (c *Check) addMember(m *Member, chart *model.Chart) {
	c.Members = append(c.Members, m)
	if m.File == nil {
		return
	}
	loaded, diagnostics := c.Engine.cache.load(m)
	c.report.add(diagnostics...)
	if loaded != nil {
		m.Program = loaded.On(m.Runtime(loaded, c.Parsed), chart)
		c.report.Runtime = cmp.Or(c.report.Runtime, m.Program.Runtime.Title)
		c.report.Accounts, c.report.Assets = append(c.report.Accounts, loaded.Env.Accounts...), append(c.report.Assets, loaded.Env.Assets...)
	}
}

func (c *Check) MemberNamed(name string) *Member {
	if i := slices.IndexFunc(c.Members, func(m *Member) bool { return m.Name == name }); i >= 0 {
		return c.Members[i]
	}
	return nil
}
