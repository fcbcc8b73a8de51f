package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/checks"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// Member is one of a subject's scripts, or one variant of it. Its program may have been loaded from an earlier copy of
// its File.
type Member struct {
	project.Script
	// Texts has the script as its file names it, once for each variant.
	Texts  []project.Script
	Config project.Config
	// Program is nil if the script has errors, or was not read.
	Program *program.Program
	// Unit is nil if that, or an error in the properties, leaves nothing to prove about the script.
	Unit *Unit

	id project.ScriptID
	// beside marks the lone script beside the properties, and isNeighbour one that only shares their ledger.
	beside, isNeighbour bool
}

// membersOf gives one for each variant of a script, or one with no text if it has none.
func membersOf(texts []project.Script, name string, config project.Config) (members Scripts) {
	for _, text := range texts {
		members = append(members, &Member{Script: text, Texts: texts, Config: config})
	}
	if members == nil {
		members = Scripts{{Config: config}}
	}
	for _, m := range members {
		m.Name = name
	}
	return members
}

// Title tells the member from the other variants of its script too.
func (m *Member) Title() string {
	if m.Variant.Count == 0 {
		return m.Name
	}
	return fmt.Sprintf("%s (variant %d, %s)", m.Name, m.Variant.Index+1, strings.ReplaceAll(m.Variant.When, "`", ""))
}

// NameInFile is empty for a script that is a whole file.
func (m *Member) NameInFile() string {
	if m.Texts == nil || m.IsLone {
		return ""
	}
	return m.Texts[0].Name
}

func (m *Member) subject() props.Subject {
	subject := props.Subject{Name: m.Name, IsNeighbour: m.isNeighbour}
	if m.beside {
		subject = props.Subject{Alias: m.Name}
	}
	if m.Variant.Count > 0 {
		subject.Variant = m.Variant.Index + 1
	}
	if m.Program != nil {
		subject.Env = m.Program.Env
	}
	return subject
}

// loadMembers loads the main file's scripts and then those that the properties bring in.
func (c *Check) loadMembers() {
	report := &c.report
	host, entries := report.Host()
	host.Chart = c.Engine.cache.chart(host.Chart)
	report.Foreign, report.partial, c.closed = host.Foreign, host.IsPartial(), host.IsLedger
	hasProperties := report.Props != nil || report.Inline != nil
	isSpecified := hasProperties && (host.IsLedger || project.IsScript(report.Main))
	c.isLenient = report.IsExample && !isSpecified
	c.addProblems(host.Problems)
	if host.Foreign {
		report.refuse(report.Top(), "not-a-schema", project.NoScript(report.Main))
	}
	c.config = c.readConfig(report.Config)
	file := newHostFile(host.Chart, host.Chartless)
	for _, entry := range entries {
		members := c.addMembers(file, entry, entry.Name, c.config)
		for _, m := range members {
			m.beside = m.IsLone
		}
	}
	c.checkFile(file)
	c.loadImports(host.Chart)
}

func (c *Check) loadImports(chart *model.Chart) {
	report := &c.report
	// Ledger 3 holds every transaction to its account types, wherever the script came from.
	var around *model.Chart
	if chart != nil && chart.Types != nil {
		around = chart
	}
	for _, declaration := range c.Parsed.Scripts {
		imported, isKnown := report.Imported(declaration)
		var entry *project.Entry
		var problems []source.Diagnostic
		if imported.File != nil {
			entry, problems = imported.Pick(declaration, report.Ledger)
		} else if isKnown {
			problems = []source.Diagnostic{source.Errorf(declaration.Span, "unreadable", "%s", imported.Unreadable)}
		}
		var own *model.Chart
		if entry != nil {
			own = c.Engine.cache.chart(entry.Holder.Chart)
		}
		// Runs that follow each other are held to one chart.
		if chart = cmp.Or(chart, own); own != nil && !model.SameChart(chart, own) {
			const message = "this schema has another chart than the scripts before it, and a ledger has one"
			entry, problems = nil, []source.Diagnostic{source.Errorf(declaration.PathSpan, "unreadable", message)}
		}
		if report.add(problems...); entry == nil {
			c.Members = append(c.Members, membersOf(nil, declaration.Name, project.Config{})...)
			continue
		}
		file := newHostFile(cmp.Or(own, around), source.Span{})
		c.addMembers(file, entry, declaration.Name, c.readConfig(imported.Config))
		c.checkFile(file)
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
		const message = "nothing is proved here while " + project.ConfigName + " has errors"
		c.report.refuse(c.report.Top(), "config", message, related...)
	}
	return config
}

