package host

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// frame is the statement or item that is being read inside one bracket, or in the body of a Python function.
type frame struct {
	// opener is the index of the bracket, and first that of the statement's first token.
	opener, first int
	// name is what the statement declares or assigns. callee is what it calls first, and so the name of a method.
	name, callee token
	// isKeyed says that the name is a key, and isFunction that it is that of a function.
	isKeyed, isFunction bool
	// functions are the Python ones that the statement is in.
	functions []token
}

var (
	declarers = []string{"const", "let", "var", "val", "function", "fn", "fun", "def", "class"}
	controls  = []string{
		"if",
		"else",
		"elif",
		"for",
		"while",
		"switch",
		"try",
		"catch",
		"except",
		"finally",
		"with",
		"select",
		"default",
	}
)

// walk yields the index of each token, with the frames around it from the outermost in.
// It passes over the brackets that hold none of some tokens, which are in order.
func (c *code) walk(wanted []int) iter.Seq2[int, []frame] {
	return func(yield func(int, []frame) bool) {
		frames := []frame{{opener: -1, first: 1}}
		for i := 1; i < c.own; i++ {
			t, f := c.at(i), &frames[len(frames)-1]
			if c.startsItem(i, len(frames) > 1) && (!c.at(i-1).is(",") || !c.at(f.first).is("for")) {
				c.restart(f, i)
			}
			c.bind(f, i)
			if !yield(i, frames) {
				return
			}
			next, _ := slices.BinarySearch(wanted, i+1)
			if t.opens() && (next == len(wanted) || wanted[next] > t.partner) {
				i = t.partner
			} else if t.opens() {
				frames = append(frames, frame{opener: i, first: i + 1})
			} else if t.closes() &&
				len(frames) > 1 {
				frames = frames[:len(frames)-1]
			}
		}
	}
}

func (c *code) startsItem(i int, inBrackets bool) bool {
	before, t := c.at(i-1), c.at(i)
	if c.isPython {
		return inBrackets && before.is(",") || !inBrackets && t.startsLine && !before.is("=", "+")
	}
	return before.is(";", ",") || t.startsLine && (before.endsValue() || before.is("++", "--")) &&
		(t.isWord || t.text != nil)
}

func (c *code) restart(f *frame, i int) {
	*f = frame{opener: f.opener, first: i, functions: f.functions}
	if c.isPython && f.opener < 0 {
		depth := func(t token) int { return len(t.File.Indent(t.Start)) }
		f.functions = slices.DeleteFunc(slices.Clone(f.functions), func(function token) bool {
			return depth(function) >= depth(*c.at(i))
		})
	}
}

// bind notes the name that a token gives to its statement.
func (c *code) bind(f *frame, i int) {
	before, t := *c.at(i - 1), *c.at(i)
	f.isFunction = f.isFunction || t.is("=>", "function", "func", "fn", "fun", "def", "lambda")
	switch {
	case f.name.File != nil || i == f.first || c.at(f.first).is(controls...):
	case t.isWord && before.is(declarers...):
		if f.name = t; before.is("def") && c.isPython {
			f.functions = append(f.functions, t)
		}
	case t.is("=", ":=") && c.isGo && c.at(f.first).isWord && i == f.first+2:
		f.name = *c.at(f.first)
	case t.is("=", ":=", "+=") && before.isWord:
		f.name, f.isKeyed = before, c.isPython && c.at(f.opener).is("(")
	case t.is(":") && (before.isWord || before.text != nil) &&
		!slices.ContainsFunc(c.tokens[f.first:i-1], func(t token) bool {
			return !t.isWord || t.is("return", "lambda")
		}):
		f.name, f.isKeyed = before, f.opener >= 0 && i == f.first+1
	case t.is(":") && before.is("]") && c.at(f.first).is("[") && c.at(i-2).isWord:
		f.name, f.isKeyed = *c.at(i - 2), true
	case t.is("(") && before.isWord && f.callee.File == nil && !before.is("func", "async", "function") &&
		!c.at(i-2).is("."):
		f.callee = before
	case t.text != nil && c.isElixir && before.isWord && before.spelling[0] == '@':
		f.name = before
	case t.is("{") && f.callee.File != nil && !c.isPython:
		f.name, f.isFunction = f.callee, true
	}
}

var formatters = []string{"Sprintf", "sprintf", "format", "Format", "format!"}

var vague = regexp.MustCompile(
	`(?i)^(?:plain|(?:num)?script|body|data|json|payload|params|req|request(?:_?body)?)$|post_?transaction`,
)

// name gives each script that of its place.
func (c *code) name(found []*candidate) {
	at := map[int][]*candidate{}
	for _, each := range found {
		at[c.outside(each.root.first)] = append(at[c.outside(each.root.first)], each)
	}
	for i, frames := range c.walk(slices.Sorted(maps.Keys(at))) {
		for _, each := range at[i] {
			c.nameAfter(each, frames)
		}
		if delete(at, i); len(at) == 0 {
			return
		}
	}
}

// nameAfter gives a script the innermost name that holds it and says what it is for, or else the outermost of the
// others.
// A variable does not hold what is passed to the call that gives its value.
func (c *code) nameAfter(t *candidate, frames []frame) {
	isPassed := t.isBuilt && c.functionAt(t.root.first) != nil
	for _, f := range slices.Backward(frames) {
		for i, name := range slices.Backward(append(slices.Clone(f.functions), f.name)) {
			if name.word() == "" || name.text != nil && name.text.holes != nil {
				continue
			}
			t.name, t.nameSpan = strings.TrimPrefix(name.word(), "@"), name.Span
			if i < len(f.functions) || f.isFunction || !isPassed && !vague.MatchString(t.name) {
				return
			}
		}
		callee := c.at(f.opener - 1).spelling
		isPassed = isPassed || c.at(f.opener).is("(") && !c.isGroup(f.opener) && !tidiers[callee] &&
			!converters[callee] && !slices.Contains(formatters, callee)
	}
}
