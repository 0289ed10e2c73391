package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// proposal is one run's work on a release pull request.
type proposal struct {
	lane
	workspace.Preparation
	w      *workspace.Workspace
	remote git.Remote
	step   actions.Step
}

// Proposed is the release pull request that is open, and the zero value if none is.
type Proposed struct{ URL, Tag string }

func proposedBy(pull github.Pull) Proposed { return Proposed{pull.URL, recordIn(pull.Body).tag.Name} }

// Propose brings the release pull request of the current branch and project in line with a preparation.
// The working tree and the clone's branches stay as they are.
func Propose(ctx context.Context, w *workspace.Workspace, prepared workspace.Preparation, client *github.Client, step actions.Step) (open Proposed, err error) {
	p := proposal{Preparation: prepared, w: w, step: step}
	if p.lane, err = laneOf(ctx, w, client); err != nil {
		return open, err
	}
	p.remote = git.Remote{Repo: p.repo, Name: p.repo.RemoteFor(ctx, client.Repository()), Site: client.Site(), Header: client.GitHeader()}
	if p.remote.Name == "" {
		return open, errors.New("the clone has no remote to push the release's branch to")
	}
	// A person may push between the look at the branch and the push to it.
	const attempts = 3
	for attempt := 1; ; attempt++ {
		if pull, err := p.run(ctx); !errors.Is(err, errPushedMeanwhile) || attempt == attempts {
			return proposedBy(pull), err
		}
	}
}

var errPushedMeanwhile = errors.New("someone has pushed to it meanwhile")

