package fix

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/prover/kernel"
	"github.com/numprove/numprove/source"
)

// folder is a project on disk, which is the working folder.
type folder struct {
	*testing.T
	engine *engine.Engine
}

// folderOf takes a path and a text for each file.
func folderOf(t *testing.T, files ...string) folder {
	f := folder{t, enginetest.Start(t, engine.Options{Jobs: 1})}
	t.Chdir(t.TempDir())
	f.write(files...)
	return f
}

func (f folder) write(files ...string) {
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(file[0], []byte(file[1]), 0o600); err != nil {
			f.Fatal(err)
		}
	}
}

func (f folder) apply(fix source.Fix) {
	for _, edit := range fix.Edits {
		f.write(edit.Span.File.Path, edit.Span.File.Apply(fix.Edits).Text)
	}
}

func (f folder) open(script string) (subject project.Subject, others []project.Subject) {
	projects := project.Open(project.Disk{}, ".")
	subject = projects.Surrounded(projects.Subjects(script)[0])
	return subject, projects.Others(subject)
}

// verdict gives the one that a report has for all variants.
func (f folder) verdict(script, name string) (*engine.Check, engine.Verdict) {
	f.Helper()
	subject, _ := f.open(script)
	check := enginetest.Proved(f.T, f.engine, subject)
	for _, v := range engine.All[*engine.Verdict](check.Results()) {
		if v.Name == name {
			return check, *v
		}
	}
	f.Fatalf("no verdict %s: %v", name, check.Results().Diagnostics())
	return nil, engine.Verdict{}
}

func (f folder) fixes(script, name string) []source.Fix {
	f.Helper()
	check, verdict := f.verdict(script, name)
	_, others := f.open(script)
	fixes, err := Find(f.Context(), check, verdict, others...)
	if err != nil || verdict.Grade() != engine.Failed {
		f.Fatalf("%s is %s: %v", name, verdict.Status(), err)
	}
	return fixes
}

func (f folder) audit(script string) *engine.Results {
	projects := project.Open(project.Disk{}, ".")
	return f.engine.Audit(f.Context(), projects.LedgersOf(projects.Subject(script, ""))[0], &engine.Claim{})
}

func findingOf(audit *engine.Results, check string) *engine.Finding {
	for _, found := range engine.All[*engine.Finding](audit) {
		if found.ID == check {
			return found
		}
	}
	return nil
}

func (f folder) fixesOfFinding(script, check string) []source.Fix {
	f.Helper()
	audit := f.audit(script)
	if findingOf(audit, check) == nil {
		f.Fatalf("no %s: %v", check, audit.Diagnostics())
	}
	fixes, err := ForFinding(f.Context(), f.engine, audit, *findingOf(audit, check))
	if err != nil {
		f.Fatal(err)
	}
	return fixes
}

// expect gives the fix with some words in its title, which must be there or must not.
func (f folder) expect(fixes []source.Fix, words string, isOffered bool) source.Fix {
	f.Helper()
	var titles []string
	for _, fix := range fixes {
		titles = append(titles, fix.Title)
	}
	at := slices.IndexFunc(titles, func(title string) bool { return strings.Contains(title, words) })
	if at >= 0 != isOffered {
		f.Fatalf("want %q offered: %v; got %q", words, isOffered, titles)
	} else if at < 0 {
		return source.Fix{}
	}
	return fixes[at]
}

