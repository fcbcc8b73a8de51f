package ir

import (
	"math/big"

	"github.com/numprove/numprove/source"
)

// checkWrites finds a read that some path reaches without a write.
func (p *Program) checkWrites() *source.Diagnostic {
	// written has, for each instruction still ahead, the registers that all ways to it write.
	written := map[int]*big.Int{0: new(big.Int)}
	reach := func(target int, set *big.Int) {
		if other := written[target]; other != nil {
			set.And(set, other)
		}
		written[target] = set
	}
	for i, in := range p.Instructions {
		set := written[i]
		delete(written, i)
		if set == nil {
			continue
		}
		for _, register := range in.uses(false) {
			if set.Bit(register) == 0 {
				return errorAt(in.Span, codeFlow, "`%s` may be unwritten here: a jump skips its write", p.Registers[register].Name)
			}
		}
		for _, register := range in.uses(true) {
			set.SetBit(set, register, 1)
		}
		if in.Jumps() {
			reach(in.Index, new(big.Int).Set(set))
		}
		if in.fallsThrough() {
			reach(i+1, set)
		}
	}
	return nil
}

// checkGrowth bounds the size of every value, taking one from the ledger as a machine word.
func (p *Program) checkGrowth() *source.Diagnostic {
	const word, textPerNumber = 64, 3
	sizes, balance := make([]int, len(p.Registers)), word
	for _, in := range p.Instructions {
		greatest, total := 0, 0
		for operand, register := range in.uses(false) {
			size := sizes[register]
			if result := in.Operands[0]; result.Written && result.Type == Str && operand.Type != Str {
				size *= textPerNumber
			} else if operand.Type == Str && (!result.Written || result.Type != Str) {
				size = 0
			}
			greatest, total = max(greatest, size), total+size
		}
		size := total
		switch in.Name {
		case IntConstant:
			size = in.Int.BitLen()
		case StrConstant:
			size = 8 * len(in.Text)
		case "add_int", "sub_int":
			size = greatest
		case "pull_account", "save", "balance":
			balance = max(balance, greatest)
			size = balance
		case "meta<str>", "meta<int>", "meta<portion>", "meta_monetary", "load_var<int>", "load_var<str>":
			size = word
		}
		for operand, register := range in.uses(true) {
			if operand.Type == Bool {
				continue
			}
			sizes[register] = max(sizes[register], size+1)
			if size > MaxValueBits {
				return errorAt(in.Span, codeLimit, "this value may grow past %d KB", MaxValueBits>>13)
			}
		}
	}
	return nil
}
