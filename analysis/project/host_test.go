package project

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
	"github.com/rogpeppe/go-internal/txtar"
)

// describe spells what a file holds, and gives the reasons for what is unread.
func describe(h Host) (found, reasons string) {
	var all []string
	switch {
	case h.Foreign:
		return "foreign", ""
	case source.HasErrors(h.Problems):
		return "error", source.Errors(h.Problems).Error()
	case h.IsLedger && h.Chart != nil:
		all = append(all, "ledger with a chart")
	case h.IsLedger:
		all = append(all, "ledger")
	}
	for _, each := range h.Scripts {
		words := []string{each.Name, each.Variant.When}
		if each.template != nil && each.template.Runtime != "" {
			words = append(words, "on", each.template.Runtime)
		}
		switch {
		case each.Skipped:
			words = append(words, "skipped")
		case each.Unread != nil:
			words, reasons = append(words, "unread"), reasons+source.BadInput{*each.Unread}.Error()+"\n"
		default:
			tree, _ := script.Parse(each.File)
			for _, decl := range tree.Vars {
				if decl.Splice != nil {
					words = append(words, "$"+decl.Name)
				}
			}
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(all, "; "), reasons
}

func TestWhatFilesHold(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			file, want := archive.Files[i], strings.TrimSpace(string(archive.Files[i+1].Data))
			for _, newline := range []string{"\n", "\r\n"} {
				text := strings.ReplaceAll(string(file.Data), "\n", newline)
				if got, reasons := describe(HostOf(file.Name, source.NewFile(file.Name, text))); got != want {
					t.Errorf("%s with %q\n got %s\nwant %s\n%s", file.Name, newline, got, want, reasons)
					break
				} else if want != "foreign" && !MayHoldScripts(file.Name, []byte(text)) {
					t.Errorf("the quick look misses %s", file.Name)
				}
			}
		}
	}
}

func TestAnotherFileMayChangeAScript(t *testing.T) {
	const own = "export const SCRIPTS = { pay: `send [USD 1] (source = @{FROM} destination = @b)` };"
	pay := HostOf("a.ts", source.NewFile("a.ts", own)).Scripts[0]
	if names := strings.Join(pay.Exports(), " "); names != "SCRIPTS" {
		t.Errorf("it is exported as %q", names)
	}
	for code, changes := range map[string]bool{
		`import { SCRIPTS } from "./a"; post({ plain: SCRIPTS.pay }); SCRIPTS.other.slice(1)`: false,
		`import { SCRIPTS } from "./a"; post(SCRIPTS.pay.replace("{FROM}", id))`:              false,
		`import { SCRIPTS } from "./a"; post(SCRIPTS.pay.replace("{FROM}", "a allowing x"))`:  true,
		`import { SCRIPTS as all } from "./a"; post(all.pay + more)`:                          true,
		`import * as a from "./a"; post(a.SCRIPTS.pay.slice(1))`:                              true,
		`const { SCRIPTS } = require("./a"); post(SCRIPTS.pay.slice(1))`:                      true,
		`const SCRIPTS = { pay: "" }; SCRIPTS.pay.slice(1)`:                                   false,
	} {
		if got := pay.ChangeIn("b.ts", source.NewFile("b.ts", code)); (got != nil) != changes {
			t.Errorf("%s gives %v", code, got)
		}
	}
}
