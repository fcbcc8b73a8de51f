package host

import "bytes"

// MayHold is a quick look at a file's bytes, for what isScript asks of a string. If it is false, the file has no script.
// It searches from rare characters, which is several times as fast as from letters.
func MayHold(path string, text []byte) bool {
	if has(text, "_meta") && (has(text, "set_tx_meta") || has(text, "set_account_meta")) {
		return true
	} else if extensionOf(path) == ".json" && has(text, `plain"`) && has(text, `"script"`) {
		// A request body counts even if its script is too broken to be told by its words.
		return true
	} else if !occurs(text, "=", isClause) && !occurs(text, `\`, isEscapedClause) {
		return false
	}
	return occurs(text, "send", takesValue) || occurs(text, "save", takesValue) || has(text, "#![") ||
		occurs(text, "vars", func(_, after []byte) bool { return startsWith(trimStart(after), "{") }) ||
		occurs(text, "=", isWrittenOut) || !IsCode(path) && has(bytes.ToLower(text), "numscript")
}

func has(text []byte, word string) bool { return bytes.Contains(text, []byte(word)) }

// occurs reports whether a word passes a test of what lies around it, anywhere.
func occurs(text []byte, word string, test func(before, after []byte) bool) bool {
	for end := 0; ; {
		at := bytes.Index(text[end:], []byte(word))
		if at < 0 {
			return false
		} else if end += at + len(word); test(text[:end-len(word)], text[end:]) {
			return true
		}
	}
}

// isClause tells the "=" of one from that of code's `const destination = ...`.
func isClause(before, after []byte) bool {
	before = trimEnd(before)
	if before, found := bytes.CutSuffix(before, []byte("destination")); found {
		return !startsWith(after, "=", ">") && !endsWith(before, " const ", " let ", " var ", ".", "_")
	}
	before, found := bytes.CutSuffix(before, []byte("source"))
	return found && !startsWith(after, "=", ">") && opensClauses(before)
}

func isEscapedClause(before, after []byte) bool {
	return startsWith(after, "u", "x") && isClause(before, nil)
}

// opensClauses wants a parenthesis before any comments, or the start of a string.
func opensClauses(before []byte) bool {
	// Minified code is one long line.
	before = before[max(0, len(before)-1000):]
	for {
		if before = trimEnd(before); len(before) == 0 || endsWith(before, "(", `"`, "'", "`", "*/", "}}") {
			return true
		}
		line := bytes.LastIndexByte(before, '\n') + 1
		comment := bytes.Index(before[line:], []byte("//"))
		if comment < 0 {
			return false
		}
		before = before[:line+comment]
	}
}

// isWrittenOut marks a script even after a slip in its first word.
func isWrittenOut(before, after []byte) bool {
	return endsWith(trimEnd(before), "destination") && isClause(before, after) && startsWith(trimStart(after), "@", "$", "{")
}

// takesValue also allows for a string that ends after the keyword and a blank, and is joined to the value.
func takesValue(_, after []byte) bool {
	rest := trimStart(after)
	return startsWith(rest, "[", "$", "%", "{", `\u`, `\x`) || len(rest) < len(after) && startsWith(rest, `"`, "'", "`")
}

// blankSize gives the length of a blank at the start of a text, which may be escaped or a no-break space.
func blankSize(text []byte) int {
	switch text[0] {
	case ' ', '\t', '\r', '\n':
		return 1
	case '\\', "\u00a0"[0]:
		if startsWith(text, `\n`, `\t`, `\r`, "\\\n", "\\\r", "\u00a0") {
			return 2
		}
	}
	return 0
}

func trimStart(text []byte) []byte {
	for len(text) > 0 && blankSize(text) > 0 {
		text = text[blankSize(text):]
	}
	return text
}

func trimEnd(text []byte) []byte {
	for {
		switch n := len(text); {
		case n > 1 && blankSize(text[n-2:]) == 2:
			text = text[:n-2]
		case n > 0 && blankSize(text[n-1:]) == 1:
			text = text[:n-1]
		default:
			return text
		}
	}
}

func startsWith(text []byte, starts ...string) bool {
	for _, start := range starts {
		if bytes.HasPrefix(text, []byte(start)) {
			return true
		}
	}
	return false
}

func endsWith(text []byte, ends ...string) bool {
	for _, end := range ends {
		if bytes.HasSuffix(text, []byte(end)) {
			return true
		}
	}
	return false
}
