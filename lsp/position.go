package lsp

import (
	"path/filepath"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/numprove/numprove/source"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// encoding is the unit in which the client counts columns.
type encoding protocol.PositionEncodingKind

const (
	utf8Units  = encoding(protocol.PositionEncodingKindUTF8)
	utf16Units = encoding(protocol.PositionEncodingKindUTF16)
	utf32Units = encoding(protocol.PositionEncodingKindUTF32)
)

// negotiate takes the client's first choice among those we know.
func negotiate(offered []protocol.PositionEncodingKind) encoding {
	for _, kind := range offered {
		if e := encoding(kind); e == utf8Units || e == utf16Units || e == utf32Units {
			return e
		}
	}
	return utf16Units
}

// advance gives the length of text's first character, in bytes and in units.
func (e encoding) advance(text string) (bytes, units int) {
	r, size := utf8.DecodeRuneInString(text)
	switch e {
	case utf8Units:
		return size, size
	case utf16Units:
		return size, utf16.RuneLen(r)
	}
	return size, 1
}

func (e encoding) length(text string) (length uint32) {
	for text != "" {
		bytes, units := e.advance(text)
		text, length = text[bytes:], length+uint32(units)
	}
	return length
}

func (e encoding) position(file *source.File, offset int) protocol.Position {
	line := file.LineOf(offset)
	return protocol.Position{Line: uint32(line), Character: e.length(file.Text[min(file.Line(line).Start, offset):offset])}
}

// offset takes a position past the end of its line or file to be that end.
func (e encoding) offset(file *source.File, position protocol.Position) int {
	if int(position.Line) >= file.LineCount() {
		return len(file.Text)
	}
	line := file.Line(int(position.Line))
	at := line.Start
	for column := 0; at < line.End && column < int(position.Character); {
		bytes, units := e.advance(file.Text[at:])
		at, column = at+bytes, column+units
	}
	return at
}

func (e encoding) rangeOf(span source.Span) protocol.Range {
	return protocol.Range{Start: e.position(span.File, span.Start), End: e.position(span.File, span.End)}
}

func (e encoding) spanOf(file *source.File, r protocol.Range) source.Span {
	start, end := e.offset(file, r.Start), e.offset(file, r.End)
	return file.Span(min(start, end), max(start, end))
}

// pathOf names a document that is not a file by its whole URI.
func pathOf(u uri.URI) string {
	if u.IsFile() {
		return u.FsPath()
	}
	return u.String()
}

func uriOf(path string) uri.URI {
	if filepath.IsAbs(path) {
		return uri.File(path)
	}
	return uri.URI(path)
}
