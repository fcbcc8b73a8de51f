package script

import (
	"slices"

	"github.com/numprove/numprove/source"
)

type kind uint8

const (
	tokEOF kind = iota
	tokInvalid
	tokIdentifier
	tokVariable
	tokAsset
	tokString
	tokNumber
	tokPercent
	tokAccountText
	tokAccountVariable

	tokVars
	tokMax
	tokSource
	tokDestination
	tokSend
	tokFrom
	tokUp
	tokTo
	tokRemaining
	tokAllowing
	tokUnbounded
	tokOverdraft
	tokOneOf
	tokKept
	tokSave
	tokWith
	tokScaling
	tokThrough
	tokFeature

	tokOpenParen
	tokCloseParen
	tokOpenBracket
	tokCloseBracket
	tokOpenBrace
	tokCloseBrace
	tokComma
	tokEquals
	tokStar
	tokPlus
	tokMinus
	tokSlash
	tokBackslash
	tokAt
	tokColon
	tokHashBang
)

var spellings = [...]string{
	tokVars: "vars", tokMax: "max", tokSource: "source", tokDestination: "destination",
	tokSend: "send", tokFrom: "from", tokUp: "up", tokTo: "to", tokRemaining: "remaining",
	tokAllowing: "allowing", tokUnbounded: "unbounded", tokOverdraft: "overdraft",
	tokOneOf: "oneof", tokKept: "kept", tokSave: "save", tokWith: "with",
	tokScaling: "scaling", tokThrough: "through", tokFeature: "feature",
	tokOpenParen: "(", tokCloseParen: ")", tokOpenBracket: "[", tokCloseBracket: "]",
	tokOpenBrace: "{", tokCloseBrace: "}", tokComma: ",", tokEquals: "=", tokStar: "*",
	tokPlus: "+", tokMinus: "-", tokSlash: "/", tokBackslash: `\`, tokAt: "@", tokColon: ":",
	tokHashBang: "#!",
}

var keywords, punctuation = func() (words map[string]kind, marks [256]kind) {
	words = map[string]kind{}
	for k := tokVars; k <= tokFeature; k++ {
		words[spellings[k]] = k
	}
	for k := tokOpenParen; k <= tokColon; k++ {
		marks[spellings[k][0]] = k
	}
	return words, marks
}()

type token struct {
	kind       kind
	start, end int32
}

// kinds is a set of token kinds.
type kinds uint64

func (set kinds) has(k kind) bool { return set&(1<<k) != 0 }

const (
	openers     kinds = 1<<tokOpenParen | 1<<tokOpenBracket
	closers     kinds = 1<<tokCloseParen | 1<<tokCloseBracket
	callNames   kinds = 1<<tokIdentifier | 1<<tokOverdraft
	literals    kinds = 1<<tokVariable | 1<<tokAsset | 1<<tokString | 1<<tokNumber | 1<<tokPercent
	accountBits kinds = 1<<tokAt | 1<<tokColon | 1<<tokAccountText | 1<<tokAccountVariable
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
