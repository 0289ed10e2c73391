package release

import (
	"context"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/release/plan"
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
	// commit is the merge, and record what its pull request was prepared from.
	commit string
	record record
	// inClone and onServer say where the tag is already.
	inClone, onServer bool
}

// FindMerged looks for the release that waits on the current branch. named, unless it is the zero Tag, tells the project.
func FindMerged(ctx context.Context, request workspace.Request, client *github.Client, named versioning.Tag, visibility Visibility) (m Merged, err error) {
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
	m.request, m.commit, m.record = request, pull.MergeCommit, recordIn(pull.Body)
	if !m.repo.Reaches(ctx, "HEAD", m.commit) {
		m.Idle = fmt.Sprintf("HEAD does not have the merge of the release pull request #%d, so that is left to a run that does.", pull.Number)
		return m, versioning.History{Repo: m.repo}.RequireCommits(ctx, "", "HEAD", fmt.Sprintf("the merge of #%d", pull.Number))
	}
	if m.Tag, err = m.tagOf(ctx, w); err != nil {
		return m, err
	} else if !m.Tag.Exists() {
		return m, fmt.Errorf("#%d has left no section of a new release in %s; prepare the release again, or tag it yourself", pull.Number, m.changelog)
	}
	m.Idle, err = m.whyIdle(ctx, visibility)
	return m, err
}

// tagOf spells the release's version as the pull request did or, if its description was rewritten, as the last release is.
func (m Merged) tagOf(ctx context.Context, w *workspace.Workspace) (versioning.Tag, error) {
	tag, _, err := m.releaseAt(ctx, m.commit, m.record.tag)
	if err != nil || !tag.Exists() || m.record.tag.Exists() {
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

// whyIdle finds out how far the release has come. It is empty if this run has to take it further.
func (m *Merged) whyIdle(ctx context.Context, visibility Visibility) (reason string, err error) {
	name := m.Tag.Name
	tagged, _ := m.repo.Resolve(ctx, "refs/tags/"+name) // It is empty without the tag.
	head, _ := m.repo.Resolve(ctx, "HEAD")
	if m.inClone = tagged != ""; m.inClone && tagged != m.commit {
		return name + " was tagged on another commit than its pull request's, so it is left alone. --tag releases it.", nil
	}
	if m.onServer, err = m.client.HasTag(ctx, name); err != nil {
		return "", err
	}
	if !m.onServer {
		if still, _, err := m.releaseAt(ctx, head, m.Tag); err != nil || !still.Is(m.Tag) {
			return name + " has no section in " + m.changelog + " any more, so it is not released.", err
		}
		return "", nil
	}
	// A repeat of the merge's own run goes through all its steps again, since a later one may have failed.
	if event := m.request.Getenv("GITHUB_EVENT_NAME"); m.inClone && head == m.commit && (event == "" || event == "push") {
		return "", nil
	}
	releases, err := m.client.Releases(ctx)
	switch release, found := releaseOf(name, releases); {
	case !found:
		return name + " is tagged, and has no release. --tag writes one.", err
	case release.Draft && visibility == Published && m.inClone:
		return "", nil
	case release.Draft:
		return name + " is tagged, and its release is still a draft. --draft=false publishes it.", nil
	}
	return name + " has its release, and no later release pull request has been merged.", nil
}

// Refusal is why a merge is not released.
type Refusal struct {
	// Gate is nil unless it is the gate that refuses.
	Gate *plan.Plan
	// Sentences give any other reason, and the ways out.
	Sentences []string
}

// Review works out the release, and checks it once more: the branch may have moved on before the merge, and people may have edited it.
func (m Merged) Review(ctx context.Context) (composed Composed, refusal *Refusal, warnings []string, err error) {
	w, err := open(ctx, m.request, m.Tag, m.commit)
	if err != nil {
		return composed, nil, nil, err
	}
	question := w.GateQuestion()
	question.Branch = m.base
	p, err := plan.ForGateWithOptionalSchemas(ctx, question)
	if err != nil {
		return composed, nil, nil, err
	}
	// What is tagged has shipped.
	if !m.onServer {
		if refusal, err = m.refusal(ctx, w, p); refusal != nil || err != nil {
			return composed, refusal, w.Warnings, err
		}
	}
	composed, err = contentsOf(ctx, w, p, m.Tag, workspace.ExpectUntagged)
	composed.Pushed = true
	return composed, nil, w.Warnings, err
}

func (m Merged) refusal(ctx context.Context, w *workspace.Workspace, p *plan.Plan) (*Refusal, error) {
	wayOut := fmt.Sprintf("%s is not tagged. Merge the next release pull request in its place, or push that tag on a commit of your choice and give it as --tag.", m.Tag.Name)
	if !p.Verdict.Release.Passed {
		return &Refusal{Gate: p, Sentences: []string{wayOut}}, nil
	}
	reasons, err := w.StaleVersionFiles(ctx, m.commit, m.Tag)
	if err != nil {
		return nil, err
	}
	late, err := m.lateNotes(ctx, p)
	for _, n := range late {
		lack := fmt.Sprintf("The section of %s lacks a change that came before the merge: %s", m.Tag.Name, text.Brief(n.FirstLine(), 200))
		if name := changelog.NameOf(n); n.Source != note.FromSchema {
			lack += " (" + name + ")"
		}
		if previous := p.Previous.Version; n.IsBreaking() || previous != nil && n.Bump.From(previous).Exceeds(versioning.Step(previous, m.Tag.Version)) {
			reasons = append(reasons, lack)
		} else {
			w.Warnings = append(w.Warnings, lack)
		}
	}
	if len(reasons) == 0 {
		return nil, err
	}
	return &Refusal{Sentences: append(reasons, wayOut)}, err
}

// lateNotes lists what reached the base after the pull request was last prepared, and is not in its section.
// What came earlier and is missing, a person has taken out.
func (m Merged) lateNotes(ctx context.Context, p *plan.Plan) ([]note.Note, error) {
	request := m.request
	if m.record.base != "" && p.Previous.Exists() && m.repo.Reaches(ctx, m.commit, m.record.base) {
		request.From = m.record.base
	}
	w, err := open(ctx, request, m.Tag, m.commit)
	if err != nil {
		return nil, err
	}
	return w.Untold(ctx)
}

// MakeTag tags the merge on the server, and in the clone for the steps that follow. It reports whether the server lacked the tag.
func (m Merged) MakeTag(ctx context.Context) (made bool, err error) {
	if !m.onServer {
		if err = m.client.CreateTag(ctx, m.Tag.Name, m.commit); github.IsRefused(err) {
			err = fmt.Errorf("%w, and may not tag a commit whose workflows no branch has any more; then push the tag at %.12s yourself", github.Needing("contents: write", err), m.commit)
		}
		if err != nil {
			return false, fmt.Errorf("making the tag %s: %w", m.Tag.Name, err)
		}
	}
	if !m.inClone {
		err = m.repo.CreateTag(ctx, m.Tag.Name, m.commit)
	}
	return !m.onServer, err
}
