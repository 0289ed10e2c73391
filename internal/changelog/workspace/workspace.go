// Package workspace makes a repository's release notes: it joins a plan with its range's notes, in the repository's style.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Request says which notes to make. Its zero values are the defaults.
type Request struct {
	// Dir is any directory in the repository, and Config a config file other than the repository's own.
	Dir, Config string
	// Project names one of the config's projects, or of changie's. Without one, AllOfChangie reads changie's together.
	Project      string
	AllOfChangie bool
	// From and To are refs: by default the previous release, and HEAD. Base puts From at the merge base with a ref.
	From, To, Base string
	// Version is a version, a tag or Unreleased. By default it follows from the notes and the diff.
	Version string
	// Date is YYYY-MM-DD: by default that of the version's tag, or else today.
	Date string
	// FirstRelease vouches that, if no earlier release is found, there is none.
	FirstRelease bool
	Probe        probe.Choice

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

	repo git.Repo
	// root is the working tree, and version the request's, or the zero Tag.
	root       tree.Disk
	version    versioning.Tag
	cfg        config.Config
	repository string
}

// Open reads a repository's settings.
func Open(ctx context.Context, request Request) (*Workspace, error) {
	root, err := git.Repo{Dir: request.Dir}.Root(ctx)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Request: request, repo: git.Repo{Dir: root}, root: tree.Disk(root)}
	if w.Version != "" && !w.wantsUnreleased() {
		if w.version, err = versioning.ParseVersion(w.Version); err != nil {
			return nil, err
		}
	}
	end, _ := versioning.ParseVersion(w.To) // Most refs are no version.
	if w.cfg, err = config.LoadFromDisk(ctx, w.Dir, w.Config); err != nil {
		return nil, err
	}
	tool, err := changelog.ReadChangie(ctx, w.root, w.Getenv)
	if err != nil {
		return nil, err
	}
	if err := w.chooseProject(ctx, tool, cmp.Or(w.version, end)); err != nil {
		return nil, err
	}
	w.Reader = changelog.NewReader(ctx, w.cfg, w.root, tool)
	return w, cmp.Or(w.warnOfNestedChangie(ctx), w.connect(ctx))
}

func (w *Workspace) wantsUnreleased() bool { return strings.EqualFold(w.Version, "unreleased") }

// Question asks for the plan of the request's range.
func (w *Workspace) Question() plan.Request {
	return plan.Request{
		Options: plan.Options{Config: w.cfg, Probe: w.Probe, Getenv: w.Getenv, Log: w.Log}, History: versioning.History{Repo: w.repo},
		Head: w.To, From: w.From, Base: w.Base, Version: w.version, Upcoming: w.wantsUnreleased(), FirstRelease: w.FirstRelease,
		// It is for the gate to tell of a waiver that matches nothing.
		Judging: policy.Options{Now: w.Now, FailOn: policy.FailOnBreaking, Expects: func(config.Waiver) bool { return false }},
	}
}

// GateQuestion is Question as the release gate asks it.
func (w *Workspace) GateQuestion() plan.Request {
	question := w.Question()
	question.Judging.FailOn = ""
	return question
}

// Repo is the repository, at its root.
func (w *Workspace) Repo() git.Repo { return w.repo }

// ChangelogPath is the path of the project's changelog, from the root.
func (w *Workspace) ChangelogPath() string { return w.cfg.Changelog.Path() }

// Plan is the plan of the release that the request describes.
func (w *Workspace) Plan(ctx context.Context) (*plan.Plan, error) {
	return plan.ForReport(ctx, w.Question())
}

// given is a path that a flag gave or, without one, that the config did, with the folder that it starts at.
func (w *Workspace) given(flag, configured string) (from tree.Disk, path string) {
	if flag == "" {
		return w.root, configured
	}
	return tree.Disk(w.Dir), flag
}

// end is the files at the end of a plan's range: those on disk, unless the request names the end.
func (w *Workspace) end(p *plan.Plan) tree.Files {
	if w.To == "" {
		return w.root
	}
	return tree.At(w.repo, p.Head, w.To)
}

// disk is the working tree, for those who list or match its files.
func (w *Workspace) disk() fs.FS { return os.DirFS(w.repo.Dir) }

func (w *Workspace) warn(format string, args ...any) {
	w.Warnings = append(w.Warnings, fmt.Sprintf(format, args...))
}

// Changelog is the changelog on disk.
type Changelog struct {
	// Name is for messages, and Path for the file system.
	Name, Path string
	Exists     bool
	*edit.File
	// stored is the file as it was read, whatever has become of File.
	stored *edit.File
}

// Changelog reads the changelog, which need not exist.
func (w *Workspace) Changelog(ctx context.Context) (c Changelog, err error) {
	from, name := w.given(w.File, w.cfg.Changelog.Path())
	c = Changelog{Name: name, Path: from.Path(name), Exists: from.Has(ctx, name)}
	c.File, err = parse(ctx, from, name)
	c.stored = c.File
	return c, err
}

// parse opens a file for editing. One that does not exist is empty, and one with a merge conflict is refused.
func parse(ctx context.Context, files tree.Files, path string) (*edit.File, error) {
	raw, err := files.ReadFile(ctx, path)
	if err != nil {
		return nil, err
	}
	return parseBytes(files.Label(path), raw)
}

func parseBytes(name string, raw []byte) (*edit.File, error) {
	file, err := edit.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, file.CheckConflicts(name)
}

// uncommitted reads the fragments that differ from HEAD. One that was deleted has nil Data, unless
// a batch has just moved it into a version's file: then it is left out, to count as it was committed.
func (w *Workspace) uncommitted(ctx context.Context) ([]note.File, error) {
	paths, err := w.repo.ChangedPaths(ctx)
	if err != nil {
		return nil, err
	}
	batched := slices.ContainsFunc(paths, w.Reader.Changie.IsVersionFile)
	var files []note.File
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if !w.Reader.IsFragment(path) {
			continue
		}
		data, err := w.root.ReadFile(ctx, path)
		if err != nil {
			return nil, err
		}
		if data != nil || !batched || w.Reader.SourceOf(path) != note.FromChangie {
			files = append(files, note.File{Path: path, Data: data})
		}
	}
	return files, nil
}
