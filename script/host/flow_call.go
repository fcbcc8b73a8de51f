package host

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// item goes on from an item of a list or an object, or from an argument.
func (f *flow) item(e expr, p path) {
	opener := f.at(e.first).parent
	items := f.items(f.inside(opener))
	if !f.isUnderstood && f.at(opener).is("{") {
		// Its fields may be on lines of their own.
		items = []expr{{max(e.first-2, opener+1), e.end}}
	}
	index := slices.IndexFunc(items, func(item expr) bool { return item.has(e.first) })
	if index < 0 {
		f.refuse(e)
		return
	}
	key, value := f.keyed(items[index])
	isSpread, isComprehension := value.first == e.first-1 &&
		f.at(value.first).is("...", "*", "**"), f.at(e.end).is("for")
	if isComprehension && !f.at(opener).is("{") && value.first == e.first {
		if p = p.within(anyItem); !f.isCall(opener) {
			f.follow(f.whole(opener), p)
			return
		}
	}
	switch {
	case value.first != e.first && !isSpread && !f.at(e.first-1).is(","), isSpread && len(p) == 0, f.at(e.end).is(":"):
		f.refuse(e)
	case f.isCall(opener) && isSpread && !p.startsWith(anyItem):
		f.argument(opener, index, p[0], p[1:])
	case f.isCall(opener) && isSpread:
		for i := range 4 {
			f.argument(opener, index+i, "", p[1:])
		}
	case f.isCall(opener):
		f.argument(opener, index, key, p)
	case f.at(opener).is("[") && f.followsValue(opener):
		// It is a key.
	case isSpread:
		f.follow(f.literal(opener), p)
	case key != "":
		if slices.ContainsFunc(f.uses["this"], f.inside(opener).has) {
			f.fields(key, p) // The object's own methods get at it.
		}
		f.follow(f.literal(opener), p.within(key))
	case f.at(opener).is("{") && e.isSingle() && f.at(e.first).isWord && !f.isGo && !f.isPython:
		f.follow(f.literal(opener), p.within(f.at(e.first).spelling))
	default:
		f.follow(f.literal(opener), p.within(anyItem))
	}
}

// literal gives a list or an object with the type that may be written before it.
func (c *code) literal(opener int) expr {
	e := c.whole(opener)
	if c.at(opener).is("{") && (c.isGo || !c.isUnderstood) {
		for !c.starts(e.first) && (c.at(e.first-1).endsValue() || c.at(e.first-1).is(".", "*", "%", "new")) {
			e.first = c.previous(e.first)
		}
	}
	return e
}

var (
	// encoders give a value as one text, from which the ledger takes the script as it was.
	encoders = wordsIn(`JSON.stringify json.dumps json.Marshal json_encode jsonencode Jason.encode! JSON.generate
		bytes.NewReader bytes.NewBuffer bytes.NewBufferString strings.NewReader`)
	// copiers give a value of the shape of their argument.
	copiers = wordsIn(
		`Object.assign structuredClone Promise.resolve Promise.all Array.from list tuple sorted reversed dict
		copy.deepcopy copy.copy MappingProxyType maps.Clone slices.Clone`,
	)
)

