package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// branchPrefix begins the name of each release pull request's branch. It avoids the word "release", so that filters
// for release branches do not match it.
const branchPrefix = "relbot/prepare"

// target is where the release pull requests of one branch and project go.
type target struct {
	client *github.Client
	repo   git.Repo
	// base is the branch that is released, and branch the one that its release pull requests come from.
	base, branch string
	// changelog is the project's.
	changelog locate.Changelog
}

// targetOf works out where the release pull request for the current branch and project goes: its base branch, its own
// branch and the changelog that it edits. For main, its own branch is "relbot/prepare/main" or, for a project named
// sdk, "relbot/prepare-sdk/main".
func targetOf(ctx context.Context, w *workspace.Workspace, client *github.Client) (target, error) {
	base, err := versioning.History{Repo: w.Repo()}.CurrentBranch(ctx, w.Getenv)
	if err != nil {
		return target{}, err
	}
	if base == "" {
		return target{}, errors.New("HEAD is on no branch; check out the one to be released")
	}
	if strings.HasPrefix(base, branchPrefix) {
		return target{}, fmt.Errorf("%s is the branch of a release pull request; check out the one to be released", base)
	}

	prefix := branchPrefix
	if project := w.ChosenProject(); project != nil {
		prefix += "-" + project.Name
	}
	return target{client: client, repo: w.Repo(), base: base, branch: prefix + "/" + base, changelog: w.Changelog}, nil
}

// releaseAt reads the changelog at a commit of a release pull request, and returns the tag and the notes of the release
// that it prepares. prepared is the tag that relbot chose, or the zero Tag if that is not known. If the changelog has
// no section for that version, a person may have changed the version, so the newest section is used. The result is the
// zero Tag if there is no section for a new release.
func (t target) releaseAt(
	ctx context.Context, commit string, prepared versioning.Tag,
) (tag versioning.Tag, notes string, err error) {
	sections, err := t.releasedSectionsAt(ctx, commit)
	if err != nil || len(sections) == 0 {
		return versioning.Tag{}, "", err
	}

	section := sections[0]
	isPrepared := func(one edit.Section) bool { return prepared.Is(versioning.Tag{Version: one.Version}) }
	if at := slices.IndexFunc(sections, isPrepared); at >= 0 {
		section = sections[at]
	}
	tag = prepared.With(section.Version)
	if tag.Is(prepared) {
		return prepared, section.Body, nil
	}

	// If the newest section's version is tagged on another commit, it is an old release. That test needs the tag's
	// prefix, which comes from prepared: without it, a tag of this name may belong to another project.
	tagged, resolveErr := t.repo.Resolve(ctx, "refs/tags/"+tag.Name)
	if resolveErr == nil && tagged != commit && prepared.Exists() {
		return versioning.Tag{}, "", nil
	}
	return tag, section.Body, nil
}

// releasedSectionsAt lists the changelog's sections at a commit, newest first, without those marked as unreleased.
func (t target) releasedSectionsAt(ctx context.Context, commit string) ([]edit.Section, error) {
	file, err := changelog.Read(ctx, tree.At(t.repo, commit, commit[:12]), t.changelog)
	if err != nil {
		return nil, err
	}

	sections := lists.Filter(file.Sections(), func(section edit.Section) bool {
		return section.Version != nil && !section.Unreleased
	})
	if edit.IsOldestFirst(sections) {
		slices.Reverse(sections)
	}
	return sections, nil
}
