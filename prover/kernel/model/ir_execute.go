package model

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
)

func unchanged(t *term.Term) *term.Term { return t }

var unaryOps = map[string]func(*term.Term) *term.Term{
	"int_copy": unchanged, "portion_copy": unchanged, "str_copy": unchanged, "bool_copy": unchanged, "int_to_portion": unchanged,
	"neg_int": term.Neg, "not": term.Not, "portion_to_int": term.Floor,
	"int_to_string": term.RenderInt, "portion_to_string": term.RenderFraction,
	"is_zero": func(t *term.Term) *term.Term { return term.Eq(t, term.Zero) },
}

func plus(a, b *term.Term) *term.Term { return term.Add(a, b) }

var binaryOps = map[string]func(a, b *term.Term) *term.Term{
	"add_int": plus, "add_portion": plus, "sub_int": term.Sub, "sub_portion": term.Sub, "mul_portion": term.Mul,
	"lt_int": term.Lt, "lt_portion": term.Lt, "eq_int": term.Eq, "eq_portion": term.Eq, "str_eq": term.Eq,
	"monetary_to_string": renderMonetary,
	"add_string":         func(a, b *term.Term) *term.Term { return term.Concat(a, b) },
}

var metaTypes = map[string]script.Type{
	"meta<str>": script.TypeString, "meta<int>": script.TypeNumber, "meta<portion>": script.TypePortion, "meta_monetary": script.TypeMonetary,
}

// execute gives the results of an instruction. An argument that is left out is nil.
func (m *vm) execute(in *ir.Instruction, args []*term.Term) []*term.Term {
	if kind, ok := metaTypes[in.Name]; ok {
		value := m.parse(m.readMeta(scoped(args[0], args[2]), args[1], in.Span), kind, in.Span)
		if kind == script.TypeMonetary {
			return []*term.Term{value.Name, value.Num}
		}
		return value.Terms()
	}
	if len(in.Operands) > 0 && in.Operands[0].Written {
		return []*term.Term{m.compute(in, args)}
	}
	m.perform(in, args)
	return nil
}

func scoped(name, scope *term.Term) Value { return Value{Name: name, Part: cmp.Or(scope, term.Empty)} }

func (m *vm) compute(in *ir.Instruction, args []*term.Term) *term.Term {
	switch in.Name {
	case ir.IntConstant:
		return term.Number(num.FromInt(in.Int))
	case ir.StrConstant:
		return term.Literal(in.Text)
	case ir.True, ir.False:
		return term.Boolean(in.Name == ir.True)
	case "mk_portion":
		m.failIf(term.Eq(args[1], term.Zero), props.DivideByZero, in.Span)
		return term.Quo(args[0], args[1])
	case "balance":
		asset := term.If(term.Eq(args[1], term.Empty), m.asset, args[1])
		return m.balance(Holding{scoped(args[0], args[2]), Named(asset)})
	case "pull_account":
		return m.pull(in, args)
	}
	if len(args) == 1 {
		return unaryOps[in.Name](args[0])
	}
	return binaryOps[in.Name](args[0], args[1])
}

func (m *vm) perform(in *ir.Instruction, args []*term.Term) {
	switch in.Name {
	case "jmp":
		m.jump(term.True, in.Index)
	case "jmp_if_true":
		m.jump(args[0], in.Index)
	case "jmp_if_false":
		m.jump(term.Not(args[0]), in.Index)
	case "set_current_asset":
		m.currentAsset = args[0]
	case "send_to_account":
		m.sendQueued(args[0], args[2], args[1])
	case "save":
		h := Holding{scoped(args[0], args[3]), Named(args[1])}
		m.save(h, m.balance(h), args[2])
	case "mark_push":
		m.marks = append(m.marks, m.mark())
	case "mark_rewind", "mark_commit":
		last := len(m.marks) - 1
		if in.Name == "mark_rewind" {
			m.rewind(m.marks[last], m.reached)
		}
		m.marks = m.marks[:last]
	case "set_tx_meta":
		m.setTxMeta(args[0], args[1])
	case "set_account_meta":
		m.setAccountMeta(scoped(args[0], args[3]), args[1], args[2])
	default:
		holds, kind := assertion(in.Name, args)
		m.failIf(term.Not(holds), kind, in.Span)
	}
}

// assertion gives what an instruction demands, and how it fails otherwise.
func assertion(name string, args []*term.Term) (holds *term.Term, kind string) {
	switch name {
	case "check_enough_funds":
		return term.Eq(args[0], args[1]), props.MissingFunds
	case "assert_same_asset":
		return term.Eq(args[0], args[1]), props.AssetMismatch
	case "assert_leftover", "assert_non_negative_portion":
		return term.Le(term.Zero, args[0]), props.BadAllotment
	case "assert_leftover_exact":
		return term.Eq(args[0], term.Zero), props.BadAllotment
	case "assert_non_negative_balance":
		return term.Le(term.Zero, args[0]), props.NegativeBalance
	case "assert_non_negative_amount":
		return term.Le(term.Zero, args[0]), props.NegativeAmount
	case "assert_valid_account":
		return term.Matches(args[0], lang.Accounts()), props.InvalidAccount
	case "assert_valid_color":
		return term.Matches(args[0], lang.Colors()), props.OtherFailure
	case "assert_valid_scope":
		return term.Matches(args[0], lang.Scopes()), props.OtherFailure
	case "assert_unscoped":
		return term.Eq(args[0], term.Empty), props.OtherFailure
	}
	panic("no model of the instruction " + name)
}

// pull treats world like any account. Without an overdraft, any account is unbounded.
func (m *vm) pull(in *ir.Instruction, args []*term.Term) *term.Term {
	account, color, limit, overdraft := scoped(args[0], args[4]), cmp.Or(args[3], term.Empty), args[1], args[2]
	if limit == nil && overdraft == nil {
		m.failIf(term.True, props.OtherFailure, m.statement)
		return term.Zero
	}
	// A bounded pull works in its result's register, and so overwrites an operand that shares it.
	if overdraft != nil && in.Registers[0] == in.Registers[2] {
		limit = nil
	}
	if in.Registers[0] == in.Registers[3] {
		overdraft = m.balance(m.holding(account, color))
	}
	unbounded := term.Boolean(overdraft == nil)
	overdraft = term.Max(term.Zero, cmp.Or(overdraft, term.Zero))
	if limit == nil {
		// Only a limit can hold back a pull that is not reached.
		limit, unbounded = term.Add(m.balance(m.holding(account, color)), overdraft), term.True
	}
	return m.withdraw(account, color, term.When(m.reached, term.Max(term.Zero, limit)), overdraft, unbounded)
}

// sendQueued sends up to limit, or with nil all, to an account, or with nil back to the sources.
func (m *vm) sendQueued(name, scope, limit *term.Term) {
	amount := m.queued()
	if limit != nil {
		amount = term.Min(amount, term.Max(term.Zero, limit))
	}
	var to *Value
	if name != nil {
		to = new(scoped(name, scope))
	}
	m.send(to, term.When(m.reached, amount))
	m.queue = slices.DeleteFunc(m.queue, func(f fund) bool { return f.left.Is(term.Zero) })
	m.spendable.sealLongSums()
}
