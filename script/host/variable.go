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
	// conversions give a value as it is, or spell it.
	conversions = regexp.MustCompile(`\.(?:toString|String|Int64)\(\)|\b(?:String|Number|BigInt|str|string|int|int64|strconv\.\w+|fmt\.Sprint|JSON\.stringify)\(|, 10\)|\b(?:this|self)\.`)
	hasEffects  = regexp.MustCompile(`\(|\+\+|--|=`)
)

// withVariables puts a variable in each slot, and declares them.
func (t *text) withVariables(slots []slot) {
	variables := make([]*variable, len(slots))
	var declared []*variable
	for i, s := range slots {
		if s.inComment {
			continue
		}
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
		if s.start < copied {
			continue // It is in a comment before the declarations.
		}
		t.join(&old, copied, s.start)
		switch v := variables[i]; {
		case v == nil:
			t.add("_", old.place(s.start, s.end))
		case s.kind == script.TypeAccount && !s.inName && v.kind != script.TypeAccount:
			t.add("@$"+v.name, old.place(s.start, s.end))
		default:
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
		code := strings.Join(strings.Fields(conversions.ReplaceAllString(h.code, "")), " ")
		name, v.Code = strings.Replace(name, "\x00", " "+code+" ", 1), strings.Replace(v.Code, "\x00", "${"+strings.TrimRight(code, ")")+"}", 1)
		v.isPure = v.isPure && !hasEffects.MatchString(code)
		v.IsText = v.IsText || !h.isNumber && s.kind != script.TypeNumber && s.kind != script.TypePortion
	}
	if v.name = script.VariableName(name); s.kind == script.TypeString && s.shape != "" {
		v.name += "_text"
	}
	// An id is a valid name, unless it is a number or is also a string.
	if isID := s.inName || t.bytes[s.start] == '@'; isID && s.shape == "" {
		if s.holes[0].isNumber {
			v.kind = script.TypeNumber
		} else if slices.ContainsFunc(all, func(other slot) bool {
			return other.kind == script.TypeString && other.shape == "" && t.bytes[other.start] == '"' && other.holes[0].code == s.holes[0].code
		}) {
			v.kind = script.TypeString
		}
	} else if !isID && t.bytes[s.start] == gap && (s.kind == script.TypeAccount || s.kind == script.TypeString || s.kind == script.TypeMonetary) {
		// This value brings its own "@", quotes or brackets, so it is not the same as one between them.
		v.Code += " in full"
	}
	return v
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
	for i, c := range t.bytes {
		t.bytes[i] = max(c, gap+1)
	}
	at := int(old.origins[min(copied, len(old.origins)-1)].Start)
	t.add(lines, old.span.File.Span(at, at))
	return copied
}
