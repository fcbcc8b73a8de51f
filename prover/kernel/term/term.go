// Package term is the logic that scripts and properties are translated to.
// Terms are immutable, fold as they are built, and are identified by a hash of
// their structure, so they need no shared table and never depend on the order
// in which they were made.
package term

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"

	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/zeebo/xxh3"
)

// Sort is the type of a term. An Int may stand wherever a Real may.
type Sort uint8

// The sorts.
const (
	Bool Sort = iota
	Int
	Real
	Text
)

// Op says what a term is.
type Op uint8

// The operations.
const (
	OpConst    Op = iota // Value
	OpUnknown            // an input: the function Name of Args; a Text lies in Language
	OpNot                // of Args[0]
	OpAnd                // of Args
	OpIf                 // Args[0] ? Args[1] : Args[2]
	OpSame               // two Bools or two Texts are equal
	OpEqual              // Args[0] == Value
	OpAtMost             // Args[0] <= Value
	OpSum                // Value + the sum of Factors[i] * Args[i]
	OpProduct            // Args[0] * Args[1]
	OpQuotient           // Args[0] / Args[1] exactly, and 0 if Args[1] is 0
	OpDiv                // the floor of Args[0] / Value
	OpFloor              // of Args[0]
	OpMin                // of two Args
	OpMax                // of two Args
	OpSealed             // Args[0], hidden from folding
	OpConcat             // of Args
	OpMatches            // Args[0] is in Language
	OpRender             // the number Args[0] as a Text of Language
	OpRead               // the Reading Name of the Text Args[0]
)

// ID identifies a term by its structure.
type ID = xxh3.Uint128

// Term is a node of a formula. Only the constructors of this package make one.
type Term struct {
	id       ID
	op       Op
	sort     Sort
	args     []*Term
	factors  []num.Num
	value    Value
	name     string
	language *lang.Language

	nonNegative bool
}

// Value is the constant that the Op speaks of.
func (t *Term) Value() Value { return t.value }

// ID identifies the term by its structure.
func (t *Term) ID() ID { return t.id }

// Op says what the term is.
func (t *Term) Op() Op { return t.op }

// Sort is the type of the term.
func (t *Term) Sort() Sort { return t.sort }

// Name is that of an unknown or a reading.
func (t *Term) Name() string { return t.name }

// Language is the set of strings that the Op speaks of.
func (t *Term) Language() *lang.Language { return t.language }

// Arg gives one of the term's arguments.
func (t *Term) Arg(i int) *Term { return t.args[i] }

// Arity is how many arguments the term has.
func (t *Term) Arity() int { return len(t.args) }

// AllArgs goes through the arguments.
func (t *Term) AllArgs() iter.Seq2[int, *Term] { return slices.All(t.args) }

// CopyArgs lists the arguments, in a list of the caller's own.
func (t *Term) CopyArgs() []*Term { return slices.Clone(t.args) }

// Factors goes through those of a sum, which follow its arguments.
func (t *Term) Factors() iter.Seq2[int, num.Num] { return slices.All(t.factors) }

// Value is what a term evaluates to. A Bool is the number 0 or 1.
type Value struct {
	Num  num.Num
	Text string
}

// Truth makes a Value of a Bool.
func Truth(holds bool) Value {
	if holds {
		return Value{Num: num.Int(1)}
	}
	return Value{}
}

// IsTrue reads a Bool.
func (v Value) IsTrue() bool { return v.Num.Is(1) }

// Equal compares two values of one sort.
func (v Value) Equal(other Value) bool { return v.Text == other.Text && v.Num.Cmp(other.Num) == 0 }

// The constants that everything needs. True and False are the only constant Bools.
var (
	True  = identify(Term{op: OpConst, sort: Bool, value: Truth(true)})
	False = identify(Term{op: OpConst, sort: Bool})
	Zero  = Integer(0)
	One   = Integer(1)
	Empty = Literal("")
)

// Const makes a constant of any sort.
func Const(sort Sort, value Value) *Term {
	switch sort {
	case Bool:
		return Boolean(value.IsTrue())
	case Text:
		return Literal(value.Text)
	}
	return Number(value.Num)
}

// Unknown is an input, or with args a function's value at them.
func Unknown(name string, sort Sort, args ...*Term) *Term {
	if sort == Text {
		return UnknownText(name, lang.Anything(), args...)
	}
	return identify(Term{op: OpUnknown, sort: sort, name: name, args: slices.Clone(args)})
}

// UnknownText is an Unknown that is always one of language's strings.
func UnknownText(name string, language *lang.Language, args ...*Term) *Term {
	return identify(Term{op: OpUnknown, sort: Text, name: name, args: slices.Clone(args), language: language})
}

// Seal hides a term from folding, so that long sums and conjunctions are
// shared and not copied into each term that uses them.
func Seal(t *Term) *Term {
	if t.op != OpAnd && t.op != OpSum {
		return t
	}
	return identify(Term{op: OpSealed, sort: t.sort, args: []*Term{t}, nonNegative: t.nonNegative})
}

// Is reports whether two terms are written the same.
func (t *Term) Is(other *Term) bool { return t.id == other.id }

// IsConst reports whether the term is a constant.
func (t *Term) IsConst() bool { return t.op == OpConst }

// Key identifies a list of terms.
func Key(terms ...*Term) ID { return identify(Term{op: OpUnknown, args: terms}).id }

func compare(a, b *Term) int {
	return cmp.Or(cmp.Compare(a.id.Hi, b.id.Hi), cmp.Compare(a.id.Lo, b.id.Lo))
}

func ordered(a, b *Term) []*Term {
	if compare(a, b) > 0 {
		a, b = b, a
	}
	return []*Term{a, b}
}

func identify(t Term) *Term {
	var room [256]byte
	bytes := append(room[:0], byte(t.op), byte(t.sort))
	bytes = appendText(appendText(appendNum(bytes, t.value.Num), t.value.Text), t.name)
	bytes = binary.AppendUvarint(bytes, uint64(len(t.args)))
	for _, arg := range t.args {
		bytes = appendID(bytes, arg.id)
	}
	for _, factor := range t.factors {
		bytes = appendNum(bytes, factor)
	}
	if t.language != nil {
		bytes = appendID(bytes, t.language.ID())
	}
	t.id = xxh3.Hash128(bytes)
	return &t
}

func appendID(bytes []byte, id ID) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(bytes, id.Hi), id.Lo)
}

func appendText(bytes []byte, text string) []byte {
	return append(binary.AppendUvarint(bytes, uint64(len(text))), text...)
}

func appendNum(bytes []byte, n num.Num) []byte {
	if small, ok := n.Int64(); ok {
		return binary.AppendVarint(append(bytes, 0), small)
	}
	return appendText(append(bytes, 1), n.String())
}
