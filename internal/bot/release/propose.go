package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/bot/actions"
	"github.com/schemarelease/schemarelease/internal/changelog/workspace"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
)

// proposal is one run's work on a release pull request.
type proposal struct {
	target
	workspace.Preparation
	workspace *workspace.Workspace
	remote    git.Remote
	step      actions.Step
}

// Proposed is the release pull request that is open, and the zero value if none is.
type Proposed struct{ URL, Tag string }

var errPushedMeanwhile = errors.New("someone has pushed to it meanwhile")

// Propose opens, updates or closes the release pull request of the current branch and project, so that it has the edits
// of a prepared release. The working tree and the clone's branches stay as they are.
func Propose(
	ctx context.Context, w *workspace.Workspace, prepared workspace.Preparation, client *github.Client, step actions.Step,
) (Proposed, error) {
	where, err := targetOf(ctx, w, client)
	if err != nil {
		return Proposed{}, err
	}
	remote := git.Remote{
		Repo:   where.repo,
		Name:   where.repo.RemoteFor(ctx, client.Repository()),
		Site:   client.Site(),
		Header: client.GitHeader(),
	}
	if remote.Name == "" {
		return Proposed{}, errors.New("the clone has no remote to push the release's branch to")
	}
	p := proposal{target: where, Preparation: prepared, workspace: w, remote: remote, step: step}

	// A person may push between the look at the branch and the push to it.
	const maxAttempts = 3
	var pull github.Pull
	for range maxAttempts {
		pull, err = p.attempt(ctx)
		if !errors.Is(err, errPushedMeanwhile) {
			break
		}
	}
	return Proposed{URL: pull.URL, Tag: recordIn(pull.Body).tag.Name}, err
}

// attempt makes one try at bringing the release pull request in line with the prepared release. If the gate refuses the
// release, it marks the pull request as not to be merged. If there is nothing to release, it closes it. Otherwise it
// opens or updates it. It changes nothing if the clone is behind the server, and returns the pull request that is open
// afterwards, if any.
func (p proposal) attempt(ctx context.Context) (github.Pull, error) {
	server, err := p.readServerRefs(ctx)
	if err != nil {
		return github.Pull{}, err
	}
	pull, _, err := p.client.OpenPullFrom(ctx, p.branch, p.base)
	if err != nil {
		return pull, fmt.Errorf("looking for the release pull request: %w", github.Needing("pull-requests: write", err))
	}

	if server.baseTip != p.Plan.Head {
		if server.baseTip != "" && p.step.InWorkflow() {
			p.step.Say(p.base + " has moved on since this run began, so its release pull request is left to the newer run.")
			return pull, nil
		}
		return pull, fmt.Errorf("HEAD is not the tip of %s on %s; push or pull first", p.base, p.remote.Name)
	}
	// The server has tagged a version that the clone takes for unreleased. Its changelog section must not be edited.
	if server.hasReleaseTag && p.hasEdits() {
		return pull, fmt.Errorf(`%s has a release's tag that the clone lacks; run "git fetch --tags %[1]s"`, p.remote.Name)
	}
	if p.Refused() {
		return pull, p.putOnHold(ctx, pull)
	}

	b, err := p.readBranch(ctx, server.branchTip, pull)
	if err != nil {
		return pull, err
	}
	if !p.hasEdits() {
		return github.Pull{}, p.close(ctx, pull, b)
	}
	return p.update(ctx, pull, b)
}

// serverRefs is what the server has of the refs that a release pull request depends on.
type serverRefs struct {
	// baseTip and branchTip are the commits of the branch that is released, and of the pull request's.
	// Each is empty if there is no such branch.
	baseTip, branchTip string
	// hasReleaseTag says that the prepared version is tagged, or the one whose section it would take over.
	hasReleaseTag bool
}

