package analysis

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// member is one of a subject's scripts.
type member struct {
	// name is the file's stem for the script beside the properties.
	name   string
	beside bool
	// file is the current text. The program may have been loaded from an earlier copy.
	file *source.File
	// program is nil if the script has errors.
	program *prover.Program
	key     key
	// unit is nil if errors leave nothing to prove about the script.
	unit *unit
}

func (m *member) subject() props.Subject {
	subject := props.Subject{Name: m.name}
	if m.beside {
		subject = props.Subject{Alias: m.name}
	}
	if m.program != nil {
		subject.Env = m.program.Env()
	}
	return subject
}

// loadMembers loads the main file's scripts and then those that the properties bring in.
func (c *Check) loadMembers() {
	switch main := c.report.Script; {
	case main == nil:
	case schema.IsPath(main.Path):
		c.loadSchema(main)
	default:
		stem := strings.TrimSuffix(filepath.Base(main.Path), filepath.Ext(main.Path))
		c.addMember(&member{name: stem, beside: true, file: main}, nil, nil)
	}
	for _, declaration := range c.file.Scripts {
		m := &member{name: declaration.Name}
		if imported, ok := c.report.imported(declaration); ok && imported.File == nil {
			c.report.refuse(declaration.Span, "unreadable", imported.Unreadable)
		} else {
			m.file = imported.File
		}
		c.addMember(m, nil, nil)
	}
}

func (c *Check) loadSchema(file *source.File) {
	parsed, diagnostics := schema.Parse(file)
	c.report.add(diagnostics...)
	c.partial = source.HasErrors(diagnostics)
	if parsed == nil {
		if c.report.foreign = !c.partial; c.report.foreign {
			c.report.refuse(c.report.top(), "not-a-schema", file.Path+" is not a ledger schema: it has no `transactions` that hold a `script`")
		}
		return
	}
	for _, template := range slices.Concat(parsed.Templates, parsed.Refused) {
		c.addMember(&member{name: template.Name, file: template.Script}, &template, parsed.Chart)
	}
}

// addMember takes a nil template for a script that has a file of its own.
func (c *Check) addMember(m *member, template *schema.Template, chart *schema.Chart) {
	c.members = append(c.members, m)
	if m.file == nil {
		return
	}
	program, diagnostics := c.engine.cache.load(m.file)
	c.report.add(diagnostics...)
	if program == nil {
		return
	}
	setting := prover.Setting{Chart: chart, OlderRuntime: c.file.Runtime == "machine" && !ir.IsPath(m.file.Path)}
	if template != nil && (c.file.Runtime != "interpreter" || template.Runtime == schema.RuntimeMachine) {
		setting.OlderRuntime = setting.OlderRuntime || template.MayRunOnMachine(program.Script)
	}
	chartText, _ := json.Marshal(chart) // It is a tree of maps, flags and patterns.
	m.program = program.In(setting)
	m.key = key{}.with(m.file.Text, program.Runtime(), strconv.FormatBool(setting.OlderRuntime), string(chartText))
}

func (c *Check) member(name string) *member {
	if i := slices.IndexFunc(c.members, func(m *member) bool { return m.name == name }); i >= 0 {
		return c.members[i]
	}
	return nil
}

// unionOf has the accounts and assets of all the scripts, and is nil if none was loaded.
func unionOf(members []*member) *props.Env {
	var union *props.Env
	for _, m := range members {
		if m.program == nil {
			continue
		}
		env := m.program.Env()
		if union == nil {
			union = env
		} else {
			union = &props.Env{Accounts: joined(union.Accounts, env.Accounts), Assets: joined(union.Assets, env.Assets)}
		}
	}
	return union
}

func joined(known, more []string) []string {
	return slices.Concat(known, slices.DeleteFunc(slices.Clone(more), func(name string) bool { return slices.Contains(known, name) }))
}
