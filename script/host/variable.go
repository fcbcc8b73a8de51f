package host

import (
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/source"
)

// variable is all the uses of a name in one scope. Where a scope is in doubt it is the wider one, which loses no use.
type variable struct {
	name   string
	writes []write
	reads  []int
	// owner is the function that declares it, or nil.
	owner *function
}

// write is a place that gives a variable a value.
type write struct {
	at int
	// sign is "=", "+=" or another operator. It is "" if the value is not in sight, as that of a parameter is not.
	sign string
	// value is empty for a declaration that has none.
	value expr
}

// variableAt gives the variable of a word, or nil if that is a field or a key.
func (c *code) variableAt(i int) *variable {
	name := c.at(i).spelling
	if !c.at(i).isName() {
		return nil
	} else if c.variables[name] == nil {
		c.variables[name] = c.resolve(name)
	}
	return c.variables[name][i]
}

// resolve sorts the uses of a name by the innermost scope that declares it.
func (c *code) resolve(name string) map[int]*variable {
	type declared struct {
		source.Span
		*variable
	}
	uses := slices.DeleteFunc(slices.Clone(c.uses[name]), func(i int) bool { return c.at(i-1).isDot() || c.isKey(i) })
	slices.SortFunc(uses, func(a, b int) int { return c.at(a).Start - c.at(b).Start })
	isShared := slices.ContainsFunc(uses, func(i int) bool { return c.at(c.lineStart(i)).is("global", "nonlocal") })
	found, global := map[int]*variable{}, &variable{name: name}
	var scopes []declared
	for _, i := range uses {
		scope := c.scopeOf(i)
		if scope.File == nil || isShared {
			continue
		}
		at := slices.IndexFunc(scopes, func(d declared) bool {
			return d.End == scope.End && (c.isGo || d.Start == scope.Start)
		})
		if at < 0 {
			at, scopes = len(scopes), append(scopes, declared{scope, &variable{name: name, owner: c.functionAt(i)}})
		}
		found[i] = scopes[at].variable
	}
	for _, i := range uses {
		if found[i] == nil {
			inner := declared{variable: global}
			for _, d := range scopes {
				if at := c.at(i).Start; d.Start <= at && at < d.End && d.Start >= inner.Start {
					inner = d
				}
			}
			found[i] = inner.variable
		}
		if w, ok := c.writeAt(i); ok {
			found[i].writes = append(found[i].writes, w)
		} else {
			found[i].reads = append(found[i].reads, i)
		}
	}
	return found
}

// isKey reports whether a word names a field of an object or an argument of a call.
func (c *code) isKey(i int) bool {
	parent, after := c.at(i).parent, c.at(i+1)
	switch {
	case parent < 0 || c.signatures[parent] != nil || !c.at(i-1).is("(", "{", "[", ","):
		return false
	case after.is("="):
		return c.isCall(parent) && (c.isPython || !c.isUnderstood)
	}
	return after.is(":") && after.partner == 0 && !c.isBlock(parent) &&
		(!c.isUnderstood || c.at(parent).is("{") && !c.isPython)
}

// pattern widens a word to the outermost list or object of which it is an item, as the `b` of `{a: [b]}` is.
func (c *code) pattern(i int) expr {
	e := one(i)
	for {
		parent := c.at(e.first).parent
		if !c.at(e.first-1).is("(", "[", "{", ",", ":", "...", "*") ||
			!c.at(e.end).closes() && !c.at(e.end).is(",", "=") ||
			!c.at(parent).is("(", "[", "{") || c.isBlock(parent) || c.followsValue(parent) ||
			c.signatures[parent] != nil ||
			c.at(parent).is("(") && !c.isPython {
			return e
		}
		e = c.whole(parent)
	}
}

// targets widens a name to the list of which it is one, as in `a, b = f()`.
func (c *code) targets(e expr) expr {
	for c.at(e.first-1).is(",") && c.at(e.first-2).endsValue() {
		e.first = c.primaryStart(e.first - 1)
	}
	for c.at(e.end).is(",") && c.primaryEnd(e.end+1) > e.end+1 {
		e.end = c.primaryEnd(e.end + 1)
	}
	return e
}

// signatureOf gives the function of which a word is a parameter, or nil.
func (c *code) signatureOf(i int) *function {
	e := c.pattern(i)
	f := c.signatures[c.at(e.first).parent]
	if f == nil && (c.at(i+1).is("=>") || c.isPython && c.at(i-1).is("lambda", ",")) {
		f = c.functionAt(i)
	}
	if f == nil || !f.parameters.has(i) || c.at(e.first-1).is("=", ":") || c.isGo && !c.at(i-1).is("(", ",") {
		return nil
	}
	return f
}

// declarer gives the `const`, `let` or `var` of a word, or the `:=` after it, or else nothing.
func (c *code) declarer(i int) *token {
	e := c.pattern(i)
	if c.isGo {
		if e = c.targets(e); c.at(e.end).is(":=") {
			return c.at(e.end)
		} else if parent := c.at(i).parent; c.isDeclarationGroup(parent) && c.startsStatement(e.first) {
			return c.at(parent - 1)
		}
	}
	if before := c.at(e.first - 1); before.isKeyword && before.is("const", "let", "var", "val") {
		return before
	}
	return &nowhere
}

