package program

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/script/ir"
)

// texts are the constants that a register may hold, and whether it may hold anything else.
type texts struct {
	known []string
	open  bool
}

func (t texts) or(other texts) texts {
	const maxKnown = 64
	t.known = slices.Concat(t.known, slices.DeleteFunc(slices.Clone(other.known), func(text string) bool { return slices.Contains(t.known, text) }))
	return texts{t.known[:min(len(t.known), maxKnown)], t.open || other.open || len(t.known) > maxKnown}
}

func (t texts) followedBy(other texts) texts {
	joined := texts{open: t.open || other.open}
	for _, left := range t.known {
		for _, right := range other.known {
			joined = joined.or(texts{known: []string{left + right}})
		}
	}
	return joined
}

// irNamer names the accounts and assets of IR, by following its constants.
type irNamer struct {
	namer
	asset texts
	// openAccounts and openAssets say that only a run can tell some of them.
	openAccounts, openAssets bool
}

var noText = texts{known: []string{""}}

func envOfIR(p *ir.Program) *props.Env {
	n := irNamer{}
	registers := map[int]texts{ir.Absent: noText}
	// Before this instruction, a jump may skip a write, so the earlier value stays possible.
	certainFrom := 0
	for i, in := range p.Instructions {
		args := make([]texts, len(in.Registers))
		for j, register := range in.Registers {
			args[j] = registers[register]
		}
		assign := func(old, value texts) texts {
			if i < certainFrom {
				return old.or(value)
			}
			return value
		}
		if in.Name == "set_current_asset" {
			n.asset = assign(n.asset, args[0])
		} else if in.Jumps() {
			certainFrom = max(certainFrom, in.Index)
		}
		n.mentionIR(in.Name, args)
		for j, register := range in.Registers {
			if in.Operands[j].Written {
				registers[register] = assign(args[j], textsOf(in, args))
			}
		}
	}
	n.finish()
	env := &n.Env
	if n.openAccounts {
		env.Accounts = append(env.Accounts, &props.Expr{Name: "(computed account)"})
	}
	if n.openAssets {
		env.Assets = append(env.Assets, &props.Expr{Name: "(computed asset)"})
		env.DefaultAsset, env.NoDefault = nil, "the program computes an asset"
	}
	return env
}

func textsOf(in ir.Instruction, args []texts) texts {
	switch in.Name {
	case ir.StrConstant:
		return texts{known: []string{in.Text}}
	case ir.IntConstant:
		return texts{known: []string{in.Int.String()}}
	case "str_copy", "int_copy", "int_to_string":
		return args[1]
	case "add_string":
		return args[1].followedBy(args[2])
	}
	return texts{open: true}
}

func (n *irNamer) mentionIR(name string, args []texts) {
	switch name {
	case "set_current_asset":
		n.assets(args[0], noText, false)
	case "pull_account":
		n.accounts(args[1], args[5], true)
		n.assets(n.asset, args[4], true)
	case "send_to_account":
		n.accounts(args[0], args[2], true)
		n.assets(n.asset, noText, true)
	case "save":
		n.accounts(args[0], args[3], false)
		n.assets(args[1], noText, true)
	case "balance":
		n.accounts(args[1], args[3], false)
		n.assets(args[2], noText, false)
	case "set_account_meta":
		n.accounts(args[0], args[3], false)
	case "meta<str>", "meta<int>", "meta<portion>", "meta_monetary":
		n.accounts(args[1], args[len(args)-1], false)
	}
}

func (n *irNamer) accounts(names, scopes texts, party bool) {
	n.openAccounts = n.openAccounts || names.open
	if scopes.open {
		scopes = scopes.or(noText)
	}
	for _, name := range names.known {
		for _, scope := range scopes.known {
			if lang.Accounts().Has(name) && lang.Scopes().Has(scope) {
				account := within(props.Scoped, props.AccountNamed(name), props.Quoted(scope))
				add(account, &n.Accounts)
				if party {
					add(account, &n.Parties)
				}
			}
		}
	}
}

func (n *irNamer) assets(names, colors texts, moved bool) {
	n.openAssets = n.openAssets || names.open
	n.colored = n.colored || colors.open || slices.ContainsFunc(colors.known, func(color string) bool { return color != "" })
	for _, name := range names.known {
		if !lang.Assets().Has(name) {
			continue
		}
		add(props.AssetNamed(name), &n.Assets)
		if moved {
			add(props.AssetNamed(name), &n.moved)
		}
		for _, color := range colors.known {
			if lang.Colors().Has(color) {
				add(within(props.Colored, props.AssetNamed(name), props.Quoted(color)), &n.Assets)
			}
		}
	}
}
