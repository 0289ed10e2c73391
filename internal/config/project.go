package config

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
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

// PlainName matches a name that can stand in a comment's marker and in a file's name.
var PlainName = regexp.MustCompile(`^\w[\w.-]{0,49}$`)

// Validate checks the entry, and cleans its paths.
func (p *Project) Validate() error {
	switch {
	case p.Name == "":
		return errors.New("a project needs a name")
	case !PlainName.MatchString(p.Name):
		return fmt.Errorf("a project's name takes up to 50 letters, digits, dots, dashes and underscores, not %q", p.Name)
	case len(p.Paths) == 0:
		return fmt.Errorf(`the project %q needs paths; "." is the whole repository`, p.Name)
	}
	for i, one := range p.Paths {
		if strings.ContainsAny(one, "*?") {
			return fmt.Errorf("paths takes files and folders, not a pattern such as %q", one)
		}
		if p.Paths[i] = path.Clean(one); one == "" || p.Paths[i] != "." {
			if err := new(RootPath(one)).Validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Projects lists a repository's projects.
type Projects []Project

// Validate refuses projects that could not be told apart.
func (p Projects) Validate() error {
	for i, one := range p {
		for _, other := range p[:i] {
			switch {
			case one.Name == other.Name:
				return fmt.Errorf("two projects are named %q", one.Name)
			case versioning.Prefix(one.TagPrefix) == versioning.Prefix(other.TagPrefix):
				return fmt.Errorf("the projects %q and %q have the same tagPrefix", other.Name, one.Name)
			}
		}
	}
	return nil
}

func (p Projects) names() []string {
	names := make([]string, len(p))
	for i, project := range p {
		names[i] = project.Name
	}
	return names
}

func (p Projects) find(matches func(Project) bool) *Project {
	if at := slices.IndexFunc(p, matches); at >= 0 {
		return &p[at]
	}
	return nil
}

// withTag is the project whose tags are written like this one, or nil.
func (p Projects) withTag(tag versioning.Tag) *Project {
	return p.find(func(project Project) bool { return tag.Exists() && tag.MatchesPrefix(project.TagPrefix) })
}

// owners names the projects with the longest path that holds file, so that one project can lie inside another.
func (p Projects) owners(file string) (names []string) {
	longest := 0
	for _, project := range p {
		for _, own := range project.Paths {
			switch length := len(strings.TrimSuffix(own, ".")); {
			case !tree.Within(own, file), length < longest:
			case length > longest:
				names, longest = []string{project.Name}, length
			case !slices.Contains(names, project.Name):
				names = append(names, project.Name)
			}
		}
	}
	return names
}

// Validate checks what the sections say of each other.
func (c *Config) Validate() error {
	for _, schema := range c.Schemas {
		if schema.Project != "" && !slices.Contains(c.Projects.names(), schema.Project) {
			return fmt.Errorf("the schema %q names the project %q, which is not under projects%s", schema.Name, schema.Project, text.Suggest(schema.Project, c.Projects.names()))
		}
	}
	for _, waiver := range c.Waivers {
		// Without a list, the name may be that of one of changie's projects.
		if names := c.Projects.names(); waiver.Project != "" && len(names) > 0 && !slices.Contains(names, waiver.Project) {
			return fmt.Errorf("the waiver on line %d names the project %q, which is not under projects%s", waiver.Line, waiver.Project, text.Suggest(waiver.Project, names))
		}
	}
	for _, file := range c.Release.VersionFiles {
		if len(c.Projects) > 1 && len(c.Projects.owners(string(file.Path))) != 1 {
			return fmt.Errorf("release.versionFiles lists %s, which has to be in the paths of exactly one project", file.Path)
		}
	}
	if len(c.Projects) > 1 && c.Release.Next != "" && c.Projects.withTag(c.Release.Next.Tag()) == nil {
		return fmt.Errorf("release.next is %s, which is no project's tag; write it with its prefix, or as next in the project's entry", c.Release.Next)
	}
	return nil
}

// ForProject is the config as it applies to one project: the one that is named, or else the one that version's
// prefix tells, the only one, or the one that the user's folder is in. Without projects, it is the config itself.
func (c Config) ForProject(name string, version versioning.Tag) (Config, error) {
	file, names := c.Name(), c.Projects.names()
	if len(c.Projects) == 0 && name == "" {
		return c, nil
	}
	byTag := c.Projects.withTag(version)
	if owners := c.Projects.owners(c.workingDir); name == "" && version.Prefix == "" && len(owners) == 1 && (byTag == nil || c.workingDir != ".") {
		if name = owners[0]; c.workingDir == "." {
			c.Unchosen = slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
		}
	}
	switch c.Project = c.Projects.find(func(project Project) bool { return project.Name == name }); {
	case name != "" && c.Project == nil:
		return c, fmt.Errorf("%s lists no project named %q%s", file, name, text.Suggest(name, names))
	case version.Prefix != "" && byTag == nil:
		return c, fmt.Errorf("no project in %s has the tag prefix of %s", file, version.Name)
	case version.Prefix != "" && c.Project != nil && c.Project != byTag:
		return c, fmt.Errorf("%s is a tag of the project %s, not of %s", version.Name, byTag.Name, name)
	case len(c.Projects) == 1:
		c.Project = &c.Projects[0]
	}
	if c.Project = cmp.Or(c.Project, byTag); c.Project == nil {
		return c, fmt.Errorf("%s lists several projects; give --project %s", file, text.List(names, "or"))
	}
	if len(c.Projects) > 1 && c.Projects.withTag(c.Release.Next.Tag()) != c.Project {
		c.Release.Next = ""
	}
	c.Release.TagPrefix, c.Release.Next = c.Project.TagPrefix, cmp.Or(c.Project.Next, c.Release.Next)
	if c.Project.Paths[0] != "." {
		c.Changelog.File = RootPath(path.Join(c.Project.Paths[0], defaultChangelog))
	}
	c.Changelog.File, c.Changelog.Fragments = cmp.Or(c.Project.Changelog, c.Changelog.File), cmp.Or(c.Project.Fragments, c.Changelog.Fragments)
	return c, nil
}

// Owns reports whether a file belongs to the chosen project. Without projects, every file does.
func (c Config) Owns(file string) bool {
	return c.Project == nil || slices.Contains(c.Projects.owners(file), c.Project.Name)
}

// IsAboutProject reports whether a finding in a file belongs to the named project.
// A command that chooses no project, as diff does, goes by the file.
func (c Config) IsAboutProject(name, file string) bool {
	if c.Project != nil {
		return c.Project.Name == name
	}
	return len(c.Projects) == 0 || slices.Contains(c.Projects.owners(c.FromRoot(file)), name)
}

// VersionFiles lists those of release.versionFiles that hold the chosen project's version.
func (c Config) VersionFiles() (files []VersionFile) {
	for _, file := range c.Release.VersionFiles {
		if len(c.Projects) < 2 || c.Owns(string(file.Path)) {
			files = append(files, file)
		}
	}
	return files
}

// ProjectsOf names the projects that release a schema.
func (c Config) ProjectsOf(schema Schema) []string {
	switch file := strings.TrimPrefix(schema.Path, source.ProviderScheme); {
	case schema.Project != "":
		return []string{schema.Project}
	case schema.Command != "" && slices.Contains(c.Projects.names(), schema.Name):
		return []string{schema.Name}
	default:
		return c.Projects.owners(path.Clean(file))
	}
}