// readServerRefs asks the remote, in one call, where the base branch and the release pull request's branch are, and
// whether the release's version is tagged there already.
func (p proposal) readServerRefs(ctx context.Context) (serverRefs, error) {
	baseRef := "refs/heads/" + p.base
	branchRef := "refs/heads/" + p.branch
	tagRef := "refs/tags/" + p.Plan.Version.Name
	// Supersedes is a version that was prepared earlier and seems untagged, whose changelog section this release takes over.
	supersededRef := "refs/tags/" + cmp.Or(p.Notes.Supersedes, p.Plan.Version).Name

	refs, err := p.remote.Refs(ctx, tagRef, supersededRef, baseRef, branchRef)
	return serverRefs{
		baseTip:       refs[baseRef],
		branchTip:     refs[branchRef],
		hasReleaseTag: refs[tagRef] != "" || refs[supersededRef] != "",
	}, err
}

// hasEdits reports whether the prepared release changes any file.
func (p proposal) hasEdits() bool { return p.Writing != nil && !p.Writing.IsEmpty() }

// readBranch fetches the release pull request's branch, whose newest commit is tip, and finds out whether people have
// added commits that relbot must keep. tip is "" if there is no such branch, and open is the zero Pull if no pull
// request is open. Commits that are left over from an earlier, merged release pull request need no keeping.
func (p proposal) readBranch(ctx context.Context, tip string, open github.Pull) (branch, error) {
	if tip != "" && !p.repo.Has(ctx, tip) {
		if err := p.remote.Fetch(ctx, p.branch); err != nil {
			return branch{}, err
		}
	}
	b, err := inspectBranch(ctx, p.repo, p.Plan.Head, tip)
	if err != nil || !b.hasHumanCommits || open.Number != 0 {
		return b, err
	}

	// After a squash merge, the branch's commits are not ancestors of the base, and so look unmerged. They were merged
	// if the branch has not moved since the last merged pull request.
	merged, found, err := p.client.LastMerged(ctx, p.branch, p.base)
	if !found {
		return b, err
	}
	// Gitea's API gives the branch's present tip as a closed pull request's head, so git is asked.
	mergedRef := fmt.Sprintf("refs/pull/%d/head", merged.Number)
	refs, err := p.remote.Refs(ctx, mergedRef)
	b.hasHumanCommits = refs[mergedRef] != tip
	return b, err
}

// pushBranch moves the release pull request's branch on the server to a commit, or deletes it if that is "".
// The error wraps errPushedMeanwhile if someone has moved the branch since it was read.
func (p proposal) pushBranch(ctx context.Context, b branch, commit string) error {
	if commit == b.tip {
		return nil
	}
	err := p.remote.Move(ctx, p.branch, b.tip, commit)
	if err == nil {
		return nil
	}

	ref := "refs/heads/" + p.branch
	if refs, lookupErr := p.remote.Refs(ctx, ref); lookupErr == nil && refs[ref] != b.tip {
		return fmt.Errorf("pushing %s: %w", p.branch, errPushedMeanwhile)
	}
	return fmt.Errorf(`pushing %s: %w; the token needs "contents: write", and no rule may protect that branch`, p.branch, err)
}

