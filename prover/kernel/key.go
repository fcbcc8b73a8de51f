package kernel

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/term"
)

// Key identifies a question by what its names resolve to, wherever they were
// written. A collision would be a wrong verdict, hence SHA-256.
type Key [sha256.Size]byte

// With gives the key of something that depends on some texts too.
func (k Key) With(texts ...string) Key {
	d := digest{data: append(make([]byte, 0, 128), k[:]...)}
	d.texts(texts...)
	return sha256.Sum256(d.data)
}

// And gives the key of something that depends on what another key stands for too.
func (k Key) And(other Key) Key { return k.With(string(other[:])) }

// WithFormulas is With for checked expressions, whose lets it writes out.
func (k Key) WithFormulas(formulas ...*props.Expr) Key {
	d := digest{data: append(make([]byte, 0, 1024), k[:]...), binders: map[*props.Binder]int{}}
	d.exprs(formulas)
	return sha256.Sum256(d.data)
}

// Key identifies a goal under the theory.
func (t *Theory) Key(goal Goal) Key { return t.key().And(goal.key()) }

func (g Goal) key() Key { return Key{}.WithFormulas(g.True...).WithFormulas(g.False...) }

// findKey takes a script by its text, which means the same in any place.
func (t *Theory) findKey() Key {
	s := t.setup
	key := Key{}.With(fmt.Sprint(s.FromEmpty, s.Apart, s.Inputs, s.Limits, s.Colorless, s.ColorInName))
	key = key.WithFormulas(t.assumptions...).WithFormulas(t.named()...)
	for _, step := range t.setup.Steps {
		key = key.With(step.Label, step.Script.File.Text, fmt.Sprint(step.Runtimes)).WithFormulas(step.When)
		if step.Chart != nil {
			key = key.With(step.Chart.Digest())
		}
		for _, name := range slices.Sorted(maps.Keys(step.With)) {
			key = key.With(name).WithFormulas(step.With[name].Value, step.With[name].Asset)
		}
	}
	return key
}

// digest writes every text and list after its length, so no two things are written alike.
type digest struct {
	data    []byte
	binders map[*props.Binder]int
}

func (d *digest) number(n int) { d.data = binary.AppendUvarint(d.data, uint64(n)) }

func (d *digest) texts(texts ...string) {
	for _, text := range texts {
		d.number(len(text))
		d.data = append(d.data, text...)
	}
}

func (d *digest) exprs(exprs []*props.Expr) {
	d.number(len(exprs))
	for _, e := range exprs {
		d.expr(cmp.Or(e, &props.Expr{}))
	}
}

func (d *digest) expr(e *props.Expr) {
	d.number(int(e.Kind))
	d.texts(string(e.Op), string(e.Type), e.Name, e.Step, strconv.FormatBool(e.Implicit))
	switch {
	case e.Kind == props.Number:
		d.texts(e.Value.RatString())
	case e.Kind == props.Apply:
		d.texts(e.Fn.Signature())
	case e.Kind == props.Bound:
		d.number(d.binders[e.Binder])
	case e.Op == props.Modelled:
		d.texts(fmt.Sprint(e.Term.(*term.Term).ID()))
	case e.Kind == props.Binding:
		d.number(len(e.Binders))
		for _, binder := range e.Binders {
			d.binders[binder] = len(d.data)
			d.texts(binder.Name, string(binder.Type))
			d.exprs([]*props.Expr{binder.Pattern})
		}
		d.number(len(e.Triggers))
		for _, terms := range e.Triggers {
			d.exprs(terms)
		}
		d.exprs(e.Blocks)
	}
	d.exprs(e.Args)
}
