package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/source"
)

// misspeltConfigFile would otherwise be passed over in silence, with its stricter severities.
const misspeltConfigFile = ".schemarelease.yml"

// LoadConfig reads the config file at path, which is relative to dir. With no path it reads
// the one at the root of the repository that holds dir, or gives the zero Config.
func LoadConfig(dir, path string) (policy.Config, error) {
	name := path
	if path == "" {
		found, err := findConfig(dir)
		if found == "" {
			return policy.Config{}, err
		}
		name, path = policy.ConfigFile, found
	}
	path = source.Resolve(dir, path)
	raw, err := os.ReadFile(path)
	if err != nil {
		return policy.Config{}, fmt.Errorf("%s: %w", name, errors.Unwrap(err))
	}
	return policy.ParseConfig(name, raw)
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
	case exists(dir, policy.ConfigFile):
		return filepath.Join(dir, policy.ConfigFile), nil
	case exists(dir, misspeltConfigFile):
		return "", fmt.Errorf("%s is not read; rename it to %s", misspeltConfigFile, policy.ConfigFile)
	}
	return "", nil
}

// ReadConfig reads the config at a tree's root, or gives the zero Config.
func ReadConfig(ctx context.Context, tree Tree) (policy.Config, error) {
	files, err := list(ctx, tree, false)
	if err != nil {
		return policy.Config{}, err
	}
	raw, found, err := files.readFile(ctx, policy.ConfigFile)
	if !found {
		return policy.Config{}, err
	}
	config, err := policy.ParseConfig(files.label(policy.ConfigFile), raw)
	config.File = policy.ConfigFile
	return config, err
}

// listedSchemas is the schemas that the tree's own config lists.
func (l *listing) listedSchemas(ctx context.Context) (policy.Schemas, error) {
	raw, found, err := l.readFile(ctx, policy.ConfigFile)
	if !found {
		return nil, err
	}
	return policy.ParseSchemas(l.label(policy.ConfigFile), raw)
}
