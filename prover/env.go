package prover

import (
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/lang"
	"github.com/numprove/numprove/script"
)

var propertyTypes = map[script.Type]props.Type{
	script.TypeAccount: props.Account, script.TypeAsset: props.Asset, script.TypeNumber: props.Int,
	script.TypeMonetary: props.Monetary, script.TypePortion: props.Portion, script.TypeString: props.String,
}

// speller names a script's accounts and assets in the property language,
// after expanding the variables that the script defines.
type speller struct {
	env *props.Env
	// visible gives the declaration that a name means to properties.
	visible map[string]*script.VarDecl
	seen    map[[2]any]bool
	moved   []string
	colored bool
}

func envOf(s *script.Script) *props.Env {
	sp := speller{env: &props.Env{Vars: map[string]props.Type{}}, visible: map[string]*script.VarDecl{}, seen: map[[2]any]bool{}}
	for _, decl := range s.Vars {
		sp.env.Vars[decl.Name], sp.visible[decl.Name] = propertyTypes[decl.Type], decl
	}
	for _, v := range variablesOf(s, "") {
		if v.origin != nil {
			sp.env.Computed = append(sp.env.Computed, v.name)
		}
	}
	asset := ""
	s.Inspect(func(node script.Node) bool {
		switch node := node.(type) {
		case *script.Send:
			asset = sp.sent(node.Sent)
		case *script.Save:
			sp.sent(node.Sent)
		case *script.FromAccount:
			sp.source(node, asset)
		case *script.ToAccount:
			sp.party(node.Account)
		case script.Expr:
			sp.mention(node)
		}
		return true
	})
	sp.chooseDefault()
	return sp.env
}

func (sp *speller) add(list *[]string, spelling string) {
	if key := [2]any{list, spelling}; spelling != "" && !sp.seen[key] {
		sp.seen[key] = true
		*list = append(*list, spelling)
	}
}

func (sp *speller) sent(sent script.Sent) string {
	asset := sp.spell(sent.Value)
	sp.add(&sp.env.Assets, asset)
	sp.add(&sp.moved, asset)
	sp.colored = sp.colored || asset == ""
	return asset
}

func (sp *speller) source(from *script.FromAccount, asset string) {
	sp.party(from.Account)
	if from.Swap != nil {
		sp.party(from.Swap)
		sp.add(&sp.env.Scaled, asset)
	}
	if from.Color != nil {
		sp.colored = true
		if color := sp.spell(from.Color); color != "" && color != `""` && asset != "" {
			sp.add(&sp.env.Assets, asset+` \ `+color)
		}
	}
}

func (sp *speller) party(account script.Expr) {
	sp.add(&sp.env.Accounts, sp.spell(account))
	sp.add(&sp.env.Parties, sp.spell(account))
}

func (sp *speller) mention(e script.Expr) {
	switch e := e.(type) {
	case *script.Asset:
		sp.add(&sp.env.Assets, e.Name)
	case *script.Account:
		sp.add(&sp.env.Accounts, sp.spell(e))
		for _, part := range e.Parts {
			if use, ok := expand(part).(*script.Variable); ok && sp.spell(use) != "" {
				sp.add(&sp.env.Interpolated, use.Name)
			}
		}
	case *script.Call:
		for i, arg := range e.Args {
			kind := script.TypeOf(arg)
			if kind == script.TypeAsset {
				sp.add(&sp.env.Assets, sp.spell(arg))
			} else if kind == script.TypeAccount && i == 0 {
				sp.add(&sp.env.Accounts, sp.spell(arg))
			}
		}
	case *script.Monetary:
		sp.add(&sp.env.Assets, sp.spell(e))
	}
}

func (sp *speller) chooseDefault() {
	switch {
	case len(sp.moved) > 1:
		sp.env.NoDefault = "the script moves " + strings.Join(slices.Clip(sp.moved[:min(4, len(sp.moved))]), " and ")
	case len(sp.env.Scaled) > 0:
		sp.env.NoDefault = "the script uses scaling"
	case sp.colored:
		sp.env.NoDefault = "the script uses colours"
	case len(sp.moved) == 0:
		sp.env.NoDefault = "the script moves nothing"
	default:
		sp.env.DefaultAsset = sp.moved[0]
	}
}

// expand follows a variable to its origin, where that names an account, an asset or a literal.
func expand(e script.Expr) script.Expr {
	use, ok := e.(*script.Variable)
	if !ok || use.Decl.Origin == nil {
		return e
	}
	origin := expand(use.Decl.Origin)
	if call, ok := origin.(*script.Call); ok && call.Name == "meta" {
		return e
	}
	if _, literal := origin.(*script.Number); use.Decl.Type == script.TypeNumber && !literal {
		return e
	}
	return origin
}

// spell writes an account, an asset, a string, or the asset of a monetary. It
// gives "" for one that properties have no name for.
func (sp *speller) spell(e script.Expr) string {
	switch e := expand(e).(type) {
	case *script.Variable:
		if sp.visible[e.Name] != e.Decl && (e.Decl.Origin != nil || sp.visible[e.Name].Origin != nil) {
			return ""
		}
		if e.Decl.Type == script.TypeMonetary {
			return "asset($" + e.Name + ")"
		}
		return "$" + e.Name
	case *script.Asset:
		return e.Name
	case *script.String:
		return `"` + e.Value + `"`
	case *script.Number:
		return e.Value.String()
	case *script.Account:
		return sp.spellAccount(e)
	case *script.Monetary:
		return sp.spell(e.Asset)
	case *script.Negate:
		return sp.spell(e.Operand)
	case *script.Binary:
		return sp.spell(e.Left)
	case *script.Call:
		return sp.spellCall(e)
	}
	return ""
}

func (sp *speller) spellAccount(account *script.Account) string {
	parts := make([]string, len(account.Parts))
	for i, part := range account.Parts {
		parts[i] = strings.Trim(sp.spell(part), `@"`)
		castable := slices.Contains([]script.Type{script.TypeAccount, script.TypeString, script.TypeNumber}, script.TypeOf(part))
		if _, variable := expand(part).(*script.Variable); parts[i] == "" || !castable ||
			!variable && !isAccountPath(parts[i], script.TypeOf(part)) {
			return ""
		}
	}
	if len(parts) == 1 && script.TypeOf(account.Parts[0]) == script.TypeAccount {
		return sp.spell(account.Parts[0])
	}
	return "@" + strings.Join(parts, ":")
}

func (sp *speller) spellCall(call *script.Call) string {
	switch call.Name {
	case "balance", "overdraft":
		return sp.spell(call.Args[1])
	case "get_asset":
		return sp.spell(call.Args[0])
	case "scoped":
		inner := expand(call.Args[0])
		for rescoped, ok := inner.(*script.Call); ok && rescoped.Name == "scoped"; rescoped, ok = inner.(*script.Call) {
			inner = expand(rescoped.Args[0])
		}
		account, scope := sp.spell(inner), sp.spell(call.Args[1])
		if scope == `""` || account == "" {
			return account
		}
		if scope != "" {
			return "scoped(" + account + ", " + scope + ")"
		}
	}
	return ""
}

// isAccountPath reports whether a spelling can stand between the colons of an account.
func isAccountPath(spelling string, kind script.Type) bool {
	if kind == script.TypeAccount {
		return !strings.HasPrefix(spelling, "scoped(")
	}
	return lang.Accounts().Has(spelling)
}
