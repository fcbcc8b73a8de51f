package project

import (
	"fmt"
	"os"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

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
