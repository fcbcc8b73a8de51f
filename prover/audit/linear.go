package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
)

// vector gives some families a weight, by their places. It holds no zeros.
type vector map[int]num.Num

// plus gives v + factor * other.
func (v vector) plus(factor num.Num, other vector) vector {
	sum := vector{}
	maps.Copy(sum, v)
	for at, weight := range other {
		if sum[at] = sum[at].Add(factor.Mul(weight)); sum[at].Sign() == 0 {
			delete(sum, at)
		}
	}
	return sum
}

func (v vector) support() []int { return slices.Sorted(maps.Keys(v)) }

var one, minusOne = num.Int(1), num.Int(-1)

// equations says what it takes for a script to keep a weighted sum of the legs that count. The others weigh 0.
func (s *shape) equations(t *template, counts func(*leg) bool) (equations []vector) {
	weight := func(l *leg) vector {
		if !counts(l) {
			return nil
		}
		return vector{slices.Index(s.families, l.family): one}
	}
	// Sends of one amount may cancel.
	byAmount := map[string]vector{}
	for _, each := range t.sends {
		if each.sources == nil || each.destinations == nil {
			continue
		}
		// An amount may be split in any way, so the legs on one side weigh alike.
		for _, side := range [][]*leg{each.sources, each.destinations} {
			for _, l := range side[1:] {
				equations = append(equations, weight(l).plus(minusOne, weight(side[0])))
			}
		}
		change := weight(each.destinations[0]).plus(minusOne, weight(each.sources[0]))
		if each.amount == nil || each.keeps {
			equations = append(equations, change)
			continue
		}
		var add func(amount script.Expr, sign num.Num)
		add = func(amount script.Expr, sign num.Num) {
			if sum, ok := amount.(*script.Binary); ok {
				add(sum.Left, sign)
				add(sum.Right, map[byte]num.Num{'+': sign, '-': sign.Neg()}[sum.Operator])
			} else {
				byAmount[amount.Where().Text()] = byAmount[amount.Where().Text()].plus(sign, change)
			}
		}
		add(each.Sent.Value, one)
	}
	for _, amount := range slices.Sorted(maps.Keys(byAmount)) {
		equations = append(equations, byAmount[amount])
	}
	return equations
}

// basis gives weights for some families that meet the equations, each with as few families as it can find.
func basis(equations []vector, families []int) (solutions []vector) {
	// Each row gives its pivot in terms of families that are no pivots.
	rows := map[int]vector{}
	for _, row := range equations {
		for _, at := range row.support() {
			row = row.plus(row[at].Neg(), rows[at])
		}
		if len(row) == 0 {
			continue
		}
		pivot := slices.Max(row.support())
		row = vector{}.plus(one.Quo(row[pivot]), row)
		for at, other := range rows {
			if weight, has := other[pivot]; has {
				rows[at] = other.plus(weight.Neg(), row)
			}
		}
		rows[pivot] = row
	}
	for _, free := range families {
		solution := vector{free: one}
		for pivot, row := range rows {
			if weight, has := row[free]; has {
				solution[pivot] = weight.Neg()
			}
		}
		if rows[free] == nil {
			solutions = append(solutions, solution)
		}
	}
	for shrunk := true; shrunk; {
		shrunk = false
		for i := range solutions {
			for j, other := range solutions {
				for _, at := range other.support() {
					if weight, has := solutions[i][at]; has && i != j {
						if less := solutions[i].plus(weight.Quo(other[at]).Neg(), other); len(less) < len(solutions[i]) {
							solutions[i], shrunk = less, true
						}
					}
				}
			}
		}
	}
	// A family that alone is kept is always zero, which its signs say.
	return slices.DeleteFunc(solutions, func(v vector) bool {
		return len(v) < 2 || slices.ContainsFunc(v.support(), func(at int) bool { return !v[at].IsInt() })
	})
}

// overTheBook gives the sums over whole families that every script keeps. An account that a caller chooses can be in any.
func (s *shape) overTheBook() []vector {
	if slices.ContainsFunc(s.all, (*leg).isChosen) {
		return nil
	}
	var equations []vector
	var all []int
	for _, t := range s.templates {
		equations = append(equations, s.equations(t, func(*leg) bool { return true })...)
	}
	for i, f := range s.families {
		all = append(all, i)
		for j, other := range s.families[:i] {
			if f.meet(other) != nil {
				equations = append(equations, vector{i: one, j: minusOne})
			}
		}
	}
	return basis(equations, all)
}

// forEachID gives the sums that every script keeps among the accounts that have the same ids, and so many of them.
func (s *shape) forEachID(ids int) []vector {
	var equations []vector
	var families []int
	for i, f := range s.families {
		if f.ids() == ids {
			families = append(families, i)
		}
	}
	for _, t := range s.templates {
		seen := map[string]bool{}
		for _, l := range t.legs {
			if l.isChosen() {
				return nil
			} else if key := strings.Join(l.ids(), " "); l.family.ids() == ids && !seen[key] {
				seen[key] = true
				equations = append(equations, s.equations(t, func(other *leg) bool { return !other.isChosen() && slices.Equal(other.ids(), l.ids()) })...)
			}
		}
	}
	return basis(equations, families)
}

func (f *family) ids() int { return strings.Count(f.String(), "*") }

// named spells the family with variables for its ids.
func (f *family) named(ids []string) string {
	name := f.String()
	for _, id := range ids {
		name = strings.Replace(name, "*", "$"+id, 1)
	}
	return name
}

// total spells the balance of all the family in the asset x.
func (f *family) total() string {
	if f.ids() == 0 {
		return "balance(" + f.String() + ", x)"
	}
	return string(props.Sum) + "(a in " + f.String() + ": balance(a, x))"
}
