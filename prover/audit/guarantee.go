package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/invariant"
	"github.com/numprove/numprove/script"
)

// candidate is a guarantee that is still to be proved.
type candidate struct {
	Guarantee
	// of is set for a sign, which is ">=" or "<=".
	of   *family
	sign string
	// asset is set for a sign in that alone, which only shows that a send is never funded.
	asset string
	// ofLeg is set for one about each balance of a family, and says it of a leg's.
	ofLeg func(*leg) *props.Expr
}

const (
	// maxWork bounds the candidates times the legs of all scripts, since each script must keep each.
	maxWork = 60_000
	// maxFamilies is the most for which there are any.
	maxFamilies = 500
)

// Candidates gives the invariants that a ledger's scripts seem to keep, under names that are not taken.
func Candidates(scripts []invariant.Script, taken func(name string) bool) []*props.Invariant {
	s := shapeOf(scripts, true)
	invariants, _ := s.checked(s.candidates(taken))
	return invariants
}

// Signs gives the formulas of those candidates that compare a balance with zero.
func Signs(scripts []invariant.Script) (formulas []*props.Expr) {
	s := shapeOf(scripts, true)
	s.listEndings()
	var signs []candidate
	for _, f := range s.families {
		signs = append(signs, s.signs(f)...)
	}
	invariants, _ := s.checked(signs)
	for _, each := range invariants {
		formulas = append(formulas, each.Before)
	}
	return formulas
}

// checked also says whether some were left out for the ledger's size.
func (s *shape) checked(candidates []candidate) (invariants []*props.Invariant, cut bool) {
	legs := len(s.all)
	for _, c := range candidates {
		if len(invariants)*legs > maxWork {
			return invariants, true
		} else if read := props.ReadInvariant(c.Name, c.Formula); read != nil {
			invariants = append(invariants, read)
		}
	}
	return invariants, false
}

func (s *shape) candidates(taken func(string) bool) (all []candidate) {
	if len(s.families) > maxFamilies {
		return nil
	}
	s.listEndings()
	var supports [][]int
	for ids := 1; slices.ContainsFunc(s.families, func(f *family) bool { return f.ids() >= ids }); ids++ {
		for _, weights := range s.forEachID(ids) {
			all = append(all, s.relation(weights, s.idNames(s.families[weights.support()[0]])))
			supports = append(supports, weights.support())
		}
	}
	for _, weights := range s.overTheBook() {
		if !slices.ContainsFunc(supports, func(other []int) bool { return slices.Equal(other, weights.support()) }) {
			all = append(all, s.relation(weights, nil))
		}
	}
	// Funds come from outside an open ledger, so a relation of what nothing funds says nothing there.
	all = slices.DeleteFunc(all, func(c candidate) bool {
		return !s.closed && slices.ContainsFunc(s.families, func(f *family) bool {
			return slices.Contains(c.Families, f.String()) && !f.isSelfContained()
		})
	})
	for _, f := range s.families {
		all = append(all, s.signs(f)...)
		// An equation that has the family says more, unless this is about each id.
		if c, ok := s.returns(f); ok && !slices.ContainsFunc(all, func(other candidate) bool {
			return other.of == nil && slices.Contains(other.Families, f.String()) &&
				(f.ids() == 0 || len(other.Families) == len(c.Families))
		}) {
			all = append(all, c)
		}
	}
	for i := range all {
		hasName := func(c candidate) bool { return c.Name == all[i].Name }
		for taken(all[i].Name) || slices.ContainsFunc(all[:i], hasName) {
			all[i].Name += "_too"
		}
	}
	return all
}

func (s *shape) signs(f *family) (all []candidate) {
	passes := f.has((*leg).isDestination) && (s.closed || f.isSelfContained()) && !f.has(func(l *leg) bool {
		passesOn := func(out *leg) bool { return out.isSource() && out.inflow() != nil && out.family == f }
		return l.isDestination() && !slices.ContainsFunc(l.send.in.legs, passesOn)
	})
	if (!f.has((*leg).overdraws) || passes) && (s.closed || !f.isDebt()) {
		all = append(all, s.sign(f, ">="))
	}
	mayOwe := f.has((*leg).overdraws) && (s.closed || !f.has((*leg).isBounded))
	if mayOwe || passes || s.closed && f.depth == unfundable {
		all = append(all, s.sign(f, "<="))
	}
	for _, l := range f.legs {
		if s.closed && s.lacksAsset(l) {
			all = append(all, s.signIn(f, "<=", l.send.asset))
		}
	}
	return all
}

