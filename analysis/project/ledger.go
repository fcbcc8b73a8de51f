package project

import (
	"os"
	"path/filepath"
	"slices"
)

// Ledger is some subjects whose scripts move the same money.
type Ledger struct {
	// Path is its file or folder.
	Path     string
	Subjects []Subject
}

// Ledgers finds those under files and folders. The lone scripts that a walk finds in one folder make one together.
func Ledgers(paths []string) (ledgers []Ledger, errs []error) {
	seen := map[string]bool{}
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
			if err == nil && info.IsDir() && KindOf(name) == ScriptFile && subject.Imports == nil {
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
