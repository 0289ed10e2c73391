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
	// NothingToDo, unless empty, is a sentence that says why there is nothing to do.
	NothingToDo string

	target
	request workspace.Request
	// commit is the merge, and record what its pull request was prepared from.
	commit string
	record record
	// tagInClone and tagOnServer say where the tag exists already.
	tagInClone, tagOnServer bool
}

// FindMerged finds the last release pull request that was merged into the current branch, and works out the tag that it
// calls for, so that "relbot release" can publish it. If there is no such pull request, or its release is done, the
// result's NothingToDo says so in a sentence. named is the tag that the user gave, if any, whose prefix chooses the
// project. visibility says whether a draft still has to be published.
func FindMerged(
	ctx context.Context, request workspace.Request, client *github.Client, named versioning.Tag, visibility Visibility,
) (m Merged, err error) {
	request.Version = named.Name
	w, err := workspace.Open(ctx, request)
	if err != nil {
		return m, err
	}
	m.target, err = targetOf(ctx, w, client)
	if err != nil {
		return m, err
	}

	pull, found, err := client.LastMerged(ctx, m.branch, m.base)
	if err != nil {
		return m, fmt.Errorf("looking for a merged release pull request: %w", github.Needing("pull-requests: read", err))
	}
	if !found {
		m.NothingToDo = "No release pull request has been merged into " + m.base +
			", so nothing is released. --tag names a release of your own."
		return m, nil
	}
	m.request = request
	m.commit = pull.MergeCommit
	m.record = recordIn(pull.Body)

	if !m.repo.Reaches(ctx, "HEAD", m.commit) {
		m.NothingToDo = fmt.Sprintf(
			"HEAD does not have the merge of the release pull request #%d, so that is left to a run that does.", pull.Number)
		// In a shallow clone the merge may only be out of sight, and that is an error.
		wanted := fmt.Sprintf("the merge of #%d", pull.Number)
		return m, versioning.History{Repo: m.repo}.RequireCommits(ctx, "", "HEAD", wanted)
	}

	m.Tag, err = m.tagToMake(ctx, w)
	if err != nil {
		return m, err
	}
	if !m.Tag.Exists() {
		return m, fmt.Errorf("#%d has left no section of a new release in %s; prepare the release again, or tag it yourself",
			pull.Number, m.changelog)
	}
	m.NothingToDo, err = m.checkProgress(ctx, visibility)
	return m, err
}

