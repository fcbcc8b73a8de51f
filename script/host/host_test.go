package host_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/source"
)

const pay = "send [USD 1] (source = @a destination = @b)"

// file takes ' for a backtick, ^ for a single quote, and PAY for a script.
func file(path, text string) *source.File {
	return source.NewFile(path, strings.NewReplacer("'", "`", "^", "'", "PAY", pay).Replace(text))
}

func only(t *testing.T, f *source.File) *source.File {
	t.Helper()
	found := host.Find(f.Path, f).Scripts
	if len(found) != 1 || found[0].File == nil {
		t.Fatalf("got %s in\n%s", outline(found), f.Text)
	}
	return found[0].File
}

func find(path, text string) []host.Script { return host.Find(path, file(path, text)).Scripts }

// outline spells each script as its name and its state.
func outline(found []host.Script) string {
	var all []string
	for _, each := range found {
		switch {
		case each.Unread != nil:
			all = append(all, each.Name+" unread at "+each.Unread.Span.Text()+": "+each.Unread.Message)
		case each.Skipped:
			all = append(all, each.Name+" skipped")
		default:
			all = append(all, strings.TrimSpace(each.Name+" "+each.Variant.When))
		}
	}
	return strings.Join(all, "; ")
}

// noise has, for each host, what a careless reader would take for the start of a string.
var noise = map[string]string{
	"a.ts": "// it^s \"é😀\" '\n/* ^ \" ' */\nconst quotes = /[^\"']/g, half = (a) / 2 / b!  / 2;\nif (x) /^/.test(y);\n" +
		"@Injectable() class A<T> { #p?: Map<string, T> = '${ { a: \"}\" }.a + '${1}' }' }\n",
	"a.jsx": "const page = <p title=\"^\">Don^t {x ? <b>image/*</b> : 1} a ' <br/></p>;\nconst more = <br />, f = <T>(x); return /'/;\nconst it = <>It^s</>; ",
	"a.go":  "package a\n// it^s \"é😀\" '\n/* ^ \" ' */\nvar q, r = ^\"^, regexp.MustCompile('[\"^]')\nvar tick = ^'^\n",
	"a.py":  "# it^s \"é😀\"\ndef f():\n    \"\"\"Don^t \" stop.\"\"\"\n    return re.compile(r^[\\^\"]^), f\"{d[^k^]:>{w}}\"\n",
	"a.md":  "Some \"é😀\" 'code'.\n\n~~~js\n'''numscript\nsend\n'''\n~~~\n\n",
}

func TestEscapesLineEndsAndNoise(t *testing.T) {
	const want = "// é😀\n" + pay + "\nset_tx_meta(\"k\", \"v\")"
	for path, spellings := range map[string][]string{
		"a.ts": {
			"const S = '// é😀\nPAY\nset_tx_meta(\"k\", \"v\")'",
			`const S = "// \xe9\ud83d\ude00\nPAY\u000aset_tx_meta(\"\k\", \"v\")".trim()`,
			"const S = ^// \\u{e9}😀\\n^ +\n  'PAY\\\n' + ^\\nset_tx_meta(\"k\", \"v\")^",
			"const S = String.raw'// é😀\nPAY\nset_tx_meta(\"k\", \"v\")'",
		},
		"a.jsx": {"const S = numscript'// é😀\nPAY\nset_tx_meta(\"k\", \"v\")'"},
		"a.go": {
			"const S = '// é😀\nPAY\nset_tx_meta(\"k\", \"v\")'",
			`var S = "// \xc3\xa9\U0001F600\012PAY\n" +` + "\n" + `"set_tx_meta(\"\u006b\", \"v\")"`,
		},
		"a.py": {
			"S = \"\"\"\\\n// é😀\nPAY\nset_tx_meta(\"k\", \"v\")\"\"\"",
			"S = dedent(\n    r^^^// é😀\nPAY\nset_tx_meta(\"k\", \"v\")^^^\n).strip()",
			"S = (\n  \"// \\xe9\\U0001F600\\12\"  # it^s\n  f^PAY\\n^\n  \"set_tx_meta(\\\"k\\\", \\\"v\\\")\"\n)",
			"S = ^// é😀\\n^ \\\n  ^PAY\\nset_tx_meta(\"k\", \"v\")^",
		},
		"a.md": {
			"'''numscript\n// é😀\nPAY\nset_tx_meta(\"k\", \"v\")\n'''",
			"- item\n\n  > ~~~Numscript title\n  > // é😀\n  > PAY\n  > set_tx_meta(\"k\", \"v\")\n  > ~~~",
		},
		"a.json": {`{"note": "é\"", "script": {"vars": {}, "plain": "\/\/ \u00e9\ud83d\ude00\nPAY\nset_tx_meta(\"k\", \"v\")"}}`},
	} {
		for _, spelling := range spellings {
			for _, newline := range []string{"\n", "\r\n"} {
				f := file(path, source.ByteOrderMark+strings.ReplaceAll(noise[path]+spelling+"\n", "\n", newline))
				got := only(t, f)
				if strings.TrimSuffix(got.Text, "\n") != want {
					t.Errorf("got %q from\n%s", got.Text, f.Text)
					continue
				}
				at := strings.Index(got.Text, "@b")
				if place := got.Span(at, at+2).Outer(); place.Text() != "@b" {
					t.Errorf("@b is at %q in\n%s", place.Text(), f.Text)
				} else if back, ok := got.Inner(place.Start); !ok || back != at {
					t.Errorf("@b maps back to %d, not %d, in\n%s", back, at, f.Text)
				}
				checkEdit(t, f, source.Edit{Span: got.Span(at, at+2), NewText: "{\n10% to @c\nremaining kept\n} /* \"é\" */"})
			}
		}
	}
}

