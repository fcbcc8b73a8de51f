package host

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/numprove/numprove/script"
)

// splice is the variable for the slots that are sure to hold one value.
type splice struct {
	name string
	kind script.Type
	script.Splice
	// moment tells apart the values that its code gives in turn.
	moment string
}

// splices gives the holes of all the texts of a script their variables, so that one hole has one name in each.
type splices struct {
	texts  []*text
	around string
	known  []*splice
}

// named gives the variable that is sure to have the same value, or else this one with a new name.
// That is in no text, so that a script cannot use a hole's variable as if it had declared it.
func (s *splices) named(v *splice) *splice {
	if at := slices.IndexFunc(s.known, func(other *splice) bool {
		return other.Code == v.Code && other.kind == v.kind && other.moment == v.moment
	}); at >= 0 {
		return s.known[at]
	}
	isTaken := func(name string) bool {
		use := regexp.MustCompile(`\$` + name + `\b`)
		return slices.ContainsFunc(s.known, func(other *splice) bool { return other.name == name }) ||
			slices.ContainsFunc(s.texts, func(t *text) bool { return use.Match(t.bytes) })
	}
	for i, base := 2, v.name; isTaken(v.name); i++ {
		v.name = base + "_" + strconv.Itoa(i)
	}
	v.Around, s.known = s.around, append(s.known, v)
	return v
}

var (
	// spellings give the text that a hole would have anyway. Other conversions are only left out of a name.
	spellings   = regexp.MustCompile(`^(?:String|str)\((.*)\)$|^(.*)\.(?:toString|String)\(\)$`)
	conversions = regexp.MustCompile(
		`\.Int64\(\)|\b(?:Number|BigInt|string|int|int64|strconv\.\w+|fmt\.Sprint|JSON\.stringify)\(|` +
			`,10\)|\b(?:this|self)\.`,
	)
	hasEffects = regexp.MustCompile(`\(|\+\+|--|=|<-|\byield\b`)
)

// withVariables puts a variable in each slot, and declares them.
func (t *text) withVariables(slots []slot, names *splices) {
	slots = slices.DeleteFunc(slices.Clone(slots), func(s slot) bool {
		if s.inComment && s.holes[0].isText(script.TypeString) {
			t.bytes[s.start] = script.SplicedText
		} else if s.inComment {
			t.bytes[s.start] = '_'
		}
		return s.inComment
	})
	variables := make([]*splice, len(slots))
	var declared []*splice
	for i, s := range slots {
		if variables[i] = names.named(t.variableOf(s, slots)); !slices.Contains(declared, variables[i]) {
			declared = append(declared, variables[i])
		}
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

func (t *text) variableOf(s slot, all []slot) *splice {
	v := &splice{kind: s.kind, Splice: script.Splice{Shape: s.shape}}
	// Letters of its own are part of its name, or a scenario would take it for the bare hole of another script.
	name := string(t.bytes[s.start:s.end])
	v.Code = strings.NewReplacer("@", "", `"`, "", "[", "", "]", "").Replace(name)
	for _, h := range s.holes {
		words := conversions.ReplaceAllString(h.value(), "")
		name, v.Code = strings.Replace(
			name,
			"\x00",
			" "+words+" ",
			1,
		), strings.Replace(
			v.Code,
			"\x00",
			"${"+h.value()+"}"+h.format+h.origin,
			1,
		)
		if v.moment += h.moment + " "; hasEffects.MatchString(words) {
			v.moment += fmt.Sprint(h.at, t.origins[s.start])
		}
		v.IsText = v.IsText || h.isText(s.kind)
	}
	if v.name = script.VariableName(name); s.kind == script.TypeString && s.shape != "" {
		v.name += "_text"
	}
	// An id is a valid name, unless it is a number or is also a string. A value of metadata may be a number too.
	isAlso := func(kind script.Type, start byte) bool {
		return slices.ContainsFunc(all, func(other slot) bool {
			return other.kind == kind && other.shape == "" && t.bytes[other.start] == start &&
				other.holes[0].value() == s.holes[0].value()
		})
	}
	isNumber := s.holes[0].isNumber && s.holes[0].format == ""
	isID, isBare := s.inName || t.bytes[s.start] == '@', t.bytes[s.start] == gap
	switch {
	case s.shape != "":
	case isID && isNumber, isBare && s.kind == script.TypeString && (isNumber || isAlso(script.TypeNumber, gap)):
		v.kind, v.IsText = script.TypeNumber, false
	case s.inName && isAlso(script.TypeString, '"'):
		v.kind = script.TypeString
	case !isID && isBare && s.kind != script.TypeNumber && s.kind != script.TypeAsset:
		// This value brings its own "@", quotes, brackets or "%", so it is not the same as one without them.
		v.Code += " in full"
	}
	return v
}

// value is the hole's code, less what cannot change its text.
func (h hole) value() string {
	return spellings.ReplaceAllString(h.code, "$1$2")
}

var (
	features  = regexp.MustCompile(`^` + comments + `#!\[[^\]]*\]`)
	varsBlock = regexp.MustCompile(`^` + comments + `(?:#!\[[^\]]*\]` + comments + `)?vars` + comments + `\{`)
)

const comments = `(?:[\s\x{feff}]|//.*|/\*(?s:.*?)\*/)*`

// declare copies the start of a text, and writes the declarations that go there. It gives how much it copied.
func (t *text) declare(old *text, variables []*splice) (copied int) {
	lines := ""
	for _, v := range variables {
		lines += "\n" + v.Declaration(v.kind, v.name)
	}
	if copied = len(varsBlock.Find(old.bytes)); copied == 0 {
		lines, copied = "vars {"+lines+"\n}\n", len(features.Find(old.bytes))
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
