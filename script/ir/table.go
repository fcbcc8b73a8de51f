package ir

import "strings"

// Type is the type of a register, and the VM's bank for it.
type Type int

// The types.
const (
	Int Type = iota
	Str
	Portion
	Bool
	banks
)

var typeNames = [banks]string{"int", "str", "portion", "bool"}

func (t Type) String() string { return typeNames[t] }

// Operand is a place for a register in an instruction.
type Operand struct {
	Type Type
	// Label is empty for a positional argument.
	Label             string
	Written, Optional bool
}

// immediate is what the last two bytes of an instruction's word stand for.
type immediate int

const (
	noImmediate immediate = iota
	intConstant
	strConstant
	variableIndex
	jumpDistance
)

// Op is a kind of instruction.
type Op struct {
	// Name is as in the text. The constants, which have none there, go by the names below.
	Name string
	// Operands are in the order of their bytes in the bytecode.
	Operands []Operand

	code      byte
	immediate immediate
	// flag is the byte after the operands, which tells apart operations of one code.
	flag byte
}

// The names of the operations that load a constant.
const (
	IntConstant = "an integer"
	StrConstant = "a string"
	True        = "true"
	False       = "false"
)

// Jumps reports whether the operation has a target.
func (op *Op) Jumps() bool { return op.immediate == jumpDistance }

// LoadsVariable reports whether the operation reads one of the caller's variables.
func (op *Op) LoadsVariable() bool { return op.immediate == variableIndex }

func (op *Op) fallsThrough() bool { return !op.Jumps() || len(op.Operands) > 0 }

const bytesPerWord = 3

func (op *Op) words() int { return max(1, (len(op.Operands)+bytesPerWord-1)/bytesPerWord) }

// table describes every instruction. In a signature, "=" marks what is written
// and "?" what may be left out.
var table = []*Op{
	define(0x00, "set_current_asset", "str"),
	define(0x01, "assert_same_asset", "str str"),
	define(0x02, "assert_valid_account", "str"),
	define(0x03, "assert_non_negative_balance", "int str"),
	define(0x04, "assert_leftover", "portion"),
	define(0x04, "assert_leftover_exact", "portion").flagged(),
	define(0x05, "check_enough_funds", "int int"),
	define(0x06, "assert_valid_color", "str"),
	define(0x07, "assert_non_negative_amount", "int"),
	define(0x08, "assert_valid_scope", "str"),
	define(0x09, "assert_non_negative_portion", "portion"),
	define(0x0A, "assert_unscoped", "str str"),

	define(0x10, IntConstant, "=int").with(intConstant),
	define(0x11, StrConstant, "=str").with(strConstant),
	define(0x12, "load_var<int>", "=int").with(variableIndex),
	define(0x13, "load_var<str>", "=str").with(variableIndex),
	define(0x15, True, "=bool"),
	define(0x16, False, "=bool"),

	define(0x20, "set_tx_meta", "str str"),
	define(0x21, "set_account_meta", "str str str scope:str?"),
	define(0x22, "meta<str>", "=str str str scope:str?"),
	define(0x23, "meta<int>", "=int str str scope:str?"),
	define(0x24, "meta<portion>", "=portion str str scope:str?"),
	define(0x25, "meta_monetary", "=str str str =int scope:str?"),

	define(0x30, "add_int", "=int int int"),
	define(0x31, "sub_int", "=int int int"),
	define(0x33, "sub_portion", "=portion portion portion"),
	define(0x34, "mk_portion", "=portion int int"),
	define(0x36, "add_string", "=str str str"),
	define(0x38, "add_portion", "=portion portion portion"),
	define(0x39, "mul_portion", "=portion portion portion"),

	define(0x42, "int_copy", "=int int"),
	define(0x43, "portion_copy", "=portion portion"),
	define(0x44, "neg_int", "=int int"),
	define(0x45, "int_to_string", "=str int"),
	define(0x46, "portion_to_string", "=str portion"),
	define(0x47, "monetary_to_string", "=str str int"),
	define(0x4A, "str_copy", "=str str"),
	define(0x4B, "bool_copy", "=bool bool"),
	define(0x4C, "int_to_portion", "=portion int"),
	define(0x4D, "portion_to_int", "=int portion"),

	define(0x50, "pull_account", "=int account:str cap:int? overdraft:int? color:str? scope:str?"),
	define(0x51, "send_to_account", "account:str? cap:int? scope:str?"),
	define(0x52, "save", "account:str asset:str amount:int? scope:str?"),
	define(0x54, "balance", "=int str str scope:str?"),
	define(0x55, "mark_push", ""),
	define(0x56, "mark_commit", ""),
	define(0x56, "mark_rewind", "").flagged(),

	define(0x60, "lt_int", "=bool int int"),
	define(0x61, "eq_int", "=bool int int"),
	define(0x62, "str_eq", "=bool str str"),
	define(0x63, "is_zero", "=bool int"),
	define(0x64, "lt_portion", "=bool portion portion"),
	define(0x65, "eq_portion", "=bool portion portion"),
	define(0x70, "not", "=bool bool"),

	define(0x90, "jmp_if_false", "bool").with(jumpDistance),
	define(0x91, "jmp", "").with(jumpDistance),
	define(0x92, "jmp_if_true", "bool").with(jumpDistance),
}

// infix gives the operations that are written between their operands.
var infix = map[string]string{"add_int": "+", "sub_int": "-"}

var byName, byCode = func() (map[string]*Op, map[byte][]*Op) {
	names, codes := map[string]*Op{}, map[byte][]*Op{}
	for _, op := range table {
		names[op.Name], codes[op.code] = op, append(codes[op.code], op)
	}
	return names, codes
}()

// Ops lists every operation.
func Ops() []*Op { return table }

func define(code byte, name, signature string) *Op {
	op := &Op{Name: name, code: code}
	for field := range strings.FieldsSeq(signature) {
		var operand Operand
		field, operand.Written = strings.CutPrefix(field, "=")
		field, operand.Optional = strings.CutSuffix(field, "?")
		if label, rest, labelled := strings.Cut(field, ":"); labelled {
			operand.Label, field = label, rest
		}
		for operand.Type.String() != field {
			operand.Type++
		}
		op.Operands = append(op.Operands, operand)
	}
	return op
}

func (op *Op) with(kind immediate) *Op {
	op.immediate = kind
	return op
}

func (op *Op) flagged() *Op {
	op.flag = 1
	return op
}
