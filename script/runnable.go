package script

import (
	"strings"
	"unicode"

	"github.com/numprove/numprove/source"
)

// Runnable gives the text for the official parser, which accepts it if Parse
// gave no error. Lines and columns, in characters, are those of the file.
func (s *Script) Runnable() string {
	// The official lexer is very slow on other characters than ASCII in nested
	// comments. None of them affects where a comment ends, so it stays the judge.
	var edits []source.Edit
	for _, comment := range s.Comments {
		if text := comment.Text(); strings.HasPrefix(text, "/*") && strings.Contains(text[2:], "/*") {
			edits = append(edits, source.Edit{Span: comment, NewText: strings.Map(toASCII, text)})
		}
	}
	file := s.File
	if len(edits) > 0 {
		file = file.Apply(edits)
	}
	text := strings.TrimPrefix(file.Text, source.ByteOrderMark)
	if s.finalComment() != "" {
		text += "\n"
	}
	return text
}

func toASCII(c rune) rune {
	if c > unicode.MaxASCII {
		return '?'
	}
	return c
}

// finalComment gives the line comment that ends the file with no newline, if any.
func (s *Script) finalComment() string {
	if len(s.Comments) > 0 {
		if last := s.Comments[len(s.Comments)-1]; last.End == len(s.File.Text) && strings.HasPrefix(last.Text(), "//") {
			return last.Text()
		}
	}
	return ""
}
