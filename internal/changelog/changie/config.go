// Package changie reads changie's configuration and fragments, and makes the files that "changie batch" and
// "changie merge" would. changie's own packages cannot serve: they work on the current directory,
// and link a terminal library.
package changie

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// Files lists the names of changie's configuration file, at the repository's root.
func Files() []string { return []string{".changie.yaml", ".changie.yml"} }

// Config is changie's configuration, less what only its prompts need.
// The methods that name folders accept a nil Config, and then give the usual folders.
type Config struct {
	ChangesDir        string `yaml:"changesDir"`
	Unreleased        string `yaml:"unreleasedDir"`
	HeaderPath        string `yaml:"headerPath"`
	ChangelogPath     string `yaml:"changelogPath"`
	VersionExt        string `yaml:"versionExt"`
	VersionHeaderPath string `yaml:"versionHeaderPath"`
	VersionFooterPath string `yaml:"versionFooterPath"`

	VersionFileFormat string   `yaml:"versionFileFormat"`
	VersionFormat     string   `yaml:"versionFormat"`
	ComponentFormat   string   `yaml:"componentFormat"`
	KindFormat        string   `yaml:"kindFormat"`
	ChangeFormat      string   `yaml:"changeFormat"`
	HeaderFormat      string   `yaml:"headerFormat"`
	FooterFormat      string   `yaml:"footerFormat"`
	Newlines          newlines `yaml:"newlines"`

	Components   []string      `yaml:"components"`
	Kinds        []Kind        `yaml:"kinds"`
	Custom       []choice      `yaml:"custom"`
	Post         []choice      `yaml:"post"`
	Replacements []Replacement `yaml:"replacements"`
	EnvPrefix    string        `yaml:"envPrefix"`

	Projects         []Project `yaml:"projects"`
	ProjectSeparator string    `yaml:"projectsVersionSeparator"`

	// File is the configuration's own path.
	File string `yaml:"-"`
	// Project is the one of Projects that is being released, if that is known.
	Project *Project `yaml:"-"`

	templates templates
	// env is what templates see as .Env.
	env map[string]string
}

// Kind is a kind of change.
type Kind struct {
	Key          string   `yaml:"key"`
	Label        string   `yaml:"label"`
	Format       string   `yaml:"format"`
	ChangeFormat string   `yaml:"changeFormat"`
	Auto         string   `yaml:"auto"`
	SkipBody     bool     `yaml:"skipBody"`
	Choices      []choice `yaml:"additionalChoices"`
	Post         []choice `yaml:"post"`

	SkipGlobalChoices bool `yaml:"skipGlobalChoices"`
	SkipGlobalPost    bool `yaml:"skipGlobalPost"`
}

// Name is what a fragment calls the kind.
func (k Kind) Name() string { return cmp.Or(k.Key, k.Label) }

// choice is a custom value: one that changie asks for, or one that it works out from the template Value.
type choice struct {
	Key      string `yaml:"key"`
	Optional bool   `yaml:"optional"`
	Value    string `yaml:"value"`
}

// Project is a part of the repository that has a changelog of its own.
type Project struct {
	Key          string        `yaml:"key"`
	Label        string        `yaml:"label"`
	Changelog    string        `yaml:"changelog"`
	Replacements []Replacement `yaml:"replacements"`
}

