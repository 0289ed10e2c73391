package github

import (
	"context"
	"strconv"

	gh "github.com/google/go-github/v66/github"

	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// MaxReleaseBytes is within the limit of 125,000 characters on a release's notes.
const MaxReleaseBytes = 125_000

// Release is a release, or a draft of one.
type Release struct {
	ID                   int64
	Tag, Name, Body, URL string
	Draft, Prerelease    bool
}

// newRelease converts a release from the API's form. nil gives the zero Release.
func newRelease(release *gh.RepositoryRelease) Release {
	return Release{
		ID:         release.GetID(),
		Tag:        release.GetTagName(),
		Name:       release.GetName(),
		Body:       release.GetBody(),
		URL:        release.GetHTMLURL(),
		Draft:      release.GetDraft(),
		Prerelease: release.GetPrerelease(),
	}
}

// toRequest converts a release to the API's form. It always says whether to mark
// the release as "Latest", since GitHub would otherwise do so even for a backport.
func (r Release) toRequest(latest bool) *gh.RepositoryRelease {
	return &gh.RepositoryRelease{
		TagName:    &r.Tag,
		Name:       &r.Name,
		Body:       &r.Body,
		Draft:      &r.Draft,
		Prerelease: &r.Prerelease,
		MakeLatest: gh.String(strconv.FormatBool(latest)),
	}
}

// Releases lists every release, newest first. Unlike a look-up by tag, it finds drafts.
func (c *Client) Releases(ctx context.Context) ([]Release, error) {
	releases, err := AllPages(func(page gh.ListOptions) ([]*gh.RepositoryRelease, *gh.Response, error) {
		return c.API.Repositories.ListReleases(ctx, c.Owner, c.Name, &page)
	})
	return lists.Map(releases, newRelease), err
}

// CreateRelease creates a GitHub release, and marks it as "Latest" if latest is set. A failed request may have been
// stored all the same, so it looks for the release before it tries again.
//
// If the tag does not exist on GitHub yet, target is the commit that GitHub should tag. Otherwise target has to be
// empty, because GitHub refuses a workflow's token that names a commit whose workflow files differ from the default
// branch's.
func (c *Client) CreateRelease(ctx context.Context, release Release, target string, latest bool) (Release, error) {
	request := release.toRequest(latest)
	if target != "" {
		request.TargetCommitish = &target
	}

	var created Release
	send := func(ctx context.Context) error {
		answer, _, err := c.API.Repositories.CreateRelease(ctx, c.Owner, c.Name, request)
		created = newRelease(answer)
		if err == nil && created.ID == 0 {
			return notGitHubError("no release")
		}
		return err
	}
	wasStored := func() (bool, error) {
		releases, err := c.Releases(ctx)
		for _, stored := range releases {
			if stored.Tag == release.Tag {
				created = stored
				return true, nil
			}
		}
		return false, err
	}
	err := c.writeOnce(ctx, send, wasStored)
	return created, err
}

// EditRelease overwrites the release on GitHub that has the given one's ID. latest marks it as "Latest".
func (c *Client) EditRelease(ctx context.Context, release Release, latest bool) (Release, error) {
	answer, _, err := c.API.Repositories.EditRelease(ctx, c.Owner, c.Name, release.ID, release.toRequest(latest))
	return newRelease(answer), err
}