func checkEdit(t *testing.T, f *source.File, edit source.Edit) {
	t.Helper()
	outer, ok := source.Outer(edit)
	if !ok {
		t.Errorf("the edit cannot be written in\n%s", f.Text)
	} else if got, want := only(t, f.Apply([]source.Edit{outer})).Text, edit.Span.File.Apply([]source.Edit{edit}).Text; got != want {
		t.Errorf("the edit gives %q, not %q", got, want)
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct{ path, text, want string }{
		{"a.ts", "export const FEE: Record<string, string> = 'PAY'\nlet b = 'PAY', c = \"PAY\"", "FEE b c"},
		{"a.ts", "const refund = (id: string): string =>\n  'PAY'\nexport async function top_up(a) {\n  log(a)\n  if (a) { return 'PAY' }\n}", "refund top_up"},
		{"a.ts", "class L {\n  private readonly hold: string = 'PAY'\n  async settle(a: A): Promise<void> {\n await this.api.post({ script: { plain: 'PAY' } })\n} }", "hold settle"},
		{"a.js", "module.exports = { capture: 'PAY', \"pay-out\": () => 'PAY', cancel() { const script = 'PAY' } }\nfunction other() { let script = 0\n script += 1 }", "capture pay-out cancel"},
		{"a.js", "function f(x) { return x ? 'PAY' : 'PAY' }\nrun('PAY')\nconst f_2 = 'PAY'", "f a f_2"},
		{"a.go", "const (\n A = 'PAY'\n B string = 'PAY'\n)\nvar m = map[string]string{\"c\": 'PAY'}\nfunc (s *S) Pay(n int) error {\n if n > 0 {\n return s.run(Script{Plain: 'PAY'})\n }\n}", "A B c Pay"},
		{"a.py", "A: str = \"PAY\"\nclass L:\n  def pay(self):\n    if x:\n      return post(json={\"script\": {\"plain\": \"PAY\"}})\n  B = {^key^: ^PAY^}\nrun(\"PAY\")", "A pay key a"},
		{"a.ts", "class L { async deposit() { const tx = await sdk.create({ v2PostTransaction: { script: { plain: 'PAY' } } }) } }\n" +
			"const T: Record<Kind, string> = {\n [Kind.Capture]: 'PAY',\n}\nconst D = define('PAY')\nconst later = () => { calls.push({ plain: 'PAY' }) }", "deposit Capture D later"},
		{"a.go", "func Each() {\n for _, id := range ids {\n run('PAY')\n }\n}", "Each"},
		{"a.md", "'''numscript\nPAY\n'''\n## Split a *payment*\n'''numscript\nPAY\n'''\n'''numscript\nPAY\n'''", "a split_a_payment split_a_payment_2"},
		{"a.json", `[{"data": {"script": {"plain": "PAY"}}}, {"refund": {"script": {"plain": "sned"}}}, {"plain": "PAY"}]`, "data refund plain"},
	} {
		var names []string
		for _, each := range find(test.path, test.text) {
			if each.File == nil {
				t.Error(outline([]host.Script{each}))
			}
			names = append(names, each.Name)
		}
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("got %q, want %q, for\n%s", got, test.want, test.text)
		}
	}
}

