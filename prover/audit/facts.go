package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script"
)

// facts is what was proved of the balances after any history, by the name of the family. It rules suspicions out.
type facts map[string]*familyFacts

type familyFacts struct {
	// each has those about each balance, as formulas on a leg of the family. One gives nil where it says nothing.
	each []func(*leg) *props.Expr
	// relations are guarantees that also speak of other families.
	relations []*props.Expr
}

func (known facts) of(family string) *familyFacts {
	if known[family] == nil {
		known[family] = &familyFacts{}
	}
	return known[family]
}

// learn takes a candidate that was proved.
func (known facts) learn(c candidate, proved *props.Invariant) {
	for _, family := range c.Families {
		if own := known.of(family); c.ofLeg != nil {
			own.each = append(own.each, c.ofLeg)
		} else {
			own.relations = append(own.relations, proved.Before)
		}
	}
}

// about gives those about the balance of a leg that has a name.
func (known facts) about(l *leg) (formulas []*props.Expr) {
	if l.isChosen() || known[l.family.String()] == nil {
		return nil
	}
	for _, fact := range known[l.family.String()].each {
		if formula := fact(l); formula != nil {
			formulas = append(formulas, formula)
		}
	}
	return formulas
}

// relations gives those of a script's families.
func (known facts) relations(t *template) (formulas []*props.Expr) {
	for _, l := range t.legs {
		if !l.isChosen() && known[l.family.String()] != nil {
			formulas = append(formulas, known[l.family.String()].relations...)
		}
	}
	return props.Unique(formulas)
}

// parts groups the scripts so that, with plain ids, no two groups have an account in common but @world.
func (s *shape) parts(scripts []invariant.Script) (parts [][]invariant.Script) {
	if slices.ContainsFunc(s.all, (*leg).isChosen) {
		return [][]invariant.Script{scripts}
	}
	seenScripts, seenFamilies := map[*template]bool{}, map[*family]bool{}
	for _, first := range s.templates {
		if seenScripts[first] {
			continue
		}
		seenScripts[first] = true
		var part []invariant.Script
		for waiting := []*template{first}; len(waiting) > 0; waiting = waiting[1:] {
			part = append(part, scripts[waiting[0].index])
			for _, l := range waiting[0].legs {
				if seenFamilies[l.family] || l.family.isWorld() {
					continue
				}
				seenFamilies[l.family] = true
				for _, other := range l.family.touching() {
					if t := other.send.in; !seenScripts[t] {
						seenScripts[t], waiting = true, append(waiting, t)
					}
				}
			}
		}
		parts = append(parts, part)
	}
	return parts
}

func (f *family) isWorld() bool { return f.String() == props.World.String() }

// touching lists the legs that can be about an account of the family, but for those that a variable names whole.
func (f *family) touching() (legs []*leg) {
	for _, other := range f.overlapping {
		legs = append(legs, other.legs...)
	}
	return legs
}

// anyAsset stands for them all in a set of assets.
const anyAsset = "*"

// assetsHeld follows the assets from where they need no funds, and gives those that each family can hold.
func (s *shape) assetsHeld() map[*family]map[string]bool {
	held := map[*family]map[string]bool{}
	for _, f := range s.families {
		held[f] = map[string]bool{}
	}
	for changed := true; changed; {
		changed = false
		for _, f := range s.families {
			count := len(held[f])
			for _, l := range f.touching() {
				if !l.isBounded() || l.from.Swap != nil {
					maps.Copy(held[f], l.send.assetsMoved(held))
				}
			}
			changed = changed || len(held[f]) > count
		}
	}
	return held
}

func (s *send) assetsMoved(held map[*family]map[string]bool) map[string]bool {
	moved := map[string]bool{}
	for _, from := range s.sources {
		switch {
		case from.from.Swap != nil:
			return map[string]bool{anyAsset: true}
		case s.asset != nil && s.asset.Kind == props.AssetName:
			moved[s.asset.Name] = true
		case from.isBounded() && !from.isChosen():
			maps.Copy(moved, held[from.family])
		default:
			moved[anyAsset] = true
		}
	}
	return moved
}

// onlyAssets says of a family that it holds none but a few assets, where a script lets its caller name another.
func (s *shape) onlyAssets() (all []candidate) {
	if slices.ContainsFunc(s.all, func(l *leg) bool { return l.isChosen() && !l.isBounded() }) {
		return nil
	}
	isOpen := func(l *leg) bool { return l.send.asset != nil && l.send.asset.Kind != props.AssetName }
	held := s.assetsHeld()
	var isUseful bool
	for _, f := range s.families {
		assets := slices.Sorted(maps.Keys(held[f]))
		if assets == nil || held[f][anyAsset] {
			continue
		}
		isUseful = isUseful || f.has(isOpen)
		c := candidate{Guarantee: Guarantee{Families: []string{f.String()}}}
		isHeld := "x == " + strings.Join(assets, " or x == ")
		c.Formula = fmt.Sprintf("forall a in %s, x in assets: %s or balance(a, x) == 0", f, isHeld)
		c.ofLeg = func(l *leg) *props.Expr {
			if !isOpen(l) {
				return nil
			}
			ways := []*props.Expr{props.Equal.Of(l.atom(props.Before), zero)}
			for _, asset := range assets {
				ways = append(ways, props.Equal.Of(l.send.asset, props.AssetNamed(asset)))
			}
			return props.Or.Chain(ways)
		}
		all = append(all, c)
	}
	if !isUseful {
		return nil
	}
	return all
}

// empties says of each family that is never overdrawn that no money stays in it, at all or in some asset.
func (s *shape) empties() (all []candidate) {
	for _, f := range s.families {
		if f.has((*leg).overdraws) {
			continue
		}
		var assets []*props.Expr
		for _, l := range f.legs {
			if l.isNamed() && l.send.asset.Kind == props.AssetName {
				assets = append(assets, l.send.asset)
			}
		}
		all = append(all, s.sign(f, "=="))
		for _, asset := range props.Unique(assets) {
			all = append(all, s.signIn(f, "==", asset))
		}
	}
	return all
}

// multiples says of a family that only fixed amounts enter and leave that it holds a multiple of them all.
func (s *shape) multiples() (all []candidate) {
	for _, f := range s.families {
		unit := f.unit()
		if unit.Cmp(one) <= 0 || !f.has((*leg).isSource) || !f.has((*leg).isDestination) {
			continue
		}
		c := candidate{Guarantee: Guarantee{Families: []string{f.String()}}}
		c.Formula = fmt.Sprintf("forall a in %s, x in assets: balance(a, x) %% %s == 0", f, unit)
		c.ofLeg = func(l *leg) *props.Expr {
			return props.Equal.Of(props.Remainder.Of(l.atom(props.Before), props.Integer(unit.BigInt())), zero)
		}
		all = append(all, c)
	}
	return all
}

// unit divides every change to the family's balances. It is 1 unless each is a fixed amount, or a sweep.
func (f *family) unit() (unit num.Num) {
	for _, l := range f.touching() {
		monetary, _ := l.send.Sent.Value.(*script.Monetary)
		switch {
		case l.send.Sent.All && l.isBounded() && l.limit == nil && len(l.send.sources) == 1:
		case monetary == nil || len(l.send.sources)+len(l.send.destinations) != 2 || l.send.keeps:
			return one
		default:
			amount, isFixed := monetary.Amount.(*script.Number)
			if !isFixed {
				return one
			}
			unit = num.GCD(unit, num.FromInt(amount.Value))
		}
	}
	return unit
}
