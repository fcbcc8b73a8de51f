package term

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/numprove/numprove/prover/kernel/num"
)

// Inputs gives the value of an Unknown at the values of its arguments, which
// it must not keep.
type Inputs func(unknown *Term, args []Value) Value

// Circuit evaluates terms on many inputs. It is safe for concurrent use.
type Circuit struct {
	mu    sync.Mutex
	gates []gate
	index map[ID]Wire
}

// Wire is the place of a term in a circuit.
type Wire int32

type gate struct {
	*Term
	inputs []Wire
}

// Add makes the circuit compute t.
func (c *Circuit) Add(t *Term) Wire {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.index == nil {
		c.index = map[ID]Wire{}
	}
	return c.add(t)
}

func (c *Circuit) add(t *Term) Wire {
	if wire, known := c.index[t.id]; known {
		return wire
	}
	inputs := make([]Wire, len(t.args))
	for i, arg := range t.args {
		inputs[i] = c.add(arg)
	}
	c.index[t.id] = Wire(len(c.gates))
	c.gates = append(c.gates, gate{t, inputs})
	return Wire(len(c.gates) - 1)
}

// Evaluation is the wires that a circuit has so far, on one input. It computes only what a value needs.
type Evaluation struct {
	gates  []gate
	inputs Inputs
	// places has one more than the index of each wire's value, once it is known.
	places []int32
	values []Value
	args   []Value
}

// On starts an evaluation.
func (c *Circuit) On(inputs Inputs) *Evaluation {
	const usualValues = 64
	c.mu.Lock()
	defer c.mu.Unlock()
	return &Evaluation{gates: c.gates, inputs: inputs, places: make([]int32, len(c.gates)), values: make([]Value, 0, min(len(c.gates), usualValues))}
}

// At gives the value on a wire.
func (e *Evaluation) At(wire Wire) Value { return e.values[e.place(wire)-1] }

func (e *Evaluation) place(wire Wire) int32 {
	if e.places[wire] != 0 {
		return e.places[wire]
	}
	switch g := e.gates[wire]; g.op {
	case OpIf:
		if e.At(g.inputs[0]).IsTrue() {
			e.places[wire] = e.place(g.inputs[1])
		} else {
			e.places[wire] = e.place(g.inputs[2])
		}
	case OpAnd, OpSealed:
		for _, input := range g.inputs {
			if e.places[wire] = e.place(input); !e.At(input).IsTrue() {
				break
			}
		}
	default:
		for _, input := range g.inputs {
			e.place(input)
		}
		e.args = e.args[:0]
		for _, input := range g.inputs {
			e.args = append(e.args, e.values[e.places[input]-1])
		}
		if g.op == OpUnknown {
			e.values = append(e.values, e.inputs(g.Term, e.args))
		} else {
			e.values = append(e.values, g.compute(e.args))
		}
		e.places[wire] = int32(len(e.values))
	}
	return e.places[wire]
}

// All asks the inputs for every unknown, needed or not, and gives the value on the last wire.
func (e *Evaluation) All() (last Value) {
	for wire := range e.gates {
		last = e.At(Wire(wire))
	}
	return last
}

// Evaluate gives the value of one term, and asks for all its unknowns.
func (t *Term) Evaluate(inputs Inputs) Value {
	var circuit Circuit
	circuit.Add(t)
	return circuit.On(inputs).All()
}

func (t *Term) compute(args []Value) Value {
	switch t.op {
	case OpConst:
		return t.value
	case OpNot:
		return Truth(!args[0].IsTrue())
	case OpSame:
		return Truth(args[0].Equal(args[1]))
	case OpEqual:
		return Truth(args[0].Equal(t.value))
	case OpAtMost:
		return Truth(args[0].Num.Cmp(t.value.Num) <= 0)
	case OpConcat:
		var text strings.Builder
		for _, arg := range args {
			text.WriteString(arg.Text)
		}
		return Value{Text: text.String()}
	case OpMatches:
		return Truth(t.language.Has(args[0].Text))
	case OpRender:
		return Value{Text: rendered(args[0].Num, t.language)}
	case OpRead:
		return Reading(t.name).of(args[0].Text)
	}
	return Value{Num: t.computeNumber(args)}
}

func (t *Term) computeNumber(args []Value) num.Num {
	switch t.op {
	case OpProduct:
		return args[0].Num.Mul(args[1].Num)
	case OpQuotient:
		return args[0].Num.Quo(args[1].Num)
	case OpDiv:
		return args[0].Num.Div(t.value.Num)
	case OpFloor:
		return args[0].Num.Floor()
	case OpMin:
		return num.Min(args[0].Num, args[1].Num)
	case OpMax:
		return num.Max(args[0].Num, args[1].Num)
	}
	sum := t.value.Num
	for i, arg := range args {
		if !arg.Num.Is(0) {
			sum = sum.Add(t.factors[i].Mul(arg.Num))
		}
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
		key := entryKey(unknown.name, args)
		at, known := m.index[key]
		if !known {
			at = len(m.Entries)
			m.index[key] = at
			m.Entries = append(m.Entries, Entry{unknown.name, slices.Clone(args), choose(unknown, args)})
		}
		return m.Entries[at].Value
	}
}
