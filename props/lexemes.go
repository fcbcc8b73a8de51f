package props

import (
	"regexp"
	"slices"

	"github.com/numprove/numprove/source"
)

var (
	lexemeClasses = [...]source.Class{
		wordToken: source.Word, assetToken: source.Asset, numberToken: source.Number, stringToken: source.String,
		openStringToken: source.String, variableToken: source.Variable, accountToken: source.Account, openCommentToken: source.Comment,
	}
	interpolation = regexp.MustCompile(`(?:(\w+)(\.))?(\$\w+)`)
	// interpolationClasses are those of its groups.
	interpolationClasses = []source.Class{source.Word, source.Symbol, source.Variable}
)

// Lexemes gives a file's tokens and its comments, whatever its errors. Words
// that are keywords only in some places, such as `run`, are Words.
func Lexemes(file *source.File) (lexemes []source.Lexeme, comments []source.Span) {
	p := newParser(file)
	add := func(start, end int, class source.Class) {
		if start < end {
			lexemes = append(lexemes, source.Lexeme{Span: file.Span(start, end), Class: class})
		}
	}
	for _, t := range p.tokens {
		class, rest := lexemeClasses[t.kind], t.start
		if isKeyword(t) {
			class = source.Keyword
		}
		if t.kind == accountToken {
			for _, match := range interpolation.FindAllStringSubmatchIndex(t.text, -1) {
				add(rest, t.start+match[0], class)
				for i, part := range interpolationClasses {
					add(t.start+match[2*i+2], t.start+match[2*i+3], part)
				}
				rest = t.start + match[1]
			}
		}
		add(rest, t.end(), class)
	}
	return lexemes, p.comments
}

// Labels gives the name of each run, written or not.
func (s *Scenario) Labels() []Decl {
	labels := make([]Decl, len(s.Runs))
	for i, step := range stepsOf(s.Runs) {
		labels[i] = step.Decl
	}
	return labels
}

// OfRun says whether the builtin may follow a step's label.
func (b *BuiltinInfo) OfRun() bool { return slices.Contains(runAtoms, Op(b.Name)) }