func TestAFixMendsEveryVariant(t *testing.T) {
	code := func(always, sometimes string) string {
		return "package shop\n\nfunc pay(extra bool) string {\n\ts := `" + always + "\n`\n" +
			"\tif extra {\n\t\ts += `" + sometimes + "\n`\n\t}\n\treturn s\n}\n"
	}
	const (
		ten     = "send [USD 10] (source = @world destination = @shop)"
		onTrust = "send [USD 10] (source = @p allowing unbounded overdraft destination = @shop)"
	)
	for name, test := range map[string]struct{ code, properties, offered, refused string }{
		"both fail":  {code(ten, ten), "prop p: received(@shop) <= 5", "is at most 20", "is at most 10"},
		"one passes": {code(ten, ten), "prop p: received(@shop) <= 15", "is at most 20", "Add premise"},
		"the text that they share": {
			code(onTrust, ten), "prop p: success => after(@p) >= 0", "Remove the overdraft", "Cap",
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := folderOf(t, "pay.go", test.code, "pay.go.props", test.properties)
			check, _ := f.verdict("pay.go", "pay.p")
			if len(check.Members) != 2 {
				t.Fatalf("%d variants", len(check.Members))
			}
			fixes := f.fixes("pay.go", "pay.p")
			f.expect(fixes, test.refused, false)
			f.expect(fixes, test.offered, true)
			f.expect(fixes, "In pay", false)
			for _, fix := range fixes {
				f.apply(fix)
				if _, verdict := f.verdict("pay.go", "pay.p"); verdict.Grade() != engine.Passed {
					t.Errorf("after %q it is %s %s", fix.Title, verdict.Label(), verdict.Variant)
				}
				f.write("pay.go", test.code, "pay.go.props", test.properties)
			}
		})
	}
}

const (
	fund     = "vars { number $n }\nsend [USD $n] (source = @world destination = @pool)\n"
	draw     = "vars { number $n }\nsend [USD $n] (source = @pool allowing unbounded overdraft destination = @shop)\n"
	solvent  = "invariant solvent: balance(@pool, USD) >= 0\n"
	overdraw = "In draw: Remove the overdraft"
)

func TestAnInvariantIsMendedInTheNeighbourThatBreaksIt(t *testing.T) {
	f := folderOf(t, "fund.num", fund, "fund.props", solvent, "draw.num", draw)
	fixes := f.fixes("fund.num", "draw.solvent")
	if path := f.expect(fixes, overdraw, true).Edits[0].Span.File.Path; path != "draw.num" {
		t.Errorf("it edits %s", path)
	}
	f.write("draw.props", "prop always: $n == 5 => success")
	f.expect(f.fixes("fund.num", "draw.solvent"), overdraw, false)

	const pay = "vars { account $to }\nsend [USD 5] (source = @world destination = $to)\n" +
		"send [USD 5] (source = @pool destination = @shop)\n"
	f.write("draw.num", pay, "draw.props", "", "fund.props", "invariant shut: balance(@vault, USD) == 0\n")
	required := f.expect(f.fixes("fund.num", "draw.shut"), "Require of callers of draw: $to != @vault", true)
	if edit := required.Edits[0]; edit.Span.File.Path != "fund.props" || !strings.Contains(edit.NewText, "for draw {") {
		t.Errorf("it adds %q to %s", edit.NewText, edit.Span.File.Path)
	}
	f.apply(required)
	if _, verdict := f.verdict("fund.num", "draw.shut"); verdict.Grade() != engine.Passed {
		t.Errorf("it is then %s", verdict.Label())
	}
}

func TestAFixKeepsANeighboursInvariant(t *testing.T) {
	const (
		split = "send [USD 11] (source = @pool destination = { 1/2 to @a 1/2 to @b })\n"
		ahead = "invariant ahead: balance(@a, USD) >= balance(@b, USD)\n"
	)
	f := folderOf(t, "fund.num", fund, "split.num", split, "split.props", "prop p: received(@a) <= 5")
	f.expect(f.fixes("split.num", "p"), "Put the share", true)
	f.write("fund.props", ahead)
	f.expect(f.fixes("split.num", "p"), "Put the share", false)

	// What is proved of the scripts that were read is worth keeping too.
	f.write("other.js", unread)
	if _, verdict := f.verdict("fund.num", "split.ahead"); !verdict.IsPartial() {
		t.Fatalf("it is %s", verdict.Label())
	}
	f.expect(f.fixes("split.num", "p"), "Put the share", false)
}

const unread = "const S = `send [USD 1] (source = @pool destination = @shop)`.replace('1', more)\n"

func TestAFixIsOfferedWhileAScriptIsUnread(t *testing.T) {
	f := folderOf(t, "fund.num", fund, "fund.props", solvent, "draw.num", draw, "other.js", unread)
	f.apply(f.expect(f.fixes("fund.num", "draw.solvent"), overdraw, true))
	if _, verdict := f.verdict("fund.num", "draw.solvent"); !verdict.IsPartial() {
		t.Errorf("it is then %s", verdict.Label())
	}
}

