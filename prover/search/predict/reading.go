package predict

import (
	"slices"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/ground"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
)

// Spell writes the value of a Variable as a caller would, with its colour if there can be one.
func Spell(value model.Value, kind script.Type, colors bool, inputs term.Inputs) string {
	var given replay.Value
	if value.Name != nil {
		given.Name = value.Name.Evaluate(inputs).Text
	}
	if value.Num != nil {
		given.Num = inputs(value.Num, nil).Num
	}
	if colors && (kind == script.TypeAsset || kind == script.TypeMonetary) {
		given.Part = value.Part.Evaluate(inputs).Text
	}
	return given.Given(kind)
}

// Reading gives the unknowns' values on a concrete input. What the input does
// not settle is 0, false or empty.
func Reading(input replay.Input) term.Inputs {
	balance := input.Lookup()
	return func(unknown *term.Term, args []term.Value) term.Value {
		switch unknown.Name() {
		case model.BalanceFunction:
			return term.Value{Num: balance(holdingOf(args))}
		case model.HasMetaFunction, model.MetaFunction:
			text, present := input.Meta(accountOf(args), args[2].Text)
			if unknown.Name() == model.HasMetaFunction {
				return term.Truth(present)
			}
			return term.Value{Text: text}
		case model.HasRowFunction:
			return term.Truth(hasRow(input, accountOf(args), args[2].Text))
		case model.UsedFunction:
			return term.Truth(input.HasUsed(args[0].Text))
		}
		if role, name := model.RoleOf(unknown); role == model.OfRuntime {
			return term.Truth(name == string(input.Runtime))
		}
		return readVariable(input, unknown)
	}
}

func hasRow(input replay.Input, account replay.Account, asset string) bool {
	wanted, _ := model.SplitScale(asset)
	for _, row := range input.Balances {
		base, _ := model.SplitScale(row.Asset)
		if base == wanted && row.Color == "" && account == (replay.Account{Name: row.Account, Scope: row.Scope}) {
			return true
		}
	}
	return false
}

func readVariable(input replay.Input, unknown *term.Term) term.Value {
	name, isColor := strings.CutSuffix(strings.TrimPrefix(unknown.Name(), "$"), model.PartSuffix)
	name = strings.TrimSuffix(name, model.AssetSuffix)
	text, given := input.Variables[name]
	if !given {
		text = input.StandIns[name]
	}
	switch {
	case isColor:
		text = replay.ParseValue(text, script.TypeMonetary).Part
	case unknown.Language() == lang.Assets():
		text = replay.ParseValue(text, script.TypeMonetary).Name
	case unknown.Sort() == term.Real:
		return term.Value{Num: replay.ParseValue(text, script.TypePortion).Num}
	case unknown.Sort() != term.Text:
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
func Store(values *term.Model, input *replay.Input) {
	for _, entry := range values.Entries {
		switch entry.Name {
		case model.BalanceFunction:
			if !entry.Value.Num.Is(0) {
				input.AddBalance(holdingOf(entry.Args), entry.Value.Num)
			}
		case model.HasMetaFunction:
			if entry.Value.IsTrue() {
				text, _ := values.Get(model.MetaFunction, entry.Args...)
				input.AddMeta(accountOf(entry.Args), entry.Args[2].Text, text.Text)
			}
		}
	}
	for _, entry := range values.Entries {
		switch {
		case entry.Name == model.UsedFunction && !entry.Value.IsTrue():
			// The solver gives no rows to such an account, but what fills in for it may.
			input.Balances = slices.DeleteFunc(input.Balances, func(row numscript.BalanceRow) bool { return row.Account == entry.Args[0].Text })
			input.Metadata = slices.DeleteFunc(input.Metadata, func(row numscript.AccountMetadataRow) bool { return row.Account == entry.Args[0].Text })
		case !entry.Value.IsTrue():
		case entry.Name == model.UsedFunction && !input.HasUsed(entry.Args[0].Text):
			input.Used = append(input.Used, entry.Args[0].Text)
		case entry.Name == model.HasRowFunction && !hasRow(*input, accountOf(entry.Args), entry.Args[2].Text):
			input.AddBalance(holdingOf(append(entry.Args, term.Value{})), num.Num{})
		case entry.Name == ground.HoldsAccountFunction:
			input.Accounts = append(input.Accounts, accountOf(entry.Args))
		case entry.Name == ground.HoldsAssetFunction:
			input.Assets = append(input.Assets, replay.Asset{Name: entry.Args[0].Text, Color: entry.Args[1].Text})
		}
	}
}

// Table gives the values that a model has for a function: in each row the
// arguments, then the result.
func Table(values *term.Model, fn *props.Fn) [][]replay.Value {
	var rows [][]replay.Value
	for _, entry := range values.Entries {
		if entry.Name != ground.FunctionPrefix+fn.Name {
			continue
		}
		var row []replay.Value
		args := entry.Args
		for _, kind := range fn.Params {
			if kind == props.Account || kind == props.Asset {
				row, args = append(row, replay.Value{Name: args[0].Text, Part: args[1].Text}), args[2:]
			} else {
				row, args = append(row, replay.Value{Num: args[0].Num}), args[1:]
			}
		}
		part, _ := values.Get(entry.Name+model.PartSuffix, entry.Args...)
		rows = append(rows, append(row, replay.Value{Num: entry.Value.Num, Name: entry.Value.Text, Part: part.Text}))
	}
	return rows
}
