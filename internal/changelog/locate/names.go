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

// foldersBetween lists the folders from a project's own down to a file, by their plain names.
func foldersBetween(project, file string) []string {
	names := strings.Split(plainName(strings.TrimPrefix(file, project+"/")), "/")
	return names[:len(names)-1]
}

// isAtTopOrInDocs reports whether some folders, from a project's own downwards, are none, or lead to the main pages of its
// documentation. A changelog that lies deeper is that of a theme, say, or of an API.
func isAtTopOrInDocs(folders []string) bool {
	if len(folders) == 0 {
		return true
	}
	holdsPages := func(name string) bool {
		return slices.Contains(docsFolders, name) || slices.Contains(pageFolders, name)
	}
	return slices.Contains(docsFolders, folders[0]) && lists.All(folders, holdsPages)
}

// mayNameNotes is a quick test that spares most of a repository's paths a closer look.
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

// seriesIn lists the sets of a project's files whose names differ only in a version, and that are named like a
// changelog or are in a folder that is.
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

// seriesOf puts placeholders in place of the version in a file's name. It returns "" for a name without a version.
func seriesOf(file string) Changelog {
	folder, name := path.Split(file)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	match := versionInName.FindStringSubmatch(stem)
	if match == nil || !slices.Contains(seriesExtensions, extension) {
		return ""
	}

	numbers, placeholders := match[0], wholeVersion
	if major := match[2] + match[3]; major != "" {
		numbers, placeholders = major, majorVersion
	} else if isLine := match[1] == ""; isLine {
		placeholders = majorVersion + "." + minorVersion
	}
	return Changelog(folder + strings.Replace(stem, numbers, placeholders, 1) + extension)
}

// nestedNotes returns a file of a project that holds a release's notes in a folder of its version or line, such as
// "docs/release-notes/1.0/1.0.0.md", or "" if there is none. Such a layout is not written.
func nestedNotes(project string, paths []string) string {
	for _, file := range paths {
		folders := foldersBetween(project, file)
		at := slices.IndexFunc(folders, func(name string) bool { return slices.Contains(notesFolders, name) })
		if at >= 0 && at+1 < len(folders) && isAtTopOrInDocs(folders[:at]) && versionInName.MatchString(folders[at+1]) {
			return file
		}
	}
	return ""
}
