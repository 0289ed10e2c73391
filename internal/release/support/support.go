// Package support makes the table of a project's releases against Kubernetes' releases. For each of the project's, it
// tells two things apart: where it installs, which follows from its files, and what its repository says of itself.
package support

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/history"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// recentLines is how many lines of releases the table shows, unless a range of tags is given.
const recentLines = 6

// Request says which releases the table is to have.
type Request struct {
	Repo    git.Repo
	Options plan.Options
	// Tags, unless nil, asks for every release in a range, and not for the last patch of each recent line.
	Tags *history.Range
	// Head is the files that will be released next. Nil means the working tree.
	Head *tree.Tree
	// Upcoming is the version that Head is about to be released as, or the zero Tag.
	Upcoming versioning.Tag
	// Listed names the rows of an earlier table that this one replaces.
	Listed []string
}

// Rows returns the table of Kubernetes versions: a row for each of the project's releases that the request asks for,
// newest first. Unless it asks for a range of tags, the unreleased files get a row too if they differ from the releases
// in where they install or in what they declare. It fails if no row could be checked.
func Rows(ctx context.Context, request Request) ([]Row, error) {
	// A range such as sdk/v4.0.0..sdk/v5.0.0 asks for the tags that begin with "sdk/".
	var tagWithPrefix versioning.Tag
	if request.Tags != nil {
		tagWithPrefix = request.Tags.Prefixed()
	}
	releases, err := plan.Releases(ctx, versioning.History{Repo: request.Repo}, request.Options, tagWithPrefix)
	if err != nil {
		return nil, err
	}
	if request.Head == nil {
		request.Head = tree.Current(ctx, request.Repo)
	}
	// The table that is being updated (Listed) may have a row for a version that is prepared, and not tagged yet. That
	// is the upcoming release, and keeps its row.
	prepared, err := preparedAmong(request.Listed, releases)
	if err != nil {
		return nil, err
	}
	request.Upcoming = cmp.Or(request.Upcoming, prepared)

	reader, err := newReader(ctx, request.Repo, request.Head, request.Options)
	if err != nil {
		return nil, err
	}
	defer reader.options.Close()

	rows, err := reader.rowsOf(ctx, request, request.chosenAmong(releases.All))
	if err != nil {
		return nil, err
	}
	slices.Reverse(rows)
	return rows, requireSomeRange(rows)
}

// RowOf works out which Kubernetes versions one tree installs on, and which it declares, as a row of the table. It is
// for a single release, such as the one whose notes are being written.
func RowOf(ctx context.Context, repo git.Repo, in *tree.Tree, options plan.Options) (Row, error) {
	reader, err := newReader(ctx, repo, in, options)
	if err != nil {
		return Row{}, err
	}
	defer reader.options.Close()
	return reader.rowOf(ctx, in, in.String())
}

// preparedAmong finds the version that was prepared for release and has no tag yet, or returns the zero Tag. listed
// names the rows of the table that is being updated. That version keeps its row, so that the table is current both
// before and after it is tagged. Any other row without a tag is an error: the clone seems to lack tags, and an update
// would drop that row, or fill it from the wrong files.
func preparedAmong(listed []string, releases *versioning.Releases) (versioning.Tag, error) {
	var untagged []versioning.Tag
	for _, name := range listed {
		if tag, isVersion := versioning.ParseTag(name); isVersion && !releases.Find(tag).Exists() {
			untagged = append(untagged, tag)
		}
	}

	switch {
	case len(untagged) == 0:
		return versioning.Tag{}, nil
	case len(untagged) == 1 && couldComeNext(untagged[0], releases.All):
		return untagged[0], nil
	}
	const namesShown = 3
	names := lists.Map(untagged, func(tag versioning.Tag) string { return tag.Name })
	return versioning.Tag{}, fmt.Errorf(`the table lists %s, which this clone has no tag for; `+
		`run "git fetch --tags", or delete the row of what was never released`, text.Some(names, namesShown))
}

// couldComeNext reports whether an untagged version could be the next release. It has to be higher than every tagged
// release of its own line, as v1.5.3 is after v1.5.2, or higher than all of them if it starts a new line.
func couldComeNext(version versioning.Tag, tagged []versioning.Release) bool {
	earlier := lists.Filter(tagged, func(release versioning.Release) bool { return release.SharesLine(version) })
	if len(earlier) == 0 {
		earlier = tagged
	}
	return lists.All(earlier, func(release versioning.Release) bool { return release.Before(version) })
}

// chosenAmong returns the releases that get a row in the table, lowest first. They are those in the request's range of
// tags or, without one, the last patch of each of the newest few lines, such as v1.4.7 and v1.5.2. The upcoming release
// is treated like the tagged ones, but has no commit.
func (r Request) chosenAmong(tagged []versioning.Release) []versioning.Release {
	all := slices.Clone(tagged)
	if r.Upcoming.Exists() {
		at := lists.Count(all, func(release versioning.Release) bool { return release.Before(r.Upcoming) })
		all = slices.Insert(all, at, versioning.Release{Tag: r.Upcoming})
	}
	if r.Tags != nil {
		return lists.Filter(all, r.Tags.Holds)
	}

	var lastPatches []versioning.Release
	for _, release := range lists.Reject(all, versioning.Release.IsPrerelease) {
		// The releases are sorted, so a later patch of a line replaces the one just before it.
		last := len(lastPatches) - 1
		if last >= 0 && lastPatches[last].SharesLine(release.Tag) {
			lastPatches = lastPatches[:last]
		}
		lastPatches = append(lastPatches, release)
	}
	return lastPatches[max(len(lastPatches)-recentLines, 0):]
}

// requireSomeRange fails if no row says where its release installs, since the table would then be of no use.
func requireSomeRange(rows []Row) error {
	if len(rows) == 0 {
		return errors.New(`no release tag is in that range; if tags are missing, run "git fetch --tags"`)
	}
	if slices.ContainsFunc(rows, Row.IsKnown) {
		return nil
	}
	for _, row := range rows {
		if len(row.NotChecked) > 0 && row.NotChecked[0] != nothingShipped {
			return fmt.Errorf("no release could be checked. %s: %s", row.Name, row.NotChecked[0])
		}
	}
	return fmt.Errorf("no release has a CRD, a manifest or a Pulumi provider of Kubernetes kinds; "+
		"list them under schemas or kubernetes.manifests in %s", config.File)
}
