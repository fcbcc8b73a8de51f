package term

import (
	"slices"
	"strconv"
)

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