// signIn is a sign in one literal asset.
func (s *shape) signIn(f *family, sign string, asset *props.Expr) candidate {
	c := s.sign(f, sign)
	inAny := c.ofLeg
	c.asset, c.Formula = asset.Name, fmt.Sprintf("forall a in %s: balance(a, %s) %s 0", f, asset.Name, sign)
	c.ofLeg = func(l *leg) *props.Expr {
		if !l.send.asset.Is(asset) {
			return nil
		}
		return inAny(l)
	}
	return c
}

// isSelfContained says that the scripts which touch a family need nothing from outside.
func (f *family) isSelfContained() bool {
	return !f.has(func(l *leg) bool { return l.send.in.depth == unfundable || l.send.in.Env.Computed != nil })
}

// returns says that the families which pay back an overdrawn one hold no more than has left it.
// That is why it stays below zero.
func (s *shape) returns(f *family) (c candidate, ok bool) {
	var payers []*family
	for _, l := range f.legs {
		for _, from := range l.send.sources {
			if l.isSource() || slices.Contains(payers, from.family) {
				continue
			} else if !from.isBounded() || from.isChosen() || from.family == f ||
				f.ids() > 0 && !slices.Equal(from.ids(), l.ids()) {
				return c, false
			}
			payers = append(payers, from.family)
		}
	}
	if payers == nil || !f.has((*leg).overdraws) {
		return c, false
	}
	ids := s.idNames(f)
	var terms, names []string
	for _, each := range append(payers, f) {
		term, name := each.spelled(ids)
		terms, names, c.Families = append(terms, term), append(names, name), append(c.Families, each.String())
	}
	binders, each := forEach(ids)
	last := len(payers)
	c.Name, c.Formula = s.short(f)+"_covers", binders+strings.Join(terms[:last], " + ")+" <= -"+terms[last]
	c.Says = fmt.Sprintf("%s, no more is held in %s than has left %s.", each, listed(names[:last]), names[last])
	return c, true
}

// spelled gives the balance of one account of the family, or with no ids that of all, and its name in a sentence.
func (f *family) spelled(ids []string) (term, name string) {
	if ids == nil {
		return f.total(), "`" + f.String() + "`"
	}
	return "balance(" + f.named(ids) + ", x)", "`" + f.named(ids) + "`"
}

// forEach starts a formula and a sentence about some ids and every asset.
func forEach(ids []string) (formula, sentence string) {
	if ids == nil {
		return "forall x in assets: ", "In every asset"
	}
	formula = "forall $" + strings.Join(ids, " in ids, $") + " in ids, x in assets: "
	return formula, "For each `$" + strings.Join(ids, "` and `$") + "`, in every asset"
}

// short names a family by the fewest of its last words that tell it from the others.
func (s *shape) short(f *family) string {
	count := 0
	isVague := func(ending string) bool { return len(ending) < 2 || ending == "main" || s.endings[ending] > 1 }
	for count < len(f.endings)-1 && isVague(f.endings[count]) {
		count++
	}
	if name := f.endings[count]; name != "" && name[0] > '9' {
		return name
	}
	return strings.TrimSuffix("accounts_"+f.endings[count], "_")
}

// listEndings gives each family its last word, its last two and so on, and counts the families that have each.
func (s *shape) listEndings() {
	s.endings = map[string]int{}
	for _, f := range s.families {
		f.endings = []string{""}
		for _, segment := range slices.Backward(f.segments) {
			if segment != "*" {
				words := append(script.WordsOf(segment), f.endings[len(f.endings)-1])
				ending := strings.TrimSuffix(strings.Join(words, "_"), "_")
				f.endings = append(f.endings, ending)
				s.endings[ending]++
			}
		}
	}
}

func (s *shape) sign(f *family, sign string) candidate {
	name := map[string]string{">=": "_not_negative", "<=": "_not_positive", "==": "_empty"}[sign]
	says := map[string]string{
		">=": "never goes below zero", "<=": "never goes above zero", "==": "is always empty between transactions",
	}[sign]
	formula, subject := fmt.Sprintf("forall a in %s, x in assets: balance(a, x) %s 0", f, sign), "Each `"+f.String()+"`"
	if f.ids() == 0 {
		formula, subject = fmt.Sprintf("forall x in assets: balance(%s, x) %s 0", f, sign), "`"+f.String()+"`"
	}
	return candidate{
		Guarantee: Guarantee{s.short(f) + name, formula, subject + " " + says + ".", []string{f.String()}},
		of:        f,
		sign:      sign,
		ofLeg:     func(l *leg) *props.Expr { return props.Op(sign).Of(l.atom(props.Before), zero) },
	}
}