func TestOrdinaryTextRaisesNothing(t *testing.T) {
	for path, text := range map[string]string{
		"a.ts":   "const a = \"send [an email] to the destination\", c = ^send $5^; fetch({ source: 1 }); f(source = 1, 'copy ${n} (source = ${a} destination = ${b})', 'sent ${n} (source = ${a}, destination = ${b})')\n// const d = 'PAY'\n/* \"PAY\" */ const e = /PAY/",
		"a.go":   "package a\n// const d = 'PAY'\nvar a = \"failed to send (source = %s)\"; var b = \"set_tx_meta(\"",
		"a.py":   "def f():\n  \"\"\"PAY\"\"\"\n  # x = \"PAY\"\n  send(source=1, destination=2)",
		"a.md":   "Try PAY\n\n'''numscript\nsource = @world\n'''",
		"c.ts":   "log('send ${n} failed (source=${a} destination=${b})'); expect(s).toContain(\"send [USD 1] (source = @a\")",
		"b.go":   "var _ = log.Printf(\"send %d bytes (source=%s, destination=%s)\")",
		"b.py":   "info(f\"save {path} to destination={dest}\"); send(a)",
		"a.json": `{"scripts": {"build": "send --source=a destination=b"}, "script": "plain"}`,
	} {
		if found := find(path, text); found != nil {
			t.Errorf("%s: got %s", path, outline(found))
		}
	}
}

// variables spells the declarations as "type name", with "!" for text and then any shape, and gives the script without them.
func variables(t *testing.T, f *source.File) string {
	t.Helper()
	tree, problems := script.Parse(f)
	if source.HasErrors(problems) {
		t.Fatalf("%v in\n%s", source.Errors(problems), f.Text)
	}
	var all []string
	for _, decl := range tree.Vars {
		if decl.Splice != nil {
			all = append(all, fmt.Sprint(decl.Type, " ", decl.Name, map[bool]string{true: "!"}[decl.Splice.IsText], decl.Splice.Shape))
		}
	}
	return strings.Join(all, ", ") + " | " + strings.TrimSpace(f.Text[tree.Statements[0].Where().Start:])
}

