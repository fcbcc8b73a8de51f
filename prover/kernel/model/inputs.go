package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// The second unknown of a monetary, and that of an account or an asset, have these after their names.
const AssetSuffix, PartSuffix = " asset", " part"

// Variable is any value that a caller may give for a variable, and the facts
// that hold of it. An asset has a colour only where colors is true.
func Variable(name string, kind script.Type, colors *term.Term) (Value, []*term.Term) {
	name = "$" + name
	switch kind {
	case script.TypeAccount:
		return Named(term.UnknownText(name, lang.Accounts())), nil
	case script.TypeAsset:
		return assetVariable(name, colors)
	case script.TypeNumber:
		return Value{Num: term.Unknown(name, term.Int)}, nil
	case script.TypeMonetary:
		value, facts := assetVariable(name+AssetSuffix, colors)
		value.Num = term.Unknown(name, term.Int)
		return value, facts
	case script.TypePortion:
		portion := term.Unknown(name, term.Real)
		return Value{Num: portion}, []*term.Term{term.Le(term.Zero, portion), term.Le(portion, term.One)}
	}
	return Value{Name: term.Unknown(name, term.Text)}, nil
}

func assetVariable(name string, colors *term.Term) (Value, []*term.Term) {
	value := Named(term.UnknownText(name, lang.Assets()))
	if colors != term.False {
		value.Part = term.UnknownText(name+PartSuffix, lang.Colors())
	}
	return value, []*term.Term{term.Or(colors, term.Eq(value.Part, term.Empty))}
}

const runtimePrefix = "on "

// RuntimeChoice is the unknown that picks a runtime, unless an earlier one is picked.
func RuntimeChoice(runtime props.Runtime) *term.Term {
	return term.Unknown(runtimePrefix+string(runtime), term.Bool)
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
	Used
	OfRuntime
)

// RoleOf also gives the name of the script variable or bound variable that an unknown is part of.
func RoleOf(unknown *term.Term) (role Role, name string) {
	first, rest, _ := strings.Cut(unknown.Name(), " ")
	if name, ok := strings.CutPrefix(first, "$"); ok {
		return OfVariable, name
	}
	if name, ok := strings.CutPrefix(unknown.Name(), runtimePrefix); ok {
		return OfRuntime, name
	}
	if strings.HasPrefix(unknown.Name(), WitnessPrefix) {
		name, _, _ = strings.Cut(rest, " ")
		return OfWitness, name
	}
	return ledgerRoles[unknown.Name()], ""
}

var ledgerRoles = map[string]Role{BalanceFunction: Balance, HasMetaFunction: HasMeta, MetaFunction: Meta, HasRowFunction: HasRow, UsedFunction: Used}

// Input is a variable that may have any value.
type Input struct {
	Name string
	Type script.Type
}

// InputsOf lists the variables that a script takes from its caller.
func InputsOf(s *script.Script) (inputs []Input) {
	for _, decl := range s.Vars {
		if input := (Input{decl.Name, decl.Type}); decl.Origin == nil && !slices.Contains(inputs, input) {
			inputs = append(inputs, input)
		}
	}
	return inputs
}

// WitnessPrefix starts the name of a value that we chose for a bound variable.
const WitnessPrefix = "witness "

// UnknownOf is any value that a bound variable or a fn of a type can have. A string is an id.
func UnknownOf(name string, kind props.Type, args ...*term.Term) Value {
	switch kind {
	case props.Account:
		return Value{
			Name: term.UnknownText(name, lang.Accounts(), args...), Part: term.UnknownText(name+PartSuffix, lang.Scopes(), args...),
		}
	case props.Asset:
		return Value{
			Name: term.UnknownText(name, lang.Assets(), args...), Part: term.UnknownText(name+PartSuffix, lang.Colors(), args...),
		}
	case props.String:
		return Value{Name: term.UnknownText(name, lang.Segments(), args...)}
	case props.Bool:
		return Value{Num: term.Unknown(name, term.Bool, args...)}
	}
	return Value{Num: term.Unknown(name, term.Int, args...)}
}

// Label makes a name that depends on terms without mentioning them.
func Label(name string, terms ...*term.Term) string {
	id := term.Key(terms...)
	return name + " " + strconv.FormatUint(id.Hi, 36) + "." + strconv.FormatUint(id.Lo, 36)
}

// PropertyType is what properties call a type of scripts.
func PropertyType(kind script.Type) props.Type {
	if kind == script.TypeNumber {
		return props.Int
	}
	return props.Type(kind)
}

// ScriptType undoes PropertyType.
func ScriptType(kind props.Type) script.Type {
	if kind == props.Int {
		return script.TypeNumber
	}
	return script.Type(kind)
}
