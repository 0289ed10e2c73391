package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/schemarelease/schemarelease/internal/compare"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/git"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/source"
)

// Options say how two trees are compared.
type Options struct {
	// Config lists the schemas that are not in the usual places.
	Config config.Config
	// Untrusted runs no command and follows no link. The schemas that need either are skipped.
	Untrusted bool
	// AllowAbsent accepts a listed schema that neither tree has, as in releases older than it is.
	AllowAbsent bool
	// Getenv locates the cache of generated schemas. Nil means no cache.
	Getenv func(name string) string
	// Log, when not nil, is told of each command before it runs.
	Log io.Writer
	// Inspect, when not nil, sees each schema that was loaded. A side that lacks it is nil.
	Inspect func(name string, before, after *schema.Schema) error
}

// Comparison is what changed in all the schemas of a repository.
type Comparison struct {
	diff.Result
	// Schemas names the schemas that were compared.
	Schemas []string
	// Skipped has a sentence for each schema that was not.
	Skipped  []string
	Warnings []string
}

// Judge applies a config to the comparison. A verdict with a skipped schema does not pass.
func (c Comparison) Judge(title string, cfg config.Config, judging policy.Options) policy.Verdict {
	verdict := policy.Judge(cfg, title, c.Result, judging)
	c.Annotate(&verdict)
	return verdict
}

// Annotate adds the comparison's warnings and skipped schemas to its verdict.
func (c Comparison) Annotate(verdict *policy.Verdict) {
	verdict.Warnings = slices.Concat(c.Warnings, verdict.Warnings)
	verdict.Skip(c.Skipped)
}

// Compare compares every schema of two trees. A nil before stands for a first release.
// A file of before is not read when after has the same blob at the same path, and a
// schema whose blob IDs are known and equal on both sides is not read at all.
func Compare(ctx context.Context, before, after Tree, options Options) (Comparison, error) {
	if before == nil {
		before = emptyTree{}
	}
	c := &comparer{Options: options}
	var err error
	if c.before, err = list(ctx, before, options.Untrusted); err != nil {
		return Comparison{}, err
	}
	if c.after, err = list(ctx, after, options.Untrusted); err != nil {
		return Comparison{}, err
	}
	listedBefore, err := c.before.listedSchemas(ctx)
	if err != nil {
		c.Warnings = append(c.Warnings, fmt.Sprintf("The schemas that the config of %s lists are not known: %v.", c.before.where(), err))
	}
	pairs, err := pairSchemas(ctx, c.before, c.after, options.Config.Schemas, listedBefore)
	if err != nil {
		return Comparison{}, err
	}
	if len(pairs) == 0 && !options.AllowAbsent {
		return Comparison{}, ErrNoSchemas
	}
	for _, pair := range pairs {
		var skip skipError
		if err := c.comparePair(ctx, pair); errors.As(err, &skip) {
			c.Skipped = append(c.Skipped, fmt.Sprintf("The schema %s was not compared: %s.", pair.name, skip.reason))
		} else if err != nil {
			return Comparison{}, err
		}
	}
	if err := c.reportUnpaired(); err != nil {
		return Comparison{}, err
	}
	diff.Sort(c.Findings)
	return c.Comparison, nil
}

type comparer struct {
	Options
	Comparison
	before, after  *listing
	added, removed []unpaired
}

// unpaired is a schema that only one side has.
type unpaired struct {
	name, file string
	loaded     *schema.Schema
}

func (c *comparer) comparePair(ctx context.Context, pair pairing) error {
	if c.isUnchanged(ctx, pair) {
		c.Schemas = append(c.Schemas, pair.name)
		return nil
	}
	newSet, raw, err := c.read(ctx, c.after, pair.new, nil)
	if err != nil {
		return err
	}
	if pair.new.Command != "" && len(newSet.Files) == 0 && !c.AllowAbsent {
		return fmt.Errorf("the command for the schema %s succeeded in %s, but did not produce %s", pair.name, c.after.where(), cmp.Or(pair.new.Path, "any output"))
	}
	oldSet, _, err := c.read(ctx, c.before, pair.old, raw)
	if errors.Is(err, errCommandFailed) && pair.old == pair.new {
		return fmt.Errorf("%w\nIf the schema is newer than %s, let the command succeed there and produce nothing", err, c.before.where())
	} else if err != nil {
		return err
	}
	var before *schema.Schema
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { before, oldErr = load(oldSet) })
	after, newErr := load(newSet)
	switch loading.Wait(); {
	case oldErr != nil || newErr != nil:
		return cmp.Or(newErr, oldErr)
	case before == nil && after == nil:
		return c.absent(pair.name)
	case before == nil:
		c.added = append(c.added, unpaired{pair.name, newSet.Files[0].Path, after})
	case after == nil:
		c.removed = append(c.removed, unpaired{pair.name, oldSet.Files[0].Path, before})
	default:
		return c.compareLoaded(pair.name, before, after)
	}
	return nil
}

