package diff

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/numprove/numprove/analysis/project"
	"github.com/numprove/numprove/source"
)

// maxBlob is the size of the largest file that is read from disk.
const maxBlob = 64 << 20

// revision is the project.Files of one commit, by their paths on disk. It is not safe for concurrent use.
type revision struct {
	name, commit string
	// folder exists, and prefix is its path in the repository.
	folder, prefix string
	// entries has those of each folder, by its path in the repository.
	entries map[string][]fs.DirEntry
	// One process gives all the files, since starting git costs far more than reading one.
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func gitIn(ctx context.Context, folder string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs", "-C", folder}, args...)...)
}

// askGit gives git's own words as the error.
func askGit(ctx context.Context, folder string, args ...string) (string, error) {
	out, err := gitIn(ctx, folder, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		line, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		err = errors.New(cmp.Or(strings.TrimPrefix(string(line), "fatal: "), exit.Error()))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Revisions lists the branches and tags of the working folder's repository, if there is one.
func Revisions(ctx context.Context) []string {
	refs, err := askGit(ctx, ".", "for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/tags", "refs/remotes")
	if err != nil {
		return nil
	}
	return append([]string{"HEAD"}, strings.Fields(refs)...)
}

// openRevision looks in the repository that holds a path, which need not exist any more.
func openRevision(ctx context.Context, name, at string) (r *revision, err error) {
	r = &revision{name: name, folder: project.Absolute(at)}
	for !project.IsFolder(r.folder) && r.folder != filepath.Dir(r.folder) {
		r.folder = filepath.Dir(r.folder)
	}
	if r.prefix, err = askGit(ctx, r.folder, "rev-parse", "--show-prefix"); errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("--git needs git, which is not on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("git finds no repository for %s: %w", at, err)
	}
	// A suffix would become part of a name such as ":/text", so the name is resolved first.
	for _, suffix := range []string{"", "^{commit}"} {
		r.commit, err = askGit(ctx, r.folder, "rev-parse", "--verify", "--quiet", "--end-of-options", cmp.Or(r.commit, name)+suffix)
		if err != nil || strings.HasPrefix(r.commit, "^") {
			return nil, fmt.Errorf("%q is no commit of the repository that holds %s", name, at)
		}
	}
	if err := r.listAll(ctx); err != nil {
		return nil, err
	}
	r.process = gitIn(ctx, r.folder, "cat-file", "--batch", "--follow-symlinks")
	if r.requests, err = r.process.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := r.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.replies = bufio.NewReader(replies)
	return r, r.process.Start()
}

func (r *revision) close() {
	_ = r.requests.Close()
	_ = r.process.Wait() // Whatever went wrong has failed a read.
}

// inside gives a path from the top of the repository, and false for one that is outside.
func (r *revision) inside(file string) (string, bool) {
	below, err := filepath.Rel(r.folder, project.Absolute(file))
	whole := path.Join(r.prefix, filepath.ToSlash(below))
	return whole, err == nil && filepath.IsLocal(whole)
}

// listAll leaves out .gitignore files: what is committed counts, whatever they say.
func (r *revision) listAll(ctx context.Context) error {
	listed, err := askGit(ctx, r.folder, "ls-tree", "-r", "-t", "-z", "--full-tree", r.commit)
	if err != nil {
		return fmt.Errorf("git cannot list %s: %w", r.name, err)
	}
	r.entries = map[string][]fs.DirEntry{}
	for line := range strings.FieldsFuncSeq(listed, func(c rune) bool { return c == 0 }) {
		about, name, _ := strings.Cut(line, "\t")
		if folder := path.Dir(name); path.Base(name) != ".gitignore" {
			r.entries[folder] = append(r.entries[folder], committed{path.Base(name), !strings.Contains(about, " blob ")})
		}
	}
	return nil
}

// committed is a file or a folder of a commit.
type committed struct {
	name     string
	isFolder bool
}

func (c committed) Name() string               { return c.name }
func (c committed) IsDir() bool                { return c.isFolder }
func (c committed) Type() fs.FileMode          { return 0 }
func (c committed) Info() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

// List gives nothing for a folder that the commit lacks.
func (r *revision) List(folder string) ([]fs.DirEntry, error) {
	name, isInside := r.inside(folder)
	if !isInside {
		return project.Disk{}.List(folder)
	}
	return r.entries[name], nil
}

func (r *revision) isFolder(at string) bool {
	name, _ := r.inside(at)
	return r.entries[name] != nil
}

func (r *revision) has(file string) bool {
	_, err := r.Read(file)
	return !errors.Is(err, fs.ErrNotExist)
}

// Glance reads the whole file, as git gives no less.
func (r *revision) Glance(file string, look project.Look) (*source.File, error) {
	read, err := r.Read(file)
	if err != nil && project.IsHost(file) {
		return nil, err
	} else if err != nil || !look.Matches(file, []byte(read.Text)) {
		return nil, nil
	}
	return read, nil
}

// Read gives what is on disk for what lies outside the repository, which has no other version.
func (r *revision) Read(file string) (*source.File, error) {
	name, isInside := r.inside(file)
	if !isInside {
		return project.ReadDisk(file)
	}
	label := r.name + ":" + file
	text, err := r.blob(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", label, err)
	}
	return source.NewFile(label, text), nil
}

func (r *revision) blob(name string) (string, error) {
	if strings.ContainsAny(name, "\r\n") {
		return "", errors.New("its name has a line break")
	} else if _, err := fmt.Fprintf(r.requests, "%s:%s\n", r.commit, name); err != nil {
		return "", err
	}
	header, err := r.replies.ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("git gave no answer: %w", err)
	}
	// Anything with a body, such as a folder or a dangling link, ends its header with the size.
	fields := strings.Fields(header)
	size, err := strconv.Atoi(fields[len(fields)-1])
	if err != nil {
		return "", fs.ErrNotExist
	} else if fields[1] == "blob" && size <= maxBlob {
		body := make([]byte, size+1)
		_, err = io.ReadFull(r.replies, body)
		return string(body[:size]), err
	} else if _, err := r.replies.Discard(size + 1); err != nil {
		return "", err
	} else if fields[1] == "blob" {
		return "", fmt.Errorf("it is larger than %d MB", maxBlob>>20)
	} else if fields[0] == "symlink" {
		return "", errors.New("it is a link out of the repository")
	}
	return "", fs.ErrNotExist
}
