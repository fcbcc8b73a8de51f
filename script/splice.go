package script

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

// Splice marks a variable that stands for a hole: a value that a program writes into the text, so that a runtime sees a literal.
type Splice struct {
	// IsText is false if the value is known to be a number, which cannot change the script around it.
	IsText bool
	// Shape is a regex that all its values match, or "". Code is what gives the value.
	Shape, Code string
	// Around is a hash of the rest of the program's file, any part of which may feed the hole.
	Around string
}

// SplicedText stands in a comment for a hole whose text could end that comment.
const SplicedText = '\x1a'

const spliceMark = "/*numprove:hole %t %q %q %q */"

// Declaration says all this in a comment. So it is part of the text, by which scripts are cached, edited and told apart.
func (s Splice) Declaration(kind Type, name string) string {
	// A slash could end the comment.
	quote := func(text string) string { return strings.ReplaceAll(strconv.Quote(text), "/", `\x2f`) }
	return fmt.Sprintf("%s $%s "+strings.ReplaceAll(spliceMark, "%q", "%s"), kind, name, s.IsText, quote(s.Shape), quote(s.Code), quote(s.Around))
}

func (s *Script) readSplices() {
	if !strings.Contains(s.File.Text, "numprove:hole") {
		return
	}
	after := map[int]source.Span{}
	for _, comment := range s.Comments {
		after[comment.Start-1] = comment
	}
	for _, decl := range s.Vars {
		var splice Splice
		if _, err := fmt.Sscanf(after[decl.End].Text(), spliceMark, &splice.IsText, &splice.Shape, &splice.Code, &splice.Around); err == nil && decl.Origin == nil {
			decl.Splice, s.HasHoles = &splice, true
		}
	}
}

// Spliced reports whether a runtime sees an expression as a literal that only a run of the program knows.
func Spliced(e Expr) bool {
	switch e := e.(type) {
	case *Variable:
		return e.Decl != nil && e.Decl.Splice != nil
	case *Binary:
		return e.Operator == '/' && Spliced(e.Left)
	case *Account:
		spliced := false
		for _, part := range e.Parts {
			if _, isVariable := part.(*Variable); isVariable && !Spliced(part) {
				return false
			} else if isVariable {
				spliced = true
			}
		}
		return spliced
	}
	return false
}
