package host

import "github.com/numprove/numprove/source"

// function is one that the file defines.
type function struct {
	source.Span
	whole, parameters, body expr
	// name is the index of the word that it is declared with or assigned to, or -1.
	name int
	// isValue marks an arrow function or a lambda, which the code around it takes. isShort marks a body with no
	// `return`.
	isValue, isShort bool
}

func (c *code) findFunctions() {
	c.bodies, c.signatures = map[int]*function{}, map[int]*function{}
	for i := range c.tokens {
		var f *function
		switch t := &c.tokens[i]; {
		case t.spelling == "=>" || !c.isUnderstood && t.is("=") && c.at(i-1).is(")", "String") &&
			c.at(c.lineStart(i)).is("fun"):
			f = c.arrow(i)
		case t.isKeyword && t.is("def", "defp"):
			f = c.indented(i)
		case t.isKeyword && t.is("lambda"):
			end := c.endOf(i)
			if colon := c.find(expr{i, end}, ":"); colon > 0 {
				f = &function{
					whole:      expr{i, end},
					parameters: expr{i + 1, colon},
					body:       expr{colon + 1, end},
					isValue:    true,
					isShort:    true,
				}
			}
		case t.spelling == "(" && !c.isPython:
			f = c.braced(i)
		}
		if f == nil {
			continue
		}
		if c.at(f.parameters.first - 1).is("(") {
			c.signatures[f.parameters.first-1] = f
		}
		if c.at(f.body.first-1).is("{") && !f.isShort {
			c.bodies[f.body.first-1] = f
		}
		c.functions = append(c.functions, f)
	}
	for _, f := range c.functions {
		// Only now is it known which braces are bodies.
		if f.isShort {
			f.body.end = c.endOf(f.body.first)
			f.whole.end = f.body.end
		}
		if c.at(f.whole.first - 1).is("async") {
			f.whole.first--
		}
		if f.Span = c.span(f.whole); f.name == 0 {
			if f.name = -1; c.at(f.whole.first-1).is("=", ":=", ":") && c.at(f.whole.first-2).isWord {
				f.name = c.annotated(f.whole.first - 2)
			}
		}
	}
}

// annotated goes from the type of `const name: Type` back to the name.
func (c *code) annotated(i int) int {
	if c.at(i-1).is(":") && c.at(i-3).is("const", "let", "var") {
		return i - 2
	}
	return i
}

func (c *code) arrow(at int) *function {
	f, start := &function{isValue: true}, c.previous(at)
	for i := start; i > at-20 && !c.at(i).is("(", ",", "=", ";", "") && !c.at(i-1).opens(); i = c.previous(i) {
		if c.at(i-1).is(":") && c.at(i-1).partner == 0 && c.at(i-2).is(")") {
			start = c.at(i - 2).partner // A result's type lay between.
			break
		}
	}
	if f.parameters = one(start); c.at(start).is("(") {
		f.parameters = c.inside(start)
	}
	if !c.isUnderstood && c.isCall(start) {
		f.name, f.isValue = start-1, false
	}
	if f.body, f.isShort = one(at+1), !c.at(at+1).is("{"); !f.isShort {
		f.body = c.inside(at + 1)
	}
	f.whole = expr{start, f.body.end + 1}
	return f
}

// indented reads a `def`, whose body is the lines that are indented further.
func (c *code) indented(at int) *function {
	f := &function{name: at + 1}
	if c.at(at + 2).isDot() {
		f.name = at + 3
	}
	end := f.name + 1
	if c.at(end).is("(") {
		f.parameters = c.inside(end)
	}
	for depth := c.indent(at); c.at(end).File != nil && !c.at(end).closes(); end = c.next(end) {
		if c.at(end).startsLine && c.indent(end) <= depth {
			break
		}
	}
	f.whole, f.body = expr{at, end}, expr{max(f.name, f.parameters.end) + 1, end}
	return f
}

