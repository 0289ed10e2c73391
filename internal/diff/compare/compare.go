// Package compare takes sources to findings: it tells each side's format from its
// content, loads both, and hands them to the walker.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
	"github.com/schemarelease/schemarelease/internal/schema/terraform"
)

// loader is one format's way in.
type loader struct {
	format     schema.Format
	recognises func(document.Node) bool
	load       func([]document.Node) (*schema.Schema, error)
}

var loaders = []loader{
	{schema.CRD, kube.RecognisesCRD, kube.LoadCRDs},
	{schema.Kubernetes, kube.RecognisesSpec, kube.LoadSpec},
	{schema.Terraform, terraform.Recognises, only(terraform.Load)},
	{schema.Pulumi, pulumi.Recognises, only(pulumi.Load)},
}

func descends(path []string) bool {
	return pulumi.Descends(path) || terraform.Descends(path) || kube.Descends(path)
}

// only adapts the loader of a format whose schema is a single document.
func only(load func(document.Node) (*schema.Schema, error)) func([]document.Node) (*schema.Schema, error) {
	return func(documents []document.Node) (*schema.Schema, error) {
		if len(documents) > 1 {
			path, line := documents[0].Position()
			return nil, documents[1].Errorf("this is a second schema, after the one at %s:%d; compare them one at a time", path, line)
		}
		return load(documents[0])
	}
}

// Load indexes the schema in a source. Documents of no known format beside it are passed over and counted.
func Load(set source.Set) (*schema.Schema, error) {
	loaded, _, err := load(set, nil)
	return loaded, err
}

// load is Load for a source of which some files, given by their paths, have been parsed already.
func load(set source.Set, known map[string]*parsedFile) (loaded *schema.Schema, files []*parsedFile, err error) {
	charts := chartsIn(set)
	if files, err = parse(slices.DeleteFunc(slices.Clone(set.Files), charts.isScaffolding), known); err != nil {
		return nil, nil, charts.explain(err)
	}
	var documents []document.Node
	for _, file := range files {
		documents = append(documents, file.documents...)
	}
	loaded, err = index(set, documents, charts)
	return loaded, files, err
}

// index hands the documents to the loader of their format.
func index(set source.Set, documents []document.Node, charts charts) (*schema.Schema, error) {
	var chosen *loader
	var own []document.Node
	for _, root := range documents {
		at := slices.IndexFunc(loaders, func(l loader) bool { return l.recognises(root) })
		if at < 0 {
			continue
		}
		if chosen = cmp.Or(chosen, &loaders[at]); chosen != &loaders[at] {
			return nil, root.Errorf("this belongs to %s, but %s also holds %s", loaders[at].format.Describe(), set.Name, chosen.format.Describe())
		}
		own = append(own, root)
	}
	if chosen == nil {
		return nil, unrecognised(set, documents)
	}
	loaded, err := chosen.load(own)
	if err != nil {
		return nil, charts.explain(err)
	}
	if loaded.Format == schema.CRD {
		charts.explainLater(loaded)
	}
	loaded.Root, loaded.PassedOver = own[0], len(documents)-len(own)
	loaded.Dump.Generated, loaded.Dump.Binary, loaded.Dump.Answers = set.Generated, set.Binary, set.Answers
	return loaded, nil
}

// LoadAll reads several SOURCE arguments as one schema.
func LoadAll(ctx context.Context, reader *source.Reader, specs []string) (*schema.Schema, error) {
	all := source.Set{Name: strings.Join(specs, ", ")}
	for _, spec := range specs {
		set, err := reader.Read(ctx, spec)
		if err != nil {
			return nil, err
		}
		all.Files, all.Folder = append(all.Files, set.Files...), all.Folder || set.Folder
	}
	return Load(all)
}

