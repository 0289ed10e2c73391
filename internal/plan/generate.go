package plan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/process"
	"github.com/schemarelease/schemarelease/internal/source"
	"github.com/schemarelease/schemarelease/internal/text"
)

var errCommandFailed = errors.New("the command failed")

// generate gives what a schema's command makes of a tree, and no files when it makes nothing.
func (c *comparer) generate(ctx context.Context, side *listing, entry config.Schema) (source.Set, error) {
	tree, buildable := side.Tree.(Buildable)
	switch {
	case c.Untrusted:
		return source.Set{}, skipError{"a command generates it, and commands are not run on untrusted code"}
	case !buildable:
		return source.Set{}, skipError{"a command generates it, which needs " + side.where() + " in the local clone"}
	}
	slot := c.cacheSlot(tree.Commit(), entry)
	set, cached := slot.read()
	if !cached {
		if c.Log != nil {
			fmt.Fprintln(c.Log, text.Line(fmt.Sprintf("Generating the schema %s from %s.", entry.Name, side.where())))
		}
		var err error
		if set, err = c.build(ctx, tree, entry); err != nil {
			return source.Set{}, fmt.Errorf("generating the schema %s from %s: %w", entry.Name, side.where(), err)
		}
		slot.write(set)
	}
	set.Name, set.Generated = side.label(set.Name), true
	for i := range set.Files {
		set.Files[i].Name = side.label(set.Files[i].Name)
	}
	return set, nil
}

// build runs the command in a temporary checkout, so that nothing it writes reaches the user's own.
func (c *comparer) build(ctx context.Context, tree Buildable, entry config.Schema) (source.Set, error) {
	dir, err := os.MkdirTemp("", "schemarelease-")
	if err != nil {
		return source.Set{}, err
	}
	defer removeAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return source.Set{}, err
	}
	if err := tree.Export(ctx, dir); err != nil {
		return source.Set{}, err
	}
	shell := process.Program{Path: "sh", Args: []string{"-e", "-c", entry.Command}, Dir: dir, Env: git.WithoutRepository(os.Environ())}
	var printed bytes.Buffer
	if entry.Path == "" {
		shell.Stdout = &printed
	}
	if err := shell.Run(ctx); err != nil {
		return source.Set{}, fmt.Errorf("%w: %w", errCommandFailed, err)
	}
	if entry.Path == "" {
		return printedSet(entry.Name, printed.Bytes())
	}
	// "./" keeps a path from being read as another kind of source.
	spec, file := "./"+entry.Path, entry.Path
	if binary, isProvider := strings.CutPrefix(entry.Path, source.ProviderScheme); isProvider {
		spec, file = entry.Path, binary
	}
	if _, err := os.Lstat(filepath.Join(dir, file)); errors.Is(err, fs.ErrNotExist) {
		return source.Set{}, nil
	}
	return (&source.Reader{Dir: dir, Getenv: c.Getenv}).Read(ctx, spec)
}

func printedSet(schemaName string, printed []byte) (source.Set, error) {
	if len(bytes.TrimSpace(printed)) == 0 {
		return source.Set{}, nil
	}
	name := "the output of the command for " + schemaName
	file, err := source.NewFile(name, "", printed)
	return source.Set{Name: name, Files: []source.File{file}}, err
}

// removeAll also removes read-only folders, such as a Go module cache that a build put there.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}
