package term

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/prover/kernel/num"
)

// interval holds a number. The zero interval holds every one.
type interval struct {
	low, high       num.Num
	hasLow, hasHigh bool
}

func exactly(n num.Num) interval { return interval{n, n, true, true} }

func (a interval) isEmpty() bool { return a.hasLow && a.hasHigh && a.low.Cmp(a.high) > 0 }

func (a interval) isAtMost(n num.Num) bool { return a.hasHigh && a.high.Cmp(n) <= 0 }

func (a interval) isAtLeast(n num.Num) bool { return a.hasLow && a.low.Cmp(n) >= 0 }

func (a interval) plus(b interval) interval {
	return interval{a.low.Add(b.low), a.high.Add(b.high), a.hasLow && b.hasLow, a.hasHigh && b.hasHigh}
}

func (a interval) times(factor num.Num) interval {
	if factor.Sign() < 0 {
		a = interval{a.high, a.low, a.hasHigh, a.hasLow}
	}
	a.low, a.high = a.low.Mul(factor), a.high.Mul(factor)
	return a
}

// within holds the numbers that both hold.
func (a interval) within(b interval) interval {
	if b.hasLow && !a.isAtLeast(b.low) {
		a.low, a.hasLow = b.low, true
	}
	if b.hasHigh && !a.isAtMost(b.high) {
		a.high, a.hasHigh = b.high, true
	}
	return a
}

// or holds the numbers that either holds.
func (a interval) or(b interval) interval {
	return interval{num.Min(a.low, b.low), num.Max(a.high, b.high), a.hasLow && b.hasLow, a.hasHigh && b.hasHigh}
}

// Longer sums, or more limits on one atom, would cost more than they decide.
const maxAtoms, perAtom = 8, 6

// limit says that a sum of parts, in the order of their atoms, lies in an interval.
type limit struct {
	parts []Part
	interval
}

func limitOf(t *Term, in interval) limit {
	constant, parts := t.Parts()
	return limit{parts, in.plus(exactly(constant.Neg()))}
}

// bounds is what some comparisons, taken as true, say about numbers.
type bounds struct {
	stated, found map[ID]interval
	// limits has those on sums, by each of their atoms, and implied says whose own are among them.
	limits  map[ID][]limit
	implied map[ID]bool
	relaxed [2]map[ID]*Term
	steps   int
}

func newBounds() *bounds {
	return &bounds{map[ID]interval{}, map[ID]interval{}, map[ID][]limit{}, map[ID]bool{}, [2]map[ID]*Term{{}, {}}, 0}
}

// state takes in that an atom has a value.
func (b *bounds) state(atom *Term, holds bool) {
	var in interval
	switch bound := atom.value.Num; {
	case atom.op == OpEqual && holds:
		in = exactly(bound)
	case atom.op != OpAtMost:
		return
	case holds:
		in = interval{high: bound, hasHigh: true}
	case atom.args[0].sort == Int:
		in = interval{low: bound.Floor().Add(num.Int(1)), hasLow: true}
	default:
		in = interval{low: bound, hasLow: true}
	}
	left := atom.args[0]
	b.stated[left.id] = b.stated[left.id].within(in)
	if left.op != OpSum {
		return
	}
	known := limitOf(left, in)
	for _, atom := range left.args {
		if len(b.limits[atom.id]) < perAtom {
			b.limits[atom.id] = append(b.limits[atom.id], known)
		}
	}
}

// of works a number's interval out from those of its parts.
func (b *bounds) of(t *Term) interval {
	if t.IsConst() {
		return exactly(t.value.Num)
	}
	in, done := b.found[t.id]
	if done {
		return in
	}
	switch t.op {
	case OpSum:
		in = exactly(t.value.Num)
		for i, atom := range t.args {
			in = in.plus(b.of(atom).times(t.factors[i]))
		}
	case OpSealed:
		in = b.of(t.args[0])
	case OpIf:
		in = b.of(t.args[1]).or(b.of(t.args[2]))
	case OpMin, OpMax:
		// The least is one of the two and no more than either, and the greatest likewise.
		x, y := b.of(t.args[0]), b.of(t.args[1])
		in = x.within(y)
		in.hasLow, in.hasHigh = in.hasLow && t.op == OpMax, in.hasHigh && t.op == OpMin
		in = in.within(x.or(y))
	case OpDiv:
		in = b.of(t.args[0])
		in.low, in.high = in.low.Div(t.value.Num), in.high.Div(t.value.Num)
	}
	in = in.within(interval{hasLow: t.nonNegative}).within(b.stated[t.id])
	b.found[t.id] = in
	return in
}

// limitsOn lists some that involve an atom: those that were stated, and those that its kind implies.
func (b *bounds) limitsOn(atom *Term) []limit {
	if (atom.op == OpMin || atom.op == OpMax || atom.op == OpDiv) && !b.implied[atom.id] {
		sign := interval{hasLow: atom.op != OpMin, hasHigh: atom.op != OpMax}
		own := []limit{limitOf(Sub(atom, atom.args[0]), sign), limitOf(Sub(atom, atom.args[len(atom.args)-1]), sign)}
		if atom.op == OpDiv {
			sign.high = atom.value.Num.Sub(num.Int(1))
			own = []limit{limitOf(Sub(atom.args[0], Scale(atom.value.Num, atom)), sign)}
		}
		b.implied[atom.id], b.limits[atom.id] = true, append(own, b.limits[atom.id]...)
	}
	return b.limits[atom.id]
}