// idNames takes them from the first script that has them, where they differ.
func (s *shape) idNames(f *family) []string {
	ids := f.legs[0].ids()
	for i := range ids {
		for slices.Contains(ids[:i], ids[i]) {
			ids[i] += "_too"
		}
	}
	return ids
}

// relation says that a weighted sum is zero, for each value of some ids or else over whole families.
// Where money comes from goes on the right.
func (s *shape) relation(weights vector, ids []string) candidate {
	var c candidate
	var terms, names [2][]string
	var firsts [2]*family
	// A family that lies within another is counted with it.
	support := slices.DeleteFunc(weights.support(), func(at int) bool {
		return ids == nil && slices.ContainsFunc(weights.support(), func(other int) bool {
			both := s.families[at].meet(s.families[other])
			return other != at && both != nil && both.String() == s.families[at].String()
		})
	})
	isOrigin := func(at int) bool {
		return s.families[at].has((*leg).overdraws) && !s.families[at].has((*leg).isBounded)
	}
	first := support[max(0, slices.IndexFunc(support, func(at int) bool { return !isOrigin(at) }))]
	if weights[first].Sign() < 0 {
		weights = vector{}.plus(minusOne, weights)
	}
	opposite := !slices.ContainsFunc(support, func(at int) bool { return weights[at].Sign() < 0 })
	split := opposite && slices.ContainsFunc(support, func(at int) bool { return !isOrigin(at) })
	for i, at := range support {
		f, side, factor := s.families[at], 0, ""
		if weights[at].Sign() < 0 || split && isOrigin(at) {
			side = 1
		}
		if !weights[at].Abs().Is(1) {
			factor = weights[at].Abs().String() + " * "
		}
		term, name := f.spelled(ids)
		term = factor + term
		// An account of two families counts once.
		for _, earlier := range support[:i] {
			if both := f.meet(s.families[earlier]); both != nil && ids == nil {
				term += " - " + factor + both.total()
			}
		}
		if firsts[side] == nil {
			firsts[side] = f
		}
		terms[side], names[side] = append(terms[side], term), append(names[side], factor+name)
		c.Families = append(c.Families, f.String())
	}
	binders, each := forEach(ids)
	left, right := strings.Join(terms[0], " + "), strings.Join(terms[1], " + ")
	switch {
	case right == "":
		right, c.Name = "0", s.short(firsts[0])+"_nets_to_zero"
		c.Says = fmt.Sprintf("%s, %s add up to zero.", each, listed(names[0]))
	case opposite:
		if strings.Contains(right, " + ") || strings.Contains(right, " - ") {
			right = "(" + right + ")"
		}
		right, c.Name = "-"+right, s.short(firsts[1])+"_mirrored"
		c.Says = fmt.Sprintf("%s, what has left %s is exactly what is held in %s.",
			each, listed(names[1]), listed(names[0]))
	default:
		c.Name = s.short(firsts[0]) + "_equals_" + s.short(firsts[1])
		c.Says = fmt.Sprintf("%s, the total of %s equals that of %s.", each, listed(names[0]), listed(names[1]))
	}
	c.Formula = binders + left + " == " + right
	return c
}

func listed(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// worded makes one guarantee of two signs of a family, unless it is empty only because nothing reaches it.
func (s *shape) worded(proved []candidate) (guarantees []Guarantee) {
	proved = slices.DeleteFunc(proved, func(c candidate) bool { return c.asset != "" })
	for i, c := range proved {
		twin := slices.IndexFunc(proved, func(other candidate) bool {
			return c.of != nil && other.of == c.of && other.sign != c.sign
		})
		switch {
		case twin < 0, twin > i && s.closed && c.of.depth == unfundable:
			guarantees = append(guarantees, c.Guarantee)
		case twin > i:
			zero := s.sign(c.of, "==").Guarantee
			zero.Name = strings.Replace(c.Name, "_not_negative", "_empty", 1)
			guarantees = append(guarantees, zero)
		}
	}
	return guarantees
}
