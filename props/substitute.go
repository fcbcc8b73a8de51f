package props

import (
	"math/big"
	"slices"
)

// Rewrite gives a copy of e in which replace has been applied, from the root
// down. Where replace gives nil it goes on inside, but not into lets.
func Rewrite(e *Expr, replace func(*Expr) *Expr) *Expr {
	if replaced := replace(e); replaced != nil {
		return replaced
	}
	if e.Kind == Alias {
		return e
	}
	changed := false
	all := func(exprs []*Expr) []*Expr {
		rewritten := make([]*Expr, len(exprs))
		for i, each := range exprs {
			rewritten[i] = Rewrite(each, replace)
			changed = changed || rewritten[i] != each
		}
		return rewritten
	}
	copied := *e
	copied.Args, copied.Blocks, copied.Triggers = all(e.Args), all(e.Blocks), nil
	for _, terms := range e.Triggers {
		copied.Triggers = append(copied.Triggers, all(terms))
	}
	// A pattern that holds an id is part of the formula too. Its variable is a new one if it changes.
	for i, binder := range e.Binders {
		if binder.Pattern == nil || !slices.ContainsFunc(binder.Pattern.Args, (*Expr).IsID) {
			continue
		}
		fresh := *binder
		if fresh.Pattern = Rewrite(binder.Pattern, replace); fresh.Pattern != binder.Pattern {
			copied.Binders, changed = slices.Clone(copied.Binders), true
			copied.Binders[i] = &fresh
			copied = *Substitute(&copied, map[*Binder]*Expr{binder: fresh.Use()})
		}
	}
	if !changed {
		return e
	}
	return &copied
}

// Substitute puts values for bound variables.
func Substitute(e *Expr, values map[*Binder]*Expr) *Expr {
	return Rewrite(e, func(part *Expr) *Expr {
		if part.Kind != Bound {
			return nil
		}
		return values[part.Binder]
	})
}

// Free lists the bound variables that e uses and does not bind itself.
func Free(e *Expr) []*Binder {
	var inner, free []*Binder
	Walk(e, func(part *Expr) bool {
		inner = append(inner, part.Binders...)
		if part.Kind == Bound && !slices.Contains(inner, part.Binder) && !slices.Contains(free, part.Binder) {
			free = append(free, part.Binder)
		}
		return true
	})
	return free
}

// Unshadow gives e in a form whose text means the same where the variables
// outer are bound: it spells out each let that one of them hides, and renames
// each variable of its own that would capture a name.
func Unshadow(e *Expr, outer []*Binder) *Expr {
	return Rewrite(e, func(part *Expr) *Expr {
		if part.Kind == Alias && slices.ContainsFunc(outer, func(b *Binder) bool { return b.Name == part.Name }) {
			return Unshadow(part.Args[0], outer)
		}
		if part.Kind != Binding {
			return nil
		}
		copied, renamed := *part, map[*Binder]*Expr{}
		copied.Binders = slices.Clone(part.Binders)
		for i, binder := range part.Binders {
			fresh := *binder
			for Contains(part, func(use *Expr) bool {
				return (use.Kind == Alias || use.Kind == Bound && use.Binder != binder) && use.Name == fresh.Name ||
					use.Kind == Variable && "$"+use.Name == fresh.Name
			}) {
				fresh.Name += "_"
			}
			copied.Binders[i], renamed[binder] = &fresh, fresh.Use()
		}
		inside := Substitute(&copied, renamed)
		return Rewrite(inside, func(child *Expr) *Expr {
			if child == inside {
				return nil
			}
			return Unshadow(child, outer)
		})
	})
}

// Tidy adds up the literals that follow each other in a sum, as in `x + 3 - 1`.
func Tidy(e *Expr) *Expr {
	return Rewrite(e, func(part *Expr) *Expr {
		offset, count := new(big.Int), 0
		for ; part.Kind == Operator && part.Type == Int && len(part.Args) == 2 && part.Args[1].Kind == Number; part, count = part.Args[0], count+1 {
			if literal := part.Args[1].Value.Num(); part.Op == Plus {
				offset.Add(offset, literal)
			} else if part.Op == Minus {
				offset.Sub(offset, literal)
			} else {
				break
			}
		}
		switch {
		case count > 0 && part.Kind == Number:
			return Integer(offset.Add(offset, part.Value.Num()))
		case count < 2:
			return nil
		case offset.Sign() == 0:
			return Tidy(part)
		case offset.Sign() < 0:
			return Minus.Of(Tidy(part), Integer(offset.Neg(offset)))
		}
		return Plus.Of(Tidy(part), Integer(offset))
	})
}
