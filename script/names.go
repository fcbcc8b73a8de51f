package script

import (
	"cmp"
	"regexp"
	"strings"
)

var word = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|[0-9]+`)

// WordsOf splits a name in any style into lower-case words and numbers.
func WordsOf(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(word.FindAllString(name, -1), " ")))
}

// VariableName spells any text as the name of a variable, with no "$".
func VariableName(text string) string {
	return cmp.Or(strings.TrimLeft(strings.Join(WordsOf(text), "_"), decimal+"_"), "value")
}
