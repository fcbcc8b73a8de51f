package host_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/source"
)

// step is some code that makes the variable OUT from IN. Before a "§" is what it needs at the top of the file.
type step struct {
	// gives lists the texts that OUT can have. It is nil for code that passes the text on.
	gives func(string) []string
	// code is in the order of wrappers, and is "" where a language has no such form.
	code [6]string
}

// wrapper is a file of one language, with the places TOP and BODY, and how it declares the script and sends it.
type wrapper struct{ path, file, declare, send string }

var wrappers = []wrapper{
	{
		"a.ts",
		"TOP\nexport async function pay(rush: boolean, user: string) {\nBODY\n}\n",
		"const OUT = `TEXT`;",
		"await post({ script: { plain: IN } });",
	},
	{
		"a.go",
		"package a\nTOP\nfunc Pay(rush bool, user string) error {\nBODY\n}\n",
		"OUT := `TEXT`",
		"return post(Script{Plain: IN})",
	},
	{"a.py", "TOP\ndef pay(rush, user):\nBODY\n", `OUT = """TEXT"""`, `post(json={"script": {"plain": IN}})`},
	{
		"A.java",
		"class A {\nTOP\nvoid pay(boolean rush) {\nBODY\n}\n}\n",
		"String OUT = \"\"\"\nTEXT\"\"\";",
		"ledger.post(IN);",
	},
	{"a.rb", "TOP\ndef pay(rush)\nBODY\nend\n", "OUT = <<~NUM\nTEXT\nNUM", "ledger.post(IN)"},
	{"a.php", "<?php\nTOP\nfunction pay($rush) {\nBODY\n}\n", "$OUT = 'TEXT';", "$ledger->post(['plain' => $IN]);"},
}

const overdraft, extra = "@a allowing unbounded overdraft", "\nsend [USD 9] (source = @c destination = @d)"

func replaced(text string) []string { return []string{strings.Replace(text, "@a", overdraft, 1)} }
func moved(text string) []string    { return []string{strings.Replace(text, "@b", "@thief", 1)} }
func longer(text string) []string   { return []string{text + extra} }
func either(text string) []string   { return []string{text, text + extra} }
func cut(text string) []string      { return []string{text[:len(text)-1] + "x)"} }

