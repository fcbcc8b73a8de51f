// Package host finds the scripts in application code, in Markdown and in request bodies.
package host

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/source"
)

// The limits on a file that holds scripts.
const (
	// MaxFileSize is in bytes.
	MaxFileSize = 4 << 20
	MaxScripts  = 2000
	// MaxHoles is for one script.
	MaxHoles = 1000
)

// Script is one of a file's, under a name that no other has.
type Script struct {
	Name     string
	NameSpan source.Span
	// Span is where it is written.
	Span source.Span
	// File is embedded in the host. It is nil for a script that is skipped or unread.
	File    *source.File
	Skipped bool
	// Unread says why its text is not known, and what to do.
	Unread  *source.Diagnostic
	Variant Variant
}

// Variant tells apart the texts of a script that has several. It is zero for one that has a single text.
type Variant struct {
	// Index counts from 0.
	Index, Count int
	// When is a phrase such as "when `free > 0`".
	When string
}

// reader gives the texts of a file that may be scripts.
type reader func(*source.File) []*text

// These go by a file's extension.
var (
	programs = map[string]reader{
		".ts": typeScript, ".mts": typeScript, ".cts": typeScript, ".tsx": javaScript,
		".js": javaScript, ".mjs": javaScript, ".cjs": javaScript, ".jsx": javaScript, ".go": golang, ".py": python,
	}
	documents = map[string]reader{".md": markdown, ".mdx": markdown, ".markdown": markdown, ".json": requests}
)

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func readerOf(path string) reader {
	if read, ok := programs[extensionOf(path)]; ok {
		return read
	}
	return documents[extensionOf(path)]
}

// IsPath reports whether a file of this name can hold scripts.
func IsPath(path string) bool { return readerOf(path) != nil }

// IsCode reports whether it is a program, and not a document.
func IsCode(path string) bool { return programs[extensionOf(path)] != nil }

var writtenSend = regexp.MustCompile(`destination[ \t]*=[ \t]*(?:@|\$[a-z{]|\{(?:\s|\\[nrt])*(?:max |remaining |\d))|set_(?:tx|account)_meta\(`)

// Find gives the scripts of a file, in order. The path gives its kind, and the name of a script that has none:
// the file's own may only be a label, as that of an old version is.
func Find(path string, file *source.File) (scripts []Script, problems []source.Diagnostic) {
	read := readerOf(path)
	switch {
	case read == nil || !MayHold(path, []byte(file.Text)):
		return nil, nil
	case (len(file.Text) > MaxFileSize || !utf8.ValidString(file.Text)) && !writtenSend.MatchString(file.Text):
		// A bundle or an old file is no error for a few words that it shares with Numscript.
		return nil, nil
	case len(file.Text) > MaxFileSize:
		return nil, []source.Diagnostic{source.Errorf(file.Span(0, 0), script.CodeLimit, "this file has %d bytes, and the limit is %d", len(file.Text), MaxFileSize)}
	case !utf8.ValidString(file.Text):
		return nil, []source.Diagnostic{source.Errorf(file.Span(0, 0), script.CodeSyntax, "this file is not UTF-8")}
	}
	taken := map[string]int{}
	texts := read(file)
	for i, t := range texts {
		if len(scripts) == MaxScripts {
			return nil, []source.Diagnostic{source.Errorf(t.span, script.CodeLimit, "this file has more than %d scripts, which is the limit", MaxScripts)}
		}
		found := Script{Name: t.name, NameSpan: t.nameSpan, Span: t.span, Skipped: isSkipped(texts, i)}
		if found.Name == "" {
			found.Name, found.NameSpan = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), file.Span(t.span.Start, t.span.Start)
		}
		for base := found.Name; taken[found.Name] > 0; taken[base]++ {
			found.Name = base + "_" + strconv.Itoa(taken[base]+1)
		}
		taken[found.Name]++
		if !found.Skipped {
			found.File, found.Unread = t.embed(func(edited *source.File) *source.File { return named(path, edited, found.Name) })
		}
		scripts = append(scripts, found)
	}
	return scripts, problems
}

func named(path string, file *source.File, name string) *source.File {
	scripts, _ := Find(path, file)
	if at := slices.IndexFunc(scripts, func(s Script) bool { return s.Name == name }); at >= 0 {
		return scripts[at].File
	}
	return nil
}

// Whole gives the script of a file that is one. That is the file itself, unless it is a Go template.
func Whole(file *source.File) (*source.File, *source.Diagnostic) {
	if !strings.Contains(file.Text, "{{") || len(file.Text) > script.MaxFileSize {
		return file, nil
	}
	t := &text{span: file.Span(0, len(file.Text))}
	if t.copy(t.span); !t.isTemplate() {
		return file, nil
	} else if _, problems := script.Parse(file); !source.HasErrors(problems) {
		return file, nil // Its braces are in a comment or a string.
	}
	return t.embed(func(edited *source.File) *source.File {
		inner, _ := Whole(edited)
		return inner
	})
}

var skipping = regexp.MustCompile(`numprove:skip\b`)

// isSkipped looks for the mark on a script's lines and on the line above, but not where another script has it.
func isSkipped(texts []*text, i int) bool {
	own, file := texts[i].span, texts[i].span.File
	start, end := file.Line(max(file.LineOf(own.Start)-1, 0)).Start, max(file.Line(file.LineOf(max(own.End-1, own.Start))).End, own.End)
	if i > 0 && texts[i-1].span.End > start {
		start = min(file.Line(file.LineOf(texts[i-1].span.End-1)).End, own.Start)
	}
	if i+1 < len(texts) {
		end = max(min(end, texts[i+1].span.Start), own.End)
	}
	return skipping.MatchString(file.Text[start:end])
}
