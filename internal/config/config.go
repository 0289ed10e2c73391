// Package config holds .schemarelease.yaml: its types, and how it is found, read and started.
package config

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/jsonschema"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// File is the name of the config, at a repository's root.
const File = ".schemarelease.yaml"

// Config is the content of the config file. The zero Config is that of a repository without one.
type Config struct {
	// File names the config in messages.
	File    string                   `yaml:"-"`
	Schemas Schemas                  `yaml:"schemas"`
	Rules   map[finding.RuleID]Level `yaml:"rules"`
	// Alpha is the worst severity of a finding that affects only alpha API versions.
	Alpha Level `yaml:"alpha"`
	// Status is the worst severity of a finding in the status of a Kubernetes object.
	Status     Level      `yaml:"status"`
	Waivers    []Waiver   `yaml:"waivers"`
	Renames    []Rename   `yaml:"renames"`
	Release    Release    `yaml:"release"`
	Probe      Probe      `yaml:"probe"`
	Changelog  Changelog  `yaml:"changelog"`
	GitHub     GitHub     `yaml:"github"`
	Kubernetes Kubernetes `yaml:"kubernetes"`
	Projects   Projects   `yaml:"projects"`
	// Project is the one that ForProject chose, and nil where the repository is released as a whole.
	Project *Project `yaml:"-"`
	// Unchosen names the other projects, if Project was taken only because the user is at the root, which it owns.
	Unchosen []string `yaml:"-"`

	// workingDir is the user's folder, as a path from the repository's root.
	workingDir string
	// root is the repository's root on disk. It is empty for a config that was read from a commit.
	root string
}

// Name returns the config's file name for messages, or the usual name if the repository has no config yet.
func (c Config) Name() string { return cmp.Or(c.File, File) }

// FromRoot rewrites a path that the user gave so that it starts at the repository's root, as the paths in the config
// do, and can be matched with them. In the folder deploy, "crds" becomes "deploy/crds". A path outside the repository
// stays as it is, and so does "-" for standard input.
func (c Config) FromRoot(file string) string {
	if file == "-" || file == "" {
		return file
	}

	fromRoot := path.Join(c.workingDir, file)
	if filepath.IsAbs(file) {
		relative, _ := filepath.Rel(c.root, file) // On another drive it is empty, and so no valid path.
		fromRoot = filepath.ToSlash(relative)
	}
	if !fs.ValidPath(fromRoot) {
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

// JSONSchema returns the JSON Schema of the config file, with which editors complete and check it. The schema is
// derived from the Config type, and then amended where struct tags fall short: some keys are required, and the probe's
// provider and seed blocks take any key.
func JSONSchema() *jsonschema.Schema {
	choices := func(t reflect.Type) []string { return choicesOf(reflect.New(t).Elem()) }
	describer := jsonschema.Describer{Tag: "yaml", Input: true, Choices: choices}
	root := describer.Document(File, reflect.TypeFor[Config]())

	root.Properties["waivers"].Items.Required = []string{"reason"}
	root.Properties["renames"].Items.Required = []string{"subject", "to"}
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

// Choices lists the levels that the config may name, from the worst to the mildest.
func (Level) Choices() []string {
	return []string{string(finding.Breaking), string(finding.Risky), string(finding.Safe), string(Off)}
}

// AtWorst returns the milder of the level and a limit, so that "breaking" with the limit "risky" gives "risky". It
// applies the config's "alpha" and "status" settings, which cap a finding's severity. An empty limit caps nothing.
func (l Level) AtWorst(limit Level) Level {
	worstFirst := l.Choices()
	limitIsMilder := slices.Index(worstFirst, string(limit)) > slices.Index(worstFirst, string(l))
	if limitIsMilder {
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

// Validate refuses a value that is neither empty nor a version such as v1.2.3.
func (v Version) Validate() error {
	if v == "" {
		return nil
	}
	_, err := versioning.ParseVersion(string(v))
	return err
}

// Tag returns the parsed version, or the zero Tag if the config gives none.
func (v Version) Tag() versioning.Tag {
	tag, _ := versioning.ParseVersion(string(v))
	return tag
}
