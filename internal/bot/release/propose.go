package release

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/github"
	"github.com/schemarelease/schemarelease/internal/report"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// proposal is one run's work on a release pull request.
type proposal struct {
	lane
	workspace.Preparation
	w      *workspace.Workspace
	remote git.Remote
	step   actions.Step
}

// Propose brings the release pull request of the current branch and project in line with a preparation.
// It gives the pull request's address, if one is open. The working tree and the clone's branches stay as they are.
func Propose(ctx context.Context, w *workspace.Workspace, prepared workspace.Preparation, client *github.Client, step actions.Step) (address string, err error) {
	p := proposal{Preparation: prepared, w: w, step: step}
	if p.lane, err = laneOf(ctx, w, client); err != nil {
		return "", err
	}
	p.remote = git.Remote{Repo: p.repo, Name: p.repo.RemoteFor(ctx, client.Repository()), Site: client.Site(), Header: client.GitHeader()}
	if p.remote.Name == "" {
		return "", errors.New("the clone has no remote to push the release's branch to")
	}
	// A person may push between the look at the branch and the push to it.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		if address, err = p.run(ctx); !errors.Is(err, errPushedMeanwhile) || attempt == attempts {
			return address, err
		}
	}
}

var errPushedMeanwhile = errors.New("someone has pushed to it meanwhile")

func (p proposal) run(ctx context.Context) (address string, err error) {
	baseRef, branchRef, tagRef := "refs/heads/"+p.base, "refs/heads/"+p.branch, "refs/tags/"+p.Plan.Version.Name
	refs, err := p.remote.Refs(ctx, baseRef, branchRef, tagRef)
	switch pushed := refs[baseRef]; {
	case err != nil:
		return "", err
	case pushed != p.Plan.Head && pushed != "" && p.step.InWorkflow():
		p.step.Say(p.base + " has moved on since this run began, so its release pull request is left to the newer run.")
		return "", nil
	case pushed != p.Plan.Head:
		return "", fmt.Errorf("HEAD is not the tip of %s on %s; push or pull first", p.base, p.remote.Name)
	case refs[tagRef] != "" && p.hasEdits():
		return "", fmt.Errorf(`%s has the tag %s, and the clone lacks it; run "git fetch --tags %[1]s"`, p.remote.Name, p.Plan.Version.Name)
	}
	pull, _, err := p.client.OpenPullFrom(ctx, p.branch, p.base)
	if err != nil {
		return "", fmt.Errorf("looking for the release pull request: %w", github.Needing("pull-requests: write", err))
	}
	if p.Refused() {
		return pull.URL, p.hold(ctx, pull)
	}
	b, err := p.readBranch(ctx, refs[branchRef], pull)
	if err != nil {
		return "", err
	}
	if !p.hasEdits() {
		return "", p.close(ctx, pull, b)
	}
	return p.update(ctx, pull, b)
}

func (p proposal) hasEdits() bool { return p.Writing != nil && !p.Writing.IsEmpty() }

func (p proposal) readBranch(ctx context.Context, tip string, open github.Pull) (branch, error) {
	if tip != "" && !p.repo.Has(ctx, tip) {
		if err := p.remote.Fetch(ctx, p.branch); err != nil {
			return branch{}, err
		}
	}
	b, err := readBranch(ctx, p.repo, p.Plan.Head, tip)
	if err != nil || !b.personal || open.Number != 0 {
		return b, err
	}
	// A squash leaves the branch with commits that the base seems to lack. Gitea's API gives the branch's tip as a closed pull request's head, so git is asked.
	merged, found, err := p.client.LastMerged(ctx, p.branch, p.base)
	if !found {
		return b, err
	}
	mergedRef := fmt.Sprintf("refs/pull/%d/head", merged.Number)
	refs, err := p.remote.Refs(ctx, mergedRef)
	b.personal = refs[mergedRef] != tip
	return b, err
}

// move pushes the branch, or deletes it for an empty commit.
func (p proposal) move(ctx context.Context, b branch, to string) error {
	if to == b.tip {
		return nil
	}
	err := p.remote.Move(ctx, p.branch, b.tip, to)
	if err == nil {
		return nil
	}
	if refs, lookupErr := p.remote.Refs(ctx, "refs/heads/"+p.branch); lookupErr == nil && refs["refs/heads/"+p.branch] != b.tip {
		return fmt.Errorf("pushing %s: %w", p.branch, errPushedMeanwhile)
	}
	return fmt.Errorf(`pushing %s: %w; the token needs "contents: write", and no rule may protect that branch`, p.branch, err)
}

