// Package workspace makes a repository's release notes: it picks the range and the
// style, and joins the range's notes with its schema diff.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/plan"
)

// Request says which notes to make. Its zero values are the defaults.
type Request struct {
	// Dir is any directory in the repository, and Config a config file other than the repository's own.
	Dir, Config string
	// From and To are refs: by default the previous release, and HEAD. Base puts From at the merge base with a ref.
	From, To, Base string
	// Version is a version, a tag or Unreleased. By default it follows from the notes and the diff.
	Version string
	// Date is YYYY-MM-DD: by default that of the version's tag, or else today.
	Date string
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool

	// Style, Template and File override the config. The last two are paths from Dir.
	Style          config.ChangelogStyle
	Template, File string
	// WithoutReport leaves the schema report out of the github style.
	WithoutReport bool

	// GitHub is the client for pull request lookups. When it is nil, one is made if Getenv has a token.
	GitHub  *github.Client
	Offline bool
	Getenv  func(name string) string
	Now     time.Time
	// Log, unless nil, is told of slow steps.
	Log io.Writer
}

// Workspace is a repository, with its settings read from the working tree.
type Workspace struct {
	Request
	Reader note.Reader
	// Warnings are sentences about the run so far.
	Warnings []string

	repo       git.Repo
	cfg        config.Config
	repository string
}

// Open reads a repository's settings.
func Open(ctx context.Context, request Request) (*Workspace, error) {
	if request.Getenv == nil {
		request.Getenv = func(string) string { return "" }
	}
	root, err := git.Repo{Dir: request.Dir}.Root(ctx)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Request: request, repo: git.Repo{Dir: root}}
	if w.cfg, err = plan.LoadConfig(request.Dir, request.Config); err != nil {
		return nil, err
	}
	changie, err := w.firstFile(note.ChangieFiles())
	if err != nil {
		return nil, err
	}
	if w.Reader, err = changelog.NewReader(w.cfg.Changelog, changie); err != nil {
		return nil, err
	}
	return w, w.connect(ctx)
}

func (w *Workspace) warn(format string, args ...any) {
	w.Warnings = append(w.Warnings, fmt.Sprintf(format, args...))
}

// Path is where a file is on disk, given its path from the repository's root.
func (w *Workspace) Path(fromRoot string) string {
	return filepath.Join(w.repo.Dir, filepath.FromSlash(fromRoot))
}

// given is a path that a flag gave or, without one, that the config did.
func (w *Workspace) given(flag, configured string) (name, path string) {
	switch {
	case flag == "":
		return configured, w.Path(configured)
	case filepath.IsAbs(flag):
		return flag, flag
	}
	return flag, filepath.Join(w.Dir, flag)
}

// readFile gives nil for a file that does not exist.
func readFile(name, path string) (*note.File, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return &note.File{Path: name, Data: data}, nil
}

func (w *Workspace) firstFile(names []string) (*note.File, error) {
	for _, name := range names {
		if file, err := readFile(name, w.Path(name)); file != nil || err != nil {
			return file, err
		}
	}
	return nil, nil
}

// fileAt is a file's content in a commit, or nil.
func (w *Workspace) fileAt(ctx context.Context, commit, path string) ([]byte, error) {
	if commit == "" {
		return nil, nil
	}
	const maxChangelogBytes = 64 << 20
	entries, err := w.repo.Files(ctx, commit, path)
	if err != nil || len(entries) != 1 || entries[0].Path != path {
		return nil, err
	}
	blobs, err := w.repo.ReadBlobs(ctx, entries, maxChangelogBytes)
	if err != nil {
		return nil, err
	}
	return blobs[0], nil
}

// Changelog is the changelog on disk.
type Changelog struct {
	// Name is for messages, and Path for the file system.
	Name, Path string
	Exists     bool
	*edit.File
}

// Changelog reads the changelog, which need not exist.
func (w *Workspace) Changelog() (Changelog, error) {
	var c Changelog
	c.Name, c.Path = w.given(w.File, w.cfg.Changelog.Path())
	file, err := readFile(c.Name, c.Path)
	if err != nil {
		return c, err
	}
	if c.Exists = file != nil; !c.Exists {
		file = &note.File{}
	}
	if c.File, err = edit.Parse(file.Data); err != nil {
		return c, fmt.Errorf("%s: %w", c.Name, err)
	}
	return c, nil
}

// uncommitted reads the fragments that differ from HEAD. One that was deleted has nil Data.
func (w *Workspace) uncommitted(ctx context.Context) ([]note.File, error) {
	paths, err := w.repo.ChangedPaths(ctx)
	if err != nil {
		return nil, err
	}
	var files []note.File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !w.Reader.IsFragment(path) {
			continue
		}
		file, err := readFile(path, w.Path(path))
		if err != nil {
			return nil, err
		} else if file == nil {
			file = &note.File{Path: path}
		}
		files = append(files, *file)
	}
	return files, nil
}
