package explain

import (
	"context"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/script"
)

// shrinker makes an input easier to read by replaying simpler ones.
type shrinker struct {
	explainer
	ctx   context.Context
	best  *search.Trial
	keeps func(*search.Trial) bool
	// budget is in replays.
	budget int
}

// slot is a number in an input.
type slot struct {
	get func(replay.Input) num.Num
	set func(*replay.Input, num.Num)
}

// roundest lists the amounts that read best, best first.
var roundest = []int64{100, 1000, 10, 50, 1, 200, 500, 10_000}

func (s explainer) newShrinker(ctx context.Context, trial *search.Trial, keeps func(*search.Trial) bool) *shrinker {
	return &shrinker{s, ctx, trial, keeps, max(12, 300/(1+len(s.Statements())))}
}

// confirmed gives the best trial, unless our model disagrees with it.
func (sh *shrinker) confirmed(original *search.Trial) *search.Trial {
	if sh.best == original || sh.Confirm(sh.best).Fault != "" {
		return original
	}
	return sh.best
}

// withoutOddities takes the odd names and negative numbers that it can out of an input.
// A replay costs far less than asking the solver for an input without them.
func (s explainer) withoutOddities(ctx context.Context, trial *search.Trial, keeps func(*search.Trial) bool) *search.Trial {
	sh := s.newShrinker(ctx, trial, keeps)
	sh.plainTexts()
	for _, each := range sh.slots() {
		if value := each.get(sh.best.Input); value.Sign() < 0 && !sh.try(func(in *replay.Input) { each.set(in, value.Neg()) }) {
			sh.try(func(in *replay.Input) { each.set(in, num.Num{}) })
		}
	}
	return sh.confirmed(trial)
}

// Shrink makes a trial easier to read, with no help from the solver.
func Shrink(ctx context.Context, session *search.Session, trial *search.Trial, keeps func(*search.Trial) bool) *search.Trial {
	sh := explainer{session}.newShrinker(ctx, trial, keeps)
	sh.dropRows()
	sh.mergeRows()
	sh.plainTexts()
	sh.plainLedger()
	sh.oneAsset()
	slots := sh.slots()
	if len(slots) > 1 {
		sh.round(slots...)
	}
	for _, each := range slots {
		value := each.get(sh.best.Input)
		equals := slices.DeleteFunc(slices.Clone(slots), func(other slot) bool { return other.get(sh.best.Input).Cmp(value) != 0 })
		if len(equals) > 1 {
			sh.round(equals...)
		}
		sh.round(each)
	}
	sh.roundPortions()
	sh.smallCharges()
	if sh.best != trial {
		sh.dropRows()
	}
	return sh.confirmed(trial)
}

func (sh *shrinker) try(change func(*replay.Input)) bool {
	sh.budget--
	if sh.budget < 0 || sh.ctx.Err() != nil {
		return false
	}
	input := sh.best.Input.Clone()
	change(&input)
	if _, repeated := input.Balances.FirstDuplicate(); repeated {
		return false
	}
	trial := sh.Run(input).Under(sh.best.Meaning)
	if !sh.keeps(trial) {
		return false
	}
	sh.best = trial
	return true
}

func (sh *shrinker) dropRows() {
	search.Fewest(sh.best.Input.Balances, func(rows []numscript.BalanceRow) bool {
		return sh.try(func(in *replay.Input) { in.Balances = slices.Clone(rows) })
	})
}

// mergeRows moves balances into like accounts, since a sum keeps any one of them from being dropped.
func (sh *shrinker) mergeRows() {
	const few = 4
	for i := len(sh.best.Input.Balances) - 1; i >= 0 && len(sh.best.Input.Balances) > few && sh.budget > 0; i-- {
		rows := sh.best.Input.Balances
		family, _, _ := strings.Cut(rows[i].Account, ":")
		for j, other := range slices.Backward(rows[:i]) {
			if other.Asset == rows[i].Asset && strings.HasPrefix(other.Account, family+":") && sh.try(func(in *replay.Input) {
				in.Balances[j].Amount = new(big.Int).Add(other.Amount, rows[i].Amount)
				in.Balances = slices.Delete(in.Balances, i, i+1)
			}) {
				break
			}
		}
	}
}