// argument goes on from one of a call, which may have a key.
func (f *flow) argument(opener, index int, key string, p path) {
	call, callee, name := f.call(opener), f.callee(opener), f.at(opener-1).spelling
	isObject := len(p) > 0 && !p.startsWith(result) &&
		slices.ContainsFunc(p, func(step string) bool { return step != anyItem })
	if f.at(call.first - 1).is("new") {
		call.first--
	}
	definitions := f.definitions(name)
	if f.at(call.first).is("new") && f.isUnderstood {
		definitions = f.definitions("constructor")
	} else if f.isPython && slices.ContainsFunc(f.uses[name], func(i int) bool { return f.at(i - 1).is("class") }) {
		definitions = f.definitions("__init__")
	}
	for _, definition := range definitions {
		f.pass(definition, index, key, p)
	}
	switch isEditor := hasWordOf(editors, callee) && !scriptKey.MatchString(strings.TrimPrefix(name, "with")); {
	case !f.at(opener - 1).isWord, f.at(opener-1).is("call", "apply", "bind") &&
		f.definitions(f.at(opener-3).spelling) != nil:
		f.refuse(call)
	case encoders[callee]:
		f.follow(call, nil)
	case callee == "Object.values" && len(p) > 0:
		f.follow(call, p[1:].within(anyItem))
	case (callee == "Object.entries" || callee == "enumerate") && len(p) > 0:
		f.follow(call, p[1:].within("1").within(anyItem))
	case callee == "Map" && len(p) > 1:
		f.follow(call, p[1:])
	case callee == "Object.keys":
	case copiers[callee] && key == "" && len(p) > 0, callee == "Promise.resolve":
		f.follow(call, p)
	case callee == "append" && f.isGo && len(p) > 0 && (index == 0 || isObject):
		f.follow(call, slices.Concat(path{anyItem}[:min(index, 1)], p))
	case (name == "push" || name == "append" || name == "add") && isObject && callee != name, name == "set" &&
		index == 1 && callee != name:
		f.store(expr{call.first, opener - 2}, p.within(anyItem))
	case definitions != nil && (callee == name || !isEditor) && !f.isConstructor(call, name):
	case p.startsWith(result) && strings.HasSuffix(strings.ToLower(name), "map"):
		f.follow(call, p[1:].within(anyItem))
	case p.startsWith(result):
		f.follow(call, p[1:])
	case len(p) == 0 && (name == "Parse" || name == "Template") &&
		slices.ContainsFunc(f.texts, func(t *text) bool { return t.hasActions }):
	case key != "" && (f.isConstructor(call, name) || callee == "dict"):
		f.follow(call, p.within(key))
	case isObject && f.isConstructor(call, name):
		f.follow(call, p.within(hidden))
	case isObject && !isEditor && !hasWordOf(carriers, callee) && !f.at(call.first-1).is("await"):
		f.follow(call, p)
	case isObject && !isEditor || isObject && hasWordOf(carriers, callee):
	case isEditor && !hasWordOf(carriers, name) || f.isUsedAsScript(call, hasWordOf(senders, name)):
		f.refuse(call)
	case f.isConstructor(call, name):
		f.follow(call, p.within(hidden))
	case !hasWordOf(carriers, callee) && !scriptKey.MatchString(key) &&
		!f.at(call.first-1).is("await", "go", "defer") &&
		(!f.startsStatement(call.first) || !f.ends(call.end) || !f.isUnderstood && !f.at(call.end).is(";")):
		f.refuse(call)
	}
}

func (c *code) isConstructor(call expr, name string) bool {
	return c.at(call.first).is("new") || name == "new" || c.isPython && name != "" && unicode.IsUpper(rune(name[0]))
}

// isUsedAsScript reports whether the result of a call is used as one, and so may be the script in another form.
func (c *code) isUsedAsScript(call expr, isSender bool) bool {
	if c.at(call.first - 1).is("await") {
		call.first--
	}
	uses := []expr{call}
	if v := c.assignee(call); v != nil {
		for _, read := range v.reads {
			uses = append(uses, one(read))
		}
	}
	return slices.ContainsFunc(uses, func(e expr) bool {
		before, after, parent := c.at(e.first-1), c.at(e.end), c.at(e.first).parent
		isPlain := before.is(":", "=") && strings.EqualFold(c.at(e.first-2).word(), "plain") ||
			e != call && c.at(e.first).is("plain")
		isSent := c.isCall(parent) && before.is("(", ",") && after.is(",", ")") &&
			hasWordOf(senders, c.at(parent-1).spelling)
		isJoined := (before.is("+", "+=") || after.is("+")) && !c.isOnlyShown(e)
		return isPlain && c.ends(e.end) || !isSender && (isSent || isJoined || c.isCall(e.end))
	})
}

// pass goes on inside a function of the file.
func (f *flow) pass(callee *function, index int, key string, p path) {
	target, isRest := f.parameter(callee, index, key)
	if isRest {
		p = p.within(anyItem)
	}
	if !target.isEmpty() {
		f.store(target, p)
	} else if key != "" || !f.isUnderstood || f.uses["arguments"] != nil {
		f.refuse(callee.whole)
	}
}

var (
	// pickers give one item of a list or a map, keepers some of them, and visitors give each to a function.
	pickers  = wordsIn(`get at find pop shift fetch`)
	keepers  = wordsIn(`filter slice sort toSorted reverse concat copy`)
	visitors = wordsIn(`forEach map flatMap filter find some every`)
)

