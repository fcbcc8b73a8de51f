package schema

import (
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
	"go.yaml.in/yaml/v3"
)

// scalar is a string as the parser decoded it, and the place where it is written.
type scalar struct {
	host   *source.File
	text   string
	style  yaml.Style
	isJSON bool
	// start is past the opening quote, or past the line of a block's header.
	start int
	// indent is the number of spaces that each line of a block loses.
	indent int
}

func (r *reader) scalar(node *yaml.Node) *scalar {
	s := &scalar{host: r.file, text: node.Value, style: node.Style &^ yaml.TaggedStyle, isJSON: r.isJSON, start: r.offset(node)}
	switch {
	case s.isBlock():
		rest := r.file.Text[s.start:]
		header := strings.IndexAny(rest, breaks)
		if header < 0 {
			header = len(rest)
		}
		if s.text != "" {
			header += lineBreak(rest[header:])
		}
		s.start += header
		s.indent = firstIndent(rest[header:]) - firstIndent(s.text)
		if strings.Trim(s.text, " "+breaks) == "" {
			s.indent = 0
		}
	case s.style != 0:
		s.start++
	}
	return s
}

func (s *scalar) isBlock() bool { return s.style == yaml.LiteralStyle || s.style == yaml.FoldedStyle }

// firstIndent counts the spaces before the first character that is neither a space nor a line break.
func firstIndent(text string) int {
	before := text[:len(text)-len(strings.TrimLeft(text, " "+breaks))]
	return len(before) - len(strings.TrimRight(before, " "))
}

// embed makes the file of a template's script.
func (r *reader) embed(node *yaml.Node, template string) *source.File {
	r.scriptBytes += len(node.Value)
	if r.scriptBytes > MaxFileSize {
		r.exceed(node, "this schema has more than %d bytes of scripts, once its aliases are expanded", MaxFileSize)
		return nil
	}
	s := r.scalar(node)
	origins := s.origins()
	if len(origins) != len(s.text) {
		r.refuse(node, "the script of %q cannot be located in the file: write it as a `|` block", template)
		return nil
	}
	return source.NewEmbedded(s.text, source.Embedding{
		Start:   r.file.Span(s.start, s.start),
		Origins: origins,
		Rewrite: rewriter{s, origins, template}.rewrite,
	})
}

// origins walks the written text beside the decoded one, and gives what spells
// each decoded byte. It is nil if the two part ways.
func (s *scalar) origins() []source.Origin {
	origins := make([]source.Origin, 0, len(s.text))
	at, lineStart := s.start, s.isBlock()
	for len(origins) < len(s.text) {
		if lineStart {
			at += s.indentation(s.host.Text[at:])
		}
		written, decoded := s.host.Text[at:], s.text[len(origins):]
		size, spelled, endsLine := s.next(written, decoded, lineStart)
		if size == 0 || size > len(written) {
			return nil
		}
		if spelled == eachByte {
			for i := at; i < at+size && len(origins) < len(s.text); i++ {
				origins = append(origins, source.Origin{Start: int32(i), End: int32(i + 1)})
			}
		}
		for range spelled {
			origins = append(origins, source.Origin{Start: int32(at), End: int32(at + size)})
		}
		at, lineStart = at+size, endsLine
	}
	return origins
}

// eachByte says that the written bytes stand for themselves.
const eachByte = -1

func leadingBlanks(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// indentation counts the bytes that a line loses at its start.
func (s *scalar) indentation(line string) int {
	if s.isBlock() {
		return min(s.indent, len(line)-len(strings.TrimLeft(line, " ")))
	}
	return leadingBlanks(line)
}

// next reads one piece of the written text: its size, which is 0 on a
// mismatch, and how many decoded bytes it spells.
func (s *scalar) next(written, decoded string, lineStart bool) (size, spelled int, endsLine bool) {
	c, char := utf8.DecodeRuneInString(decoded)
	if s.style == yaml.DoubleQuotedStyle && strings.HasPrefix(written, `\`) {
		if size := lineBreak(written[1:]); size > 0 {
			return 1 + size, 0, true
		}
		return s.escapeSize(written, c), char, false
	}
	if s.style == yaml.SingleQuotedStyle && strings.HasPrefix(written, "''") {
		return 2, 1, false
	}
	if size := lineBreak(written); size > 0 && !s.isJSON {
		return size, s.breakSpells(written, decoded, lineStart), true
	}
	if blanks := leadingBlanks(written); blanks > 0 {
		if s.isBlock() {
			// A block of nothing but blanks does not show its indentation.
			if extra := blanks - leadingBlanks(decoded); extra > 0 {
				return extra, 0, false
			}
			return blanks, eachByte, false
		}
		if !s.isJSON && lineBreak(written[blanks:]) > 0 {
			return blanks, 0, false
		}
		return blanks, eachByte, false
	}
	if !strings.HasPrefix(written, decoded[:char]) {
		return 0, 0, false
	}
	return char, eachByte, false
}

// breakSpells counts the decoded bytes of a line break: it is kept, folded to a space, or dropped.
func (s *scalar) breakSpells(written, decoded string, emptyLine bool) int {
	size := lineBreak(written)
	if size == len("\u2028") {
		return size
	}
	if s.isBlock() {
		rest := written[size:]
		next := lineBreak(rest[s.indentation(rest):])
		if decoded[0] == '\n' || decoded[0] == ' ' && s.style == yaml.FoldedStyle && next == 0 {
			return 1
		}
		return 0
	}
	if !emptyLine && lineBreak(strings.TrimLeft(written[size:], " \t")) > 0 {
		return 0
	}
	return 1
}

// escapeSize measures the escape that starts written and was decoded as c.
func (s *scalar) escapeSize(written string, c rune) int {
	switch {
	case strings.HasPrefix(written, `\x`):
		return len(`\x00`)
	case strings.HasPrefix(written, `\U`):
		return len(`\U00000000`)
	case strings.HasPrefix(written, `\u`) && c > 0xffff:
		return len(`\ud800\udc00`)
	case strings.HasPrefix(written, `\u`):
		return len(`\u0000`)
	}
	return len(`\n`)
}
