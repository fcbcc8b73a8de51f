package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/fix"
	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/prover"
	"github.com/numprove/numprove/source"
)

var hintPattern = regexp.MustCompile(`(?m)^ +assert .*\n|\] (#!\[(?:trigger|block) [^\]]*\])`)

// withoutEachHint leaves out, in turn, each assert and each attribute but a quantifier's first.
func withoutEachHint(text string) (variants []string) {
	for from := 0; ; {
		at := hintPattern.FindStringSubmatchIndex(text[from:])
		if at == nil {
			return variants
		}
		start, end := from+max(at[0], at[2]), from+at[1]
		variants, from = append(variants, text[:start]+text[end:]), end-1
	}
}

// ampleTime leaves the limits on instances to end each proof, and not the machine's speed.
const ampleTime = time.Hour

// fixedSpec is a spec after a fix, with the property that it should prove.
type fixedSpec struct {
	script, props   *source.File
	property, title string
}

// wantProvedAfresh has a new process find each property valid, not vacuous and beyond doubt.
// It is one process for all, since starting the embedded solver costs more than most proofs.
func wantProvedAfresh(t *testing.T, specs []fixedSpec) {
	root := t.TempDir()
	scriptOf := func(i int) string { return filepath.Join(root, fmt.Sprintf("%d.num", i)) }
	for i, spec := range specs {
		if err := errors.Join(os.WriteFile(scriptOf(i), []byte(spec.script.Text), 0o644), os.WriteFile(scriptOf(i)+".props", []byte(spec.props.Text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	// Other properties may still be unknown, so the exit code says nothing.
	out, _ := exec.CommandContext(t.Context(), "numprove", "prove", root, "--timeout", ampleTime.String()).CombinedOutput()
	if strings.Contains(string(out), "warning") {
		t.Errorf("a fixed spec has a warning:\n%s", out)
	}
	for i, spec := range specs {
		_, report, _ := strings.Cut(string(out), scriptOf(i)+".props\n")
		if report, _, _ = strings.Cut(report, "\n"+root); !strings.Contains(report, "✓ "+spec.property+": valid\n") {
			t.Errorf("%s: %q does not prove %s:\n%s", spec.props.Path, spec.title, spec.property, report)
		}
	}
}

func TestFixesRestoreRemovedHints(t *testing.T) {
	e := engine.New(engine.Options{Timeout: ampleTime})
	defer e.Close()
	projects := project.Open(project.Disk{}, "../../examples/hints")
	found := projects.Discover(project.Selection{})
	targets, errs := found.Targets, found.Errors
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	var fixed []fixedSpec
	var removed, broken, restored int
	for _, target := range targets {
		subject := projects.Surrounded(projects.SubjectOf(target))
		for _, text := range withoutEachHint(subject.Props.Text) {
			removed++
			subject.Props = source.NewFile(subject.Props.Path, text)
			check := e.Load(subject)
			check.Prove(t.Context(), 0, func() {})
			report := check.Report()
			if report.Grade() == engine.Refused || report.Grade() == engine.Failed {
				t.Errorf("without a hint, this is refused or refuted:\n%s", text)
			}
			for _, verdict := range slices.DeleteFunc(report.Verdicts, func(v engine.Verdict) bool { return v.Status() == prover.Valid }) {
				broken++
				fixes, err := fix.Find(t.Context(), check, verdict)
				if err != nil {
					t.Fatal(err)
				}
				if len(fixes) == 0 {
					t.Logf("no fix for %s in:\n%s", verdict.Name, text)
					continue
				}
				restored++
				for _, fix := range fixes {
					fixed = append(fixed, fixedSpec{subject.Script, subject.Props.Apply(fix.Edits), verdict.Name, fix.Title})
				}
			}
		}
	}
	wantProvedAfresh(t, fixed)
	t.Logf("%d specs, %d hints removed, %d proofs broke, %d restored", len(targets), removed, broken, restored)
	if len(targets) < 12 || removed < 30 || broken < 30 || 10*restored < 9*broken {
		t.Error("want 12 specs, 30 hints, 30 broken proofs, and nine in ten of those restored")
	}
}
