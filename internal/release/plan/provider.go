package plan

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/declared"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe/gosource"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file has what a comparison does with the Go source of a Terraform provider.

// providerBuild is one run of the command that builds a provider.
type providerBuild struct {
	checkout *checkout
	in       *tree.Tree
	entry    config.Schema
	// keepBinaryAt, unless empty, is where the binary is copied to.
	keepBinaryAt string
	diagnostics  *strings.Builder
}

// errHookFailed marks a build that may succeed in a checkout without the hook.
var errHookFailed = errors.New("the command fails once the code that reads the declarations is added")

// run builds a Terraform provider, and returns its schema with what its Go source declares, such as defaults. Those are
// read by the hook, which is code that is added to the build. If the build fails with the hook, it is tried without,
// and then once more with it. If only the plain build works, the result has the schema alone, and says why.
func (b providerBuild) run(ctx context.Context) (source.Set, error) {
	set, hookErr := b.attempt(ctx, gosource.Inject)
	if !errors.Is(hookErr, errHookFailed) || ctx.Err() != nil {
		return set, hookErr
	}

	// This adds no hook, and gives the first failure as the reason why the declarations are missing.
	skipHook := func(string) (*gosource.Checkout, error) { return nil, hookErr }
	withoutHook, err := b.attempt(ctx, skipHook)
	if err != nil {
		return source.Set{}, err
	}

	// The first failure may have been one of the network. The result is cached, so the hook gets a second try.
	set, err = b.attempt(ctx, gosource.Inject)
	if errors.Is(err, errHookFailed) {
		return withoutHook, ctx.Err()
	}
	return set, err
}

// attempt builds a Terraform provider once, in a clean checkout, and reads its schema from the binary. A command that
// makes no binary gives an empty result.
//
// Before the build, inject adds the hook that reports what the Go source declares. If inject returns an error, the
// build goes on without the hook, and the result records that error as WhyUndeclared. A build that fails with the hook
// gives errHookFailed.
func (b providerBuild) attempt(ctx context.Context, inject func(dir string) (*gosource.Checkout, error)) (source.Set, error) {
	dir, err := b.checkout.prepare(ctx, b.in, b.entry.Command)
	if err != nil {
		return source.Set{}, err
	}

	hooked, whyUndeclared := inject(dir)
	var environment []string
	// A build without the hook is the fallback, so it runs just as the user wrote it.
	if hooked != nil {
		environment = []string{goFlagsForQuickLink(ctx)}
	}
	_, err = runCommand(ctx, dir, b.entry, b.diagnostics, environment...)
	switch {
	case err != nil && hooked != nil:
		const longest = 300
		return source.Set{}, fmt.Errorf("%w (%s)", errHookFailed, text.Brief(text.SingleSpaced(err.Error()), longest))
	case err != nil || isAbsent(dir, b.entry.Binary()):
		return source.Set{}, err
	}

	var declarations *declared.Provider
	var reading sync.WaitGroup
	if hooked != nil {
		reading.Go(func() { declarations, whyUndeclared = hooked.Read(ctx, filepath.Join(dir, b.entry.Binary())) })
	}
	set, err := (&source.Reader{Dir: dir}).Read(ctx, b.entry.Path)
	if err == nil && b.keepBinaryAt != "" {
		err = keepBinary(set.Binary, b.keepBinaryAt)
	}
	reading.Wait()

	set.Declared = declarations
	if whyUndeclared != nil && !errors.Is(whyUndeclared, gosource.ErrNoGoSource) {
		set.WhyUndeclared = whyUndeclared.Error()
	}
	// A read that was interrupted must not be cached as one that failed.
	return set, errors.Join(err, ctx.Err())
}

