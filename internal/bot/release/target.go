package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// branchPrefix begins the name of each release pull request's branch. It keeps clear of filters for release branches.
const branchPrefix = "relbot/prepare"

// lane is where the release pull requests of one branch and project go.
type lane struct {
	client *github.Client
	repo   git.Repo
	// base is the branch that is released, and branch that of its pull requests.
	base, branch string
	changelog    string
}

func laneOf(ctx context.Context, w *workspace.Workspace, client *github.Client) (lane, error) {
	base, err := versioning.History{Repo: w.Repo()}.CurrentBranch(ctx, w.Getenv)
	l := lane{client: client, repo: w.Repo(), base: base, branch: branchPrefix + "/" + base, changelog: w.ChangelogPath()}
	if project := w.ChosenProject(); project != nil {
		l.branch = branchPrefix + "-" + project.Name + "/" + base
	}
	switch {
	case err != nil:
	case base == "":
		err = errors.New("HEAD is on no branch; check out the one to be released")
	case strings.HasPrefix(base, branchPrefix):
		err = fmt.Errorf("%s is the branch of a release pull request; check out the one to be released", base)
	}
	return l, err
}

// releaseAt reads which release a commit holds. That is the prepared one, unless a person has given its section another version.
// The tag is the zero Tag if the changelog has no section of a new release.
func (l lane) releaseAt(ctx context.Context, commit string, prepared versioning.Tag) (tag versioning.Tag, notes string, err error) {
	files := tree.At(l.repo, commit, commit[:12])
	raw, err := files.ReadFile(ctx, l.changelog)
	if err != nil {
		return tag, "", err
	}
	file, err := edit.Parse(raw)
	if err != nil {
		return tag, "", fmt.Errorf("%s: %w", files.Label(l.changelog), err)
	}
	sections := slices.DeleteFunc(file.Sections(), func(s edit.Section) bool { return s.Version == nil || s.Unreleased })
	if len(sections) == 0 {
		return tag, "", nil
	}
	if edit.IsOldestFirst(sections) {
		slices.Reverse(sections)
	}
	section := sections[max(slices.IndexFunc(sections, func(s edit.Section) bool { return prepared.Is(versioning.Tag{Version: s.Version}) }), 0)]
	if tag = prepared.With(section.Version); tag.Is(prepared) {
		return prepared, section.Body, nil
	}
	// Only a prepared tag tells the prefix, without which the name may be another project's.
	if released, err := l.repo.Resolve(ctx, "refs/tags/"+tag.Name); err == nil && released != commit && prepared.Exists() {
		return versioning.Tag{}, "", nil
	}
	return tag, section.Body, nil
}
