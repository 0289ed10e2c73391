package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
)

// Project is a part of a repository that is released apart from the others.
type Project struct {
	Name string `yaml:"name"`
	// TagPrefix is empty for the project whose tags have none.
	TagPrefix string `yaml:"tagPrefix"`
	// Paths hold its schemas, and tell which commits count for it.
	Paths     []string `yaml:"paths"`
	Changelog RootPath `yaml:"changelog"`
	Fragments RootPath `yaml:"fragments"`
	// Next is release.next for this project.
	Next Version `yaml:"next"`
}

// PlainName matches a name that can stand in a comment's marker and in a file's name, such as
// "sdk-v2.go". It has up to 50 letters, digits, underscores, dots and dashes, and begins with no dot or dash.
var PlainName = lazyregexp.New(`^\w[\w.-]{0,49}$`)

// Validate checks one entry under "projects" in the config, and cleans its paths.
func (p *Project) Validate() error {
	switch {
	case p.Name == "":
		return errors.New("a project needs a name")
	case !PlainName.MatchString(p.Name):
		return fmt.Errorf("a project's name takes up to 50 letters, digits, dots, dashes and underscores, not %q", p.Name)
	case len(p.Paths) == 0:
		return fmt.Errorf(`the project %q needs paths; "." is the whole repository`, p.Name)
	}

	for i, written := range p.Paths {
		cleaned, err := cleanProjectPath(written)
		if err != nil {
			return err
		}
		p.Paths[i] = cleaned
	}
	return nil
}

// cleanProjectPath checks one of a project's paths, and returns its shortest form.
// It has to be a file or a folder inside the repository, or "." for all of it.
func cleanProjectPath(written string) (string, error) {
	if strings.ContainsAny(written, "*?") {
		return "", fmt.Errorf("paths takes files and folders, not a pattern such as %q", written)
	}
	if written != "" && path.Clean(written) == "." {
		return ".", nil
	}

	cleaned := RootPath(written)
	err := cleaned.Validate()
	return string(cleaned), err
}

// Projects lists a repository's projects.
type Projects []Project

// Validate refuses projects that could not be told apart, since they share a name or a tag prefix.
func (p Projects) Validate() error {
	for i, project := range p {
		for _, earlier := range p[:i] {
			if project.Name == earlier.Name {
				return fmt.Errorf("two projects are named %q", project.Name)
			}
			if versioning.Prefix(project.TagPrefix) == versioning.Prefix(earlier.TagPrefix) {
				return fmt.Errorf("the projects %q and %q have the same tagPrefix", earlier.Name, project.Name)
			}
		}
	}
	return nil
}

// names lists the projects' names, in the order of the config.
func (p Projects) names() []string {
	return lists.Map(p, func(project Project) string { return project.Name })
}

// named returns the project of a name, or nil.
func (p Projects) named(name string) *Project {
	for i := range p {
		if p[i].Name == name {
			return &p[i]
		}
	}
	return nil
}

// byTagPrefix returns the project that a tag belongs to, judged by the tag's prefix: sdk/v1.2.0 belongs to the project
// whose tagPrefix is "sdk/". It returns nil if there is none, and for the zero Tag.
func (p Projects) byTagPrefix(tag versioning.Tag) *Project {
	if !tag.Exists() {
		return nil
	}
	for i := range p {
		if tag.MatchesPrefix(p[i].TagPrefix) {
			return &p[i]
		}
	}
	return nil
}

// owners names the projects that a file belongs to. Of the paths that hold the file, the longest
// wins, so that a project at "sdk" can lie inside one at ".". Projects that list the same path share its files.
func (p Projects) owners(file string) []string {
	var names []string
	longest := 0
	for _, project := range p {
		for _, projectPath := range project.Paths {
			length := len(strings.TrimSuffix(projectPath, ".")) // So "." is shorter than any other path.
			if !tree.Within(projectPath, file) || length < longest {
				continue
			}
			if length > longest {
				longest = length
				names = nil
			}
			if !slices.Contains(names, project.Name) {
				names = append(names, project.Name)
			}
		}
	}
	return names
}