// anyAim leaves a fix to the rules that all fixes must pass.
type anyAim struct{ findingAim }

func (anyAim) isMet(context.Context, *trial) bool { return true }

// admits replaces some text in the first file of a ledger.
func (f folder) admits(audit *engine.Results, withAudit bool, old, replacement string) (isAdmitted bool) {
	file := audit.Ledger.Subjects[0].Script
	at := strings.Index(file.Text, old)
	fix := source.Fix{Edits: []source.Edit{{Span: file.Span(at, at+len(old)), NewText: replacement}}}
	if err := f.engine.Aside(f.Context(), 0, func(solver *kernel.Solver) error {
		g := gateOfAudit(f.engine, audit, solver)
		if !withAudit {
			g.audit = nil
		}
		isAdmitted = g.admits(f.Context(), anyAim{}, &fix)
		return nil
	}); err != nil {
		f.Fatal(err)
	}
	return isAdmitted
}

func TestNoFixHidesAScriptOrAFinding(t *testing.T) {
	const code = "const A = `send [USD 1] (source = @world destination = @pool)`\n" +
		"const B = `send [USD 2] (source = @pool destination = @shop)\n" +
		"send [USD 3] (source = { max [USD 3] from @world @till } destination = @shop)`\n"
	f := folderOf(t, "a.js", code)
	audit := f.audit("a.js")
	for name, test := range map[string]struct {
		old, replacement string
		want             bool
	}{
		"another amount": {"USD 2", "USD 4", true},
		"unread":         {"@shop)`", "@shop)`.replace('2', more)", false},
		"skipped":        {"const B", "// numprove:skip\nconst B", false},
		"an error":       {"USD 2", "USD $n", false},
		"silenced":       {"send [USD 3]", "// numprove:ignore\nsend [USD 3]", false},
		"dried up":       {"USD 2", "USD 0", false},
	} {
		for _, withAudit := range []bool{false, true} {
			if got := f.admits(audit, withAudit, test.old, test.replacement); got != test.want {
				t.Errorf("%s, with the audit %v: got %v", name, withAudit, got)
			}
		}
	}
}

func TestNoFixTradesOneGuaranteeForAnother(t *testing.T) {
	const (
		in  = "const IN = `send [USD 5] (source = @bank allowing unbounded overdraft destination = @pool)`\n"
		out = "const OUT = `send [USD 5] (source = @pool destination = @shop)`\n"
	)
	f := folderOf(t, "a.js", in+out)
	before := f.audit("a.js")
	const old, replacement = "destination = @shop)", "destination = { 1/5 to @fees remaining to @shop })"
	if f.admits(before, true, old, replacement) {
		t.Error("@bank no longer mirrors @pool and @shop")
	}
	f.write("a.js", strings.Replace(in+out, old, replacement, 1))
	if had, has := guaranteesOf(before), guaranteesOf(f.audit("a.js")); len(has) < len(had) {
		t.Errorf("their number would have shown it: %q, then %q", had, has)
	}
}

func TestAFixMayStrengthenAGuarantee(t *testing.T) {
	const (
		old         = "send [USD 2]"
		replacement = "send [USD *]"
		code        = "const A = `send [USD 5] (source = @world destination = @pool)\n" +
			old + " (source = @pool destination = @shop)`\n"
	)
	f := folderOf(t, "a.js", code)
	before := f.audit("a.js")
	if !f.admits(before, true, old, replacement) {
		t.Error("it is refused")
	}
	f.write("a.js", strings.Replace(code, old, replacement, 1))
	had, has := guaranteesOf(before), guaranteesOf(f.audit("a.js"))
	if !slices.Contains(had, "pool_not_negative") || slices.Contains(has, "pool_not_negative") {
		t.Errorf("the guarantees are %q, and then %q", had, has)
	}
}

func guaranteesOf(audit *engine.Results) (names []string) {
	for _, g := range engine.All[*engine.Guarantee](audit) {
		names = append(names, g.Name)
	}
	return names
}