func TestHolesBecomeVariables(t *testing.T) {
	const rest = " (source = @a destination = @b)"
	for _, test := range []struct{ path, code, want string }{
		{"a.ts", "'send [${currency} ${String(order.totalCents)}]REST'", "asset currency!, number order_total_cents | send [$currency $order_total_cents]REST"},
		{"a.ts", "'send ${m} - [${fee}]REST'", "monetary m!, monetary fee! | send $m - $feeREST"},
		{"a.ts", "'send [${c}/2 *] (source = max ${cap} from ${payer} destination = @${this.payee})'",
			"asset c_2!.*/2, monetary cap!, account payer!, account payee! | send [$c_2 *] (source = max $cap from $payer destination = $payee)"},
		{"a.ts", "'send [USD 1] (source = @u:${id}:main destination = { ${p}% to @u:${id} ${n}/100 to @u:x_${id} remaining kept })'",
			`account id!, portion p, number n, account x_id!x_[\w:-]* | send [USD 1] (source = @u:$id:main destination = { $p to @u:$id $n/100 to @u:$x_id remaining kept })`},
		{"a.ts", "'set_account_meta(@u:${id}, \"k\", \"${id}\") set_tx_meta(\"k\", \"no. ${n}\")'", `string id!, string no_n_text!no\. (?s:.*) | set_account_meta(@u:$id, "k", $id) set_tx_meta("k", $no_n_text)`},
		{"a.go", "fmt.Sprintf('send [USD %d + %d]REST', <-ch, <-ch)", "number ch, number ch_2 | send [USD $ch + $ch_2]REST"},
		// A call may give another value each time, and the script's own names are not taken.
		{"a.ts", "'vars { number $n }\nsend [USD ${n}]REST send [USD ${n.toString()}]REST send [USD ${q.pop()} + ${q.pop()}]REST'",
			"number n_2, number q_pop, number q_pop_2 | send [USD $n_2]REST send [USD $n_2]REST send [USD $q_pop + $q_pop_2]REST"},
		{"a.ts", "'#![feature(\"experimental-oneof\")]\nsend [USD ${n}]REST'", "number n | send [USD $n]REST"},
		{"a.js", "\"send [USD \" + cents * 100 + \"] (source = @u:\" + user.ids[0] + \" destination = @b)\"", "number cents_100, account user_ids_0! | send [USD $cents_100] (source = @u:$user_ids_0 destination = @b)"},
		{"a.go", "fmt.Sprintf('send [%s %d] (source = @u:%[2]d destination = { 10%% to @%s remaining kept })', asset, o.N, f(a, b))",
			"asset asset!, number o_n, account f_a_b! | send [$asset $o_n] (source = @u:$o_n destination = { 10% to $f_a_b remaining kept })"},
		{"a.go", "'send [USD %d]REST'", "number arg_1 | send [USD $arg_1]REST"},
		{"a.go", "'send [{{ .Asset }} {{.Amount}}]REST'", "asset asset!, number amount | send [$asset $amount]REST"},
		{"a.go", "'send [USD 1] (source = {{ @a } @c} destination = { 10% to @b 90%kept })'", " | send [USD 1] (source = {{ @a } @c} destination = { 10% to @b 90%kept })"},
		// A string may be a format even if it is a script as it stands.
		{"a.go", "'set_tx_meta(\"k\", \"%s\")'", `string arg_1! | set_tx_meta("k", $arg_1)`},
		{"a.go", "'set_tx_meta(\"k\", \"{{ .ID }}\")'", `string id! | set_tx_meta("k", $id)`},
		{"a.py", "^set_tx_meta(\"k\", \"{id}\")^", `string id! | set_tx_meta("k", $id)`},
		// A type that is in sight says whether a hole is text.
		{"a.ts", "(id: number, n: string) => 'send [USD ${n}] (source = @u:${id} destination = @b)'", "number n!, account id | send [USD $n] (source = @u:$id destination = @b)"},
		{"a.go", "func(n string) { return fmt.Sprintf('send [USD %v + %s]REST', n, m) }", "number n!, number m! | send [USD $n + $m]REST"},
		// Holes are one only if their text is sure to be.
		{"a.ts", "'send [USD ${this.n} + ${n} + ${Number(n)} + ${String(n)}]REST set_tx_meta(\"k\", ${n})'",
			`number n, number n_2, number n_3 | send [USD $n + $n_2 + $n_3 + $n_2]REST set_tx_meta("k", $n_2)`},
		{"a.go", "fmt.Sprintf('send [USD %d] (source = @u:%03d destination = @v:%x)', n, n, n)",
			"number n, account n_2, account n_3! | send [USD $n] (source = @u:$n_2 destination = @v:$n_3)"},
		{"a.ts", "\"send [USD \" + await amount() % 4 + \"] (source = @\" + (a === ^x y^ ? ^b^ : c) + \" destination = @b)\"",
			"number await_amount_4, account a_x_y_b_c! | send [USD $await_amount_4] (source = $a_x_y_b_c destination = @b)"},
		{"a.py", "f\"send [USD {self.n}] (source = {{ @u:{user_id:d} }} destination = @{d[^to^]!s})\"", "number n, number user_id, account d_to! | send [USD $n] (source = { @u:$user_id } destination = $d_to)"},
		{"a.py", "(\"send [{} {n}]\"\n\"REST\").format(code, n=5)", "asset code!, number n | send [$code $n]REST"},
		{"a.py", "t\"send [USD {n}]REST\"", "number n | send [USD $n]REST"},
		{"a.py", "\"send [%s %d]REST\" % (code, n)", "asset code!, number n | send [$code $n]REST"},
		{"a.py", "\"send [USD {n}] (source = {{ @a }} destination = @b)\"", "number n | send [USD $n] (source = { @a } destination = @b)"},
	} {
		got := variables(t, only(t, file(test.path, "S = "+strings.ReplaceAll(test.code, "REST", rest))))
		if want := strings.ReplaceAll(test.want, "REST", rest); got != want {
			t.Errorf("%s\n got %s\nwant %s", test.code, got, want)
		}
	}
}

