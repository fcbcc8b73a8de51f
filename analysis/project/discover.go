package project

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numprove/numprove/props"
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
			above, _ := Reader(ReadDisk).ConfigAbove(filepath.Join(path, ConfigName))
			d.walk(path, ParseConfig(above))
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
}

func (d *discovery) chosen() bool { return d.Props != "" || len(d.Inline) > 0 }

func (d *discovery) walk(folder string, config Config) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		d.errs = append(d.errs, cannotRead(folder, err))
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ConfigName }) {
		own, _ := ReadDisk(filepath.Join(folder, ConfigName))
		config = ParseConfig(own)
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(folder, name)
		switch {
		case strings.HasPrefix(name, ".") || name == "node_modules" || config.Excludes(path) || IsProps(name) && config.Excludes(MainOf(path)):
		case entry.IsDir():
			d.walk(path, config)
		case !IsHost(name) && !IsProps(name) || entry.Type()&^fs.ModeSymlink != 0:
		case KindOf(name) == IRFile:
			// Other tools use this extension too, so only a properties file brings one in.
		case !IsScript(name) && !IsProps(name) && !holdsScripts(path):
		case !IsProps(name):
			d.addScript(path)
		case !d.chosen() && !d.seen[identity(MainOf(path), path)]:
			if file, err := ReadDisk(path); err != nil || !IsMSBuild(file) {
				d.add(MainOf(path), path)
			}
		}
	}
}

func holdsScripts(path string) bool {
	file, err := ReadDisk(path)
	return err == nil && !HostOf(path, file).Foreign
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
