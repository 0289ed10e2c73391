package plan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/probe"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Options say how two trees are compared.
type Options struct {
	// Config lists the schemas that are not in the usual places, and Finder finds those that have moved.
	Config config.Config
	Finder *discover.Finder
	// AllowAbsent accepts a listed schema that neither tree has, as in releases older than it is.
	AllowAbsent bool
	// Past, unless nil, is for a review of past releases. These schemas are then looked for
	// by content, and one that cannot be read is skipped and does not end the comparison.
	Past Today
	// Thorough reads even what is the same on both sides, to learn whether it can be read.
	Thorough bool
	// Cache, unless nil, spares a series of comparisons the files that it has loaded before.
	Cache *compare.Cache
	// Probe overrides the config on which Terraform providers are probed.
	Probe probe.Choice
	// Getenv locates the cache of generated schemas. Nil means no cache.
	Getenv func(name string) string
	// Log, when not nil, is told of each command before it runs.
	Log io.Writer
	// Inspect, when not nil, sees each schema that both sides have, and that may have changed.
	Inspect func(name string, before, after *schema.Schema) error
}

// Comparer compares two schemas, and probes their providers if that is wanted.
func (o Options) Comparer(wanted bool) compare.Comparer {
	return probe.Options{Config: o.Config, Log: o.Log}.Comparer(wanted)
}

// Comparison is what changed in all the schemas of a repository.
type Comparison struct {
	diff.Result
	// Schemas names those that either side has, and Paired counts those that both have.
	Schemas []string
	Paired  int
	// Skipped has a sentence for each schema that was not compared.
	Skipped []string
	// NewUnread says that one was skipped for a fault that is known to be on the new side.
	NewUnread bool
	Warnings  []string
}

// IsEmpty reports that neither side has a schema.
func (c Comparison) IsEmpty() bool { return len(c.Schemas)+len(c.Skipped) == 0 }

// Compare compares every schema of two trees.
func Compare(ctx context.Context, before, after *tree.Tree, options Options) (Comparison, error) {
	built := newBuilds()
	defer built.remove()
	return compareTrees(ctx, before, after, options, built)
}

// compareTrees is Compare for a caller that shares its builds between several comparisons.
func compareTrees(ctx context.Context, before, after *tree.Tree, options Options, built *builds) (Comparison, error) {
	c := &comparer{Options: options, built: built, before: before, after: after}
	pairs, err := c.pairSchemas(ctx)
	if err != nil {
		return Comparison{}, err
	}
	anyProbed := slices.ContainsFunc(pairs, c.probes)
	if anyProbed {
		defer c.trimCache()
	}
	var loaded []*pair
	for _, p := range pairs {
		if err := c.loadPair(ctx, p); err == nil {
			loaded = append(loaded, p)
		} else if err := c.skip(ctx, p, err); err != nil {
			return Comparison{}, err
		}
	}
	if loaded, err = c.followMoves(ctx, loaded); err != nil {
		return Comparison{}, err
	}
	for _, p := range takeAsMove(loaded) {
		if err := c.skip(ctx, p, c.comparePair(ctx, p)); err != nil {
			return Comparison{}, err
		}
	}
	if c.Probe == probe.Always && !anyProbed {
		c.warn("Nothing was probed, since no schema has a path of the form %sBINARY.", source.ProviderScheme)
	}
	diff.Sort(c.Findings)
	return c.Comparison, nil
}

type comparer struct {
	Options
	Comparison
	built         *builds
	before, after *tree.Tree
	// earlier and current are the schemas of each tree.
	earlier, current config.Schemas
}

func (c *comparer) probes(p *pair) bool { return c.Probe.Covers(p.new.Schema) }

// skip records a schema that was not compared, or gives back an error that has to end the comparison.
func (c *comparer) skip(ctx context.Context, p *pair, err error) error {
	if err == nil || ctx.Err() != nil || c.Past == nil && !errors.Is(err, tree.ErrUntrusted) && !errors.Is(err, tree.ErrNoClone) {
		return err
	}
	c.Skipped = append(c.Skipped, fmt.Sprintf("The schema %s was not compared: %v.", p.name, err))
	return nil
}

// miss tells of something that nobody listed and that could not be compared.
func (c *comparer) miss(format string, args ...any) {
	if c.Past != nil {
		c.Skipped = append(c.Skipped, fmt.Sprintf(format, args...))
	} else {
		c.warn(format, args...)
	}
}

// takeAsMove pairs the only schema that came with the only one that went, if they are of one format.
func takeAsMove(pairs []*pair) []*pair {
	added := slices.DeleteFunc(slices.Clone(pairs), func(p *pair) bool { return p.old.loaded != nil || p.new.loaded == nil })
	removed := slices.DeleteFunc(slices.Clone(pairs), func(p *pair) bool { return p.old.loaded == nil || p.new.loaded != nil })
	if len(added) == 1 && len(removed) == 1 && added[0].new.loaded.Format == removed[0].old.loaded.Format {
		added[0].old, removed[0].old = removed[0].old, side{}
	}
	return pairs
}

func (c *comparer) comparePair(ctx context.Context, p *pair) error {
	switch before, after := p.old.loaded, p.new.loaded; {
	case before == nil && after == nil:
	case before == nil:
		defects, err := diff.DefectsOf(after)
		if err != nil {
			return err
		}
		c.record(p.name, wholeSchema(diff.SchemaAdded, p.name, p.new.file, "was added"))
		c.record(p.name, diff.Result{Findings: defects})
	case after == nil:
		c.record(p.name, wholeSchema(diff.SchemaRemoved, p.name, p.old.file, "was removed"))
	default:
		if p.new.probed && !p.old.probed {
			c.warn("The schema %s was not probed, since %s does not build it as a provider.", p.name, c.before)
		}
		result, err := c.Comparer(p.old.probed && p.new.probed)(ctx, "the schema "+p.name+" in "+c.before.String(), "that in "+c.after.String(), before, after)
		if err != nil {
			return err
		}
		c.record(p.name, result)
		if c.Paired++; c.Inspect != nil {
			return c.Inspect(p.name, before, after)
		}
	}
	return nil
}

func wholeSchema(id diff.RuleID, name, file, change string) diff.Result {
	finding := diff.Finding{Rule: id, Severity: id.Row().Severity(schema.NoDirection), SubjectKind: schema.KindSchema, Subject: name, File: file, InOld: id == diff.SchemaRemoved}
	finding.Word(diff.Wording{Noun: "schema", Name: name, Change: change})
	return diff.Result{Findings: []diff.Finding{finding}}
}

func (c *comparer) record(name string, result diff.Result) {
	c.Schemas = lists.Union(c.Schemas, name)
	for i := range result.Findings {
		if result.Findings[i].Schema = name; result.Findings[i].File == "" {
			result.Findings[i].Line = 0
		}
	}
	c.Add(result)
}

func (c *comparer) notChecked(notes ...string) { c.NotChecked = lists.Union(c.NotChecked, notes...) }
