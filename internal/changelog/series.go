package changelog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/locate"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// SeriesFile is one file of a changelog that has one for each version or line.
type SeriesFile struct {
	*edit.File
	Path string
	// Version is the one that the file is named after.
	Version *semver.Version
	// IsHeadless says that the file is all about its version, and has no release's heading to say so.
	IsHeadless bool
}

// ReadSeries reads the files of a changelog that is a series, newest first.
func ReadSeries(ctx context.Context, files *tree.Tree, series locate.Changelog) ([]SeriesFile, error) {
	entries, err := files.Entries(ctx)
	if err != nil {
		return nil, err
	}
	entries = lists.Filter(entries, func(entry git.Entry) bool { return !entry.Symlink && series.Holds(entry.Path) })
	contents, err := files.Read(ctx, entries)
	if err != nil {
		return nil, err
	}

	parsed := make([]SeriesFile, len(entries))
	for i, entry := range entries {
		file, err := ParseFile(files.Label(entry.Path), contents[i])
		if err != nil {
			return nil, err
		}
		parsed[i] = SeriesFile{File: file, Path: entry.Path, Version: series.VersionOf(entry.Path)}
		if series.HasFileForEachVersion() {
			_, hasHeading := file.Section(parsed[i].Version)
			parsed[i].IsHeadless = !hasHeading
		}
	}
	slices.SortFunc(parsed, func(a, b SeriesFile) int { return b.Version.Compare(a.Version) })
	return parsed, nil
}

// JoinSeries makes one changelog of the releases in a series, for reading. What stands above a file's releases, such as
// its title, is left out.
func JoinSeries(files []SeriesFile) (*edit.File, error) {
	var sections []string
	for _, file := range files {
		if file.IsHeadless {
			sections = append(sections, "## "+file.Version.String()+"\n\n"+strings.TrimSpace(file.Text()))
			continue
		}
		sections = append(sections, lists.Map(file.Sections(), edit.Section.Text)...)
	}
	return edit.Parse([]byte(strings.Join(sections, "\n\n")))
}

// Read reads a changelog from a commit's files, as one file even if it is a series. One that does not exist is empty.
func Read(ctx context.Context, files *tree.Tree, where locate.Changelog) (*edit.File, error) {
	if where.IsSeries() {
		series, err := ReadSeries(ctx, files, where)
		if err != nil {
			return nil, err
		}
		return JoinSeries(series)
	}

	raw, err := files.ReadFile(ctx, string(where))
	if err != nil {
		return nil, err
	}
	return ParseFile(files.Label(string(where)), raw)
}

// ParseFile parses a file's content for editing. name is what errors call the file. A file with a merge conflict gives
// an error, and is returned along with it for callers that only read.
func ParseFile(name string, raw []byte) (*edit.File, error) {
	file, err := edit.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, file.CheckConflicts(name)
}
