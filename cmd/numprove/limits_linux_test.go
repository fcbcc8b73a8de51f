// The race detector reserves terabytes of addresses, so no cap fits it.
//go:build !race

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// A process starts with its parent's peak of memory, so a small one stands between the tests and numprove.
func init() {
	programs["measured"] = func() {
		command := exec.CommandContext(context.Background(), "numprove", os.Args[1:]...)
		command.Stdout, command.Stderr = os.Stdout, os.Stdout
		_ = command.Run()
		fmt.Fprint(os.Stderr, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
		os.Exit(command.ProcessState.ExitCode())
	}
}

// capped runs numprove with 30 s of CPU, and fails the test if it takes over some megabytes.
func capped(t *testing.T, megabytes int, files map[string]string, args string) (code int, output string) {
	t.Helper()
	// The embedded solver reserves addresses that it never uses, so the hard cap is higher.
	command := exec.CommandContext(t.Context(), "sh", "-c", "unset GOGC && ulimit -t 30 && ulimit -d 4000000 && GOMAXPROCS=2 exec measured "+args)
	var peak strings.Builder
	command.Dir, command.Stderr = writeFiles(t, files), &peak
	out, _ := command.Output()
	code = command.ProcessState.ExitCode()
	t.Logf("exit %d, %v of CPU, %s MB", code, command.ProcessState.UserTime(), &peak)
	if used, err := strconv.Atoi(peak.String()); err != nil || used > megabytes || code > 3 || bytes.Contains(out, []byte("fatal error")) {
		t.Fatalf("exit %d with %s MB: %.300s", code, &peak, out)
	}
	return code, string(out)
}

// numbered repeats a text, with its number for each #.
func numbered(count int, text string) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}

func nested(count int, open, middle, end string) string {
	return strings.Repeat(open, count) + middle + strings.Repeat(end, count)
}

// padded fills a text to a size with a comment.
func padded(size int, text, comment string) string {
	return text + comment + strings.Repeat("x", size-len(text)-len(comment)-1) + "\n"
}

// limit is a row of the manual. Its files have n of what the row counts, or a few more or fewer where there is slack.
type limit struct {
	row         string
	most, slack int
	files       func(n int) map[string]string
}

const (
	plainSend = "send [USD 1] (source = @world destination = @a)\n"
	someProp  = "prop p: success => received(@a, USD) >= 0\n"
	irSend    = "$usd = \"USD\" $a = \"a\" $one = 1 set_current_asset($usd)\n$got = pull_account(account: $a, cap: $one) send_to_account(account: $a)\n"
	flags     = "#![feature(\"experimental-account-interpolation\", \"experimental-asset-scaling\")]\n"
)

func ofScript(text string) map[string]string {
	return map[string]string{"a.num": text, "a.num.props": someProp}
}

func ofProps(text string) map[string]string {
	return map[string]string{"a.num": "vars { string $s }\n" + plainSend, "a.num.props": text}
}

func ofSchema(text string) map[string]string {
	return map[string]string{"a.yaml": text, "a.yaml.props": someProp}
}

func ofChart(chart string) map[string]string {
	return ofSchema("chart:\n  world: {}\n  a: {}\n" + chart + "\ntransactions:\n  T: {script: '" + plainSend[:len(plainSend)-1] + "'}\n")
}

func ofIR(text string) map[string]string {
	return map[string]string{"a.ir": irSend + text, "a.ir.props": someProp}
}

func sendOf(source, destination string) string {
	return "send [USD 1] (source = " + source + " destination = " + destination + ")\n"
}

