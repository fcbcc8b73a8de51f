package baseline

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/numprove/numprove/source"
)

const (
	first  = `{"file": "a/é.num", "check": "dead-clause", "at": "@b", "command": "audit"}`
	second = `{"file": "b.num", "check": "vacuous", "property": "p", "formula": "1 < 0 => fails", "command": "prove", "props": "b.props"}`
)

func listing(entries ...string) string {
	return "{\n  \"version\": 2,\n  \"accepted\": [\n    " + strings.Join(entries, ",\n    ") + "\n  ]\n}\n"
}

func TestAFileIsWrittenSortedWithItsOwnLineEnds(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n")
	file := source.NewFile("x", source.ByteOrderMark+crlf.Replace(listing(second, first, first)))
	entries, err := parse(file)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := format(entries, file.Newline()); got != crlf.Replace(listing(first, first, second)) {
		t.Errorf("got %q, %v", got, err)
	}
	if got := entries[1].place.Location(); got != "x:5:5" {
		t.Errorf("the second entry is at %s", got)
	}
}

func TestABrokenFileIsRefusedAtItsPlace(t *testing.T) {
	changed := func(from, to string) string { return listing(first, strings.Replace(second, from, to, 1)) }
	for text, want := range map[string]string{
		"":                                "x:1:1: the baseline ends too early",
		"[]":                              "x:1:1: the baseline has the wrong kind of value",
		"{}":                              "x:1:1: the baseline needs `\"version\": 2`",
		"\xff\xfe{\x00":                   "x:1:1: the baseline is not valid JSON in UTF-8",
		`{"accepted": 3, "version": 3}`:   "x:1:17: the baseline has format version 3",
		`{"version": 1, "version": 1}`:    "x:1:16: the baseline is not valid JSON",
		listing(first) + listing(first):   "x:7:1: the baseline is not valid JSON",
		listing(first, "\n<<<<<<< HEAD"):  "x:6:1: the baseline has a merge conflict",
		listing(first, ""):                "x:4:80: the baseline is not valid JSON",
		listing(first, "null"):            "x:5:5: the baseline has the wrong kind of value",
		changed(`"check"`, `"chek"`):      "x:5:23: the baseline has the unknown key `chek`",
		changed(`"vacuous"`, `7`):         "x:5:32: the baseline has the wrong kind of value",
		changed(`"prove"`, `"mutate"`):    "x:5:5: an entry of the baseline needs",
		changed(`"b.num"`, `"/home/b.n"`): "x:5:5: a path in the baseline",
	} {
		if entries, err := parse(source.NewFile("x", text)); entries != nil || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, %v, want %s", text, entries, err, want)
		}
	}
}

func TestLayoutAndCommentsAreNoPartOfAFinding(t *testing.T) {
	identity := func(code string) string { return entry{At: bare(code)}.identity() }
	if identity("send $x ( // why\n  source /* a\nb */ = @a\n)") != identity("send $x (source = @a)") {
		t.Error("comments change the identity")
	}
	if identity(`meta(@a, "//b")`) == identity(`meta(@a, "//c")`) {
		t.Error("a string is taken for a comment")
	}
}

func TestAnAccentMayBeACharacterOfItsOwn(t *testing.T) {
	b := Baseline{folder: t.TempDir()}
	path := b.relative(filepath.Join(b.folder, "e\u0301.num"))
	if written, met := (entry{File: "e\u0301.num"}), (entry{File: path}); path != "\u00e9.num" || written.identity() != met.identity() || written.owner() != met.owner() {
		t.Errorf("%+q is another file than %+q", path, written.File)
	}
}
