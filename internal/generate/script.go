package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/numprove/numprove/script"
)

// Options switch off families of constructs. The zero value has them all.
type Options struct {
	// NoVariables also leaves out interpolation and meta(), which need them.
	NoVariables bool
	// NoMetadata leaves out meta(), set_tx_meta() and set_account_meta().
	NoMetadata bool
	// NoBalanceCalls leaves out balance() and overdraft().
	NoBalanceCalls bool
	// NoVariablePortions keeps every portion a constant.
	NoVariablePortions bool
	// NoMistakes leaves out the shapes that fail whatever the input, such as
	// shares over 1 or an allotment under *.
	NoMistakes bool

	NoInterpolation, NoScaling, NoColors, NoScopes, NoOneOf, NoSave bool

	// ForMachine keeps to the machine's grammar. Its compiler still refuses some scripts.
	ForMachine bool
	// Careless has many shares that can be negative, and many balances read late.
	Careless bool
}

// Script gives a well-typed script of one to four statements, to be run with
// all features on.
func Script(r *rand.Rand, options Options) string {
	if options.ForMachine {
		options.NoMistakes, options.NoInterpolation, options.NoScaling, options.NoColors, options.NoScopes, options.NoOneOf = true, true, true, true, true, true
	}
	g := generator{dice: dice{r}, Options: options, names: map[script.Type][]string{}}
	g.usualAsset = pick(g.dice, assets)
	var statements []string
	for range pick(g.dice, []int{1, 1, 1, 2, 2, 2, 3, 4}) {
		statements = append(statements, g.statement())
	}
	var text strings.Builder
	if g.chance(5) && !g.ForMachine {
		text.WriteString(`#![feature("` + pick(g.dice, script.Features) + "\")]\n")
	}
	if len(g.declarations) > 0 {
		text.WriteString("vars {\n  " + strings.Join(g.declarations, "\n  ") + "\n}\n")
	}
	text.WriteString(strings.Join(statements, "\n") + "\n")
	return text.String()
}

type generator struct {
	dice
	Options
	usualAsset   string
	declarations []string
	names        map[script.Type][]string
}

// mistake says when to write something that always fails.
func (g *generator) mistake() bool { return !g.NoMistakes && g.chance(2) }

func (g *generator) statement() string {
	switch roll := g.IntN(100); {
	case roll < 12 && !g.NoSave:
		return "save " + g.sent(g.chance(25)) + " from " + g.account(2)
	case roll < 14 && !g.NoSave && !g.NoBalanceCalls && !g.ForMachine:
		// The interpreter does not load the balance of @world for a save.
		return fmt.Sprintf("save %s from @world\nsend balance(@world, %s) (source = @world destination = %s)",
			g.sent(g.chance(25)), g.usualAsset, g.account(1))
	case roll >= 92 && !g.NoMetadata:
		return fmt.Sprintf("set_tx_meta(%s, %s)", g.key(), g.value(pick(g.dice, types), 2))
	case roll >= 85 && !g.NoMetadata:
		return fmt.Sprintf("set_account_meta(%s, %s, %s)", g.account(1), g.key(), g.value(pick(g.dice, types), 2))
	}
	if g.chance(8) {
		defer func(usual string) { g.usualAsset = usual }(g.usualAsset)
		g.usualAsset = pick(g.dice, assets)
	}
	all := g.chance(22)
	sent := g.sent(all)
	var source string
	if g.ForMachine && !all && g.chance(20) {
		source = g.shares(func() string { return "from " + g.source(g.IntN(3), false) })
	} else {
		source = g.source(g.IntN(4), all)
	}
	return fmt.Sprintf("send %s (\n  source = %s\n  destination = %s\n)", sent, source, g.destination(g.IntN(4)))
}

func (g *generator) key() string {
	if g.ForMachine {
		return pick(g.dice, []string{`"a"`, `"b"`, `"\x61"`})
	}
	return g.text(ids)
}

func (g *generator) sent(all bool) string {
	if all {
		return "[" + g.asset(1) + " *]"
	}
	return g.monetary(2)
}