var limits = []limit{
	{"Scripts: a file", 1 << 20, 0, func(n int) map[string]string { return ofScript(padded(n, strings.Repeat(plainSend, 100), "//")) }},
	{"Scripts: sources and destinations", 10_000, 1, func(n int) map[string]string { return ofScript(numbered(n/2-1, sendOf("@s#", "@d#")) + plainSend) }},
	{"Scripts: expressions, sources and destinations nested", 32, 2, func(n int) map[string]string { return ofScript(sendOf(nested(n, "{", "@b", "}"), "@a")) }},
	{"Scripts: `+`, `-` and `/`", 256, 0, func(n int) map[string]string {
		return ofScript("send [USD 1" + strings.Repeat(" + 1", n) + "] (source = @b destination = @a)")
	}},
	{"Scripts: `/*` inside", 100, 1, func(n int) map[string]string { return ofScript(nested(n, "/* ", "", "*/ ") + plainSend) }},
	{"Scripts: tokens in destinations", 50_000, 1000, func(n int) map[string]string {
		return ofScript(strings.Repeat(sendOf("@world", nested(10, "{ remaining to ", "@a", "}")), n/220))
	}},
	{"Scripts: a number", 1000, 0, func(n int) map[string]string {
		return ofScript("send [USD " + strings.Repeat("9", n) + "] (source = @b destination = @a)")
	}},
	{"Scripts: an interpolated account", 4096, 2, func(n int) map[string]string {
		return ofScript(flags + "vars { account $x }\n" + sendOf("@"+strings.Repeat("b", n-2)+":$x", "@a"))
	}},
	{"Scripts: pairs of a source and a destination", 100_000, 500, func(n int) map[string]string {
		return ofScript(sendOf("{"+numbered(250, " @s#")+" }", "{"+numbered(n/250-1, " max [USD 1] to @d#")+" remaining to @a }"))
	}},
	{"Scripts: sources times", 100_000, 200, func(n int) map[string]string {
		return ofScript("vars {" + numbered(200, " account $v#") + " }\n" + numbered(200, sendOf("$v#", "@a")) + numbered(n/200-200, sendOf("@s#", "@a")))
	}},
	{"Scripts: sources with scaling", 64, 0, func(n int) map[string]string {
		return ofScript(flags + numbered(n, sendOf("@s# with scaling through @swap", "@a")))
	}},

	{"Properties: a file", 1 << 20, 0, func(n int) map[string]string {
		return ofProps(padded(n, numbered(200, "prop p#: received(@a) <= # + 1\n"), "//"))
	}},
	{"Properties: a formula", 1000, 8, func(n int) map[string]string { return ofProps("prop p: 0 <= received(@a)" + strings.Repeat(" + 1", n)) }},
	{"Properties: a formula", 100_000, 1000, func(n int) map[string]string {
		return ofProps("let a = received(@a)" + strings.Repeat(" + 1", 247) + "\nprop p: 0 <= a" + strings.Repeat(" + a", n/500-1))
	}},
	{"Properties: a number", 1000, 0, func(n int) map[string]string { return ofProps("prop p: received(@a) < " + strings.Repeat("9", n)) }},
	{"Properties: a regular expression", 4096, 8, func(n int) map[string]string {
		return ofProps(`prop p: $s matches "` + strings.Repeat("a", n) + `" => received(@a) <= 1`)
	}},
	{"Properties: steps", 128, 0, func(n int) map[string]string {
		return ofProps("scenario s {\n" + strings.Repeat("run a\n", n) + someProp + "}")
	}},
	{"Properties: scripts times turns", 32, 0, func(n int) map[string]string {
		return ofProps(fmt.Sprintf("scenario s {\nrun any of a up to %d times\n%s}", n, someProp))
	}},
	{"Properties: its steps together", 10_000, 100, func(n int) map[string]string {
		return map[string]string{"a.num": strings.Repeat(plainSend, 50), "a.num.props": "scenario s {\n" + strings.Repeat("run a\n", n/100) + someProp + "}"}
	}},

	{"Schemas: a file", 4 << 20, 0, func(n int) map[string]string { return ofSchema(padded(n, ofChart("")["a.yaml"], "#")) }},
	{"Schemas: templates", 2000, 0, func(n int) map[string]string {
		return ofSchema("transactions:\n" + numbered(n, "  T#: {script: 'send [USD 1] (source = @s# destination = @a)'}\n"))
	}},
	{"Schemas: keys", 100_000, 20, func(n int) map[string]string { return ofChart(numbered(n/2, "  k#: {}\n")) }},
	{"Schemas: levels", 64, 1, func(n int) map[string]string { return ofChart("  " + nested(n, "k: {", "", "}")) }},
	{"Schemas: a `.pattern`", 1000, 0, func(n int) map[string]string {
		return ofChart("  k: {$id: {.pattern: " + strings.Repeat("a", n) + "}}")
	}},
	{"Schemas: account types", 2000, 0, func(n int) map[string]string {
		return ofSchema("accountTypes:\n  a: {pattern: a}\n" + numbered(n-1, "  t#: {pattern: 't#:{id}'}\n") + "numscripts:\n  pay:\n    version: 1.0.0\n    content: " + plainSend)
	}},
	{"Schemas: `numprove.yaml`", 1 << 20, 0, func(n int) map[string]string {
		return map[string]string{"a.num": plainSend, "a.num.props": someProp, "numprove.yaml": padded(n, "runtime: interpreter\n", "#")}
	}},

	{"Code and documents: a file", 4 << 20, 0, func(n int) map[string]string { return ofCode(padded(n, "A = `"+plainSend+"`\n", "//")) }},
	{"Code and documents: scripts", 2000, 0, func(n int) map[string]string {
		return ofCode(numbered(n, "T# = `send [USD 1] (source = @s# destination = @a)`\n"))
	}},
	{"Code and documents: holes in", 1000, 0, func(n int) map[string]string {
		return ofCode("A = `" + numbered(n, "send [USD ${n#}] (source = @world destination = @a)\n") + "`")
	}},
	{"Code and documents: holes that", 4, 0, func(n int) map[string]string {
		return ofCode("A = `" + numbered(n, "send [USD 1] (\nsource = @${s#}\ndestination = @a\n)\n") + "`")
	}},

	{"IR: a file", 4 << 20, 0, func(n int) map[string]string { return ofIR(strings.Repeat(" ", n-len(irSend))) }},
	{"IR: bytecode", 65_535, 12, func(n int) map[string]string { return ofIR(strings.Repeat("$one = neg_int($one)\n", n)) }},
	{"IR: live registers", 255, 4, func(n int) map[string]string {
		return ofIR(numbered(n, "$r# = #\n") + numbered(n, "$one = add_int($one, $r#)\n"))
	}},
	{"IR: labels", 1024, 0, func(n int) map[string]string {
		return ofIR("$c = lt_int($got, $one)\n" + strings.ReplaceAll(numbered(n, "jmp_if_true($c, @l#)\n")+numbered(n, "@l#\n"), "@", "#"))
	}},
	{"IR: a constant", 1000, 0, func(n int) map[string]string { return ofIR("$big = " + strings.Repeat("9", n)) }},
	{"IR: the size", 1 << 20, 1 << 19, func(n int) map[string]string {
		text := "$s = \"ab\"\n"
		for bits := 32; bits <= n; bits *= 2 {
			text += "$s = add_string($s, $s)\n"
		}
		return ofIR(text)
	}},
}

