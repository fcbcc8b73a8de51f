package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// standing makes a candidate of a text that no code can change, or gives nil if it does not look like Numscript.
func standing(t *text) *candidate {
	if !t.hasMark() {
		return nil
	}
	return asScript(t)
}

func asScript(t *text) *candidate {
	t.unwrap()
	found := &candidate{texts: []*text{t}, span: t.span, isPiece: !t.isScript()}
	found.prepare(plainText)
	return found
}

// textAt gives some lines of a file as they are.
func textAt(at source.Span) *text {
	t := &text{span: at}
	t.decode(at, rawLines)
	return t
}

// values gives the scripts among the strings of a YAML or JSON file, each named after the nearest key that says
// something.
func values(strings []schema.String) (found []*candidate) {
	for _, each := range strings {
		t := &text{span: each.Span, bytes: []byte(each.Text)}
		last := len(each.Keys) - 1
		isRequest := last > 0 && each.Keys[last].Text == "plain" && each.Keys[last-1].Text == "script"
		if !isRequest && !t.hasMark() {
			continue
		}
		next := &candidate{span: each.Span, isPiece: true}
		if t.origins = each.Origins(); len(t.origins) == len(t.bytes) {
			for i, b := range t.bytes {
				t.bytes[i] = max(b, gap+1)
			}
			t.margin, next = each.Margin(), asScript(t)
			next.isPiece, next.isGuess = next.isPiece && (!isRequest || t.hasMark()), !isRequest
		}
		if isRequest {
			each.Keys = each.Keys[:last-1]
		}
		for _, key := range slices.Backward(each.Keys) {
			if next.name, next.nameSpan = key.Text, key.Span; !vague.MatchString(key.Text) {
				break
			}
		}
		// The lines of a list are one script.
		if count := len(found); count == 0 || !next.isPiece || !found[count-1].isPiece ||
			found[count-1].nameSpan != next.nameSpan {
			found = append(found, next)
		}
	}
	return found
}

var firstStatement = regexp.MustCompile(`(?m)^[ \t]*(?:#!\[|vars\s*\{|send\s|save\s)`)

// plain gives the scripts of a file of no known kind: all of it, the fields of requests, or paragraphs of a text.
func plain(path string, file *source.File) (found []*candidate, comments []source.Span) {
	if t := textAt(file.Span(0, len(file.Text))); t.isScript() {
		whole := asScript(t)
		whole.isGuess = true
		return []*candidate{whole}, nil
	}
	tokens, comments := plainText.tokensOf(file)
	for i, t := range tokens {
		isField := i > 1 && tokens[i-1].is(":", "=") &&
			(i+1 == len(tokens) || tokens[i+1].is(",", "}") || tokens[i+1].startsLine && !tokens[i+1].is("+", "."))
		if t.text == nil || !t.text.hasMark() {
			continue
		}
		next := standing(t.text)
		// Any other string may be in code that goes on to change it.
		if next.isGuess = true; !isField || tokens[i-1].is("=") && !isSettings(path) {
			next.unread = unknownPlace(next.span)
		} else if key := tokens[i-2]; !vague.MatchString(key.word()) {
			next.name, next.nameSpan = key.word(), key.Span
		}
		found = append(found, next)
	}
	if found == nil && slices.Contains([]string{".txt", ".text", ".rst", ".adoc"}, extensionOf(path)) &&
		!ownAction.MatchString(file.Text) {
		found = paragraphs(file)
	}
	return found, comments
}

func isSettings(path string) bool {
	return slices.Contains([]string{".toml", ".ini", ".env", ".properties", ".conf"}, extensionOf(path))
}

// paragraphs gives each longest run of them that is a script.
func paragraphs(file *source.File) (found []*candidate) {
	for at := 0; ; {
		match := firstStatement.FindStringIndex(file.Text[at:])
		if match == nil {
			return found
		}
		start, next := at+match[0], (*candidate)(nil)
		at += match[1]
		for end, misses := at, 0; end < len(file.Text) && misses < maxDepth; misses++ {
			size, _, _ := strings.Cut(file.Text[end:], file.Newline()+file.Newline())
			end = min(end+len(size)+1, len(file.Text))
			if t := textAt(file.Span(start, end)); t.isScript() && t.syntaxError() == nil {
				next, at, misses = asScript(t), end, 0
			}
		}
		if next != nil {
			found = append(found, next)
		}
	}
}

func unknownPlace(at source.Span) *source.Diagnostic {
	return unread(
		at,
		"this looks like Numscript, but it is not plain where it starts and ends, or what is done with it: "+
			"move it to a .num file, or mark it numprove:skip",
	)
}

// strays gives the statements that are in none of some places. They are what the reader of a file has missed.
func strays(file *source.File, known []source.Span) (found []*candidate) {
	slices.SortFunc(known, func(a, b source.Span) int { return a.Start - b.Start })
	var gaps []source.Span
	at := 0
	for _, each := range append(known, file.Span(len(file.Text), len(file.Text))) {
		if each.Start > at {
			gaps = append(gaps, file.Span(at, each.Start))
		}
		at = max(at, each.End)
	}
	for _, between := range gaps {
		if text := between.Text(); !strings.Contains(text, "source") && !strings.Contains(text, "_meta") {
			continue
		}
		for _, match := range statement.FindAllStringIndex(between.Text(), -1) {
			place := file.Span(between.Start+match[0], between.Start+match[1])
			// Statements that are close together are one script.
			if last := len(found) - 1; last >= 0 && place.Line()-file.LineOf(found[last].span.End) < maxDepth {
				found[last].span.End = place.End
			} else {
				found = append(found, &candidate{span: place, unread: unknownPlace(place)})
			}
		}
	}
	return found
}

// HasStrays reports whether a file has Numscript outside some places.
func HasStrays(file *source.File, known []source.Span) bool { return strays(file, known) != nil }
