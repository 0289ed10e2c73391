package config

import (
	"cmp"
	"context"
	"fmt"
	"syscall"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// misspeltFile is a likely wrong name for the config. It is an error, since
// it would otherwise be passed over in silence, with its stricter severities.
const misspeltFile = ".schemarelease.yml"

// Load reads the config at path among files, and fails if it is missing. With an empty
// path it reads .schemarelease.yaml, and gives the zero Config if the repository has none.
func Load(ctx context.Context, files tree.Files, path string) (Config, error) {
	name := cmp.Or(path, File)
	raw, err := files.ReadFile(ctx, name)
	if err != nil {
		return Config{}, err
	}
	if raw != nil {
		config, err := Parse(files.Label(name), raw)
		config.File = name
		return config, err
	}

	if path != "" {
		return Config{}, fmt.Errorf("%s: %w", files.Label(path), syscall.ENOENT)
	}
	if files.Has(ctx, misspeltFile) {
		return Config{}, fmt.Errorf("%s is not read; rename it to %s", files.Label(misspeltFile), File)
	}
	return Config{}, nil
}

// LoadFromDisk reads the config at path, which is relative to dir. With an empty path it looks for the
// usual file at the root of the repository that holds dir or, outside any, in dir itself. It needs no git.
func LoadFromDisk(ctx context.Context, dir, path string) (Config, error) {
	root, dirFromRoot := tree.RootOf(ctx, dir, "")
	folder := root
	if path != "" {
		folder = dir
	}

	config, err := Load(ctx, tree.Disk(folder), path)
	config.root = root
	config.workingDir = dirFromRoot
	return config, err
}

// ListedSchemas reads only the "schemas" section of the config among files, and returns nothing if there is no config.
// It is for the config of a past release: a mistake in another section can no longer be corrected there, so it must not
// stop a comparison.
func ListedSchemas(ctx context.Context, files tree.Files) (Schemas, error) {
	var config struct {
		Schemas Schemas `yaml:"schemas"`
	}
	err := decodeSections(ctx, files, &config)
	return config.Schemas, err
}

// decodeSections reads those sections of the config among files that target has fields for. Without a config, it leaves
// target alone.
func decodeSections[T any](ctx context.Context, files tree.Files, target *T) error {
	raw, err := files.ReadFile(ctx, File)
	if raw == nil {
		return err
	}
	return decodeKnownKeys(files.Label(File), raw, target)
}

// LoadForProject reads the config from disk, and returns it as it applies to one
// project: the named one, or else the one that version or the user's folder points to.
func LoadForProject(ctx context.Context, dir, path, project string, version versioning.Tag) (Config, error) {
	config, err := LoadFromDisk(ctx, dir, path)
	if err != nil {
		return config, err
	}
	return config.ForProject(project, version)
}
