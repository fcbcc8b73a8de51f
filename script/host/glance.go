package host

import (
	"bytes"
	"slices"
)

// MayHold is a quick look at a file's bytes, for what isScript asks of a string. If it is false, the file has no script.
func MayHold(path string, text []byte) bool {
	// A search is fastest from a rare letter.
	if has(text, "_meta") && (has(text, "set_tx_meta") || has(text, "set_account_meta")) {
		return true
	} else if extensionOf(path) == ".json" && has(text, `plain"`) && has(text, `"script"`) {
		// A request body counts even if its script is too broken to be told by its words.
		return true
	} else if !occurs(text, "destination", isDestination) && !occurs(text, "source", isSource) {
		return false
	}
	return occurs(text, "send", takesValue) || occurs(text, "save", takesValue) || has(text, "#![") ||
		occurs(text, "vars", func(_, after []byte) bool { return startsWith(skipBlanks(after), "{") }) ||
		occurs(text, "destination", isWrittenOut) || !IsCode(path) && has(bytes.ToLower(text), "numscript")
}

func has(text []byte, word string) bool { return bytes.Contains(text, []byte(word)) }

// occurs reports whether a word passes a test of what lies around it, anywhere.
func occurs(text []byte, word string, test func(before, after []byte) bool) bool {
	for {
		before, after, found := bytes.Cut(text, []byte(word))
		if !found || test(before, after) {
			return found
		}
		text = after
	}
}

// isDestination tells the clause from code's `const destination = ...`.
func isDestination(before, after []byte) bool {
	return assigns(after) && !endsWith(before, " const ", " let ", " var ", ".", "_")
}

// isWrittenOut marks a script even after a slip in its first word.
func isWrittenOut(before, after []byte) bool {
	return isDestination(before, after) && startsWith(skipBlanks(skipBlanks(after)[1:]), "@", "$", "{")
}

const maxComment = 1000

// isSource wants a parenthesis before any comments, or the start of a string.
func isSource(before, after []byte) bool {
	for assigns(after) {
		before = bytes.TrimRight(before, " \t\r\n")
		if endsWith(before, "(", `"`, "'", "`", "*/", "}}", `\n`, `\t`, `\`, "\u00a0") {
			return true
		}
		// Minified code is one long line.
		line := before[max(0, len(before)-maxComment):]
		line = line[bytes.LastIndexByte(line, '\n')+1:]
		comment := bytes.Index(line, []byte("//"))
		if comment < 0 {
			break
		}
		before = before[:len(before)-len(line)+comment]
	}
	return false
}

func assigns(after []byte) bool {
	after = skipBlanks(after)
	return startsWith(after, "=", `\u`, `\x`) && !startsWith(after, "==", "=>")
}

// takesValue also allows for a string that ends after the keyword and a blank, and is joined to the value.
func takesValue(_, after []byte) bool {
	rest := skipBlanks(after)
	return startsWith(rest, "[", "$", "%", "{", `\u`, `\x`) || len(rest) < len(after) && startsWith(rest, `"`, "'", "`")
}

// skipBlanks skips escaped ones and no-break spaces too, which have two bytes.
func skipBlanks(text []byte) []byte {
	for {
		if text = bytes.TrimLeft(text, " \t\r\n"); !startsWith(text, `\n`, `\t`, `\r`, "\\\n", "\\\r", "\u00a0") {
			return text
		}
		text = text[2:]
	}
}

func startsWith(text []byte, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return bytes.HasPrefix(text, []byte(start)) })
}

func endsWith(text []byte, ends ...string) bool {
	return slices.ContainsFunc(ends, func(end string) bool { return bytes.HasSuffix(text, []byte(end)) })
}
