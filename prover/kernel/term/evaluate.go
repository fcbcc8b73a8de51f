package term

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/prover/kernel/num"
)

// Inputs gives the value of an Unknown at the values of its arguments, which
// it must not keep.
type Inputs func(unknown *Term, args []Value) Value

// Circuit evaluates a fixed set of terms on many inputs. It is safe for
// concurrent use once the last term has been added.
type Circuit struct {
	gates []gate
	index map[ID]Wire
}

// Wire is the place of a term's value in the result of Evaluate.
type Wire int32

type gate struct {
	*Term
	inputs []Wire
}

// Add makes the circuit compute t.
func (c *Circuit) Add(t *Term) Wire {
	if wire, known := c.index[t.ID]; known {
		return wire
	}
	inputs := make([]Wire, len(t.Args))
	for i, arg := range t.Args {
		inputs[i] = c.Add(arg)
	}
	if c.index == nil {
		c.index = map[ID]Wire{}
	}
	c.index[t.ID] = Wire(len(c.gates))
	c.gates = append(c.gates, gate{t, inputs})
	return Wire(len(c.gates) - 1)
}

// Evaluate gives the value on every wire.
func (c *Circuit) Evaluate(inputs Inputs) []Value {
	values := make([]Value, len(c.gates))
	const usualArgs = 8
	args := make([]Value, 0, usualArgs)
	for i, g := range c.gates {
		args = args[:0]
		for _, wire := range g.inputs {
			args = append(args, values[wire])
		}
		if g.Op == OpUnknown {
			values[i] = inputs(g.Term, args)
		} else {
			values[i] = g.compute(args)
		}
	}
	return values
}

// Evaluate gives the value of one term.
func (t *Term) Evaluate(inputs Inputs) Value { return Compile(t).Last(inputs) }

// Compile gives a circuit whose last wire is t.
func Compile(t *Term) *Circuit {
	circuit := &Circuit{}
	circuit.Add(t)
	return circuit
}

// Last gives the value on the last wire.
func (c *Circuit) Last(inputs Inputs) Value { return c.Evaluate(inputs)[len(c.gates)-1] }

func (t *Term) compute(args []Value) Value {
	switch t.Op {
	case OpConst:
		return t.Value
	case OpNot:
		return Truth(!args[0].IsTrue())
	case OpAnd:
		for _, arg := range args {
			if !arg.IsTrue() {
				return arg
			}
		}
		return Truth(true)
	case OpIf:
		if args[0].IsTrue() {
			return args[1]
		}
		return args[2]
	case OpSame:
		return Truth(args[0].Equal(args[1]))
	case OpEqual:
		return Truth(args[0].Equal(t.Value))
	case OpAtMost:
		return Truth(args[0].Num.Cmp(t.Value.Num) <= 0)
	case OpSealed:
		return args[0]
	case OpConcat:
		var text strings.Builder
		for _, arg := range args {
			text.WriteString(arg.Text)
		}
		return Value{Text: text.String()}
	case OpMatches:
		return Truth(t.Language.Has(args[0].Text))
	case OpRender:
		return Value{Text: rendered(args[0].Num, t.Language)}
	case OpRead:
		return Reading(t.Name).of(args[0].Text)
	}
	return Value{Num: t.computeNumber(args)}
}

func (t *Term) computeNumber(args []Value) num.Num {
	switch t.Op {
	case OpProduct:
		return args[0].Num.Mul(args[1].Num)
	case OpQuotient:
		return args[0].Num.Quo(args[1].Num)
	case OpDiv:
		return args[0].Num.Div(t.Value.Num)
	case OpFloor:
		return args[0].Num.Floor()
	case OpMin:
		return num.Min(args[0].Num, args[1].Num)
	case OpMax:
		return num.Max(args[0].Num, args[1].Num)
	}
	sum := t.Value.Num
	for i, arg := range args {
		sum = sum.Add(t.Factors[i].Mul(arg.Num))
	}
	return sum
}

// Model holds values of unknowns, in the order they were set.
type Model struct {
	Entries []Entry
	index   map[string]int
}

// Entry is an unknown's value at some arguments.
type Entry struct {
	Name  string
	Args  []Value
	Value Value
}

func entryKey(name string, args []Value) string {
	if len(args) == 0 {
		return name
	}
	const usualLength = 128
	key := append(make([]byte, 0, usualLength), name...)
	for _, arg := range args {
		key = strconv.AppendInt(append(key, 0), int64(len(arg.Text)), 10)
		key = appendNum(append(append(key, ' '), arg.Text...), arg.Num)
	}
	return string(key)
}

// Get gives the value that was set, if any.
func (m *Model) Get(name string, args ...Value) (Value, bool) {
	at, ok := m.index[entryKey(name, args)]
	if !ok {
		return Value{}, false
	}
	return m.Entries[at].Value, true
}

// Filling gives the model as Inputs that ask choose for, and keep, any value that it lacks.
func (m *Model) Filling(choose Inputs) Inputs {
	if m.index == nil {
		const usualEntries = 8
		m.index, m.Entries = map[string]int{}, make([]Entry, 0, usualEntries)
	}
	return func(unknown *Term, args []Value) Value {
		key := entryKey(unknown.Name, args)
		at, known := m.index[key]
		if !known {
			at = len(m.Entries)
			m.index[key] = at
			m.Entries = append(m.Entries, Entry{unknown.Name, slices.Clone(args), choose(unknown, args)})
		}
		return m.Entries[at].Value
	}
}
