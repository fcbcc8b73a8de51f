package search

import (
	"context"
	"iter"
	"math/rand/v2"
	"slices"
	"sync"
	"weak"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/kernel/term"
	"github.com/numprove/numprove/script"
)

// SampleCount is how many seeded runs every verdict is held against.
const SampleCount = 64

// The places of the plain samples that have no balances, and enough for every statement.
const (
	Unfunded = 1
	Funded   = 3
)

var pastInt64 = num.PowerOfTen(20).Add(num.Int(7))

// sampler draws a session's seeded runs in order, as they are asked for.
type sampler struct {
	mu     sync.Mutex
	of     *Session
	drawer *drawer
	trials []*Trial
}

// holding has the samplers that keep their runs, oldest first. Those of a large ledger would fill the memory.
var holding = make(chan weak.Pointer[sampler], 48)

// hold makes room among them. A sampler that lost its runs draws the same again.
func (p *sampler) hold() {
	for {
		select {
		case holding <- weak.Make(p):
			return
		default:
		}
		select {
		case oldest := <-holding:
			if other := oldest.Value(); other != nil {
				other.mu.Lock()
				other.drawer, other.trials = nil, nil
				other.mu.Unlock()
			}
		default:
		}
	}
}

// Sample gives one of the seeded runs, which go from the plainest to the wildest. Not all meet the assumptions.
func (s *Session) Sample(index int) *Trial {
	p, fresh := s.sampler, false
	defer func() {
		if fresh {
			p.hold()
		}
	}()
	p.mu.Lock()
	defer p.mu.Unlock()
	if fresh = p.drawer == nil; fresh {
		p.drawer = p.of.newDrawer()
	}
	for d := p.drawer; len(p.trials) <= index; {
		d.prepare(len(p.trials))
		input := p.of.inputOf(&term.Model{}, d.draw)
		d.addOtherScales(&input)
		p.trials = append(p.trials, p.of.Confirm(p.of.Run(input)))
	}
	return p.trials[index]
}

// Samples gives them all, unless ctx ends.
func (s *Session) Samples(ctx context.Context) iter.Seq[*Trial] {
	return func(yield func(*Trial) bool) {
		for i := 0; i < SampleCount && (i > 0 || s.Ready(ctx)) && ctx.Err() == nil && yield(s.Sample(i)); i++ {
		}
	}
}

// FirstSample gives the first that passes a test, or nil.
func (s *Session) FirstSample(ctx context.Context, test func(*Trial) bool) *Trial {
	for trial := range s.Samples(ctx) {
		if test(trial) {
			return trial
		}
	}
	return nil
}

// largeRuns gives plain runs whose amounts and balances pass every constant in
// some formulas. They break bounds on scripts too long for a solver to search.
func (s *Session) largeRuns(formulas []*props.Expr) iter.Seq[*Trial] {
	digits := 0
	for _, formula := range formulas {
		props.Walk(formula, func(e *props.Expr) bool {
			if e.Kind == props.Number {
				digits = max(digits, len(e.Value.Num().String()))
			}
			return true
		})
	}
	return func(yield func(*Trial) bool) {
		d := s.newDrawer()
		for _, exponent := range []int{digits, digits + 3} {
			amount := num.PowerOfTen(exponent)
			balance := amount.Mul(d.plenty)
			d.amount, d.balance = &amount, &balance
			if digits > 2 && !yield(s.Run(s.inputOf(&term.Model{}, d.draw))) {
				return
			}
		}
	}
}

// drawer makes up the parts of an input as they are asked for.
type drawer struct {
	*Session
	random *rand.Rand
	// amounts are round ones, and those next to the script's own.
	amounts []num.Num
	// plenty funds every statement.
	plenty    num.Num
	names     []string
	suggested map[term.ID][]string

	// oddness is the chance that a part is unusual. A fixed amount or balance overrides chance.
	oddness         float64
	amount, balance *num.Num
	drawn           []string
	runtime         props.Runtime
	runtimes        []props.Runtime
}

func (s *Session) newDrawer() *drawer {
	d := &drawer{Session: s, random: rand.New(rand.NewPCG(1, 2)), names: []string{"world"}, suggested: map[term.ID][]string{}}
	d.runtime, d.runtimes = s.Usual(), s.Runtimes()
	for _, n := range []int64{0, 1, 2, 7, 10, 33, 50, 99, 100, 101, 250, 1000, 10_000} {
		d.amounts = append(d.amounts, num.Int(n))
	}
	greatest := num.Int(10_000)
	note := func(node script.Node) bool {
		if literal, ok := node.(*script.Number); ok {
			n := num.FromInt(literal.Value)
			greatest = num.Max(greatest, n)
			if len(d.amounts) < 40 && n.Sign() > 0 {
				d.amounts = append(d.amounts, n, n.Add(num.Int(1)), n.Sub(num.Int(1)))
			}
		}
		return true
	}
	for _, each := range s.Programs {
		each.Script.Inspect(note)
	}
	d.plenty = num.PowerOfTen(len(greatest.Mul(num.Int(int64(max(1, len(s.Statements()))))).String()))
	for _, account := range s.Spec.Accounts {
		if account.Kind == props.AccountName && !account.HasVariable() {
			d.names = append(d.names, account.String()[1:])
		}
	}
	return d
}

