package solver

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseValues(t *testing.T) {
	for reply, want := range map[string]string{
		"((x 010))":                  "[10/1]",
		"( (|x|\n(- 2.5)) )":         "[-5/2]",
		"((x (/ (- 1) 3)))":          "[-1/3]",
		"((x (- (/ 1.0 3.0))))":      "[-1/3]",
		"((x (/ 1 0)))":              "[<nil>]",
		"((x (root-obj (^ x 2) 1)))": "[<nil>]",
	} {
		if values, err := parseValues(reply, []string{"x"}); err != nil || fmt.Sprint(values) != want {
			t.Errorf("%s: got %v, %v; want %s", reply, values, err, want)
		}
	}
}

func TestParseValuesRefusesOtherReplies(t *testing.T) {
	for _, reply := range []string{
		"", "()", ")", "x", "((x 1)", "((x 1)))", "((x))", "((y 1))", "((x 1) (x 2))", "((x 1e9))", "((|x 1))",
		`(error "no model")`, strings.Repeat("(", replyLimit),
	} {
		if values, err := parseValues(reply, []string{"x"}); err == nil {
			t.Errorf("%.40s: got %v, want an error", reply, values)
		}
	}
}