// tagToMake returns the tag for a merged release pull request, or the zero Tag if its changelog has no section for a
// new release. The version comes from the changelog, since people may have changed it there. The tag's spelling, such
// as "sdk/v" before the number, comes from the hidden record in the pull request's description (m.record). If someone
// has removed that, it is copied from the previous release's tag.
func (m Merged) tagToMake(ctx context.Context, w *workspace.Workspace) (versioning.Tag, error) {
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

// checkProgress decides whether a merged release pull request still has to be tagged or released. It returns "" if so,
// and otherwise a sentence for the log that says why there is nothing to do. It also sets m.tagInClone and
// m.tagOnServer, so that later steps create only the tags that are missing.
func (m *Merged) checkProgress(ctx context.Context, visibility Visibility) (nothingToDo string, err error) {
	name := m.Tag.Name
	tagged, _ := m.repo.Resolve(ctx, "refs/tags/"+name) // It is empty without the tag.
	m.tagInClone = tagged != ""
	if m.tagInClone && tagged != m.commit {
		return name + " was tagged on another commit than its pull request's, so it is left alone. --tag releases it.", nil
	}
	m.tagOnServer, err = m.client.HasTag(ctx, name)
	if err != nil {
		return "", err
	}

	head, _ := m.repo.Resolve(ctx, "HEAD")
	if !m.tagOnServer {
		// The merge may have been reverted since.
		atHead, _, err := m.releaseAt(ctx, head, m.Tag)
		if err != nil {
			return "", err
		}
		if !atHead.Is(m.Tag) {
			return name + " has no section in " + string(m.changelog) + " any more, so it is not released.", nil
		}
		return "", nil
	}

	// The tag exists. If this is a rerun of the workflow that the merge started, carry on all the same, since the first
	// attempt may have failed after tagging.
	event := m.request.Getenv("GITHUB_EVENT_NAME")
	isRunOfMerge := head == m.commit && (event == "" || event == "push")
	if m.tagInClone && isRunOfMerge {
		return "", nil
	}
	return m.whyNothingToDoForTag(ctx, visibility)
}

// whyNothingToDoForTag returns a sentence for the log that says why a merged release pull request, whose tag is on the
// server already, needs no more work. It returns "" in the one case that does: the GitHub release is still a draft,
// the clone has the tag, and this run is asked to publish the draft or is a second attempt at making it.
func (m Merged) whyNothingToDoForTag(ctx context.Context, visibility Visibility) (string, error) {
	releases, err := m.client.Releases(ctx)
	if err != nil {
		return "", err
	}

	// The run that made the draft is not always the merge's own, since GitHub drops a waiting run for a newer one.
	// If its upload failed, its next attempt has to get the tag again.
	attempt := m.request.Getenv("GITHUB_RUN_ATTEMPT")
	isRerun := attempt != "" && attempt != "1"
	takesUpDraft := visibility == Published || (visibility == Draft && isRerun)

	name := m.Tag.Name
	release, found := releaseWithTag(name, releases)
	switch {
	case !found:
		return name + " is tagged, and has no release. --tag writes one.", nil
	case release.Draft && takesUpDraft && m.tagInClone:
		return "", nil
	case release.Draft:
		return name + " is tagged, and its release is still a draft. --draft=false publishes it.", nil
	default:
		return name + " has its release, and no later release pull request has been merged.", nil
	}
}

// Refusal is why a merge is not released.
type Refusal struct {
	// Gate is nil unless it is the gate that refuses.
	Gate *plan.Plan
	// Sentences give any other reason, and the ways out.
	Sentences []string
}

// Review works out the GitHub release for a merged pull request, and checks it once more: the branch may have moved on
// before the merge, and people may have edited it. refusal is nil if the release may go out.
func (m Merged) Review(ctx context.Context) (composed Composed, refusal *Refusal, warnings []string, err error) {
	w, err := openRelease(ctx, m.request, m.Tag, m.commit)
	if err != nil {
		return Composed{}, nil, nil, err
	}
	question := w.GateQuestion()
	question.Branch = m.base
	p, err := plan.ForGateWithOptionalSchemas(ctx, question)
	if err != nil {
		return Composed{}, nil, nil, err
	}

	// What is tagged has shipped, so it is too late to refuse it.
	if !m.tagOnServer {
		refusal, err = m.findRefusal(ctx, w, p)
		if refusal != nil || err != nil {
			return Composed{}, refusal, w.Warnings, err
		}
	}

	composed, err = composeFromPlan(ctx, w, p, m.Tag, workspace.ExpectUntagged)
	composed.Pushed = true
	return composed, nil, w.Warnings, err
}

// findRefusal returns the reasons why a merged release pull request must not be tagged, or nil if there are none. It is
// refused if the gate fails, or if a version file does not hold the new version. It is also refused if its changelog
// section misses a change that landed just before the merge, and that is breaking or needs a higher version. Any other
// missed change only adds a warning to w.
func (m Merged) findRefusal(ctx context.Context, w *workspace.Workspace, p *plan.Plan) (*Refusal, error) {
	wayOut := m.Tag.Name + " is not tagged. Merge the next release pull request in its place, " +
		"or push that tag on a commit of your choice and give it as --tag."
	if !p.Verdict.Release.Passed {
		return &Refusal{Gate: p, Sentences: []string{wayOut}}, nil
	}

	reasons, err := w.StaleVersionFiles(ctx, m.commit, m.Tag)
	if err != nil {
		return nil, err
	}

	late, err := m.notesMissedBeforeMerge(ctx, p)
	for _, n := range late {
		sentence := fmt.Sprintf("The section of %s lacks a change that came before the merge: %s",
			m.Tag.Name, text.Brief(n.FirstLine(), 200))
		if n.Source != note.FromSchema {
			sentence += " (" + changelog.NameOf(n) + ")"
		}

		previous := p.Previous.Version
		needed := w.EarlyBumps(p).Apply(n.Bump, previous)
		needsHigherVersion := previous != nil && needed.Exceeds(versioning.Step(previous, m.Tag.Version))
		if n.IsBreaking() || needsHigherVersion {
			reasons = append(reasons, sentence)
		} else {
			w.Warnings = append(w.Warnings, sentence)
		}
	}

	if len(reasons) == 0 {
		return nil, err
	}
	return &Refusal{Sentences: append(reasons, wayOut)}, err
}

// notesMissedBeforeMerge lists the notes of changes that reached the base branch after relbot last updated the release
// pull request, and that its changelog section therefore lacks. It starts at m.record.base, the last commit that the
// pull request covered, since a missing note for an earlier change was removed by a person on purpose. If that commit
// cannot be used, it checks the whole release.
func (m Merged) notesMissedBeforeMerge(ctx context.Context, p *plan.Plan) ([]note.Note, error) {
	request := m.request
	if m.record.base != "" && p.Previous.Exists() && m.repo.Reaches(ctx, m.commit, m.record.base) {
		request.From = m.record.base
	}
	w, err := openRelease(ctx, request, m.Tag, m.commit)
	if err != nil {
		return nil, err
	}
	return w.Untold(ctx)
}

// MakeTag tags the merge commit of a release pull request on GitHub, and also in the clone, where the workflow's later
// steps may need it. It skips either place that has the tag already. made reports whether it created the tag on GitHub.
func (m Merged) MakeTag(ctx context.Context) (made bool, err error) {
	if !m.tagOnServer {
		err := m.client.CreateTag(ctx, m.Tag.Name, m.commit)
		if github.IsRefused(err) {
			err = fmt.Errorf("%w, and may not tag a commit whose workflows no branch has any more; "+
				"then push the tag at %.12s yourself", github.Needing("contents: write", err), m.commit)
		}
		if err != nil {
			return false, fmt.Errorf("making the tag %s: %w", m.Tag.Name, err)
		}
	}

	if !m.tagInClone {
		err = m.repo.CreateTag(ctx, m.Tag.Name, m.commit)
	}
	return !m.tagOnServer, err
}
