package host

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// path says where a script's text is in a value, from the outside in. Each step is a key or one of those below.
// It is empty if the value is the text.
type path []string

const (
	anyItem = "[]"
	// result is what a function returns.
	result = "()"
	// hidden is some field of an object whose methods are not known.
	hidden = "<hidden>"
	// maxDepth ends the search in a value that holds itself.
	maxDepth = 12
)

func (p path) within(step string) path { return append(path{step}, p...) }

func (p path) startsWith(steps ...string) bool { return len(p) > 0 && slices.Contains(steps, p[0]) }

// lastKey gives the index of the innermost step that is a key, or -1.
func (p path) lastKey() int {
	for i := range slices.Backward(p) {
		if !p[i:].startsWith(anyItem, result, hidden) {
			return i
		}
	}
	return -1
}

// mayBe reports whether the text may be under a key.
func (p path) mayBe(key string) bool {
	return len(p) > 0 && p[0] != result && (key == anyItem || p.startsWith(key, anyItem, hidden))
}

// Export is a name under which other files can get at a script.
type Export struct {
	Name string
	path path
}

// flow follows a script through the file. It knows the uses that leave the text as it is, and stops at any other.
type flow struct {
	*code
	// texts are the script's, with their placeholders as holes.
	texts    []*text
	notation notation
	seen     map[visit]bool
	// unsafe is the first use that is not known, or is empty.
	unsafe expr
	// fillers has the code that fills each placeholder.
	fillers map[string][]expr
	exports []Export
}

type visit struct {
	expr
	path string
}

func (f *flow) refuse(e expr) {
	if f.unsafe.isEmpty() {
		f.unsafe = expr{e.first, max(e.end, e.first+1)}
	}
}

// follow looks at what the code does with an expression whose value holds the text.
func (f *flow) follow(e expr, p path) {
	key := visit{e, strings.Join(p, "\x00")}
	if f.seen[key] || !f.unsafe.isEmpty() || f.isOnlyShown(e) {
		return
	}
	f.seen[key] = true
	before, after := f.at(e.first-1), f.at(e.end)
	if f.breaks(e.end) {
		after = &nowhere
	}
	if outer, ok := f.keptAround(e); ok {
		f.follow(outer, p)
		return
	}
	switch whole, call, isFormat := f.formatAround(e); {
	case len(p) > maxDepth:
		f.refuse(e)
	case f.isShell:
		f.command(e)
	case p.startsWith(result) && after.is("("):
		f.follow(expr{e.first, f.next(e.end)}, p[1:])
	case p.startsWith(result) && !f.isUnderstood:
		f.follow(e, p[1:]) // A call may need no parentheses.
	case isFormat && call.format == e && len(p) == 0:
		f.format(whole, call)
	case isFormat && f.isQuotedIn(whole, e):
		f.follow(whole, p)
	case after.isDot() && f.at(e.end+1).isWord:
		f.member(e, p)
	case after.is("!", "?."):
		f.follow(expr{e.first, e.end + 1}, p)
	case after.is("[") && len(p) > 0:
		if p.mayBe(f.index(e.end)) {
			f.follow(expr{e.first, f.next(e.end)}, p[1:])
		}
	case after.is("="):
		// Another value takes its place.
	case after.is("[", "(", "+") || after.assigns() || before.is("+") || after.is(products...):
		f.refuse(e)
	case before.is("&") && f.isGo && len(p) == 0 && !f.at(e.first-2).is(":", "="):
		f.refuse(e) // Any code may write through the pointer.
	case before.is("await") || before.is("&", "*") && !f.isPython && !f.at(e.first-2).endsValue():
		f.follow(expr{e.first - 1, e.end}, p)
	default:
		f.operand(e, p)
	}
}

// index gives the key in a bracket.
func (c *code) index(opener int) string {
	if key := c.at(opener + 1); c.inside(opener).isSingle() && key.text != nil && key.text.holes == nil {
		return key.word()
	}
	return anyItem
}

var alternatives = []string{"||", "??", "&&", "or", "and"}

