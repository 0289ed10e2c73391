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

	"github.com/schemarelease/schemarelease/internal/base/process"
	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/client/github"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
)

var (
	errCommandFailed  = errors.New("the command failed")
	errCommandSkipped = errors.New("a command generates it, and none was to be run")
)

// generate returns the schema files that a command in the config generates from a tree. It runs the command only if its
// output is not cached from an earlier run. If the schema's Terraform provider is to be probed, the result also has the
// paths of the built binary and of the file that caches the probe's answers.
func (c *comparer) generate(ctx context.Context, in *tree.Tree, s side) (set source.Set, err error) {
	if in.Untrusted {
		return source.Set{}, fmt.Errorf("a command generates it, and commands are not run on %w", tree.ErrUntrusted)
	}
	if c.SkipCommands {
		return source.Set{}, errCommandSkipped
	}
	// The working tree has no commit, so what it makes is cached only if it is known what that depends on.
	revision := cmp.Or(in.Commit, s.inputsKey)
	binary := ""
	if s.probed {
		binary, err = c.placeForBinary(revision, s.Schema)
		if err != nil {
			return source.Set{}, err
		}
	}

	set, isKept := c.keptOutput(revision, s.Schema, binary)
	if !isKept {
		set, err = c.runGenerator(ctx, in, s.Schema, binary)
		if err != nil {
			return source.Set{}, err
		}
		c.keepOutput(revision, s.Schema, binary, set)
	}

	set.Name = in.Label(set.Name)
	set.Generated = true
	set.Binary = binary
	set.Answers = c.cacheSlot(revision, s.Schema).file(answersEnding)
	for i := range set.Files {
		set.Files[i].Name = in.Label(set.Files[i].Name)
	}
	return set, nil
}

// keptOutput returns the cached output of a schema's command for a revision, and reports whether there is any. A working
// tree may have no revision, and its output is then cached in memory, and not on disk. binary is the path of the provider
// that the probe needs, or "". If that file is gone or altered, the command has to run again.
func (c *comparer) keptOutput(revision string, entry config.Schema, binary string) (set source.Set, isKept bool) {
	if revision == "" {
		set, isKept = c.built.ofWorkingTree[entry]
		return set, isKept && (binary == "" || markUsed(binary))
	}

	kept, isKept := c.cacheSlot(revision, entry).read()
	if isKept && binary != "" {
		isKept = markUsed(binary) && kept.cameFrom(binary)
	}
	return kept.Set, isKept
}

// keepOutput saves what a schema's command has made. A revision's output goes into the cache on disk.
// A working tree without one can change unseen, so its output is kept only for the rest of this plan or comparison.
func (c *comparer) keepOutput(revision string, entry config.Schema, binary string, set source.Set) {
	if revision == "" {
		c.built.ofWorkingTree[entry] = set
		return
	}

	slot := c.cacheSlot(revision, entry)
	if slot == "" {
		return
	}
	// A schema that does not load is not cached, or one bad run would fail every later one.
	if _, err := c.Cache.Load(set); err == nil {
		slot.write(set, binary)
	}
}

// runGenerator runs a schema's command on a tree, and logs that first, since it can take long. An empty result means that
// the tree is older than the schema. That is an error if the tree must have the schema: it is the new tree and
// AllowAbsent is not set, or its own config lists the schema.
func (c *comparer) runGenerator(
	ctx context.Context, in *tree.Tree, entry config.Schema, binary string,
) (source.Set, error) {
	if c.Log != nil {
		fmt.Fprintln(c.Log, text.Line(fmt.Sprintf("Generating %s from %s.", entry.Describe(), in)))
	}
	step := progress.Begin(ctx, "Generating %s", entry.Describe())
	defer step.End()

	var diagnostics strings.Builder
	set, err := c.runInCheckout(ctx, in, entry, binary, &diagnostics)
	if err != nil {
		return source.Set{}, fmt.Errorf("generating %s from %s: %w", entry.Describe(), in, err)
	}
	if len(set.Files) > 0 {
		return set, nil
	}

	mustHaveSchema := (in == c.after && !c.AllowAbsent) || isListedIn(ctx, in, entry.Name)
	if mustHaveSchema {
		return source.Set{}, fmt.Errorf("the command for %s succeeded in %s, but did not produce %s%s",
			entry.Describe(), in, cmp.Or(entry.Path, "any output"), &diagnostics)
	}
	return set, nil
}

