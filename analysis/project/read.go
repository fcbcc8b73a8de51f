package project

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// Reader gives the current text at a path, or an error that names it.
type Reader func(path string) (*source.File, error)

// maxFileSize is far above what the parsers accept. It only keeps a huge file out of memory.
const maxFileSize = 64 << 20

// ReadDisk is the Reader of the command line.
func ReadDisk(path string) (*source.File, error) {
	if isStandardInput(path) {
		return readStandardInput()
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("cannot read %s: it is larger than %d MB", path, maxFileSize>>20)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, cannotRead(path, err)
	}
	return source.NewFile(path, string(text)), nil
}

// standardInput is what "-" is called in reports.
const standardInput = "<stdin>"

func isStandardInput(path string) bool { return path == "-" || path == standardInput }

// IsStandardInput reports whether a report's path names no file.
func IsStandardInput(path string) bool { return isStandardInput(path) }

var readStandardInput = sync.OnceValues(func() (*source.File, error) {
	// The parser refuses far less than this.
	text, err := io.ReadAll(io.LimitReader(os.Stdin, maxFileSize))
	if err != nil {
		return nil, cannotRead(standardInput, err)
	}
	return source.NewFile(standardInput, string(text)), nil
})

func cannotRead(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}

// PropsBeside gives the properties files of a script that exist, readable or not.
func (read Reader) PropsBeside(script string) []string {
	if isStandardInput(script) {
		return nil
	}
	return slices.DeleteFunc(PropsOf(script), func(path string) bool {
		file, err := read(path)
		return errors.Is(err, fs.ErrNotExist) || err == nil && IsMSBuild(file)
	})
}

// subject reads a script and, unless its path is empty, a properties file.
func (read Reader) subject(scriptPath, propsPath string) Subject {
	subject := Subject{Main: scriptPath, folder: filepath.Dir(propsPath)}
	var err error
	if propsPath != "" {
		if subject.Props, err = read(propsPath); err != nil {
			subject.Unreadable = err.Error()
		}
	}
	subject.Imports = read.imports(subject.folder, subject.Props)
	subject.Script, err = read(scriptPath)
	own := slices.IndexFunc(subject.Imports, func(i Import) bool { return Absolute(i.Path) == Absolute(scriptPath) })
	if own >= 0 && !IsScript(scriptPath) {
		subject.Imports[own].File, subject.Imports[own].Unreadable = nil, "the scripts of "+filepath.Base(scriptPath)+" are here already, under their own names"
	}
	switch {
	case own >= 0 && IsScript(scriptPath),
		errors.Is(err, fs.ErrNotExist) && len(subject.Imports) > 0 && (scriptPath == strings.TrimSuffix(propsPath, propsExtension)+scriptExtension || KindOf(scriptPath) == CodeFile):
		subject.Script = nil
	case errors.Is(err, fs.ErrNotExist) && subject.Props != nil:
		subject.Unreadable = fmt.Sprintf("this file is about no script: there is no %s beside it", filepath.Base(scriptPath))
	case err != nil:
		subject.Unreadable = err.Error()
	}
	if subject.Config, err = read.ConfigAbove(scriptPath); err != nil {
		subject.Unreadable = cmp.Or(subject.Unreadable, err.Error())
	}
	return subject
}

// Others gives, once each, the other subjects that a fix for a subject may touch:
// some that are known, those beside each of its scripts, and those of its ledgers.
func (p *Projects) Others(subject Subject, known ...Subject) (others []Subject) {
	identify := func(s Subject) [2]string { return identity(s.Path(), cmp.Or(s.Props, &source.File{}).Path) }
	seen := map[[2]string]bool{identify(subject): true}
	for _, path := range slices.DeleteFunc(subject.Paths(), IsProps) {
		for _, beside := range Reader(p.Read).PropsBeside(path) {
			if !seen[identity(path, beside)] {
				known = append(slices.Clip(known), p.Subject(path, beside))
			}
		}
	}
	// A fix may edit any script of the ledger, and any of its files may have an invariant that the edit breaks.
	for _, ledger := range p.LedgersOf(subject) {
		known = slices.Concat(known, ledger.Subjects)
	}
	for _, each := range known {
		if !seen[identify(each)] {
			seen[identify(each)], others = true, append(others, each)
		}
	}
	return others
}

// DeclaredScripts gives the `script` lines of a properties file, which may be nil.
func DeclaredScripts(properties *source.File) []*props.Import {
	// Most files are spared a second parse.
	if properties == nil || !strings.Contains(properties.Text, "script") {
		return nil
	}
	return parseProperties(properties).Scripts
}

// parseProperties leaves the errors to whoever proves them.
func parseProperties(properties *source.File) *props.File {
	file, _ := props.Parse(properties)
	return file
}

func (read Reader) imports(folder string, properties *source.File) (imports []Import) {
	for _, declaration := range DeclaredScripts(properties) {
		imported := Import{Path: ImportPath(folder, declaration)}
		if slices.ContainsFunc(imports, func(i Import) bool { return i.Path == imported.Path }) {
			continue
		}
		var err error
		if !IsHost(imported.Path) || isStandardInput(imported.Path) {
			imported.Unreadable = fmt.Sprintf("%q is not a file that holds scripts", declaration.Path)
		} else if imported.File, err = read(imported.Path); err != nil {
			imported.Unreadable = err.Error()
		} else if imported.Config, err = read.ConfigAbove(imported.Path); err != nil {
			imported.File, imported.Unreadable = nil, err.Error()
		}
		imports = append(imports, imported.withFile(imported.File, imported.Config))
	}
	return imports
}

// ImportPath resolves a declaration in a properties file that was read from a folder.
func ImportPath(folder string, declaration *props.Import) string {
	path, _ := splitImport(declaration)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// splitImport reads "pay.ts#NAME". The name of a lone script's file may have a "#" too.
func splitImport(declaration *props.Import) (path, name string) {
	for i, c := range declaration.Path {
		if path = declaration.Path[:i]; c == '#' && IsHost(path) && !IsScript(path) {
			return path, declaration.Path[i+1:]
		}
	}
	return declaration.Path, ""
}

// Absolute starts from where the working folder really is, as `..` does.
func Absolute(path string) string {
	if !filepath.IsAbs(path) && runtime.GOOS != "windows" {
		if working, err := syscall.Getwd(); err == nil {
			return filepath.Join(working, path)
		}
	}
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// Exists is also true of a path on disk that cannot be read.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
