package project

import (
	"maps"
	"os"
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

// Ledgers finds those under files and folders. The lone scripts and the code that a walk finds in
// one folder make one together, but for a file that would bring in a second script of one name.
func Ledgers(paths []string) (ledgers []Ledger, errs []error) {
	seen, taken := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		targets, unusable := Discover([]string{path}, Selection{})
		errs = append(errs, unusable...)
		info, err := os.Stat(path)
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
			if err == nil && info.IsDir() && (KindOf(name) == ScriptFile || host.IsCode(name)) && subject.Imports == nil && takesNames(taken, name, subject) {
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

// takesNames notes the names of a file's scripts in its folder, unless one is taken.
func takesNames(taken map[string]bool, path string, subject Subject) bool {
	names := map[string]bool{}
	for _, script := range HostOf(path, subject.Script).Scripts {
		name := filepath.Dir(path) + "#" + script.Name
		if names[name] = true; taken[name] {
			return false
		}
	}
	maps.Copy(taken, names)
	return true
}
