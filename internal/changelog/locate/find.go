package locate

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// UsualName is where a changelog is unless the repository shows otherwise.
const UsualName = "CHANGELOG.md"

// Repository is where notes are looked for.
type Repository struct {
	Files tree.Files
	// Entries lists all of those files.
	Entries []git.Entry
	// Clone has the tags and the history. Where it lacks them, as a shallow one does, the files alone decide.
	Clone git.Repo
}

// paths lists the files in a folder that may have to do with release notes.
func (r Repository) paths(folder string) []string {
	all := lists.Map(r.Entries, func(entry git.Entry) string { return entry.Path })
	return lists.Filter(all, func(file string) bool { return tree.Within(folder, file) && mayNameNotes(file) })
}

// Found is a repository's changelog, or that of one project in it. Paths start at the repository's root.
type Found struct {
	// Changelog is at the usual place if none was found.
	Changelog Changelog
	// Unwritable, unless empty, is a file of notes in a form that is not written, such as YAML. It is set only if there
	// is no other changelog, so that to start one would split the notes.
	Unwritable string
}

// FindChangelog looks for the changelog of the project in a folder, which is "." for a whole repository. It looks in
// the folder itself and in its documentation. A changelog anywhere else is that of a component, such as a chart. If it
// finds none in Markdown, it returns CHANGELOG.md in the folder, and names any notes in another form as Unwritable.
func (r Repository) FindChangelog(ctx context.Context, folder string) Found {
	usual := Changelog(path.Join(folder, UsualName))
	paths := r.paths(folder)
	candidates := slices.Concat(singleFiles(folder, paths), seriesIn(folder, paths))
	if len(candidates) == 0 {
		return Found{Changelog: usual, Unwritable: nestedNotes(folder, paths)}
	}
	if len(candidates) == 1 && candidates[0].Changelog == usual {
		return Found{Changelog: usual}
	}

	// A file under another name has to be about the project's own releases, and not those of its website, say.
	tagged := r.taggedVersions(ctx)
	candidates = lists.Filter(r.withContents(ctx, candidates), func(c candidate) bool {
		return c.Changelog == usual || (c.mayTellOf(tagged) && !r.isOfAPackage(ctx, c, folder))
	})
	// A file or a folder that is only named "releases" counts only if there is nothing better.
	if certain := lists.Reject(candidates, candidate.isDoubtful); len(certain) > 0 {
		candidates = certain
	}

	if writable := lists.Filter(candidates, candidate.isMarkdown); len(writable) > 0 {
		return Found{Changelog: choose(writable, usual, tagged).Changelog}
	}
	if len(candidates) > 0 {
		return Found{Changelog: usual, Unwritable: choose(candidates, usual, tagged).newestFile()}
	}
	return Found{Changelog: usual}
}

// versionSet has versions under their numbers, such as "1.4.2", and under their lines, such as "1.4" and "1".
type versionSet map[string]bool

// taggedVersions returns the set of the versions that the clone has a tag for, with any prefix, for checking that a
// changelog is about these releases. The tag v1.4.2 adds "1.4.2", "1.4" and "1", since a changelog's file may be named
// after any of them.
func (r Repository) taggedVersions(ctx context.Context) versionSet {
	tags, _ := r.Clone.Tags(ctx) // There may be no clone.
	tagged := versionSet{}
	for _, gitTag := range tags {
		if tag, isVersion := versioning.ParseTag(gitTag.Name); isVersion {
			tagged[tag.Version.String()] = true
			tagged[versioning.LineName(tag.Version)] = true
			tagged[strconv.FormatUint(tag.Version.Major(), 10)] = true
		}
	}
	return tagged
}

// has reports whether a version is among the tagged ones. A version may be written short, as "1.4" is in the name
// CHANGELOG-1.4.md. It is then found under that spelling, since a tag such as v1.4.2 puts "1.4" into the set too.
func (s versionSet) has(version *semver.Version) bool {
	return s[version.String()] || s[version.Original()]
}

// candidate is a file or a series that may be the changelog.
type candidate struct {
	Changelog
	// versions are those that it holds, as its headings or the names of its files tell.
	versions []*semver.Version
	// isInUse says that a single file has entries, or a section for unreleased ones.
	isInUse bool
}

