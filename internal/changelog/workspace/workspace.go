// Package workspace makes a repository's release notes. It joins a plan with the notes of its range, in the
// repository's style, and works out the edits that put the release into the changelog and the version files.
// Request says which notes to make. Its zero values are the defaults.
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Request says which repository and which release a command is about, and how it may reach GitHub.
type Request struct {
	// Dir is any directory in the repository, and Config a config file other than the repository's own.
	Dir, Config string
	// Project names one of the config's projects, or of changie's. Without one, AllOfChangie reads changie's together.
	Project      string
	AllOfChangie bool
	// From and To are refs: by default the previous release, and HEAD.
	// Base puts From at the merge base with a ref.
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
	changelog.Setup
	// Warnings are sentences about the run so far.
	Warnings []string

	repo git.Repo
	// root is the working tree.
	root tree.Disk
	// version is the one that the request names, or the zero Tag.
	version versioning.Tag
	cfg     config.Config
	// repository is the address of the repository's web page, or "" if that is not known.
	repository string
	// series and joinedSeries are what seriesOnDisk has read.
	series       []changelog.SeriesFile
	joinedSeries *edit.File
}

// Open finds the repository that a request is about, reads its config, chooses the project, finds its notes, and sets up
// the client for GitHub.
func Open(ctx context.Context, request Request) (*Workspace, error) {
	root, err := git.Repo{Dir: request.Dir}.Root(ctx)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Request: request, repo: git.Repo{Dir: root}, root: tree.Disk(root)}

	if w.Version != "" && !w.wantsUnreleased() {
		w.version, err = versioning.ParseVersion(w.Version)
		if err != nil {
			return nil, err
		}
	}

	w.cfg, err = config.LoadFromDisk(ctx, w.Dir, w.Config)
	if err != nil {
		return nil, err
	}
	changieConfig, err := changelog.ReadChangie(ctx, w.root, w.Getenv)
	if err != nil {
		return nil, err
	}
	versionAtEnd, _ := versioning.ParseVersion(w.To) // Most refs are no version.
	if err := w.chooseProject(ctx, changieConfig, cmp.Or(w.version, versionAtEnd)); err != nil {
		return nil, err
	}
	if err := w.readSetup(ctx, changieConfig); err != nil {
		return nil, err
	}

	if err := w.warnOfNestedChangie(ctx); err != nil {
		return w, err
	}
	return w, w.connect(ctx)
}

// wantsUnreleased reports whether the request asks for the changes under the heading Unreleased, with no version.
func (w *Workspace) wantsUnreleased() bool { return strings.EqualFold(w.Version, "unreleased") }

// Question converts the workspace's request, such as its range and version, to the request that package plan needs to
// compare the schemas and work out the next version.
func (w *Workspace) Question() plan.Request {
	return plan.Request{
		Options:      plan.Options{Config: w.cfg, Probe: w.Probe, Getenv: w.Getenv, Log: w.Log},
		History:      versioning.History{Repo: w.repo},
		Head:         w.To,
		From:         w.From,
		Base:         w.Base,
		Version:      w.version,
		Upcoming:     w.wantsUnreleased(),
		FirstRelease: w.FirstRelease,
		Judging: policy.Options{
			Now:    w.Now,
			FailOn: policy.FailOnBreaking,
			// No waiver is expected to match, so that relbot does not warn of unused ones. schemadiff check does that.
			Expects: func(config.Waiver) bool { return false },
		},
	}
}

// GateQuestion returns the request to package plan for running the release gate on the workspace's range. Unlike
// Question, it sets no FailOn, so the config decides which findings fail the gate.
func (w *Workspace) GateQuestion() plan.Request {
	question := w.Question()
	question.Judging.FailOn = ""
	return question
}

// Repo is the repository, at its root.
func (w *Workspace) Repo() git.Repo { return w.repo }

// Plan is the plan of the release that the request describes.
func (w *Workspace) Plan(ctx context.Context) (*plan.Plan, error) {
	return plan.ForReport(ctx, w.Question())
}

// warn adds a sentence to the warnings that the user is shown.
func (w *Workspace) warn(format string, args ...any) {
	w.Warnings = append(w.Warnings, fmt.Sprintf(format, args...))
}
