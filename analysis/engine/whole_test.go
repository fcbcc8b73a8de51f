package engine_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover"
)

const (
	topUp  = "send [USD 1] (\n  source = @world\n  destination = @wallet\n)\n"
	funded = "invariant funded: balance(@wallet, USD) >= 0\n"
)

// greens counts the guarantees that hold and the verdicts on the invariant that are valid, with one more file in the project.
func greens(t *testing.T, options engine.Options, name, text string) (guarantees, valid int) {
	folder := t.TempDir()
	for name, text := range map[string]string{"deposit.num": topUp, "deposit.num.props": funded, name: text} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e, projects := enginetest.Start(t, options), project.Open(project.Disk{}, folder)
	subject := projects.Subjects(filepath.Join(folder, "deposit.num"))[0]
	audited := e.Audit(t.Context(), projects.LedgersOf(subject)[0], &engine.Claim{})
	check := enginetest.Proved(t, e, projects.Surrounded(subject))
	inferred, err := check.Guarantees(t.Context())
	all := append(engine.All[*engine.Guarantee](audited), engine.All[*engine.Guarantee](inferred)...)
	if err != nil || len(all) == 0 {
		t.Fatalf("with %s, nothing was proved of the script that was read: %v", name, err)
	}
	for _, g := range all {
		if g.Holds() {
			guarantees++
		}
	}
	for _, v := range engine.All[*engine.Verdict](check.Results()) {
		if v.Status() == prover.Valid {
			valid++
		}
	}
	return guarantees, valid
}

func TestNothingIsGuaranteedWithoutEveryScript(t *testing.T) {
	const loop = "for (const a of all) s += `send [USD 1] (source = @${a} destination = @b)`;\n"
	const ofInterpreter = "#![feature(\"experimental-oneof\")]\nsend [USD 1] (source = oneof { @wallet @b } destination = @c)\n"
	machine := engine.Options{Runtime: "machine"}
	for _, each := range []struct {
		options    engine.Options
		name, text string
		isWhole    bool
	}{
		{engine.Options{}, "other.num", ofInterpreter, true},
		{engine.Options{}, "other.ts", "// numprove:skip\n" + loop, true},
		{engine.Options{}, "other.test.ts", loop, true},
		{engine.Options{}, "other.ts", loop, false},
		{engine.Options{}, "other.num", "send [USD 1] (source = @far destination = )", false},
		{engine.Options{}, "other.yaml", "chart: {}\n transactions:\n  A:\n    script: send [USD 1] (source = @a destination = @b)\n", false},
		{machine, "other.num", ofInterpreter, false},
	} {
		if guarantees, valid := greens(t, each.options, each.name, each.text); (guarantees > 0) != each.isWhole || (valid > 0) != each.isWhole {
			t.Errorf("with %s as %q: %d guarantees and %d valid", each.name, each.text, guarantees, valid)
		}
	}
}

func TestAnInvariantIsNotValidIfNobodyListedItsLedger(t *testing.T) {
	subject := enginetest.Subject("deposit", topUp, funded)
	subject.Ledger = nil
	if got := enginetest.Verdict(t, enginetest.Proved(t, enginetest.Start(t, engine.Options{}), subject), "deposit.funded"); !got.IsPartial() {
		t.Errorf("got %s", got.Status())
	}
}

func TestOnlyAnInventoryMakesAWhole(t *testing.T) {
	if (&engine.Guarantee{}).Holds() || new(project.Ledger).Whole(nil, nil).Holds() {
		t.Error("a guarantee needs no ledger")
	}
	for field := range reflect.TypeFor[project.Whole]().Fields() {
		if field.IsExported() {
			t.Errorf("anyone can set Whole.%s", field.Name)
		}
	}
	for _, holder := range []reflect.Type{reflect.TypeFor[engine.Guarantee](), reflect.TypeFor[engine.Verdict]()} {
		for field := range holder.Fields() {
			if field.IsExported() && field.Type == reflect.TypeFor[project.Whole]() {
				t.Errorf("anyone can set %s.%s", holder, field.Name)
			}
		}
	}
}
