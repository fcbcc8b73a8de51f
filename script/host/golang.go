package host

import (
	"cmp"
	goscanner "go/scanner"
	gotoken "go/token"
	"strings"

	"github.com/numprove/numprove/source"
)

func lexGo(_ *language, file *source.File) (tokens []token, comments []source.Span) {
	var s goscanner.Scanner
	positions := gotoken.NewFileSet().AddFile("", -1, len(file.Text))
	s.Init(positions, []byte(file.Text), nil, goscanner.ScanComments)
	previous := 0
	for at, kind, literal := s.Scan(); kind != gotoken.EOF; at, kind, literal = s.Scan() {
		start := positions.Offset(at)
		next := token{
			Span:   file.Span(start, min(start+len(cmp.Or(literal, kind.String())), len(file.Text))),
			isWord: kind.IsLiteral() || kind.IsKeyword(),
		}
		if kind == gotoken.COMMENT {
			comments = append(comments, next.Span)
			continue
		} else if next.spelling = next.Text(); kind == gotoken.STRING {
			e := quotedGo
			if literal[0] == '`' {
				// The scanner has left the carriage returns out.
				e, next.End = rawGo, start+strings.IndexByte(file.Text[start+1:], '`')+len("``")
			}
			if next.End-start < 2 || file.Text[next.End-1] != literal[0] {
				continue
			}
			next.text, next.isWord, next.spelling = &text{span: next.Span}, false, ""
			next.text.decode(file.Span(start+1, next.End-1), e)
		}
		if literal != "\n" {
			next.startsLine = strings.Contains(file.Text[min(previous, start):start], "\n")
			tokens, previous = append(tokens, next), next.End
		}
	}
	return tokens, comments
}
