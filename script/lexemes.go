package script

import (
	"slices"

	"github.com/numprove/numprove/source"
)

var lexemeClasses = map[kind]source.Class{
	tokIdentifier: source.Word, tokVariable: source.Variable, tokAccountVariable: source.Variable,
	tokAsset: source.Asset, tokString: source.String, tokNumber: source.Number, tokPercent: source.Number,
	tokAt: source.Account, tokColon: source.Account, tokAccountText: source.Account,
}

// TypeNames lists the types that a variable can have.
func TypeNames() []string { return slices.Clone(typeNames) }

// Lexemes gives a file's tokens and its comments, whatever its errors.
func Lexemes(file *source.File) (lexemes []source.Lexeme, comments []source.Span) {
	if len(file.Text) > MaxFileSize {
		return nil, nil
	}
	tokens, comments := lex(&reporter{file: file}, true)
	for i, t := range tokens[:len(tokens)-1] {
		lexeme := source.Lexeme{Span: file.Span(int(t.start), int(t.end)), Class: lexemeClasses[t.kind]}
		switch last := len(lexemes) - 1; {
		case t.kind == tokOverdraft && tokens[i+1].kind == tokOpenParen && (i == 0 || tokens[i-1].kind != tokUnbounded):
			lexeme.Class = source.Word
		case tokVars <= t.kind && t.kind <= tokFeature:
			lexeme.Class = source.Keyword
		case t.kind == tokInvalid && file.Text[t.start] == '"':
			lexeme.Class = source.String
		case lexeme.Class == source.Account && t.kind != tokAt && last >= 0 && lexemes[last].Class == source.Account && lexemes[last].End == lexeme.Start:
			lexemes[last].End = lexeme.End
			continue
		}
		lexemes = append(lexemes, lexeme)
	}
	return lexemes, comments
}
