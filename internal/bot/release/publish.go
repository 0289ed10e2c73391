// Package release takes a release through GitHub: the pull request that prepares it, its tag, and its text.
package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Visibility says whether a release is to be a draft.
type Visibility int

// The visibilities. A release that is already published never becomes a draft again.
const (
	// AsItIs publishes a new release, and leaves a draft a draft.
	AsItIs Visibility = iota
	Draft
	Published
)

// Composed is the release that a tag should have.
type Composed struct {
	Tag    versioning.Tag
	Commit string
	// Pushed says that the server is known to have the tag.
	Pushed bool
	Content
	// Tags are all the repository's tags, since a higher one may have no release yet.
	Tags []git.Tag
}

// Preview is the text of a new release.
func (c Composed) Preview() string { return c.markdown(github.MaxReleaseBytes) }

// Publish makes or updates the release, and says which. It writes nothing if the release is already so.
func (c Composed) Publish(ctx context.Context, client *github.Client, visibility Visibility) (release github.Release, outcome string, err error) {
	releases, err := client.Releases(ctx)
	if err != nil {
		return github.Release{}, "", fmt.Errorf("listing the releases of %s: %w", client.Repository(), github.Needing("contents: write", err))
	}
	existing, found := releaseOf(c.Tag.Name, releases)
	wanted := existing
	wanted.Tag, wanted.Name = c.Tag.Name, cmp.Or(existing.Name, c.Tag.Name)
	wanted.Prerelease = existing.Prerelease || c.Tag.IsPrerelease()
	wanted.Draft = found && existing.Draft && visibility != Published || !found && visibility == Draft
	// The web editor saves CRLF.
	existing.Body = strings.ReplaceAll(existing.Body, "\r\n", "\n")
	var fits bool
	if wanted.Body, fits = betweenMarkers(existing.Body, github.MaxReleaseBytes, c.markdown); !fits {
		return github.Release{}, "", fmt.Errorf("the text that the release %s already has leaves no room within %d characters", c.Tag.Name, github.MaxReleaseBytes)
	}
	latest := !wanted.Draft && !wanted.Prerelease && c.isHighest(releases)
	switch {
	case wanted == existing:
		return existing, describe(existing) + " is up to date", nil
	case found:
		release, err = client.EditRelease(ctx, wanted, latest)
		outcome = " was updated"
	default:
		release, err = c.create(ctx, client, wanted, latest)
		outcome = " was created"
	}
	if err != nil {
		return github.Release{}, "", fmt.Errorf("writing the release %s: %w", c.Tag.Name, github.Needing("contents: write", err))
	}
	if outcome = describe(release) + outcome; latest {
		outcome += ", as Latest"
	}
	return release, outcome, nil
}

// create names a target only for a tag that the server lacks.
func (c Composed) create(ctx context.Context, client *github.Client, wanted github.Release, latest bool) (_ github.Release, err error) {
	if !c.Pushed {
		if c.Pushed, err = client.HasTag(ctx, c.Tag.Name); err != nil {
			return github.Release{}, err
		}
	}
	if c.Pushed {
		return client.CreateRelease(ctx, wanted, "", latest)
	}
	release, err := client.CreateRelease(ctx, wanted, c.Commit, latest)
	if github.IsRefused(err) || github.IsNotFound(err) {
		err = fmt.Errorf("%w; push the tag first if its workflows differ from the default branch's", err)
	}
	return release, err
}

func describe(release github.Release) string {
	switch {
	case release.Draft:
		return "The draft of " + release.Tag
	case release.Prerelease:
		return "The pre-release " + release.Tag
	}
	return "The release " + release.Tag
}

// releaseOf prefers the published release, since drafts may share its tag.
func releaseOf(tag string, releases []github.Release) (existing github.Release, found bool) {
	for _, release := range releases {
		if release.Tag == tag && (!found || existing.Draft && !release.Draft) {
			existing, found = release, true
		}
	}
	return existing, found
}

// isHighest reports whether no other version has a better claim to be Latest: a higher one of
// the same series, or any plain version when this one is of a part, such as sdk/v1.2.3.
func (c Composed) isHighest(releases []github.Release) bool {
	var names []string
	for _, tag := range c.Tags {
		names = append(names, tag.Name)
	}
	for _, release := range releases {
		if !release.Draft && !release.Prerelease {
			names = append(names, release.Tag)
		}
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		other, ok := versioning.ParseTag(name)
		if !ok || other.IsPrerelease() {
			return false
		}
		if other.Prefix != c.Tag.Prefix {
			return other.Prefix == ""
		}
		return other.Version.GreaterThan(c.Tag.Version)
	})
}