// closely gives an interval of a sum. That is any multiple of a limited sum plus
// the rest, so it tries each limit that cancels an atom, and up to depth in a row.
func (b *bounds) closely(parts []Part, depth int) interval {
	b.steps++
	in := exactly(num.Num{})
	for _, part := range parts {
		in = in.plus(b.of(part.Atom).times(part.Factor))
	}
	for i := 0; depth > 0 && i < min(len(parts), maxAtoms); i++ {
		for _, known := range b.limitsOn(parts[i].Atom) {
			if at := slices.IndexFunc(known.parts, func(p Part) bool { return p.Atom.Is(parts[i].Atom) }); at >= 0 {
				var room [2 * maxAtoms]Part
				multiple := parts[i].Factor.Quo(known.parts[at].Factor)
				in = in.within(known.times(multiple).plus(b.closely(less(room[:0], parts, multiple, known.parts), min(depth-1, maxAtoms/len(parts)))))
			}
		}
	}
	return in
}

// less appends the parts of a - multiple * b.
func less(rest, a []Part, multiple num.Num, b []Part) []Part {
	for len(b) > 0 {
		next := Part{b[0].Factor.Mul(multiple).Neg(), b[0].Atom}
		for ; len(a) > 0 && compare(a[0].Atom, next.Atom) < 0; a = a[1:] {
			rest = append(rest, a[0])
		}
		if len(a) > 0 && a[0].Atom.Is(next.Atom) {
			next.Factor, a = next.Factor.Add(a[0].Factor), a[1:]
		}
		if b = b[1:]; !next.Factor.Is(0) {
			rest = append(rest, next)
		}
	}
	return append(rest, a...)
}

func (b *bounds) around(t *Term, depth int) interval {
	near := func(t *Term) interval {
		constant, parts := t.Parts()
		return b.closely(parts, depth).plus(exactly(constant))
	}
	in := near(t).within(b.stated[t.id])
	if low := b.relax(t, false); !low.Is(t) {
		in = in.within(near(low).plus(interval{hasLow: true}))
	}
	if high := b.relax(t, true); !high.Is(t) {
		in = in.within(near(high).plus(interval{hasHigh: true}))
	}
	return in
}

// relax gives a number that is no less than t, or with up false no more, with the choices taken out.
// It makes a balance as low as any aliasing of accounts can.
func (b *bounds) relax(t *Term, up bool) *Term {
	done := b.relaxed[0]
	if up {
		done = b.relaxed[1]
	}
	if t.op != OpSum && t.op != OpSealed && t.op != OpIf || done[t.id] != nil {
		return cmp.Or(done[t.id], t)
	}
	result := t
	switch t.op {
	case OpSealed:
		result = b.relax(t.args[0], up)
	case OpSum:
		isNested := func(p Part) bool { return p.Atom.op == OpIf || p.Atom.op == OpSealed }
		if constant, parts := t.Parts(); slices.ContainsFunc(parts, isNested) {
			for i, part := range parts {
				parts[i].Atom = b.relax(part.Atom, up == (part.Factor.Sign() > 0))
			}
			result = Combine(constant, parts)
		}
	case OpIf:
		// The second branch, plus each part of the difference that goes the right way. That needs their signs.
		base := b.relax(t.args[2], up)
		constant, parts := Sub(b.relax(t.args[1], up), base).Parts()
		if !slices.ContainsFunc(parts, func(p Part) bool { return !b.of(p.Atom).isAtLeast(num.Num{}) }) {
			parts = slices.DeleteFunc(append(parts, Part{constant, One}), func(p Part) bool { return (p.Factor.Sign() > 0) != up })
			result = Combine(num.Num{}, append(parts, Part{num.Int(1), base}))
		}
	}
	if done[t.id] = result; len(result.args) > 32*maxAtoms {
		done[t.id] = t
	}
	return done[t.id]
}

// decide gives the value that the bounds leave a comparison, or else the term itself.
func (b *bounds) decide(t *Term) *Term {
	if t.op != OpAtMost && t.op != OpEqual {
		return t
	}
	in, meets := b.around(t.args[0], 1), interval{t.value.Num, t.value.Num, t.op == OpEqual, true}
	switch {
	case in.within(meets).isEmpty():
		return False
	case in.isAtMost(meets.high) && (!meets.hasLow || in.isAtLeast(meets.low)):
		return True
	}
	return t
}

// denies reports whether a comparison that was stated leaves its own left side no value.
func (b *bounds) denies(fact *Term) bool {
	const costly = 400
	atom, _ := literal(fact)
	if atom.op != OpAtMost && atom.op != OpEqual {
		return false
	}
	depth := 2
	if b.steps > costly {
		depth = 1
	}
	return b.around(atom.args[0], depth).isEmpty() || fact != atom && atom.op == OpEqual && b.decide(atom) == True
}

// settle gives a simpler term with the same value wherever the bounds hold.
func (b *bounds) settle(t *Term) *Term {
	switch t.op {
	case OpMin, OpMax:
		excess := b.around(Sub(t.args[0], t.args[1]), 1)
		if first := excess.isAtMost(num.Num{}); first || excess.isAtLeast(num.Num{}) {
			return If(Boolean(first == (t.op == OpMin)), t.args[0], t.args[1])
		}
	case OpSum:
		return gather(t)
	}
	return b.decide(t)
}