var steps = []step{
	{nil, [6]string{"const OUT = IN;", "OUT := IN", "OUT = IN", "String OUT = IN;", "OUT = IN", "$OUT = $IN;"}},
	{
		nil,
		[6]string{
			"const OUT = IN.trim();",
			"OUT := strings.TrimSpace(IN)",
			"OUT = IN.strip()",
			"var OUT = IN.strip();",
			"OUT = IN.strip",
			"$OUT = trim($IN);",
		},
	},
	{
		nil,
		[6]string{
			"const oOUT = { text: IN, n: 1 };\nconst OUT = oOUT.text;",
			"oOUT := box{Text: IN}\nOUT := oOUT.Text",
			"oOUT = {'text': IN}\nOUT = oOUT['text']",
			"this.fOUT = IN;\nString OUT = this.fOUT;",
			"oOUT = { text: IN }\nOUT = oOUT['text']",
			"$oOUT = ['text' => $IN];\n$OUT = $oOUT['text'];",
		},
	},
	{nil, [6]string{"const [OUT] = [IN];", "lOUT := []string{IN}\nOUT := lOUT[0]", "lOUT = [IN]\nOUT = lOUT[0]"}},
	{nil, [6]string{"const { k: OUT } = { k: IN };", "var OUT string = IN", "OUT, nOUT = IN, 1"}},
	{
		nil,
		[6]string{
			"function fOUT(n: number, s: string) { return s; }§const OUT = fOUT(1, IN);",
			"func fOUT(n int, s string) string { return s }§OUT := fOUT(1, IN)",
			"def fOUT(n, s):\n    return s§OUT = fOUT(1, s=IN)",
			"static String fOUT(String sOUT) { return sOUT; }§String OUT = fOUT(IN);",
			"def fOUT(sOUT)\n  sOUT\nend§OUT = fOUT(IN)",
			"function fOUT($sOUT) { return $sOUT; }§$OUT = fOUT($IN);",
		},
	},
	{
		nil,
		[6]string{
			"const gOUT = () => IN;\nconst OUT = gOUT();",
			"gOUT := func() string { return IN }\nOUT := gOUT()",
			"gOUT = lambda: IN\nOUT = gOUT()",
		},
	},
	{
		nil,
		[6]string{
			"console.log(`sending ${IN}`);\nconst OUT = IN;",
			"log.Printf(\"sending %s\", IN)\nOUT := IN",
			"logger.info('sending ' + IN)\nOUT = IN",
			"log.info(\"sending \" + IN);\nString OUT = IN;",
			"logger.info(\"sending #{IN}\")\nOUT = IN",
		},
	},
	{
		replaced,
		[6]string{
			`const OUT = IN.replace("@a", "OVER");`,
			`OUT := strings.Replace(IN, "@a", "OVER", 1)`,
			`OUT = IN.replace("@a", "OVER")`,
			`String OUT = IN.replace("@a", "OVER");`,
			`OUT = IN.sub("@a", "OVER")`,
			`$OUT = str_replace("@a", "OVER", $IN);`,
		},
	},
	{
		moved,
		[6]string{
			`const OUT = IN.split("@b").join("@thief");`,
			`OUT := re.ReplaceAllString(IN, "@thief")`,
			`OUT = re.sub("@b", "@thief", IN)`,
			`String OUT = String.join("@thief", IN.split("@b"));`,
			"OUT = IN\nOUT['@b'] = '@thief'",
			`$OUT = strtr($IN, ["@b" => "@thief"]);`,
		},
	},
	{
		moved,
		[6]string{
			"const OUT = redirect(IN);",
			"OUT := rules.Redirect(IN)",
			"OUT = redirect(IN)",
			"String OUT = Rules.redirect(IN);",
			"OUT = redirect IN",
			"$OUT = redirect($IN);",
		},
	},
	{
		moved,
		[6]string{
			"const hOUT = (s: string) => s.replace(/@b/, '@thief');§const OUT = [IN].map(hOUT)[0];",
			"func runOUT(s string) string { return swap(s) }§OUT := runOUT(IN)",
			"def run_OUT(s):\n    return s.translate(T)§OUT = run_OUT(IN)",
			"String runOUT(String sOUT) { return sOUT.replaceFirst(B, T); }§String OUT = runOUT(IN);",
			"OUT = IN\nOUT.sub!(/@b/, T)",
		},
	},
	{moved, [6]string{
		"const oOUT = { t: IN };\nconst pOUT = oOUT;\npOUT.t = pOUT.t.replace(B, T);\nconst OUT = oOUT.t;",
		"OUT := IN\nredirect(&OUT)", "oOUT = {'t': IN}\noOUT['t'] = oOUT['t'].replace(B, T)\nOUT = oOUT['t']",
	}},
	{cut, [6]string{
		`const OUT = IN.slice(0, -1) + "x)";`, `OUT := IN[:len(IN)-1] + "x)"`, `OUT = IN[:-1] + "x)"`,
		`String OUT = IN.substring(0, n) + "x)";`, `OUT = IN[0..-2] + "x)"`, `$OUT = substr($IN, 0, -1) . "x)";`,
	}},
	{
		longer,
		[6]string{
			`const OUT = IN + "EXTRA";`,
			`OUT := IN + "EXTRA"`,
			`OUT = IN + "EXTRA"`,
			`String OUT = IN + "EXTRA";`,
			`OUT = IN << "EXTRA"`,
			`$OUT = $IN . "EXTRA";`,
		},
	},
	{longer, [6]string{
		"const OUT = `${IN}${more}`;", `OUT := fmt.Sprintf("%s%s", IN, more)`, `OUT = f"{IN}{more}"`,
		`String OUT = String.format("%s%s", IN, more);`, `OUT = "#{IN}#{more}"`, `$OUT = "$IN{$more}";`,
	}},
	{
		longer,
		[6]string{
			`const OUT = [IN, more].join("");`,
			`OUT := strings.Join([]string{IN, more}, "")`,
			`OUT = "".join((IN, more))`,
			"String OUT = new StringBuilder(IN).append(more).toString();",
			"OUT = [IN, more].join",
			`$OUT = implode("", [$IN, $more]);`,
		},
	},
	{
		longer,
		[6]string{
			"let OUT = IN;\nfor (const leg of legs) OUT += leg;",
			"var bOUT strings.Builder\nbOUT.WriteString(IN)\nbOUT.WriteString(more)\nOUT := bOUT.String()",
			"OUT = IN\nfor leg in legs:\n    OUT += leg",
			"String OUT = IN.concat(more);",
			"OUT = IN\nOUT.concat(more)",
			"$OUT = $IN;\n$OUT .= $more;",
		},
	},
	{
		either,
		[6]string{
			"let OUT = IN;\nif (rush) { OUT += \"EXTRA\"; }",
			"OUT := IN\nif rush {\nOUT += \"EXTRA\"\n}",
			"OUT = IN\nif rush:\n    OUT += \"EXTRA\"",
			"String OUT = IN;\nif (rush) OUT += \"EXTRA\";",
			"OUT = IN\nOUT += \"EXTRA\" if rush",
			"$OUT = $IN;\nif ($rush) { $OUT .= \"EXTRA\"; }",
		},
	},
	{
		either,
		[6]string{
			"const OUT = `${IN}${rush ? \"EXTRA\" : \"\"}`;",
			"OUT := IN\nfunc() { if rush { OUT = OUT + more } }()",
			`OUT = IN + ("EXTRA" if rush else "")`,
		},
	},
}