// prepare sets the mood of one sample.
func (d *drawer) prepare(index int) {
	hundred, thousand, nothing := num.Int(100), num.Int(1000), num.Num{}
	d.drawn, d.oddness, d.amount, d.balance = nil, 0, nil, nil
	switch plain := [][2]*num.Num{{&hundred, &hundred}, Unfunded: {&hundred, &nothing}, {&thousand, &thousand}, Funded: {&hundred, &d.plenty}}; {
	case index < len(plain):
		d.amount, d.balance = plain[index][0], plain[index][1]
	case index%2 == 0:
		d.balance = &d.plenty
	}
	if index > Funded && len(d.runtimes) > 0 {
		d.runtime = d.runtimes[index/2%len(d.runtimes)]
	}
	if index >= SampleCount/2 {
		d.oddness = 0.1 + 0.3*float64(index-SampleCount/2)/(SampleCount/2)
	}
}

// plain fills in what a solver's model leaves open.
func (s *Session) plain() term.Inputs {
	d := s.newDrawer()
	d.prepare(Unfunded)
	return d.draw
}

func (d *drawer) odd() bool { return d.oddness > 0 && d.random.Float64() < d.oddness }

func pick[T any](d *drawer, choices ...T) T { return choices[d.random.IntN(len(choices))] }

func (d *drawer) draw(unknown *term.Term, args []term.Value) term.Value {
	switch role, name := model.RoleOf(unknown); {
	case role == model.Balance:
		if !lang.Accounts().Has(args[0].Text) || !lang.Scopes().Has(args[1].Text) ||
			!lang.Assets().Has(args[2].Text) || !lang.Colors().Has(args[3].Text) {
			return term.Value{}
		}
		return term.Value{Num: d.number(d.balance)}
	case role == model.OfRuntime:
		return term.Truth(name == string(d.runtime))
	case role == model.HasMeta, role == model.Used:
		return term.Truth(!d.odd())
	case role == model.Meta:
		return term.Value{Text: d.metadata(unknown)}
	case role != model.OfVariable:
		return term.Value{}
	case unknown.Language() == lang.Colors():
		if d.TakesColors(d.runtime) && d.odd() && d.odd() {
			return term.Value{Text: "RED"}
		}
		return term.Value{}
	case unknown.Sort() == term.Text:
		return term.Value{Text: d.name(unknown)}
	case unknown.Sort() == term.Real:
		return term.Value{Num: d.portion()}
	}
	for _, choice := range d.Spec.Choices {
		if input := (props.Input{Name: unknown.Name()[1:], Type: props.Int}); input == choice.Length {
			return term.Value{Num: num.Int(int64(1 + d.random.IntN(len(choice.Turns))))}
		} else if slices.Contains(choice.Turns, input) {
			return term.Value{Num: num.Int(int64(d.random.IntN(choice.Scripts)))}
		}
	}
	return term.Value{Num: d.number(d.amount)}
}

func (d *drawer) number(fixed *num.Num) num.Num {
	switch {
	case d.odd():
		return pick(d, num.Int(-1), num.Int(-100), pick(d, d.amounts...).Neg(), num.Num{}, pastInt64)
	case fixed != nil:
		return *fixed
	}
	return pick(d, d.amounts...)
}

func (d *drawer) portion() num.Num {
	thousandths := int64(100)
	if d.amount == nil {
		thousandths = pick[int64](d, 0, 10, 25, 30, 100, 100, 250, 500, 1000)
	}
	if d.odd() {
		return num.Int(1).Quo(num.Int(3))
	}
	return num.Int(thousandths).Quo(num.Int(1000))
}

func (d *drawer) name(unknown *term.Term) string {
	if d.suggested[unknown.ID()] == nil {
		d.suggested[unknown.ID()] = d.suggest(unknown)
	}
	choices := d.suggested[unknown.ID()]
	name := choices[0]
	if d.odd() {
		other := pick(d, slices.Concat(d.drawn, d.drawn, d.names[:min(6, len(d.names))], choices[1:min(3, len(choices))],
			[]string{name + ":x", "", "RED"})...)
		if unknown.Language().Has(other) {
			name = other
		}
	}
	d.drawn = append(d.drawn, name)
	return name
}

func (d *drawer) metadata(unknown *term.Term) string {
	decl := d.Execution().ReadInto(unknown)
	switch {
	case decl == nil || d.odd():
		return "?"
	case decl.Type == script.TypeNumber:
		return d.number(d.amount).String()
	case decl.Type == script.TypePortion:
		return d.portion().PortionText()
	case decl.Type == script.TypeMonetary:
		return append(d.literalAssets(), plainAssets[0])[0] + " " + d.number(d.amount).String()
	}
	return d.name(unknown)
}
