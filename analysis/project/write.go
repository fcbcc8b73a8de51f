package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile swaps in the whole new text or none of it, through any link.
func WriteFile(path, text string) error {
	mode := fs.FileMode(0o644)
	info, err := os.Stat(path)
	if err == nil {
		mode = info.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if mode&0o222 == 0 {
		return errors.New("it is read-only")
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".numprove-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	if err = errors.Join(err, draft.Chmod(mode), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
