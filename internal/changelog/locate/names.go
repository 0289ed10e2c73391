package locate

import (
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// These are the usual names, as plainName spells them.
var (
	notesFiles   = []string{"changelog", "changes", "releasenotes", "history", "news", "releases"}
	notesFolders = []string{"changelog", "changelogs", "changes", "releasenotes"}
	// seriesFolders may hold a file for each version or line.
	seriesFolders = append([]string{"releases"}, notesFolders...)
	docsFolders   = []string{"doc", "docs", "documentation", "website", "site", "content"}
	// pageFolders are where, inside the documentation, pages about the whole project are.
	pageFolders = []string{"src", "source", "en", "pages", "book", "about", "project", "reference", "releases"}
	// textExtensions are those of a changelog that is one file, and seriesExtensions those of one that is many.
	textExtensions   = []string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt", ""}
	seriesExtensions = []string{".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt", ".yaml", ".yml"}
)

var withoutSeparators = strings.NewReplacer("-", "", "_", "")

// plainName spells a name in lower case and without separators, so that "Release_Notes" is "releasenotes".
func plainName(name string) string { return withoutSeparators.Replace(strings.ToLower(name)) }

// saysChangelog reports whether the name of a file has the word "changelog" in it.
func saysChangelog(c Changelog) bool {
	return strings.Contains(plainName(path.Base(string(c))), "changelog")
}

// foldersBetween lists the folders between a project's own and a file, in lower case and without separators, for
// comparing them with the usual names. "Docs/release-notes/1.0.md" gives "docs" and "releasenotes".
func foldersBetween(project, file string) []string {
	names := strings.Split(plainName(strings.TrimPrefix(file, project+"/")), "/")
	return names[:len(names)-1]
}

// isAtTopOrInDocs reports whether a file lies where a project's own changelog may: in the project's folder, or among
// the main pages of its documentation, such as docs/src. folders lead from the project's folder to the file. A
// changelog that lies elsewhere is that of a theme, say, or of an API.
func isAtTopOrInDocs(folders []string) bool {
	if len(folders) == 0 {
		return true
	}
	holdsPages := func(name string) bool {
		return slices.Contains(docsFolders, name) || slices.Contains(pageFolders, name)
	}
	return slices.Contains(docsFolders, folders[0]) && lists.All(folders, holdsPages)
}

// mayNameNotes reports whether a path has a word such as "change" or "release" in it, as the paths of changelogs and
// fragments do. This quick test spares most of a repository's paths a closer look.
func mayNameNotes(file string) bool {
	lower := strings.ToLower(file)
	return slices.ContainsFunc([]string{"change", "release", "history", "news", "chloggen"}, func(word string) bool {
		return strings.Contains(lower, word)
	})
}

// singleFiles lists the files of a project that are named like a changelog.
func singleFiles(project string, paths []string) []candidate {
	var candidates []candidate
	for _, file := range paths {
		extension := path.Ext(file)
		isNamedSo := slices.Contains(notesFiles, plainName(strings.TrimSuffix(path.Base(file), extension)))
		if isNamedSo && slices.Contains(textExtensions, strings.ToLower(extension)) && isAtTopOrInDocs(foldersBetween(project, file)) {
			candidates = append(candidates, candidate{Changelog: Changelog(file)})
		}
	}
	return candidates
}

// versionInName matches "1.4", "1.4.2" or "1.4.2-rc.1", and captures what follows the second number.
// It also matches a lone major version, as in "v1" or "1.x", and captures its number.
var versionInName = lazyregexp.New(`\d+\.\d+(\.\d+(?:-(?:alpha|beta|rc|pre)[.\d]*)?)?|\bv(\d+)(?:\.x)?$|\b(\d+)\.x`)

// seriesIn finds the changelogs of a project that have a file for each version or line, such as CHANGELOG-1.3.md and
// CHANGELOG-1.4.md. It groups the files whose names differ only in a version, and returns each group with its versions.
// The files must have "changelog" in their names or be in a folder such as changelogs/, and lie at the top of the
// project or in its documentation.
func seriesIn(project string, paths []string) []candidate {
	var files []candidate
	for _, file := range paths {
		folders := foldersBetween(project, file)
		inNotesFolder := len(folders) > 0 && slices.Contains(seriesFolders, folders[len(folders)-1])
		if inNotesFolder {
			folders = folders[:len(folders)-1]
		}
		if !isAtTopOrInDocs(folders) || (!inNotesFolder && !saysChangelog(Changelog(file))) {
			continue
		}
		if series := seriesOf(file); series.VersionOf(file) != nil {
			files = append(files, candidate{Changelog: series, versions: []*semver.Version{series.VersionOf(file)}})
		}
	}

	groups := lists.Groups(files, func(file candidate) Changelog { return file.Changelog })
	return lists.Map(groups, func(group []candidate) candidate {
		versions := lists.Map(group, candidate.newest)
		return candidate{Changelog: group[0].Changelog, versions: versions}
	})
}

// seriesOf returns the pattern of the changelog series that a file would belong to, with placeholders for the version
// in its name. "CHANGELOG-1.4.md" gives "CHANGELOG-{major}.{minor}.md", "v1.4.2.md" gives "v{version}.md", and "v1.md"
// gives "v{major}.md". It returns "" for a name with no version, or with an extension that notes do not have.
func seriesOf(file string) Changelog {
	folder, name := path.Split(file)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	match := versionInName.FindStringSubmatch(stem)
	if match == nil || !slices.Contains(seriesExtensions, extension) {
		return ""
	}

	patch := match[1]
	loneMajor := match[2] + match[3] // One captures the 1 of "v1", and the other that of "1.x".

	numbers, placeholders := match[0], wholeVersion
	if loneMajor != "" {
		numbers, placeholders = loneMajor, majorVersion
	} else if patch == "" {
		placeholders = majorVersion + "." + minorVersion
	}
	return Changelog(folder + strings.Replace(stem, numbers, placeholders, 1) + extension)
}

// nestedNotes returns a file of a project that holds a release's notes in a folder of its version or line, such as
// "docs/release-notes/1.0/1.0.0.md", or "" if there is none. relbot cannot write that layout, and names this file when
// it refuses to start a second changelog beside it.
func nestedNotes(project string, paths []string) string {
	for _, file := range paths {
		folders := foldersBetween(project, file)
		at := slices.IndexFunc(folders, func(name string) bool { return slices.Contains(notesFolders, name) })
		isBelowNotesFolder := at >= 0 && at+1 < len(folders)
		if isBelowNotesFolder && isAtTopOrInDocs(folders[:at]) && versionInName.MatchString(folders[at+1]) {
			return file
		}
	}
	return ""
}
