package plan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/cleanup"
	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

var errCommandFailed = errors.New("the command failed")

// generate gives what a schema's command makes of a tree. It may make nothing only where the schema did not exist yet.
func (c *comparer) generate(ctx context.Context, in *tree.Tree, s side) (source.Set, error) {
	if in.Untrusted {
		return source.Set{}, fmt.Errorf("a command generates it, and commands are not run on %w", tree.ErrUntrusted)
	}
	slot := c.cacheSlot(in.Commit, s.Schema)
	kept, cached := slot.read()
	set := kept.Set
	if in.Commit == "" {
		set, cached = c.built.ofWorkingTree[s.Schema]
	}
	binary := ""
	if s.probed {
		var err error
		if binary, err = c.placeForBinary(in.Commit, s.Schema); err != nil {
			return source.Set{}, err
		}
		cached = cached && markUsed(binary) && (in.Commit == "" || kept.matches(binary))
	}
	if !cached {
		if c.Log != nil {
			fmt.Fprintln(c.Log, text.Line(fmt.Sprintf("Generating the schema %s from %s.", s.Name, in)))
		}
		var said strings.Builder
		var err error
		if set, err = c.build(ctx, in, s.Schema, binary, &said); err != nil {
			return source.Set{}, fmt.Errorf("generating the schema %s from %s: %w", s.Name, in, err)
		}
		if len(set.Files) == 0 && (in == c.after && !c.AllowAbsent || isListedIn(ctx, in, s)) {
			return source.Set{}, fmt.Errorf("the command for the schema %s succeeded in %s, but did not produce %s%s", s.Name, in, cmp.Or(s.Path, "any output"), &said)
		}
		if slot.write(set, binary); in.Commit == "" {
			c.built.ofWorkingTree[s.Schema] = set
		}
	}
	set.Name, set.Generated, set.Binary, set.Answers = in.Label(set.Name), true, binary, slot.file(answersEnding)
	for i := range set.Files {
		set.Files[i].Name = in.Label(set.Files[i].Name)
	}
	return set, nil
}

// isListedIn reports whether a tree's own config lists a generated schema, and so is known to have had it.
func isListedIn(ctx context.Context, in *tree.Tree, s side) bool {
	listed, _ := config.ListedSchemas(ctx, in) // A config that cannot be read has been warned of.
	return slices.ContainsFunc(listed, func(own config.Schema) bool { return own.Name == s.Name && !own.Ignore })
}

// build runs the command in a temporary checkout, so that nothing it writes reaches the user's own.
// A provider is kept as keepAs, unless that is empty. said gets the end of its diagnostics.
func (c *comparer) build(ctx context.Context, in *tree.Tree, entry config.Schema, keepAs string, said *strings.Builder) (source.Set, error) {
	dir, remove, err := cleanup.TempDir("schemarelease-")
	if err != nil {
		return source.Set{}, err
	}
	defer remove()
	if err := in.Store.Export(ctx, dir); err != nil {
		return source.Set{}, err
	}
	shell := process.Program{Path: "sh", Args: []string{"-e", "-c", entry.Command}, Dir: dir, Env: github.WithoutToken(git.WithoutRepository(os.Environ())), Said: said}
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
	if entry.Binary() != "" {
		spec, file = entry.Path, entry.Binary()
	}
	if _, err := os.Lstat(filepath.Join(dir, file)); errors.Is(err, fs.ErrNotExist) {
		return source.Set{}, nil
	}
	set, err := (&source.Reader{Dir: dir}).Read(ctx, spec)
	if err == nil && keepAs != "" {
		err = keepBinary(set.Binary, keepAs)
	}
	return set, err
}

func printedSet(schemaName string, printed []byte) (source.Set, error) {
	if len(bytes.TrimSpace(printed)) == 0 {
		return source.Set{}, nil
	}
	name := "the output of the command for " + schemaName
	file, err := source.NewFile(name, "", printed)
	return source.Set{Name: name, Files: []source.File{file}}, err
}