func (p proposal) update(ctx context.Context, pull github.Pull, b branch) (address string, err error) {
	files, err := p.w.FilesToCommit(ctx, p.Writing)
	if err != nil {
		return "", err
	}
	author, err := p.author(ctx)
	if err != nil {
		return "", err
	}
	fresh, err := b.commit(ctx, p.title(ctx, p.Plan.Version), files, author)
	if err != nil {
		return "", err
	}
	tip, stuck, err := b.with(ctx, fresh, author)
	if err != nil {
		return "", err
	}
	tag, notes, err := p.releaseAt(ctx, tip, p.Plan.Version)
	if err != nil {
		return "", err
	}
	if err := p.move(ctx, b, tip); err != nil {
		return "", err
	}
	lead := fmt.Sprintf("Merge this to release %s. relbot keeps it current with %s, and keeps any commit that you add.\n", text.Code(tag.Name), text.Code(p.base))
	// With nothing new on the base, such a branch lacks nothing.
	if fork, _ := p.repo.MergeBase(ctx, b.head, tip); stuck != "" && fork != b.head {
		behind := fmt.Sprintf("The release's branch was not brought up to date, since %s. Merge %s into it and run \"relbot prepare\" there, or delete it to start again.", stuck, p.base)
		p.step.Warn(behind)
		lead = "> **This pull request is behind.** " + text.Prose(behind) + "\n"
	}
	wanted := pull
	if wanted.Body, err = p.describe(pull, tag, lead, Content{Notes: notes, Report: reportOf(p.Plan)}); err != nil {
		return "", err
	}
	// A title that a person has reworded stands while its version does.
	if !slices.Contains(strings.Fields(pull.Title), tag.Name) {
		wanted.Title = p.title(ctx, tag)
	}
	outcome := "was updated"
	switch {
	case pull.Number == 0:
		pull, err = p.client.CreatePull(ctx, p.branch, p.base, wanted.Title, wanted.Body)
		outcome = "was opened"
	case wanted.Title != pull.Title || !github.SameText(pull.Body, wanted.Body):
		err = p.client.EditPull(ctx, wanted)
	case tip == b.tip && stuck != "":
		outcome = "was left as it is"
	case tip == b.tip:
		outcome = "is up to date"
	}
	if github.IsRefused(err) {
		err = fmt.Errorf("%w, and the repository's settings have to let GitHub Actions create pull requests", github.Needing("pull-requests: write", err))
	}
	if err != nil {
		return "", fmt.Errorf("writing the release pull request: %w", err)
	}
	p.step.Say(fmt.Sprintf("The pull request for %s %s: %s", tag.Name, outcome, pull.URL))
	return pull.URL, nil
}

// describe puts a lead and the release's text into a pull request's description.
func (p proposal) describe(pull github.Pull, tag versioning.Tag, lead string, content Content) (string, error) {
	const warningsRoom = 4000
	// In a fold, the notes are not read again as the pull request's own, where their headings would declare a break.
	head, foot := recordOf(tag)+"\n\n"+lead+report.Listed("Warnings", report.InProse(p.w.Warnings), warningsRoom)+"\n<details open><summary>The release's text</summary>\n\n", "\n</details>\n"
	body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-len(head)-len(foot), func(room int) string { return head + content.markdown(room) + foot })
	if !fits {
		return "", fmt.Errorf("the description of #%d leaves no room for the release's text", pull.Number)
	}
	return body, nil
}

// hold tells an open pull request's readers that the gate would refuse its release.
func (p proposal) hold(ctx context.Context, pull github.Pull) error {
	if pull.Number == 0 {
		return nil
	}
	lead := "> **Do not merge this yet.** The release gate now refuses what is on " + text.Code(p.base) + ", so this pull request is not kept current.\n\n"
	if tag := recordedTag(pull.Body); tag.Exists() {
		lead = recordOf(tag) + "\n\n" + lead
	}
	body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes-len(lead), func(room int) string {
		return lead + report.Comment(p.Plan.Verdict, report.Additions{}, report.MarkdownOptions{MaxBytes: room, Overflow: "`schemadiff check` prints the full report."})
	})
	if !fits || github.SameText(pull.Body, body) {
		return nil
	}
	pull.Body = body
	p.step.Say("The release pull request is put on hold: " + pull.URL)
	return github.Needing("pull-requests: write", p.client.EditPull(ctx, pull))
}

// close ends a pull request that has nothing to release. Its branch goes too, unless a person's commit would go with that.
func (p proposal) close(ctx context.Context, pull github.Pull, b branch) error {
	if pull.Number != 0 {
		if body, fits := betweenMarkers(pull.Body, github.MaxCommentBytes, func(int) string { return "This was closed, since nothing is left for it to release.\n" }); fits {
			pull.Body = body
		}
		pull.Closed = true
		if err := p.client.EditPull(ctx, pull); err != nil {
			return fmt.Errorf("closing the release pull request: %w", github.Needing("pull-requests: write", err))
		}
		p.step.Say("The release pull request was closed: " + pull.URL)
	}
	if b.personal {
		p.step.Say("The branch " + p.branch + " has a person's commits, so it is kept for the next release.")
		return nil
	}
	return p.move(ctx, b, "")
}

// title is a Conventional Commit where most of the latest commits are, since those repositories often check titles.
func (p proposal) title(ctx context.Context, tag versioning.Tag) string {
	subjects, _ := p.repo.Subjects(ctx, p.Plan.Head, 20) // Without any, the plain title serves.
	typed := slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool {
		_, ok := p.w.Reader.Conventional(subject, "")
		return !ok
	})
	if 2*len(typed) > len(subjects) {
		return "chore: release " + tag.Name
	}
	return "Release " + tag.Name
}

// author is the one that git is set up with, or else the token's owner.
func (p proposal) author(ctx context.Context) (git.Person, error) {
	if user, ok := p.repo.User(ctx); ok {
		return user, nil
	}
	login, err := p.client.Login(ctx)
	site, _ := url.Parse(p.client.Site()) // It was made of a URL.
	return git.Person{Name: login, Email: login + "@users.noreply." + site.Hostname()}, err
}
