package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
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

// Target is a subject that is not read yet.
type Target struct {
	script, props string
	inline        []string
	// IsTest says that a walk found it among tests or fixtures.
	IsTest bool
}

// SubjectOf gives a target's texts.
func (p *Projects) SubjectOf(t Target) Subject {
	subject := p.Subject(t.script, t.props)
	for i, text := range t.inline {
		subject.Inline = append(subject.Inline, source.NewFile(fmt.Sprintf("<prop %d>", i+1), text))
	}
	return subject
}

// Found is what is under the paths that the user gave, in order and without repeats.
type Found struct {
	Targets []Target
	// Excluded are the scripts that settings leave out.
	Excluded []*Entry
	// Errors has one for each path that cannot be used, which leaves the others.
	Errors []error
}

// Discover finds what to check.
func (p *Projects) Discover(selection Selection) Found {
	d := discovery{Projects: p, Selection: selection, places: map[[2]string]int{}}
	for _, path := range p.paths {
		_, err := os.Stat(path)
		switch {
		case isStandardInput(path):
			d.addScript(Target{script: standardInput})
		case err != nil:
			d.Errors = append(d.Errors, cannotRead(path, err))
		case IsFolder(path):
			d.walk(path)
		case IsProps(path) && d.Props != "":
			d.Errors = append(
				d.Errors,
				fmt.Errorf("%s is a properties file, and so is %s: name a script with --props", path, d.Props),
			)
		case IsProps(path):
			d.add(Target{script: MainOf(path), props: path})
		case !IsHost(path) && (!mayHoldByName(path) || p.holder(path) == nil):
			d.Errors = append(
				d.Errors,
				fmt.Errorf("%s is not a script, a schema, a properties file or a file that holds scripts", path),
			)
		default:
			d.addScript(Target{script: path})
		}
	}
	d.Excluded = slices.DeleteFunc(d.Excluded, func(e *Entry) bool {
		return slices.ContainsFunc(p.paths, e.Holder.Is)
	})
	return d.Found
}

type discovery struct {
	*Projects
	Selection
	Found
	// places has the index of each target.
	places     map[[2]string]int
	seesHidden bool
}

// HostsUnder gives the files that a walk of a folder would check, and the hidden ones, which reach a ledger too.
func (p *Projects) HostsUnder(folder string) (paths []string, errs []error) {
	d := discovery{Projects: p, places: map[[2]string]int{}, seesHidden: true}
	d.walk(folder)
	for _, target := range d.Targets {
		paths = append(paths, target.script)
	}
	return paths, d.Errors
}

func (d *discovery) walk(folder string) {
	visit := func(at place, err error) { d.visit(folder, at, err) }
	enters := func(_ string, isLink bool) bool { return !isLink }
	walker{Projects: d.Projects, seesHidden: d.seesHidden, enters: enters, visit: visit}.start(folder)
}

func (d *discovery) chosen() bool { return d.Props != "" || len(d.Inline) > 0 }

func (d *discovery) visit(folder string, at place, err error) {
	path := at.path
	switch {
	case at.isExcluded:
		if err == nil && mayHoldByName(path) {
			if h := d.holderMet(at); h != nil {
				d.Excluded = append(d.Excluded, h.excludedEntries()...)
			}
		}
	case err != nil:
		d.Errors = append(d.Errors, err)
	case IsProps(path):
		if _, seen := d.places[identity(MainOf(path), path)]; !seen && !d.chosen() {
			if file, err := d.Read(path); err != nil || !IsMSBuild(file) && !d.isOfAnotherTool(file) {
				d.add(Target{script: MainOf(path), props: path, IsTest: isTest(folder, MainOf(path))})
			}
		}
	case KindOf(path) == ScriptFile || mayHoldByName(path) && d.holderMet(at) != nil:
		d.addScript(Target{script: path, IsTest: isTest(folder, path)})
	}
}

var declaration = regexp.MustCompile(`\b(?:prop|find|assume|let|fn|script|for|scenario|invariant|runtime)\s+[^\s=]`)

// isOfAnotherTool is true of a properties file that is beside no script and declares nothing, such as Java's.
func (d *discovery) isOfAnotherTool(properties *source.File) bool {
	if !strings.Contains(properties.Text, "=") || declaration.MatchString(properties.Text) {
		return false
	}
	_, err := d.Read(MainOf(properties.Path))
	return errors.Is(err, fs.ErrNotExist)
}

func (d *discovery) addScript(t Target) {
	beside := []string{d.Props}
	if !d.chosen() {
		if found := Reader(d.Read).PropsBeside(t.script); len(found) > 0 {
			beside = found
		}
	}
	for _, t.props = range beside {
		d.add(t)
	}
}

func (d *discovery) add(t Target) {
	t.inline = d.Inline
	t.IsTest = t.IsTest && d.isApart(t.script)
	if at, seen := d.places[identity(t.script, t.props)]; seen {
		d.Targets[at].IsTest = d.Targets[at].IsTest && t.IsTest
	} else {
		d.places[identity(t.script, t.props)], d.Targets = len(d.Targets), append(d.Targets, t)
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
	all := Open(Disk{}, usable...).Discover(Selection{})
	for _, target := range all.Targets {
		if target.props != "" {
			found = append(found, target.props)
		}
	}
	return found, append(errs, all.Errors...)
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
