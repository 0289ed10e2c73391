// Package config holds .schemarelease.yaml: its types, and how it is found, read and started.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/jsonschema"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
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
	Alpha Level `yaml:"alpha"`
	// Status is the worst severity of a finding in the status of a Kubernetes object.
	Status     Level      `yaml:"status"`
	Waivers    []Waiver   `yaml:"waivers"`
	Release    Release    `yaml:"release"`
	Probe      Probe      `yaml:"probe"`
	Changelog  Changelog  `yaml:"changelog"`
	GitHub     GitHub     `yaml:"github"`
	Kubernetes Kubernetes `yaml:"kubernetes"`
	Projects   Projects   `yaml:"projects"`
	// Project is the one that ForProject chose, and nil where the repository is released as a whole.
	Project *Project `yaml:"-"`
	// Unchosen names the other projects, where one was taken only because it lies at the root.
	Unchosen []string `yaml:"-"`

	// workingDir is where the user is, from the repository's root.
	workingDir string
	// root is the repository's root, where the config was read from disk.
	root string
}

// Name is the config's file for messages, and the usual one where there is none yet.
func (c Config) Name() string { return cmp.Or(c.File, File) }

// FromRoot is a path that the user gave, written from the repository's root. One that leads out of the repository stays as it is.
func (c Config) FromRoot(file string) string {
	fromRoot := path.Join(c.workingDir, file)
	if filepath.IsAbs(file) {
		relative, _ := filepath.Rel(c.root, file) // On another drive it is empty, and so no valid path.
		fromRoot = filepath.ToSlash(relative)
	}
	if file == "-" || file == "" || !fs.ValidPath(fromRoot) {
		return file
	}
	return fromRoot
}

// Parse reads a config from a file's raw bytes. Errors begin with name and the line.
func Parse(name string, raw []byte) (Config, error) {
	config := Config{File: name}
	if err := decodeStrictly(name, raw, &config); err != nil {
		return Config{}, err
	}
	return config, nil
}

// JSONSchema describes the config, for editors.
func JSONSchema() *jsonschema.Schema {
	choices := func(t reflect.Type) []string { return choicesOf(reflect.New(t).Elem()) }
	root := jsonschema.Describer{Tag: "yaml", Input: true, Choices: choices}.Document(File, reflect.TypeFor[Config]())
	root.Properties["waivers"].Items.Required = []string{"reason"}
	root.Properties["projects"].Items.Required = []string{"name", "paths"}
	for _, blocks := range root.Properties["probe"].Properties {
		blocks.Values.Open = nil // Only the provider knows its arguments.
	}
	return root
}

// Level is a severity, or "off".
type Level string

// Off drops a finding from the report.
const Off Level = "off"

// Choices lists the levels.
func (Level) Choices() []string {
	return []string{string(diff.Breaking), string(diff.Risky), string(diff.Safe), string(Off)}
}

// AtWorst is the milder of l and a limit. An empty limit is none.
func (l Level) AtWorst(limit Level) Level {
	if slices.Index(l.Choices(), string(limit)) > slices.Index(l.Choices(), string(l)) {
		return limit
	}
	return l
}

// Release adjusts the release gate.
type Release struct {
	// TagPrefix comes before the version in release tags: "sdk/" for sdk/v4.1.0.
	TagPrefix string `yaml:"tagPrefix"`
	// PatchAdditions lets a patch release hold safe changes.
	PatchAdditions bool `yaml:"patchAdditions"`
	// DeprecatedFor is how many releases must have shipped a deprecation before the removal.
	DeprecatedFor uint `yaml:"deprecatedFor"`
	// Next is the version that the trunk is heading for. It lapses once that is tagged.
	Next Version `yaml:"next"`
	// VersionFiles are those into which relbot prepare writes the project's version.
	VersionFiles []VersionFile `yaml:"versionFiles"`
}

// Version is a version or a tag. Empty means none.
type Version string

// Validate demands a version.
func (v Version) Validate() (err error) {
	if v != "" {
		_, err = versioning.ParseVersion(string(v))
	}
	return err
}

// Tag is the version, or the zero Tag.
func (v Version) Tag() versioning.Tag {
	tag, _ := versioning.ParseVersion(string(v))
	return tag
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
	// Project names the project that releases the schema, where its path does not tell.
	Project string `yaml:"project,omitempty"`
	// Probe has the two builds of a Terraform provider asked for what their schemas do not show.
	Probe bool `yaml:"probe,omitempty"`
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
	case s.Probe && !isProvider:
		return fmt.Errorf("the schema %q cannot be probed, since its path is not %sBINARY", s.Name, source.ProviderScheme)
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

// Binary is the Terraform provider that the schema's command builds, or "".
func (s Schema) Binary() string {
	if binary, isProvider := strings.CutPrefix(s.Path, source.ProviderScheme); isProvider {
		return binary
	}
	return ""
}

// Holds reports whether file is the schema's file, or is in its folder.
func (s Schema) Holds(file string) bool {
	return s.Path != "" && tree.Within(s.Path, file)
}

// Overlaps reports whether two entries stand for the same schema.
func (s Schema) Overlaps(other Schema) bool {
	return s.Name != "" && s.Name == other.Name || s.Holds(other.Path) || other.Holds(s.Path)
}

// Hold reports whether any of the schemas holds file.
func (s Schemas) Hold(file string) bool {
	return slices.ContainsFunc(s, func(one Schema) bool { return one.Holds(file) })
}

// Where is the schema's path or, without one, its command.
func (s Schema) Where() string { return cmp.Or(s.Path, "the output of "+s.Command) }