// addProblems takes those of the subject's scripts. An example that cannot be read is no fault: it is only listed.
func (c *Check) addProblems(problems []source.Diagnostic) {
	if !c.isLenient || !source.HasErrors(problems) {
		c.report.add(problems...)
	}
}

// hostFile gathers the scripts of one file, for the checks that need only the texts.
type hostFile struct {
	checks.Host
	chart   *model.Chart
	members Scripts
}

func newHostFile(chart *model.Chart, chartless source.Span) *hostFile {
	return &hostFile{Host: checks.Host{Chartless: chartless}, chart: chart}
}

// addMembers lists a script of a file, and loads its variants.
func (c *Check) addMembers(file *hostFile, entry *project.Entry, name string, config project.Config) (members Scripts) {
	listed := listing(entry, name)
	listed.IsExample = c.isLenient
	if entry.Status != project.Skipped && entry.Texts != nil {
		members = membersOf(entry.Texts, name, config)
	}
	for _, m := range members {
		if m.id = listed.id; m.File == nil || config.Problems != nil {
			listed.fail(config.Problems)
			continue
		}
		placed, problems := c.place(m, file.chart, c.Parsed)
		c.addProblems(problems)
		if listed.fail(problems); placed.Program != nil {
			file.Scripts, file.members = append(file.Scripts, placed), append(file.members, m)
		}
		if m.Program != nil {
			report := &c.report
			report.Runtimes = InOrder(report.Runtimes, m.Program.Runtimes)
			report.Accounts = append(report.Accounts, m.Program.Env.Accounts...)
			report.Assets = append(report.Assets, m.Program.Env.Assets...)
		}
	}
	isError := members == nil || members[0].Unread == nil
	if !isError && members[0].Unread.Code == script.CodeLimit {
		c.addProblems([]source.Diagnostic{*members[0].Unread})
		isError = true
	}
	listed.HasError = listed.Status == project.Unread && !c.isLenient && isError
	c.Members, c.report.scripts = append(c.Members, members...), append(c.report.scripts, listed)
	return members
}

func (c *Check) checkFile(file *hostFile) {
	for _, f := range checks.OfFile(file.Host) {
		if at := slices.IndexFunc(file.Scripts, func(p checks.Placed) bool { return p.Script.File == f.Span.File }); at >= 0 {
			c.ofFiles = append(c.ofFiles, c.placed(f, file.members[at], file.Scripts[at].Script.Comments))
		} else {
			c.ofFiles = append(c.ofFiles, c.placed(f, nil, nil))
		}
	}
}

// place loads a script and gives it its runtimes, unless one that is chosen refuses it.
func (c *Check) place(m *Member, chart *model.Chart, properties *props.File) (checks.Placed, []source.Diagnostic) {
	loaded, problems := c.Engine.cache.load(m)
	if loaded == nil {
		return checks.Placed{}, problems
	}
	choice := m.Choice(c.Engine.Chosen, properties, m.Config)
	runtimes, refusals := loaded.Choose(choice)
	for _, refusal := range refusals {
		problems = append(problems, Scripts{m}.diagnostic(refusal))
	}
	placed := loaded.On(runtimes, chart)
	if runtimes != nil {
		m.Program = placed
	}
	return checks.Placed{Program: placed, Choice: choice}, problems
}

// InOrder lists the runtimes of two lists, once each.
func InOrder(a, b []props.Runtime) []props.Runtime {
	return slices.DeleteFunc(append(slices.Clone(props.Runtimes), props.VM), func(r props.Runtime) bool {
		return !slices.Contains(a, r) && !slices.Contains(b, r)
	})
}

// MemberTitled gives nil if neither the subject nor its ledger has such a script.
func (c *Check) MemberTitled(title string) *Member {
	scripts := c.Scripts()
	if i := slices.IndexFunc(scripts, func(m *Member) bool { return m.Title() == title }); i >= 0 {
		return scripts[i]
	}
	return nil
}
