package infer

import (
	"strings"
	"testing"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

func TestLinesWrapWhereverTheyCan(t *testing.T) {
	account := "@" + strings.Repeat("segment:", 9) + "end"
	sent := "sent(" + account + ")"
	words := `"` + strings.Repeat(`a, \" and `, 8) + `"`
	for _, declaration := range []string{
		"prop p: success => received(" + account + ", asset($transfer_amount)) == 1",
		"prop p: success => moved(" + account + ", " + account + ") == 1",
		"prop p: " + sent + " * " + sent + " / " + sent + " < " + sent,
		"prop p: success => floor(floor(floor(floor(" + sent + ")))) == 1",
		"prop p: forall a in accounts: " + strings.Repeat("a != @somebody and ", 20) + "true",
		"prop p: $memo == " + words + " or $memo == " + words,
		"assume " + sent + " == " + sent,
		"// " + strings.Repeat("a word or two ", 20) + "more",
	} {
		text := "for A {\n" + declaration + "\n}\n"
		file := wrapped(source.NewFile("a.props", text))
		if edits, problems := props.Format(file); len(edits)+len(problems) > 0 {
			t.Errorf("not formatted: %v\n%s", problems, file.Text)
		}
		bare := strings.NewReplacer(" ", "", "\n", "", "//", "").Replace
		if bare(file.Text) != bare(text) || strings.Count(file.Text, words) != strings.Count(text, words) {
			t.Errorf("more than the layout changed:\n%s", file.Text)
		}
		for line := range strings.SplitSeq(file.Text, "\n") {
			if len(line) > width {
				t.Errorf("a line has %d characters in:\n%s", len(line), file.Text)
			}
		}
	}
}

func TestANameTooLongForALineStaysWhole(t *testing.T) {
	account := "@" + strings.Repeat("a", width)
	got := wrapped(source.NewFile("a.props", "prop p: "+account+" != @b\n")).Text
	if want := "prop p:\n  " + account + "\n    != @b\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}
