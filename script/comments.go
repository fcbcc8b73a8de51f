package script

import (
	"strings"

	"github.com/numprove/numprove/source"
)

func (l *lexer) lineComment(start int) int {
	length := strings.IndexAny(l.text[start:], "\r\n")
	if length < 0 {
		length = len(l.text) - start
		l.report(source.Warning, l.file.Span(start, len(l.text)), CodeFinalComment,
			"the official parser rejects a final comment with no newline after it").
			Fixes = fix("Add a final newline", l.file.Span(len(l.text), len(l.text)), l.file.Newline())
	}
	l.comments = append(l.comments, l.file.Span(start, start+length))
	return start + length
}

// blockComment reads as the official lexer does: an inner "/*" opens a nested
// comment if the rest of the file has enough "*/" to close all that is then
// open, and is plain text otherwise.
func (l *lexer) blockComment(start int) int {
	if l.commentEndsAfter(start+2) == 0 {
		l.emit(tokInvalid, start, start+2)
		return len(l.text)
	}
	at, balanced := start+2, true
	for depth := 1; depth > 0; {
		switch l.text[at : at+2] {
		case "*/":
			depth--
			at += 2
		case "/*":
			if l.commentEndsAfter(at+2) > depth {
				depth++
				at++
			} else {
				balanced = false
			}
			at++
		default:
			at++
		}
	}
	comment := l.file.Span(start, at)
	l.comments = append(l.comments, comment)
	searched := l.text[start+2 : at]
	if !balanced {
		// The official lexer looks for the missing end in all the rest of the file.
		searched = l.text[start+2:]
		l.warnOfSwallowedCode(comment)
	}
	if strings.Count(searched, "/*") > MaxNestedComments {
		l.refuse(l.file.Span(start, start+2), "this comment holds more than %d `/*`, which is the limit", MaxNestedComments)
	}
	return at
}

// commentEndsAfter counts the "*/" from an offset on. Offsets must not decrease.
func (l *lexer) commentEndsAfter(offset int) int {
	l.commentEnds -= strings.Count(l.text[l.commentEndsFrom:min(offset+1, len(l.text))], "*/")
	l.commentEndsFrom = offset
	return l.commentEnds
}

// warnOfSwallowedCode looks in an unbalanced comment for text that would be
// code if comments did not nest.
func (l *lexer) warnOfSwallowedCode(comment source.Span) {
	var edits []source.Edit
	for at := comment.Start; at < comment.End; at = l.skip(at, blanks) {
		rest := l.text[at:comment.End]
		if strings.HasPrefix(rest, "//") {
			line, _, _ := strings.Cut(rest, "\n")
			at += len(line)
			continue
		}
		if !strings.HasPrefix(rest, "/*") {
			code, _, _ := strings.Cut(rest, "/*")
			warning := l.report(source.Warning, l.file.Span(at, at+len(strings.TrimRight(code, " \t\r\n"))), CodeSwallowedCode,
				"this code never runs: comments nest, and a `/*` inside an earlier comment keeps it open")
			for _, edit := range edits {
				warning.Related = append(warning.Related, source.Related{Span: edit.Span, Message: "this opens a nested comment"})
			}
			warning.Fixes = []source.Fix{{Title: "Change the inner `/*` to `/ *`", Edits: edits}}
			return
		}
		body, _, _ := strings.Cut(rest[2:], "*/")
		end := at + 2 + len(body)
		for inner := at + 2; inner < min(end, comment.End-1); inner++ {
			if l.text[inner:inner+2] == "/*" {
				edits = append(edits, source.Edit{Span: l.file.Span(inner, inner+2), NewText: "/ *"})
			}
		}
		at = end + 2
	}
}