// update commits the release's edits, pushes them to the pull request's branch, and then opens the pull request or
// brings its title and description up to date. pull is the zero Pull if none is open. It returns the open one.
func (p proposal) update(ctx context.Context, pull github.Pull, b branch) (github.Pull, error) {
	titlePrefix := p.titlePrefix(ctx)
	next, err := p.commitEdits(ctx, b, titlePrefix+p.Plan.Version.Name)
	if err != nil {
		return pull, err
	}
	described, err := p.describe(ctx, pull, b, next)
	if err != nil {
		return pull, err
	}
	tag := described.tag.Name

	wanted := pull
	wanted.Body, err = described.insertInto(pull)
	if err != nil {
		return pull, err
	}
	// A title that a person has reworded stays for as long as it names the right version.
	if !slices.Contains(strings.Fields(pull.Title), tag) {
		wanted.Title = titlePrefix + tag
	}

	if err := p.pushBranch(ctx, b, next.tip); err != nil {
		return pull, err
	}
	outcome := "was updated"
	switch {
	case pull.Number == 0:
		wanted, err = p.client.CreatePull(ctx, p.branch, p.base, wanted.Title, wanted.Body)
		outcome = "was opened"
	case wanted.Title != pull.Title || !github.SameText(pull.Body, wanted.Body):
		err = p.client.EditPull(ctx, wanted)
	case next.tip == b.tip && next.whyBehind != "": // The new edits could not be combined with people's commits.
		outcome = "was left as it is"
	case next.tip == b.tip:
		outcome = "is up to date"
	}
	if github.IsRefused(err) {
		err = fmt.Errorf("%w, and the repository's settings have to let GitHub Actions create pull requests",
			github.Needing("pull-requests: write", err))
	}
	if err != nil {
		return pull, fmt.Errorf("writing the release pull request: %w", err)
	}

	p.step.Say(fmt.Sprintf("The pull request for %s %s: %s", tag, outcome, wanted.URL))
	return wanted, nil
}

// commitEdits makes a commit of the release's edits in the clone, joins it with what people have added to the pull
// request's branch, and returns where that branch should point. It pushes nothing.
func (p proposal) commitEdits(ctx context.Context, b branch, subject string) (branchUpdate, error) {
	files, err := p.workspace.FilesToCommit(ctx, p.Writing)
	if err != nil {
		return branchUpdate{}, err
	}
	by, err := p.authorship(ctx)
	if err != nil {
		return branchUpdate{}, err
	}
	newCommit, err := b.writeReleaseCommit(ctx, subject, files, by)
	if err != nil {
		return branchUpdate{}, err
	}
	return b.updateWith(ctx, newCommit, by)
}

// describe builds the description of the release pull request. The version and the notes are read from the changelog at
// next.tip, the commit that the branch is about to point to, so that they include people's edits. It logs and lists
// problems, such as a version file with another version. If next.whyBehind says that relbot's newest edits could not be
// applied to the branch, the description opens with a warning.
func (p proposal) describe(ctx context.Context, pull github.Pull, b branch, next branchUpdate) (description, error) {
	tag, notes, err := p.releaseAt(ctx, next.tip, p.Plan.Version)
	if err != nil {
		return description{}, err
	}

	var faults []string
	if tag.Exists() {
		faults, err = p.workspace.StaleVersionFiles(ctx, next.tip, tag)
		if err != nil {
			return description{}, err
		}
	} else {
		tag = p.Plan.Version
		faults = []string{string(p.changelog) + " has no section of a new release on this branch, so merging it releases nothing."}
	}
	p.step.Warn(faults...)

	d := description{
		record: record{tag: tag, base: b.baseTip},
		lead: fmt.Sprintf("Merge this to release %s. relbot keeps it current with %s, and keeps any commit that you add.",
			text.Code(tag.Name), text.Code(p.base)),
		warnings: slices.Concat(faults, p.workspace.Warnings, p.Writing.Remarks),
		content:  Content{Notes: notes, Report: schemaReportOf(p.Plan)},
	}
	if b.hasHumanCommits {
		d.lead += " Use a squash or a merge commit, since its commits may not rebase."
	}

	if next.whyBehind != "" {
		// The notes still only cover the commit that they were last prepared for.
		d.base = cmp.Or(b.preparedFrom(), recordIn(pull.Body).base)
		// No warning is needed if the branch already contains the tip of the base branch.
		if !p.repo.Reaches(ctx, next.tip, b.baseTip) {
			d.lead = p.warnOfBeingBehind(next.whyBehind)
		}
	}
	return d, nil
}

