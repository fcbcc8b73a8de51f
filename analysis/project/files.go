package project

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"github.com/numprove/numprove/source"
)

// Files is a tree of files: the disk, an editor's view of it, or a commit.
type Files interface {
	Read(path string) (*source.File, error)
	// List gives the entries of a folder, in order of name.
	List(folder string) ([]fs.DirEntry, error)
	// Glance is Read for a walk. It gives nil for a file that is not what the walk looks for.
	Glance(path string, look Look) (*source.File, error)
}

// Look is a quick test of a file's bytes. Two with one Key are the same, so a Files may remember what failed it.
type Look struct {
	Key     string
	Matches func(path string, text []byte) bool
}

// Disk is the Files of the command line.
type Disk struct{}

// Read gives the text at a path, or standard input for "-".
func (Disk) Read(path string) (*source.File, error) { return ReadDisk(path) }

// List gives what it could read of a folder.
func (Disk) List(folder string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		err = cannotRead(folder, err)
	}
	return entries, err
}

// buffers hold one file after another, since most are only glanced at.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// headSize is how much of a file tells text from other data.
const headSize = 64 << 10

// Glance passes over a link that leads to no file.
func (Disk) Glance(path string, look Look) (*source.File, error) {
	// Without this flag, Go sets and clears it, in four more system calls.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, cannotRead(path, err)
	}
	defer file.Close()
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	size, err := buffer.ReadFrom(io.LimitReader(file, headSize))
	if err == nil && size == headSize && (IsHost(path) || bytes.IndexByte(buffer.Bytes(), 0) < 0) {
		_, err = buffer.ReadFrom(io.LimitReader(file, maxFileSize))
	}
	switch {
	case err != nil && !IsFolder(path):
		return nil, cannotRead(path, err)
	case err != nil || !look.Matches(path, buffer.Bytes()):
		return nil, nil
	case buffer.Len() > maxFileSize:
		return ReadDisk(path)
	}
	return source.NewFile(path, buffer.String()), nil
}
