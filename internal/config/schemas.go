package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// Schemas lists a repository's schemas.
type Schemas []Schema

// Validate refuses two schemas of one name, since the schemas of two releases are paired by name.
func (s Schemas) Validate() error {
	seen := map[string]bool{}
	for _, schema := range s {
		if schema.Name != "" && seen[schema.Name] {
			return fmt.Errorf("two schemas are named %q", schema.Name)
		}
		seen[schema.Name] = true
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

	// isManifests says that this is an entry of kubernetes.manifests, which is read as a schema is.
	isManifests bool
}

// Validate checks one entry under "schemas" in the config, and cleans its path.
// An entry that only ignores a schema needs no more than a name or a path.
func (s *Schema) Validate() error {
	onlyIgnores := s.Ignore && (s.Name != "" || s.Path != "")
	if !onlyIgnores {
		if err := s.checkRequiredKeys(); err != nil {
			return err
		}
	}
	return s.cleanPath()
}

// checkRequiredKeys refuses a schema's entry that lacks a key which is needed to read or to probe the schema.
func (s *Schema) checkRequiredKeys() error {
	binary, isProvider := strings.CutPrefix(s.Path, source.ProviderScheme)
	switch {
	case s.Name == "":
		return errors.New("a schema needs a name")
	case s.Path == "" && s.Command == "":
		return fmt.Errorf("the schema %q needs a path, a command or both", s.Name)
	case isProvider && s.Command == "":
		return fmt.Errorf("the schema %q needs the command that builds %s, so that earlier releases can be built too",
			s.Name, binary)
	case s.Probe && !isProvider:
		return fmt.Errorf("the schema %q cannot be probed, since its path is not %sBINARY", s.Name, source.ProviderScheme)
	}
	return nil
}

// cleanPath puts the schema's path in its shortest form, and keeps any
// "tfprovider:" before it. It refuses a URL, and a path that leaves the repository.
func (s *Schema) cleanPath() error {
	if s.Path == "" {
		return nil
	}

	file := strings.TrimPrefix(s.Path, source.ProviderScheme)
	scheme := strings.TrimSuffix(s.Path, file)
	cleaned := path.Clean(file)
	if file == "" || !fs.ValidPath(cleaned) || strings.Contains(file, "://") {
		return fmt.Errorf("%q is not a path inside the repository, written from its root", s.Path)
	}
	s.Path = scheme + cleaned
	return nil
}

// Binary returns the path of the Terraform provider that the schema's command
// builds. It is empty unless the schema's path is written tfprovider:BINARY.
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

// Overlaps reports whether two descriptions refer to the same schema: they have the same name, or the path of one
// contains that of the other. Callers use it so that one schema is not counted twice, as when it is both listed in the
// config and discovered.
func (s Schema) Overlaps(other Schema) bool {
	sameName := s.Name != "" && s.Name == other.Name
	return sameName || s.Holds(other.Path) || other.Holds(s.Path)
}

// Hold reports whether file is one of the schemas' files, or is in one of their folders.
func (s Schemas) Hold(file string) bool {
	return slices.ContainsFunc(s, func(schema Schema) bool { return schema.Holds(file) })
}

// Describe names the schema in a sentence: "the schema acme".
func (s Schema) Describe() string {
	if s.isManifests {
		return "the manifests of " + strconv.Quote(s.Name)
	}
	return "the schema " + s.Name
}

// Where says, for messages, where the schema comes from: its path or, without one, its command.
func (s Schema) Where() string {
	if s.Path == "" {
		return "the output of " + s.Command
	}
	return s.Path
}
