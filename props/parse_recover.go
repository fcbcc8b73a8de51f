package props

import "github.com/numprove/numprove/source"

// atBoundary reports whether the declaration that began at first ends here. A
// word that starts a line no further right, and could be a mistyped keyword,
// is taken for a half-typed neighbour.
func (p *parser) atBoundary(first token) bool {
	t := p.peek()
	if t.kind == endToken || t.kind == openCommentToken || startsDeclaration(t) {
		return true
	}
	return t.kind == wordToken && p.startsLine() && intendedKeyword(t) != "" &&
		len(p.file.Indent(t.start)) <= len(p.file.Indent(first.start))
}

// intendedKeyword gives the declaration keyword that t resembles, or "".
func intendedKeyword(t token) string {
	if t.kind != wordToken || isKeyword(t) {
		return ""
	}
	for _, keyword := range declarationKeywords {
		if n := min(len(keyword), len(t.text), len("assum")); keyword[:n] == t.text[:n] {
			return keyword
		}
	}
	if keyword, ok := source.Nearest(t.text, declarationKeywords); ok {
		return keyword
	}
	return ""
}

// unreadMistypedAssume steps back over a misspelled `assume` that an
// unfinished line before it took for its operand.
func (p *parser) unreadMistypedAssume(first token) {
	p.failed = false
	p.at--
	if intendedKeyword(p.peek()) != "assume" || !p.atBoundary(first) {
		p.at++
	}
}

// resume skips the rest of the declaration that began at first.
func (p *parser) resume(first token) {
	for p.failed = false; !p.atBoundary(first); {
		// What such a block assumes must not be taken for the whole file's.
		if p.peek().text == "{" && p.tokens[p.at-1].text != "by" && startsDeclaration(p.ahead(1)) {
			p.strayBlock = true
		}
		p.next()
	}
}

// stray reports and skips text that is no declaration.
func (p *parser) stray(block *Block) {
	first := p.peek()
	intended := intendedKeyword(first)
	at := len(p.Diagnostics)
	if first.opens {
		intended = "run"
		p.fail(source.Errorf(p.span(first), CodeSyntax, "expected a declaration, found %s", quote(first)))
	}
	p.expected("`prop`, `find`, `assume`, `let` or `fn`")
	if at < len(p.Diagnostics) {
		p.Diagnostics[at] = didYouMean(p.Diagnostics[at], intended)
	}
	p.at++
	p.resume(first)
	// Each of these may change what the other declarations mean.
	_, runtime := source.Nearest(first.text, []string{"runtime"})
	if intended == "assume" || runtime || first.kind == openCommentToken || first.text == "{" || startsDeclaration(first) {
		block.addUnreadable(p.since(first.start))
	}
}
