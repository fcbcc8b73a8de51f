package generate

import (
	"fmt"
	"strings"

	"github.com/numprove/numprove/script"
)

// value gives an expression that nests about depth deep. One that starts with
// a minus or is a sum cannot always stand next to another: see grouped.
func (g *generator) value(t script.Type, depth int) string {
	switch t {
	case script.TypeAccount:
		return g.account(depth)
	case script.TypeAsset:
		return g.asset(depth)
	case script.TypeNumber:
		return g.number(depth)
	case script.TypeMonetary:
		return g.monetary(depth)
	case script.TypePortion:
		return g.portion(depth)
	}
	return g.key()
}

func grouped(expr string) string {
	if strings.Contains(expr, " ") {
		return "(" + expr + ")"
	}
	return expr
}

func (g *generator) wantVariable(percent int) bool { return !g.NoVariables && g.chance(percent) }

// variable gives an earlier variable, or declares one.
func (g *generator) variable(t script.Type, depth int) string {
	if len(g.names[t]) > 0 && g.chance(55) {
		return pick(g.dice, g.names[t])
	}
	origin := ""
	switch roll := g.IntN(100); {
	case roll < 14 && !g.NoMetadata:
		key := `"` + string(t) + `"`
		if g.chance(10) {
			key = g.key()
		}
		origin = fmt.Sprintf(" = meta(%s, %s)", g.account(max(0, depth-1)), key)
	case g.ForMachine:
		if roll >= 55 && t == script.TypeMonetary && !g.NoBalanceCalls {
			origin = fmt.Sprintf(" = balance(%s, %s)", g.account(0), g.asset(0))
		}
	case roll >= 70 && depth > 0:
		origin = " = " + g.value(t, depth)
	}
	name := fmt.Sprintf("$%s_%d", t, len(g.declarations))
	if len(g.names[t]) > 0 && g.chance(4) && !g.ForMachine {
		name = pick(g.dice, g.names[t])
	}
	g.declarations = append(g.declarations, string(t)+" "+name+origin)
	g.names[t] = append(g.names[t], name)
	return name
}

func (g *generator) account(depth int) string {
	switch roll := g.IntN(100); {
	case g.wantVariable(25):
		return g.variable(script.TypeAccount, depth)
	case depth == 0:
	case roll < 7 && !g.NoScopes:
		return fmt.Sprintf("scoped(%s, %s)", g.account(depth-1), g.text(scopes))
	case roll >= 86 && !g.NoVariables && !g.NoInterpolation:
		name := pick(g.dice, []string{"@u:_", "@u:_", "@u:_:b", "@_", "@_:b", "@u:_:_", "@_:_"})
		parts := strings.Split(name, "_")
		for i := range len(parts) - 1 {
			t := pick(g.dice, []script.Type{script.TypeString, script.TypeString, script.TypeAccount, script.TypeNumber})
			if wrong := pick(g.dice, types); g.mistake() && (wrong != script.TypePortion || !g.NoVariablePortions) {
				t = wrong
			}
			parts[i] += g.variable(t, depth-1)
		}
		return strings.Join(parts, "")
	}
	return "@" + pick(g.dice, accounts)
}

func (g *generator) asset(depth int) string {
	switch {
	case g.wantVariable(12):
		return g.variable(script.TypeAsset, depth)
	case depth > 0 && g.chance(5) && !g.ForMachine:
		return "get_asset(" + g.monetary(depth-1) + ")"
	case !g.NoMistakes && g.IntN(500) == 0:
		return "EUR/1234567"
	case g.chance(70):
		return g.usualAsset
	}
	return g.assetNear(g.usualAsset)
}

func (g *generator) number(depth int) string {
	switch roll := g.IntN(100); {
	case g.wantVariable(20):
		return g.variable(script.TypeNumber, depth)
	case depth > 0 && roll < 15:
		return g.arithmetic(script.TypeNumber, depth-1)
	case g.ForMachine:
		return g.integer(0)
	case depth > 0 && roll < 22:
		return "get_amount(" + g.monetary(depth-1) + ")"
	}
	return g.integer(2)
}

func (g *generator) monetary(depth int) string {
	switch roll := g.IntN(100); {
	case g.wantVariable(25):
		return g.variable(script.TypeMonetary, depth)
	case depth == 0:
	case roll < 12:
		return g.arithmetic(script.TypeMonetary, depth-1)
	case g.ForMachine:
	case roll < 26 && !g.NoBalanceCalls:
		return fmt.Sprintf("%s(%s, %s)", pick(g.dice, []string{"balance", "balance", "overdraft"}), g.account(depth-1), g.asset(0))
	case roll < 36 && !g.NoMetadata && g.mistake():
		return `([` + g.usualAsset + ` 1] + meta(@a, "monetary"))`
	}
	if g.ForMachine {
		return "[" + g.asset(0) + " " + g.integer(0) + "]"
	}
	return "[" + g.asset(max(0, depth-1)) + " " + grouped(g.number(depth)) + "]"
}

func (g *generator) arithmetic(t script.Type, depth int) string {
	if g.ForMachine {
		return g.value(t, depth) + pick(g.dice, []string{" + ", " - "}) + g.value(t, 0)
	} else if g.chance(10) {
		return "-" + grouped(g.value(t, depth))
	}
	return g.value(t, depth) + pick(g.dice, []string{" + ", " + ", " - "}) + grouped(g.value(t, depth))
}

func (g *generator) portion(depth int) string {
	switch {
	case g.NoVariablePortions:
	case g.wantVariable(40):
		return g.variable(script.TypePortion, depth)
	case g.ForMachine:
		return pick(g.dice, append(portions, "010/100", "1 / 3"))
	case depth > 0 && g.chance(15):
		return grouped(g.number(depth-1)) + "/" + grouped(g.number(depth-1))
	case depth > 0 && g.chance(15):
		return grouped(g.number(depth-1)) + "/100"
	}
	return pick(g.dice, portions)
}

// text gives a string, which if it is a literal is nearly always a usual one.
func (g *generator) text(usual []string) string {
	switch {
	case g.wantVariable(20):
		return g.variable(script.TypeString, g.IntN(2))
	case g.mistake():
		return `"` + pick(g.dice, oddStrings) + `"`
	}
	return `"` + pick(g.dice, usual) + `"`
}