// Parse reads changie's configuration file. Its templates read environment variables through getenv, and see none if
// that is nil. If the configuration lists just one project, that is selected as the one being released.
func Parse(file string, raw []byte, getenv func(string) string) (*Config, error) {
	data, err := source.Decode(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if getenv == nil {
		getenv = func(string) string { return "" }
	}

	c := &Config{File: file, templates: newTemplates(getenv), env: map[string]string{}}
	if err := document.UnmarshalYAML(file, data, c); err != nil {
		return nil, err
	}
	c.addReferencedEnv(string(data))

	if slices.ContainsFunc(c.Projects, func(p Project) bool { return p.Key == "" }) {
		return nil, errors.New(file + ": each project needs a key")
	}
	if len(c.Projects) == 1 {
		c.Project = &c.Projects[0]
	}
	return c, nil
}

// envReference matches a template's `.Env.NAME` or `index .Env "NAME"`, and captures the name.
var envReference = lazyregexp.New(`\.Env(?:\.| +\\?")(\w+)`)

// addReferencedEnv fills the .Env of changie's templates, in which .Env.NAME is the environment variable envPrefix+NAME.
// The variables cannot be listed, so each is asked for that a template's text mentions. Without a prefix, .Env is empty.
func (c *Config) addReferencedEnv(templateText string) {
	if c.EnvPrefix == "" {
		return
	}
	for _, match := range envReference.FindAllStringSubmatch(templateText, -1) {
		name := match[1]
		if value := c.templates.getenv(c.EnvPrefix + name); value != "" {
			c.env[name] = value
		}
	}
}

// Dir is the folder that holds the notes of past versions, and the folder of fragments.
func (c *Config) Dir() string {
	if c == nil {
		return ".changes"
	}
	return path.Clean(cmp.Or(c.ChangesDir, ".changes"))
}

// UnreleasedDir is the folder of the fragments that wait for the next release.
func (c *Config) UnreleasedDir() string {
	if c == nil {
		return ".changes/unreleased"
	}
	return path.Join(c.Dir(), cmp.Or(c.Unreleased, "unreleased"))
}

// VersionDir is the folder that holds a file for each released version. Each project has its own.
func (c *Config) VersionDir() string {
	if c != nil && c.Project != nil {
		return path.Join(c.Dir(), c.Project.Key)
	}
	return c.Dir()
}

// Changelog is the file that "changie merge" writes, or "" if the configuration does not say.
func (c *Config) Changelog() string {
	file := c.ChangelogPath
	if c.Project != nil {
		file = c.Project.Changelog
	}
	if file == "" {
		return ""
	}
	return path.Clean(file)
}

// HeaderAndFooterPaths returns the paths of changie's optional header and footer files, whose text opens and closes the
// next version's notes. They are kept in the folder of fragments, but must not be read as fragments. A path is "" if it
// is not configured, or if c is nil.
func (c *Config) HeaderAndFooterPaths() (header, footer string) {
	if c == nil {
		return "", ""
	}
	if c.VersionHeaderPath != "" {
		header = path.Join(c.UnreleasedDir(), c.VersionHeaderPath)
	}
	if c.VersionFooterPath != "" {
		footer = path.Join(c.UnreleasedDir(), c.VersionFooterPath)
	}
	return header, footer
}

// HasFormats reports whether changie's configuration has a template for entries (changeFormat). Only then can a release
// be rendered with changie's templates. It is false for a nil Config.
func (c *Config) HasFormats() bool { return c != nil && c.ChangeFormat != "" }

// KindNamed finds a configured kind by the name that fragments call it. A nil Config has none.
func (c *Config) KindNamed(name string) (Kind, bool) {
	if c == nil {
		return Kind{}, false
	}
	for _, kind := range c.Kinds {
		if kind.Name() == name {
			return kind, true
		}
	}
	return Kind{}, false
}

// HeadsChanges reports whether a heading in a version's file is one that changie lists changes under. It tells real
// entries apart from lists in the file's header or footer, such as one of contributors. Changes are under the innermost
// heading that the configuration writes: their kind's, or else their component's, or else the version's.
func (c *Config) HeadsChanges(heading string, version *semver.Version) bool {
	mentions := func(name string) bool { return strings.Contains(strings.ToLower(heading), strings.ToLower(name)) }
	switch {
	case c.KindFormat != "" || !c.HasFormats():
		return slices.ContainsFunc(c.Kinds, func(k Kind) bool { return mentions(cmp.Or(k.Label, k.Key)) })
	case c.ComponentFormat != "":
		return slices.ContainsFunc(c.Components, mentions)
	default:
		return heading == "" || mentions(version.String())
	}
}

// ProjectNamed finds a project by its key or its label, or gives nil.
func (c *Config) ProjectNamed(name string) *Project {
	if name == "" {
		return nil
	}
	for i, project := range c.Projects {
		if project.Key == name || strings.EqualFold(project.Label, name) {
			return &c.Projects[i]
		}
	}
	return nil
}

// ProjectKeys lists the keys of the configured projects as "a, b or c", for error messages that ask the user to pick
// one.
func (c *Config) ProjectKeys() string {
	keys := lists.Map(c.Projects, func(p Project) string { return p.Key })
	return text.List(keys, "or")
}

// NeedsProject returns an error that asks for --project if changie's configuration lists several projects, and none has
// been selected. Each has its own versions and changelog, so a release needs one.
func (c *Config) NeedsProject() error {
	if c == nil || c.Project != nil || len(c.Projects) == 0 {
		return nil
	}
	return fmt.Errorf("%s lists several projects; give --project %s", c.File, c.ProjectKeys())
}
