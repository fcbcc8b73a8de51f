package lang

import (
	"errors"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/numprove/numprove/props"
)

// ErrTooComplex is the error for a regex whose automaton would be too large.
var ErrTooComplex = errors.New("the regular expression is too complex to reason about")

// Compile gives the strings that an RE2 regex matches whole.
func Compile(regex string) (*Language, error) {
	if known, ok := recent.Get(operation{name: "compile", text: regex}); ok && known == nil {
		return nil, ErrTooComplex
	} else if ok {
		return known, nil
	}
	tree, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return nil, err
	}
	language := nondeterministic{program}.determinize()
	recent.Add(operation{name: "compile", text: regex}, language)
	if language == nil {
		return nil, ErrTooComplex
	}
	return language, nil
}

type nondeterministic struct{ *syntax.Prog }

// threads is a set of waiting instructions, each spelled as a rune so that the
// set is comparable, after a rune that stands for the kind of the last one read.
type threads struct {
	waiting  string
	previous rune
}

// firstThread keeps instruction numbers clear of the runes that strings cannot hold.
const firstThread = 0x10000

func (n nondeterministic) determinize() *Language {
	cuts := n.cuts()
	return explore(threads{string(rune(n.Start + firstThread)), -1},
		func(t threads) bool {
			return slices.ContainsFunc(n.follow(t, -1), func(i *syntax.Inst) bool { return i.Op == syntax.InstMatch })
		},
		func(t threads) []rune {
			if t.waiting == "" {
				return []rune{unicode.MaxRune}
			}
			return cuts
		},
		n.step)
}

func (n nondeterministic) step(t threads, r rune) threads {
	var next []rune
	for _, instruction := range n.follow(t, r) {
		if instruction.Op != syntax.InstMatch && instruction.MatchRune(r) {
			next = append(next, rune(instruction.Out+firstThread))
		}
	}
	slices.Sort(next)
	previous := ' '
	switch {
	case len(next) == 0:
	case r == '\n':
		previous = r
	case syntax.IsWordChar(r):
		previous = 'a'
	}
	return threads{string(slices.Compact(next)), previous}
}

// follow gives the instructions that read a rune or accept, when upcoming is next.
func (n nondeterministic) follow(t threads, upcoming rune) []*syntax.Inst {
	context := syntax.EmptyOpContext(t.previous, upcoming)
	seen := make([]bool, len(n.Inst))
	var found []*syntax.Inst
	var visit func(uint32)
	visit = func(at uint32) {
		if seen[at] {
			return
		}
		seen[at] = true
		switch instruction := &n.Inst[at]; instruction.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			visit(instruction.Out)
			visit(instruction.Arg)
		case syntax.InstCapture, syntax.InstNop:
			visit(instruction.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(instruction.Arg)&^context == 0 {
				visit(instruction.Out)
			}
		case syntax.InstFail:
		default:
			found = append(found, instruction)
		}
	}
	for _, at := range t.waiting {
		visit(uint32(at - firstThread))
	}
	return found
}

func (n nondeterministic) cuts() (cuts []rune) {
	add := func(ranges ...rune) {
		for i := 0; i < len(ranges); i += 2 {
			cuts = append(cuts, ranges[i]-1, ranges[i+1])
		}
	}
	for _, instruction := range n.Inst {
		switch runes := instruction.Rune; {
		case instruction.Op == syntax.InstEmptyWidth:
			add('\n', '\n', '0', '9', 'A', 'Z', '_', '_', 'a', 'z')
		case len(runes) == 1:
			add(runes[0], runes[0])
			folds := syntax.Flags(instruction.Arg)&syntax.FoldCase != 0
			for r := unicode.SimpleFold(runes[0]); folds && r != runes[0]; r = unicode.SimpleFold(r) {
				add(r, r)
			}
		default:
			add(runes...)
		}
	}
	return sortedCuts(cuts)
}

const numberRegex = `[+-]?[0-9]+`

// The texts that the runtime accepts for each kind of value.
var (
	Anything   = known(`(?s).*`)
	Accounts   = known(props.AccountRegex)
	Assets     = known(props.AssetRegex)
	Colors     = known(props.ColorRegex)
	Scopes     = known(props.ScopeRegex)
	Numbers    = known(numberRegex)
	Monetaries = known(props.AssetRegex + ` ` + numberRegex)
)

// The texts that ledger 2 accepts, where they differ.
var (
	StoredAssets     = known(props.StoredAssetRegex)
	StoredMonetaries = known(props.StoredAssetRegex + ` ` + numberRegex)
	// ColoredAssets and SomeColors leave out what has no colour.
	ColoredAssets = known(strings.Replace(props.StoredAssetRegex, ")?", ")", 1))
	SomeColors    = known(`[A-Z]{1,16}`)
	// AnyColors are those that a source may ask for, though a long one cannot be posted.
	AnyColors    = known(`[A-Z]*`)
	JSONIntegers = known(`[ \t\r\n]*-?(0|[1-9][0-9]*)[ \t\r\n]*`)
)

// The texts that the runtime writes for numbers and portions.
var (
	Integers  = known(`0|-?[1-9][0-9]*`)
	Negatives = known(`-.*`)
	Fractions = known(`(0|-?[1-9][0-9]*)/[1-9][0-9]*`)
)

// Segments are the plain ids.
var Segments = known(props.SegmentRegex)

// Nothing has no string.
var Nothing = known(`[^\x00-\x{10FFFF}]`)

// Texts that lack one of the separators.
var (
	WithoutColon = known(`[^:]*`)
	WithoutSpace = known(`[^ ]*`)
)

// What ledger 3 can store.
var (
	Ledger3Assets   = known(props.Ledger3AssetRegex)
	Ledger3Keys     = known(props.Ledger3KeyRegex)
	Ledger3Accounts = known(`(?s).{0,` + strconv.Itoa(props.Ledger3AccountLength) + `}`)
)

func known(regex string) func() *Language {
	return sync.OnceValue(func() *Language { return MustCompile(regex) })
}

// MustCompile is Compile for a regex that we wrote ourselves.
func MustCompile(regex string) *Language {
	language, err := Compile(regex)
	if err != nil {
		panic(err)
	}
	return language
}