// isListedIn reports whether a tree's own config lists a schema, so that the tree is known to have had it.
func isListedIn(ctx context.Context, in *tree.Tree, schemaName string) bool {
	listed, _ := config.ListedSchemas(ctx, in) // A config that cannot be read has been warned of.
	return slices.ContainsFunc(listed, func(entry config.Schema) bool { return entry.Name == schemaName && !entry.Ignore })
}

// runInCheckout runs a schema's command in a temporary checkout of a tree, so that nothing it writes reaches the user's
// own, and reads what it made. A provider that it builds is copied to keepBinaryAt, unless that is empty.
// diagnostics receives the end of the command's messages.
func (c *comparer) runInCheckout(
	ctx context.Context, in *tree.Tree, entry config.Schema, keepBinaryAt string, diagnostics *strings.Builder,
) (source.Set, error) {
	if entry.Binary() != "" {
		return providerBuild{c.built.checkout, in, entry, keepBinaryAt, diagnostics}.run(ctx)
	}

	dir, err := c.built.checkout.prepare(ctx, in, entry.Command)
	if err != nil {
		return source.Set{}, err
	}

	printed, err := runCommand(ctx, dir, entry, diagnostics)
	switch {
	case err != nil:
		return source.Set{}, err
	case entry.Path == "":
		return printedSet(entry.Name, printed)
	case isAbsent(dir, entry.Path):
		return source.Set{}, nil
	}
	// "./" keeps a path from being read as another kind of source.
	return (&source.Reader{Dir: dir}).Read(ctx, "./"+entry.Path)
}

// runCommand runs a schema's command in a checkout, with no GitHub token. It returns what the command printed if the
// schema has no path, and so is that output. variables are added to its environment.
func runCommand(ctx context.Context, dir string, entry config.Schema, diagnostics *strings.Builder, variables ...string) ([]byte, error) {
	shell := process.Program{
		Path: "sh",
		Args: []string{"-e", "-c", entry.Command},
		Dir:  dir,
		Env:  append(github.WithoutToken(git.WithoutRepository(os.Environ())), variables...),
		Said: diagnostics,
	}
	var printed bytes.Buffer
	if entry.Path == "" {
		shell.Stdout = &printed
	}
	if err := shell.Run(ctx); err != nil {
		return nil, fmt.Errorf("%w: %w", errCommandFailed, err)
	}
	return printed.Bytes(), nil
}

// isAbsent reports whether a command has left nothing at a path in its checkout.
func isAbsent(dir, path string) bool {
	_, err := os.Lstat(filepath.Join(dir, path))
	return errors.Is(err, fs.ErrNotExist)
}

// printedSet takes what a command printed as the one file of a schema. If it printed only white space, the set is empty.
func printedSet(schemaName string, printed []byte) (source.Set, error) {
	if len(bytes.TrimSpace(printed)) == 0 {
		return source.Set{}, nil
	}
	name := "the output of the command for " + schemaName
	file, err := source.NewFile(name, "", printed)
	return source.Set{Name: name, Files: []source.File{file}}, err
}

// withAdviceOnCommand adds advice to oldErr if it says that a schema's command failed on the old tree, and the old tree's
// config does not list that schema. The command was then probably written with only the new tree in mind. Other errors
// are returned unchanged, as are those in a review of past releases.
func (c *comparer) withAdviceOnCommand(ctx context.Context, p *pair, oldErr error) error {
	if !errors.Is(oldErr, errCommandFailed) || c.reviewsPast() || isListedIn(ctx, c.before, p.old.Name) {
		return oldErr
	}
	return fmt.Errorf("%w\n%s", oldErr, c.adviceOnCommand(ctx, p))
}

// adviceOnCommand says how to mend a command that fails only on the old tree.
// That depends on whether the old tree has the schema as a chart, as plain files, or not at all.
func (c *comparer) adviceOnCommand(ctx context.Context, p *pair) string {
	// If the search fails, the advice for a schema that was not found still holds.
	found, _ := c.Finder.Find(ctx, c.before, discover.Members(p.new.loaded), c.Config.Owns)
	if len(found) == 0 {
		return fmt.Sprintf("If the schema is newer than %s, let the command succeed there and produce nothing", c.before)
	}
	if needsRendering(found[0]) {
		return fmt.Sprintf("%s has this chart in %s; let the command render that folder where it exists",
			c.before, found[0].Path)
	}
	return fmt.Sprintf(
		"%s has this schema in %s; let the command succeed there and produce nothing, and that is compared with",
		c.before, found[0].Path)
}
