package config

import (
	"cmp"
	"context"
	"fmt"
	"syscall"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// misspeltFile would otherwise be passed over in silence, with its stricter severities.
const misspeltFile = ".schemarelease.yml"

// Load reads the config at path among files. With no path it reads the usual one, or gives the zero Config.
func Load(ctx context.Context, files tree.Files, path string) (Config, error) {
	name := cmp.Or(path, File)
	raw, err := files.ReadFile(ctx, name)
	switch {
	case err != nil:
		return Config{}, err
	case raw != nil:
		config, err := Parse(files.Label(name), raw)
		config.File = name
		return config, err
	case path != "":
		return Config{}, fmt.Errorf("%s: %w", files.Label(path), syscall.ENOENT)
	case files.Has(ctx, misspeltFile):
		return Config{}, fmt.Errorf("%s is not read; rename it to %s", files.Label(misspeltFile), File)
	}
	return Config{}, nil
}

// LoadFromDisk is Load for a path from dir. With no path it looks at the root of the repository
// that holds dir or, outside any, in dir itself. It needs no git.
func LoadFromDisk(ctx context.Context, dir, path string) (Config, error) {
	root, within := tree.RootOf(ctx, dir, "")
	from := root
	if path != "" {
		from = dir
	}
	config, err := Load(ctx, tree.Disk(from), path)
	config.root, config.workingDir = root, within
	return config, err
}

// ListedSchemas reads only the schemas of a tree's config. A mistake elsewhere in the config
// of a past release cannot be corrected, so it must not stop a comparison.
func ListedSchemas(ctx context.Context, files tree.Files) (Schemas, error) {
	var config struct {
		Schemas Schemas `yaml:"schemas"`
	}
	raw, err := files.ReadFile(ctx, File)
	if raw != nil {
		err = decodeKnown(files.Label(File), raw, &config)
	}
	return config.Schemas, err
}

// LoadForProject is LoadFromDisk, and then ForProject.
func LoadForProject(ctx context.Context, dir, path, project string, version versioning.Tag) (Config, error) {
	config, err := LoadFromDisk(ctx, dir, path)
	if err != nil {
		return config, err
	}
	return config.ForProject(project, version)
}