// newest returns the highest version that a possible changelog has notes for, or 0.0.0 if it has none.
func (c candidate) newest() *semver.Version {
	zero := semver.New(0, 0, 0, "", "")
	versions := append([]*semver.Version{zero}, c.versions...)
	return slices.MaxFunc(versions, (*semver.Version).Compare)
}

// newestFile is the path of the candidate's file that holds its highest version.
func (c candidate) newestFile() string { return c.FileFor(c.newest()) }

// isMarkdown reports whether the candidate is of the only format that changelogs are read and written in.
func (c candidate) isMarkdown() bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(string(c.Changelog))))
}

// isDoubtful reports whether the candidate is only a file or a folder named "releases". That holds release notes in some
// repositories, and schedules or announcements in others.
func (c candidate) isDoubtful() bool {
	name := plainName(path.Base(c.Root()))
	return strings.TrimSuffix(name, path.Ext(name)) == "releases" && !saysChangelog(c.Changelog)
}

// mayTellOf reports whether a possible changelog may be about the repository's tagged releases, and not about those of
// a theme or an API. One of its three newest versions has to be tagged, since the very newest may be still to come.
// With no tags or no versions to compare, it gets the benefit of the doubt.
func (c candidate) mayTellOf(tagged versionSet) bool {
	const newestCount = 3

	if len(tagged) == 0 || len(c.versions) == 0 {
		return true
	}
	ascending := slices.SortedFunc(slices.Values(c.versions), (*semver.Version).Compare)
	newest := ascending[max(0, len(ascending)-newestCount):]
	return slices.ContainsFunc(newest, tagged.has)
}

// isOfAPackage reports whether a possible changelog belongs to a separate npm package, such as the project's website,
// and so is not the project's. That is so if a package.json lies beside it, in another folder than the project's own.
func (r Repository) isOfAPackage(ctx context.Context, c candidate, project string) bool {
	folder := path.Dir(string(c.Changelog))
	return folder != project && r.Files.Has(ctx, path.Join(folder, "package.json"))
}

// choose picks, among several possible changelogs, the one that is still maintained: the one with the newest release.
// CHANGELOG.md at the usual place is favoured, unless it has neither releases nor entries. It loses only if it has
// fallen behind: it has releases, and the best other one has at least two newer ones that are tagged.
func choose(candidates []candidate, usual Changelog, tagged versionSet) candidate {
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
	if at < 0 {
		return best
	}
	own := candidates[at]
	if len(own.versions) == 0 && !own.isInUse {
		return best
	}

	isAhead := func(version *semver.Version) bool { return version.GreaterThan(own.newest()) && tagged.has(version) }
	const missedReleasesToGiveUp = 2 // One may just have been forgotten.
	if len(own.versions) > 0 && lists.Count(best.versions, isAhead) >= missedReleasesToGiveUp {
		return best
	}
	return own
}

// withContents reads the files that are named like a changelog, and drops those whose content shows that they are none:
// an index of links, or a page named "releases" that lists no changes. A series with a clear name is kept unread.
//
// A single file gets its versions here, from its headings, while a series has them already, from its files' names. A
// candidate with no version is kept only if it is Markdown with "changelog" in its name, since "release-notes.md" may
// as well tell how to write notes.
func (r Repository) withContents(ctx context.Context, candidates []candidate) []candidate {
	var kept []candidate
	for _, c := range candidates {
		if c.IsSeries() && !c.isDoubtful() {
			kept = append(kept, c)
			continue
		}
		raw, err := r.Files.ReadFile(ctx, c.newestFile())
		// What cannot be read, such as a link to nowhere, is not what the repository keeps its notes in.
		if err != nil || IsIndex(raw) || (c.isDoubtful() && !listsChanges(raw)) {
			continue
		}

		if !c.IsSeries() {
			c.versions = versionsInHeadings(raw)
			c.isInUse = hasEntriesOrUnreleased(raw)
		}
		if len(c.versions) > 0 || (saysChangelog(c.Changelog) && c.isMarkdown()) {
			kept = append(kept, c)
		}
	}
	return kept
}
