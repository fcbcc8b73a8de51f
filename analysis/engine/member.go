package engine

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/source"
)

// Member is one of a subject's scripts. Its program may have been loaded from an earlier copy of its File.
type Member struct {
	project.Script
	// beside marks the lone script beside the properties.
	beside bool
	Config project.Config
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
	host.Chart = c.Engine.cache.chart(host.Chart)
	report.add(host.Problems...)
	report.Foreign, c.closed = host.Foreign, host.IsLedger
	// An error in a script that is listed hides no other.
	report.partial = source.HasErrors(host.Problems) && (host.IsLedger || host.Scripts == nil)
	if host.Foreign {
		report.refuse(report.Top(), "not-a-schema", project.NoScript(report.Main))
	}
	c.config = c.readConfig(report.Config)
	var members []*Member
	for _, script := range host.Scripts {
		members = append(members, &Member{Script: script, beside: script.IsLone, Config: c.config})
	}
	c.addMembers(host, members...)
	for _, imported := range report.Imports {
		if imported.IsWhole {
			own, config := project.HostOf(imported.Path, imported.File), c.readConfig(imported.Config)
			report.add(own.Problems...)
			for _, script := range own.Scripts {
				c.addMembers(own, &Member{Script: script, Config: config})
			}
		}
	}
	// Ledger 3 holds every transaction to its account types, wherever the script came from.
	var around project.Host
	if host.Chart != nil && host.Chart.Types != nil {
		around.Chart = host.Chart
	}
	hosts, chart := map[string]project.Host{}, host.Chart
	for _, declaration := range c.Parsed.Scripts {
		m, place := &Member{}, around
		if imported, ok := report.Imported(declaration); imported.File != nil {
			if _, read := hosts[imported.Path]; !read {
				hosts[imported.Path] = project.HostOf(imported.Path, imported.File)
			}
			own := hosts[imported.Path]
			var problems []source.Diagnostic
			m.Script, problems = own.Pick(declaration)
			m.Config, place.Chart = c.readConfig(imported.Config), cmp.Or(c.Engine.cache.chart(own.Chart), around.Chart)
			// Runs that follow each other are held to one chart.
			if chart = cmp.Or(chart, own.Chart); own.Chart != nil && !model.SameChart(chart, own.Chart) {
				m.File, problems = nil, []source.Diagnostic{source.Errorf(declaration.PathSpan, "unreadable", "this schema has another chart than the scripts before it, and a ledger has one")}
			}
			report.add(problems...)
		} else if ok {
			report.refuse(declaration.Span, "unreadable", imported.Unreadable)
		}
		m.Name = declaration.Name
		c.addMembers(place, m)
	}
}

func (c *Check) readConfig(file *source.File) project.Config {
	config := project.ParseConfig(file)
	if config.Problems != nil && file == c.report.Script {
		c.report.add(config.Problems...)
	} else if config.Problems != nil {
		var related []source.Related
		for _, problem := range config.Problems {
			related = append(related, source.Related{Span: problem.Span, Message: problem.Message})
		}
		c.report.refuse(c.report.Top(), "config", "nothing is proved here while "+project.ConfigName+" has errors", related...)
	}
	return config
}

// addMembers takes the scripts of one file.
func (c *Check) addMembers(host project.Host, members ...*Member) {
	file := checks.Host{Chartless: host.Chartless}
	var placed Scripts
	for _, m := range members {
		c.Members = append(c.Members, m)
		if m.File == nil || m.Config.Problems != nil {
			continue
		}
		loaded, diagnostics := c.Engine.cache.load(m)
		c.report.add(diagnostics...)
		if loaded != nil {
			file.Scripts, placed = append(file.Scripts, c.place(m, loaded, host.Chart)), append(placed, m)
		}
	}
	for _, f := range checks.OfFile(file) {
		at := slices.IndexFunc(file.Scripts, func(p checks.Placed) bool { return p.Script.File == f.Span.File })
		if at < 0 {
			c.ofFiles = c.keep(c.ofFiles, f, nil, nil)
		} else {
			c.ofFiles = c.keep(c.ofFiles, f, placed[at], file.Scripts[at].Script.Comments)
		}
	}
}

// place gives a script its runtimes, unless one that is chosen refuses it.
func (c *Check) place(m *Member, loaded *program.Program, chart *model.Chart) checks.Placed {
	choice := m.Choice(c.Engine.Chosen, c.Parsed, m.Config)
	runtimes, problems := loaded.Choose(choice)
	for _, problem := range problems {
		c.report.add(Scripts{m}.diagnostic(problem))
	}
	placed := loaded.On(runtimes, chart)
	if runtimes != nil {
		m.Program, c.report.Runtimes = placed, InOrder(c.report.Runtimes, runtimes)
		c.report.Accounts, c.report.Assets = append(c.report.Accounts, loaded.Env.Accounts...), append(c.report.Assets, loaded.Env.Assets...)
	}
	return checks.Placed{Program: placed, Choice: choice}
}

// InOrder lists the runtimes of two lists, once each.
func InOrder(a, b []props.Runtime) []props.Runtime {
	return slices.DeleteFunc(append(slices.Clone(props.Runtimes), props.VM), func(r props.Runtime) bool { return !slices.Contains(a, r) && !slices.Contains(b, r) })
}

func (c *Check) MemberNamed(name string) *Member {
	if i := slices.IndexFunc(c.Members, func(m *Member) bool { return m.Name == name }); i >= 0 {
		return c.Members[i]
	}
	return nil
}