// identifyInputs gives each side of a Terraform provider a key: a hash of the files that it is built from, if those are
// known. Equal keys show that there is nothing to compare, and the working tree's build can be cached by its key as a
// commit's is. A tree that cannot be read gets no key, and its build reports the fault.
func (c *comparer) identifyInputs(ctx context.Context, p *pair) {
	// To read all the Go files of a commit that only GitHub has would take a request for each.
	if p.new.Binary() == "" || c.after.IsRemote() {
		return
	}
	inputs, _ := gosource.ReadInputs(ctx, p.new.Command, c.after)
	if inputs == nil {
		return
	}

	p.new.inputsKey, _ = inputs.Key(ctx, c.after)
	// The inputs were worked out from the new command, and say nothing of another one.
	if p.old.Path == p.new.Path && p.old.Command == p.new.Command {
		p.old.inputsKey, _ = inputs.Key(ctx, c.before)
	}
}

// buildsAlike reports whether both trees are sure to build the same Terraform provider, so that there is nothing to
// compare. They are if the files that it is built from have the same hash (inputsKey) in both.
func (c *comparer) buildsAlike(ctx context.Context, p *pair) bool {
	if p.new.inputsKey == "" || p.new.inputsKey != p.old.inputsKey {
		return false
	}

	// A command that is new in the config has to show once that it works, by making some files. If it does not, the
	// answer is false. The caller then goes on to the full comparison, which runs the command and reports its error.
	wasListed := slices.ContainsFunc(c.oldSchemas, func(old config.Schema) bool { return old.Command == p.new.Command })
	if wasListed {
		return true
	}
	built, err := c.generate(ctx, c.after, p.new)
	return err == nil && len(built.Files) > 0
}

// quickLinkFlags spare the linker the debugging information, which is about half of its work. Go lets later flags,
// and those of the command itself, overrule them.
const quickLinkFlags = "-ldflags=-w"

// goFlagsForQuickLink returns the environment entry "GOFLAGS=..." under which a provider is built. It has the linker
// leave out debugging information, which saves time, and then has the user's own flags.
func goFlagsForQuickLink(ctx context.Context) string {
	// The user's flags may be in Go's own settings, which the variable would hide. If go cannot be run, the provider's
	// build cannot be using it either, so the error does not matter.
	own, _ := exec.CommandContext(ctx, "go", "env", "GOFLAGS").Output()
	return "GOFLAGS=" + quickLinkFlags + " " + strings.TrimSpace(string(own))
}

// pointAtSource gives each finding on a generated Terraform schema the line of Go that declares its place. The
// schema's own lines are nowhere that a maintainer could look.
func (c *comparer) pointAtSource(ctx context.Context, p *pair, findings []finding.Finding) {
	if p.new.Command == "" || p.new.loaded.Format != schema.Terraform {
		return
	}

	var inOld, inNew []*finding.Finding
	for i := range findings {
		if findings[i].InOld {
			inOld = append(inOld, &findings[i])
		} else {
			inNew = append(inNew, &findings[i])
		}
	}

	upgrade := diff.NewUpgrade(p.old.loaded, p.new.loaded, findings)
	pointAt(ctx, c.before, p.old.loaded, inOld, func(f *finding.Finding) finding.Place { return f.Place })
	pointAt(ctx, c.after, p.new.loaded, inNew, func(f *finding.Finding) finding.Place { return upgrade.Successor(f.Place) })
}

// pointAt sets the file and line of each finding to where one tree's Go source declares its field or resource. loaded
// is that tree's Terraform schema. placeOf returns a finding's place as that tree names it, which matters after a
// rename. A finding whose declaration is not found keeps its position.
func pointAt(
	ctx context.Context, in *tree.Tree, loaded *schema.Schema, findings []*finding.Finding, placeOf func(*finding.Finding) finding.Place,
) {
	// A finding holds without its line, so source that cannot be read is no reason to fail.
	positions, _ := gosource.Locate(ctx, in, loaded, lists.Map(findings, placeOf))
	for _, f := range findings {
		if position, isFound := positions[placeOf(f)]; isFound {
			f.File, f.Line = position.File, position.Line
		}
	}
}