// source gives a source that, if all is set, can be emptied.
func (g *generator) source(depth int, all bool) string {
	if depth == 0 {
		return g.fromAccount(all)
	}
	switch roll := g.IntN(100); {
	case roll < 20:
		return "max " + g.limit() + " from " + g.source(depth-1, false)
	case g.ForMachine:
	case roll < 40 && (!all || !g.NoMistakes && g.chance(10)):
		return g.shares(func() string { return "from " + g.source(g.IntN(depth), false) })
	case roll < 42:
		return "{ }"
	}
	var sources []string
	for range 1 + g.IntN(3) {
		sources = append(sources, g.source(g.IntN(depth), all))
	}
	return g.list(sources)
}

func (g *generator) fromAccount(all bool) string {
	unbounded := !all || g.mistake()
	account := g.account(2)
	if unbounded && g.chance(12) {
		account = "@world"
	} else if !unbounded && account == "@world" {
		account = "@a"
	}
	if !g.NoScaling && g.chance(9) {
		return account + " with scaling through " + g.account(1)
	}
	if !g.NoColors && g.chance(12) {
		account += ` \ ` + g.text(colors)
	}
	switch roll := g.IntN(100); {
	case roll < 20:
		return account + " allowing overdraft up to " + g.limit()
	case roll < 32 && unbounded:
		return account + " allowing unbounded overdraft"
	}
	return account
}

// limit is a cap or an overdraft, where a negative amount is no failure.
func (g *generator) limit() string {
	if g.Careless && g.chance(40) {
		return fmt.Sprintf("%s(@%s, %s)", pick(g.dice, []string{"balance", "overdraft"}), pick(g.dice, accounts), g.usualAsset)
	} else if !g.ForMachine && g.chance(6) {
		return "[" + g.usualAsset + " " + g.integer(100) + "]"
	}
	return g.monetary(1)
}

func (g *generator) destination(depth int) string {
	if depth == 0 {
		return g.account(2)
	}
	to := func() string {
		if g.chance(20) {
			return "kept"
		}
		return "to " + g.destination(g.IntN(depth))
	}
	if g.chance(45) {
		return g.shares(to)
	}
	var clauses []string
	for range pick(g.dice, []int{0, 1, 1, 1, 2, 2}) {
		clauses = append(clauses, "max "+g.limit()+" "+to())
	}
	return g.list(append(clauses, "remaining "+to()))
}

func (g *generator) list(items []string) string {
	if !g.NoOneOf && g.chance(30) {
		return "oneof " + g.block(items)
	}
	return g.block(items)
}

func (g *generator) block(items []string) string {
	if g.ForMachine {
		return "{\n" + strings.Join(items, "\n") + "\n}"
	}
	return "{ " + strings.Join(items, "  ") + " }"
}

var (
	wholeShares = [][]string{
		{"1/2", "1/2"}, {"1/3", "2/3"}, {"1/3", "1/3", "1/3"}, {"0%", "1/2", "50%"}, {"100%"},
		{"12.5%", "3/8", "1/2"}, {"remaining"}, {"1/7", "remaining", "2/7"}, {"100%", "remaining"},
	}
	wrongShares = [][]string{
		{"1/2", "2/3"}, {"1/2", "1/3"}, {"3/2", "remaining"}, {"remaining", "remaining"},
		{"3/2", "-1/2"}, {"-1/2", "remaining"}, {"1/0", "remaining"}, {"150%"},
	}
)

// shares gives an allotment, with the rest of each clause from target.
func (g *generator) shares(target func() string) string {
	var limits []string
	switch roll := g.IntN(100); {
	case g.Careless && g.chance(50):
		limits = []string{g.portion(1), g.portion(1), "remaining", pick(g.dice, []string{"0%", "3/4", "100%", "remaining"})}
		g.Shuffle(len(limits), func(i, j int) { limits[i], limits[j] = limits[j], limits[i] })
	case roll < 4 && !g.NoMistakes:
		limits = pick(g.dice, wrongShares)
	case roll < 50:
		limits = pick(g.dice, wholeShares)
	case roll < 85:
		limits = []string{g.portion(2), "remaining"}
	case roll < 97 || g.ForMachine:
		limits = []string{g.portion(1), pick(g.dice, []string{"1/10", "0%"}), "remaining"}
	default:
		limits = []string{g.portion(1), "1/2"}
	}
	var clauses []string
	for _, limit := range limits {
		clauses = append(clauses, limit+" "+target())
	}
	return g.block(clauses)
}
