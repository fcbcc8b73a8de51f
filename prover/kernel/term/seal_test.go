package term_test

import (
	"reflect"
	"testing"

	"github.com/numprove/numprove/prover/kernel/term"
)

func TestATermHasNoExportedField(t *testing.T) {
	for field := range reflect.TypeFor[term.Term]().Fields() {
		if field.IsExported() {
			t.Errorf("anyone can change Term.%s", field.Name)
		}
	}
}

func TestATermSharesNoListWithItsCallers(t *testing.T) {
	x, y := term.Unknown("x", term.Text), term.Unknown("y", term.Text)
	for name, build := range map[string]func(...*term.Term) *term.Term{
		"a number": func(args ...*term.Term) *term.Term { return term.Unknown("f", term.Int, args...) },
		"a text":   func(args ...*term.Term) *term.Term { return term.Unknown("f", term.Text, args...) },
		"a concat": term.Concat,
	} {
		given := []*term.Term{x, y}
		built := build(given...)
		given[0], built.CopyArgs()[0], built.Pieces()[0] = y, y, y
		if built.Arg(0) != x {
			t.Errorf("%s was changed", name)
		}
	}
}