// operand goes on from an expression that nothing after it takes apart.
func (f *flow) operand(e expr, p path) {
	before, after, parent := f.at(e.first-1), f.at(e.end), f.at(e.first).parent
	switch list := f.targets(e); {
	case before.is("range", "of", "in") && before.isKeyword && f.loopTargets(e.first-1).first > 0:
		f.loop(f.loopTargets(e.first-1), p)
	case before.compares() || after.compares() || before.is("!", "not", "typeof", "in", "is") ||
		after.is("in", "is", "not", "instanceof"):
	case before.is(alternatives...):
		f.follow(expr{f.startOf(e.first), e.end}, p)
	case after.is(alternatives...):
		end := f.endOf(e.end + 1)
		if condition := f.find(expr{e.end, end}, "?", "if", "else"); condition > 0 {
			end = condition
		}
		f.follow(expr{e.first, end}, p)
	case after.is("?") && after.partner > 0, before.isKeyword && before.is("if", "elif", "while", "assert"):
	case f.endsHeader(e.end) && before.is("("), f.isImported(e), f.isInElement(e):
	case !f.ends(e.end):
		f.refuse(e)
	case before.is("=>") || before.is(":", "=") && f.isShortBody(e):
		f.returned(e, p)
	case before.is("return") || (f.isGo || f.isPython) && f.at(list.first-1).is("return") &&
		parent == f.at(list.first).parent:
		if f.isPython && list != e {
			p = p.within(anyItem)
		}
		f.returned(e, p)
	case before.is("default") && f.at(e.first-2).is("export"):
		f.exports = append(f.exports, Export{"default", p})
	case before.is("=", ":=", "??=", "||=") && !f.isKey(e.first-2):
		f.assigned(e, p)
	case f.isElixir && f.variableAt(e.first-1) != nil && before.spelling[0] == '@':
		f.store(one(e.first-1), p)
	case f.at(parent).is(holeOpener):
		f.written(e, p)
	case f.startsStatement(e.first):
		// In other languages the last value of a function is its result, and that of any other block may be used.
		if within := f.functionAt(e.first); !f.isUnderstood && !after.is(";") && (len(p) == 0 || within != nil) {
			if within == nil || within.body.end != e.end {
				f.refuse(e)
			}
			f.returned(e, p)
		}
	case f.at(parent).opens() && !f.isBlock(parent):
		f.item(e, p)
	default:
		f.refuse(e)
	}
}

func (c *code) isShortBody(e expr) bool {
	within := c.functionAt(e.first - 1)
	return within != nil && within.isShort && within.body == e
}

// isInElement is true of what JSX shows, or gives to an attribute.
func (c *code) isInElement(e expr) bool {
	before := c.at(e.first - 2)
	return c.hasJSX && c.at(e.first-1).is("{") && c.at(e.end).is("}") &&
		(before.is(">") || before.is("=") && c.at(e.first-3).End == before.Start && before.End == c.at(e.first-1).Start)
}

// isImported is true of a name in an `import`, an `export {...}` or Go's `package`.
func (c *code) isImported(e expr) bool {
	first := e.first
	if parent := c.at(first).parent; c.at(parent).is("{", "(") && c.at(parent-1).is("export", "import", "type") {
		return true
	}
	return c.isGo && c.at(first-1).is("package") ||
		c.at(c.lineStart(first)).is("import", "from") && c.at(first).parent < 0
}

// returned goes on at each use of the function that returns an expression.
func (f *flow) returned(e expr, p path) {
	switch within := f.functionAt(e.first - 1); {
	case within == nil:
	case within.isValue:
		f.follow(within.whole, p.within(result))
	case f.at(within.name-1).is("get") || f.at(within.whole.first-1).is("property", "cached_property"):
		f.named(within.name, p, true)
	default:
		f.named(within.name, p.within(result), true)
	}
}

// assigned goes on from the value after a sign.
func (f *flow) assigned(e expr, p path) {
	sign := e.first - 1
	target := expr{f.primaryStart(sign), sign}
	if v := f.assignee(e); v != nil {
		target = one(v.writes[slices.IndexFunc(v.writes, func(w write) bool { return w.value == e })].at)
	} else if f.at(target.first - 1).is(":") {
		target = expr{f.primaryStart(target.first - 1), target.first - 1} // A type lay between.
	}
	list := f.targets(target)
	switch {
	case f.signatures[f.at(sign).parent] != nil || list == target || !f.isGo && !f.isPython:
		f.store(target, p)
	case f.isPython && len(p) > 0 && !f.at(e.end).is(","):
		f.unpack(list, p)
	default:
		for _, each := range f.items(list) {
			if !f.at(each.first).is("_", "err", "ok") {
				f.store(each, p)
			}
		}
	}
	// An assignment may itself be a value.
	if before := f.at(target.first - 1); before.is("=", "return", "=>") ||
		before.is("(") && f.signatures[target.first-1] == nil && !f.isGo {
		f.follow(expr{target.first, e.end}, p)
	}
}

// store goes on from a name, a field or a pattern that is given the value.
func (f *flow) store(target expr, p path) {
	last := f.previous(target.end)
	switch {
	case target.isEmpty():
		f.refuse(target)
	case target.isSingle() && f.at(last).isWord:
		isField := f.declarer(last).File == nil && (f.variableAt(last) == nil || f.variableAt(last).owner == nil)
		if f.isPython {
			isField = f.isInClass(last)
		}
		f.named(last, p, isField || !f.isUnderstood || f.at(last-1).is("private", "public", "protected", "readonly"))
	case last == target.first && f.at(last).opens():
		f.unpack(f.inside(last), p)
	case f.at(last - 1).isDot():
		// Other names may stand for the same object.
		f.fields(f.at(last).spelling, p)
		if owner := (expr{target.first, last - 1}); !f.at(target.first).is("this", "self") {
			f.store(owner, p.within(f.at(last).spelling))
		}
	case f.at(last).is("["):
		f.store(expr{target.first, last}, p.within(f.index(last)))
	default:
		f.refuse(target)
	}
}

