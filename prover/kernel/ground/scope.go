package ground

import (
	"sync"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// scope gives the values of bound variables, innermost first. The nil scope is empty.
type scope struct {
	binder *props.Binder
	value  model.Value
	// source is how the user would write the value. It is nil for one that has no name.
	source func() *props.Expr
	// generic marks a translation whose terms are not part of the question.
	generic bool
	outer   *scope
}

func (s *scope) with(binder *props.Binder, value model.Value, source func() *props.Expr) *scope {
	if source != nil {
		source = sync.OnceValue(source)
	}
	return &scope{binder: binder, value: value, source: source, outer: s}
}

func (s *scope) lookup(binder *props.Binder) model.Value {
	if s.binder == binder {
		return s.value
	}
	return s.outer.lookup(binder)
}

func (s *scope) binds(binder *props.Binder) bool {
	return s != nil && (s.binder == binder || s.outer.binds(binder))
}

func (s *scope) isGeneric() bool { return s != nil && (s.generic || s.outer.isGeneric()) }

func (s *scope) terms() []*term.Term {
	if s == nil {
		return nil
	}
	return append(s.outer.terms(), s.value.Terms()...)
}

func (s *scope) sources() map[*props.Binder]*props.Expr {
	if s == nil {
		return map[*props.Binder]*props.Expr{}
	}
	sources := s.outer.sources()
	if s.source != nil {
		sources[s.binder] = props.Tidy(s.source())
	} else if s.binder != nil {
		nameless := *s.binder
		sources[s.binder] = nameless.Use()
	}
	return sources
}
