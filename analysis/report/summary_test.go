package report_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/analysis/report"
	"github.com/numprove/numprove/internal/enginetest"
	"github.com/numprove/numprove/source"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func failing(t *testing.T, property string) engine.Report {
	subject := enginetest.Subject("x", "send [COIN 1] (source = @world destination = @a:100:b)", property)
	return enginetest.Proved(t, enginetest.Start(t, engine.Options{}), subject).Report()
}

func add(t *testing.T, format report.Format, results *engine.Results) {
	if err := format.Add(results); err != nil {
		t.Fatal(err)
	}
}

func written(t *testing.T, s *report.Summary) string {
	var out strings.Builder
	s.Out = &out
	if err := s.End(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestASummaryKeepsUsersTextAsText(t *testing.T) {
	const text = "@team #1 <img> [x](y) `|` *b* www.example.invalid $a"
	var s report.Summary
	add(t, &s, new(failing(t, `prop p: has_tx_meta("`+text+`") or sent(@world) == 0`)).Results())
	add(t, &s, new(engine.Results).With(source.Diagnostic{Severity: source.Error, Message: text + "\n# title"}))
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(written(t, &s)), &page); err != nil {
		t.Fatal(err)
	}
	prose := regexp.MustCompile(`<code>.*?</code>`).ReplaceAllString(page.String(), "")
	if found := regexp.MustCompile(`[@$]|#1|:100:|<(a |img|em|h1|!--)`).FindString(prose); found != "" || !strings.Contains(page.String(), "><code>@a:100:b</code></td>") {
		t.Errorf("found %q, or no table, in %s", found, &page)
	}
}

func TestASummaryFitsAComment(t *testing.T) {
	one := failing(t, "prop p: sent(@world) == 0")
	one.Findings = nil
	for _, count := range []int{3, 300, 1500} {
		s := report.Summary{Command: "prove"}
		for i := range count {
			one.Verdicts[0].Name = fmt.Sprint("p", i)
			add(t, &s, one.Results())
		}
		text := written(t, &s)
		lines, tables, dropped, bare := strings.Count(text, "- **counterexample**"), strings.Count(text, "| Account"), 0, 0
		if cut := regexp.MustCompile(`(\d+) of \d+ items left out, and the details of (\d+) more`).FindStringSubmatch(text); cut != nil {
			dropped, _ = strconv.Atoi(cut[1])
			bare, _ = strconv.Atoi(cut[2])
		}
		if len(text) > 65536 || lines+dropped != count || tables+bare != lines || (dropped > 0) != (count == 1500) || (bare > 0) != (count > 3) {
			t.Errorf("%d failures: %d bytes, %d lines and %d tables, with %d and %d said to be cut", count, len(text), lines, tables, dropped, bare)
		}
	}
}

func TestJUnitNamesAreUnique(t *testing.T) {
	var j report.JUnit
	one := failing(t, "prop p: fails")
	for _, name := range []string{"p", "p (2)", "p", "p"} {
		one.Verdicts[0].Name = name
		add(t, &j, one.Results())
	}
	var out strings.Builder
	j.Out = &out
	if err := j.End(); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"p", "p (2)", "p (3)", "p (4)"} {
		if strings.Count(out.String(), `<testcase name="`+name+`"`) != 1 {
			t.Errorf("want %s once in %s", name, &out)
		}
	}
}
