package kernel

import (
	"regexp"
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/script"
)

// A number of more bits, or a text of more characters, comes near what ledger 3 can store.
const nearCapacity, nearLength = 200, 64

// limits says which of ledger 3's are in question. With them all, no send of a variable would be sure to
// succeed. So each counts once the scripts or the formulas come near it, and otherwise a verdict is about
// values that fit. An asset such as JPY/0 is an everyday one, so it always counts where ledger 3 is the ledger.
func (t *Theory) limits() (limits model.Limits) {
	onLedger3 := false
	for _, step := range t.setup.Steps {
		if slices.Contains(step.Runtimes, props.Ledger3) {
			// Where nobody chose, the interpreter is there too.
			onLedger3, limits.Assets = true, limits.Assets || !slices.Contains(step.Runtimes, props.Interpreter)
		}
	}
	if !onLedger3 {
		return limits
	}
	regexes := map[*props.Expr]bool{}
	noteText := func(text string) {
		limits.Assets = limits.Assets || namesUnstorableAsset(text)
		limits.Accounts = limits.Accounts || len(text) > nearLength
	}
	for _, step := range t.setup.Steps {
		step.Script.Inspect(func(node script.Node) bool {
			switch node := node.(type) {
			case *script.Number:
				limits.Amounts = limits.Amounts || node.Value.BitLen() > nearCapacity
			case *script.Asset:
				noteText(node.Name)
			case *script.String:
				limits.Assets = limits.Assets || namesUnstorableAsset(node.Value)
			case *script.Account:
				limits.Accounts = limits.Accounts || len(node.Text()) > props.Ledger3AccountLength-nearLength
			}
			return true
		})
	}
	for _, formula := range t.formulas() {
		props.Walk(formula, func(e *props.Expr) bool {
			switch {
			case e.Kind == props.Number && e.Value.Num().BitLen() > nearCapacity:
				// A number can be part of an account too.
				limits.Amounts, limits.Accounts = true, limits.Accounts || len(e.Name) > 2*nearLength
			case e.Kind == props.Text && !regexes[e] || e.Kind == props.AssetName:
				noteText(e.Name)
			case e.Kind == props.AccountName || e.Kind == props.Pattern:
				limits.Accounts = limits.Accounts || len(e.String()) > props.Ledger3AccountLength-nearLength
			case e.Op == props.Matches:
				regex := e.Args[1].Name
				regexes[e.Args[1]] = true
				limits.Assets = limits.Assets || e.Args[0].Type == props.Asset || mayMatchScale(regex)
				limits.Accounts = limits.Accounts || props.RegexSize(regex) > nearLength
			}
			return true
		})
	}
	return limits
}

// formulas lists all that a spec writes.
func (t *Theory) formulas() []*props.Expr {
	formulas := slices.Clone(t.assumptions)
	for _, property := range t.spec.Properties {
		formulas = append(formulas, property.Formula)
	}
	for _, invariant := range t.spec.Invariants {
		formulas = append(formulas, invariant.Before)
	}
	for _, step := range t.setup.Steps {
		for _, argument := range step.With {
			formulas = append(formulas, argument.Value)
		}
	}
	return formulas
}

// scaledAsset finds one that has a scale, alone or in a monetary.
var scaledAsset = regexp.MustCompile(`^([A-Z][A-Z0-9]*/[0-9]+)( |$)`)

func namesUnstorableAsset(text string) bool {
	found := scaledAsset.FindStringSubmatch(text)
	return found != nil && !lang.Ledger3Assets().Has(found[1])
}

// mayMatchScale reports whether a regex can say something about the scale of an asset in a text.
// One that takes a plain word too, such as `[^:]+`, is about no asset.
func mayMatchScale(regex string) bool {
	language, err := lang.Compile(regex)
	if err != nil {
		return true
	}
	if language.Has("a") {
		return false
	}
	inside, _, ok := language.Split(lang.MustCompile(`[A-Z][A-Z0-9]*/[0-9]+( .*)?`))
	return !ok || !inside.IsEmpty()
}
