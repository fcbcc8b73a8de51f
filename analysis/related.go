package analysis

import (
	"slices"

	"github.com/numprove/numprove/props"
	"github.com/numprove/numprove/source"
)

// ImportedFile gives the script that a declaration brings in, or nil.
func (s Subject) ImportedFile(declaration *props.Import) *source.File {
	imported, _ := s.imported(declaration)
	return imported.File
}

// Subjects gives the texts that the document is checked with. It waits for nothing.
func (s *Snapshot) Subjects() (subjects []Subject) {
	for _, r := range s.runs {
		subjects = append(subjects, r.subject)
	}
	return subjects
}

// Related adds to a snapshot's subjects the others that are about one of their
// scripts: those that are open, beside the script or near it on disk.
func (w *Workspace) Related(snapshot *Snapshot) []Subject {
	subjects := snapshot.Subjects()
	read := reader(func(path string) (*source.File, error) {
		if open := w.Snapshot(path); open != nil && snapshot.Version(path) != nil {
			return open.File, nil
		}
		return readDisk(path)
	})
	for _, own := range snapshot.Subjects() {
		for _, file := range own.scriptFiles() {
			var found []Subject
			for _, r := range involving(snapshot.all, file.Path) {
				found = append(found, r.subject)
			}
			for _, main := range append(importersNear(file.Path), file.Path) {
				found = append(found, read.subjects(main)...)
			}
			for _, other := range found {
				if slices.Contains(other.paths(), file.Path) && !slices.ContainsFunc(subjects, other.sameTexts) {
					subjects = append(subjects, other)
				}
			}
		}
	}
	return subjects
}
