package script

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
