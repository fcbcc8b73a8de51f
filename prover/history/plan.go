package history

import (
	"cmp"
	"slices"

	"github.com/numprove/numprove/props"
)

// maxCalls is the most that a history has.
const maxCalls = 16

const (
	// maxBearing is the most scripts that a search looks at, the nearest first.
	maxBearing = 256
	// maxChanges is how many ways to change what the last call finds get plans of their own.
	maxChanges = 12
	// maxRepeated is how many plans are tried again with a call repeated.
	maxRepeated = 4
	// maxLoose and maxPorts bound a plan of repeats or rounds that the solver is asked about. Its work grows fast.
	maxLoose, maxPorts = 10, 60
	// maxRepeatedPorts is lower, since the repeats of one script all meet in the same accounts.
	maxRepeatedPorts = 24
)

// plan is some calls in order, whose values are still to be chosen. Any but the last may be left out.
type plan struct {
	steps []*step
	// isGuess marks one that the solver is not asked about, since another includes it or since it is too long.
	isGuess bool
}

// step is a call in a plan, with what it is there for.
type step struct {
	script int
	links  []link
}

// link says that a port of a step is to change what a port of a later step finds.
type link struct {
	own, theirs *port
	later       *step
}

// planner proposes plans from how the scripts are written. It goes by names where all else is equal,
// and looks only at the scripts that bear on the last one.
type planner struct {
	*Ledger
	question Question
	last     *step
	// outline is that of the last call, and watched are the ports at which it or the goal depends on the ledger.
	outline *outline
	watched []*port
	// cone has the scripts that bear on it, the nearest first, and costs says how many calls each takes to fund.
	cone  []int
	costs map[int]int
}

func (l *Ledger) newPlanner(q Question) *planner {
	p := &planner{Ledger: l, question: q, last: &step{script: q.Script}}
	p.outline = l.outlines()[q.Script].given(q.Likely)
	for _, formula := range q.Goal(l.Alone(q.Script)).Formulas() {
		props.Walk(formula, func(e *props.Expr) bool {
			if (e.Op == props.Before || e.Op == props.After) && len(e.Args) == 2 && e.Args[0].Kind != props.Bound {
				read := &port{script: q.Script, role: readsFunds, account: unscoped(e.Args[0]), asset: e.Args[1]}
				p.watched = append(p.watched, read)
			}
			return true
		})
	}
	for _, each := range p.outline.ports {
		if each.depends() || !q.Ordinary {
			p.watched = append(p.watched, each)
		}
	}
	p.findCone()
	p.findCosts()
	return p
}

func (p *planner) findCone() {
	p.costs = map[int]int{}
	add := func(script int) {
		if !p.isInCone(script) && len(p.cone) < maxBearing && !slices.Contains(p.question.Without, script) {
			p.cone, p.costs[script] = append(p.cone, script), unfunded
		}
	}
	for _, each := range p.watched {
		for _, other := range p.bearingOn(each) {
			add(other.script)
		}
	}
	for i := 0; i < len(p.cone) && len(p.cone) < maxBearing; i++ {
		for _, each := range p.outlines()[p.cone[i]].ports {
			if each.depends() {
				for _, other := range p.bearingOn(each) {
					add(other.script)
				}
			}
		}
	}
	if !p.question.Ordinary {
		// An id with a `:` in it can reach an account of any shape, and the goal can read any.
		for _, script := range p.byName() {
			add(script)
		}
	}
}

// The cost of a need that nothing meets, and of a script that has not been looked at.
const unmet, unfunded = 100, 1 << 20

func (p *planner) findCosts() {
	for changed := true; changed; {
		changed = false
		for _, script := range slices.Backward(p.cone) {
			cost := 1
			for _, need := range p.outlines()[script].needs {
				if supply, _ := p.cheapest(need, nil); supply != nil {
					cost += min(p.costs[supply.script], unmet)
				} else if need[0].role == draws {
					cost += unmet
				}
			}
			if cost < p.costs[script] {
				p.costs[script], changed = cost, true
			}
		}
	}
}

// byCost puts first the script that takes the fewest calls, and then the smaller.
func (p *planner) byCost(a, b int) int {
	return cmp.Or(
		cmp.Compare(p.costs[a], p.costs[b]),
		cmp.Compare(len(p.outlines()[a].ports), len(p.outlines()[b].ports)),
		cmp.Compare(p.scripts[a].Name, p.scripts[b].Name),
	)
}

// byLikelihood puts last a link that is far-fetched, and otherwise goes by cost.
func (p *planner) byLikelihood(a, b link) int {
	switch {
	case a.isFarFetched() == b.isFarFetched():
		return p.byCost(a.own.script, b.own.script)
	case a.isFarFetched():
		return 1
	}
	return -1
}

func (l link) isFarFetched() bool { return l.own.isFarFetched(l.theirs) }

func (p *planner) isInCone(script int) bool {
	_, known := p.costs[script]
	return known
}

