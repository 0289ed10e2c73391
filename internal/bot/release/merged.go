package release

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Merged is the release that a branch's last release pull request has prepared.
type Merged struct {
	// Tag is the zero Tag when no such pull request was merged.
	Tag versioning.Tag
	// Idle, unless empty, is a sentence that says why there is nothing to do.
	Idle string

	lane
	request workspace.Request
	commit  string
	// inClone and onServer say where the tag is already.
	inClone, onServer bool
}

// FindMerged looks for the release that waits on the current branch. named, unless it is the zero Tag, tells the project.
func FindMerged(ctx context.Context, request workspace.Request, client *github.Client, named versioning.Tag) (m Merged, err error) {
	request.Version = named.Name
	w, err := workspace.Open(ctx, request)
	if err != nil {
		return m, err
	}
	if m.lane, err = laneOf(ctx, w, client); err != nil {
		return m, err
	}
	pull, found, err := client.LastMerged(ctx, m.branch, m.base)
	if err != nil {
		return m, fmt.Errorf("looking for a merged release pull request: %w", github.Needing("pull-requests: read", err))
	}
	if !found {
		m.Idle = "No release pull request has been merged into " + m.base + ", so nothing is released. --tag names a release of your own."
		return m, nil
	}
	m.request, m.commit = request, pull.MergeCommit
	history := versioning.History{Repo: m.repo}
	if fork, _ := history.MergeBase(ctx, m.commit, "HEAD"); fork != m.commit {
		m.Idle = fmt.Sprintf("HEAD does not have the merge of the release pull request #%d, so that is left to a run that does.", pull.Number)
		return m, history.RequireCommits(ctx, "", "HEAD", fmt.Sprintf("the merge of #%d", pull.Number))
	}
	if m.Tag, err = m.tagOf(ctx, w, pull); err != nil {
		return m, err
	}
	return m, m.lookUp(ctx)
}

// tagOf spells the release's version as the pull request did or, if its description was rewritten, as the last release is.
func (m Merged) tagOf(ctx context.Context, w *workspace.Workspace, pull github.Pull) (versioning.Tag, error) {
	recorded := recordedTag(pull.Body)
	tag, _, err := m.releaseAt(ctx, m.commit, recorded)
	if err != nil || recorded.Exists() {
		return tag, err
	}
	question := w.Question()
	releases, err := plan.Releases(ctx, question.History, question.Options, question.Version)
	if err != nil {
		return tag, err
	}
	previous, err := releases.Before(ctx, versioning.Query{Head: m.commit, HeadName: "HEAD", Version: tag, FirstRelease: true})
	return previous.Spell(tag), err
}

// lookUp finds out how far the release has come.
func (m *Merged) lookUp(ctx context.Context) (err error) {
	tagged, _ := m.repo.Resolve(ctx, "refs/tags/"+m.Tag.Name) // It is empty without the tag.
	head, _ := m.repo.Resolve(ctx, "HEAD")
	m.inClone = tagged != ""
	if m.onServer, err = m.client.HasTag(ctx, m.Tag.Name); err != nil {
		return err
	}
	if m.inClone && tagged != m.commit {
		m.Idle = m.Tag.Name + " was tagged on another commit than its pull request's, so it is left alone. --tag releases it."
	}
	// A repeat of the merge's own run goes through all its steps again. Later runs leave the release alone.
	if !m.onServer || m.Idle != "" || m.inClone && head == m.commit {
		return nil
	}
	releases, err := m.client.Releases(ctx)
	switch {
	case err != nil:
	case slices.ContainsFunc(releases, func(release github.Release) bool { return release.Tag == m.Tag.Name }):
		m.Idle = m.Tag.Name + " has its release, and no later release pull request has been merged."
	case !m.inClone:
		err = fmt.Errorf(`the server has the tag %s, and the clone lacks it; run "git fetch --tags"`, m.Tag.Name)
	}
	return err
}

// Compose works out the release, and holds it to the gate once more: the branch may have moved on before the merge.
// refused is nil unless the gate is closed.
func (m Merged) Compose(ctx context.Context) (composed Composed, refused *plan.Plan, warnings []string, err error) {
	w, err := open(ctx, m.request, m.Tag, m.commit)
	if err != nil {
		return composed, nil, nil, err
	}
	question := w.GateQuestion()
	question.Branch = m.base
	p, err := plan.Make(ctx, question)
	if err != nil || !p.Verdict.Release.Passed {
		return composed, p, w.Warnings, err
	}
	composed, err = compose(ctx, w, p, m.Tag)
	composed.Pushed = true
	return composed, nil, w.Warnings, err
}

// MakeTag tags the merge on the server, and in the clone for the steps that follow. It reports whether the server lacked the tag.
func (m Merged) MakeTag(ctx context.Context) (made bool, err error) {
	if !m.onServer {
		if err := m.client.CreateTag(ctx, m.Tag.Name, m.commit); err != nil {
			return false, fmt.Errorf("making the tag %s: %w", m.Tag.Name, github.Needing("contents: write", err))
		}
	}
	if !m.inClone {
		err = m.repo.CreateTag(ctx, m.Tag.Name, m.commit)
	}
	return !m.onServer, err
}