// member goes on from a field or a method of the value.
func (f *flow) member(e expr, p path) {
	name, opener := f.at(e.end+1).spelling, e.end+2
	field, call := expr{e.first, opener}, expr{e.first, f.next(opener)}
	switch isCall := f.isCall(opener); {
	case queries[name] && !p.startsWith(name):
	case len(p) == 0 && isCall && f.fills(name, f.items(f.inside(opener))):
		f.follow(call, p)
	case len(p) == 0 || p.startsWith(result):
		f.refuse(field)
	case !f.isUnderstood && !isCall && p.startsWith(anyItem):
		f.refuse(field) // It may be a method that needs no parentheses.
	case p.startsWith(name) || p.startsWith(anyItem, hidden) && (!isCall || p[1:].startsWith(result)):
		f.follow(field, p[1:])
	case !isCall:
	case name == "values":
		f.follow(call, p[1:].within(anyItem))
	case name == "items" || name == "entries":
		f.follow(call, p[1:].within("1").within(anyItem))
	case pickers[name] || keepers[name] || visitors[name]:
		if visitors[name] {
			f.visit(opener, p[1:])
		}
		if pickers[name] && p.mayBe(f.index(opener)) {
			f.follow(call, p[1:])
		} else if keepers[name] {
			f.follow(call, p)
		}
	case p.startsWith(anyItem) && slices.Contains([]string{"push", "append", "add", "set"}, name):
	case p.lastKey() < 0:
		f.refuse(field)
	default:
		// A method of the file may get at the field, and any other gives the object or something else.
		f.fields(p[0], p[1:])
		f.follow(call, p)
	}
}

// visit goes on inside the function that a method calls for each item.
func (f *flow) visit(opener int, p path) {
	callbacks := f.definitions(f.at(opener + 1).spelling)
	if within := f.functionAt(opener + 1); within != nil && within.whole.first == opener+1 {
		callbacks = []*function{within}
	}
	if callbacks == nil && !f.at(opener+1).is("Boolean") && !hasWordOf(carriers, f.spell(f.inside(opener))) {
		f.refuse(f.inside(opener))
	}
	for _, callback := range callbacks {
		f.pass(callback, 0, "", p)
	}
}

// format goes on from a call that fills the script's placeholders, if it sees the same ones as we do.
func (f *flow) format(whole expr, call formatCall) {
	special := map[notation]string{verbs: "%", fields: "{}"}[call.notation]
	if call.notation != f.notation && slices.ContainsFunc(f.texts, func(t *text) bool {
		return bytes.ContainsAny(t.bytes, special) ||
			f.notation != noPlaceholders && (f.notation != marks || call.notation != fields)
	}) {
		f.refuse(whole)
	}
	for _, t := range f.texts {
		for _, h := range t.holes {
			if value := f.code.argument(call, h.key); !value.isEmpty() {
				f.fillers[h.key] = append(f.fillers[h.key], value)
			} else if h.key != "" {
				f.fillers[h.key] = append(f.fillers[h.key], call.arguments...)
			}
		}
	}
	f.follow(whole, nil)
}

var markPattern = regexp.MustCompile(`^/(?:\\\$)?\\?\{(\w+|\(\\w\+\))\\?\}/g$`)

// fills reports whether a method only puts a value in the place of a `{NAME}`, and in each such place.
func (f *flow) fills(method string, arguments []expr) bool {
	if len(arguments) != 2 || !arguments[0].isSingle() || !strings.HasPrefix(strings.ToLower(method), "replace") {
		return false
	}
	pattern, key := f.at(arguments[0].first), ""
	if groups := mark.FindStringSubmatch(pattern.word()); pattern.text != nil && groups != nil &&
		groups[0] == pattern.word() {
		key = groups[1]
	} else if groups := markPattern.FindStringSubmatch(pattern.spelling); groups != nil {
		key = groups[1]
	}
	onlyFirst, count := method == "replaceFirst" ||
		method == "replace" && pattern.text != nil && f.isUnderstood && !f.isPython, 0
	for _, t := range f.texts {
		own := slices.DeleteFunc(slices.Clone(t.holes), func(h hole) bool {
			return h.key == "" || h.key != key && !strings.HasPrefix(key, "(")
		})
		for _, h := range own {
			f.fillers[h.key] = append(f.fillers[h.key], arguments[1])
		}
		count = max(count, len(own))
	}
	return count == 1 || count > 1 && !onlyFirst
}
