package assist_test

import (
	"os"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/assist"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

func example(t testing.TB, path string) project.Subject {
	read := func(path string) *source.File {
		text, err := os.ReadFile("../../examples/" + path)
		if err != nil {
			t.Fatal(err)
		}
		return source.NewFile(path, string(text))
	}
	return project.Subject{Main: path, Script: read(path), Props: read(path + ".props")}
}

func checkOutline(t *testing.T, entries []assist.Outline) {
	for _, e := range entries {
		if e.Name == "" || !e.Whole.Covers(e.Selection.Start) || !e.Whole.Covers(e.Selection.End) {
			t.Fatalf("an editor would refuse %q in:\n%s", e.Name, e.Whole.File.Text)
		}
		checkOutline(t, e.Children)
	}
}

func TestEveryStageOfTypingHasWellFormedAnswers(t *testing.T) {
	const several = "script P = \"x.num\"\nfn f(int): int\nlet all = forall x in ints: #![trigger f(x)] f(x) > 0\nfor payment { find a: sum(a in @u:*: 1) > 0 }\n" +
		"scenario s { vars { number $n } run payment as p with $amount = $n run \"payment\" prop b: all by { assert p.sent(@u:p.$n) > x } }\ninvariant i: true runtime machine\n" +
		"invariant j except P, payment: forall $l in ids: if $l == \"a\" then true else false for P, payment { let k = 1 }\n" +
		"scenario t from empty { run any of P, payment up to 2 times sharing $amount, $payer }"
	payment := example(t, "proved/payment.num")
	for _, whole := range []*source.File{payment.Script, payment.Props, source.NewFile(payment.Props.Path, several)} {
		for end := range len(whole.Text) + 1 {
			subject, file := payment, source.NewFile(whole.Path, whole.Text[:end])
			if whole == payment.Script {
				subject.Script = file
			} else {
				subject.Props = file
			}
			x := assist.New([]project.Subject{subject})
			if completions, typed := x.Complete(file.Path, end); completions != nil && typed.End != end {
				t.Fatalf("completion replaces %q in:\n%s", typed.Text(), file.Text)
			}
			x.SignatureAt(file.Path, end)
			checkOutline(t, x.Outline(file.Path))
			last := 0
			for _, h := range x.Highlights(file.Path) {
				if h.Start < last {
					t.Fatalf("%q overlaps in:\n%s", h.Text(), file.Text)
				}
				last = h.End
			}
			if edits, err := x.Rename(file.Path, end, "fresh"); err == nil && len(edits) == 0 {
				t.Fatalf("an empty rename in:\n%s", file.Text)
			}
		}
	}
}

// The checker resolves names its own way, so it would find a use that a rename missed.
func TestRenamedExamplesStillCheck(t *testing.T) {
	e := engine.New(engine.Options{})
	defer e.Close()
	inJSON := project.Subject{
		Main:   "l.json",
		Script: source.NewFile("l.json", `{"transactions": {"T": {"script": "vars { string $\u0069d }\nset_tx_meta(\"é\", $id) send [A 1] (source = @world destination = @u:$id)"}}}`),
		Props:  source.NewFile("l.json.props", "prop p: received(@u:$id) == 1"),
	}
	for _, subject := range []project.Subject{inJSON, example(t, "issuer/ledger.yaml"), example(t, "marketplace/ledger.yaml"), example(t, "hints/tiers.num")} {
		x, renamed := assist.New([]project.Subject{subject}), 0
		for _, h := range append(x.Highlights(subject.Script.Path), x.Highlights(subject.Props.Path)...) {
			if !h.Declares {
				continue
			}
			edits, err := x.Rename(h.File.Path, h.Start, "fresh")
			if err != nil {
				if h.Kind != assist.Variable || !strings.Contains(err.Error(), " share ") {
					t.Errorf("%s: %v", h.Location(), err)
				}
				continue
			}
			renamed++
			report := e.Load(subject.Edited(edits)).Report()
			if source.HasErrors(report.Problems) {
				t.Errorf("%s: %s", h.Location(), report.Problems[0].Message)
			}
		}
		if renamed < 2 {
			t.Errorf("%s: only %d names were renamed", subject.Path(), renamed)
		}
	}
}

// BenchmarkKeystroke reads the texts afresh, completes and highlights.
func BenchmarkKeystroke(b *testing.B) {
	for _, path := range []string{"proved/payment.num", "marketplace/ledger.yaml"} {
		subject := example(b, path)
		b.Run(path, func(b *testing.B) {
			for b.Loop() {
				x := assist.New([]project.Subject{subject})
				x.Complete(subject.Props.Path, len(subject.Props.Text)/2)
				x.Highlights(subject.Props.Path)
			}
		})
	}
}

func TestNamesInLaterForms(t *testing.T) {
	const text = `script A = "a.num"
script B = "b.num"
let of = 1
invariant i except A: forall $order in ids: if of > 0 then balance(@o:$order, X) > 0 else false
for A { let k = 1 }
for B { let k = 2  let own = 3 }
for A, B { prop p: k > 0 }
scenario s from empty { run any of A, payment up to 2 times sharing $price  prop q: $price > 0 }`
	subject := example(t, "proved/payment.num")
	subject.Props = source.NewFile(subject.Props.Path, text)
	x, path := assist.New([]project.Subject{subject}), subject.Props.Path
	for _, c := range []struct {
		at, name string
		replaced []string
	}{
		{"$order, X", "o", []string{"$order", "$o"}},
		{"A:", "C", []string{"A", "C"}},
		{"k > 0", "n", []string{"k", "n"}},
		{"of > 0", "n", []string{"of =", "n =", "of >", "n >"}},
		{"of > 0", "then", nil},
		{"$price ", "from", []string{"$price", "$from"}},
		{"own", "p", nil},
	} {
		edits, err := x.Rename(path, strings.Index(text, c.at), c.name)
		if got := subject.Edited(edits).Props.Text; (err != nil) != (c.replaced == nil) || got != strings.NewReplacer(c.replaced...).Replace(text) {
			t.Errorf("%s: %v\n%s", c.at, err, got)
		}
	}
	var keywords, entries []string
	for _, h := range x.Highlights(path) {
		if h.Kind == assist.Keyword && !strings.Contains(" script let for prop ", " "+h.Text()+" ") {
			keywords = append(keywords, h.Text())
		}
	}
	for _, entry := range x.Outline(path)[6:] {
		entries = append(entries, entry.Name+": "+entry.Children[0].Name)
	}
	docs, _ := x.DocsAt(path, strings.Index(text, "$order, X"))
	for got, want := range map[string]string{
		strings.Join(keywords, " "): "invariant except forall in if then else scenario from empty run any of up to times sharing",
		strings.Join(entries, "; "): "A, B: p; s: run any of A, payment up to 2 times sharing $price",
		docs[0].Code:                "$order in ids",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