func parse(files []source.File, known map[string]*parsedFile) ([]*parsedFile, error) {
	parsed, errs := make([]*parsedFile, len(files)), make([]error, len(files))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		if parsed[i] = known[file.Path]; parsed[i] != nil {
			continue
		}
		group.Go(func() error {
			var documents []document.Node
			documents, errs[i] = documentsOf(file)
			parsed[i] = &parsedFile{file, kube.Manifests(documents), map[schema.Key]*schema.Entry{}}
			return errs[i]
		})
	}
	if group.Wait() != nil {
		return nil, cmp.Or(errs...) // The first by name, not the first to fail.
	}
	return parsed, nil
}

// documentsOf refuses what a failed generator leaves behind, in a folder too: an empty file, or its error message.
func documentsOf(file source.File) ([]document.Node, error) {
	if len(bytes.TrimSpace(file.Data)) == 0 {
		return nil, emptyError(file.Name)
	}
	documents, err := document.Parse(file, descends)
	if err != nil {
		return nil, err
	}
	for _, root := range documents {
		if err := kube.CommandFailure(root); err != nil {
			return nil, err
		}
	}
	return documents, nil
}

const knownFormats = "a Pulumi package schema, a Terraform schema dump, a Kubernetes OpenAPI spec or a CRD"

// ErrNothingInFolder marks a folder whose files can all be read, and are no schema.
var ErrNothingInFolder = errors.New("nothing in the folder is " + knownFormats)

func emptyError(name string) error {
	return fmt.Errorf("%s:1: it is empty, and should hold %s", name, knownFormats)
}

func unrecognised(set source.Set, documents []document.Node) error {
	switch {
	case set.Folder:
		return fmt.Errorf("%s: %w", set.Name, ErrNothingInFolder)
	case len(documents) == 0:
		return emptyError(set.Name)
	}
	return documents[0].Errorf("this is not %s", knownFormats)
}

// Sets compares two sources that have been read.
func Sets(before, after source.Set) (diff.Result, error) {
	was, is, err := both(func() (*schema.Schema, error) { return Load(before) }, func() (*schema.Schema, error) { return Load(after) })
	if err != nil {
		return diff.Result{}, err
	}
	return Loaded(before.Name, after.Name, was, is)
}

// Comparer takes two loaded schemas to findings. The names stand for them in errors.
type Comparer func(ctx context.Context, oldName, newName string, before, after *schema.Schema) (diff.Result, error)

// Schemas is Loaded as a Comparer.
func Schemas(_ context.Context, oldName, newName string, before, after *schema.Schema) (diff.Result, error) {
	return Loaded(oldName, newName, before, after)
}

// Sources reads two SOURCE arguments and compares them.
func Sources(ctx context.Context, reader *source.Reader, before, after string, comparer Comparer) (diff.Result, error) {
	open := func(spec string) func() (*schema.Schema, error) {
		return func() (*schema.Schema, error) {
			set, err := reader.Read(ctx, spec)
			if err != nil {
				return nil, err
			}
			return Load(set)
		}
	}
	was, is, err := both(open(before), open(after))
	if err != nil {
		return diff.Result{}, err
	}
	return comparer(ctx, before, after, was, is)
}

// both loads two sides at once.
func both(loadOld, loadNew func() (*schema.Schema, error)) (before, after *schema.Schema, err error) {
	var oldErr error
	var loading sync.WaitGroup
	loading.Go(func() { before, oldErr = loadOld() })
	after, err = loadNew()
	loading.Wait()
	return before, after, cmp.Or(oldErr, err)
}

// Loaded compares two schemas, which must be of one format. The names stand for them in the error.
func Loaded(oldName, newName string, before, after *schema.Schema) (diff.Result, error) {
	if before.Format != after.Format {
		return diff.Result{}, fmt.Errorf("%s is %s and %s is %s; different formats cannot be compared",
			oldName, before.Format.Describe(), newName, after.Format.Describe())
	}
	if before.Dump.Binary != "" && after.Dump.Binary != "" {
		terraform.MatchProviderName(before, after)
	}
	return diff.Compare(before, after)
}