// AnyOwns reports whether a file is in the paths of one of the projects.
func (p Projects) AnyOwns(file string) bool { return len(p.owners(file)) > 0 }

// Validate checks that the other sections of the config agree with "projects": each project that they
// name exists and, if there are several, each version file and release.next belongs to one of them.
func (c *Config) Validate() error {
	if err := c.checkProjectNames(); err != nil {
		return err
	}
	if len(c.Projects) < 2 {
		return nil
	}

	for _, file := range c.Release.VersionFiles {
		if len(c.Projects.owners(string(file.Path))) != 1 {
			return fmt.Errorf("release.versionFiles lists %s, which has to be in the paths of exactly one project", file.Path)
		}
	}
	for _, manifests := range c.Kubernetes.Manifests {
		owners := c.ProjectsOf(manifests.AsSchema())
		if len(owners) == 0 || c.Projects.named(owners[0]) == nil {
			return fmt.Errorf("kubernetes.manifests lists %s, which belongs to no project; name one with the key project",
				manifests.AsSchema().Where())
		}
	}
	if c.Release.Next != "" && c.Projects.byTagPrefix(c.Release.Next.Tag()) == nil {
		return fmt.Errorf("release.next is %s, which is no project's tag; "+
			"write it with its prefix, or as next in the project's entry", c.Release.Next)
	}
	return nil
}

// checkProjectNames refuses a schema or a waiver that names a project which the config does not list.
func (c *Config) checkProjectNames() error {
	names := c.Projects.names()
	for _, schema := range c.Schemas {
		if schema.Project != "" && !slices.Contains(names, schema.Project) {
			return fmt.Errorf("the schema %q names the project %q, which is not under projects%s",
				schema.Name, schema.Project, text.Suggest(schema.Project, names))
		}
	}

	// Where the config lists no projects, a waiver may name one of changie's.
	if len(names) == 0 {
		return nil
	}
	for _, waiver := range c.Waivers {
		if waiver.Project != "" && !slices.Contains(names, waiver.Project) {
			return fmt.Errorf("the waiver on line %d names the project %q, which is not under projects%s",
				waiver.Line, waiver.Project, text.Suggest(waiver.Project, names))
		}
	}
	return nil
}

// ForProject returns the config as it applies to one of the repository's projects, which are parts that are released
// separately. It chooses by the first of these that applies: name, the tag prefix of version, the folder that the user
// is in, and being the only project. name may be empty, and version the zero Tag. A config that lists no projects is
// returned as it is.
func (c Config) ForProject(name string, version versioning.Tag) (Config, error) {
	if len(c.Projects) == 0 && name == "" {
		return c, nil
	}

	if name == "" {
		name = c.projectOfWorkingDir(version)
		// At the root, the user may have meant the whole repository, so reports name the projects that were not checked.
		if name != "" && c.workingDir == "." {
			c.Unchosen = lists.Without(c.Projects.names(), []string{name})
		}
	}

	project, err := c.chooseProject(name, version)
	if err != nil {
		return c, err
	}
	return c.withProject(project), nil
}

// projectOfWorkingDir returns the name of the project whose folder the user is in, so that --project can be left out
// there. It returns "" if the folder does not belong to exactly one project, or if the version that the user gave
// should choose the project instead, as sdk/v1.2.0 does by its prefix.
func (c Config) projectOfWorkingDir(version versioning.Tag) string {
	if version.Prefix != "" {
		return ""
	}
	// People run commands at the root for any project. So there, a version such as v1.2.0 chooses the project whose
	// tags have no prefix, if there is one.
	if c.workingDir == "." && c.Projects.byTagPrefix(version) != nil {
		return ""
	}

	owners := c.Projects.owners(c.workingDir)
	if len(owners) != 1 {
		return ""
	}
	return owners[0]
}

