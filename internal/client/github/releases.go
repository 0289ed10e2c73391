package github

import (
	"context"
	"strconv"

	gh "github.com/google/go-github/v66/github"
)

// MaxReleaseBytes is within the limit of 125,000 characters on a release's notes.
const MaxReleaseBytes = 125_000

// Release is a release, or a draft of one.
type Release struct {
	ID                   int64
	Tag, Name, Body, URL string
	Draft, Prerelease    bool
}

func newRelease(r *gh.RepositoryRelease) Release {
	return Release{
		ID: r.GetID(), Tag: r.GetTagName(), Name: r.GetName(), Body: r.GetBody(), URL: r.GetHTMLURL(),
		Draft: r.GetDraft(), Prerelease: r.GetPrerelease(),
	}
}

// request always says whether the release is Latest, since GitHub's default is that it is.
func (r Release) request(latest bool) *gh.RepositoryRelease {
	return &gh.RepositoryRelease{
		TagName: &r.Tag, Name: &r.Name, Body: &r.Body, Draft: &r.Draft, Prerelease: &r.Prerelease,
		MakeLatest: gh.String(strconv.FormatBool(latest)),
	}
}

// Releases lists every release, newest first. Unlike a look-up by tag, it finds drafts.
func (c *Client) Releases(ctx context.Context) ([]Release, error) {
	all, err := AllPages(func(page gh.ListOptions) ([]*gh.RepositoryRelease, *gh.Response, error) {
		return c.API.Repositories.ListReleases(ctx, c.Owner, c.Name, &page)
	})
	var releases []Release
	for _, release := range all {
		releases = append(releases, newRelease(release))
	}
	return releases, err
}

// CreateRelease adds a release. target is the commit for a tag that GitHub lacks, and has to be empty for
// any other: a workflow's token may not name a commit whose workflows differ from the default branch's.
func (c *Client) CreateRelease(ctx context.Context, release Release, target string, latest bool) (created Release, err error) {
	request := release.request(latest)
	if target != "" {
		request.TargetCommitish = &target
	}
	err = c.writeOnce(ctx, func(ctx context.Context) error {
		answer, _, err := c.API.Repositories.CreateRelease(ctx, c.Owner, c.Name, request)
		if created = newRelease(answer); err == nil && created.ID == 0 {
			return notGitHub("no release")
		}
		return err
	}, func() (bool, error) {
		releases, err := c.Releases(ctx)
		for _, other := range releases {
			if other.Tag == release.Tag {
				created = other
				return true, nil
			}
		}
		return false, err
	})
	return created, err
}

// EditRelease changes the release that has the given one's ID.
func (c *Client) EditRelease(ctx context.Context, release Release, latest bool) (Release, error) {
	answer, _, err := c.API.Repositories.EditRelease(ctx, c.Owner, c.Name, release.ID, release.request(latest))
	return newRelease(answer), err
}
