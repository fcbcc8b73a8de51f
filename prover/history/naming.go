package history

import (
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script"
)

// name is an id, an account or an asset that is still being chosen. Names that must be equal are joined.
type name struct {
	same *name
	text string
	// parts is set for an account that is spelled in segments.
	parts    []*name
	firmness firmness
}

// firmness says which of two names that are joined gives way.
type firmness int

const (
	// unknown is for what a run computes, which gives way to anything.
	unknown firmness = iota - 1
	free
	preferred
	written
)

func (n *name) root() *name {
	for n.same != nil {
		n = n.same
	}
	return n
}

func (n *name) String() string {
	if n = n.root(); n.parts == nil {
		return n.text
	}
	texts := make([]string, len(n.parts))
	for i, part := range n.parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, ":")
}

func (n *name) contains(other *name) bool {
	n = n.root()
	return n == other || slices.ContainsFunc(n.parts, func(part *name) bool { return part.contains(other) })
}

// join makes two names equal if it can. The first gives way, unless it is the firmer.
func join(a, b *name) {
	if a, b = a.root(), b.root(); a.firmness > b.firmness {
		a, b = b, a
	}
	if a.firmness < written && !b.contains(a) {
		a.same = b
	} else if len(a.parts) == len(b.parts) && a != b {
		for i := range a.parts {
			join(a.parts[i], b.parts[i])
		}
	}
}

// naming has the names of one call, by variable. That of a monetary is its asset.
type naming struct {
	plain map[string]string
	types map[string]script.Type
	names map[string]*name
}

// newNaming starts from a script's plainest sample, in which variables of one name have one value in every script.
func (l *Ledger) newNaming(index int, likely map[string]string) naming {
	s := l.scripts[index]
	n := naming{s.Sample(0).Input.Variables, map[string]script.Type{}, map[string]*name{}}
	for _, input := range s.Inputs {
		own := &name{text: n.plain[input.Name]}
		switch n.types[input.Name] = input.Type; {
		case input.Type == script.TypeMonetary:
			own.text, _, _ = strings.Cut(own.text, " ")
		case input.Type == script.TypeNumber || s.Narrowed[input.Name] != nil && strings.Contains(own.text, ":"):
			own.firmness = preferred
		}
		if _, isPinned := s.Pins[input.Name]; isPinned {
			own.firmness = written
		} else if text, isLikely := likely[input.Name]; isLikely {
			own.text, own.firmness = text, preferred
		}
		n.names[input.Name] = own
	}
	for _, assets := range l.outlines()[index].sameAssets {
		for _, asset := range assets {
			join(n.of(asset), n.of(assets[0]))
		}
	}
	return n
}

// of gives the name of an account, a segment or an asset. It is a new one if the caller has no say in it.
func (n naming) of(e *props.Expr) *name {
	switch {
	case e == nil:
	case e.Op == props.AssetOf:
		return n.of(e.Args[0])
	case e.Kind == props.Variable && n.names[e.Name] != nil:
		return n.names[e.Name]
	case e.Kind == props.AssetName || e.Kind == props.Text:
		return &name{text: e.Name, firmness: written}
	case e.Kind == props.AccountName && !slices.ContainsFunc(e.Args, n.isComputed):
		account := &name{firmness: written}
		for _, part := range e.Args {
			account.parts = append(account.parts, n.of(part))
		}
		return account
	}
	return &name{firmness: unknown}
}

func (n naming) isComputed(e *props.Expr) bool {
	return e.Kind == props.Variable && n.names[e.Name] == nil
}

// variables gives the plain ones, with the names that were chosen.
func (n naming) variables() map[string]string {
	variables := maps.Clone(n.plain)
	for variable, own := range n.names {
		if _, amount, _ := strings.Cut(variables[variable], " "); n.types[variable] == script.TypeMonetary {
			variables[variable] = own.String() + " " + amount
		} else {
			variables[variable] = own.String()
		}
	}
	return variables
}

// namesFor gives each step of a plan variables with which its links are about one account and asset.
func (p *planner) namesFor(steps []*step) map[*step]map[string]string {
	namings := map[*step]naming{p.last: p.newNaming(p.last.script, p.question.Likely)}
	for _, s := range steps {
		if _, known := namings[s]; !known {
			namings[s] = p.newNaming(s.script, nil)
		}
	}
	for _, s := range slices.Backward(steps) {
		for _, each := range s.links {
			own, theirs := namings[s], namings[each.later]
			join(own.of(each.own.account), theirs.of(each.theirs.account))
			join(own.of(each.own.asset), theirs.of(each.theirs.asset))
		}
	}
	variables := map[*step]map[string]string{}
	for s, each := range namings {
		variables[s] = each.variables()
	}
	return variables
}

// Followed adds to a history a plain call of a script, in which one of its accounts has a name if it can.
func (l *Ledger) Followed(h History, script int, account *props.Expr, at string) History {
	n := l.newNaming(script, nil)
	join(n.of(unscoped(account)), n.of(props.AccountNamed(at)))
	// Of two rows for one key, the later counts.
	h.Metadata = slices.Concat(l.scripts[script].Sample(0).Input.Metadata, h.Metadata)
	return h.Then(Call{script, n.variables()})
}