// cheapest gives a port that meets a need and the port that it supplies, or nil. It leaves out some scripts.
func (p *planner) cheapest(need []*port, without []int) (supply, supplied *port) {
	for _, each := range need {
		for _, other := range p.bearingOn(each) {
			if !p.isInCone(other.script) || !other.supplies(each) || slices.Contains(without, other.script) {
				continue
			}
			if supply == nil ||
				p.byLikelihood(link{own: other, theirs: each}, link{own: supply, theirs: supplied}) < 0 {
				supply, supplied = other, each
			}
		}
	}
	return supply, supplied
}

// supplying gives the steps that meet the needs of one, in order. Those of some scripts wait for it.
func (p *planner) supplying(s *step, waiting []int) (steps []*step) {
	needs := p.outlines()[s.script].needs
	if s == p.last {
		needs = p.outline.needs
	}
	waiting = append(slices.Clip(waiting), s.script)
	suppliers := map[int]*step{}
	for _, need := range needs {
		supply, supplied := p.cheapest(need, waiting)
		if supply == nil || len(steps)+len(waiting) >= maxCalls {
			continue
		}
		supplier := suppliers[supply.script]
		if supplier == nil {
			supplier = &step{script: supply.script}
			suppliers[supply.script] = supplier
			if len(waiting) < maxCalls/2 && p.costs[supply.script] < maxCalls*unmet {
				steps = append(steps, p.supplying(supplier, waiting)...)
			}
			steps = append(steps, supplier)
		}
		supplier.links = append(supplier.links, link{supply, supplied, s})
	}
	return steps
}

// changes gives a step for each way in which a script can change what the last call finds, the cheapest first.
func (p *planner) changes() (steps []*step) {
	for _, theirs := range p.watched {
		for _, own := range p.bearingOn(theirs) {
			isListed := slices.ContainsFunc(steps, func(s *step) bool {
				return s.links[0].own == own && isSame(s.links[0].theirs.account, theirs.account)
			})
			if p.isInCone(own.script) && !isListed {
				steps = append(steps, &step{own.script, []link{{own, theirs, p.last}}})
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b *step) int { return p.byLikelihood(a.links[0], b.links[0]) })
	return steps[:min(len(steps), maxChanges)]
}

func isSame(a, b *props.Expr) bool { return a == b || a != nil && b != nil && a.Is(b) }

// plans gives them in the order in which they are tried: the last call with what funds it, then with one
// change to what it finds, then after all the scripts that bear on it, and last with calls repeated.
func (p *planner) plans(yield func(plan) bool) {
	goesOn := true
	offer := func(isGuess bool, before ...[]*step) {
		if steps := append(slices.Concat(before...), p.last); goesOn && len(steps) <= maxCalls {
			goesOn = yield(plan{steps, isGuess})
		}
	}
	funding := p.supplying(p.last, nil)
	// An ordinary call is plainest with the funds that it moves. Any other is plainest in the shortest history.
	if funding != nil && !p.question.Ordinary {
		offer(false)
	}
	offer(false, funding)
	if funding != nil && p.question.Ordinary {
		offer(false)
	}
	if !goesOn {
		return
	}
	aimed := [][]*step{funding}
	for _, change := range p.changes() {
		changing := append(p.supplying(change, nil), change)
		aimed = append(aimed, slices.Concat(funding, changing))
		if offer(false, funding, changing); funding != nil {
			offer(false, changing)
		}
	}
	offer(false, p.rounds(1))
	repeated := 0
	for _, before := range aimed {
		for at, s := range append(slices.Clip(before), p.last) {
			if repeated == maxRepeated || !p.isWorthRepeating(s, before) {
				continue
			}
			repeated++
			// The solver gets one question, about as many repeats as it can take.
			asked := min(maxLoose-len(before)-1, maxRepeatedPorts/max(1, len(p.outlines()[s.script].ports)))
			for more := 1; len(before)+more < maxCalls; more++ {
				offer(more != asked, before[:at], slices.Repeat([]*step{s}, more), before[at:])
			}
		}
	}
	for count := 2; count < maxLoose/2; count++ {
		offer(false, p.rounds(count))
	}
}

// isWorthRepeating is false where the last call would only be repeated with nothing else to change what it finds.
func (p *planner) isWorthRepeating(s *step, before []*step) bool {
	isOther := func(other *step) bool { return other.script != p.last.script }
	isAlone := len(before) > 0 && !slices.ContainsFunc(before, isOther)
	return p.isInCone(s.script) && p.outlines()[s.script].isRigid && !isAlone
}

// rounds calls the nearest scripts some number of times over, the cheapest first.
func (p *planner) rounds(count int) (steps []*step) {
	var scripts []int
	ports := 0
	for _, script := range p.cone {
		ports += len(p.outlines()[script].ports)
		if count*(len(scripts)+1) >= maxLoose || count*ports > maxPorts {
			break
		}
		scripts = append(scripts, script)
	}
	slices.SortFunc(scripts, p.byCost)
	for _, script := range slices.Repeat(scripts, count) {
		steps = append(steps, &step{script: script})
	}
	return steps
}