func TestAScriptThatOnlyARunKnowsIsOneUnreadEntry(t *testing.T) {
	for _, test := range []struct{ path, code, says string }{
		{"a.ts", "S = '${head}\nPAY\n${tail}'", "whole statements"},
		{"a.ts", "S = 'PAY\n${legs.map((leg) => 'PAY').join(\"\\n\")}'", ""},
		{"a.ts", "S = 'PAY' + extra", "whole statements"},
		{"a.ts", "S = makeHeader(a) + 'PAY'", "whole statements"},
		{"a.ts", "S = 'vars { ${declarations} }\nPAY'", "whole statements"},
		{"a.ts", "S = 'send [USD 1] (source = @a destination = { ${clauses} remaining kept })'", "one amount"},
		{"a.ts", "S = 'send [USD 1] (source = { ${sources} } destination = @b)'", "one amount"},
		{"a.ts", "S = 'send [USD ${n}00] (source = @a destination = @b)'", "one amount"},
		{"a.ts", "S = 'PAY set_tx_meta(\"${key}\", 1)'", "one amount"},
		{"a.ts", "S = 'PAY'.trim().replace(\"@a\", payer)", ""},
		{"a.ts", "let s = 'PAY'\nif (fee) s += more", ""},
		{"a.ts", "S = [head, 'PAY'].join(\"\\n\")", ""},
		{"a.ts", "parts.push('PAY')", ""},
		{"a.ts", "S = 'send [USD ${n ?? \"*\"}] (source = @a destination = @b)'", "one amount"},
		{"a.ts", "S = 'vars { number $n }\n${legs.map((leg) => 'PAY').join(\"\\n\")}'", ""},
		{"a.ts", "S = '${legs.map((leg) => 'PAY').join(\"\\n\")}'", ""},
		{"a.ts", "S = legs.map((leg) => { return 'PAY' }).filter(Boolean).join(\"\\n\")", ""},
		{"a.ts", "S = (fee ? 'PAY' : none) + tail", ""},
		{"a.ts", "let s = 'PAY'\ns = '${s}${more}'", ""},
		{"a.ts", "S = [\"send [USD 1] (\", \"source = @a destination = @b)\"].join(\"\\n\")", ""},
		{"a.py", "sends = [f\"PAY\" for p in ps]\nrun(\"\".join(sends))", ""},
		{"a.py", "S = \"{header}\\nPAY\".format(header=h)", "whole statements"},
		{"a.py", "S = \"{% for p in ps %}PAY{% endfor %}\"", "loop"},
		{"a.go", "parts = append(parts, fmt.Sprintf('PAY'))", ""},
		{"a.go", "S = fmt.Sprintf('%sPAY', head)", "whole statements"},
		{"a.go", "S = fmt.Sprintf('send [USD %d] (source = @a destination = { 10% to @b remaining kept })', n)", "write `%%`"},
		{"a.go", "func F() {\nb.WriteString(\"vars {\")\nb.WriteString('PAY')\n}", ""},
		{"a.py", "S = dedent(\"PAY\") + more", ""},
		{"a.py", "s = \"PAY\"\ns += more", ""},
		{"a.go", "b.WriteString('PAY')", ""},
		{"a.go", "S = strings.Join([]string{'PAY', more}, \"\\n\")", ""},
		{"a.js", "const body = { plain: 'PAY' }; body.plain += extra", ""},
		{"a.go", "r.Plain = 'PAY'\nr.Plain += extra", ""},
		{"a.py", "class A:\n  def f(self):\n    self.s = \"PAY\"\n  def g(self):\n    self.s += extra", ""},
		{"a.js", "let s; if (a) s = 'PAY'; s += extra", ""},
		{"a.js", "const S = 'PAY'; const FULL = S + \"\\n\" + extra", ""},
		{"a.js", "const S = 'PAY'; const FULL = head + S", ""},
		{"a.js", "const S = 'PAY'; const FULL = '${S}\\n${extra}'", ""},
		{"a.js", "const S = 'PAY'; const FULL = [f(a), S].join(\"\")", ""},
		{"a.py", "S = \"PAY\"\nFULL = \"\".join([head, S])", ""},
		{"a.go", "S = fmt.Sprintf(\"%s%s\", 'PAY', extra)", ""},
		{"a.go", "const S = 'PAY'\nvar full = fmt.Sprintf(\"%s\\n%s\", head, S)", ""},
		{"a.py", "S = re.sub(\"10\", n, \"PAY\")", ""},
		{"a.ts", "const S = 'PAY'; post(await expand(S))", ""},
		{"a.ts", "const S = 'PAY'; const t = await expand(S); post({script: {plain: t}})", ""},
		{"a.ts", "const S = 'PAY'; post(Handlebars.compile(S)(x))", ""},
		{"a.ts", "const m = new Map<string, string>([[k, 'PAY']]); post(m.get(k)!.replace(a, b))", ""},
		{"a.ts", "class A { static S = 'PAY'; }\npost(A.S.slice(1))", ""},
		{"a.ts", "const S = patch'PAY'", ""},
		{"a.ts", "const f = (from) => 'send [USD 1] (source = ${from} destination = @b)'; f(^{ @a @b }^)", "one amount"},
		{"a.ts", "S = 'send [USD 1] (source = @users:${a}${b} destination = @b)'", "one amount"},
		{"a.ts", "function f() { let s = 'PAY'; legs.forEach((l) => { s += l }); return s }", "loop"},
		{"a.go", "func New() *T { return &T{Script: 'PAY'} }\nfunc (t *T) Go() { post(t.Script + more) }", ""},
		{"a.py", "class A:\n  S = ^PAY^\n  def f(self):\n    return self.S[1:]", ""},
		{"a.json", "[\"send [USD 1] (\", \" source = @a\", \" destination = @b)\"]", "part of a script"},
		{"a.ts", "const S = 'PAY'; postOrError(S + more)", ""},
		{"a.md", "Try\n\n    run(^PAY^)", "among other text"},
		{"a.ts", "const o = {a: 'PAY', b() { return this.a + x }}", ""},
		{"a.ts", "const S = 'PAY'; ((s) => post(s + x))(S);", ""},
		{"a.ts", "const S = 'PAY'; patch.call(null, S); function patch(s) { post(s + x) }", ""},
		{"a.html", "<pre>PAY</pre>", "not plain"},
		{"a.yaml", "a: {{ .x }\nb: |\n  PAY", "not plain"},
		{"a.go", "S = '{{range .Legs}}\nPAY\n{{end}}'", "loop"},
	} {
		if found := find(test.path, test.code); len(found) != 1 || found[0].Unread == nil || !strings.Contains(found[0].Unread.Message, test.says) {
			t.Errorf("%s: got %s", test.code, outline(found))
		}
	}
}

