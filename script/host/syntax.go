package host

// breaks reports whether a line break before a token starts a new statement.
func (c *code) breaks(i int) bool {
	before, t := c.at(i-1), c.at(i)
	switch {
	case !t.startsLine:
		return false
	case c.isPython:
		return t.parent < 0
	case !before.endsValue() && !before.is("++", "--", "return") || c.endsHeader(i-1):
		return false
	case c.isGo:
		return true
	}
	return t.isWord && !t.is("as", "satisfies", "in", "instanceof") || t.text != nil || t.is("@", "++", "--")
}

// endsHeader is true of the last parenthesis of `if (...)` and the like.
func (c *code) endsHeader(i int) bool {
	return c.at(i).is(")") && !c.isGo && !c.isPython && c.at(c.at(i).partner-1).isKeyword &&
		c.at(c.at(i).partner-1).is("if", "for", "while", "switch")
}

// isBlock tells the braces around statements or a class from those of a value.
func (c *code) isBlock(opener int) bool {
	before, after := c.at(opener-1), c.at(opener).partner+1
	switch {
	case !c.at(opener).is("{") || c.isPython:
		return false
	case c.bodies[opener] != nil || before.File == nil || before.is("else", "try", "do", "finally", ";"):
		return true
	case c.isGo:
		return c.at(c.lineStart(opener)).is("if", "for", "switch", "select", "else", "{") &&
			(c.at(after).startsLine || c.at(after).is("else", "}", ";") || c.at(after).File == nil)
	case before.is(":"):
		return c.at(c.lineStart(opener)).is("case")
	case !c.isUnderstood:
		return before.endsValue() && c.find(expr{c.lineStart(opener), opener}, "new", "=") < 0
	}
	return before.endsValue()
}

// lineStart goes back to the first token of a statement that may have semicolons, as a header of Go's may.
func (c *code) lineStart(i int) int {
	for !c.breaks(i) && !c.at(i-1).opens() && c.at(i-1).File != nil && !c.at(i).is("else") {
		i = c.previous(i)
	}
	return i
}

// startsStatement also holds for the one that follows `if (...)`, `else` or a label.
func (c *code) startsStatement(i int) bool {
	before, parent := c.at(i-1), c.at(i).parent
	if parent >= 0 && !c.isBlock(parent) && !c.isDeclarationGroup(parent) {
		return false
	}
	return before.File == nil || before.opens() || c.breaks(i) || c.endsHeader(i-1) || before.is(";") ||
		before.is("else") && !c.isPython || before.is(":") && before.partner == 0 && !c.at(c.lineStart(i)).isName() ||
		before.is("}") && c.isBlock(before.partner) && c.at(i).isWord
}

func (c *code) isDeclarationGroup(opener int) bool {
	return c.isGo && c.at(opener).is("(") && c.at(opener-1).is("const", "var")
}

// starts reports whether no operator comes before a token.
func (c *code) starts(i int) bool {
	before := c.at(i - 1)
	return before.File == nil || before.opens() || before.assigns() || before.is(",", ";", ":", "?", "=>") ||
		before.isKeyword && before.is("return", "yield", "throw", "case", "default") || c.startsStatement(i)
}

// ends reports whether an expression cannot go on at a token.
func (c *code) ends(i int) bool {
	t := c.at(i)
	return t.File == nil || t.closes() || t.is(",", ";", ":") || c.breaks(i) ||
		t.isKeyword && (t.is("for") || t.is("else") && !c.isPython) || c.isGo && c.bodies[i] == nil && c.isBlock(i)
}

// startOf goes back over operators to where the expression before an index starts.
func (c *code) startOf(end int) int {
	i := c.previous(end)
	for !c.starts(i) && (!c.isPython || !c.at(i-1).is("else")) {
		i = c.previous(i)
	}
	return i
}

// endOf gives the end of the expression that starts at a token, with any conditionals.
func (c *code) endOf(first int) int {
	i, lambdas := first, 0
	for ; ; i = c.next(i) {
		switch t := c.at(i); {
		case t.is("lambda") && t.isKeyword:
			lambdas++
		case t.is(":") && lambdas > 0:
			lambdas--
		case t.is(":") && (t.partner >= first || t.partner == 0 && c.at(i-1).is(")") && !c.isPython), t.is(",") &&
			lambdas > 0:
		case t.File == nil || t.closes() || i > first && c.ends(i):
			return i
		}
	}
}

// primaryEnd gives the end of the name, string, call or member that starts at a token.
func (c *code) primaryEnd(i int) int {
	for c.at(i).is("-", "!", "&", "<-") || c.at(i).isKeyword && c.at(i).is("await", "new") {
		i++
	}
	if t := c.at(i); !t.isName() && t.text == nil && !t.opens() {
		return i
	}
	for i = c.next(i); !c.breaks(i); {
		switch t := c.at(i); {
		case t.isDot() && c.at(i+1).isWord:
			i += 2
		case t.is("(", "[", "!", "?."), c.touches(i):
			i = c.next(i)
		default:
			return i
		}
	}
	return i
}

