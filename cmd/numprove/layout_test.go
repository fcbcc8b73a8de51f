package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
)

func sending(from, to string) string {
	return "#![feature(\"experimental-account-interpolation\")]\nvars {\n  account $id\n  monetary $amount\n}\n" +
		"send $amount (\n  source = " + from + "\n  destination = " + to + "\n)\n"
}

// Every ledger has the first two scripts. Each of the others shares an account with one of those.
var ledgerScripts = []string{
	sending("@world", "@users:$id:wallet"),
	sending("@loans:$id:owed allowing unbounded overdraft", "@users:$id:wallet"),
	sending("@users:$id:wallet", "@loans:$id:owed"),
	sending("@world", "@loans:$id:owed"),
	sending("@users:$id:wallet", "@shop"),
	sending("@users:$id:wallet allowing unbounded overdraft", "@fees"),
	sending("@users:$id:wallet", "{\n    0% to @tips\n    remaining to @shop\n  }"),
}

// A host writes a named script into a file, which may have others. The last one hides its script.
var hosts = []struct {
	extension, head string
	write           func(name, script string) string
}{
	{".num", "", func(_, script string) string { return script }},
	{".ts", "", func(name, script string) string { return "export const " + name + " = `" + script + "`;\n" }},
	{".js", "", func(name, script string) string {
		return "export function " + name + "() {\n  return `" + script + "`;\n}\n"
	}},
	{".go", "package pay\n", func(name, script string) string { return "const " + name + " = `" + script + "`\n" }},
	{".py", "", func(name, script string) string { return name + " = '''" + script + "'''\n" }},
	{".java", "", func(name, script string) string {
		return "class Of" + name + " {\n  static final String " + name + " = \"\"\"\n" + script + "\"\"\";\n}\n"
	}},
	{".json", "", func(_, script string) string { return `{"script": {"plain": ` + strconv.Quote(script) + "}}\n" }},
	{".mjs", "", func(name, script string) string {
		return "export const " + name + " = (to) => `" + script + "`.replace(\"@shop\", to);\n"
	}},
}

// scatter gives files with the scripts in any order, and how many of those are hidden.
func scatter(random *rand.Rand, scripts []string, mayHide bool) (files map[string]string, hidden int) {
	folders, stems := []string{".", "src", "src/billing", "jobs/nightly", "a b"}, []string{"pay", "index", "ledger"}
	names := []string{"execute", "build", "Run", "aaa", "zzz", "settle", "make_it"}
	files, taken := map[string]string{}, map[string]bool{}
	for _, i := range random.Perm(len(scripts)) {
		for {
			kind := random.IntN(len(hosts))
			host, name := hosts[kind], names[random.IntN(len(names))]
			file := path.Join(folders[random.IntN(len(folders))], stems[random.IntN(len(stems))]+host.extension)
			isFull := files[file] != "" && (host.extension == ".num" || host.extension == ".json")
			if hides := kind == len(hosts)-1; isFull || taken[file+name] || hides && !mayHide {
				continue
			} else if hides {
				hidden++
			}
			if files[file] == "" {
				files[file] = host.head
			}
			files[file], taken[file+name] = files[file]+host.write(name, scripts[i]), true
			break
		}
	}
	return files, hidden
}

// audited is what an audit says, without the names and places that a layout changes.
type audited struct {
	Guarantees, Findings []string
	Read, Unread         int
}

// describeFinding leaves out what a message quotes, but for accounts and variables.
func describeFinding(check, severity, message string) string {
	parts := strings.Split(message, "`")
	for i := 1; i < len(parts); i += 2 {
		if !strings.HasPrefix(parts[i], "@") && !strings.HasPrefix(parts[i], "$") {
			parts[i] = "a script"
		}
	}
	return check + " " + severity + " " + strings.Join(parts, "`")
}

func auditIn(t *testing.T, folder string, paths ...string) (found audited) {
	command := exec.CommandContext(t.Context(), "numprove", append([]string{"audit", "-o", "json", "--timeout=1m"}, paths...)...)
	command.Dir = folder
	out, exit := command.Output()
	status := map[string]string{}
	for line := range bytes.Lines(out) {
		var report struct {
			Invariants []struct{ Formula string }
			Findings   []struct{ Check, Severity, Message string }
			Scripts    []struct {
				File, Status string
				Line         int
			}
		}
		if err := json.Unmarshal(line, &report); err != nil {
			t.Fatalf("%v, %v in %s", exit, err, line)
		}
		for _, g := range report.Invariants {
			found.Guarantees = append(found.Guarantees, g.Formula)
		}
		for _, f := range report.Findings {
			found.Findings = append(found.Findings, describeFinding(f.Check, f.Severity, f.Message))
		}
		for _, s := range report.Scripts {
			status[fmt.Sprint(s.File, s.Line)] = s.Status
		}
	}
	for _, each := range status {
		if each == "read" {
			found.Read++
		} else {
			found.Unread++
		}
	}
	slices.Sort(found.Guarantees)
	slices.Sort(found.Findings)
	return found
}