func TestAScriptThatIsOnlyPassedOnStaysKnown(t *testing.T) {
	for path, code := range map[string]string{
		"a.js": "const S = 'PAY'; log(\"running \" + S, 'of ${S} for ${id}'); all = [S, other]; (await post(S)).replace(a, b); other.S += 1",
		"a.ts": "function f() {\n  post({ plain: 'PAY' })\n}\nfunction g() {\n  note.plain += more\n}",
		"a.go": "const S = 'PAY'\nvar body = fmt.Sprintf(\"{%q: %q}\", key, S)",
		"b.go": "package pay\n\nfunc pay() string { return 'PAY' }",
	} {
		only(t, file(path, code))
	}
}

func TestVariants(t *testing.T) {
	for _, test := range []struct{ path, code, want string }{
		{"a.ts", "S = 'send [USD 1] (source = @a${credit ? ^ allowing unbounded overdraft^ : ^^} destination = @b)'", "S when 'credit'; S unless 'credit'"},
		// One condition goes one way.
		{"a.ts", "S = 'send [USD 1] (source = @${up ? ^a^ : ^b^} destination = @${!up ? ^a^ : ^b^})'", "S when 'up'; S unless 'up'"},
		{"a.py", "def f(a):\n  if a:\n    s = ^PAY^\n  elif b:\n    s = ^//\\nPAY^\n  post(s)", "f when 'a'; f unless 'a' and when 'b'"},
		{"a.ts", "let s = ^send [USD 1] (^\ns += ^source = @a destination = @b)^", "s"},
		{"a.go", "S = fmt.Sprintf(\"send [USD %d] (\", n) + \" source = @a destination = @b)\"", "S"},
		{"a.go", "const S = 'PAY{{if .A}} PAY{{else if .B}}\nPAY{{else}}{{end}}'", "S when '.A'; S unless '.A' and when '.B'; S unless '.A' and unless '.B'"},
	} {
		if got := outline(find(test.path, test.code)); got != file("", test.want).Text {
			t.Errorf("%s: got %s", test.code, got)
		}
	}
	code := "let s = 'PAY'"
	for i, want := range []int{2, 4, 8, host.MaxVariants, 1} {
		code += fmt.Sprintf("\nif (c%d) s += '\nPAY //%[1]d'", i)
		if found := find("a.ts", code); len(found) != want || (found[0].Unread != nil) != (want == 1) {
			t.Errorf("%d conditions give %s", i+1, outline(found))
		}
	}
}

func TestAHoleIsAnotherVariableOnceItsNameIsAssigned(t *testing.T) {
	const send = "'send [USD ${n}] (source = @a destination = @b)\n'"
	for between, want := range map[string]string{"log(n)": "number n |", "n *= 2": "number n, number n_2 |"} {
		got := variables(t, only(t, file("a.ts", "function f(n) { let s = "+send+"; "+between+"; s += "+send+"; return s }")))
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s gives %s", between, got)
		}
	}
}

