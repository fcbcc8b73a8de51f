package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// gap stands for a hole in a text.
const gap = 0

// text is a string as the program will have it, with a gap for each part that only a run knows.
type text struct {
	bytes []byte
	// origins has what spells each byte.
	origins []source.Origin
	// holes follow the gaps.
	holes []hole
	// span is where it is written, with its quotes.
	span source.Span
	// margin starts each line that is added to it.
	margin string

	name     string
	nameSpan source.Span
	// refusal is set if code goes on to change it.
	refusal *source.Diagnostic
}

// hole is some code whose value is written into a script.
type hole struct {
	code string
	// format is how the value is spelled, if not plainly, as "03d" is.
	format   string
	isNumber bool
	// declared is the name of its type, if that is in sight. It only decides whether to warn.
	declared string
	// key is the name or the index of a placeholder's argument.
	key string
	// origin is a hash of what else in the file gives the value, if anything does.
	origin string
}

// add appends what some characters of the host stand for.
func (t *text) add(decoded string, at source.Span) {
	for _, c := range []byte(decoded) {
		// No script tells one control character from another.
		t.bytes, t.origins = append(t.bytes, max(c, gap+1)), append(t.origins, originOf(at))
	}
}

// copy appends characters that stand for themselves.
func (t *text) copy(at source.Span) {
	for i := at.Start; i < at.End; i++ {
		t.add(at.File.Text[i:i+1], at.File.Span(i, i+1))
	}
}

func (t *text) addHole(h hole, at source.Span) {
	t.bytes, t.origins, t.holes = append(t.bytes, gap), append(t.origins, originOf(at)), append(t.holes, h)
}

func originOf(at source.Span) source.Origin {
	return source.Origin{Start: int32(at.Start), End: int32(at.End)}
}

// join appends another text, or a part of it.
func (t *text) join(other *text, start, end int) {
	t.bytes, t.origins = append(t.bytes, other.bytes[start:end]...), append(t.origins, other.origins[start:end]...)
	t.holes = append(t.holes, other.holesIn(start, end)...)
}

func (t *text) holesIn(start, end int) []hole {
	if !slices.Contains(t.bytes[start:end], gap) {
		return nil
	}
	first := strings.Count(string(t.bytes[:start]), "\x00")
	return t.holes[first : first+strings.Count(string(t.bytes[start:end]), "\x00")]
}

// place gives the characters of the host that spell some bytes.
func (t *text) place(start, end int) source.Span {
	return t.span.File.Span(int(t.origins[start].Start), int(t.origins[end-1].End))
}

// replace has write put something in the place of each match of a pattern.
func (t *text) replace(pattern *regexp.Regexp, write func(groups []string, at source.Span)) {
	old, copied := *t, 0
	t.bytes, t.origins, t.holes = nil, nil, nil
	for _, match := range pattern.FindAllIndex(old.bytes, -1) {
		t.join(&old, copied, match[0])
		write(pattern.FindStringSubmatch(string(old.bytes[match[0]:match[1]])), old.place(match[0], match[1]))
		copied = match[1]
	}
	t.join(&old, copied, len(old.bytes))
}