var (
	provedFormula = regexp.MustCompile(`<li class="proved">.*<code>\w+: (.*)</code></p></li>`)
	pageText      = strings.NewReplacer("&gt;", ">", "&lt;", "<")
	unreadCount   = regexp.MustCompile(`Scripts: \d+ read, (\d+) unread`)
)

// auditInEditor takes the guarantees from the page of the first file that is opened, and then opens the others for their squiggles.
func auditInEditor(t *testing.T, folder string, names []string) (found audited) {
	c := lsptest.Connect(t, folder)
	defer c.Stop()
	c.Initialize(`{"rootUri": "` + string(c.URI(".")) + `", "initializationOptions": {"timeout": "1m"}}`)
	c.Settle(names[0], func() { c.Open(names[0]) })
	var reply struct{ HTML string }
	request := &protocol.ExecuteCommandParams{Command: lsp.CommandAudit, Arguments: []protocol.LSPAny{protocol.LSPAny(`{"uri": "` + c.URI(names[0]) + `"}`)}}
	var raw protocol.LSPAny
	if err := protocol.Call(t.Context(), c.Conn, protocol.MethodWorkspaceExecuteCommand, request, &raw); err != nil {
		t.Fatal(err)
	} else if err := json.Unmarshal(raw, &reply); err != nil {
		t.Fatal(err)
	}
	for _, match := range provedFormula.FindAllStringSubmatch(strings.ReplaceAll(reply.HTML, "<wbr>", ""), -1) {
		found.Guarantees = append(found.Guarantees, pageText.Replace(match[1]))
	}
	found.Unread, _ = strconv.Atoi(unreadCount.FindStringSubmatch(reply.HTML)[1])
	for _, name := range names[1:] {
		c.Settle(name, func() { c.Open(name) })
	}
	for _, diagnostics := range c.Diagnostics() {
		for _, d := range diagnostics {
			severity := map[bool]string{true: "warning", false: "note"}[d.Severity <= protocol.DiagnosticSeverityWarning]
			if check := fmt.Sprint(d.Code); check != "needs-interpreter" && check != "unread" {
				found.Findings = append(found.Findings, describeFinding(check, severity, fmt.Sprint(d.Message)))
			}
		}
	}
	slices.Sort(found.Guarantees)
	slices.Sort(found.Findings)
	return found
}

func TestAnAuditDoesNotDependOnWhereTheScriptsAre(t *testing.T) {
	for round := range seeded.Times(4) {
		t.Run(strconv.Itoa(round), func(t *testing.T) {
			t.Parallel()
			random := seeded.Random(uint64(round))
			scripts := slices.Clone(ledgerScripts[:2])
			for _, i := range random.Perm(len(ledgerScripts) - 2)[:3] {
				scripts = append(scripts, ledgerScripts[2+i])
			}
			plain := map[string]string{}
			for i, script := range scripts {
				plain[fmt.Sprintf("s%d.num", i)] = script
			}
			want := auditIn(t, writeFiles(t, plain), ".")
			if want.Read != len(scripts) || want.Guarantees == nil || want.Findings == nil {
				t.Fatalf("the plain layout gives %+v", want)
			}
			for layout := range 3 {
				files, hidden := scatter(random, scripts, layout == 2)
				names := slices.Sorted(maps.Keys(files))
				random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
				// The top of the project is told by the settings, by git, or by the folder that is given.
				paths := []string{"."}
				if top := []string{"numprove.yaml", ".git/HEAD", ""}[random.IntN(3)]; top != "" {
					files[top], paths = "", nil
					for _, name := range names {
						paths = append(paths, filepath.FromSlash(name))
					}
				}
				folder := writeFiles(t, files)
				got, inEditor := auditIn(t, folder, paths...), auditInEditor(t, folder, names)
				if inEditor.Read = got.Read; got.Unread != hidden || got.Read+hidden != len(scripts) || hidden > 0 && got.Guarantees != nil {
					t.Errorf("with %d hidden, got %+v for %q", hidden, got, files)
				} else if diff := cmp.Diff(want, got); hidden == 0 && diff != "" {
					t.Errorf("%s\nfor %q", diff, files)
				} else if diff := cmp.Diff(got, inEditor); diff != "" {
					t.Errorf("in the editor:\n%s\nfor %q", diff, files)
				}
			}
		})
	}
}