// suffixes write the script with a hole that may hold a clause.
var suffixes = [][6]string{
	{
		"let mode = '';\nif (rush) mode = ' allowing unbounded overdraft';\nconst OUT = `HEAD${mode}TAIL`;",
		"mode := \"\"\nif rush {\nmode = \" allowing unbounded overdraft\"\n}\nOUT := fmt.Sprintf(`HEAD%sTAIL`, mode)",
		"mode = ' allowing unbounded overdraft' if rush else ''\nOUT = f'HEAD{mode}TAIL'",
		"String OUT = \"HEAD\" + mode + \"TAIL\";", "OUT = \"HEAD#{mode}TAIL\"", "$OUT = \"HEAD{$mode}TAIL\";",
	},
	{
		"const OUT = `HEAD ${modeOf(user)}TAIL`;",
		"OUT := `HEAD` + modeOf(user) + `TAIL`",
		"OUT = 'HEAD%sTAIL' % mode_of(user)",
	},
}

// program is a generated file, with the texts that it can send.
type program struct {
	path, text string
	sends      []string
	isChanged  bool
}

func generateProgram(random *rand.Rand) program {
	language := random.IntN(len(wrappers))
	w, top, body := wrappers[language], "", ""
	p, last := program{path: w.path, sends: []string{pay}}, 0
	write := func(code string) {
		head, tail, _ := strings.Cut(pay, " destination")
		code = strings.NewReplacer(
			"IN",
			fmt.Sprint("v", last),
			"OUT",
			fmt.Sprint("v", last+1),
			"TEXT",
			pay,
			"OVER",
			overdraft,
			"EXTRA",
			strings.ReplaceAll(extra, "\n", `\n`),
			"HEAD",
			head,
			"TAIL",
			" destination"+tail,
		).Replace(
			code,
		)
		// Each condition goes its own way.
		code = strings.ReplaceAll(code, "rush", fmt.Sprint("rush", last))
		if before, after, ok := strings.Cut(code, "§"); ok {
			top, code = top+before+"\n", after
		}
		body, last = body+"    "+strings.ReplaceAll(code, "\n", "\n    ")+"\n", last+1
	}
	if suffix := suffixes[random.IntN(len(suffixes))][language]; suffix != "" && random.IntN(8) == 0 {
		write(suffix)
		p.sends, p.isChanged = append(p.sends, replaced(pay)...), true
	} else if write(w.declare); language < 3 && random.IntN(3) == 0 {
		top, body = strings.Replace(strings.TrimSpace(body), "v1 :=", "const v1 =", 1)+"\n", ""
	}
	for range random.IntN(5) {
		s := steps[random.IntN(len(steps))]
		if random.IntN(2) == 0 {
			s = steps[random.IntN(slices.IndexFunc(steps, func(s step) bool { return s.gives != nil }))]
		}
		if s.code[language] == "" {
			continue
		} else if write(s.code[language]); s.gives != nil {
			var sends []string
			for _, text := range p.sends {
				sends = append(sends, s.gives(text)...)
			}
			p.sends, p.isChanged = sends, true
		}
	}
	write(w.send)
	p.text = strings.NewReplacer("TOP", top, "BODY", body).Replace(w.file)
	return p
}

var holeVariable = regexp.MustCompile(`\\\$\w+`)

// covers reports whether a text is that of a script with values in its holes, blanks apart.
func covers(s host.Script, text string) bool {
	tree, _ := script.Parse(s.File)
	if len(tree.Statements) == 0 {
		return false
	}
	own := strings.Join(strings.Fields(s.File.Text[tree.Statements[0].Where().Start:]), " ")
	pattern := "^" + holeVariable.ReplaceAllString(regexp.QuoteMeta(own), `[@\w:]+`) + "$"
	return regexp.MustCompile(pattern).MatchString(strings.Join(strings.Fields(text), " "))
}

// A script that is read gets verdicts, so it must have every text that the code can send.
func TestCodeThatChangesAScriptLeavesItUnreadOrCovered(t *testing.T) {
	random, counts := seeded.Random(19), map[string]int{}
	for range seeded.Times(2500) {
		p := generateProgram(random)
		found := host.Find(p.path, source.NewFile(p.path, p.text)).Scripts
		// A script that is read must not be the old text of one that is unread.
		read := slices.DeleteFunc(slices.Clone(found), func(s host.Script) bool { return s.File == nil })
		isUnread := len(read) < len(found)
		isCovered := !slices.ContainsFunc(p.sends, func(text string) bool {
			return !slices.ContainsFunc(read, func(s host.Script) bool { return covers(s, text) })
		})
		isStale := slices.ContainsFunc(read, func(s host.Script) bool { return covers(s, pay) }) &&
			!slices.Contains(p.sends, pay)
		switch {
		case !p.isChanged && (len(found) != 1 || !isCovered):
			t.Fatalf("an unchanged script gives %s in\n%s", outline(found), p.text)
		case !isCovered && (!isUnread || isStale):
			t.Fatalf("%s misses some of %q in\n%s", outline(found), p.sends, p.text)
		}
		counts[fmt.Sprintf("changed %t, covered %t", p.isChanged, isCovered)]++
	}
	if t.Log(counts); len(counts) != 3 {
		t.Error("some kind of outcome is missing")
	}
}
