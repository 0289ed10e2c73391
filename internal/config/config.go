// Package config holds .schemarelease.yaml: its types, and how it is found, read and started.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/source"
)

// File is the name of the config, at a repository's root.
const File = ".schemarelease.yaml"

// Config is the content of the config file. The zero Config is that of a repository without one.
type Config struct {
	// File names the config in messages.
	File    string                `yaml:"-"`
	Schemas Schemas               `yaml:"schemas"`
	Rules   map[diff.RuleID]Level `yaml:"rules"`
	// Alpha is the worst severity of a finding that affects only alpha API versions.
	Alpha      Level      `yaml:"alpha"`
	Waivers    []Waiver   `yaml:"waivers"`
	Release    Release    `yaml:"release"`
	Changelog  Changelog  `yaml:"changelog"`
	GitHub     GitHub     `yaml:"github"`
	Kubernetes Kubernetes `yaml:"kubernetes"`
}

// Parse reads a config from a file's raw bytes. Errors begin with name and the line.
func Parse(name string, raw []byte) (Config, error) {
	config := Config{File: name}
	if err := decodeStrictly(name, raw, &config); err != nil {
		return Config{}, err
	}
	return config, nil
}

// ParseSchemas reads only the schemas of a config. A mistake elsewhere in the config
// of a past release cannot be corrected, so it must not stop a comparison.
func ParseSchemas(name string, raw []byte) (Schemas, error) {
	var config struct {
		Schemas Schemas `yaml:"schemas"`
	}
	err := decodeKnown(name, raw, &config)
	return config.Schemas, err
}

// Level is a severity, or "off".
type Level string

// Off drops a finding from the report.
const Off Level = "off"

// Choices lists the levels.
func (Level) Choices() []string {
	return []string{string(diff.Breaking), string(diff.Risky), string(diff.Safe), string(Off)}
}

// Release adjusts the release gate.
type Release struct {
	// TagPrefix comes before the version in release tags: "sdk/" for sdk/v4.1.0.
	TagPrefix string `yaml:"tagPrefix"`
	// PatchAdditions lets a patch release hold safe changes.
	PatchAdditions bool `yaml:"patchAdditions"`
	// DeprecatedFor is how many releases must have shipped a deprecation before the removal.
	DeprecatedFor uint `yaml:"deprecatedFor"`
}

// Schemas lists a repository's schemas.
type Schemas []Schema

// Validate refuses two schemas of one name, since releases are paired by name.
func (s Schemas) Validate() error {
	for i, one := range s {
		if one.Name != "" && slices.ContainsFunc(s[:i], func(other Schema) bool { return other.Name == one.Name }) {
			return fmt.Errorf("two schemas are named %q", one.Name)
		}
	}
	return nil
}

// Schema says where one schema of a repository is.
type Schema struct {
	Name string `yaml:"name,omitempty"`
	// Path is a file or folder from the repository's root, or tfprovider:BINARY.
	Path string `yaml:"path,omitempty"`
	// Command is a shell command that makes Path or, without one, prints the schema.
	Command string `yaml:"command,omitempty"`
	// Ignore leaves out a schema that would otherwise be found.
	Ignore bool `yaml:"ignore,omitempty"`
}

// Validate checks the entry, and cleans its path.
func (s *Schema) Validate() error {
	file, isProvider := strings.CutPrefix(s.Path, source.ProviderScheme)
	switch {
	case s.Ignore && (s.Name != "" || s.Path != ""):
	case s.Name == "":
		return errors.New("a schema needs a name")
	case s.Path == "" && s.Command == "":
		return fmt.Errorf("the schema %q needs a path, a command or both", s.Name)
	case isProvider && s.Command == "":
		return fmt.Errorf("the schema %q needs the command that builds %s, so that earlier releases can be built too", s.Name, file)
	}
	if s.Path == "" {
		return nil
	}
	cleaned := path.Clean(file)
	if file == "" || !fs.ValidPath(cleaned) || strings.Contains(file, "://") {
		return fmt.Errorf("%q is not a path inside the repository, written from its root", s.Path)
	}
	s.Path = strings.TrimSuffix(s.Path, file) + cleaned
	return nil
}

// Holds reports whether file is the schema's file, or is in its folder.
func (s Schema) Holds(file string) bool {
	return s.Path != "" && (s.Path == "." || file == s.Path || strings.HasPrefix(file, s.Path+"/"))
}