// scopeOf gives where the variable that a word declares is seen. It is nowhere at the top, or if the word declares
// none.
func (c *code) scopeOf(i int) source.Span {
	if f := c.signatureOf(i); f != nil && c.isUnderstood {
		return f.Span
	} else if c.isPython {
		// What a comprehension or a lambda binds would hide the outer variable from too much code.
		if _, isWrite := c.writeAt(i); isWrite && c.at(i).parent < 0 && c.functionAt(i) != nil && !c.isInClass(i) {
			return c.functionAt(i).Span
		}
		return source.Span{}
	}
	declarer, first := c.declarer(i), c.pattern(i).first
	block := c.at(first).parent
	if c.isDeclarationGroup(block) {
		block = c.at(block).parent
	}
	switch {
	case declarer.File == nil || block < 0 || !c.isUnderstood:
		return source.Span{}
	case !c.isGo && declarer.is("var") && c.functionAt(i) != nil:
		return c.functionAt(i).Span
	case !c.isGo && declarer.is("var"):
		return source.Span{}
	case !c.isGo && c.at(block).is("("):
		if body := c.next(block); !c.at(body).is("{") {
			return c.span(expr{block, c.endOf(body)})
		}
		return c.span(expr{block, c.next(c.next(block))})
	case !c.isGo:
		return c.span(c.whole(block))
	}
	// In Go it starts after its value, and ends with its clause or with the block of its header.
	scope, start := expr{c.endOf(c.targets(one(i)).end), c.at(block).partner}, c.lineStart(i)
	for at := scope.first; at < scope.end; at = c.next(at) {
		if c.at(at).is("case", "default") || c.at(start).is("if", "for", "switch", "else") && c.breaks(at) {
			scope.end = at
		}
	}
	return c.file.Span(c.at(scope.first-1).End, max(c.at(scope.end).Start, c.at(scope.first-1).End))
}

func (c *code) isInClass(i int) bool {
	for at := i; at > 1 && i < c.own && c.indent(i) > 0; {
		if at = c.previous(at); c.breaks(at) && c.indent(at) < c.indent(i) {
			return c.at(at).is("class")
		}
	}
	return false
}

// writeAt reports whether a word is given a value.
func (c *code) writeAt(i int) (write, bool) {
	before, sign, isDeclared := c.at(i-1), i+1, c.declarer(i).File != nil
	if e := c.pattern(i); c.signatureOf(i) != nil || e != one(i) && (isDeclared || c.at(e.end).is("=")) {
		return write{at: i}, true
	}
	if c.at(sign).is(":") && c.at(sign).partner == 0 && (isDeclared || before.isName() || c.startsStatement(i)) {
		sign = c.typeEnd(sign + 1)
	} else if c.isGo && isDeclared && !c.at(sign).is(",") && !c.breaks(sign) {
		sign = c.typeEnd(sign)
	}
	list := c.targets(c.pattern(i))
	isListed := list != one(i) && (c.isPython || c.isGo) && !c.isCall(c.at(i).parent)
	switch {
	case isListed && c.at(list.end).assigns(), c.at(list.first-1).is("for") && c.at(list.end).is("in"):
		return write{at: i}, true
	case c.at(sign).assigns() && !c.at(sign+1).is("range"):
		return write{i, strings.TrimPrefix(c.at(sign).spelling, ":"), expr{sign + 1, c.endOf(sign + 1)}}, true
	case c.isElixir && c.startsStatement(i) && c.at(i).spelling[0] == '@' && c.at(i+1).text != nil:
		return write{i, "=", expr{i + 1, c.endOf(i + 1)}}, true
	case isDeclared && (c.ends(sign) || c.at(sign).File == nil) && !isListed:
		return write{at: i, sign: "="}, true
	case c.at(sign).is("++", "--") && !c.breaks(sign) || before.is("++", "--") && !c.breaks(i):
		return write{at: i, sign: "++"}, true
	}
	return write{at: i}, isDeclared || before.isKeyword && before.is("as", "def", "function", "func", "class", "import")
}

// assignee gives the variable to which an expression is assigned or added, if any.
func (c *code) assignee(e expr) *variable {
	if !c.at(e.first-1).is("=", ":=", "+=") {
		return nil
	}
	// A type may lie between the name and the sign.
	for i := max(0, e.first-12); i < e.first-1; i++ {
		if !c.at(i).isName() {
			continue
		} else if w, _ := c.writeAt(i); w.value == e && c.variableAt(i) != nil {
			return c.variableAt(i)
		}
	}
	return nil
}

// isLent reports whether a pointer to a variable is taken, through which other code may write.
func (c *code) isLent(v *variable) bool {
	return c.isGo && slices.ContainsFunc(v.reads, func(i int) bool {
		return c.at(i-1).is("&") && c.at(i-2).is("(", ",", ":=", "=")
	})
}

// moment is the same for two copies of some code only if nothing between them may change what it reads.
func (c *code) moment(e expr) string {
	count, now := 0, c.at(e.first).Start
	for i := e.first; i < e.end; i++ {
		v, isField := c.variableAt(i), c.at(i-1).isDot()
		if v != nil && len(v.writes) > 1 || v != nil && c.isLent(v) {
			// A call between the two may run a closure that writes.
			if c.isLent(v) || slices.ContainsFunc(v.writes, func(w write) bool {
				return c.functionAt(w.at) != v.owner
			}) {
				return "at " + strconv.Itoa(c.outside(e.first))
			}
		}
		for _, other := range c.uses[c.at(i).spelling] {
			if c.at(other).Start >= now || !isField && (v == nil || c.variableAt(other) != v) {
				continue
			}
			// An object may change wherever it is passed on, or has a method called.
			_, isWrite := c.writeAt(other)
			isObject := !isField && c.at(i+1).is(".", "?.", "[")
			if end := c.primaryEnd(other); isWrite ||
				isObject && other < c.own && (end == other+1 || c.at(end-1).is(")") || c.at(end).assigns()) {
				count++
			}
		}
	}
	return strconv.Itoa(count)
}