func TestARequirementGoesBesideTheScriptThatItIsAbout(t *testing.T) {
	const (
		deposit = "vars { monetary $m }\nsend $m (source = @bank allowing unbounded overdraft destination = @till)\n"
		closing = "send [USD/2 *] (source = @till destination = @bank)\n"
		title   = "Require of callers of deposit: asset($m) == USD/2"
	)
	schema := "transactions:\n  CLOSE:\n    script: |\n      " + closing
	f := folderOf(t, "l.yaml", schema, "l.yaml.props", "", "deposit.num", deposit)
	for path, creates := range map[string]bool{"deposit.num.props": true, "deposit.props": false} {
		if !creates {
			f.write(path, "prop p: success => delta(@till, asset($m)) >= 0\n")
		}
		fix := f.expect(f.fixesOfFinding("l.yaml", "stranded-asset"), title, true)
		if len(fix.Edits) != 1 || fix.Edits[0].Span.File.Path != path || fix.Creates != creates {
			t.Fatalf("want an edit of %s, got %+v", path, fix)
		}
		if f.apply(fix); findingOf(f.audit("l.yaml"), "stranded-asset") != nil {
			t.Errorf("with %s the finding stays", path)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAConditionMendsEveryVariant(t *testing.T) {
	const code = "package shop\n\nfunc pay(tip bool) string {\n" +
		"\ts := `vars { number $n }\nsend [USD $n] (source = @world destination = @shop)\n`\n" +
		"\tif tip {\n\t\ts += `send [USD 100] (source = @world destination = @shop)\n`\n\t}\n\treturn s\n}\n"
	f := folderOf(t, "pay.go", code, "pay.go.props", "prop p: received(@shop) <= 500")
	fixes := f.fixes("pay.go", "pay.p")
	f.expect(fixes, "$n <= 500", false)
	f.apply(f.expect(fixes, "Require of callers of pay: $n <= 400", true))
	if _, verdict := f.verdict("pay.go", "pay.p"); verdict.Grade() != engine.Passed {
		t.Errorf("it is then %s %s", verdict.Label(), verdict.Variant)
	}
}

func TestARequirementMayBeOfScriptsInSeveralFiles(t *testing.T) {
	const (
		deposit = "vars { monetary $m }\nsend $m (source = @bank allowing unbounded overdraft destination = @till)\n"
		schema  = "transactions:\n  CLOSE:\n    script: send [USD/2 *] (source = @till destination = @bank)\n"
	)
	f := folderOf(t, "l.yaml", schema, "cash.num", deposit, "cash.props", "",
		"card.num", strings.ReplaceAll(deposit, "$m", "$paid"))
	fix := f.expect(f.fixesOfFinding("l.yaml", "stranded-asset"), "Require of callers", true)
	if !fix.Creates || len(fix.Edits) != 2 || fix.Edits[0].Span.File.Path != "card.num.props" {
		t.Fatalf("got %+v", fix)
	}
	if f.apply(fix); findingOf(f.audit("l.yaml"), "stranded-asset") != nil {
		t.Error("the finding stays")
	}
}

func TestPlainIDsAreRequiredBesideTheScriptWhoseIDEscapes(t *testing.T) {
	script := func(from, to string) string {
		return "#![feature(\"experimental-account-interpolation\")]\nvars { account $u }\n" +
			"send [USD 5] (source = " + from + " destination = " + to + ")\n"
	}
	f := folderOf(t, "lock.num", script("@world", "@users:$u:locked:main"),
		"deposit.num", script("@world", "@users:$u:main"), "spend.num", script("@users:$u:main", "@shop"))
	f.apply(f.expect(f.fixesOfFinding("spend.num", "id-escapes"), "Require of callers: plain_ids", true))
	if findingOf(f.audit("spend.num"), "id-escapes") != nil {
		t.Error("the finding stays")
	}
}

// A property outranks a check: one that says a share gets nothing is mended by a clause that is then dead.
func TestOnlyAFindingsFixMustAddNoWarning(t *testing.T) {
	f := folderOf(t, "a.js", "const A = `send [USD 2] (source = @world destination = @shop)`\n")
	const dead = "{ max [USD 2] to @shop remaining to @shop }"
	if audit := f.audit("a.js"); !f.admits(audit, false, "@shop", dead) || f.admits(audit, true, "@shop", dead) {
		t.Error("want the dead clause refused with the audit alone")
	}
}
