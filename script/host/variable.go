package host

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/script"
)

// variable stands for the slots that are sure to hold one value.
type variable struct {
	name string
	kind script.Type
	script.Splice
	// isPure is false if its code may give another value each time.
	isPure bool
}

var (
	// spellings give the text that a hole would have anyway. Other conversions are only left out of a name.
	spellings   = regexp.MustCompile(`^(?:String|str)\((.*)\)$|^(.*)\.(?:toString|String)\(\)$`)
	conversions = regexp.MustCompile(`\.Int64\(\)|\b(?:Number|BigInt|string|int|int64|strconv\.\w+|fmt\.Sprint|JSON\.stringify)\(|,10\)|\b(?:this|self)\.`)
	hasEffects  = regexp.MustCompile(`\(|\+\+|--|=|<-|\byield\b`)
)

// withVariables puts a variable in each slot, and declares them.
func (t *text) withVariables(slots []slot) {
	slots = slices.DeleteFunc(slots, func(s slot) bool {
		if s.inComment && s.holes[0].isText(script.TypeString) {
			t.bytes[s.start] = script.SplicedText
		} else if s.inComment {
			t.bytes[s.start] = '_'
		}
		return s.inComment
	})
	variables := make([]*variable, len(slots))
	var declared []*variable
	for i, s := range slots {
		v := t.variableOf(s, slots)
		if at := slices.IndexFunc(declared, func(other *variable) bool {
			return v.isPure && other.Code == v.Code && other.kind == v.kind
		}); at >= 0 {
			v = declared[at]
		} else {
			v.name, declared = t.newName(v.name, declared), append(declared, v)
		}
		variables[i] = v
	}
	old, copied := *t, 0
	t.bytes, t.origins, t.holes = nil, nil, nil
	if declared != nil {
		copied = t.declare(&old, declared)
	}
	for i, s := range slots {
		t.join(&old, copied, s.start)
		if v := variables[i]; s.kind == script.TypeAccount && !s.inName && v.kind != script.TypeAccount {
			t.add("@$"+v.name, old.place(s.start, s.end))
		} else {
			t.add("$"+v.name, old.place(s.start, s.end))
		}
		copied = s.end
	}
	t.join(&old, copied, len(old.bytes))
}

func (t *text) variableOf(s slot, all []slot) *variable {
	v := &variable{kind: s.kind, Splice: script.Splice{Shape: s.shape}, isPure: true}
	// Letters of its own are part of its name, or a scenario would take it for the bare hole of another script.
	name := string(t.bytes[s.start:s.end])
	v.Code = strings.NewReplacer("@", "", `"`, "", "[", "", "]", "").Replace(name)
	for _, h := range s.holes {
		words := conversions.ReplaceAllString(h.value(), "")
		name, v.Code = strings.Replace(name, "\x00", " "+words+" ", 1), strings.Replace(v.Code, "\x00", "${"+h.value()+"}"+h.format+h.origin, 1)
		v.isPure = v.isPure && !hasEffects.MatchString(words)
		v.IsText = v.IsText || h.isText(s.kind)
	}
	if v.name = script.VariableName(name); s.kind == script.TypeString && s.shape != "" {
		v.name += "_text"
	}
	// An id is a valid name, unless it is a number or is also a string. A value of metadata may be a number too.
	isAlso := func(kind script.Type, start byte) bool {
		return slices.ContainsFunc(all, func(other slot) bool {
			return other.kind == kind && other.shape == "" && t.bytes[other.start] == start && other.holes[0].value() == s.holes[0].value()
		})
	}
	isNumber := s.holes[0].isNumber && s.holes[0].format == ""
	isID, isBare := s.inName || t.bytes[s.start] == '@', t.bytes[s.start] == gap
	switch {
	case s.shape != "":
	case isID && isNumber, isBare && s.kind == script.TypeString && (isNumber || isAlso(script.TypeNumber, gap)):
		v.kind, v.IsText = script.TypeNumber, false
	case isID && isAlso(script.TypeString, '"'):
		v.kind = script.TypeString
	case !isID && isBare && s.kind != script.TypeNumber && s.kind != script.TypeAsset:
		// This value brings its own "@", quotes, brackets or "%", so it is not the same as one without them.
		v.Code += " in full"
	}
	return v
}

// value is the hole's code, less what cannot change its text.
func (h hole) value() string {
	return spellings.ReplaceAllString(canonical(h.code), "$1$2")
}

// newName is not in the text, so that a script cannot use a hole's variable as if it had declared it.
func (t *text) newName(base string, declared []*variable) string {
	name := base
	for i := 2; regexp.MustCompile(`\$`+name+`\b`).Match(t.bytes) || slices.ContainsFunc(declared, func(v *variable) bool { return v.name == name }); i++ {
		name = base + "_" + strconv.Itoa(i)
	}
	return name
}

var (
	header    = regexp.MustCompile(`^` + comments + `#!\[[^\]]*\]`)
	varsBlock = regexp.MustCompile(`^` + comments + `(?:#!\[[^\]]*\]` + comments + `)?vars` + comments + `\{`)
)

const comments = `(?:[\s\x{feff}]|//.*|/\*(?s:.*?)\*/)*`

// declare copies the start of a text, and writes the declarations that go there. It gives how much it copied.
func (t *text) declare(old *text, variables []*variable) (copied int) {
	lines := ""
	for _, v := range variables {
		lines += "\n" + v.Declaration(v.kind, v.name)
	}
	if copied = len(varsBlock.Find(old.bytes)); copied == 0 {
		lines, copied = "vars {"+lines+"\n}\n", len(header.Find(old.bytes))
	} else if !strings.ContainsAny(string(old.bytes[copied:min(copied+1, len(old.bytes))]), " \t\r\n") {
		lines += " "
	}
	t.join(old, 0, copied)
	at := int(old.origins[min(copied, len(old.origins)-1)].Start)
	t.add(lines, old.span.File.Span(at, at))
	return copied
}

var numberTypes = regexp.MustCompile(`^(?:number|bigint|u?int\d*)$`)

// isText goes by the type that its place needs, unless the code says otherwise.
func (h hole) isText(place script.Type) bool {
	if h.isNumber || numberTypes.MatchString(h.declared) {
		return false
	}
	return h.declared == "string" || h.declared == "str" || place != script.TypeNumber && place != script.TypePortion
}
