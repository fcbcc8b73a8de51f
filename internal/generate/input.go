package generate

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
)

// Input gives an input for any script without errors. Variables are well
// formed, metadata may be missing or malformed, and no row is there twice.
func Input(r *rand.Rand, s *script.Script) replay.Input { return input(r, s, false) }

// Ledger2Input also has assets such as EUR_RED/2, and no balance in a colour that a ledger cannot hold.
func Ledger2Input(r *rand.Rand, s *script.Script) replay.Input {
	given := input(r, s, dice{r}.chance(15))
	given.Balances = slices.DeleteFunc(given.Balances, func(row numscript.BalanceRow) bool { return !lang.Colors().Has(row.Color) })
	return given
}

func input(r *rand.Rand, s *script.Script, colored bool) replay.Input {
	g := inputs{dice: dice{r}, colored: colored, usual: map[*script.VarDecl][]string{}, colors: []string{""}, scopes: []string{""}}
	s.Inspect(g.survey)
	g.accounts = append(g.accounts, accounts...)
	if len(g.assets) == 0 {
		g.assets = []string{pick(g.dice, assets)}
	}
	g.usualAsset = pick(g.dice, g.assets)

	input := replay.Input{Variables: map[string]string{}}
	for _, decl := range s.Vars {
		if decl.Origin == nil {
			input.Variables[decl.Name] = g.value(decl)
		}
	}
	input.Metadata = g.metadata(s.Vars)
	input.Balances = g.balances()
	return input
}

// validAsset is stricter than the grammar, and variables are held to it.
var validAsset = regexp.MustCompile(`^[A-Z][A-Z0-9]{0,16}(/\d{1,6})?$`)

// inputs holds the names that a run may touch, with repeats.
type inputs struct {
	dice
	accounts, assets, colors, scopes []string
	usualAsset                       string
	scaling, colored                 bool
	// usual holds the values that suit a string that is a color or a scope.
	usual map[*script.VarDecl][]string
}

func (g *inputs) survey(node script.Node) bool {
	switch n := node.(type) {
	case *script.Asset:
		if validAsset.MatchString(n.Name) {
			g.assets = append(g.assets, n.Name)
		}
	case *script.Account:
		var parts []string
		for _, part := range n.Parts {
			if text, ok := part.(*script.String); ok {
				parts = append(parts, text.Value)
			} else {
				parts = append(parts, pick(g.dice, ids))
			}
		}
		g.accounts = append(g.accounts, strings.Join(parts, ":"))
	case *script.FromAccount:
		g.scaling = g.scaling || n.Swap != nil
		g.colors = append(g.colors, g.labels(n.Color, colors)...)
	case *script.Call:
		if n.Name == "scoped" {
			g.scopes = append(g.scopes, g.labels(n.Args[1], scopes)...)
		}
	}
	return true
}

// labels gives the colors or scopes that an expression is likely to be.
func (g *inputs) labels(e script.Expr, usual []string) []string {
	switch e := e.(type) {
	case *script.String:
		return []string{e.Value}
	case *script.Variable:
		g.usual[e.Decl] = usual
		return usual
	}
	return nil
}

func (g *inputs) value(decl *script.VarDecl) string {
	switch decl.Type {
	case script.TypeAccount:
		return pick(g.dice, g.accounts)
	case script.TypeAsset:
		return g.asset()
	case script.TypeNumber:
		return g.integer(8)
	case script.TypeMonetary:
		return g.asset() + " " + g.integer(6)
	case script.TypePortion:
		if g.chance(10) {
			// The runtime reads a leading zero in a fraction as octal.
			return pick(g.dice, []string{"010/100", "1 / 3", "0/1", "1/1", "0.001%", "1/18446744073709551617"})
		}
		return pick(g.dice, portions)
	}
	if g.chance(8) {
		return pick(g.dice, oddStrings)
	}
	if usual := g.usual[decl]; usual != nil {
		return pick(g.dice, usual)
	}
	return pick(g.dice, ids)
}

func (g *inputs) asset() string {
	asset := g.assetNear(g.usualAsset)
	g.assets = append(g.assets, asset)
	if g.colored && g.chance(80) {
		g.colors = append(g.colors, "RED")
		return replay.Asset{Name: asset, Color: "RED"}.Stored()
	}
	return asset
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func (g *inputs) holders() (holders []replay.Account) {
	for _, scope := range distinct(g.scopes) {
		for _, name := range distinct(g.accounts) {
			holders = append(holders, replay.Account{Name: name, Scope: scope})
		}
	}
	return holders
}

var malformed = []string{"", "a b", "@a", "1.5", "3/2", "1/0", "EUR/2", "EUR/2  1", "eur 1", "1_000", "+5", "007", " 5", "null", "EUR_RED", "EUR_RED 5", "EUR/2_RED"}

func (g *inputs) metadata(vars []*script.VarDecl) numscript.AccountsMetadata {
	var rows numscript.AccountsMetadata
	written := map[string]bool{}
	for _, decl := range vars {
		call, ok := decl.Origin.(*script.Call)
		if !ok || call.Name != "meta" {
			continue
		}
		keys := ids
		if key, ok := call.Args[1].(*script.String); ok {
			keys = []string{key.Value}
		}
		for _, key := range keys {
			if written[key] {
				continue
			}
			written[key] = true
			for _, holder := range g.holders() {
				row := numscript.AccountMetadataRow{Account: holder.Name, Scope: holder.Scope, Key: key, Value: g.value(decl)}
				if g.chance(5) {
					row.Value = pick(g.dice, malformed)
				}
				if g.chance(95) {
					rows = append(rows, row)
				}
			}
		}
	}
	return rows
}

func (g *inputs) balances() numscript.Balances {
	if g.scaling {
		g.assets = append(g.assets, assets...)
	}
	// How well off the whole ledger is varies, so that long scripts succeed too.
	rich := pick(g.dice, []int{0, 40, 70, 90})
	held, painted := distinct(g.assets), distinct(g.colors)
	var rows numscript.Balances
	for _, holder := range g.holders() {
		for _, asset := range held {
			for _, color := range painted {
				text := g.integer(15)
				if g.chance(rich) {
					text = pick(g.dice, []string{"100", "250", "1000", "1234", huge[len(huge)-1]})
				} else if g.chance(20) {
					continue
				}
				amount, _ := new(big.Int).SetString(text, 10)
				rows = append(rows, numscript.BalanceRow{Account: holder.Name, Scope: holder.Scope, Asset: asset, Color: color, Amount: amount})
			}
		}
	}
	return rows
}
