package model_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script/ir"
)

// rawIR writes programs that the verifier accepts and the compiler would never emit.
type rawIR struct {
	*rand.Rand
	strings.Builder
	depth int
	// ahead holds the labels still to place, by how many marks are open there.
	ahead  map[int][]string
	labels int
}

const rawPrelude = `$account0 = "a" $account1 = "b" $account2 = "world" $asset0 = "USD" $asset1 = "EUR" $asset2 = "USD"
$color0 = "" $color1 = "RED" $color2 = "" $scope0 = "" $scope1 = "eu" $scope2 = "" $str0 = "k" $str1 = "" $str2 = "a"
$int0 = 0 $int1 = 7 $int2 = balance($account0, $asset0) $bool0 = lt_int($int2, $int1) $bool1 = lt_int($int0, $int2) $bool2 = true
$portion0 = int_to_portion($int0) $portion1 = mk_portion($int2, $int1) $portion2 = mk_portion($int1, $int1)
set_current_asset($asset0) pull_account(account: $account0, cap: $int1, overdraft: $int0)
`

var usualOps = strings.Fields("pull_account pull_account pull_account send_to_account send_to_account jmp_if_true jmp_if_false balance lt_int mark_push mark_rewind")

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func generateIR(r *rand.Rand) string {
	g := &rawIR{Rand: r, ahead: map[int][]string{}}
	g.WriteString(rawPrelude)
	for range 5 + g.IntN(35) {
		op := oneOf(r, ir.Ops()...)
		if name := oneOf(r, usualOps...); g.IntN(2) == 0 {
			op = ir.Ops()[slices.IndexFunc(ir.Ops(), func(op *ir.Op) bool { return op.Name == name })]
		}
		if g.instruction(op); g.IntN(3) == 0 {
			g.placeLabel()
		}
	}
	for ; len(g.ahead[g.depth+1])+len(g.ahead[g.depth+2]) > 0; g.depth++ {
		g.WriteString("mark_push()\n")
	}
	for ; g.depth >= 0; g.depth-- {
		for len(g.ahead[g.depth]) > 0 {
			g.placeLabel()
		}
		if g.depth > 0 {
			g.WriteString(oneOf(r, "mark_commit()\n", "mark_rewind()\n"))
		}
	}
	// What is left in the registers and the queue shows in the outcome.
	g.WriteString("send_to_account(account: $account1, cap: $int1)\n$text = monetary_to_string($str1, $int2)\nset_tx_meta($asset1, $text)\n")
	return g.String()
}

func (g *rawIR) placeLabel() {
	if labels := g.ahead[g.depth]; len(labels) > 0 {
		at := g.IntN(len(labels))
		g.WriteString(labels[at] + "\n")
		g.ahead[g.depth] = slices.Delete(labels, at, at+1)
	}
}

// admits keeps marks balanced, and follows their depth.
func (g *rawIR) admits(op *ir.Op) bool {
	depth := g.depth
	switch op.Name {
	case "mark_push":
		g.depth = min(2, depth+1)
	case "mark_rewind", "mark_commit":
		g.depth = max(0, depth-1)
	case "send_to_account", "save", "set_current_asset":
		return depth == 0
	default:
		// Most assertions fail, and hide the rest of the run.
		return !op.LoadsVariable() && (!strings.HasPrefix(op.Name, "assert") || g.IntN(3) == 0)
	}
	return g.depth != depth
}

func (g *rawIR) instruction(op *ir.Op) {
	if !g.admits(op) {
		return
	}
	var results, args []string
	for i, operand := range op.Operands {
		register := fmt.Sprint("$", g.role(op, i), g.IntN(3))
		switch {
		case operand.Written:
			results = append(results, register)
		case operand.Optional && g.IntN(4) < map[bool]int{true: 1, false: 3}[operand.Type == ir.Int || operand.Label == "account"]:
		case operand.Label != "":
			args = append(args, operand.Label+": "+register)
		default:
			args = append(args, register)
		}
	}
	if op.Jumps() {
		if len(g.ahead[g.depth]) == 0 || g.IntN(2) == 0 {
			g.labels++
			g.ahead[g.depth] = append(g.ahead[g.depth], fmt.Sprint("#l", g.labels))
		}
		args = append(args, oneOf(g.Rand, g.ahead[g.depth]...))
	}
	value := op.Name + "(" + strings.Join(args, ", ") + ")"
	switch op.Name {
	case ir.IntConstant:
		value = fmt.Sprint(g.IntN(30) - 8)
	case ir.StrConstant:
		value = oneOf(g.Rand, `"a"`, `"b"`, `"EUR"`, `""`, `":"`, `"7"`, `"1/1"`, `"no good"`)
	case ir.True, ir.False:
		value = op.Name
	}
	if len(results) == 1 {
		value = results[0] + " = " + value
	} else if len(results) > 1 {
		value = "[" + strings.Join(results, ", ") + "] = " + value
	}
	g.WriteString(value + "\n")
}

// role picks a family of registers, mostly one whose texts suit the operand.
func (g *rawIR) role(op *ir.Op, i int) string {
	operand := op.Operands[i]
	readsLedger := op.Name == "balance" || strings.HasPrefix(op.Name, "meta")
	switch {
	case operand.Type != ir.Str:
		return operand.Type.String()
	case operand.Written || g.IntN(15) == 0:
		return oneOf(g.Rand, "str", "str", "account", "asset", "color", "scope")
	case operand.Label != "":
		return operand.Label
	case readsLedger && i == 1:
		return "account"
	case op.Name == "set_current_asset" || op.Name == "balance":
		return "asset"
	}
	return "str"
}

func generateLedger(r *rand.Rand) replay.Input {
	var input replay.Input
	for _, name := range []string{"a", "b", "world"} {
		for _, scope := range []string{"", "eu"} {
			account := replay.Account{Name: name, Scope: scope}
			for _, asset := range []replay.Asset{{Name: "USD"}, {Name: "EUR"}, {Name: "USD", Color: "RED"}} {
				input.AddBalance(replay.Holding{Account: account, Asset: asset}, num.Int(r.Int64N(25)-6))
			}
			for _, key := range []string{"k", "", "a"} {
				if r.IntN(8) > 0 {
					input.AddMeta(account, key, oneOf(r, "b", "12", "-3", "1/3", "50%", "EUR 4"))
				}
			}
		}
	}
	return input
}