func TestAConstantThatIsHiddenIsNotItsText(t *testing.T) {
	for _, test := range [][2]string{
		{"a.ts", "const A = ^x^; function f(A) { return SEND }"},
		{"a.ts", "const A = ^x^; for (const A of all) post(SEND)"},
		{"a.ts", "const A = ^x^; try {} catch (A) { post(SEND) }"},
		{"a.go", "const A = \"x\"\nfunc f() (A string) { return SEND }"},
		{"a.py", "A = ^x^\nall = [post(SEND) for A in each]"},
	} {
		code := strings.Replace(test[1], "SEND", `"send [USD 1] (source = @" + A + " destination = @b)"`, 1)
		if got := variables(t, only(t, file(test[0], code))); !strings.HasPrefix(got, "account a!") {
			t.Errorf("%s gives %s", code, got)
		}
	}
}

func TestASkipIsForOneScript(t *testing.T) {
	for _, code := range []string{
		"A = \"// numprove:skip\\nPAY\"\nB = 'PAY'", "A = 'PAY' // numprove:skip\nB = 'PAY'", "B = 'PAY'\n// numprove:skip\nA = 'PAY'",
		"B = 'PAY'; A = '/* numprove:skip */PAY'", "A = '/* numprove:skip */PAY'; B = 'PAY'",
	} {
		if found := find("a.js", code); len(found) != 2 || found[0].Skipped != (found[0].Name == "A") || found[1].Skipped != (found[1].Name == "A") {
			t.Errorf("%s has %v", code, found)
		}
	}
}

// A script's text tells it from another, so it must change with all that gives a hole its value, and not with their layout.
func TestAScriptChangesWithWhatFillsItsHoles(t *testing.T) {
	const rest = " (source = @a destination = @b)"
	for _, test := range []struct {
		path, code, from, to string
		changes              bool
	}{
		{"a.py", `S = "send [USD {n}]REST".format(m=1, n=cents)`, "n=cents", "n=cents*100", true},
		{"a.py", `S = "send [USD {n}]REST".format(m=1, n=cents)`, "m=1", "m=2", false},
		{"a.py", `S = "send [USD %(n)d]REST" % {"n": cents}`, "cents", "fee", true},
		{"a.py", "S = \"send [USD {n}]REST\"\ndef f():\n  post(S.format(**old))", "old", "new", true},
		{"a.py", "def f(a):\n  n = a * 3\n  return f\"send [USD {n}]REST\"\ndef g():\n  n = 5", "a * 3", "a * 30", true},
		{"a.py", "def f(a):\n  n = a * 3\n  return f\"send [USD {n}]REST\"\ndef g():\n  n = 5", "n = 5", "n = 6", true},
		{"a.go", "const S = 'send [USD %d + %d]REST'\nfunc F() { post(fmt.Sprintf(S, a, b)) }", "a, b", "b, a", true},
		{"a.go", "var S = fmt.Sprintf('send [USD %d]REST', fee)\nconst (\n\tfee int = 3\n)", "= 3", "= 30", true},
		{"a.ts", "const FEE: number = 3;\nconst S = 'send [USD ${FEE}]REST'", "= 3", "= 30", true},
		{"a.ts", "const FEES = {\n  own: 3,\n}\nconst S = 'send [USD ${FEES.own}]REST'", "own: 3", "own: 30", true},
		{"a.ts", "const FEES = {\n  own: 3,\n}\nconst S = 'send [USD ${FEES.own}]REST'", "\n  own: 3,\n", "own:3", false},
		{"a.ts", `S = 'send [USD ${f(o["a b"], n * 100)}]REST'`, `o["a b"], n * 100`, "\n o[^a b^],\n n*100,\n", false},
		{"a.ts", `S = 'send [USD ${o["a b"]}]REST'`, "a b", "a  b", true},
	} {
		code := strings.ReplaceAll(test.code, "REST", rest)
		old, changed := only(t, file(test.path, code)), only(t, file(test.path, strings.Replace(code, test.from, test.to, 1)))
		if (old.Text != changed.Text) != test.changes {
			t.Errorf("%s with %s: from\n%s\nto\n%s", test.code, test.to, old.Text, changed.Text)
		}
	}
}

