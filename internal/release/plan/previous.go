package plan

import (
	"cmp"
	"context"

	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Releases reads the release tags that a command is about. Those have the prefix of named, a version that the user gave
// such as sdk/v4.1.0, or else the config's release.tagPrefix. Without either, the prefix may be guessed from the tags,
// but not in a repository with several projects, where the guess could be another project's.
func Releases(
	ctx context.Context, history versioning.History, options Options, named versioning.Tag,
) (*versioning.Releases, error) {
	prefix := cmp.Or(named.Prefix, options.Config.Release.TagPrefix)
	mayGuessPrefix := options.Config.Project == nil
	return history.Releases(ctx, prefix, mayGuessPrefix)
}

// tagTrust says what to conclude when the head has a version's tag, and no earlier release is found.
type tagTrust int

const (
	// trustTags concludes that the head is the first release.
	trustTags tagTrust = iota
	// doubtTags allows that the clone has fetched only that tag. The gate must, or it would pass any change there.
	doubtTags
)

// headVersion is the version that the ref to be released names, or the zero Tag. Most refs name none.
func (r Request) headVersion() versioning.Tag {
	version, _ := versioning.ParseVersion(r.Head)
	return version
}

// releases reads the tags that the request is about. The prefix of its version, or of its head, can choose them.
func (r Request) releases(ctx context.Context) (*versioning.Releases, error) {
	return Releases(ctx, r.History, r.Options, cmp.Or(r.Version, r.headVersion()))
}

// queryFor builds the query that finds the release before a commit. name is what messages call that commit. FirstRelease
// makes it no error to find none, which is also right with --from, where the comparison does not start at a release.
func (p *Plan) queryFor(commit, name string) versioning.Query {
	return versioning.Query{
		Head:         commit,
		HeadName:     name,
		Version:      p.request.Version,
		Branch:       p.branch,
		FirstRelease: p.request.FirstRelease || p.request.From != "",
	}
}

// findPreviousOfHead finds the baseline for the commit to be released. If that commit already has the tag of the
// release in question, the tag becomes the plan's version, and the baseline is the release before it. If there is
// then no earlier tag, trustTags takes this for the first release, while doubtTags allows that the clone may have
// fetched only the one tag.
func (p *Plan) findPreviousOfHead(ctx context.Context, trust tagTrust) error {
	releases, err := p.request.releases(ctx)
	if err != nil {
		return err
	}
	headRelease := p.releaseAtHead(releases)
	isTagged, err := p.isReleaseInQuestion(ctx, headRelease)
	if err != nil {
		return err
	}

	query := p.queryFor(p.Head, p.request.headName())
	if isTagged {
		query.Version = headRelease.Tag
		query.FirstRelease = query.FirstRelease || trust == trustTags
		p.gate.Version = headRelease.Tag
		p.startReason = query.HeadName + " is tagged " + headRelease.Name + "; "
	}
	return p.findPrevious(ctx, releases, query)
}

// findPreviousOfBase finds the last release of the branch that the changes are to be merged into.
// A tag on that branch's tip counts as the last release, since the changes come after it.
func (p *Plan) findPreviousOfBase(ctx context.Context, query versioning.Query) error {
	releases, err := p.request.releases(ctx)
	if err != nil {
		return err
	}
	return p.findPrevious(ctx, releases, query)
}

// findPrevious finds the baseline that a query asks for, and stores it in the plan. It also records why that
// release was chosen, whether the head already has the version's tag, and whether the config's planned release
// applies to this branch.
func (p *Plan) findPrevious(ctx context.Context, releases *versioning.Releases, query versioning.Query) (err error) {
	p.Previous, err = releases.Before(ctx, query)
	if err != nil {
		return err
	}
	p.startReason += p.Previous.Reason
	p.Tagged = query.Version.Exists() && releases.Find(query.Version).Commit == p.Head

	// The planned release applies only to a trunk. If no trunk contains the baseline's commit,
	// this branch maintains an older line, even if it is not named like a release branch.
	descendsFromPrevious := p.Previous.Commit != "" && p.Previous.TaggedOn == versioning.HeadsHistory
	if p.request.Config.Release.Next != "" && descendsFromPrevious {
		p.gate.OffTrunk, err = p.request.History.LeadsOffTrunk(ctx, p.Previous.Commit)
	}
	return err
}

// releaseAtHead is the release that is tagged on the head's commit, or the zero Release.
// Of several tags there, it is the one that the request names as its head, or else the highest.
func (p *Plan) releaseAtHead(releases *versioning.Releases) versioning.Release {
	if named := releases.Find(p.request.headVersion()); named.Commit == p.Head {
		return named
	}
	return releases.At(p.Head)
}

// isReleaseInQuestion reports whether a tag on the head is the release to be checked, as it is right after tagging. The
// alternative is that the tag is the baseline for a new release. That is so if the request names a version or asks about
// the upcoming one, if a release branch has just been cut from the tag, or if uncommitted edits change a schema.
func (p *Plan) isReleaseInQuestion(ctx context.Context, headRelease versioning.Release) (bool, error) {
	if !headRelease.Exists() || p.request.Version.Exists() || p.request.Upcoming {
		return false, nil
	}
	if versioning.ParseLine(p.branch) != nil {
		taggedOnTrunk, err := p.request.History.IsOnTrunk(ctx, headRelease.Commit)
		if err != nil || taggedOnTrunk {
			return false, err
		}
	}
	if !p.request.Uncommitted {
		return true, nil
	}

	changedPaths, err := p.Repo().ChangedPaths(ctx)
	if len(changedPaths) == 0 {
		return true, err
	}
	edits, err := compareTrees(ctx, p.treeOf(headRelease), p.End, p.request.Options, p.builds)
	return len(edits.Findings) == 0, err
}
