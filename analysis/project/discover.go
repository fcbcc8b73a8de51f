package project

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/script/host"
	"github.com/numprove/numprove/script/schema"
	"github.com/numprove/numprove/source"
)

// Selection says which properties to check. When it is empty, they are those
// beside each script.
type Selection struct {
	// Props is the path of a file to use for every script.
	Props string
	// Inline are properties written as "[name:] formula".
	Inline []string
}

// Target is a subject on disk that is not read yet.
type Target struct {
	script, props string
	inline        []string
}

// Read gives the target's texts.
func (t Target) Read() Subject {
	subject := Reader(ReadDisk).Subject(t.script, t.props)
	for i, text := range t.inline {
		subject.Inline = append(subject.Inline, source.NewFile(fmt.Sprintf("<prop %d>", i+1), text))
	}
	return subject
}

// Discover finds what to check under files and folders, in order and without
// repeats. A path that cannot be used gives an error and leaves the others.
func Discover(paths []string, selection Selection) ([]Target, []error) {
	d := discovery{Selection: selection, seen: map[[2]string]bool{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case isStandardInput(path):
			d.addScript(standardInput)
		case err != nil:
			d.errs = append(d.errs, cannotRead(path, err))
		case info.IsDir():
			// An unreadable one is reported with each script.
			above, _ := Reader(ReadDisk).ConfigAbove(filepath.Join(Absolute(path), ConfigName))
			d.walk(path, Absolute(path), ParseConfig(above), ignoredAbove(path))
		case !IsHost(path) && !IsProps(path):
			d.errs = append(d.errs, fmt.Errorf("%s is not a script (.num, .numscript or .ir), a schema or a request (.yaml, .yml or .json), code (.ts, .js, .go, .py or .md) or a properties file (.props)", path))
		case IsProps(path) && d.Props != "":
			d.errs = append(d.errs, fmt.Errorf("%s is a properties file, and so is %s: name a script with --props", path, d.Props))
		case IsProps(path):
			d.add(MainOf(path), path)
		default:
			d.addScript(path)
		}
	}
	return d.targets, d.errs
}

type discovery struct {
	Selection
	targets []Target
	errs    []error
	seen    map[[2]string]bool
	// buffer holds one file after another, since most are only glanced at.
	buffer bytes.Buffer
}

func (d *discovery) chosen() bool { return d.Props != "" || len(d.Inline) > 0 }

// walk takes the folder as the user spelled it, and as an absolute path, which spares `exclude` a system call for each file.
func (d *discovery) walk(folder, absolute string, config Config, ignored ignoreRules) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		d.errs = append(d.errs, cannotRead(folder, err))
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(ConfigName) {
		own, _ := ReadDisk(filepath.Join(absolute, ConfigName))
		config = ParseConfig(own)
	}
	if has(gitFolder) {
		ignored = ignoreRules{}
	}
	if has(ignoreFile) {
		ignored = ignored.with(folder)
	}
	skips := func(name string, isFolder bool) bool {
		return ignored.match(name, isFolder) || config.Excludes(filepath.Join(absolute, name))
	}
	for _, entry := range entries {
		name := entry.Name()
		path, kind := filepath.Join(folder, name), KindOf(name)
		switch {
		case strings.HasPrefix(name, ".") || name == "node_modules":
		case entry.IsDir():
			if !skips(name, true) {
				d.walk(path, filepath.Join(absolute, name), config, ignored.below(name))
			}
		case entry.Type()&^fs.ModeSymlink != 0 || kind != PropsFile && !IsHost(name) || skips(name, false):
		case kind == IRFile:
			// Other tools use this extension too, so only a properties file brings one in.
		case kind != PropsFile:
			if kind == ScriptFile || d.holdsScripts(path) {
				d.addScript(path)
			}
		case !d.chosen() && !skips(MainOf(name), false) && !d.seen[identity(MainOf(path), path)]:
			if file, err := ReadDisk(path); err != nil || !IsMSBuild(file) {
				d.add(MainOf(path), path)
			}
		}
	}
}

func (d *discovery) holdsScripts(path string) bool {
	// Without this flag, Go sets and clears it, in four more system calls.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	d.buffer.Reset()
	size, err := d.buffer.ReadFrom(io.LimitReader(file, maxFileSize+1))
	return err == nil && size <= maxFileSize && MayHold(path, d.buffer.Bytes()) && !HostOf(path, source.NewFile(path, d.buffer.String())).Foreign
}

// MayHold is a quick look at a file's bytes. If it is false, the file is foreign.
func MayHold(path string, text []byte) bool {
	kind := KindOf(path)
	return kind != SchemaFile && kind != CodeFile || kind == SchemaFile && schema.MayBe(text) || host.MayHold(path, text)
}

func (d *discovery) addScript(script string) {
	if !d.chosen() {
		if beside := Reader(ReadDisk).PropsBeside(script); len(beside) > 0 {
			for _, props := range beside {
				d.add(script, props)
			}
			return
		}
	}
	d.add(script, d.Props)
}

func (d *discovery) add(script, props string) {
	if id := identity(script, props); !d.seen[id] {
		d.seen[id] = true
		d.targets = append(d.targets, Target{script: script, props: props, inline: d.Inline})
	}
}

// identity is the same for all spellings of a pair of paths.
func identity(script, props string) [2]string {
	return [2]string{Absolute(script), Absolute(props)}
}

// DiscoverProperties finds the properties files under files and folders, as Discover does.
func DiscoverProperties(paths []string) (found []string, errs []error) {
	var usable []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && !IsProps(path) {
			errs = append(errs, fmt.Errorf("%s is not a properties file (.props)", path))
		} else {
			usable = append(usable, path)
		}
	}
	targets, unreadable := Discover(usable, Selection{})
	for _, target := range targets {
		if target.props != "" {
			found = append(found, target.props)
		}
	}
	return found, append(errs, unreadable...)
}

// Formatted gives the canonical text of a properties file on disk, and whether that is new.
func Formatted(path string) (text string, changed bool, err error) {
	file, err := ReadDisk(path)
	if err != nil {
		return "", false, err
	}
	edits, problems := props.Format(file)
	if len(problems) > 0 {
		return "", false, source.BadInput(problems)
	}
	return file.Apply(edits).Text, len(edits) > 0, nil
}