// plainTexts takes over what it can of the plainest sample's names and metadata.
func (sh *shrinker) plainTexts() {
	plain := sh.Sample(0).Input
	for _, name := range sh.inputsOf(script.TypeAccount, script.TypeString, script.TypeAsset) {
		if old := sh.best.Input.Variables[name]; old != plain.Variables[name] && !slices.Contains(slices.Collect(maps.Values(sh.best.Input.Variables)), plain.Variables[name]) {
			sh.try(func(in *replay.Input) { rename(in, name, plain.Variables[name]) })
		}
	}
	for i := len(sh.best.Input.Metadata) - 1; i >= 0; i-- {
		row := sh.best.Input.Metadata[i]
		if !lang.Accounts().Has(row.Account) {
			sh.try(func(in *replay.Input) { in.Metadata = slices.Delete(in.Metadata, i, i+1) })
			continue
		}
		for _, usual := range plain.Metadata {
			if usual.Key == row.Key && usual.Value != row.Value && sh.try(func(in *replay.Input) { in.Metadata[i].Value = usual.Value }) {
				break
			}
		}
	}
}

// rename changes a variable, and moves along the rows of the account that it was.
func rename(in *replay.Input, variable, value string) {
	for i, row := range in.Balances {
		if row.Account == in.Variables[variable] {
			in.Balances[i].Account = value
		}
	}
	in.Variables[variable] = value
}

// plainLedger drops the empty accounts, scopes and colours that nothing needs.
func (sh *shrinker) plainLedger() {
	search.Fewest(sh.best.Input.Used, func(used []string) bool { return sh.try(func(in *replay.Input) { in.Used = used }) })
	for i := len(sh.best.Input.Accounts) - 1; i >= 0; i-- {
		if !sh.try(func(in *replay.Input) { in.Accounts = slices.Delete(in.Accounts, i, i+1) }) && sh.best.Input.Accounts[i].Scope != "" {
			sh.try(func(in *replay.Input) { in.Accounts[i].Scope = "" })
		}
	}
	for i := len(sh.best.Input.Assets) - 1; i >= 0; i-- {
		if !sh.try(func(in *replay.Input) { in.Assets = slices.Delete(in.Assets, i, i+1) }) && sh.best.Input.Assets[i].Color != "" {
			sh.try(func(in *replay.Input) { in.Assets[i].Color = "" })
		}
	}
	for i := range sh.best.Input.Balances {
		if sh.best.Input.Balances[i].Scope != "" {
			sh.try(func(in *replay.Input) { in.Balances[i].Scope = "" })
		}
		if sh.best.Input.Balances[i].Color != "" {
			sh.try(func(in *replay.Input) { in.Balances[i].Color = "" })
		}
	}
}

// oneAsset moves each amount that it can, and the balances in its asset, to the asset of the first.
func (sh *shrinker) oneAsset() {
	names := sh.inputsOf(script.TypeMonetary)
	for _, name := range names {
		first, _, _ := strings.Cut(sh.best.Input.Variables[names[0]], " ")
		if asset, amount, _ := strings.Cut(sh.best.Input.Variables[name], " "); asset != first {
			sh.try(func(in *replay.Input) {
				in.Variables[name] = first + " " + amount
				for i := range in.Balances {
					if in.Balances[i].Asset == asset {
						in.Balances[i].Asset = first
					}
				}
			})
		}
	}
}

var charge = regexp.MustCompile(`(^|[^a-z])(fee|commission|spread|markup|surcharge|tax|vat|tip|interest|reserve|discount)s?($|[^a-z])`)

// IsCharge reports whether a name is that of an amount which is, as a rule, a small part of another.
func IsCharge(name string) bool { return charge.MatchString(name) }

// smallCharges makes a tenth of each charge that is as large as the payment.
func (sh *shrinker) smallCharges() {
	names := sh.inputsOf(script.TypeMonetary, script.TypeNumber)
	for _, name := range names {
		value := sh.best.Input.Variables[name]
		if IsCharge(name) && strings.HasSuffix(value, "00") && slices.ContainsFunc(names, func(other string) bool {
			return !IsCharge(other) && sh.best.Input.Variables[other] == value
		}) {
			// Rounding may have spent the budget.
			sh.budget = max(sh.budget, 1)
			sh.try(func(in *replay.Input) { in.Variables[name] = strings.TrimSuffix(value, "0") })
		}
	}
}

