// Package release takes a release through GitHub: the pull request that prepares it, its tag, and its text.
package release

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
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

// Composed is the GitHub release that a tag should have.
type Composed struct {
	Tag    versioning.Tag
	Commit string
	// Pushed says that the server is known to have the tag.
	Pushed bool
	Content
	// Tags are all the repository's tags, since a higher one may have no release yet.
	Tags []git.Tag
}

// Preview returns the text that a new release on GitHub would get.
func (c Composed) Preview() string { return c.markdown(github.MaxReleaseBytes) }

// Publish creates or updates the release on GitHub, and marks it as Latest if no version is higher. It writes nothing
// if the release is up to date. outcome tells the user which it was.
func (c Composed) Publish(
	ctx context.Context, client *github.Client, visibility Visibility,
) (release github.Release, outcome string, err error) {
	releases, err := client.Releases(ctx)
	if err != nil {
		err = github.Needing("contents: write", err)
		return github.Release{}, "", fmt.Errorf("listing the releases of %s: %w", client.Repository(), err)
	}
	existing, found := releaseWithTag(c.Tag.Name, releases)
	// The web editor saves CRLF.
	existing.Body = strings.ReplaceAll(existing.Body, "\r\n", "\n")

	wanted, err := c.applyTo(existing)
	if err != nil {
		return github.Release{}, "", err
	}
	if found {
		wanted.Draft = existing.Draft && visibility != Published
	} else {
		wanted.Draft = visibility == Draft
	}
	if wanted == existing {
		return existing, describeRelease(existing) + " is up to date", nil
	}

	isLatest := !wanted.Draft && !wanted.Prerelease && c.isHighest(releases)
	if found {
		release, err = client.EditRelease(ctx, wanted, isLatest)
		outcome = describeRelease(release) + " was updated"
	} else {
		release, err = c.create(ctx, client, wanted, isLatest)
		outcome = describeRelease(release) + " was created"
	}
	if err != nil {
		err = github.Needing("contents: write", err)
		return github.Release{}, "", fmt.Errorf("writing the release %s: %w", c.Tag.Name, err)
	}
	if isLatest {
		outcome += ", as Latest"
	}
	return release, outcome, nil
}

// applyTo returns the GitHub release as it should be: existing, with c's tag, notes and schema report. It keeps what
// people have set on it: the name, the pre-release mark, and any text outside relbot's hidden markers. existing is the
// zero Release if there is none yet.
func (c Composed) applyTo(existing github.Release) (github.Release, error) {
	body, fits := betweenMarkers(existing.Body, github.MaxReleaseBytes, c.markdown)
	if !fits {
		return github.Release{}, fmt.Errorf("the text that the release %s already has leaves no room within %d characters",
			c.Tag.Name, github.MaxReleaseBytes)
	}

	wanted := existing
	wanted.Tag = c.Tag.Name
	wanted.Name = cmp.Or(existing.Name, c.Tag.Name)
	wanted.Prerelease = existing.Prerelease || c.Tag.IsPrerelease()
	wanted.Body = body
	return wanted, nil
}

// create creates the release on GitHub. If the server lacks the tag, it also passes the commit, so that GitHub creates
// the tag there. Otherwise it leaves the commit out, because GitHub refuses a workflow's token that names a commit
// whose workflow files differ from the default branch's.
func (c Composed) create(
	ctx context.Context, client *github.Client, wanted github.Release, isLatest bool,
) (github.Release, error) {
	isPushed := c.Pushed
	if !isPushed {
		var err error
		isPushed, err = client.HasTag(ctx, c.Tag.Name)
		if err != nil {
			return github.Release{}, err
		}
	}
	if isPushed {
		return client.CreateRelease(ctx, wanted, "", isLatest)
	}

	release, err := client.CreateRelease(ctx, wanted, c.Commit, isLatest)
	if github.IsRefused(err) || github.IsNotFound(err) {
		err = fmt.Errorf("%w; push the tag first if its workflows differ from the default branch's", err)
	}
	return release, err
}

// describeRelease returns the words that open a sentence about a release, such as "The draft of v1.2.0".
func describeRelease(release github.Release) string {
	switch {
	case release.Draft:
		return "The draft of " + release.Tag
	case release.Prerelease:
		return "The pre-release " + release.Tag
	default:
		return "The release " + release.Tag
	}
}

// releaseWithTag finds the GitHub release for a tag. It prefers the published one, since drafts may share its tag.
func releaseWithTag(tag string, releases []github.Release) (release github.Release, found bool) {
	candidates := lists.Filter(releases, func(one github.Release) bool { return one.Tag == tag })
	if len(candidates) == 0 {
		return github.Release{}, false
	}
	for _, candidate := range candidates {
		if !candidate.Draft {
			return candidate, true
		}
	}
	return candidates[0], true
}

// isHighest reports whether this release should be marked as Latest on GitHub, judging by the other tags and published
// releases. It should not if there is a higher version with the same tag prefix, as for a backport. Nor should a
// release with a prefix, such as sdk/v1.2.3, if the repository also has versions without one. Pre-releases are ignored.
func (c Composed) isHighest(releases []github.Release) bool {
	names := lists.Map(c.Tags, func(tag git.Tag) string { return tag.Name })
	for _, release := range releases {
		if !release.Draft && !release.Prerelease {
			names = append(names, release.Tag)
		}
	}

	hasBetterClaim := func(name string) bool {
		other, ok := versioning.ParseTag(name)
		if !ok || other.IsPrerelease() {
			return false
		}
		if other.Prefix != c.Tag.Prefix {
			return other.Prefix == ""
		}
		return other.Version.GreaterThan(c.Tag.Version)
	}
	return !slices.ContainsFunc(names, hasBetterClaim)
}
