package project

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/numprove/numprove/script/host"
)

// Ledger is some subjects whose scripts move the same money.
type Ledger struct {
	// Path is its file or folder.
	Path     string
	Subjects []Subject
}

// Ledgers finds those under files and folders.
func Ledgers(paths []string) (ledgers []Ledger, errs []error) {
	seen, folders := map[string]bool{}, Folders{}
	for _, path := range paths {
		targets, unusable := Discover([]string{path}, Selection{})
		errs = append(errs, unusable...)
		isWalk := IsFolder(path)
		for _, target := range targets {
			subject := target.Read()
			name := subject.Path()
			if name == "" {
				name = target.script
			}
			if seen[Absolute(name)] {
				continue
			}
			seen[Absolute(name)] = true
			if isWalk && MayJoinFolder(name) && subject.Imports == nil && folders.Join(name, HostOf(name, subject.Script)) {
				name = filepath.Dir(name)
			}
			at := slices.IndexFunc(ledgers, func(l Ledger) bool { return l.Path == name })
			if at < 0 {
				at, ledgers = len(ledgers), append(ledgers, Ledger{Path: name})
			}
			ledgers[at].Subjects = append(ledgers[at].Subjects, subject)
		}
	}
	return ledgers, errs
}

// MayJoinFolder is true of lone scripts and code, which make one ledger with the others of their folder.
func MayJoinFolder(path string) bool { return KindOf(path) == ScriptFile || host.IsCode(path) }

// Folders has the names that scripts have taken in each folder of a walk.
type Folders map[string]bool

// Join adds a file to its folder's ledger, unless it would bring in a second script of one name.
func (taken Folders) Join(path string, file Host) bool {
	names := map[string]bool{}
	for _, script := range file.Scripts {
		name := filepath.Dir(path) + "#" + script.Name
		if names[name] = true; taken[name] {
			return false
		}
	}
	maps.Copy(taken, names)
	return true
}