// named goes on at each use of the variable or function at a token, and of the fields of its name if it may be one.
func (f *flow) named(at int, p path, mayBeField bool) {
	v := f.variableAt(at)
	if mayBeField {
		f.fields(f.at(at).spelling, p)
	}
	if v == nil {
		return
	} else if export := (Export{v.name, p}); v.owner == nil && !slices.ContainsFunc(f.exports, export.is) {
		f.exports = append(f.exports, export)
	}
	// Other files may hand what a function makes back to this one.
	if key := p.lastKey(); key > 0 && p.startsWith(result) && v.owner == nil {
		f.fields(p[key], p[key+1:])
	}
	for _, w := range v.writes {
		if w.sign != "" && w.sign != "=" && w.sign != "??=" && w.sign != "||=" && len(p) == 0 {
			f.refuse(expr{w.at, w.value.end})
		}
	}
	for _, read := range v.reads {
		if !f.isDeclaration(read) {
			f.follow(one(read), p)
		}
	}
}

func (e Export) is(other Export) bool {
	return e.Name == other.Name && slices.Equal(e.path, other.path)
}

// isDeclaration is true of a word that only introduces a name, as that of a function or a typed field.
func (c *code) isDeclaration(i int) bool {
	before, after := c.at(i-1), c.at(i+1)
	return slices.ContainsFunc(c.definitions(c.at(i).spelling), func(f *function) bool { return f.name == i }) ||
		after.is(":", "?", "!") && after.partner == 0 && (c.startsStatement(i) || before.isName()) ||
		c.isGo && c.startsStatement(i) && after.isWord || c.isGo && c.at(c.at(i).parent-1).is("struct", "interface") ||
		!c.isUnderstood && before.isName() && !c.breaks(i) && after.is(";") &&
			before.spelling != strings.ToLower(before.spelling)
}

// fields goes on wherever the file reads a field of some name, of any object.
func (f *flow) fields(name string, p path) {
	for _, i := range f.uses[name] {
		if f.at(i-1).isDot() && f.at(i-2).endsValue() {
			f.follow(expr{f.primaryStart(i + 1), i + 1}, p)
		} else if e := f.pattern(i); e != one(i) && f.at(e.end).is("=") && f.at(e.end+1).is("this") {
			f.unpack(f.inside(f.at(i).parent), p.within(name))
		}
	}
}

// unpack goes on from the items of a pattern.
func (f *flow) unpack(pattern expr, p path) {
	if len(p) == 0 {
		f.refuse(pattern)
		return
	}
	for i, item := range f.items(pattern) {
		key, target := f.keyed(item)
		if fallback := f.find(target, "="); fallback > 0 {
			target.end = fallback
		}
		if key == "" && f.at(pattern.first-1).is("{") {
			key = f.at(target.first).spelling
		} else if key == "" {
			key = strconv.Itoa(i)
		}
		if f.at(target.first).is("...", "*") {
			f.store(expr{target.first + 1, target.end}, p)
		} else if !target.isEmpty() && p.mayBe(key) {
			f.store(target, p[1:])
		}
	}
}

// loopTargets gives what the `in`, `of` or `range` of a loop sets, and nothing if it is not that of a loop.
func (c *code) loopTargets(keyword int) expr {
	end := keyword
	if c.isGo {
		end--
	}
	list := c.targets(expr{c.previous(end), end})
	if c.at(list.first-1).is("for", "const", "let", "var") {
		return list
	}
	return expr{}
}

func (f *flow) loop(targets expr, p path) {
	switch each := f.items(targets); {
	case len(p) == 0 || p.startsWith(result):
		f.refuse(targets)
	case f.isGo && len(each) == 1:
	case f.isGo || len(each) == 1:
		f.store(each[len(each)-1], p[1:])
	default:
		f.unpack(targets, p[1:])
	}
}

var requestField = regexp.MustCompile(`"plain"\s*:\s*"?\x00"?\s*[,}]`)

// written goes on from the code of a hole, if the string is only that text or is a request that holds it.
func (f *flow) written(e expr, p path) {
	opener := f.at(e.first).parent
	owner := f.at(opener).parent
	t := f.at(owner).text
	at := slices.IndexFunc(t.holes, func(h hole) bool { return h.at == e })
	isRequest := at >= 0 && slices.ContainsFunc(requestField.FindAllIndex(t.bytes, -1), func(match []int) bool {
		return t.holesIn(match[0], match[1])[0].at == e
	})
	if at < 0 || t.holes[at].format != "" || !isRequest && strings.TrimSpace(string(t.bytes)) != "\x00" {
		f.refuse(e)
	}
	f.follow(one(owner), p)
}
