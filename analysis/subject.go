// Package analysis pairs scripts with their properties, schedules and caches
// their proofs, and decides what to say about them. It is the one API behind
// the command line and the language server.
package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/script/ir"
	"github.com/numprove/numprove/source"
)

const (
	scriptExtension = ".num"
	propsExtension  = ".props"
	// maxFileSize is far above what the parsers accept. It only keeps a huge
	// file out of memory.
	maxFileSize = 64 << 20
)

// Subject is the texts that one report is about.
type Subject struct {
	// Script is nil if it could not be read, and Props if there is no such file.
	Script, Props *source.File
	// Inline holds one property each, given outside any file.
	Inline []*source.File
	// Unreadable says why a file is missing from the subject.
	Unreadable string
}

// Handles reports whether a path is named like a script or a properties file.
func Handles(path string) bool { return isProps(path) || isScript(path) }

func isScript(path string) bool {
	return strings.EqualFold(filepath.Ext(path), scriptExtension) || ir.IsPath(path)
}

func isProps(path string) bool { return filepath.Ext(path) == propsExtension }

// scriptOf gives the script that a properties file is about, or a script itself.
func scriptOf(path string) string {
	if !isProps(path) {
		return path
	}
	stem := strings.TrimSuffix(path, propsExtension)
	if isScript(stem) {
		return stem
	}
	return stem + scriptExtension
}

// propsOf gives the paths where a script's properties may be.
func propsOf(script string) []string {
	paths := []string{script + propsExtension, strings.TrimSuffix(script, scriptExtension) + propsExtension}
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return scriptOf(path) != script })
}

// isMSBuild recognises the XML files that share our extension.
func isMSBuild(file *source.File) bool {
	return isProps(file.Path) && strings.HasPrefix(strings.TrimLeft(file.Text, source.ByteOrderMark+" \t\r\n"), "<")
}

// reader gives the current text at a path.
type reader func(path string) (*source.File, error)

func readDisk(path string) (*source.File, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return source.NewFile(path, string(text)), nil
}

func cannotRead(path string, err error) string {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Sprintf("cannot read %s: %v", path, err)
}

// propsBeside gives the properties files of a script that exist, readable or not.
func (read reader) propsBeside(script string) []string {
	return slices.DeleteFunc(propsOf(script), func(path string) bool {
		file, err := read(path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && isMSBuild(file)
	})
}

// subject reads a script and, unless its path is empty, a properties file.
func (read reader) subject(scriptPath, propsPath string) Subject {
	var subject Subject
	var err error
	if propsPath != "" {
		if subject.Props, err = read(propsPath); err != nil {
			subject.Unreadable = cannotRead(propsPath, err)
		}
	}
	subject.Script, err = read(scriptPath)
	switch {
	case errors.Is(err, fs.ErrNotExist) && subject.Props != nil:
		subject.Unreadable = fmt.Sprintf("this file is about no script: there is no %s beside it", filepath.Base(scriptPath))
	case err != nil:
		subject.Unreadable = cannotRead(scriptPath, err)
	}
	return subject
}

// subjects reads a script with each of its properties files, or else alone.
func (read reader) subjects(script string) []Subject {
	var subjects []Subject
	for _, props := range read.propsBeside(script) {
		subjects = append(subjects, read.subject(script, props))
	}
	if subjects == nil {
		return []Subject{read.subject(script, "")}
	}
	return subjects
}

// sameTexts compares subjects that have no inline properties.
func (s Subject) sameTexts(other Subject) bool {
	same := func(a, b *source.File) bool {
		return a == b || a != nil && b != nil && a.Path == b.Path && a.Text == b.Text
	}
	return same(s.Script, other.Script) && same(s.Props, other.Props) && s.Unreadable == other.Unreadable
}

// edited gives the subject after edits to its properties.
func (s Subject) edited(edits []source.Edit) Subject {
	if s.Props != nil {
		s.Props = s.Props.Apply(edits)
	}
	s.Inline = slices.Clone(s.Inline)
	for i, file := range s.Inline {
		s.Inline[i] = file.Apply(edits)
	}
	return s
}

// top is where to say what concerns the whole subject.
func (s Subject) top() source.Span {
	switch {
	case s.Props != nil:
		return s.Props.Line(0)
	case s.Script != nil:
		return s.Script.Line(0)
	}
	return source.Span{}
}
