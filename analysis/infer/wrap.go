package infer

import (
	"regexp"
	"strings"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

const width = 100

// wrapped formats a file and breaks its long lines, in turns, since each changes what the other sees.
func wrapped(file *source.File) *source.File {
	for {
		edits, _ := props.Format(file) // A text that it cannot read is refused when it is proved.
		file = file.Apply(edits)
		lines := strings.Split(file.Text, "\n")
		for i, line := range lines {
			lines[i] = broken(line)
		}
		text := strings.Join(lines, "\n")
		if text == file.Text {
			return file
		}
		file = source.NewFile(file.Path, text)
	}
}

var (
	// A line may break where the group of a pattern ends. The first patterns read best.
	codeBreaks = []*regexp.Regexp{
		regexp.MustCompile(`^ *((?:prop|invariant) \w+:) `),
		regexp.MustCompile(`(\S) (?:and|or|=>|<=>) `),
		regexp.MustCompile(`(\S) (?:==|!=|>=|<=|<|>) `),
		regexp.MustCompile(`(\S) [-+] `),
		regexp.MustCompile(`([,:]) `),
		regexp.MustCompile(`(\S) (?:[*/]|in|then|else) `),
		regexp.MustCompile(`(\()[^)]`),
	}
	commentBreaks = []*regexp.Regexp{regexp.MustCompile(`([^/ ]) `)}
	quoted        = regexp.MustCompile(`"(?:\\.|[^"\\])*"`)
)

// broken breaks a long line once, if it has a place for that.
func broken(line string) string {
	if len(line) <= width {
		return line
	}
	patterns, next := codeBreaks, "\n"
	if strings.HasPrefix(strings.TrimSpace(line), "//") {
		patterns, next = commentBreaks, "\n//"
	}
	at := breakIn(quoted.ReplaceAllStringFunc(line, func(text string) string { return strings.Repeat("_", len(text)) }), patterns)
	if at == len(line) {
		return line
	}
	return line[:at] + next + line[at:]
}

// breakIn gives, for the first pattern with places that fit, the last of those in the fewest brackets.
// If none fits it gives the first place of all, or else the line's end.
func breakIn(line string, patterns []*regexp.Regexp) int {
	first := len(line)
	for _, pattern := range patterns {
		best, fewest := 0, len(line)
		for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
			at := match[3]
			first = min(first, at)
			if depth := strings.Count(line[:at], "(") - strings.Count(line[:at], ")"); at <= width && depth <= fewest {
				best, fewest = at, depth
			}
		}
		if best > 0 {
			return best
		}
	}
	return first
}
