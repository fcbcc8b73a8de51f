package host

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// describe notes what the file says about the value of each hole.
func (c *code) describe(t *text, fillers map[string][]expr) {
	for i := range t.holes {
		h := &t.holes[i]
		sources := slices.Concat(h.fillers, fillers[h.key])
		if !h.at.isEmpty() {
			sources, h.moment = []expr{h.at}, c.moment(h.at)
			if declared := c.typeOf(h.at); declared != "" {
				h.declared = declared
			}
		}
		r, given := reach{code: c, seen: map[expr]bool{}}, []string{h.code}
		for _, e := range sources {
			r.gather(e)
			given = append(given, c.spell(e))
			for at := e.first; at < e.end; at++ {
				for _, w := range c.variableAt(at).allWrites() {
					if w.sign != "" {
						given = append(given, w.sign+c.spell(w.value))
					}
				}
			}
		}
		// A scenario must not take two holes for one because their names are alike.
		if h.literals, given = slices.Concat(h.literals, r.literals), slices.Compact(given); len(given) > 1 {
			h.origin = " from_" + digest(strings.Join(given, ";"))
		}
	}
}

func (v *variable) allWrites() []write {
	if v == nil {
		return nil
	}
	return v.writes
}

func digest(code string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(code))) }

// typeOf gives the type that a variable is declared with, if that is one word.
func (c *code) typeOf(e expr) string {
	if inner, _ := c.kept(e); !inner.isEmpty() {
		e = inner
	}
	if writes := c.variableAt(e.first).allWrites(); e.isSingle() && writes != nil {
		at := writes[0].at + 1
		for c.isGo && c.at(at).is(",") && c.at(at+1).isWord {
			at += 2
		}
		if c.at(at).is(":") {
			at++
		}
		if c.at(at).isWord && c.at(at+1).is(",", ")", "=") {
			return c.at(at).spelling
		}
	}
	return ""
}

// reach gathers the strings of the file that may become part of a hole's value.
type reach struct {
	*code
	seen     map[expr]bool
	literals []string
}

func (r *reach) gather(e expr) {
	if r.seen[e] || e.isEmpty() {
		return
	}
	r.seen[e] = true
	if _, yes, no, ok := r.conditional(e); ok {
		r.gather(yes)
		r.gather(no)
		return
	}
	for i := e.first; i < e.end; i = r.next(i) {
		switch t := r.at(i); {
		case r.at(i-1).compares() || r.at(i+1).compares() || r.at(i+1).is(":") && r.at(i+1).partner == 0:
		case t.text != nil:
			r.literal(i)
		case t.is("[") && r.followsValue(i) && !r.isGo:
		case r.isCall(i) && r.definitions(r.at(i-1).spelling) == nil && !r.makesText(i):
			// What a function from elsewhere is given is seldom what it gives, unless that is Numscript.
			for k := i; k < t.partner; k++ {
				if r.at(k).text != nil && r.at(k).text.hasMark() {
					r.literal(k)
				}
			}
		case t.opens():
			for _, item := range r.items(r.inside(i)) {
				r.gather(item)
			}
		case t.isName():
			r.name(i)
		}
	}
}

func (c *code) makesText(opener int) bool {
	name := c.at(opener - 1).spelling
	return hasWordOf(editors, name) || tidiers[name] || converters[name] || visitors[name] ||
		pickers[name] && len(c.items(c.inside(opener))) > 1
}

func (r *reach) literal(at int) {
	t := r.at(at).text.clone()
	if _, call, ok := r.formatAround(one(at)); ok && call.format == one(at) {
		t.fill(call.notation)
	}
	r.literals = append(r.literals, string(t.bytes))
	for _, h := range t.holes {
		r.gather(h.at)
	}
}

// name goes to wherever the file gives a value to a variable, a field or a function's result.
func (r *reach) name(at int) {
	name, v := r.at(at).spelling, r.variableAt(at)
	for _, f := range r.definitions(name) {
		for _, e := range r.results(f) {
			r.gather(e)
		}
	}
	if r.at(at+1).isDot() && !r.isCall(at+3) {
		return // Only the field that follows counts.
	} else if v == nil {
		r.field(name)
		return
	}
	for _, w := range v.writes {
		f := r.signatureOf(w.at)
		switch end := r.targets(r.pattern(w.at)).end; {
		case w.sign != "":
			r.gather(w.value)
		case r.pattern(w.at) != one(w.at):
			r.field(name)
		case f != nil:
			r.arguments(f, w.at)
		case r.at(end).assigns() || r.at(end).is("in", "of"):
			r.gather(expr{end + 1, r.targets(expr{end + 1, r.endOf(end + 1)}).end})
		}
	}
	// A list or a builder is filled through its methods.
	for _, read := range v.reads {
		if r.at(read+1).isDot() && r.isCall(read+3) && hasWordOf(editors, r.at(read+2).spelling) &&
			r.startsStatement(read) {
			r.gather(r.inside(read + 3))
		}
	}
}

func (r *reach) field(name string) {
	for _, i := range r.uses[name] {
		if r.at(i+1).assigns() && (r.variableAt(i) == nil || r.variableAt(i).owner == nil) || r.isKey(i) {
			r.gather(expr{i + 2, r.endOf(i + 2)})
		}
	}
}

// arguments goes to the default of a parameter, and to what the file's calls pass for it.
func (r *reach) arguments(f *function, parameter int) {
	if sign := r.find(expr{parameter, f.parameters.end}, "=", ","); r.at(sign).is("=") {
		r.gather(expr{sign + 1, r.endOf(sign + 1)})
	}
	for _, use := range r.uses[r.at(f.name).spelling] {
		if !r.isCall(use+1) || use == f.name {
			continue
		}
		for i, item := range r.items(r.inside(use + 1)) {
			key, value := r.keyed(item)
			if target, _ := r.parameter(f, i, key); target.has(parameter) {
				r.gather(value)
			}
		}
	}
}

// digestWithout hashes all of the code but some expressions, whatever its layout and comments.
func (c *code) digestWithout(omitted []expr) string {
	slices.SortFunc(omitted, func(a, b expr) int { return a.first - b.first })
	var spelled strings.Builder
	for i := 1; i < c.own; i++ {
		for len(omitted) > 0 && omitted[0].end <= i {
			omitted = omitted[1:]
		}
		if c.isPython && c.breaks(i) {
			spelled.WriteString(c.nesting(i))
		}
		switch t := c.at(i); {
		case len(omitted) > 0 && omitted[0].has(i), t.is(";"), t.is(",") && c.at(i+1).closes():
		case t.text != nil:
			spelled.WriteString(c.spell(one(i)))
		default:
			spelled.WriteString(t.spelling)
			spelled.WriteByte(' ')
		}
	}
	return digest(spelled.String())
}

// nesting spells the indentation of a line of Python, in steps of the first one in the file.
func (c *code) nesting(i int) string {
	if c.step == 0 {
		c.step = c.indent(i)
	}
	return "\n" + strings.Repeat("\t", c.indent(i)/max(c.step, 1))
}