func (c *comparer) absent(name string) error {
	at := slices.IndexFunc(c.Config.Schemas, func(s config.Schema) bool { return s.Name == name })
	if c.AllowAbsent || at < 0 {
		return nil
	}
	return fmt.Errorf("%s: the schema %s is not at %s in %s or in %s; correct the path or, if git ignores the file, give the command that makes it",
		cmp.Or(c.Config.File, config.File), name, c.Config.Schemas[at].Path, c.after.where(), c.before.where())
}

func (c *comparer) isUnchanged(ctx context.Context, pair pairing) bool {
	if pair.old.Path == "" || pair.new.Path == "" || pair.old.Command != "" || pair.new.Command != "" {
		return false
	}
	was, oldErr := c.before.locate(ctx, pair.old.Path)
	is, newErr := c.after.locate(ctx, pair.new.Path)
	return oldErr == nil && newErr == nil && slices.EqualFunc(was, is, func(a, b located) bool { return a.Blob != "" && a.Blob == b.Blob })
}

// read gives a schema's files on one side, and none when that side lacks it.
func (c *comparer) read(ctx context.Context, side *listing, entry config.Schema, known rawFiles) (source.Set, rawFiles, error) {
	if _, empty := side.Tree.(emptyTree); empty || entry == (config.Schema{}) {
		return source.Set{}, nil, nil
	}
	if entry.Command != "" {
		set, err := c.generate(ctx, side, entry)
		return set, nil, err
	}
	files, err := side.locate(ctx, entry.Path)
	if len(files) == 0 {
		return source.Set{}, nil, err
	}
	return side.readSet(ctx, entry.Path, files, known)
}

func load(set source.Set) (*schema.Schema, error) {
	if len(set.Files) == 0 {
		return nil, nil
	}
	return compare.Load(set)
}

func (c *comparer) compareLoaded(name string, before, after *schema.Schema) error {
	if before.Format != after.Format {
		return fmt.Errorf("the schema %s is %s in %s and %s in %s; different formats cannot be compared",
			name, before.Format.Describe(), c.before.where(), after.Format.Describe(), c.after.where())
	}
	result, err := diff.Compare(before, after)
	if err != nil {
		return err
	}
	return c.record(name, result, before, after)
}

func (c *comparer) record(name string, result diff.Result, before, after *schema.Schema) error {
	c.Schemas = append(c.Schemas, name)
	for _, finding := range result.Findings {
		if finding.Schema = name; finding.File == "" {
			finding.Line = 0
		}
		c.Findings = append(c.Findings, finding)
	}
	for _, note := range result.NotChecked {
		if !slices.Contains(c.NotChecked, note) {
			c.NotChecked = append(c.NotChecked, note)
		}
	}
	if c.Inspect == nil {
		return nil
	}
	return c.Inspect(name, before, after)
}

// reportUnpaired reports the schemas that came or went. One of each, in one format, is a move.
func (c *comparer) reportUnpaired() error {
	if len(c.added) == 1 && len(c.removed) == 1 && c.added[0].loaded.Format == c.removed[0].loaded.Format {
		return c.compareLoaded(c.added[0].name, c.removed[0].loaded, c.added[0].loaded)
	}
	var errs []error
	for _, one := range c.added {
		errs = append(errs, c.record(one.name, one.result(diff.SchemaAdded, "was added"), nil, one.loaded))
	}
	for _, one := range c.removed {
		errs = append(errs, c.record(one.name, one.result(diff.SchemaRemoved, "was removed"), one.loaded, nil))
	}
	return cmp.Or(errs...)
}

func (u unpaired) result(id diff.RuleID, what string) diff.Result {
	finding := diff.Finding{Rule: id, Severity: id.Row().Severity(schema.NoDirection), SubjectKind: schema.KindSchema, Subject: u.name, File: u.file, InOld: id == diff.SchemaRemoved}
	finding.Word(diff.Wording{Noun: "schema", Name: u.name, Change: what})
	return diff.Result{Findings: []diff.Finding{finding}}
}

// emptyTree is what comes before a first release.
type emptyTree struct{}

func (emptyTree) Name() string                                        { return "any earlier release" }
func (emptyTree) List(context.Context) ([]git.Entry, error)           { return nil, nil }
func (emptyTree) Read(context.Context, []git.Entry) ([][]byte, error) { return nil, nil }
