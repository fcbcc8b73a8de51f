package ir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/corpus"
	"github.com/numprove/numprove/prover/replay"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

func parse(text string) (*ir.Program, *source.Diagnostic) {
	return ir.Parse(source.NewFile("x.ir", text))
}

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

var refusals = [][2]string{
	{"$a = 1 // one", "1:8: unexpected '/': IR has no comments"},
	{`$a = "x`, "1:6: this string has no closing"},
	{`$a = "\q"`, "1:6: this string has a `\\`"},
	{"$a =", "1:4: expected a constant or an instruction after this"},
	{"$a = 1 $b = $a", "1:13: a register is copied with"},
	{"mark_psuh()", "1:1: there is no instruction `mark_psuh`; did you mean `mark_push`?"},
	{"$a = meta()", "1:6: `meta` needs a type"},
	{"_ = mark_push()", "1:1: this does not fit `mark_push()`"},
	{`$a = "a" meta_monetary($a, $a)`, "1:10: this does not fit `[$str, $int] = meta_monetary($str, $str, scope: $str?)`"},
	{`$a = "a" pull_account($a)`, "1:10: this does not fit `$int = pull_account(account: $str, cap: $int?,"},
	{`$a = "a" send_to_account(to: $a)`, "1:26: there is no argument `to`"},
	{`$a = 1 send_to_account(cap: $a, cap: $a)`, "1:33: `cap` is given twice"},
	{"set_current_asset(5)", "1:19: expected a register"},
	{"$a += $a", "1:1: `$a` is read before it is written"},
	{"$a = 1 set_current_asset($a)", "1:26: `$a` has type int, but `set_current_asset` needs str"},
	{"$a = 1 $a = true", "1:8: `$a` has type int, and cannot be given"},
	{"#a jmp(#a)", "1:8: `#a` is behind this jump"},
	{"#a #a", "1:4: the label `#a` is defined twice"},
	{"jmp(#done) #dome", "1:1: there is no label `#done`; did you mean `#dome`?"},
	// The slot of $old is free for $a, so the official verifier sees a write.
	{"$old = 1 $c = true jmp_if_true($c, #l) $a = 2 #l\nneg_int($a)", "2:1: `$a` may be unwritten"},
	{"$a = 1\nmark_commit()", "2:1: the official verifier refuses this: mark end with no open mark"},
	{"mark_push()", "1:1: the official verifier refuses this: the run can end with 1 open marks"},
	{"$a = 1\nsend_to_account()", "2:1: the official verifier refuses this: current asset"},
	{"$a = load_var<int>(0)", "1:1: `load_var<int>` cannot be proved"},
	{"$a = load_var<int>(65536)", "1:20: expected the index of a variable"},
	{"$a = " + strings.Repeat("9", ir.MaxDigits+1), "1:6: this number has more than"},
	{`$a = "x"` + strings.Repeat(" $a = add_string($a, $a)", 64), "this value may grow past"},
	{"$n = 3 $a = int_to_portion($n)" + strings.Repeat(" $a = mul_portion($a, $a)", 64), "this value may grow past"},
	{numbered(256, "$r%d = 1\n") + numbered(256, "neg_int($r%d)\n"), "256:1: more than 255 registers of type int"},
	{numbered(ir.MaxOpenLabels+1, "jmp(#l%d)\n"), "1025:5: jumps to more than"},
	{strings.Repeat("_=1\n", ir.MaxWords+1), "65536:1: the program is longer"},
	{strings.Repeat(" ", ir.MaxFileSize+1), "1:1: this file is larger"},
}

func TestRefusalsSayWhereAndWhy(t *testing.T) {
	for _, c := range refusals {
		program, problem := parse(c[0])
		if problem == nil {
			_, problem = replay.LoadVM(program)
		}
		if problem == nil {
			t.Errorf("%.80q is accepted", c[0])
		} else if got := problem.Span.Location() + ": " + problem.Message; !strings.Contains(got, c[1]) {
			t.Errorf("%.80q gives %q, want %q", c[0], got, c[1])
		}
	}
}

const loose = "\ufeff$a=\"q\\\"\\\\\" $n = - 07\r\n$n = add_int($n,$n) [$b,$m]=meta_monetary($a,$a,scope:$a) jmp(#end) pull_account(cap:$m,account:$b) #end"

func TestLooseTextPrintsInTheOfficialForm(t *testing.T) {
	const want = `  $a = "q\"\\"
  $n = -7
  $n += $n
  [$b, $m] = meta_monetary($a, $a, scope: $a)
  jmp(#label_0)
  _ = pull_account(account: $b, cap: $m)
#label_0
`
	if program, problem := parse(loose); problem != nil || program.String() != want {
		t.Errorf("got %v, %v", program, problem)
	}
}

func TestDumpsSurviveParsingAndAssembling(t *testing.T) {
	dumped := 0
	for _, entry := range corpus.Load(t) {
		tree, _ := script.Parse(source.NewFile(entry.Name, entry.Text))
		compiled, err := replay.Compile(tree)
		if err != nil {
			continue
		}
		dumped++
		program, problem := parse(compiled.String())
		if problem != nil {
			t.Fatalf("%s: %s", entry.Name, problem.Message)
		}
		code, problem := program.Assemble()
		if problem != nil {
			t.Fatalf("%s: %s", entry.Name, problem.Message)
		}
		if again, err := ir.Disassemble(code); err != nil || again.String() != compiled.String() {
			t.Errorf("%s: %v\n%s\nbecomes\n%s", entry.Name, err, compiled, again)
		}
	}
	if dumped < 200 {
		t.Errorf("only %d scripts compile", dumped)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(loose)
	for _, c := range refusals {
		f.Add(c[0][:min(len(c[0]), 400)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		program, problem := parse(text)
		if problem == nil {
			if again, problem := parse(program.String()); problem != nil || again.String() != program.String() {
				t.Fatalf("the printed text does not read back: %v\n%s", problem, program)
			}
			_, problem = replay.LoadVM(program)
		}
		if problem != nil && (problem.Span.Location() == "" || len(problem.Span.Text()) > len(text)) {
			t.Fatalf("%q has no place", problem.Message)
		}
	})
}
