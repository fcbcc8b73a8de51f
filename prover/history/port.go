package history

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/script"
)

// port is a place where a script changes an account, or depends on one.
type port struct {
	script int
	role   role
	// account and asset are nil where properties have no name for them. They may then be any.
	account, asset *props.Expr
}

type role int

const (
	pays role = iota
	// draws needs the funds to be there, and overdraws has a limit below 0. Unlimited has none.
	draws
	overdraws
	unlimited
	readsFunds
	readsDebt
	readsMeta
	writesMeta
	// doesAnything is for IR, which has no sends to go by.
	doesAnything
)

// depends reports whether what the account holds can change what the script does.
func (p *port) depends() bool { return p.role != pays && p.role != unlimited && p.role != writesMeta }

func (p *port) isMeta() bool { return p.role == readsMeta || p.role == writesMeta }

// direction is the sign of the change to the balance, or 0 if it is not known to have one.
func (p *port) direction() int {
	switch p.role {
	case pays:
		return 1
	case draws, overdraws, unlimited:
		return -1
	default:
		return 0
	}
}

// bearsOn reports whether a port can change what another finds, if ids are plain.
func (p *port) bearsOn(other *port) bool {
	switch {
	case p.role == doesAnything:
		return true
	case p.direction() == 0 && p.role != writesMeta:
		return false
	case other.role != doesAnything && p.isMeta() != other.isMeta():
		return false
	}
	return mayMeet(p.account, other.account) && mayMeet(p.asset, other.asset)
}

// supplies reports whether a port that bears on another gives it what it looks for.
func (p *port) supplies(other *port) bool {
	switch other.role {
	case readsDebt:
		return p.role == overdraws || p.role == unlimited
	case readsMeta:
		return true
	default:
		return p.direction() >= 0
	}
}

// isFarFetched is true of an account that the caller names whole, as a way to reach one that a script spells out.
func (p *port) isFarFetched(other *port) bool {
	isSpelled := func(account *props.Expr) bool { return account != nil && account.Kind == props.AccountName }
	return !isSpelled(p.account) && isSpelled(other.account)
}

// mayMeet takes two accounts or two assets.
func mayMeet(a, b *props.Expr) bool {
	switch {
	case a == nil || b == nil || a.Kind != b.Kind:
		return true
	case a.Kind == props.AssetName:
		return a.Name == b.Name
	case a.Kind == props.AccountName:
		return slices.EqualFunc(a.Args, b.Args, func(x, y *props.Expr) bool {
			return x.Kind == props.Variable || y.Kind == props.Variable || x.Name == y.Name
		})
	}
	return true
}

// outline is what a script has to do with the rest of its ledger, as it is written.
type outline struct {
	ports []*port
	// needs has, for each thing that a call should find, the ports of which one will do.
	needs [][]*port
	// sameAssets has, for each send, the assets that must be one.
	sameAssets [][]*props.Expr
	// isRigid says that a call may be unable to move as much as it likes, so that it is worth repeating.
	isRigid bool
}

func outlineOf(index int, s Script) *outline {
	o, p := &outline{}, s.Program
	add := func(role role, account, asset script.Expr) *port {
		added := &port{script: index, role: role, account: unscoped(p.Name(account))}
		if asset != nil {
			added.asset = p.Name(asset)
		}
		o.ports = append(o.ports, added)
		return added
	}
	if p.IR != nil {
		o.ports = []*port{{script: index, role: doesAnything}}
		return o
	}
	o.isRigid = slices.ContainsFunc(s.Assumptions, func(assumption *props.Expr) bool {
		return props.Contains(assumption, func(e *props.Expr) bool { return e.Kind == props.Number })
	})
	p.Script.Inspect(func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Send:
			o.readSend(p, node, add)
		case *script.Monetary:
			_, isFixed := node.Amount.(*script.Number)
			o.isRigid = o.isRigid || isFixed
		case *script.Call:
			switch node.Name {
			case "balance":
				o.needs = append(o.needs, []*port{add(readsFunds, node.Args[0], node.Args[1])})
			case "overdraft":
				o.needs = append(o.needs, []*port{add(readsDebt, node.Args[0], node.Args[1])})
			case "meta":
				o.needs = append(o.needs, []*port{add(readsMeta, node.Args[0], nil)})
			case "set_account_meta":
				add(writesMeta, node.Args[0], nil)
			}
		}
		return true
	})
	return o
}

func (o *outline) readSend(p *program.Program, send *script.Send, add func(role, script.Expr, script.Expr) *port) {
	var assets []*props.Expr
	var sources []*port
	earlier, isFunded := o.ports, false
	script.Inspect(send, func(node script.Node) bool {
		switch node := node.(type) {
		case *script.FromAccount:
			source := add(draws, node.Account, send.Sent.Value)
			if node.Unbounded || source.account != nil && source.account.Is(props.World) {
				source.role = unlimited
			} else if node.Overdraft != nil {
				source.role = overdraws
			}
			if node.Swap != nil {
				source.asset = nil
			}
			sources = append(sources, source)
			isFunded = isFunded || source.role != draws || slices.ContainsFunc(earlier, source.isPaidBy)
		case *script.ToAccount:
			add(pays, node.Account, send.Sent.Value)
		case script.Expr:
			if kind := script.TypeOf(node); kind == script.TypeMonetary || kind == script.TypeAsset {
				assets = append(assets, p.Name(node))
			}
			_, isSum := node.(*script.Binary)
			return isSum
		}
		return true
	})
	if !isFunded && sources != nil {
		o.needs = append(o.needs, sources)
	}
	o.sameAssets = append(o.sameAssets, assets)
}

func (p *port) isPaidBy(other *port) bool {
	return other.role == pays && p.account != nil && other.account != nil && p.account.Is(other.account)
}

func unscoped(account *props.Expr) *props.Expr {
	if account != nil && account.Op == props.Scoped {
		return account.Args[0]
	}
	return account
}

// given writes the values of some ids into the accounts, since one with a `:` changes their shape.
func (o *outline) given(values map[string]string) *outline {
	copies := map[*port]*port{}
	other := *o
	other.ports, other.needs = nil, nil
	for _, p := range o.ports {
		copied := *p
		if p.account != nil && p.account.Kind == props.AccountName {
			copied.account = new(*p.account)
			copied.account.Args = nil
			for _, part := range p.account.Args {
				if value := values[part.Name]; part.Kind == props.Variable && strings.Contains(value, ":") {
					copied.account.Args = append(copied.account.Args, props.AccountNamed(value).Args...)
				} else {
					copied.account.Args = append(copied.account.Args, part)
				}
			}
		}
		copies[p], other.ports = &copied, append(other.ports, &copied)
	}
	for _, need := range o.needs {
		var ports []*port
		for _, p := range need {
			ports = append(ports, copies[p])
		}
		other.needs = append(other.needs, ports)
	}
	return &other
}
