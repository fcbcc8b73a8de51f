package generate_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/formancehq/numscript"
	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

func generated(t *testing.T, seed uint64, options generate.Options) (*script.Script, *rand.Rand) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	text := generate.Script(r, options)
	s, diagnostics := script.Parse(source.NewFile("generated.num", text))
	if source.HasErrors(diagnostics) {
		t.Fatalf("seed %d: %v in\n%s", seed, diagnostics, text)
	}
	return s, r
}

// outcome names the type of the official interpreter's error, or is "success".
func outcome(t *testing.T, parsed numscript.ParseResult, input replay.Input) string {
	flags := map[string]struct{}{}
	for _, flag := range script.Features {
		flags[flag] = struct{}{}
	}
	store := numscript.StaticStore{Balances: input.Balances, Meta: input.Metadata}
	if _, err := parsed.RunWithFeatureFlags(t.Context(), input.Variables, store, flags); err != nil {
		return reflect.TypeOf(err).Name()
	}
	return "success"
}

func TestRunsReachEveryOutcome(t *testing.T) {
	const scripts, inputs = 2500, 3
	counts := map[string]int{}
	for seed := range uint64(scripts) {
		s, r := generated(t, seed, generate.Options{})
		parsed := numscript.Parse(s.Runnable())
		for range inputs {
			input := generate.Input(r, s)
			counts[outcome(t, parsed, input)]++
			if row, found := input.Balances.FirstDuplicate(); found {
				t.Fatalf("seed %d: %v is there twice", seed, row)
			}
			if row, found := input.Metadata.FirstDuplicate(); found {
				t.Fatalf("seed %d: %v is there twice", seed, row)
			}
		}
	}
	t.Log(counts)
	if share := 100 * counts["success"] / (scripts * inputs); share < 40 || share > 65 {
		t.Errorf("%d%% of the runs succeed, want about half", share)
	}
	for _, want := range strings.Fields(`success MissingFundsErr NegativeAmountErr NegativeBalanceError
		MismatchedCurrencyError DivideByZero InvalidAccountName InvalidAsset InvalidColor InvalidScope
		InvalidMonetaryLiteral InvalidNumberLiteral BadPortionParsingErr MetadataNotFound InvalidAllotmentSum
		NegativePortion InvalidRemainingAllotment InvalidAllotmentInSendAll InvalidUnboundedInSendAll
		InvalidUnboundedAddressInScalingAddress InvalidNestedMeta CannotCastToString
		CannotCastScopedAccountToString CannotStoreScopedAccountInMeta InternalError`) {
		if counts[want] == 0 {
			t.Errorf("no run ends in %s", want)
		}
		delete(counts, want)
	}
	if len(counts) > 0 {
		t.Errorf("well-typed scripts with all their variables end in %v", counts)
	}
}

func TestCallerVariablesAreWellFormed(t *testing.T) {
	for seed := range uint64(500) {
		s, r := generated(t, seed, generate.Options{})
		var declarations string
		for _, decl := range s.Vars {
			if decl.Origin == nil {
				declarations += decl.Text() + "\n"
			}
		}
		input := generate.Input(r, s)
		if got := outcome(t, numscript.Parse("vars {"+declarations+"}"), input); got != "success" {
			t.Fatalf("seed %d: %s on %v", seed, got, input.Variables)
		}
	}
}

func TestScriptsReachEveryConstruct(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(1000) {
		s, _ := generated(t, seed, generate.Options{})
		for _, decl := range s.Vars {
			if decl.Origin == nil {
				seen["input:"+string(decl.Type)] = true
			} else if strings.HasPrefix(decl.Origin.Where().Text(), "meta(") {
				seen["meta:"+string(decl.Type)] = true
			} else {
				seen["computed:"+string(decl.Type)] = true
			}
		}
		s.Inspect(func(node script.Node) bool {
			value := reflect.ValueOf(node).Elem()
			name := value.Type().Name()
			seen[name] = true
			for field, content := range value.Fields() {
				seen[name+"."+field.Name] = seen[name+"."+field.Name] || !content.IsZero()
			}
			switch n := node.(type) {
			case *script.Call:
				seen[n.Name] = true
			case *script.Binary:
				seen[fmt.Sprintf("%s%c", script.TypeOf(n), n.Operator)] = true
			}
			return true
		})
	}
	wanted := strings.Fields(`Variable Asset String Number Percent Account Monetary Negate Send Save
		FromAccount.Color FromAccount.Overdraft FromAccount.Swap FromAccount.Unbounded FromList.OneOf FromCapped
		FromShares ToAccount Kept ToList.OneOf ToShares number+ number- monetary+ monetary- portion/`)
	for name := range script.Builtins {
		wanted = append(wanted, name)
	}
	for _, name := range strings.Fields("account asset number monetary portion string") {
		wanted = append(wanted, "input:"+name, "meta:"+name, "computed:"+name)
	}
	for _, want := range wanted {
		if !seen[want] {
			t.Errorf("no script has %s", want)
		}
	}
}

func TestOptionsSwitchFamiliesOff(t *testing.T) {
	for pattern, options := range map[string]generate.Options{
		`\$`:                           {NoVariables: true},
		`meta\(`:                       {NoMetadata: true},
		`(balance|overdraft)\(`:        {NoBalanceCalls: true},
		`\$portion|/[$(]|(_\d+|\))/\d`: {NoVariablePortions: true},
		`150%|\+ meta|1234567`:         {NoMistakes: true},
		`[@:]\$`:                       {NoInterpolation: true},
		`with scaling`:                 {NoScaling: true},
		` \\ `:                         {NoColors: true},
		`scoped\(`:                     {NoScopes: true},
		`oneof \{`:                     {NoOneOf: true},
		`save `:                        {NoSave: true},
	} {
		family, appears := regexp.MustCompile(pattern), false
		for seed := range uint64(400) {
			if s, _ := generated(t, seed, options); family.MatchString(s.File.Text) {
				t.Fatalf("%+v gives\n%s", options, s.File.Text)
			}
			if !appears {
				s, _ := generated(t, seed, generate.Options{})
				appears = family.MatchString(s.File.Text)
			}
		}
		if !appears {
			t.Errorf("%s never appears", pattern)
		}
	}
}

func TestASeedGivesOneScriptAndInput(t *testing.T) {
	for seed := range uint64(100) {
		first, r1 := generated(t, seed, generate.Options{})
		second, r2 := generated(t, seed, generate.Options{})
		if first.File.Text != second.File.Text || !reflect.DeepEqual(generate.Input(r1, first), generate.Input(r2, second)) {
			t.Fatalf("seed %d gives two results", seed)
		}
	}
}