// warnOfBeingBehind logs a warning that relbot could not update the release pull request's branch, with the reason why
// and advice on how to fix that. It returns the same warning in Markdown, for the top of the pull request's
// description.
func (p proposal) warnOfBeingBehind(why string) string {
	const advice = " Merge the base into it and run %s there, or delete the branch to start again."
	behind := "The release's branch was not brought up to date, since " + why + "."

	p.step.Warn(behind + fmt.Sprintf(advice, `"relbot prepare"`))
	return "> **This pull request is behind.** " + text.Markdown(behind) + fmt.Sprintf(advice, "`relbot prepare`")
}

// putOnHold rewrites the release pull request's description, if one is open, to say that the gate refuses its release.
func (p proposal) putOnHold(ctx context.Context, pull github.Pull) error {
	if pull.Number == 0 {
		return nil
	}
	body := bodyOnHold(pull, p.base, p.Plan)
	if github.SameText(pull.Body, body) {
		return nil
	}

	pull.Body = body
	p.step.Say("The release pull request is put on hold: " + pull.URL)
	return github.Needing("pull-requests: write", p.client.EditPull(ctx, pull))
}

// close closes the release pull request, if one is open, because nothing is left to release. It deletes the branch too,
// unless a person's commit would be lost with it.
func (p proposal) close(ctx context.Context, pull github.Pull, b branch) error {
	if pull.Number != 0 {
		notice := func(int) string { return "This was closed, since nothing is left for it to release.\n" }
		pull.Body = bodyWithNotice(pull, 0, notice)
		pull.Closed = true
		if err := p.client.EditPull(ctx, pull); err != nil {
			return fmt.Errorf("closing the release pull request: %w", github.Needing("pull-requests: write", err))
		}
		p.step.Say("The release pull request was closed: " + pull.URL)
	}

	if b.hasHumanCommits {
		p.step.Say("The branch " + p.branch + " has a person's commits, so it is kept for the next release.")
		return nil
	}
	return p.pushBranch(ctx, b, "")
}

// titlePrefix returns the words before the tag in the release pull request's title and commit subject. They are "chore:
// release " if most recent commits are Conventional Commits, since such repositories often check titles, and otherwise
// "Release ".
func (p proposal) titlePrefix(ctx context.Context) string {
	const latestCommits = 20
	subjects, _ := p.repo.Subjects(ctx, p.Plan.Head, latestCommits) // Without any, the plain title serves.

	conventional := lists.Count(subjects, func(subject string) bool {
		_, ok := p.workspace.Reader.Conventional(subject, "")
		return ok
	})
	if 2*conventional > len(subjects) {
		return "chore: release "
	}
	return "Release "
}

// authorship works out in whose name relbot commits, and whether it signs. Where git is set up with a committer, that
// one is kept even if the author is another, because the server looks for the signing key in the committer's account.
func (p proposal) authorship(ctx context.Context) (git.Authorship, error) {
	author, err := p.commitAuthor(ctx)
	if err != nil {
		return git.Authorship{}, err
	}
	signed, err := p.repo.SignsCommits(ctx)
	if err != nil {
		return git.Authorship{}, err
	}

	committer, hasCommitter := p.repo.Committer(ctx)
	if !hasCommitter {
		committer = author
	}
	if signed && !hasCommitter {
		p.step.Warn("git is set up to sign but has no committer, so the server will look for the key in the account of " +
			committer.Email + ". Set user.name and user.email to those of the key's owner.")
	}
	return git.Authorship{Author: author, Committer: committer, Signed: signed}, nil
}

// commitAuthor returns the author of relbot's commits: the user that git is set up with, or else the token's owner.
func (p proposal) commitAuthor(ctx context.Context) (git.Person, error) {
	if user, ok := p.repo.Author(ctx); ok {
		return user, nil
	}
	login, err := p.client.Login(ctx)
	site, _ := url.Parse(p.client.Site()) // It was made of a URL.
	return git.Person{Name: login, Email: login + "@users.noreply." + site.Hostname()}, err
}
