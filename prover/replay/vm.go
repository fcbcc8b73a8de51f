package replay

import (
	"context"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

// VM runs one IR program on the official VM. It is safe for concurrent use.
type VM struct{ program numscript.CompiledProgram }

// LoadVM assembles a program that loads no variable, and has the official verifier check it.
func LoadVM(p *ir.Program) (*VM, *source.Diagnostic) {
	for _, in := range p.Instructions {
		if in.LoadsVariable() {
			return nil, &source.Diagnostic{Span: in.Span, Severity: source.Error, Code: "unsupported", Message: "`" + in.Name +
				"` cannot be proved, since IR has no names or types for variables: prove the script, or load a constant"}
		}
	}
	code, problem := p.Assemble()
	if problem != nil {
		return nil, problem
	}
	program := numscript.CompiledProgram{
		StringsPool: code.Strings, IntsPool: code.Ints, Version: numscript.CurrentBytecodeVersion,
		MaxRegInt: code.Slots[ir.Int], MaxRegString: code.Slots[ir.Str], MaxRegPortion: code.Slots[ir.Portion], MaxRegBool: code.Slots[ir.Bool],
	}
	for _, word := range code.Words {
		program.Instructions = append(program.Instructions, word)
	}
	if _, err := numscript.VerifyCompiledProgramWithVars(program, &numscript.Vars{}); err != nil {
		return nil, placeRefusal(err, code)
	}
	return &VM{program}, nil
}

// placeRefusal reads the place out of the verifier's message, which is all that it gives.
func placeRefusal(err error, code *ir.Bytecode) *source.Diagnostic {
	place, reason, _ := strings.Cut(strings.TrimPrefix(err.Error(), "at instruction "), ": ")
	word, unplaced := strconv.Atoi(place)
	if unplaced != nil {
		reason = err.Error()
	}
	return &source.Diagnostic{Span: code.Places[word], Severity: source.Error, Code: "flow", Message: "the official verifier refuses this: " + reason}
}

// Run is as for a Script, but IR has no computed variables.
func (vm *VM) Run(input Input) (Outcome, map[string]Value) {
	result, err := numscript.ExecVm(context.Background(), numscript.NewVm(vm.program), &numscript.Vars{}, vmStore{input, input.Index()})
	if err != nil {
		return Outcome{Failure: failureOf(err)}, nil
	}
	return Outcome{Postings: result.Postings, TxMeta: result.Metadata, AccountMeta: result.AccountsMetadata}, nil
}

type vmStore struct {
	input    Input
	balances map[Holding]num.Num
}

func (s vmStore) GetBalance(_ context.Context, account, scope, asset, color string) (*big.Int, error) {
	return s.balances[Holding{Account{account, scope}, Asset{asset, color}}].BigInt(), nil
}

func (s vmStore) GetMetadata(_ context.Context, account, scope, key string) (string, bool, error) {
	text, present := s.input.Meta(Account{account, scope}, key)
	return text, present, nil
}

// Compile gives what the official compiler makes of a script that we have parsed without errors.
func Compile(s *script.Script) (*ir.Program, error) {
	parsed, err := parse(s.Runnable())
	if err != nil {
		return nil, err
	}
	_, program, err := parsed.CompileWithFeatureFlags(allFeatures)
	if err == nil {
		err = numscript.VerifyCompiledProgram(program)
	}
	if err != nil {
		return nil, fmt.Errorf("the official compiler refuses %s: %w", s.File.Path, err)
	}
	code := &ir.Bytecode{Strings: program.StringsPool, Ints: program.IntsPool}
	for _, word := range program.Instructions {
		code.Words = append(code.Words, word)
	}
	return ir.Disassemble(code)
}
