package lsp_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/numprove/numprove/analysis/engine"
	"github.com/numprove/numprove/internal/seeded"
	"github.com/numprove/numprove/lsp"
	"github.com/numprove/numprove/lsp/lsptest"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func TestTheEditedFileGoesAheadOfHardProofs(t *testing.T) {
	hard := "prop easy: success or fails\n"
	for i := range engine.DefaultJobs() {
		_, formula, _ := strings.Cut(endless(), ":")
		hard += fmt.Sprintf("prop hard%d:%s\n", i, formula)
	}
	c := connect(t, map[string]string{"hard.num": scriptText, "hard.num.props": hard, script: scriptText, props: propsText})
	c.Initialize(`{"initializationOptions": {"timeout": "1h"}}`)
	c.Open("hard.num")
	awaitValid(c, "easy")
	if got := c.Settle(props, func() { c.Open(props) }).Results; got[0].Status != "valid" || got[1].Status != "counterexample" {
		t.Errorf("got %+v", got)
	}
	for _, status := range c.Heard().Statuses {
		for _, result := range status.Results {
			if strings.HasPrefix(result.Name, "hard") && result.Status != "pending" {
				t.Errorf("displaced work gave %+v", result)
			}
		}
	}
}

func TestASlowSurveyHoldsBackNoOtherScript(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	// No solver soon shows that these pigeons do not fit their holes.
	slow := "script a = \"a.num\"\nscript b = \"a.num\"\nprop easy: success or fails\nfor a {\n"
	for i := range 21 {
		slow += fmt.Sprintf("assume 0 <= before(@p%d) and before(@p%[1]d) < 20\n", i)
		for j := range i {
			slow += fmt.Sprintf("assume before(@p%d) != before(@p%d)\n", i, j)
		}
	}
	c := connect(t, map[string]string{"a.num": scriptText, "all.props": slow + "}\n"})
	c.Initialize(`{"initializationOptions": {"timeout": "1h"}}`)
	c.Open("all.props")
	awaitValid(c, "b.easy")
}

func awaitValid(c *lsptest.Client, name string) {
	c.Await("the proof of "+name, func(heard lsptest.Heard) bool {
		return slices.ContainsFunc(heard.Statuses, func(status lsp.Status) bool {
			return slices.ContainsFunc(status.Results, func(r lsp.StatusResult) bool { return r.Name == name && r.Status == "valid" })
		})
	})
}

func schemaWith(amount string) string {
	return "transactions:\n  PAY:\n    runtime: experimental-interpreter\n    script: |\n      send [USD/2 " + amount + "] (source = @world destination = @a)\n"
}

var stormTexts = map[string][]string{
	"a.num":             {scriptText, "// moved\n" + scriptText, "send ["},
	"b.num":             {scriptText, strings.Replace(scriptText, "100", "99", 1)},
	"a.num.props":       {propsText, "prop half", "script b = \"b.num\"\n" + propsText},
	"b.props":           {propsText, "<Project/>"},
	"all.props":         {"script a = \"a.num\"\nscript b = \"b.num\"\n" + propsText, "script b = \"b.num\"\n" + propsText, propsText},
	"ledger.yaml":       {schemaWith("1"), "# moved\n" + schemaWith("2"), schemaWith(""), "other: 1\n"},
	"ledger.yaml.props": {"prop one: received(@a) == 1\n", "script a = \"a.num\"\ninvariant none: balance(@a, USD/2) == 0\n"},
}

// storm is a user who edits, saves, closes, renames and deletes at random.
type storm struct {
	*lsptest.Client
	random *rand.Rand
	open   map[string]bool
}

func (s storm) step(t *testing.T) {
	names := slices.Sorted(maps.Keys(stormTexts))
	name, other := names[s.random.IntN(len(names))], names[s.random.IntN(len(names))]
	path, text := s.URI(name).FsPath(), stormTexts[name][s.random.IntN(len(stormTexts[name]))]
	_, missing := os.Stat(path)
	var err error
	switch choice := s.random.IntN(8); {
	case choice < 2 && s.open[name]:
		s.SetText(name, text)
	case choice == 2 && s.open[name]:
		s.Save(name)
	case choice < 5 && s.open[name]:
		s.Close(name)
		delete(s.open, name)
	case choice < 2 && missing == nil:
		s.Open(name)
		s.open[name] = true
	case choice == 5 && missing == nil:
		err = os.Remove(path)
		s.ChangedOnDisk(name)
	case choice == 6 && missing == nil:
		err = os.Rename(path, s.URI(other).FsPath())
		s.ChangedOnDisk(name)
		s.ChangedOnDisk(other)
	default:
		if err = os.WriteFile(path+".new", []byte(text), 0o644); err == nil {
			err = os.Rename(path+".new", path)
		}
		s.ChangedOnDisk(name)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func allDone(heard lsptest.Heard) bool {
	done := map[uri.URI]bool{}
	for _, status := range heard.Statuses {
		done[status.URI] = status.Done
	}
	return !slices.Contains(slices.Collect(maps.Values(done)), false)
}

func described(c *lsptest.Client) map[string]string {
	byName := map[string]string{}
	for name, diagnostics := range c.Diagnostics() {
		text, _ := protocol.Marshal(diagnostics)
		byName[name] = string(text)
	}
	return byName
}

// explaining adds to a client's failure what differs at that time.
type explaining struct {
	*testing.T
	diff func() string
}

func (e *explaining) Fatalf(format string, args ...any) {
	e.T.Fatalf("%.200s\n%s", fmt.Sprintf(format, args...), e.diff())
}

func TestStormOfEditsRenamesAndDeletesEndsLikeAFreshServer(t *testing.T) {
	files := map[string]string{}
	for name, texts := range stormTexts {
		files[name] = texts[0]
	}
	folder, failure := folderWith(t, files), &explaining{t, func() string { return "" }}
	s := storm{lsptest.Connect(failure, folder), seeded.Random(4), map[string]bool{}}
	defer s.Stop()
	s.Initialize("{}")
	for round := range 12 {
		for range 30 {
			s.step(t)
		}
		fresh := lsptest.Connect(t, folder)
		fresh.Initialize("{}")
		for _, name := range slices.Sorted(maps.Keys(s.open)) {
			fresh.OpenWith(name, s.Text(name))
		}
		for name := range s.open {
			fresh.Actions(name, "") // This waits until all that reads the file is loaded.
		}
		// News goes out in order, so that of a file opened last comes after the first of the others.
		marker := fmt.Sprint("marker", round, ".num")
		for _, c := range []*lsptest.Client{fresh, s.Client} {
			c.Settle(marker, func() { c.OpenWith(marker, "send [USD 1] (\nsource = @world\ndestination = @a\n)") })
		}
		fresh.Await("a fresh server to finish", allDone)
		failure.diff = func() string { return cmp.Diff(described(fresh), described(s.Client)) }
		s.Await("the diagnostics of a fresh server", func(heard lsptest.Heard) bool { return allDone(heard) && failure.diff() == "" })
		fresh.Stop()
	}
}
