// Package chloggen reads the configuration and the fragments of chloggen, OpenTelemetry's tool for release notes, and
// lays a release out as "chloggen update" would. chloggen's own packages cannot serve, since they are internal.
package chloggen

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"text/template"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// usualDir holds the fragments, unless the configuration in it names another folder.
const usualDir = ".chloggen"

// Config is chloggen's configuration, with its defaults filled in. Paths start at the repository's root.
type Config struct {
	// Changelogs has the path of each changelog, under the key by which fragments choose it.
	Changelogs map[string]string `yaml:"change_logs"`
	// DefaultChangelogs are the keys of those that take a fragment which chooses none.
	DefaultChangelogs []string `yaml:"default_change_logs"`
	Dir               string   `yaml:"entries_dir"`
	// BlankFragment is the file that "chloggen new" copies.
	BlankFragment string `yaml:"template_yaml"`
	// SummaryTemplate, unless empty, is a Go template that lays a release out.
	SummaryTemplate string `yaml:"summary_template"`
	// Components, unless empty, are all that a fragment may name.
	Components []string `yaml:"components"`

	// File is the configuration's own path. It is empty where the defaults apply.
	File string `yaml:"-"`
	// summary is SummaryTemplate's content, or nil.
	summary *template.Template
}

// Read returns chloggen's configuration, or nil if the repository does not use that tool. chloggen is told where its
// configuration is by a flag, so this looks where repositories usually keep it.
func Read(ctx context.Context, files tree.Files) (*Config, error) {
	if !files.Has(ctx, usualDir) {
		return nil, nil
	}

	name, raw, err := tree.ReadFirst(ctx, files, usualDir+"/config.yaml", usualDir+"/config.yml")
	if err != nil {
		return nil, err
	}
	c := &Config{File: name}
	if raw != nil {
		if err := document.UnmarshalYAML(name, raw, c); err != nil {
			return nil, err
		}
	}

	c.fillDefaults()
	if err := c.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", c.File, err)
	}
	return c, c.readSummaryTemplate(ctx, files)
}

// fillDefaults sets what the configuration leaves out, and gives each path its shortest form.
func (c *Config) fillDefaults() {
	c.Dir = path.Clean(cmp.Or(c.Dir, usualDir))
	c.BlankFragment = path.Clean(cmp.Or(c.BlankFragment, usualDir+"/TEMPLATE.yaml"))
	if len(c.Changelogs) == 0 {
		c.Changelogs = map[string]string{"default": "CHANGELOG.md"}
		c.DefaultChangelogs = []string{"default"}
	}
	for key, file := range c.Changelogs {
		c.Changelogs[key] = path.Clean(file)
	}
}

// validate refuses a path that leads out of the repository, and a default that is no changelog's key.
func (c *Config) validate() error {
	paths := append(slices.Sorted(maps.Values(c.Changelogs)), c.Dir, path.Clean(c.SummaryTemplate))
	for _, file := range paths {
		if !fs.ValidPath(file) {
			return fmt.Errorf("%s is outside the repository", file)
		}
	}
	for _, key := range c.DefaultChangelogs {
		if c.Changelogs[key] == "" {
			return fmt.Errorf("default_change_logs has %q, which is not under change_logs", key)
		}
	}
	return nil
}

// keys lists, sorted, the names by which a fragment can choose a changelog, such as "api" and "user".
func (c *Config) keys() []string { return slices.Sorted(maps.Keys(c.Changelogs)) }

// Paths lists the paths of the changelogs, each once, with the default ones first. The very first is the main
// changelog, which also takes the notes that do not come from fragments.
func (c *Config) Paths() []string {
	var paths []string
	for _, key := range slices.Concat(c.DefaultChangelogs, c.keys()) {
		if file := c.Changelogs[key]; !slices.Contains(paths, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

// PathsFor lists the paths of the changelogs that a fragment goes into: those that it names under change_logs, or else
// the default ones. If that gives none that exists, it goes into the main changelog, so that its text is not lost.
func (c *Config) PathsFor(f Fragment) []string {
	keys := f.Changelogs
	if len(keys) == 0 {
		keys = c.DefaultChangelogs
	}

	var paths []string
	for _, key := range keys {
		if file, exists := c.Changelogs[key]; exists {
			paths = append(paths, file)
		}
	}
	if len(paths) == 0 {
		return c.Paths()[:1]
	}
	return paths
}
