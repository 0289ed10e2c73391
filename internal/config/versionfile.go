package config

import (
	"errors"
	"fmt"
	"regexp"
)

// VersionFile is a file that holds the project's version. The config may give its path alone.
type VersionFile struct {
	Path RootPath `yaml:"path"`
	// Keys say where the version is in YAML, JSON, TOML or XML.
	// Each is names and list positions joined by dots: "image.tag".
	Keys []string `yaml:"keys"`
	// Pattern says where it is in any text. It is a regular expression with one group, which holds the version.
	Pattern string `yaml:"pattern"`
}

// ShortFormKey lets the config write a version file as a bare "Chart.yaml", in place of "path: Chart.yaml".
func (VersionFile) ShortFormKey() string { return "path" }

// Validate checks one entry of release.versionFiles. It needs a path, and may have either
// keys or a pattern. A pattern needs exactly one group, which captures the version.
func (f VersionFile) Validate() error {
	switch {
	case f.Path == "":
		return errors.New("a version file needs a path")
	case len(f.Keys) > 0 && f.Pattern != "":
		return fmt.Errorf("the version file %s takes keys or a pattern, but not both", f.Path)
	case f.Pattern == "":
		return nil
	}

	pattern, err := regexp.Compile(f.Pattern)
	if err != nil {
		return fmt.Errorf("the pattern for %s: %w", f.Path, err)
	}
	if pattern.NumSubexp() != 1 {
		return fmt.Errorf("the pattern for %s needs exactly one group in brackets, around the version; "+
			"write any other as (?:…)", f.Path)
	}
	return nil
}
