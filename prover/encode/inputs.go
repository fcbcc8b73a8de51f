package encode

import (
	"strings"

	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/prover/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/term"
	"github.com/numprove/numprove/script"
)

// assetSuffix names the second unknown of a monetary variable.
const assetSuffix = " asset"

// Variable is any value that a caller may give for a variable, and the facts
// that hold of it.
func Variable(name string, kind script.Type) (Value, []*term.Term) {
	name = "$" + name
	switch kind {
	case script.TypeAccount:
		return named(term.UnknownText(name, lang.Accounts())), nil
	case script.TypeAsset:
		return named(term.UnknownText(name, lang.Assets())), nil
	case script.TypeNumber:
		return Value{Num: term.Unknown(name, term.Int)}, nil
	case script.TypeMonetary:
		return Value{term.Unknown(name, term.Int), term.UnknownText(name+assetSuffix, lang.Assets()), term.Empty}, nil
	case script.TypePortion:
		portion := term.Unknown(name, term.Real)
		return Value{Num: portion}, []*term.Term{term.Le(term.Zero, portion), term.Le(portion, term.One)}
	}
	return Value{Name: term.Unknown(name, term.Text)}, nil
}

// StandIn names the variable that holds what properties see of a computed one
// whose origin failed.
func StandIn(label, name string) string { return name + " " + label + "unevaluated" }

// Role says what an unknown stands for.
type Role int

// The roles.
const (
	Internal Role = iota
	OfVariable
	OfWitness
	Balance
	HasMeta
	Meta
	HasRow
)

// RoleOf also gives the name of the script variable or bound variable that an unknown is part of.
func RoleOf(unknown *term.Term) (role Role, name string) {
	first, rest, _ := strings.Cut(unknown.Name, " ")
	if name, ok := strings.CutPrefix(first, "$"); ok {
		return OfVariable, name
	}
	if strings.HasPrefix(unknown.Name, witnessPrefix) {
		name, _, _ = strings.Cut(rest, " ")
		return OfWitness, name
	}
	return ledgerRoles[unknown.Name], ""
}

var ledgerRoles = map[string]Role{balanceFunction: Balance, hasMetaFunction: HasMeta, metaFunction: Meta, hasRowFunction: HasRow}

// Spell writes the value of a Variable as a caller would.
func Spell(value Value, kind script.Type, inputs term.Inputs) string {
	switch kind {
	case script.TypeNumber:
		return inputs(value.Num, nil).Num.String()
	case script.TypePortion:
		return inputs(value.Num, nil).Num.PortionText()
	case script.TypeMonetary:
		return inputs(value.Name, nil).Text + " " + inputs(value.Num, nil).Num.String()
	}
	return inputs(value.Name, nil).Text
}

// Reading gives the unknowns' values on a concrete input. What the input does
// not settle is 0, false or empty.
func Reading(input replay.Input) term.Inputs {
	balance := input.Lookup()
	return func(unknown *term.Term, args []term.Value) term.Value {
		switch unknown.Name {
		case balanceFunction:
			return term.Value{Num: balance(holdingOf(args))}
		case hasMetaFunction, metaFunction:
			text, present := input.Meta(accountOf(args), args[2].Text)
			if unknown.Name == hasMetaFunction {
				return term.Truth(present)
			}
			return term.Value{Text: text}
		case hasRowFunction:
			return term.Truth(hasRow(input, accountOf(args), args[2].Text))
		}
		return readVariable(input, unknown)
	}
}

func hasRow(input replay.Input, account replay.Account, asset string) bool {
	wanted, _ := SplitScale(asset)
	for _, row := range input.Balances {
		base, _ := SplitScale(row.Asset)
		if base == wanted && row.Color == "" && account == (replay.Account{Name: row.Account, Scope: row.Scope}) {
			return true
		}
	}
	return false
}

func readVariable(input replay.Input, unknown *term.Term) term.Value {
	name, isAsset := strings.CutSuffix(strings.TrimPrefix(unknown.Name, "$"), assetSuffix)
	text, given := input.Variables[name]
	if !given {
		text = input.StandIns[name]
	}
	switch {
	case isAsset:
		text, _, _ = strings.Cut(text, " ")
	case unknown.Sort == term.Real:
		portion, _ := num.ParsePortion(text)
		return term.Value{Num: portion}
	case unknown.Sort != term.Text:
		amount, _ := num.ParseInt(text[strings.IndexByte(text, ' ')+1:])
		return term.Value{Num: amount}
	}
	return term.Value{Text: text}
}

func accountOf(args []term.Value) replay.Account {
	return replay.Account{Name: args[0].Text, Scope: args[1].Text}
}

func holdingOf(args []term.Value) replay.Holding {
	return replay.Holding{Account: accountOf(args), Asset: replay.Asset{Name: args[2].Text, Color: args[3].Text}}
}

// Store writes a model's balances and metadata into an input. Only scaling can
// tell a zero row from none, so zero rows are left out unless it asks for one.
func Store(model *term.Model, input *replay.Input) {
	for _, entry := range model.Entries {
		switch entry.Name {
		case balanceFunction:
			if !entry.Value.Num.Is(0) {
				input.AddBalance(holdingOf(entry.Args), entry.Value.Num)
			}
		case hasMetaFunction:
			if entry.Value.IsTrue() {
				text, _ := model.Get(metaFunction, entry.Args...)
				input.AddMeta(accountOf(entry.Args), entry.Args[2].Text, text.Text)
			}
		}
	}
	for _, entry := range model.Entries {
		switch {
		case !entry.Value.IsTrue():
		case entry.Name == hasRowFunction && !hasRow(*input, accountOf(entry.Args), entry.Args[2].Text):
			input.AddBalance(holdingOf(append(entry.Args, term.Value{})), num.Num{})
		case entry.Name == holdsAccountFunction:
			input.Accounts = append(input.Accounts, accountOf(entry.Args))
		case entry.Name == holdsAssetFunction:
			input.Assets = append(input.Assets, replay.Asset{Name: entry.Args[0].Text, Color: entry.Args[1].Text})
		}
	}
}
