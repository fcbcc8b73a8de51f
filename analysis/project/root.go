package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/numprove/numprove/source"
)

// home is what the files of one folder share.
type home struct {
	*project
	// settings is the nearest file of them, or nil, and nearest is what that says. It need not be the project's.
	settings *source.File
	nearest  Config
}

// homeOf takes the path of a file.
func (p *Projects) homeOf(path string) *home {
	folder := Absolute(filepath.Dir(path))
	p.mu.Lock()
	h := p.byFolder[folder]
	p.mu.Unlock()
	if h != nil {
		return h
	}
	h, isMarked := p.locate(path)
	// A link may lead into a project from outside it.
	if target := realPath(folder); !isMarked && target != folder {
		if linked, isMarked := p.locate(filepath.Join(target, filepath.Base(path))); isMarked {
			h = linked
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.byRoot[Absolute(h.root)]; known != nil {
		h.project = known
	}
	p.byFolder[folder], p.byRoot[Absolute(h.root)] = h, h.project
	return h
}

func (p *Projects) projectOf(path string) *project { return p.homeOf(path).project }

// locate also says whether settings or a repository mark the top of the project.
// Settings that name ledgers speak for all that is below them, so nearer ones that name none start no project.
func (p *Projects) locate(path string) (h *home, isMarked bool) {
	h = &home{project: &project{ledgers: map[string][]*Ledger{}}}
	for folder := range foldersAbove(path) {
		file, err := p.Read(filepath.Join(folder, ConfigName))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var config Config
		if file != nil {
			// A commit's file has a label for a path, and patterns start at the real folder.
			config = ParseConfig(source.NewFile(filepath.Join(folder, ConfigName), file.Text))
		}
		if h.root == "" {
			h.root, h.config, h.settings, h.nearest = folder, config, file, config
		}
		if config.Ledgers != nil {
			h.root, h.config = folder, config
			break
		}
	}
	if h.root == "" {
		h.root = repositoryOf(path)
	}
	if h.root != "" {
		return h, true
	}
	for _, folder := range p.folders {
		if IsBelow(folder, path) && (h.root == "" || IsBelow(folder, h.root)) {
			h.root = folder
		}
	}
	if h.root == "" {
		h.root, h.isShallow = filepath.Dir(path), true
	}
	return h, false
}

// repositoryOf gives the top of the git repository that holds a file, or "".
func repositoryOf(path string) string {
	for folder := range foldersAbove(path) {
		if _, err := os.Lstat(filepath.Join(folder, gitFolder)); err == nil {
			return folder
		}
	}
	return ""
}

// realPath follows links, as far as the path exists.
func realPath(path string) string {
	path = Absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
