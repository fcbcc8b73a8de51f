// Package host finds the scripts in application code, in documents and in any other text.
package host

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numprove/numprove/script"
	"github.com/numprove/numprove/script/schema"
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

// Script is something in a file that looks like Numscript. Only its variants share its name.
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
	// Template is its entry in the file's schema, if it has one.
	Template *schema.Template
	// Exports are the names by which other files can use it.
	Exports []Export
	// Code is a hash of the functions or statements that make an unread script, without layout and comments.
	Code  string
	found *candidate
}

// Variant tells apart the texts of a script that has several. It is zero for one that has a single text.
type Variant struct {
	// Index counts from 0.
	Index, Count int
	// When is a phrase such as "when `free > 0`".
	When string
}

// Contents is what a file holds.
type Contents struct {
	Scripts []Script
	// Schema is one that is written as an object of the code, and Problems are its errors.
	Schema   *schema.Schema
	Problems []source.Diagnostic
}

// Find gives the scripts of a file, in order. The path gives its kind, and the name of a script that has none:
// the file's own may only be a label, as that of an old version is.
func Find(path string, file *source.File) (contents Contents) {
	if !MayHold(path, []byte(file.Text)) {
		return contents
	}
	found := contents.candidates(path, file)
	if len(found) > MaxScripts {
		at := found[MaxScripts].span
		found = []*candidate{
			{
				span:   at,
				unread: pastLimit(at, "this file has more than %d scripts, which is the limit: split it", MaxScripts),
			},
		}
	}
	taken := map[string]int{}
	for _, each := range found {
		if each.name == "" {
			each.name, each.nameSpan = strings.TrimSuffix(
				filepath.Base(path),
				filepath.Ext(path),
			), file.Span(
				each.span.Start,
				each.span.Start,
			)
		}
		for base := each.name; taken[each.name] > 0; taken[base]++ {
			each.name = base + "_" + strconv.Itoa(taken[base]+1)
		}
		taken[each.name]++
		contents.Scripts = append(
			contents.Scripts,
			each.scripts(func(edited *source.File) []Script { return Find(path, edited).Scripts })...)
	}
	return contents
}

func (contents *Contents) candidates(path string, file *source.File) (found []*candidate) {
	l, top := languageOf(path, file.Text), file.Span(0, 0)
	var known []source.Span
	switch {
	case len(file.Text) > MaxFileSize || !utf8.ValidString(file.Text):
		// A bundle or an old file is no script for a few words that it shares with Numscript.
		if !hasStatement(strings.ReplaceAll(file.Text, "\x00", "")) {
			return nil
		} else if len(file.Text) > MaxFileSize {
			return []*candidate{{span: top, unread: pastLimit(top, "this file has %d bytes, and the limit is %d: "+
				"move its scripts to another, or exclude it", len(file.Text), MaxFileSize)}}
		}
		return []*candidate{{span: top, unread: unread(top, "this file is not UTF-8: convert it")}}
	case l.isMarkdown:
		found, known = markdown(file), []source.Span{file.Span(0, len(file.Text))}
	case !l.isData:
		tokens, comments := l.tokensOf(file)
		c := newCode(l, file, tokens)
		found, known = c.scripts(), comments
		found = contents.readSchema(c, found)
		for _, t := range c.tokens {
			if t.text != nil && t.text.hasWords() && (l.isUnderstood || t.text.hasMark()) {
				known = append(known, t.text.span)
			} else if t.isWord && t.spelling[0] == '/' {
				known = append(known, t.Span) // It is a regex.
			}
		}
	default:
		if all, ok := schema.Strings(path, file); ok {
			found, known = values(all), []source.Span{file.Span(0, len(file.Text))}
		} else {
			found, known = plain(path, file)
		}
	}
	for _, each := range found {
		known = append(known, each.span)
	}
	found = append(found, strays(file, known)...)
	slices.SortStableFunc(found, func(a, b *candidate) int { return a.span.Start - b.span.Start })
	markSkipped(found)
	return found
}

// hasStatement looks only near a word that each has, since the text may be huge.
func hasStatement(text string) bool {
	for at := 0; ; {
		next := strings.Index(text[at:], "source")
		if next < 0 {
			return strings.Contains(text, "set_account_meta(")
		} else if at += next + 1; statement.MatchString(text[max(0, at-200):min(len(text), at+200)]) {
			return true
		}
	}
}

// scripts gives one for each text. find reads an edited file as this one was.
func (c *candidate) scripts(find func(edited *source.File) []Script) (scripts []Script) {
	each := Script{
		Name:     c.name,
		NameSpan: c.nameSpan,
		Span:     c.span,
		Skipped:  c.isSkipped,
		Template: c.template,
		Exports:  c.exports,
		Code:     c.code,
		found:    c,
	}
	if c.isSkipped {
		return []Script{each}
	}
	c.check()
	var files []*source.File
	if each.Unread = c.unread; each.Unread == nil {
		files, each.Unread = c.files(func(edited *source.File, variant int) *source.File {
			found := find(edited)
			if at := slices.IndexFunc(found, func(s Script) bool {
				return s.Name == c.name && s.Variant.Index == variant
			}); at >= 0 {
				return found[at].File
			}
			return nil
		})
	}
	if files == nil {
		each.Unread = cmp.Or(each.Unread, inPieces(c.span))
		return []Script{each}
	}
	for i, file := range files {
		if each.File = file; len(files) > 1 {
			each.Variant = Variant{i, len(files), phrase(c.texts[i].choices)}
		}
		scripts = append(scripts, each)
	}
	return scripts
}

// Whole gives the script of a file that is one, with no name. Its text is the file itself, unless that is a template.
func Whole(file *source.File) []Script {
	whole := Script{NameSpan: file.Span(0, 0), Span: file.Span(0, len(file.Text)), File: file}
	if IsSkipped(file.Text) {
		whole.File, whole.Skipped = nil, true
	} else if len(file.Text) <= script.MaxFileSize && strings.ContainsAny(file.Text, "{<") &&
		(ownAction.MatchString(file.Text) || mark.MatchString(file.Text)) && syntaxErrorIn(file) != nil {
		t := &text{span: whole.Span}
		t.copy(t.span)
		found := &candidate{texts: []*text{t}, span: t.span, nameSpan: whole.NameSpan}
		found.prepare(plainText)
		return found.scripts(Whole)
	}
	return []Script{whole}
}

const skipMark = "numprove:skip"

var skipping = regexp.MustCompile(skipMark + `\b`)

// IsSkipped reports whether a text has the mark that leaves a script out.
func IsSkipped(text string) bool {
	return strings.Contains(text, skipMark) && skipping.MatchString(text)
}

// markSkipped looks for the mark on a script's lines and on the line above, but not where another script has it.
func markSkipped(found []*candidate) {
	for i, each := range found {
		own, file := each.span, each.span.File
		start, end := file.Line(
			max(file.LineOf(own.Start)-1, 0),
		).Start, max(
			file.Line(file.LineOf(max(own.End-1, own.Start))).End,
			own.End,
		)
		if i > 0 && found[i-1].span.End > start && found[i-1].span != own {
			start = min(file.Line(file.LineOf(found[i-1].span.End-1)).End, own.Start)
		}
		if i+1 < len(found) && found[i+1].span != own {
			end = max(min(end, found[i+1].span.Start), own.End)
		}
		each.isSkipped = IsSkipped(file.Text[start:end])
	}
}
