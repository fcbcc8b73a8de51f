package host

import "github.com/numprove/numprove/source"

// requests gives each `script.plain` of a JSON file, whose tokens are those of JavaScript.
func requests(file *source.File) (texts []*text) {
	c := code{tokens: javaScriptTokens(file, jsx{isOff: true})}
	for at, frames := range c.walk() {
		last := len(frames) - 1
		if t := c.tokens[at].text; t != nil && c.at(at-1).is(":") && last > 0 && frames[last].name.word() == "plain" && frames[last-1].name.word() == "script" {
			c.nameAfter(t, frames[:last-1])
			texts = append(texts, t)
		}
	}
	return texts
}
