package baseline

import (
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/numprove/numprove/source"
)

const (
	// Version 1 has no `text`, and so is version 2 with that left out.
	formatVersion = 2
	// code is that of the errors in the file.
	code = "baseline"
)

var conflictMarker = regexp.MustCompile(`(?m)^(?:<{7}|={7}|>{7})`)

// parse gives all the entries, or none.
func parse(file *source.File) ([]entry, error) {
	refuse := func(offset int, format string, args ...any) ([]entry, error) {
		offset = min(offset, len(file.Text))
		return nil, source.BadInput{source.Errorf(file.Span(offset, offset), code, format, args...)}
	}
	if at := conflictMarker.FindStringIndex(file.Text); at != nil {
		return refuse(at[0], "the baseline has a merge conflict: keep the entries of both sides, and then run with --update-baseline")
	}
	text := []byte(file.Text)
	if strings.HasPrefix(file.Text, source.ByteOrderMark) {
		copy(text, "   ") // The offsets stay.
	}
	// A later version may have any shape, so its number is read first.
	var head struct {
		Version int `json:"version"`
	}
	var whole struct {
		Version  int     `json:"version"`
		Accepted []entry `json:"accepted"`
	}
	err := json.Unmarshal(text, &head)
	if at := max(0, strings.Index(file.Text, `"version"`)); err == nil && head.Version > formatVersion {
		return refuse(at, "the baseline has format version %d, and this numprove reads version %d: upgrade numprove", head.Version, formatVersion)
	} else if err == nil && head.Version < 1 {
		return refuse(at, "the baseline needs `\"version\": %d`", formatVersion)
	} else if err == nil {
		err = json.Unmarshal(text, &whole, json.RejectUnknownMembers(true), json.WithUnmarshalers(json.UnmarshalFromFunc(func(d *jsontext.Decoder, e *entry) error {
			if d.PeekKind() == 'n' {
				return errors.New("null is no entry")
			}
			start := len(file.Text) - len(strings.TrimLeft(file.Text[d.InputOffset():], ", \t\r\n"))
			e.place = file.Span(start, start+len(strings.TrimRight(file.Text[start:file.Line(file.LineOf(start)).End], ", ")))
			return errors.ErrUnsupported // The usual decoding follows.
		})))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return refuse(int(syntax.ByteOffset), "the baseline ends too early: restore it, or delete it and run with --update-baseline")
		}
		return refuse(int(syntax.ByteOffset), "the baseline is not valid JSON in UTF-8: %v", syntax.Err)
	} else if shape, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(err, json.ErrUnknownName) {
			return refuse(int(shape.ByteOffset), "the baseline has the unknown key `%.60s`", shape.JSONPointer.LastToken())
		}
		return refuse(int(shape.ByteOffset), "the baseline has the wrong kind of value here")
	} else if err != nil {
		return refuse(0, "%v", err)
	}
	for _, e := range whole.Accepted {
		switch {
		case e.File == "" || e.Check == "" || e.Command != Prove && e.Command != Audit:
			return refuse(e.place.Start, "an entry of the baseline needs a `file`, a `check`, and a `command` that is `prove` or `audit`")
		case slices.ContainsFunc([]string{e.File, e.In, e.Props}, func(p string) bool { return p != "" && (path.IsAbs(p) || path.Clean(p) != p) }):
			return refuse(e.place.Start, "a path in the baseline starts at its folder, as `scripts/pay.num` does")
		}
	}
	return whole.Accepted, nil
}

// format sorts the entries and gives each a line, so that diffs and merges go by entry.
func format(entries []entry, newline string) (string, error) {
	var lines []string
	for _, e := range entries {
		line, err := json.Marshal(e, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
		if err != nil {
			return "", err
		}
		lines = append(lines, "\n    "+string(line))
	}
	slices.Sort(lines)
	text := fmt.Sprintf("{\n  \"version\": %d,\n  \"accepted\": [%s\n  ]\n}\n", formatVersion, strings.Join(lines, ","))
	return strings.ReplaceAll(text, "\n", newline), nil
}
