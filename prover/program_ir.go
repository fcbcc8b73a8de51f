package prover

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/replay"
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

// irSpeller names the accounts and assets of IR, by following its constants.
type irSpeller struct {
	speller
	asset texts
	// openAccounts and openAssets say that only a run can tell some of them.
	openAccounts, openAssets bool
}

var noText = texts{known: []string{""}}

func envOfIR(p *ir.Program) *props.Env {
	sp := irSpeller{speller: speller{env: &props.Env{Vars: map[string]props.Type{}}, seen: map[[2]any]bool{}}}
	registers := map[int]texts{ir.Absent: noText}
	// Before this instruction, a jump may skip a write, so the older value stays possible.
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
			sp.asset = assign(sp.asset, args[0])
		} else if in.Jumps() {
			certainFrom = max(certainFrom, in.Index)
		}
		sp.mentionIR(in.Name, args)
		for j, register := range in.Registers {
			if in.Operands[j].Written {
				registers[register] = assign(args[j], textsOf(in, args))
			}
		}
	}
	sp.chooseDefault()
	// These are no expressions, so the checker takes them to be any account and any asset.
	if sp.openAccounts {
		sp.add(&sp.env.Accounts, "(computed account)")
	}
	if sp.openAssets {
		sp.add(&sp.env.Assets, "(computed asset)")
		sp.env.DefaultAsset, sp.env.NoDefault = "", "the program computes an asset"
	}
	return sp.env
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

func (sp *irSpeller) mentionIR(name string, args []texts) {
	switch name {
	case "set_current_asset":
		sp.assets(args[0], noText, false)
	case "pull_account":
		sp.accounts(args[1], args[5], true)
		sp.assets(sp.asset, args[4], true)
	case "send_to_account":
		sp.accounts(args[0], args[2], true)
		sp.assets(sp.asset, noText, true)
	case "save":
		sp.accounts(args[0], args[3], false)
		sp.assets(args[1], noText, true)
	case "balance":
		sp.accounts(args[1], args[3], false)
		sp.assets(args[2], noText, false)
	case "set_account_meta":
		sp.accounts(args[0], args[3], false)
	case "meta<str>", "meta<int>", "meta<portion>", "meta_monetary":
		sp.accounts(args[1], args[len(args)-1], false)
	}
}

func (sp *irSpeller) accounts(names, scopes texts, party bool) {
	sp.openAccounts = sp.openAccounts || names.open
	if scopes.open {
		scopes = scopes.or(noText)
	}
	for _, name := range names.known {
		for _, scope := range scopes.known {
			if lang.Accounts().Has(name) && lang.Scopes().Has(scope) {
				spelling := replay.Account{Name: name, Scope: scope}.String()
				if sp.add(&sp.env.Accounts, spelling); party {
					sp.add(&sp.env.Parties, spelling)
				}
			}
		}
	}
}

func (sp *irSpeller) assets(names, colors texts, moved bool) {
	sp.openAssets = sp.openAssets || names.open
	sp.colored = sp.colored || colors.open || slices.ContainsFunc(colors.known, func(color string) bool { return color != "" })
	for _, name := range names.known {
		if !lang.Assets().Has(name) {
			continue
		}
		if sp.add(&sp.env.Assets, name); moved {
			sp.add(&sp.moved, name)
		}
		for _, color := range colors.known {
			if lang.Colors().Has(color) {
				sp.add(&sp.env.Assets, replay.Asset{Name: name, Color: color}.String())
			}
		}
	}
}
