package plan

import (
	"context"
	"io"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/progress"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/install"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Options say how two trees are compared.
type Options struct {
	// Config lists the schemas that are not in the usual places, and Finder finds those that have moved.
	Config config.Config
	Finder *discover.Finder
	// AllowAbsent accepts a listed schema that neither tree has, as in releases older than it is.
	AllowAbsent bool
	// Past, unless nil, is for a review of past releases, and holds the schemas that the repository has today.
	// These are then looked for by content, and one that cannot be read is skipped and does not end the comparison.
	Past Today
	// Thorough reads even what is the same on both sides, to learn whether it can be read.
	Thorough bool
	// WholeRelease says that the new tree will be judged under a version number. A Go SDK can be wrong for that number
	// without any change, so SDKs are then read even where nothing has changed.
	WholeRelease bool
	// SkipCommands lists a schema that a command generates as not compared, even if only an old release's config has it.
	SkipCommands bool
	// Cache, unless nil, spares a series of comparisons the files that it has loaded before.
	Cache *compare.Cache
	// Installs, unless nil, spares such a series the files of which it knows what Kubernetes releases install them.
	Installs *install.Reader
	// sharedCheckout, unless nil, spares such a series the writing of every file for each command.
	sharedCheckout *checkout
	// Probe overrides the config on which Terraform providers are probed.
	Probe probe.Choice
	// Getenv locates the cache of generated schemas. Nil means no cache.
	Getenv func(name string) string
	// Log, when not nil, is told of each command before it runs.
	Log io.Writer
	// Inspect, when not nil, sees each schema that both sides have, and that may have changed.
	Inspect func(name string, before, after *schema.Schema) error
}

// Comparer gives the function that compares two loaded schemas. If withProbe is set, it also probes their providers.
func (o Options) Comparer(withProbe bool) compare.Comparer {
	return probe.Options{Config: o.Config, Log: o.Log}.Comparer(withProbe)
}

// reviewsPast reports whether the comparison is part of a review of past releases, as in "schemadiff history". Nobody can
// fix a broken schema in those, so such a schema is skipped and is not an error.
func (o Options) reviewsPast() bool { return o.Past != nil }

// Comparison is what changed in all the schemas of a repository.
type Comparison struct {
	finding.Result
	// Schemas names those that either side has, and Paired counts those that both have.
	Schemas []string
	Paired  int
	// Skipped has a sentence for each schema that was not compared.
	Skipped []text.Rich
	// NewUnread says that one was skipped for a fault that is known to be on the new side.
	NewUnread bool
	Warnings  []text.Rich

	// goSDKs are those of the Pulumi packages. What is wrong with one depends on the version, so AsRelease judges them.
	goSDKs []goSDKPair
}

// IsEmpty reports whether neither side has a schema, not even one that was skipped.
func (c Comparison) IsEmpty() bool { return len(c.Schemas) == 0 && len(c.Skipped) == 0 }

// Compare compares every schema of two trees.
func Compare(ctx context.Context, before, after *tree.Tree, options Options) (Comparison, error) {
	built := options.newBuilds()
	defer built.remove()
	return compareTrees(ctx, before, after, options, built)
}

// comparer is one comparison of two trees. It gathers its result in the Comparison.
type comparer struct {
	Options
	Comparison
	built         *builds
	before, after *tree.Tree
	// oldSchemas are those of the tree before, and newSchemas those of the tree after.
	oldSchemas, newSchemas config.Schemas
}

// compareTrees compares all the schemas of two trees: it pairs them, loads them, looks for those that have moved
// to other paths, and compares each pair. Schemas that a command generates are kept in built, so that further
// comparisons need not generate them again.
func compareTrees(ctx context.Context, before, after *tree.Tree, options Options, built *builds) (Comparison, error) {
	step := progress.Begin(ctx, "Comparing %s with %s", after, before)
	defer step.End()

	c := &comparer{Options: options, built: built, before: before, after: after}
	if err := c.listSchemas(ctx); err != nil {
		return Comparison{}, err
	}
	pairs := c.pairSchemas(ctx)
	c.noteOtherProjects()

	anyProbed := slices.ContainsFunc(pairs, c.probes)
	if anyProbed {
		defer c.trimCache()
	}

	pairs, err := c.loadPairs(ctx, pairs)
	if err != nil {
		return Comparison{}, err
	}
	pairs, err = c.followMoves(ctx, pairs)
	if err != nil {
		return Comparison{}, err
	}
	if err := c.comparePairs(ctx, pairs); err != nil {
		return Comparison{}, err
	}
	if err := c.readGoSDKs(ctx, pairs); err != nil {
		return Comparison{}, err
	}
	if err := c.compareInstallation(ctx, pairs); err != nil {
		return Comparison{}, err
	}

	if c.Probe == probe.Always && !anyProbed {
		c.warn("Nothing was probed, since no schema has a path of the form `%sBINARY`.", source.ProviderScheme)
	}
	finding.Sort(c.Findings)
	return c.Comparison, nil
}

// probes reports whether the Terraform provider behind a pair's new schema is to be probed.
func (c *comparer) probes(p *pair) bool { return c.Probe.Covers(p.new.Schema) }

// comparePairs compares the old and the new side of each schema. If one fails, the comparison stops with that error,
// unless maySkip allows the schema to be listed as not compared.
func (c *comparer) comparePairs(ctx context.Context, pairs []*pair) error {
	for _, p := range pairs {
		err := c.comparePair(ctx, p)
		if err == nil {
			continue
		}
		if !c.maySkip(ctx, err) {
			return err
		}
		c.noteSkipped(p, err)
	}
	return nil
}

// comparePair records the findings for one schema, which may have been added, removed or changed. If neither side
// is loaded there is nothing to record: either its files are unchanged, or its content has moved and is compared
// as part of another pair.
func (c *comparer) comparePair(ctx context.Context, p *pair) error {
	switch {
	case p.isAdded():
		return c.recordAdded(p)
	case p.isRemoved():
		c.record(p.name, wholeSchemaChange(finding.SchemaRemoved, p.name, p.old.file, finding.Removed))
	case p.old.loaded != nil && p.new.loaded != nil:
		return c.compareSides(ctx, p)
	}
	return nil
}

// recordAdded records that a schema is new. There is no old side to compare it with, but it is still checked for defects,
// such as a CRD that the API server would refuse.
func (c *comparer) recordAdded(p *pair) error {
	defects, err := diff.DefectsOf(p.new.loaded)
	if err != nil {
		return err
	}
	c.record(p.name, wholeSchemaChange(finding.SchemaAdded, p.name, p.new.file, finding.Added))
	c.record(p.name, finding.Result{Findings: defects})
	return nil
}

// compareSides compares the two sides of a schema that both trees have, and records the findings. It probes the Terraform
// providers only if both trees build one. Last, it passes both sides to the optional Inspect callback, for callers that
// need more of the schemas than the findings.
func (c *comparer) compareSides(ctx context.Context, p *pair) error {
	if p.new.probed && !p.old.probed {
		c.warn("The schema `%s` was not probed, since %s does not build it as a provider.", p.name, c.before)
	}

	compareLoaded := c.Comparer(p.old.probed && p.new.probed)
	oldName := "the schema " + p.name + " in " + c.before.String()
	newName := "that in " + c.after.String()
	result, err := compareLoaded(ctx, oldName, newName, p.old.loaded, p.new.loaded)
	if err != nil {
		return err
	}
	c.pointAtSource(ctx, p, result.Findings)
	c.record(p.name, result)
	c.Paired++

	if c.Inspect == nil {
		return nil
	}
	return c.Inspect(p.name, p.old.loaded, p.new.loaded)
}

// wholeSchemaChange is a result with one finding, which says that the named schema was added or removed as a whole.
func wholeSchemaChange(rule finding.RuleID, name, file string, form finding.Form) finding.Result {
	whole := finding.Place{Subject: schema.Key{Kind: schema.KindSchema, Name: name}}
	f := finding.New(rule, whole, finding.WholeSubject, schema.NoDirection, finding.Change{Statement: finding.Statement{Form: form}})
	f.Position = finding.Position{File: file, InOld: rule == finding.SchemaRemoved}
	return finding.Result{Findings: []finding.Finding{f}}
}

// record adds one schema's result to the comparison, and marks each finding with that schema's name.
// A finding without a file, as in a generated schema, loses its line, since users cannot look that up.
func (c *comparer) record(name string, result finding.Result) {
	c.Schemas = lists.Union(c.Schemas, name)
	for i := range result.Findings {
		f := &result.Findings[i]
		f.Schema = name
		if f.File == "" {
			f.Line = 0
		}
	}
	c.Add(result)
}