func ofCode(text string) map[string]string {
	return map[string]string{"a.ts": text, "a.ts.props": someProp}
}

func TestEachLimitHoldsUnderCaps(t *testing.T) {
	placed := regexp.MustCompile(`\.(num|props|yaml|ir|ts):\d+:\d+: error`)
	for _, each := range limits {
		t.Run(each.row, func(t *testing.T) {
			t.Parallel()
			if code, out := capped(t, 1000, each.files(each.most-each.slack), "prove . --timeout 200ms"); code > 2 || strings.Contains(out, "tool-bug") {
				t.Errorf("just below the limit: exit %d: %.400s", code, out)
			}
			if code, out := capped(t, 1000, each.files(each.most+each.slack+1), "prove ."); code != 3 || !placed.MatchString(out) || len(out) > 1<<16 {
				t.Errorf("just above the limit: exit %d, with %d bytes: %.400s", code, len(out), out)
			}
		})
	}
}

func TestEachRowOfTheManualsLimitsIsTried(t *testing.T) {
	page, err := os.ReadFile("../../docs/inputs.md")
	_, tables, found := strings.Cut(string(page), "\n## Limits\n")
	if err != nil || !found {
		t.Fatal("the manual has no limits: ", err)
	}
	topic := ""
	for line := range strings.Lines(tables) {
		if title, ok := strings.CutPrefix(line, "### "); ok {
			topic = strings.TrimSpace(title)
		} else if row, ok := strings.CutPrefix(line, "| "); ok && !strings.HasPrefix(row, "What |") && !strings.HasPrefix(row, "---") &&
			!slices.ContainsFunc(limits, func(l limit) bool { return strings.HasPrefix(topic+": "+row, l.row) }) {
			t.Errorf("%s: %s", topic, row)
		}
	}
}

func TestInputFarPastTheLimitsIsRefusedUnderCaps(t *testing.T) {
	const far = 30_000
	doubling := "let a0 = sent(@world)\n"
	for i := range 60 {
		doubling += fmt.Sprintf("let a%d = a%d + a%[2]d\n", i+1, i)
	}
	for name, files := range map[string]map[string]string{
		"large script":       ofScript(strings.Repeat(plainSend, far)),
		"nested sources":     ofScript(sendOf(nested(far, "{", "@a", "}"), "@b")),
		"nested expressions": ofScript("send [USD " + nested(far, "(", "1", ")") + "] (source = @a destination = @b)"),
		"long sum":           ofScript("send [USD 1" + strings.Repeat(" + 1", 100_000) + "] (source = @a destination = @b)"),
		"nested comments":    ofScript(nested(far, "/* ", "", "*/ ") + plainSend),
		"long number":        ofScript("send [USD " + strings.Repeat("9", 500_000) + "] (source = @a destination = @b)"),
		"nested formula":     ofProps("prop p: " + nested(far, "(not ", "success", ")")),
		"doubling lets":      ofProps(doubling + "prop p: a60 > 0"),
		"long constant":      ofProps("prop p: sent(@world) < " + strings.Repeat("9", 500_000)),
	} {
		if code, out := capped(t, 1000, files, "prove ."); code != 3 || !strings.Contains(out, "a.num") || !strings.Contains(out, "error") || len(out) > 1<<16 {
			t.Errorf("%s: exit %d, with %d bytes: %.300s", name, code, len(out), out)
		}
	}
}