// run gives the pull request that is open at its end.
func (p proposal) run(ctx context.Context) (pull github.Pull, err error) {
	baseRef, branchRef := "refs/heads/"+p.base, "refs/heads/"+p.branch
	// The section of a version that is out must not be written, or renamed.
	tagRefs := []string{"refs/tags/" + p.Plan.Version.Name, "refs/tags/" + cmp.Or(p.Notes.Supersedes, p.Plan.Version).Name}
	refs, err := p.remote.Refs(ctx, append(tagRefs, baseRef, branchRef)...)
	if err != nil {
		return pull, err
	}
	if pull, _, err = p.client.OpenPullFrom(ctx, p.branch, p.base); err != nil {
		return pull, fmt.Errorf("looking for the release pull request: %w", github.Needing("pull-requests: write", err))
	}
	switch pushed := refs[baseRef]; {
	case pushed != p.Plan.Head && pushed != "" && p.step.InWorkflow():
		p.step.Say(p.base + " has moved on since this run began, so its release pull request is left to the newer run.")
		return pull, nil
	case pushed != p.Plan.Head:
		return pull, fmt.Errorf("HEAD is not the tip of %s on %s; push or pull first", p.base, p.remote.Name)
	case refs[tagRefs[0]]+refs[tagRefs[1]] != "" && p.hasEdits():
		return pull, fmt.Errorf(`%s has a release's tag that the clone lacks; run "git fetch --tags %[1]s"`, p.remote.Name)
	case p.Refused():
		return pull, p.hold(ctx, pull)
	}
	b, err := p.readBranch(ctx, refs[branchRef], pull)
	if err != nil {
		return pull, err
	}
	if !p.hasEdits() {
		return github.Pull{}, p.close(ctx, pull, b)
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
	b, err := newBranch(ctx, p.repo, p.Plan.Head, tip)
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

func (p proposal) update(ctx context.Context, pull github.Pull, b branch) (github.Pull, error) {
	files, err := p.w.FilesToCommit(ctx, p.Writing)
	if err != nil {
		return pull, err
	}
	author, err := p.author(ctx)
	if err != nil {
		return pull, err
	}
	opening := p.titleOpening(ctx)
	fresh, err := b.commit(ctx, opening+p.Plan.Version.Name, files, author)
	if err != nil {
		return pull, err
	}
	tip, stuck, err := b.with(ctx, fresh, author)
	if err != nil {
		return pull, err
	}
	d, err := p.describe(ctx, pull, b, tip, stuck)
	if err != nil {
		return pull, err
	}
	wanted := pull
	if wanted.Body, err = d.into(pull); err != nil {
		return pull, err
	}
	// A title that a person has reworded stands while its version does.
	if !slices.Contains(strings.Fields(pull.Title), d.tag.Name) {
		wanted.Title = opening + d.tag.Name
	}
	if err := p.move(ctx, b, tip); err != nil {
		return pull, err
	}
	outcome := "was updated"
	switch {
	case pull.Number == 0:
		wanted, err = p.client.CreatePull(ctx, p.branch, p.base, wanted.Title, wanted.Body)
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
		return pull, fmt.Errorf("writing the release pull request: %w", err)
	}
	p.step.Say(fmt.Sprintf("The pull request for %s %s: %s", d.tag.Name, outcome, wanted.URL))
	return wanted, nil
}

// describe words the branch as it is at tip, with what people have made of it. stuck says why that lacks relbot's newest edits, if it does.
func (p proposal) describe(ctx context.Context, pull github.Pull, b branch, tip, stuck string) (d description, err error) {
	d = description{record: record{base: b.head}, content: Content{Report: reportOf(p.Plan)}}
	if d.tag, d.content.Notes, err = p.releaseAt(ctx, tip, p.Plan.Version); err != nil {
		return d, err
	}
	var faults []string
	if !d.tag.Exists() {
		d.tag, faults = p.Plan.Version, []string{p.changelog + " has no section of a new release on this branch, so merging it releases nothing."}
	} else if faults, err = p.w.StaleVersionFiles(ctx, tip, d.tag); err != nil {
		return d, err
	}
	p.step.Warn(faults...)
	d.warnings = slices.Concat(faults, p.w.Warnings, p.Writing.Remarks)
	d.lead = fmt.Sprintf("Merge this to release %s. relbot keeps it current with %s, and keeps any commit that you add.", text.Code(d.tag.Name), text.Code(p.base))
	if b.personal {
		d.lead += " Use a squash or a merge commit, since its commits may not rebase."
	}
	if stuck == "" {
		return d, nil
	}
	d.base = cmp.Or(b.preparedFrom(), recordIn(pull.Body).base)
	// With nothing new on the base, such a branch lacks nothing.
	if !p.repo.Reaches(ctx, tip, b.head) {
		const advice = " Merge the base into it and run %s there, or delete the branch to start again."
		behind := "The release's branch was not brought up to date, since " + stuck + "."
		p.step.Warn(behind + fmt.Sprintf(advice, `"relbot prepare"`))
		d.lead = "> **This pull request is behind.** " + text.Prose(behind) + fmt.Sprintf(advice, "`relbot prepare`")
	}
	return d, nil
}

// hold tells an open pull request's readers that the gate would refuse its release.
func (p proposal) hold(ctx context.Context, pull github.Pull) error {
	if pull.Number == 0 {
		return nil
	}
	body := onHold(pull, p.base, p.Plan)
	if github.SameText(pull.Body, body) {
		return nil
	}
	pull.Body = body
	p.step.Say("The release pull request is put on hold: " + pull.URL)
	return github.Needing("pull-requests: write", p.client.EditPull(ctx, pull))
}

// close ends a pull request that has nothing to release. Its branch goes too, unless a person's commit would go with that.
func (p proposal) close(ctx context.Context, pull github.Pull, b branch) error {
	if pull.Number != 0 {
		pull.Body, pull.Closed = withText(pull, 0, func(int) string { return "This was closed, since nothing is left for it to release.\n" }), true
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

// titleOpening comes before the tag. It makes a Conventional Commit where most of the latest commits are, since those repositories often check titles.
func (p proposal) titleOpening(ctx context.Context) string {
	subjects, _ := p.repo.Subjects(ctx, p.Plan.Head, 20) // Without any, the plain title serves.
	typed := slices.DeleteFunc(slices.Clone(subjects), func(subject string) bool {
		_, ok := p.w.Reader.Conventional(subject, "")
		return !ok
	})
	if 2*len(typed) > len(subjects) {
		return "chore: release "
	}
	return "Release "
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