func (c *code) indent(i int) int { return len(c.file.Indent(c.at(i).Start)) }

// braced reads the function whose parameters a parenthesis opens, if a body in braces follows.
func (c *code) braced(opener int) *function {
	f, keyword := &function{parameters: c.inside(opener), name: opener - 1}, opener-2
	if c.isGo && c.at(f.name).is("]") {
		f.name = c.at(f.name).partner - 1
		keyword = f.name - 1
	}
	if c.isGo && c.at(keyword).is(")") {
		keyword = c.at(keyword).partner - 1
	}
	body := c.next(opener)
	switch name := c.at(f.name); {
	case name.is("func", "function") && (!c.isGo || !c.at(body).isWord || !c.at(body+1).is("(", "[") ||
		!c.breaks(f.name)):
		f.name, keyword, f.isValue = 0, f.name, true
	case !name.isName() || c.at(f.name-1).isDot() || c.at(f.name-1).is("new") || c.isGo && !c.at(keyword).is("func"):
		return nil
	case !c.at(keyword).is("func", "function"):
		keyword = f.name
	case !c.isGo:
		f.isValue = c.at(keyword-1).is("=", "(", ",", ":")
	}
	switch {
	case c.isGo:
		for !c.breaks(body) && (c.at(body).isWord || c.at(body).is("(", "[", "*", ".") ||
			c.at(body-1).is("interface", "struct")) {
			body = c.next(body)
		}
	case c.at(body).is(":", "->") && c.at(body).partner == 0:
		body = c.typeEnd(body + 1)
	case c.at(body).is("throws"):
		for c.at(body).isWord || c.at(body).is(",") {
			body++
		}
	}
	if !c.at(body).is("{") {
		return nil
	}
	f.body, f.whole = c.inside(body), expr{keyword, c.next(body)}
	return f
}

// functionAt gives the innermost function around a token, or nil.
func (c *code) functionAt(i int) (inner *function) {
	at := c.at(i).Start
	for _, f := range c.functions {
		if f.Start <= at && at < f.End && (f.isValue || i != f.name) && (inner == nil || f.Start >= inner.Start) {
			inner = f
		}
	}
	return inner
}

// definitions gives the functions of the file that a call may be of.
func (c *code) definitions(name string) (found []*function) {
	for _, f := range c.functions {
		if f.name > 0 && c.at(f.name).spelling == name {
			found = append(found, f)
		}
	}
	return found
}

// results gives what a function returns.
func (c *code) results(f *function) (results []expr) {
	if f.isShort || !c.isUnderstood {
		return []expr{f.body}
	}
	for _, i := range c.uses["return"] {
		if f.body.has(i) && !c.ends(i+1) {
			results = append(results, expr{i + 1, c.endOf(i + 1)})
		}
	}
	return results
}

// parameter gives the name or the pattern that takes an argument, which may have a key.
// isRest says that it takes the argument as one item of several.
func (c *code) parameter(f *function, index int, key string) (target expr, isRest bool) {
	parameters := c.items(f.parameters)
	if len(parameters) > 0 && c.at(parameters[0].first).is("self", "cls", "this", "&") {
		parameters = parameters[1:]
	}
	for i, p := range parameters {
		for c.at(p.first).is("...", "*", "**", "private", "public", "protected", "readonly") && !p.isSingle() {
			p.first++
		}
		if !c.isUnderstood && c.find(p, ":") < 0 {
			if sign := c.find(p, "="); sign > 0 {
				p.end = sign
			}
			p.first = p.end - 1 // The type comes first.
		}
		isRest = c.find(parameters[i], "...") >= 0 || c.at(p.first-1).is("*", "**")
		if key == "" && (i == index || isRest) || key != "" && (c.at(p.first).is(key) || c.at(p.first-1).is("**")) {
			return expr{p.first, c.next(p.first)}, isRest
		}
	}
	return expr{}, false
}
