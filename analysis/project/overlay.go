package project

import (
	"io/fs"

	"github.com/numprove/numprove/source"
)

// Replacing gives the projects as they would be with other files at some paths. A nil file takes its path away.
func (p *Projects) Replacing(replaced map[string]*source.File) *Projects {
	over := overlay{p.Files, map[string]*source.File{}}
	for path, file := range replaced {
		if _, isKnown := over.replaced[Absolute(path)]; !isKnown || file != nil {
			over.replaced[Absolute(path)] = file
		}
	}
	return p.Over(over)
}

// Over gives the same paths in other files, such as those of a commit.
func (p *Projects) Over(files Files) *Projects { return Open(files, p.paths...) }

type overlay struct {
	Files
	replaced map[string]*source.File
}

func (o overlay) Read(path string) (*source.File, error) { return o.get(path, o.Files.Read) }

func (o overlay) Glance(path string, look Look) (*source.File, error) {
	return o.get(path, func(path string) (*source.File, error) { return o.Files.Glance(path, look) })
}

func (o overlay) get(path string, below Reader) (*source.File, error) {
	file, isReplaced := o.replaced[Absolute(path)]
	if !isReplaced {
		return below(path)
	} else if file == nil {
		return nil, cannotRead(path, fs.ErrNotExist)
	}
	return file, nil
}
