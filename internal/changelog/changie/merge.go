package changie

import (
	"bytes"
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

// Versions reads the files of the releases so far, newest first.
func (c *Config) Versions(root fs.FS) ([]VersionFile, error) {
	entries, err := fs.ReadDir(root, c.VersionDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []VersionFile
	for _, entry := range entries {
		version, err := versionOf(entry.Name())
		if err != nil || entry.IsDir() || entry.Name() == c.HeaderPath {
			continue
		}
		file := VersionFile{Version: version, Path: path.Join(c.VersionDir(), entry.Name())}
		if file.Data, err = fs.ReadFile(root, file.Path); err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return newestFirst(files), nil
}

// IsVersionFile reports whether a path is that of a release's file, of any project.
func (c *Config) IsVersionFile(file string) bool {
	_, err := versionOf(file)
	return err == nil && strings.HasPrefix(file, c.Dir()+"/") && !strings.HasPrefix(file, c.UnreleasedDir()+"/")
}

func versionOf(file string) (*semver.Version, error) {
	return semver.NewVersion(strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

func newestFirst(files []VersionFile) []VersionFile {
	return slices.SortedStableFunc(slices.Values(files), func(a, b VersionFile) int { return b.Version.Compare(a.Version) })
}

// Merge is the changelog that "changie merge" makes of the versions.
func (c *Config) Merge(root fs.FS, versions []VersionFile) (changelog []byte, err error) {
	if c.HeaderPath != "" {
		if changelog, err = fs.ReadFile(root, path.Join(c.Dir(), c.HeaderPath)); err != nil {
			return nil, fmt.Errorf("%s: headerPath: %w", c.File, err)
		}
		changelog = append(changelog, lineEnds(c.Newlines.AfterChangelogHeader)...)
	}
	for _, file := range newestFirst(versions) {
		changelog = append(changelog, lineEnds(c.Newlines.BeforeChangelogVersion)+string(file.Data)+lineEnds(c.Newlines.AfterChangelogVersion)...)
	}
	return changelog, nil
}

// Replacement puts the newest version into other files.
type Replacement struct {
	Path    string `yaml:"path"`
	Find    string `yaml:"find"`
	Replace string `yaml:"replace"`
	Flags   string `yaml:"flags"`
}

// Replace gives the new content of each file that the replacements change, by its path.
func (c *Config) Replace(root fs.FS, versions []VersionFile) (map[string][]byte, error) {
	replacements, changed := c.Replacements, map[string][]byte{}
	if c.Project != nil {
		replacements = c.Project.Replacements
	}
	for _, r := range replacements {
		with, err := execute(c, "replace", r.Replace, c.version(newestFirst(versions)[0].Version))
		if err != nil {
			return nil, err
		}
		if err := r.apply(root, with, changed); err != nil {
			return nil, fmt.Errorf("%s: the replacement in %s: %w", c.File, r.Path, err)
		}
	}
	return changed, nil
}

func (r Replacement) apply(root fs.FS, with string, changed map[string][]byte) error {
	if r.Flags == "" {
		r.Flags = "m"
	}
	find, err := regexp.Compile("(?" + r.Flags + ")" + r.Find)
	if err != nil {
		return err
	}
	files, err := fs.Glob(root, path.Clean(r.Path))
	if err == nil && len(files) == 0 {
		return errors.New("the repository has no such file")
	}
	for _, file := range files {
		before := changed[file]
		if before == nil {
			if before, err = fs.ReadFile(root, file); err != nil {
				return err
			}
		}
		if after := find.ReplaceAll(before, []byte(with)); !bytes.Equal(before, after) {
			changed[file] = after
		}
	}
	return err
}
