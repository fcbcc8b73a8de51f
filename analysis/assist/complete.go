package assist

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numprove/numprove/source"
)

// Completion is one thing that can be written.
type Completion struct {
	Doc
	Label string
	Kind  Kind
	// Snippet has tab stops as in "${1:name}". It is empty if the label is all.
	Snippet string
}

// cursor is where a word is being typed.
type cursor struct {
	start int
	// previous is the token before the word.
	previous int
	// sigil is the word's '$' or '@', if it has one.
	sigil byte
}

// Complete gives what can stand at an offset, the likeliest first, and the text that it replaces.
func (x *Index) Complete(path string, offset int) (completions []Completion, typed source.Span) {
	t, inner := x.textAt(path, offset)
	if t == nil {
		t = x.templateAbove(path, offset)
		if t == nil {
			return nil, typed
		}
		return t.completions(cursor{start: len(t.file.Text), previous: len(t.tokens) - 1}, len(t.file.Text)), x.files[path].Span(offset, offset)
	}
	if t.inProse(inner) {
		return nil, typed
	}
	c := t.cursorAt(inner)
	if !t.isWhole(t.file.Span(c.start, inner)) {
		return nil, typed
	}
	return t.completions(c, inner), t.file.Span(c.start, inner).Outer()
}

// templateAbove gives the block scalar that a blank, indented line will join once it is typed in.
func (x *Index) templateAbove(path string, offset int) *text {
	for _, t := range x.texts {
		if t.file.Path != path || len(t.tokens) == 0 {
			continue
		}
		body := t.file.Span(0, len(t.file.Text)).Outer()
		host, indent := body.File, body.File.Indent(t.tokens[0].Outer().Start)
		if body.End <= offset && strings.TrimSpace(host.Text[body.End:offset]) == "" && strings.HasSuffix(host.Text[:offset], "\n"+indent) {
			return t
		}
	}
	return nil
}

func (t *text) completions(c cursor, offset int) (completions []Completion) {
	called := strings.HasPrefix(strings.TrimLeftFunc(t.file.Text[offset:], inWord), "(")
	seen := map[string]bool{"": true, "$": true}
	for _, s := range t.complete(c) {
		// A hole's name means something only to properties.
		unfit := s.at.File == t.file && (s.at.Start == c.start || !t.isWhole(s.at))
		if seen[s.name] || unfit || c.sigil != 0 && s.name[0] != c.sigil {
			continue
		}
		seen[s.name] = true
		completion := Completion{Doc: s.Doc, Label: s.name, Kind: s.kind}
		if !called {
			completion.Snippet = s.snippet()
		}
		completions = append(completions, completion)
	}
	return completions
}

// inProse reports an offset inside a comment or a string.
func (t *text) inProse(offset int) bool {
	last := t.token(t.before(offset))
	if last.Class == source.Comment || last.Class == source.String && (offset < last.End || offset == last.End && (last.text == `"` || !strings.HasSuffix(last.text, `"`))) {
		return true
	}
	return slices.ContainsFunc(t.comments, func(comment source.Span) bool {
		return comment.Start < offset && (offset < comment.End || offset == comment.End && !strings.HasSuffix(comment.Text(), "*/") && !t.file.StartsLine(offset))
	})
}

func (t *text) cursorAt(offset int) cursor {
	written := t.file.Text[:offset]
	rest, beforeAccount := strings.TrimRightFunc(written, inWord), strings.TrimRightFunc(written, inAccount)
	c := cursor{start: len(rest)}
	switch last := t.token(t.before(offset)); {
	case strings.HasSuffix(rest, "$"):
		c.start, c.sigil = len(rest)-1, '$'
	case strings.HasSuffix(beforeAccount, "@"):
		c.start, c.sigil = len(beforeAccount)-1, '@'
	case last.Class == source.Asset && offset <= last.End:
		c.start = last.Start
	}
	c.previous = t.before(c.start)
	return c
}

func (s *symbol) snippet() string {
	params, called := s.params()
	switch {
	case s.kind == Keyword:
		return keywordSnippets[s.name]
	case !called || s.name == "fails":
		return ""
	case s.kind == Builtin && s.name == "sum":
		return "sum(${1:a} in ${2:accounts}: $0)"
	}
	var stops []string
	for _, param := range params {
		if param != "..." && !strings.HasSuffix(param, "?") {
			stops = append(stops, fmt.Sprintf("${%d:%s}", len(stops)+1, strings.TrimPrefix(param, "$")))
		}
	}
	return s.name + "(" + strings.Join(stops, ", ") + ")"
}

// Signature describes the call that a cursor is in.
type Signature struct {
	Doc
	// Params are the places of the parameters in Code, which is ASCII.
	Params [][2]int
	Active int
}

// SignatureAt gives the innermost call that is open at an offset, or nil.
func (x *Index) SignatureAt(path string, offset int) *Signature {
	t, offset := x.textAt(path, offset)
	if t == nil {
		return nil
	}
	for open, commas := t.opener(t.before(offset)); open >= 0; open, commas = t.opener(open - 1) {
		callee := t.callee(open - 1)
		if callee == nil || !t.token(open).is("(") {
			continue
		}
		params, called := callee.params()
		if !called {
			continue
		}
		signature, at := &Signature{Doc: callee.Doc, Active: commas}, len(callee.name+"(")
		for _, param := range params {
			signature.Params = append(signature.Params, [2]int{at, at + len(param)})
			at += len(param + ", ")
		}
		if slices.Contains(params, "...") || callee.name == "sum" {
			signature.Active = min(commas, len(params)-1)
		}
		return signature
	}
	return nil
}
