package replay

import (
	"fmt"
	"strings"
	"sync"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/script"
)

// probes read computed variables, which the runtime does not expose, by running
// scripts that declare them and write them out.
type probes struct {
	// all reads every one. Where it fails, each reads one with only what it needs.
	all  probe
	each []probe
}

type probe struct {
	reads  []*script.VarDecl
	parsed func() numscript.ParseResult
}

func newProbes(s *script.Script) *probes {
	latest := map[string]*script.VarDecl{}
	for _, decl := range s.Vars {
		latest[decl.Name] = decl
	}
	var p probes
	var computed []*script.VarDecl
	for _, decl := range s.Vars {
		if decl.Origin != nil && latest[decl.Name] == decl {
			computed = append(computed, decl)
			p.each = append(p.each, newProbe(s, decl))
		}
	}
	p.all = newProbe(s, computed...)
	return &p
}

func newProbe(s *script.Script, reads ...*script.VarDecl) probe {
	return probe{reads, sync.OnceValue(func() numscript.ParseResult {
		needed := map[*script.VarDecl]bool{}
		var need func(*script.VarDecl)
		need = func(decl *script.VarDecl) {
			if !needed[decl] && decl.Origin != nil {
				script.Inspect(decl.Origin, func(node script.Node) bool {
					if use, ok := node.(*script.Variable); ok {
						need(use.Decl)
					}
					return true
				})
			}
			needed[decl] = true
		}
		var declarations, outputs strings.Builder
		for _, decl := range reads {
			need(decl)
			// Metadata cannot hold a scoped account, but a posting can.
			if decl.Type == script.TypeAccount {
				fmt.Fprintf(&outputs, "send [X 1] (source = @world destination = $%s)\n", decl.Name)
			} else {
				fmt.Fprintf(&outputs, "set_tx_meta(\"%s\", $%[1]s)\n", decl.Name)
			}
		}
		for _, decl := range s.Vars {
			if needed[decl] {
				declarations.WriteString(decl.Text() + "\n")
			}
		}
		return numscript.Parse("vars {\n" + declarations.String() + "}\n" + outputs.String())
	})}
}

func (p *probes) read(input Input) map[string]Value {
	if len(p.each) == 0 {
		return nil
	}
	values := map[string]Value{}
	if !p.all.read(input, values) && len(p.each) > 1 {
		for _, each := range p.each {
			each.read(input, values)
		}
	}
	return values
}

func (p probe) read(input Input, values map[string]Value) bool {
	outcome := run(p.parsed(), input)
	if outcome.Failure != nil {
		return false
	}
	for _, decl := range p.reads {
		if decl.Type == script.TypeAccount {
			values[decl.Name] = Value{Name: outcome.Postings[0].Destination, Part: outcome.Postings[0].DestinationScope}
			outcome.Postings = outcome.Postings[1:]
		} else {
			values[decl.Name] = ParseValue(outcome.TxMeta[decl.Name], decl.Type)
		}
	}
	return true
}
