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

	// refusal says why it cannot be a script.
	refusal *source.Diagnostic
	// choices lead to this text among others.
	choices []choice
	// from has the tokens of the strings and the names that it is made of.
	from []int
	// places are its slots, once they are known.
	places []slot
	// isFormatted says that its placeholders are holes already, and isTidied that its ends may have been trimmed.
	isFormatted, isTidied, hasActions bool
	// isUnset marks the value of a variable that has none yet, and isNumber the digits of a constant.
	isUnset, isNumber bool
}

// hole is some code whose value is written into a script.
type hole struct {
	// code is spelled without its layout, and at is where it is. A placeholder may have no such place.
	code string
	at   expr
	// A lexer gives its tokens and its span.
	tokens []token
	span   source.Span
	// format is how the value is spelled, if not plainly, as "03d" is.
	format   string
	isNumber bool
	// declared is the name of its type, if that is in sight.
	declared string
	// key is the name or the index of a placeholder's argument, and fillers is the code that may give that.
	key     string
	fillers []expr
	// literals are the strings of the file that may be part of its value.
	literals []string
	// origin is a hash of what the file assigns to its names, and moment tells apart the values that they have in turn.
	origin, moment string
}

// identity is the same for two holes that are written alike.
func (h hole) identity() string { return h.code + " " + h.format }

func (t *text) clone() *text {
	other := *t
	other.bytes, other.origins, other.holes = slices.Clone(t.bytes), slices.Clone(t.origins), slices.Clone(t.holes)
	other.choices, other.from = slices.Clip(t.choices), slices.Clip(t.from)
	return &other
}

// slice gives a part, with all that is known of the whole.
func (t *text) slice(start, end int) *text {
	part := *t
	part.bytes, part.origins, part.holes = t.bytes[start:end], t.origins[start:end], t.holesIn(start, end)
	return part.clone()
}

// moveTo says that all of a text is written at one place.
func (t *text) moveTo(at source.Span) {
	for i := range t.origins {
		t.origins[i] = originOf(at)
	}
	t.span = at
}

// forgetCode is for a text that is taken to another file, whose tokens are not these.
func (t *text) forgetCode() {
	for i := range t.holes {
		t.holes[i].at, t.holes[i].fillers = expr{}, nil
	}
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
	t.bytes, t.origins = slices.Grow(t.bytes, at.End-at.Start), slices.Grow(t.origins, at.End-at.Start)
	for i := at.Start; i < at.End; i++ {
		t.bytes, t.origins = append(
			t.bytes,
			max(at.File.Text[i], gap+1),
		), append(
			t.origins,
			source.Origin{Start: int32(i), End: int32(i + 1)},
		)
	}
}

func (t *text) addHole(h hole, at source.Span) {
	if t.span.File == nil {
		t.span = at
	}
	t.bytes, t.origins, t.holes = append(t.bytes, gap), append(t.origins, originOf(at)), append(t.holes, h)
}

func originOf(at source.Span) source.Origin {
	return source.Origin{Start: int32(at.Start), End: int32(at.End)}
}

// join appends another text, or a part of it.
func (t *text) join(other *text, start, end int) {
	if t.span.File == nil {
		t.span = other.span
	}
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
	return t.span.File.Span(int(t.origins[start].Start), int(max(t.origins[start].End, t.origins[end-1].End)))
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
