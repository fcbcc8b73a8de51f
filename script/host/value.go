package host

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxVariants bounds the texts of one script.
const MaxVariants = 16

// Some ways through the code give the same text, so more are followed than may remain.
const (
	maxWays   = 4 * MaxVariants
	maxWrites = 200
)

// texts gives each text that an expression can have, or nil if it is not made of the file's own strings.
func (c *code) texts(e expr) []*text {
	found, isKnown := c.evaluated[e]
	if !isKnown && !e.isEmpty() {
		c.evaluated[e] = nil // A value that needs itself has none.
		found = c.evaluate(e)
		c.evaluated[e] = found
	}
	return found
}

func (c *code) evaluate(e expr) []*text {
	if t := c.at(e.first); e.isSingle() && t.text != nil {
		literal := t.text.clone()
		literal.from = []int{e.first}
		return c.expand(literal)
	} else if e.isSingle() {
		return c.textsOfName(e.first)
	} else if inner, isTidied := c.kept(e); !inner.isEmpty() {
		return mapped(c.texts(inner), func(t *text) { t.isTidied = t.isTidied || isTidied })
	} else if condition, yes, no, ok := c.conditional(e); ok {
		if c.texts(yes) == nil && c.texts(no) == nil {
			return nil
		}
		choice := c.choiceOf(condition)
		return bounded(slices.Concat(chosen(c.textsOrHole(yes), choice), chosen(c.textsOrHole(no), choice.not())))
	} else if call, ok := c.formatCall(e); ok {
		return c.formatted(call)
	}
	terms := c.terms(e)
	if c.isPython && c.at(e.first).text != nil &&
		!slices.ContainsFunc(c.tokens[e.first:e.end], func(t token) bool { return t.text == nil }) {
		terms = nil
		for i := e.first; i < e.end; i++ {
			terms = append(terms, one(i))
		}
	}
	// Two terms that are no strings may be added as numbers.
	if len(terms) < 2 || !c.isText(terms[0]) && !c.isText(terms[1]) {
		return nil
	}
	sum := []*text{{}}
	for _, term := range terms {
		sum = joined(sum, c.part(term), c.span(term))
	}
	return sum
}

func (c *code) isText(e expr) bool {
	return slices.ContainsFunc(c.texts(e), func(t *text) bool { return !t.isNumber })
}

func (c *code) onlyHole(e expr) []*text {
	t := &text{}
	t.addHole(hole{at: e, code: c.spell(e)}, c.span(e))
	return []*text{t}
}

func (c *code) textsOrHole(e expr) []*text {
	if found := c.texts(e); found != nil {
		return found
	}
	return c.onlyHole(e)
}

// part gives what a term of a sum adds.
func (c *code) part(e expr) []*text {
	if c.at(e.first).text != nil && c.texts(e) != nil || c.isWrittenIn(e) {
		return c.texts(e)
	}
	return c.onlyHole(e)
}

// isWrittenIn reports whether some code is replaced by its texts. One value that only a run knows stays one hole.
func (c *code) isWrittenIn(e expr) bool {
	found := c.texts(e)
	return found != nil && (!slices.ContainsFunc(found, func(t *text) bool { return t.holes != nil }) ||
		slices.ContainsFunc(found, func(t *text) bool {
			return t.refusal != nil || bytes.ContainsAny(t.bytes, " \t\n*")
		}))
}

// expand writes in the texts of those holes that have some.
func (c *code) expand(t *text) []*text {
	whole, copied, index := []*text{t.slice(0, 0)}, 0, 0
	for at, b := range t.bytes {
		if b != gap {
			continue
		}
		h := &t.holes[index]
		if index++; h.code == "" {
			h.code = c.spell(h.at)
		}
		if h.format == "" && c.isWrittenIn(h.at) {
			place := t.place(at, at+1)
			whole, copied = joined(joined(whole, []*text{t.slice(copied, at)}, place), c.texts(h.at), place), at+1
		}
	}
	if copied == 0 {
		return []*text{t}
	}
	return joined(whole, []*text{t.slice(copied, len(t.bytes))}, t.span)
}

var integer = regexp.MustCompile(`^(?:0|[1-9]\d{0,14})$`)

