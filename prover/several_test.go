package prover_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/internal/generate"
	"github.com/numprove/numprove/internal/provertest"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/internal/solvertest"
	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/prover/kernel/num"
	"github.com/numprove/numprove/prover/program"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/prover/search"
	"github.com/numprove/numprove/source"
)

// merge adds an input's variables, under a suffix, and the rows that are new.
func merge(into *replay.Input, more replay.Input, suffix string) {
	for name, value := range more.Variables {
		into.Variables[name+suffix] = value
	}
	known := into.Index()
	for _, row := range more.Balances {
		if _, present := known[replay.HoldingOf(row)]; !present {
			into.AddBalance(replay.HoldingOf(row), num.FromInt(row.Amount))
		}
	}
	for _, row := range more.Metadata {
		if _, present := into.Meta(replay.Account{Name: row.Account, Scope: row.Scope}, row.Key); !present {
			into.Metadata = append(into.Metadata, row)
		}
	}
}

func TestGeneratedSequencesAgreeStepByStep(t *testing.T) {
	random, p := seeded.Random(3), &kernel.Solver{}
	committed := 0
	for range scripts * 3 {
		var programs []*program.Program
		var steps []*props.Step
		var inputs []props.Input
		var specs []*props.Spec
		var texts []string
		for i := range 2 + random.IntN(3) {
			texts = append(texts, generate.Script(random, generate.Options{NoMistakes: true}))
			alone := provertest.Open(t, p, texts[i], "")
			step, own := alone.Program.Step("s", "s"+strconv.Itoa(i), "_"+strconv.Itoa(i))
			programs, steps, inputs, specs = append(programs, alone.Program), append(steps, step), append(inputs, own...), append(specs, alone.Spec)
		}
		session := search.Open(p, props.Compose(steps, inputs, specs), kernel.AnyLedger, programs...)
		for range 10 {
			input := replay.Input{Variables: map[string]string{}}
			for i, program := range programs {
				merge(&input, generate.Input(random, program.Script), "_"+strconv.Itoa(i))
			}
			if fault := session.Confirm(session.Run(input)).Fault; fault != "" {
				t.Fatalf("%s\n%+v\n%s", fault, input, strings.Join(texts, "\n---\n"))
			}
			if outcomes := session.Run(input).Outcomes; outcomes[0].Failure == nil && outcomes[1].Failure == nil {
				committed++
			}
		}
	}
	if committed < scripts {
		t.Errorf("only %d sequences had two steps that commit", committed)
	}
}

var swappable = regexp.MustCompile(`@[a-z:]+|\b[0-9]+\b| allowing unbounded overdraft|oneof |"[a-z]+"`)

// edited changes one thing in a script, which may or may not matter.
func edited(random *rand.Rand, text string) string {
	places := swappable.FindAllStringIndex(text, -1)
	at, from := places[random.IntN(len(places))], places[random.IntN(len(places))]
	if slices.Contains([]byte(" o"), text[at[0]]) {
		from = []int{0, 0}
	}
	return text[:at[0]] + text[from[0]:from[1]] + text[at[1]:]
}

func TestEqualPairsNeverDiffer(t *testing.T) {
	random := seeded.Random(4)
	p := &kernel.Solver{Pool: solvertest.Pool(t), Timeout: time.Second}
	counts := map[prover.Status]int{}
	for range scripts * 3 {
		text := generate.Script(random, generate.Options{NoMistakes: true}) + "set_tx_meta(\"done\", 1)\n"
		changed := edited(random, text)
		if program, _ := provertest.Load(source.NewFile("new.num", changed)); program == nil || changed == text {
			continue
		}
		a, b := provertest.Open(t, p, text, ""), provertest.Open(t, p, changed, "")
		result, err := prover.Compare(t.Context(), p, [2]*program.Program{a.Program, b.Program}, [2]*props.Spec{a.Spec, b.Spec}, prover.Likeness{})
		if counts[result.Status()]++; err != nil || result.Status() == prover.ToolBug {
			t.Fatalf("%v %s\n%s\n---\n%s", err, result.Reason, text, changed)
		}
		for i := 0; i < 200 && result.Status() == prover.Valid; i++ {
			input := generate.Input(random, a.Program.Script)
			if difference := replay.Difference(a.Run(input).Outcomes[0], b.Run(input).Outcomes[0]); difference != "" {
				t.Fatalf("called equal, but they differ in %s on %+v\n%s\n---\n%s", difference, input, text, changed)
			}
		}
	}
	t.Log(counts)
	if counts[prover.Valid] < scripts/20 || counts[prover.Counterexample] < scripts/20 {
		t.Errorf("too few verdicts to mean anything: %v", counts)
	}
}
