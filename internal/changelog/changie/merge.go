package changie

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// VersionFile is the file of one release.
type VersionFile struct {
	Version *semver.Version
	Path    string
	Data    []byte
}

// Versions reads the files that "changie batch" wrote for past releases, such as ".changes/v1.2.0.md", and returns them
// newest first. The changelog is made by joining these files.
func (c *Config) Versions(root fs.FS) ([]VersionFile, error) {
	entries, err := fs.ReadDir(root, c.VersionDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	var files []VersionFile
	for _, entry := range entries {
		version, err := versionInName(entry.Name())
		if err != nil || entry.IsDir() || entry.Name() == c.HeaderPath {
			continue
		}

		file := path.Join(c.VersionDir(), entry.Name())
		data, err := fs.ReadFile(root, file)
		if err != nil {
			return nil, err
		}
		files = append(files, VersionFile{Version: version, Path: file, Data: data})
	}
	return newestFirst(files), nil
}

// IsVersionFile reports whether a path is that of a release's file, such as ".changes/v1.2.0.md", of any project.
func (c *Config) IsVersionFile(file string) bool {
	_, err := versionInName(file)
	return err == nil && strings.HasPrefix(file, c.Dir()+"/") && !strings.HasPrefix(file, c.UnreleasedDir()+"/")
}

// versionInName reads the version that a file is named after: v1.2.0 for ".changes/v1.2.0.md".
func versionInName(file string) (*semver.Version, error) {
	return semver.NewVersion(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

// newestFirst returns a copy of the files, sorted by version from the highest.
func newestFirst(files []VersionFile) []VersionFile {
	return slices.SortedStableFunc(slices.Values(files), func(a, b VersionFile) int {
		return b.Version.Compare(a.Version)
	})
}

// Merge returns the changelog that "changie merge" would write: the header's file, and then each version's,
// newest first.
func (c *Config) Merge(root fs.FS, versions []VersionFile) ([]byte, error) {
	var changelog []byte
	if c.HeaderPath != "" {
		header, err := fs.ReadFile(root, path.Join(c.Dir(), c.HeaderPath))
		if err != nil {
			return nil, fmt.Errorf("%s: headerPath: %w", c.File, err)
		}
		changelog = header
		changelog = append(changelog, lineEnds(c.Newlines.AfterChangelogHeader)...)
	}

	for _, file := range newestFirst(versions) {
		changelog = append(changelog, lineEnds(c.Newlines.BeforeChangelogVersion)...)
		changelog = append(changelog, file.Data...)
		changelog = append(changelog, lineEnds(c.Newlines.AfterChangelogVersion)...)
	}
	return changelog, nil
}

// Replacement puts the newest version into other files. Path is a glob, Find a regular expression
// with the flags Flags, and Replace a template.
type Replacement struct {
	Path    string `yaml:"path"`
	Find    string `yaml:"find"`
	Replace string `yaml:"replace"`
	Flags   string `yaml:"flags"`
}

// Replace runs the configured replacements, which put the newest of the versions into files such as package.json.
// It writes nothing, and returns the new content of each file that changes, by its path. Without a version, none does.
func (c *Config) Replace(root fs.FS, versions []VersionFile) (map[string][]byte, error) {
	if len(versions) == 0 {
		return nil, nil
	}
	newest := newestFirst(versions)[0].Version

	replacements := c.Replacements
	if c.Project != nil {
		replacements = c.Project.Replacements
	}

	changed := map[string][]byte{}
	for _, r := range replacements {
		newText, err := execute(c, "replace", r.Replace, c.versionData(newest))
		if err != nil {
			return nil, err
		}
		if err := r.apply(root, newText, changed); err != nil {
			return nil, fmt.Errorf("%s: the replacement in %s: %w", c.File, r.Path, err)
		}
	}
	return changed, nil
}

// apply runs one of changie's replacements, which put a new version number into files such as package.json. It replaces
// each match of the regular expression r.Find with newText, in the files that the glob r.Path matches. Nothing is
// written: the new contents go into changed, by path, where a later replacement in the same file starts from them.
func (r Replacement) apply(root fs.FS, newText string, changed map[string][]byte) error {
	flags := cmp.Or(r.Flags, "m")
	find, err := regexp.Compile("(?" + flags + ")" + r.Find)
	if err != nil {
		return err
	}
	files, err := fs.Glob(root, path.Clean(r.Path))
	if err != nil {
		return err
	}
	if len(files) == 0 {
		return errors.New("the repository has no such file")
	}

	for _, file := range files {
		before := changed[file]
		if before == nil {
			before, err = fs.ReadFile(root, file)
			if err != nil {
				return err
			}
		}
		after := find.ReplaceAll(before, []byte(newText))
		if !bytes.Equal(before, after) {
			changed[file] = after
		}
	}
	return nil
}