func TestAWholeFileMayBeATemplate(t *testing.T) {
	plain := file("a.num", "// {{range .X}}\nPAY")
	if got := host.Whole(plain); got[0].File != plain {
		t.Errorf("a comment makes a template: %s", outline(got))
	}
	loop := host.Whole(file("a.num", "PAY\n{{- range $i, $leg := .Legs }}\nPAY\n{{- end }}"))
	if loop[0].Unread == nil || loop[0].Unread.Span.Location() != "a.num:2:1" {
		t.Errorf("a loop gives %s", outline(loop))
	}
	value := host.Whole(file("a.num", "send [USD {{.N}}] (source = @a destination = @b)"))
	if !strings.HasPrefix(variables(t, value[0].File), "number n |") {
		t.Errorf("a value gives %s", value[0].File.Text)
	}
}

func TestEditsKeepToTheHolesAndTheFormat(t *testing.T) {
	for path, code := range map[string]string{
		"a.ts": "S = 'send [USD ${n}] (source = @a destination = @b)'", "a.py": "S = f\"send [USD {n}] (source = @a destination = @b)\"",
		"a.go": "S = fmt.Sprintf(\"send [USD %d] (source = @a destination = @b)\", n)",
	} {
		f := file(path, code)
		inner := only(t, f)
		span := func(text string) source.Span {
			at := strings.LastIndex(inner.Text, text)
			return inner.Span(at, at+len(text))
		}
		checkEdit(t, f, source.Edit{Span: span("@b"), NewText: "{\n10% to @c\nremaining kept }"})
		if hole := span("$n").Outer().Text(); !slices.Contains([]string{"${n}", "{n}", "%d"}, hole) {
			t.Errorf("the variable is at %q", hole)
		}
		for _, edit := range []source.Edit{{Span: span("@b"), NewText: "{ max [USD $n] to @b remaining kept }"}, {Span: span("$n"), NewText: "$m"}, {Span: span("number"), NewText: "string"}} {
			if outer, ok := source.Outer(edit); ok {
				t.Errorf("%s is written as %s", edit.NewText, f.Apply([]source.Edit{outer}).Text)
			}
		}
	}
}

// An editor hands over every text on the way to a whole one.
func FuzzFind(f *testing.F) {
	for path, text := range noise {
		whole := file(path, text+"S = f(('send [${a} %d {b}] (source = @${c}:x destination = {{.D}})' + \"PAY\\u00\" + g[1]).format(a) % (b,))\n'''numscript\nPAY").Text
		for end := len(file(path, text).Text); end <= len(whole); end++ {
			f.Add(path, whole[:end])
		}
	}
	f.Add("a.ts", file("", "'PAY ${#").Text)
	f.Add("a.py", file("", "x\n: ^PAY^").Text)
	for random, i := seeded.Random(20), 0; i < 50; i++ {
		p := generateProgram(random)
		f.Add(strings.ToLower(p.path), p.text)
	}
	name := regexp.MustCompile(`^a\.\w+$`)
	f.Fuzz(func(t *testing.T, path, text string) {
		if !name.MatchString(path) {
			return
		}
		for _, each := range host.Find(path, source.NewFile(path, text)).Scripts {
			if each.File == nil && each.Unread == nil && !each.Skipped {
				t.Error("a script is refused with no error")
			} else if each.File != nil && each.File.Span(0, len(each.File.Text)).Outer().End > len(text) {
				t.Error("a script lies outside its host")
			}
		}
	})
}

func TestASlipAtTheStartLeavesAScript(t *testing.T) {
	for _, text := range []string{"sned [USD 1] (source = @a destination = @b)", "var {\n account $a\n}\nPAY", "\u00a0send\u00a0[USD 1] (\u00a0source = @a\u00a0destination = @b)", "send 42 (source = @a destination = @b)"} {
		only(t, file("a.ts", "send('"+text+"')"))
	}
}

func TestAFileThatCannotBeReadIsUnreadOnlyIfItHasASend(t *testing.T) {
	for name, filler := range map[string]string{"large": strings.Repeat(" ", host.MaxFileSize), "Latin-1": "// caf\xe9\n"} {
		if found := find("a.js", filler+"send(a, destination = b)"); found != nil {
			t.Errorf("%s with no script: %s", name, outline(found))
		}
		if found := find("a.js", filler+"S = 'PAY'"); len(found) != 1 || found[0].Unread == nil {
			t.Errorf("%s with a script: %s", name, outline(found))
		}
	}
}
