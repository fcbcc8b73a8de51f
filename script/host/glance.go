package host

import "bytes"

// MayHold is a quick look at a file's bytes, for what hasMark asks of a text. If it is false, the file has no script.
func MayHold(path string, text []byte) bool {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		text = bytes.ReplaceAll(text, []byte{0}, nil) // It is UTF-16.
	} else if !IsPath(path) && bytes.IndexByte(text[:min(len(text), binaryPrefix)], 0) >= 0 {
		return false
	}
	// A search from a rare character is several times as fast as one from a letter.
	return occurs(text, "=", isClause) || occurs(text, `\`, isEscapedClause) || occurs(text, "@", isShare) ||
		occurs(text, "_meta", func(before, _ []byte) bool { return endsWith(before, "set_tx", "set_account") }) ||
		occurs(text, "[", followsVerb) || occurs(text, "$", followsVerb) || occurs(text, "%", followsVerb) ||
		occurs(text, "wing ", func(before, after []byte) bool {
			return endsWith(before, "allo") && startsWith(after, "unbounded", "overdraft")
		}) ||
		occurs(text, "send ", func(_, after []byte) bool {

			line, _, _ := bytes.Cut(after[:min(len(after), 200)], []byte("\n"))
			return startsWith(after, "{", "#", "balance(", "overdraft(", "meta(", `"`, "'", "`") && has(line, " (")

		}) ||
		// A request body counts even if its script is too broken to be told by its words.
		extensionOf(path) == ".json" && has(text, `plain"`) && has(text, `"script"`)
}

// binaryPrefix is how far git looks for a zero byte to tell a binary file.
const binaryPrefix = 8000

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
	if !endsWith(before, "destination", "source") || startsWith(after, "=", ">") {
		return false
	} else if before, found := bytes.CutSuffix(before, []byte("destination")); found {
		return !endsWith(before, " const ", " let ", " var ", ".", "_") &&
			(after == nil || startsWith(trimStart(after), "@", "$", "{", "%", "#", `"`, "'", "`", `\`, "oneof"))
	}
	return after == nil || startsWith(trimStart(after), "@", "$", "{", "%", "#")
}

func isEscapedClause(before, after []byte) bool {
	return startsWith(after, "u", "x") && isClause(before, nil)
}

func isShare(before, _ []byte) bool { return endsWith(before, " to ", " from ") }

// followsVerb is true of an amount, and of a variable that is being declared.
func followsVerb(before, _ []byte) bool {
	trimmed := trimEnd(before)
	return endsWith(trimmed, "send", "save") ||
		len(trimmed) < len(before) &&
			endsWith(trimmed, "account", "asset", "monetary", "number", "portion", "string") &&
			has(before[max(0, len(before)-100):], "vars")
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