// chooseProject picks the project that a command works on: the only one, or else the one with the given name, or else
// the one whose tag prefix version has. name may be empty, and version the zero Tag. It fails if no project fits, or if
// the name and the version's prefix point to different projects.
func (c Config) chooseProject(name string, version versioning.Tag) (*Project, error) {
	byName := c.Projects.named(name)
	if name != "" && byName == nil {
		return nil, fmt.Errorf("%s lists no project named %q%s", c.Name(), name, text.Suggest(name, c.Projects.names()))
	}

	byTag := c.Projects.byTagPrefix(version)
	if version.Prefix != "" {
		if byTag == nil {
			return nil, fmt.Errorf("no project in %s has the tag prefix of %s", c.Name(), version.Name)
		}
		if byName != nil && byName != byTag {
			return nil, fmt.Errorf("%s is a tag of the project %s, not of %s", version.Name, byTag.Name, name)
		}
	}

	switch {
	case len(c.Projects) == 1:
		return &c.Projects[0], nil
	case byName != nil:
		return byName, nil
	case byTag != nil:
		return byTag, nil
	}
	return nil, fmt.Errorf("%s lists several projects; give --project %s", c.Name(), text.List(c.Projects.names(), "or"))
}

// withProject returns a copy of the config that is narrowed to one project, so that other code can read the usual
// settings without knowing about projects. The project's tag prefix, planned release, changelog and folder of fragments
// replace the repository's. A project in a folder of its own does not inherit the repository's changelog.
func (c Config) withProject(project *Project) Config {
	c.Project = project
	c.Release.TagPrefix = project.TagPrefix

	nextBelongsToOtherProject := len(c.Projects) > 1 && c.Projects.byTagPrefix(c.Release.Next.Tag()) != project
	if project.Next != "" {
		c.Release.Next = project.Next
	} else if nextBelongsToOtherProject {
		c.Release.Next = ""
	}

	if project.Changelog != "" || project.Paths[0] != "." {
		c.Changelog.File = project.Changelog
	}
	if project.Fragments != "" {
		c.Changelog.Fragments = project.Fragments
	}
	return c
}

// Owns reports whether a file, given from the repository's root, belongs to the project that ForProject chose. If none
// was chosen, every file does.
func (c Config) Owns(file string) bool {
	return c.Project == nil || slices.Contains(c.Projects.owners(file), c.Project.Name)
}

// IsAboutProject reports whether a finding in file belongs to the named project, for waivers that are limited to one
// project. If the command works on one project, all its findings belong to that. If it does not, as with "schemadiff
// diff", the projects' paths decide. In a config without projects, every name matches.
func (c Config) IsAboutProject(name, file string) bool {
	if c.Project != nil {
		return c.Project.Name == name
	}
	return len(c.Projects) == 0 || slices.Contains(c.Projects.owners(c.FromRoot(file)), name)
}

// VersionFiles lists those of release.versionFiles that hold the chosen
// project's version. Unless there are several projects, that is all of them.
func (c Config) VersionFiles() []VersionFile {
	return lists.Filter(c.Release.VersionFiles, func(file VersionFile) bool {
		return len(c.Projects) < 2 || c.Owns(string(file.Path))
	})
}

// ProjectsOf returns the names of the projects whose releases include a schema from the config. That is the project in
// the schema's "project" key. Without that key, a schema that a command generates belongs to the project with the
// schema's name, if there is one. Otherwise it belongs to the projects whose paths contain it.
func (c Config) ProjectsOf(schema Schema) []string {
	if schema.Project != "" {
		return []string{schema.Project}
	}
	if schema.Command != "" && c.Projects.named(schema.Name) != nil {
		return []string{schema.Name}
	}

	file := strings.TrimPrefix(schema.Path, source.ProviderScheme)
	return c.Projects.owners(path.Clean(file))
}
