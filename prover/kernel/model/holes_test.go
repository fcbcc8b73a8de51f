package model_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/source"
)

// punched is a literal that became a hole, with the values that it may take and what is written around them.
type punched struct {
	source.Span
	before, after string
	values        []string
}

func punch(random *rand.Rand, tree *script.Script) (holes []punched) {
	add := func(node script.Node, before, after string, values ...string) {
		if random.IntN(3) == 0 {
			holes = append(holes, punched{node.Where(), before, after, values})
		}
	}
	shares := func(portions []script.Expr) {
		for _, portion := range portions {
			if _, variable := portion.(*script.Variable); portion != nil && !variable {
				add(portion, "", "", portion.Where().Text(), portion.Where().Text(), "0%", "1/2", "100%", "150%", "4/3")
				if random.IntN(4) == 0 && (holes == nil || holes[len(holes)-1].Span != portion.Where()) {
					holes = append(holes, punched{portion.Where(), "", "/4", []string{"-1", "0", "1", "2", "4", "5"}})
				}
			}
		}
	}
	for _, statement := range tree.Statements {
		if _, isCall := statement.(*script.Call); isCall {
			continue
		}
		script.Inspect(statement, func(node script.Node) bool {
			switch node := node.(type) {
			case *script.Account:
				add(node, []string{"@", "@u:"}[random.IntN(2)], "", node.Text()[1:], "world", "a", "b")
			case *script.Monetary:
				add(node.Amount, "", "", node.Amount.Where().Text(), "-3", "0", "7")
			case *script.FromShares:
				shares(node.Portions())
			case *script.ToShares:
				shares(script.Limits(node.Clauses))
			}
			return true
		})
	}
	return holes
}

func written(file *source.File, holes []punched, fill func(int) string) string {
	var edits []source.Edit
	for i, hole := range holes {
		edits = append(edits, source.Edit{Span: hole.Span, NewText: hole.before + fill(i) + hole.after})
	}
	return file.Apply(edits).Text
}

// The text that a program would send is run as any other script is. A runtime that refuses it has failed.
func TestAScriptWithHolesAgreesWithEachTextThatItMakes(t *testing.T) {
	random, compared, refused := seeded.Random(5), 0, 0
	for i := range scripts / 2 {
		plain := accepted(random, props.Machine, generate.Options{NoScaling: true, NoScopes: true, ForMachine: true})
		file, holes := plain.Script.File, punch(random, plain.Script)
		code := "const S = String.raw`" + written(file, holes, func(i int) string { return fmt.Sprintf("${hole_%d}", i) }) + "`"
		found := host.Find("a.ts", source.NewFile("a.ts", code)).Scripts
		if len(holes) == 0 || (len(found) == 0 || found[0].File == nil) && !strings.Contains(code, "send") {
			continue
		} else if len(found) != 1 || found[0].Unread != nil {
			t.Fatalf("%v in\n%s", found, code)
		}
		p, problems := program.LoadScript(found[0].File)
		if p == nil && strings.Contains(source.Errors(problems).Error(), "whole source") {
			continue
		} else if p == nil || p.Refusal(props.Machine) != nil {
			t.Fatalf("%v, or the machine refuses\n%s", problems, found[0].File.Text)
		}
		runtimes := slices.DeleteFunc(slices.Clone(props.Runtimes), func(r props.Runtime) bool { return plain.Refusal(r) != nil })
		if p.MissingFeatures(runtimes...) != nil && plain.MissingFeatures(runtimes...) == nil {
			t.Fatalf("a hole needs a feature in\n%s", code)
		}
		s := place(p, []*model.Chart{nil, anyChart}[i%2], runtimes...)
		for range 6 {
			values := map[string]string{}
			sent, _ := program.LoadScript(source.NewFile("a.num", written(file, holes, func(i int) string {
				values[fmt.Sprint("hole_", i)] = holes[i].values[random.IntN(len(holes[i].values))]
				return values[fmt.Sprint("hole_", i)]
			})))
			input := generate.Ledger2Input(random, sent.Script)
			given := input.Clone()
			maps.Copy(given.Variables, values)
			for _, runtime := range runtimes[:min(2, len(runtimes))] {
				got, _ := s.hold(t, runtime, given)
				want := replay.Outcome{Failure: &replay.Failure{}}
				if compared++; sent.Refusal(runtime) != nil {
					refused++
				} else if runner, err := sent.On(runtimes, s.Chart).Runner(runtime); err == nil {
					input.Runtime = runtime
					want, _ = runner.Run(input)
				}
				if (got.Failure == nil) != (want.Failure == nil) || fmt.Sprint(got.Postings) != fmt.Sprint(want.Postings) {
					t.Fatalf("on %s with %v we get %+v, and the text gives %+v\n%s", runtime, values, got, want, code)
				}
			}
		}
	}
	t.Logf("%d runs, of which %d are of a text that is refused", compared, refused)
	if compared < scripts || refused < compared/50 {
		t.Fail()
	}
}