// touches reports whether a token makes one value with the one before it: it is a string after its tag, a second
// string of Python's, or the `byte` of `[]byte`.
func (c *code) touches(i int) bool {
	before, t := c.at(i-1), c.at(i)
	switch {
	case c.breaks(i):
		return false
	case c.isGo:
		return t.isWord && before.is("]") && before.partner == i-2
	case c.isPython:
		return t.text != nil && before.text != nil
	}
	return c.isUnderstood && t.text != nil && before.isName() && t.Text()[0] == '`'
}

// primaryStart is primaryEnd backwards. It leaves out prefixes.
func (c *code) primaryStart(end int) int {
	for i := c.previous(end); ; i = c.previous(i) {
		switch before := c.at(i - 1); {
		case before.isDot(), c.at(i).isDot(), c.touches(i):
		case c.at(i).is("(", "[") && before.endsValue() && !c.breaks(i) && !c.endsHeader(i-1):
		default:
			return max(i, 0)
		}
	}
}

var products = []string{"*", "/", "%", "//", "**"}

// terms splits a sum. It gives nil if an operator that binds less tightly is in the range.
func (c *code) terms(e expr) (terms []expr) {
	for first := e.first; ; {
		end := c.termEnd(first)
		if terms = append(terms, expr{first, end}); end == e.end && end > first {
			return terms
		} else if end == first || end > e.end || !c.at(end).is("+") {
			return nil
		}
		first = end + 1
	}
}

func (c *code) termEnd(i int) int {
	for i = c.primaryEnd(i); c.at(i).is(products...); {
		i = c.primaryEnd(i + 1)
	}
	return i
}

// sumAround gives the sum of which an expression is a term.
func (c *code) sumAround(e expr) expr {
	for c.at(e.first-1).is("+") && c.at(e.first-2).endsValue() {
		for e.first = c.primaryStart(e.first - 1); c.at(e.first-1).is(products...) && c.at(e.first-2).endsValue(); {
			e.first = c.primaryStart(e.first - 1)
		}
		if c.at(e.first - 1).is("await") {
			e.first--
		}
	}
	for c.at(e.end).is("+") && c.termEnd(e.end+1) > e.end+1 {
		e.end = c.termEnd(e.end + 1)
	}
	return e
}

// conditional splits `a ? b : c`, or Python's `b if a else c`.
func (c *code) conditional(e expr) (condition, yes, no expr, ok bool) {
	if c.find(e, "=>", "lambda", "=", ",") >= 0 {
		return condition, yes, no, false
	} else if at := c.find(e, "?"); at >= 0 && e.has(c.at(at).partner) {
		return expr{e.first, at}, expr{at + 1, c.at(at).partner}, expr{c.at(at).partner + 1, e.end}, true
	}
	at, otherwise := c.find(e, "if"), c.find(e, "else")
	return expr{at + 1, otherwise}, expr{e.first, at}, expr{otherwise + 1, e.end}, c.isPython && at > e.first &&
		otherwise > at
}

// conditionalAround gives the conditional of which an expression is a whole branch.
func (c *code) conditionalAround(e expr) (expr, bool) {
	before, after := c.at(e.first-1), c.at(e.end)
	switch {
	case before.is("?") && before.partner == e.end:
		return expr{c.startOf(e.first - 1), c.endOf(e.end + 1)}, true
	case before.is(":") && before.partner > 0 && c.ends(e.end):
		return expr{c.startOf(before.partner), e.end}, true
	case c.isPython && after.is("if") && !c.breaks(e.end) && (c.starts(e.first) || before.is("else")):
		return expr{e.first, c.endOf(e.first)}, true
	case c.isPython && before.is("else") && c.ends(e.end):
		return expr{c.startOf(e.first - 1), e.end}, true
	}
	return e, false
}

// isGroup tells a parenthesis that only groups from that of a call, a header or a tuple.
func (c *code) isGroup(opener int) bool {
	return c.at(opener).is("(") && !c.isCall(opener) && !c.endsHeader(c.at(opener).partner) &&
		c.signatures[opener] == nil && !c.isDeclarationGroup(opener) && c.find(c.inside(opener), ",", "for") < 0
}

func (c *code) isCall(opener int) bool { return c.at(opener).is("(") && c.followsValue(opener) }

func (c *code) followsValue(i int) bool {
	return (c.at(i-1).endsValue() || c.at(i-1).is("?.")) && !c.breaks(i) && !c.endsHeader(i-1)
}

// call gives the whole of the call whose arguments a bracket opens.
func (c *code) call(opener int) expr { return expr{c.primaryStart(opener), c.at(opener).partner + 1} }

// typeEnd gives the end of the type that starts at a token.
func (c *code) typeEnd(i int) int {
	for first := i; ; i = c.next(i) {
		t, startsPart := c.at(i), i == first || c.at(i-1).is("|", "&", ".", "*", "typeof", "keyof", "readonly") ||
			c.isGo
		if i > first && c.breaks(i) || !t.is("|", "&", ".", "[", "?", "*") &&
			(!startsPart || !t.isWord && t.text == nil && !t.is("{", "(")) {
			return i
		}
	}
}
