package locate

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// UsualName is where a changelog is unless the repository shows otherwise.
const UsualName = "CHANGELOG.md"

// Found is where a repository, or one project in it, keeps its release notes. Paths start at the repository's root.
type Found struct {
	// Changelog is at the usual place if none was found.
	Changelog Changelog
	// Unwritable, unless empty, is a file of notes that is not Markdown. It is set only if there is no other changelog,
	// so that to start one would split the notes.
	Unwritable string
	// Fragments is the folder of plain fragments, or the zero value.
	Fragments Folder
	// Unread are the folders that seem to hold notes in a form that is not read.
	Unread []string
}

// Find looks for the release notes of the project in a folder, which is "." for a whole repository. It looks in the
// folder itself and in its documentation. A changelog anywhere else is that of a component, such as a chart.
// entries lists all the files.
func Find(ctx context.Context, files tree.Files, entries []git.Entry, folder string) (Found, error) {
	paths := lists.Map(entries, func(entry git.Entry) string { return entry.Path })
	paths = lists.Filter(paths, func(file string) bool { return tree.Within(folder, file) && mayNameNotes(file) })

	found := Found{Changelog: Changelog(path.Join(folder, UsualName))}
	found.Fragments, found.Unread = fragmentFolders(folder, paths)

	candidates := slices.Concat(singleFiles(folder, paths), seriesIn(folder, paths))
	isUsual := func(c candidate) bool { return c.Changelog == found.Changelog }
	if lists.All(candidates, isUsual) {
		return found, nil
	}

	candidates, err := withContents(ctx, files, candidates)
	if err != nil {
		return Found{}, err
	}
	if certain := lists.Reject(candidates, candidate.isDoubtful); len(certain) > 0 {
		candidates = certain
	}
	if best, exists := choose(lists.Filter(candidates, candidate.isMarkdown), found.Changelog); exists {
		found.Changelog = best.Changelog
	} else if other, exists := choose(candidates, found.Changelog); exists {
		found.Unwritable = other.newestFile()
	}
	return found, nil
}

// candidate is a file or a series that may be the changelog.
type candidate struct {
	Changelog
	// versions are those that it holds, as its headings or the names of its files tell.
	versions []*semver.Version
}

// newest returns the highest version that the candidate holds, or 0.0.0 if it holds none.
func (c candidate) newest() *semver.Version {
	return slices.MaxFunc(append([]*semver.Version{semver.New(0, 0, 0, "", "")}, c.versions...), (*semver.Version).Compare)
}

// newestFile is the path of the candidate's file that holds its highest version.
func (c candidate) newestFile() string { return c.FileFor(c.newest()) }

// isMarkdown reports whether the candidate is of the only format that changelogs are read and written in.
func (c candidate) isMarkdown() bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(string(c.Changelog))))
}

// isDoubtful reports whether the candidate is only in a folder named "releases". Such a folder holds release notes in
// some repositories, and schedules or announcements in others.
func (c candidate) isDoubtful() bool {
	return c.IsSeries() && plainName(path.Base(c.Root())) == "releases" && !saysChangelog(c.Changelog)
}

// choose picks the changelog that is still kept: the one with the newest release. The one at the usual place is given up
// only for another that is two releases ahead of it, since a page about the next release may be written in advance.
func choose(candidates []candidate, usual Changelog) (chosen candidate, exists bool) {
	if len(candidates) == 0 {
		return candidate{}, false
	}
	// Of copies, the original is taken to be the fullest, and then the one nearest to the root.
	best := slices.MinFunc(candidates, func(a, b candidate) int {
		return cmp.Or(
			b.newest().Compare(a.newest()),
			cmp.Compare(len(b.versions), len(a.versions)),
			lists.TrueFirst(saysChangelog(a.Changelog), saysChangelog(b.Changelog)),
			cmp.Compare(len(a.Changelog), len(b.Changelog)),
		)
	})

	at := slices.IndexFunc(candidates, func(c candidate) bool { return c.Changelog == usual })
	if at < 0 || (len(candidates[at].versions) == 0 && len(best.versions) > 0) {
		return best, true
	}
	ahead := lists.Count(best.versions, candidates[at].newest().LessThan)
	if ahead >= 2 {
		return best, true
	}
	return candidates[at], true
}

// withContents reads the candidates whose names do not tell enough, and drops those that are no changelog. A single file
// gets the versions in its headings. Without any, its name has to leave no doubt, since "release-notes.md" may as well
// tell how to write them, and it must not be an index.
func withContents(ctx context.Context, files tree.Files, candidates []candidate) ([]candidate, error) {
	var kept []candidate
	for _, c := range candidates {
		if c.IsSeries() && !c.isDoubtful() {
			kept = append(kept, c)
			continue
		}
		raw, err := files.ReadFile(ctx, c.newestFile())
		if err != nil {
			return nil, err
		}

		var isChangelog bool
		if c.IsSeries() {
			isChangelog = listsChanges(raw)
		} else {
			c.versions = versionsInHeadings(raw)
			isChangelog = len(c.versions) > 0 || (saysChangelog(c.Changelog) && c.isMarkdown() && !IsIndex(raw))
		}
		if isChangelog {
			kept = append(kept, c)
		}
	}
	return kept, nil
}
