package source_test

import (
	"slices"
	"testing"

	"github.com/numprove/numprove/source"
)

func TestLinesEndAsInEditors(t *testing.T) {
	file := source.NewFile("a", "a\nb\r\n\rc\n")
	var lines []string
	for line := range file.LineCount() {
		lines = append(lines, file.Line(line).Text())
	}
	if want := []string{"a", "b", "", "c", ""}; !slices.Equal(lines, want) {
		t.Errorf("got %q, want %q", lines, want)
	}
	for offset, want := range []int{0, 0, 1, 1, 1, 2, 3, 3, 4} {
		if got := file.LineOf(offset); got != want {
			t.Errorf("offset %d is on line %d, want %d", offset, got, want)
		}
	}
}

func TestLocationsCountCharacters(t *testing.T) {
	file := source.NewFile("a.num", source.ByteOrderMark+"é😀x\n\ty")
	for offset, want := range map[int]string{0: "a.num:1:1", 3: "a.num:1:1", 9: "a.num:1:3", 12: "a.num:2:2", 13: "a.num:2:3"} {
		if got := file.Span(offset, offset).Location(); got != want {
			t.Errorf("offset %d is at %s, want %s", offset, got, want)
		}
	}
}

func TestEditsFollowTheFileStyle(t *testing.T) {
	file := source.NewFile("a", "a\r\n \tb")
	if file.Newline() != "\r\n" || source.NewFile("a", "a").Newline() != "\n" {
		t.Error("wrong line ending")
	}
	if got := file.Indent(5); got != " \t" {
		t.Errorf("the indent is %q", got)
	}
}

func TestSpans(t *testing.T) {
	file := source.NewFile("a", "one\ntwo three")
	span := file.Span(4, 5).To(file.Span(6, 7))
	if span.Text() != "two" || span.Line() != 2 {
		t.Errorf("got %q on line %d", span.Text(), span.Line())
	}
	for offset, want := range map[int]bool{3: false, 4: true, 7: true, 8: false} {
		if span.Covers(offset) != want {
			t.Errorf("Covers(%d) is not %v", offset, want)
		}
	}
	var nowhere source.Span
	if nowhere.Text() != "" || nowhere.Line() != 0 || nowhere.Location() != "" || nowhere.Covers(0) {
		t.Error("the zero span is somewhere")
	}
}

func TestApplyOrdersEditsAndSkipsOtherFiles(t *testing.T) {
	file, other := source.NewFile("a", "one two"), source.NewFile("b", "one two")
	got := file.Apply([]source.Edit{
		{Span: file.Span(4, 7), NewText: "2"},
		{Span: other.Span(0, 3), NewText: "no"},
		{Span: file.Span(0, 0), NewText: "a\n"},
		{Span: file.Span(0, 0), NewText: "b "},
	})
	if got.Text != "a\nb one 2" || got.LineCount() != 2 || got.Path != "a" {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyErrorsRefuse(t *testing.T) {
	diagnostics := []source.Diagnostic{{Severity: source.Warning}, {Severity: source.Error}}
	if source.HasErrors(diagnostics[:1]) || !source.HasErrors(diagnostics) {
		t.Error("HasErrors does not go by severity")
	}
}

func TestNearest(t *testing.T) {
	known := []string{"send", "save", "sent", "balance", "a", "to"}
	for word, want := range map[string]string{
		"sned": "send", "sen": "send", "sente": "sent", "BALANCE": "balance", "balanxe": "balance", "too": "to",
		"b": "", "": "", "overdraft": "", "balance": "",
	} {
		if got, found := source.Nearest(word, known); got != want || found != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, found, want)
		}
	}
}
