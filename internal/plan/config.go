package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/source"
)

// misspeltConfigFile would otherwise be passed over in silence, with its stricter severities.
const misspeltConfigFile = ".schemarelease.yml"

// LoadConfig reads the config file at path, which is relative to dir. With no path it reads
// the one at the root of the repository that holds dir, or gives the zero Config.
func LoadConfig(dir, path string) (config.Config, error) {
	name := path
	if path == "" {
		found, err := findConfig(dir)
		if found == "" {
			return config.Config{}, err
		}
		name, path = config.File, found
	}
	path = source.Resolve(dir, path)
	raw, err := os.ReadFile(path)
	if err != nil {
		return config.Config{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return config.Parse(name, raw)
}

// findConfig looks at the repository's root or, outside any repository, in dir itself.
func findConfig(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	exists := func(dir, name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return !errors.Is(err, fs.ErrNotExist)
	}
	for above := dir; ; above = filepath.Dir(above) {
		if exists(above, ".git") {
			dir = above
			break
		} else if above == filepath.Dir(above) {
			break
		}
	}
	switch {
	case exists(dir, config.File):
		return filepath.Join(dir, config.File), nil
	case exists(dir, misspeltConfigFile):
		return "", fmt.Errorf("%s is not read; rename it to %s", misspeltConfigFile, config.File)
	}
	return "", nil
}

// ReadConfig reads the config at a tree's root, or gives the zero Config.
func ReadConfig(ctx context.Context, tree Tree) (config.Config, error) {
	files, err := list(ctx, tree, false)
	if err != nil {
		return config.Config{}, err
	}
	raw, found, err := files.readFile(ctx, config.File)
	if !found {
		return config.Config{}, err
	}
	cfg, err := config.Parse(files.label(config.File), raw)
	cfg.File = config.File
	return cfg, err
}

// listedSchemas is the schemas that the tree's own config lists.
func (l *listing) listedSchemas(ctx context.Context) (config.Schemas, error) {
	raw, found, err := l.readFile(ctx, config.File)
	if !found {
		return nil, err
	}
	return config.ParseSchemas(l.label(config.File), raw)
}