func (sh *shrinker) slots() (slots []slot) {
	text := func(get func(replay.Input) string, set func(*replay.Input, string)) {
		amountAt := func(in replay.Input) int { return strings.IndexByte(get(in), ' ') + 1 }
		if _, isNumber := num.ParseInt(get(sh.best.Input)[amountAt(sh.best.Input):]); isNumber {
			slots = append(slots, slot{
				func(in replay.Input) num.Num { n, _ := num.ParseInt(get(in)[amountAt(in):]); return n },
				func(in *replay.Input, n num.Num) { set(in, get(*in)[:amountAt(*in)]+n.String()) },
			})
		}
	}
	for _, name := range sh.inputsOf(script.TypeMonetary, script.TypeNumber) {
		text(func(in replay.Input) string { return in.Variables[name] }, func(in *replay.Input, s string) { in.Variables[name] = s })
	}
	for i := range sh.best.Input.Metadata {
		text(func(in replay.Input) string { return in.Metadata[i].Value }, func(in *replay.Input, s string) { in.Metadata[i].Value = s })
	}
	for i := range sh.best.Input.Balances[:min(len(sh.best.Input.Balances), max(0, sh.budget))] {
		slots = append(slots, slot{
			func(in replay.Input) num.Num { return num.FromInt(in.Balances[i].Amount) },
			func(in *replay.Input, n num.Num) { in.Balances[i].Amount = n.BigInt() },
		})
	}
	return slots
}

func (sh *shrinker) inputsOf(kinds ...script.Type) (names []string) {
	for _, input := range sh.Inputs {
		if slices.Contains(kinds, input.Type) && sh.isShown(input.Name) {
			names = append(names, input.Name)
		}
	}
	return names
}

// isShown is false for the inputs of `run any` that no step is given.
func (sh *shrinker) isShown(input string) bool {
	for i, step := range sh.Steps {
		if given := step.With[props.Unhide(input)].Value; given != nil && given.Name == input && !sh.best.Skips(i) {
			return true
		}
	}
	return !props.IsHidden(input)
}

// round gives some slots the first rounder size that will do. Each keeps its sign.
func (sh *shrinker) round(slots ...slot) {
	for _, size := range Rounder(slots[0].get(sh.best.Input).Abs()) {
		if !slices.ContainsFunc(slots, func(s slot) bool { return s.get(sh.best.Input).Abs().Cmp(size) != 0 }) {
			return
		}
		if sh.try(func(in *replay.Input) {
			for _, each := range slots {
				each.set(in, size.Mul(num.Int(int64(each.get(*in).Sign()|1))))
			}
		}) {
			return
		}
	}
}

// Rounder lists sizes that read better than one, best first.
func Rounder(size num.Num) (sizes []num.Num) {
	for _, n := range roundest {
		sizes = append(sizes, num.Int(n))
		if size.Is(n) {
			return sizes
		}
	}
	digits := len(size.String())
	for exponent := 5; exponent <= min(digits, 9); exponent++ {
		sizes = append(sizes, num.PowerOfTen(exponent))
	}
	for kept := 1; kept <= 2 && kept < digits; kept++ {
		unit := num.PowerOfTen(digits - kept)
		down := size.Div(unit).Mul(unit)
		sizes = append(sizes, down, down.Add(unit))
	}
	for _, n := range []int64{2, 3, 5, 99, 101} {
		if size.Cmp(num.Int(n)) > 0 {
			sizes = append(sizes, num.Int(n))
		}
	}
	return sizes
}

func (sh *shrinker) roundPortions() {
	for _, name := range sh.inputsOf(script.TypePortion) {
		for _, portion := range []string{"10%", "50%", "1%", "25%", "100%", "0%", "1/3"} {
			if sh.best.Input.Variables[name] == portion || sh.try(func(in *replay.Input) { in.Variables[name] = portion }) {
				break
			}
		}
	}
}
