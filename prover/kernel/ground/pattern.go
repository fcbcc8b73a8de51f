package ground

import (
	"regexp"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/prover/kernel/lang"
	"github.com/numprove/numprove/prover/kernel/model"
	"github.com/numprove/numprove/prover/kernel/term"
)

// fits is true when an account's name has the shape of a pattern.
func (q *Query) fits(account model.Value, pattern *props.Expr, in *scope) *term.Term {
	parts := pattern.Args
	if !slices.ContainsFunc(parts, varies) {
		return q.matches(account.Name, patternRegex(parts...))
	}
	if !slices.ContainsFunc(parts, func(part *props.Expr) bool { return part.Kind == props.Wildcard }) {
		return term.Eq(account.Name, model.JoinSegments(q.segments(parts, in)))
	}
	// With both variables and wildcards, the pattern is no fixed set of names.
	shape := make([]*term.Term, len(parts))
	for i, part := range parts {
		shape[i] = term.Literal(part.Name)
		if varies(part) {
			shape[i] = q.segments(parts[i:i+1], in)[0]
		}
	}
	if pattern.HasVariable() {
		return q.fitsShape(account.Name, parts, shape)
	}
	// An id is one segment, so it must be the one in its place.
	fits, segments := q.segmentsOf(account.Name, pattern)
	for i, part := range parts {
		if segments != nil && part.IsID() {
			fits = term.And(fits, term.Eq(segments[i], shape[i]))
		}
	}
	return fits
}

func varies(part *props.Expr) bool { return part.Kind != props.Text && part.Kind != props.Wildcard }

// Narrow gives the names of a language that match a regex or fit a pattern. If those are not one
// endless set it gives them all, since only the solver can count a few, or see that there are none.
func Narrow(names *lang.Language, pattern *props.Expr) *lang.Language {
	regex := pattern.Name
	if pattern.Kind == props.Pattern {
		if pattern.HasVariable() {
			return names
		}
		regex = patternRegex(pattern.Args...)
	}
	if language, err := lang.Compile(regex); err == nil {
		if inside, _, ok := names.Split(language); ok && !inside.IsFinite() {
			return inside
		}
	}
	return names
}

// fitsShape names the text that each wildcard takes. Fitting means that the
// name is made of those texts. The converse is stated for each way in which the
// name is visibly made of parts, which is where it matters.
func (q *Query) fitsShape(name *term.Term, parts []*props.Expr, shape []*term.Term) *term.Term {
	label := "fits " + joinKinds(parts)
	args := append(slices.Clone(shape), name)
	fits := term.Unknown(label, term.Bool, args...)
	if slices.ContainsFunc(q.patterns, func(p openPattern) bool { return p.fits.Is(fits) }) {
		return fits
	}
	taken := slices.Clone(shape)
	for i, part := range parts {
		if part.Kind == props.Wildcard {
			taken[i] = term.UnknownText(label+strings.Repeat("'", i+1), wildcardLanguage(part), args...)
		}
	}
	q.facts = append(q.facts, term.Implies(fits, term.Eq(name, model.JoinSegments(taken))))
	q.patterns = append(q.patterns, openPattern{fits, name, parts, shape})
	return fits
}

// openPattern is a use of a pattern with both variables and wildcards.
type openPattern struct {
	fits, name *term.Term
	parts      []*props.Expr
	shape      []*term.Term
}

// whenEqualTo states that the name fits if it equals a text that visibly does.
func (p openPattern) whenEqualTo(text *term.Term) *term.Term {
	var conditions []*term.Term
	rest := text
	for i, part := range p.parts {
		segment := rest
		if i < len(p.parts)-1 {
			var found bool
			segment, rest, found = rest.Cut(":")
			if !found {
				return term.True
			}
		}
		if part.Kind == props.Wildcard {
			conditions = append(conditions, term.Matches(segment, wildcardLanguage(part)))
		} else {
			conditions = append(conditions, term.Eq(segment, p.shape[i]))
		}
	}
	return term.Implies(term.And(append(conditions, term.Eq(p.name, text))...), p.fits)
}

func joinKinds(parts []*props.Expr) string {
	kinds := make([]string, len(parts))
	for i, part := range parts {
		if part.Kind == props.Wildcard {
			kinds[i] = part.Name
		}
	}
	return strings.Join(kinds, ":")
}

func wildcardLanguage(wildcard *props.Expr) *lang.Language {
	return lang.MustCompile(patternRegex(wildcard))
}

// patternRegex takes a variable or an id for any one segment.
func patternRegex(parts ...*props.Expr) string {
	regexes := make([]string, len(parts))
	for i, part := range parts {
		switch {
		case part.Kind == props.Text:
			regexes[i] = regexp.QuoteMeta(part.Name)
		case part.Name != "**":
			regexes[i] = props.SegmentRegex
		default:
			regexes[i] = props.AccountRegex
		}
	}
	return strings.Join(regexes, ":")
}