// textsOfName gives what a variable may hold where it is read.
func (c *code) textsOfName(at int) []*text {
	v := c.variableAt(at)
	if v == nil || !c.isUnderstood || v.writes == nil || len(v.writes) > maxWrites || c.isLent(v) {
		return nil
	}
	// A named result of Go's hides the variable, and looks like a read of it.
	if c.isGo && slices.ContainsFunc(v.reads, func(i int) bool {
		results := c.at(i).parent
		return c.at(results).is("(") && c.signatures[c.previous(results)] != nil
	}) {
		return nil
	}
	var found []*text
	switch first := v.writes[0]; {
	case len(v.writes) > 1:
		found = c.textsAfterWrites(v, at)
	case first.sign != "=" || v.owner == nil && !c.isConstant(first.at):
	case first.value.isSingle() && integer.MatchString(c.at(first.value.first).spelling):
		found = []*text{{isNumber: true, span: c.at(at).Span}}
		found[0].add(c.at(first.value.first).spelling, c.at(at).Span)
	case v.owner != nil:
		found = c.texts(first.value)
	case !c.isScriptConstant(v):
		// Several scripts may share it, so each has it where it is used.
		found = mapped(c.texts(first.value), func(t *text) { t.moveTo(c.at(at).Span) })
	}
	return mapped(found, func(t *text) { t.from = append(t.from, at) })
}

// isConstant is false of a variable at the top that other files may set.
func (c *code) isConstant(at int) bool {
	name := c.at(at).spelling
	return c.declarer(at).is("const") || c.isPython && name == strings.ToUpper(name) && c.headers(at) == nil
}

// isScriptConstant is true of a variable at the top that is a script as it stands, and so no part of another.
func (c *code) isScriptConstant(v *variable) bool {
	return v.owner == nil && len(v.writes) == 1 && slices.ContainsFunc(c.texts(v.writes[0].value), (*text).isScript)
}

// textsAfterWrites plays the writes that come before a read. It gives nil unless their order is plain.
func (c *code) textsAfterWrites(v *variable, read int) []*text {
	around, declared := c.headers(read), c.headers(v.writes[0].at)
	has := func(headers []header, h header) bool {
		return slices.ContainsFunc(headers, func(other header) bool { return other.at == h.at })
	}
	// Each turn of a loop must start the variable anew.
	isFresh := !slices.ContainsFunc(declared, func(h header) bool { return !has(around, h) })
	var reached []choice
	for _, h := range around {
		reached = append(reached, h.choices...)
	}
	ways, isText := []*text{{isUnset: true}}, false
	for _, w := range v.writes {
		if w.sign != "=" && w.sign != "+=" || c.functionAt(w.at) != v.owner || c.uses["goto"] != nil {
			return nil
		}
		var choices []choice
		isLater, isPlain := c.at(read).File != nil && c.at(read).Start < c.span(w.value).End && !w.value.isEmpty(), true
		for _, h := range slices.Backward(c.headers(w.at)) {
			isShared := has(around, h) && !c.hasCases(h)
			switch {
			case h.isLoop && (!has(declared, h) || !isFresh):
				return nil
			case isShared:
			case h.choices == nil:
				isPlain = false
			default:
				choices, isLater = append(choices, h.choices...), isLater || c.leaves(h)
			}
		}
		if !isPlain || !c.startsStatement(w.at) && c.declarer(w.at).File == nil {
			if w.sign == "+=" {
				return nil
			}
			choices = append(choices, choice{"write " + strconv.Itoa(w.at), "", true})
		}
		if c.at(read).File != nil && c.at(read).Start < c.at(w.at).Start && c.functionAt(read) != v.owner {
			return nil
		} else if !isLater {
			isText = isText || c.isText(w.value)
			ways = c.play(ways, w, choices)
		}
	}
	ways = slices.DeleteFunc(ways, func(t *text) bool { return t.isUnset || !agree(t.choices, reached) })
	if !isText || len(ways) == 0 {
		return nil
	}
	return ways
}

// hasCases is true of a `switch`, whose one block holds statements that do not all run.
func (c *code) hasCases(h header) bool { return c.at(h.at).is("switch", "select") }

// play gives the texts of a variable after a write that happens under some choices.
func (c *code) play(ways []*text, w write, choices []choice) (after []*text) {
	for i, each := range choices {
		after = append(after, chosen(ways, append(slices.Clone(choices[:i]), each.not())...)...)
	}
	var written []*text
	switch {
	case w.value.isEmpty():
		written = []*text{{isUnset: !c.isGo}}
	case w.sign == "=":
		written = c.textsOrHole(w.value)
	default:
		written = joined(chosen(ways, choices...), c.part(w.value), c.span(w.value))
	}
	return bounded(append(after, chosen(written, choices...)...))
}
