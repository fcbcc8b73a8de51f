package replay

import (
	"maps"
	"slices"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/script/schema"
)

// Runner runs a program. It is safe for concurrent use.
type Runner interface {
	// Run gives the outcome, and the value of each computed variable whose origin can be evaluated.
	Run(Input) (Outcome, map[string]Value)
}

// Ledger adds a ledger's own rules to a runtime.
type Ledger struct {
	Runner
	// Chart may be nil.
	Chart   *schema.Chart
	Ledger3 bool
}

// Run is as for a Script.
func (l Ledger) Run(input Input) (Outcome, map[string]Value) {
	outcome, computed := l.Runner.Run(input)
	if outcome.Failure != nil {
		return outcome, computed
	}
	x := executor{outcome: outcome}
	x.attempt(func() {
		if l.Ledger3 {
			checkKeys(outcome)
		}
		failIf(len(outcome.Postings) == 0, props.NoPostings, "the ledger refuses a transaction with no postings")
		if l.Ledger3 {
			checkAmounts(outcome)
			checkNames(outcome)
			l.checkTypes(input, outcome)
		}
	})
	if x.outcome.Failure != nil {
		return Outcome{Failure: x.outcome.Failure}, computed
	}
	if l.Chart != nil {
		for _, account := range outcome.Accounts() {
			defaults := l.Chart.Find(account).Defaults
			for _, key := range slices.Sorted(maps.Keys(defaults)) {
				if !input.HasUsed(account) {
					outcome.Defaults = append(outcome.Defaults, numscript.SetAccountMetadataRow{Account: account, Key: key, Value: defaults[key]})
				}
			}
		}
	}
	return outcome, computed
}

// checkTypes refuses what ledger 3's account types do.
func (l Ledger) checkTypes(input Input, outcome Outcome) {
	if l.Chart == nil {
		return
	}
	var holdings []Holding
	sent, received := map[Holding]num.Num{}, map[Holding]num.Num{}
	for _, p := range outcome.Postings {
		from, to := Ends(p)
		sent[from], received[to] = sent[from].Add(num.FromInt(p.Amount)), received[to].Add(num.FromInt(p.Amount))
		holdings = append(holdings, from, to)
	}
	for _, h := range holdings {
		if l.Chart.Strict && !l.Chart.Has(h.Account.Name) {
			panic(&Failure{Kind: props.InvalidAccount, Message: h.Account.String() + " fits no account type", OffChart: true})
		}
	}
	before := input.Lookup()
	for _, h := range holdings {
		// An account that was not empty when it became transient is let off.
		t := l.Chart.TypeOf(h.Account.Name)
		failIf(t != nil && t.Transient && before(h).Is(0) && sent[h].Cmp(received[h]) != 0, props.OtherFailure, "the transient account %s does not end at 0", h.Account)
	}
}

// ChartDifference says how two charts, either of which may be nil, differ on the accounts of an
// outcome, or gives "". It leaves out ledger 3's account types, whose refusals are outcomes.
func ChartDifference(outcome Outcome, charts [2]*schema.Chart, defaults bool) string {
	for _, name := range outcome.Accounts() {
		has, given := [2]bool{true, true}, [2]map[string]string{}
		for i, chart := range charts {
			if chart != nil && chart.Types == nil {
				has[i], given[i] = chart.Has(name), chart.Find(name).Defaults
			}
		}
		switch account := "@" + name; {
		case has[0] && !has[1]:
			return "their charts: only the old one accepts " + account
		case has[1] && !has[0]:
			return "their charts: only the new one accepts " + account
		case defaults && !maps.Equal(given[0], given[1]):
			return "the metadata that their charts give " + account
		}
	}
	return ""
}
