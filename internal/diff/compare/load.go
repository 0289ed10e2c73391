package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
	"github.com/schemarelease/schemarelease/internal/schema/terraform"
)

// loader recognises and loads the documents of one format.
type loader struct {
	format     schema.Format
	recognises func(document.Node) bool
	load       func([]document.Node) (*schema.Schema, error)
}

// loaders are asked in this order whether they recognise a document.
var loaders = []*loader{
	{schema.CRD, kube.RecognisesCRD, kube.LoadCRDs},
	{schema.Kubernetes, kube.RecognisesSpec, kube.LoadSpec},
	{schema.Terraform, terraform.Recognises, singleDocument(terraform.Load)},
	{schema.Pulumi, pulumi.Recognises, singleDocument(pulumi.Load)},
}

// loaderFor returns the loader of a document's format, or nil if the document is no schema.
func loaderFor(root document.Node) *loader {
	for _, candidate := range loaders {
		if candidate.recognises(root) {
			return candidate
		}
	}
	return nil
}

// descendsInAnyFormat reports whether document.Parse should list the members of the object at a path of keys, such as
// ["resources"], instead of leaving it as raw bytes. A file is parsed before its format is known, so this is true of
// any object in which one of the formats keeps its entries.
func descendsInAnyFormat(path []string) bool {
	return pulumi.Descends(path) || terraform.Descends(path) || kube.Descends(path)
}

// singleDocument adapts the loader of a format whose schema is one document, and makes a second one an error.
func singleDocument(load func(document.Node) (*schema.Schema, error)) func([]document.Node) (*schema.Schema, error) {
	return func(documents []document.Node) (*schema.Schema, error) {
		if len(documents) > 1 {
			path, line := documents[0].Position()
			return nil, documents[1].Errorf(
				"this is a second schema, after the one at %s:%d; compare them one at a time", path, line)
		}
		return load(documents[0])
	}
}

// Load detects the format of the schema in a source from its content, and returns the schema with its entries not yet
// decoded. Other documents beside the schema are skipped, and counted so that they can be reported as a gap.
func Load(set source.Set) (*schema.Schema, error) {
	loaded, _, err := loadReusing(set, nil)
	return loaded, err
}

// LoadAll reads the sources that several command-line arguments name, and loads all their files as one schema, such as
// one set of CRDs from several folders.
func LoadAll(ctx context.Context, reader *source.Reader, arguments []string) (*schema.Schema, error) {
	all := source.Set{Name: strings.Join(arguments, ", ")}
	for _, argument := range arguments {
		set, err := reader.Read(ctx, argument)
		if err != nil {
			return nil, err
		}
		all.Files = append(all.Files, set.Files...)
		all.Folder = all.Folder || set.Folder
	}
	return Load(all)
}

// loadReusing loads the schema in a source, without parsing again the files that alreadyParsed holds by their paths.
// It also returns all the source's parsed files, for a cache to keep.
func loadReusing(set source.Set, alreadyParsed map[string]*parsedFile) (*schema.Schema, []*parsedFile, error) {
	charts := chartsIn(set)
	files, err := parseFiles(lists.Reject(set.Files, charts.isScaffolding), alreadyParsed)
	if err != nil {
		return nil, nil, charts.withRenderHint(err)
	}

	var documents []document.Node
	for _, file := range files {
		documents = append(documents, file.Documents...)
	}
	loaded, err := loadDocuments(set, documents, charts)
	if err != nil {
		return nil, nil, err
	}
	loaded.Files = lists.Map(files, func(file *parsedFile) document.Parsed { return file.Parsed })
	return loaded, files, nil
}

// loadDocuments loads a source's parsed documents as one schema, with the loader that recognises them, and counts the
// documents that are no schema. It returns an error if the source has schemas of two formats, or none.
func loadDocuments(set source.Set, documents []document.Node, charts charts) (*schema.Schema, error) {
	var chosen *loader
	var recognised []document.Node
	for _, root := range documents {
		found := loaderFor(root)
		if found == nil {
			continue
		}
		if chosen != nil && found != chosen {
			return nil, root.Errorf("this belongs to %s, but %s also holds %s",
				found.format.Describe(), set.Name, chosen.format.Describe())
		}
		chosen = found
		recognised = append(recognised, root)
	}
	if chosen == nil {
		return nil, noSchemaError(set, documents)
	}

	loaded, err := chosen.load(recognised)
	if err != nil {
		return nil, charts.withRenderHint(err)
	}
	if loaded.Format == schema.CRD {
		charts.addRenderHintToDecoding(loaded)
	}

	loaded.Root = recognised[0]
	loaded.PassedOver = len(documents) - len(recognised)

	// These are set only for a Terraform schema that was read from a built provider.
	loaded.Dump.Generated = set.Generated
	loaded.Dump.Provider = set.Provider
	return loaded, nil
}

// parsedFile is a file with its documents, among which each Kubernetes List has been replaced with its items.
type parsedFile struct {
	document.Parsed
	// crds is filled by a Cache. It holds the entries that the file defines, each of which keeps what it has decoded.
	crds map[schema.Key]*schema.Entry
}

// parseFiles parses files on all cores, apart from those that alreadyParsed holds by their paths.
// If several fail, the error is that of the first in the list, so that it is the same on every run.
func parseFiles(files []source.File, alreadyParsed map[string]*parsedFile) ([]*parsedFile, error) {
	type outcome struct {
		file *parsedFile
		err  error
	}
	outcomes := lists.MapInParallel(files, func(file source.File) outcome {
		if known := alreadyParsed[file.Path]; known != nil {
			return outcome{file: known}
		}
		parsed, err := parseFile(file)
		return outcome{file: parsed, err: err}
	})

	parsed := make([]*parsedFile, len(files))
	for i, result := range outcomes {
		if result.err != nil {
			return nil, result.err
		}
		parsed[i] = result.file
	}
	return parsed, nil
}

// parseFile parses one file of a source. It refuses what a failed generator leaves behind, which is an empty file or
// an error message, even in a folder. Passing over such a file would make its CRDs look removed.
func parseFile(file source.File) (*parsedFile, error) {
	if len(bytes.TrimSpace(file.Data)) == 0 {
		return nil, emptyError(file.Name)
	}
	documents, err := document.Parse(file, descendsInAnyFormat)
	if err != nil {
		return nil, err
	}
	for _, root := range documents {
		if err := kube.CommandFailure(root); err != nil {
			return nil, err
		}
	}
	parsed := document.Parsed{File: file, Documents: kube.Manifests(documents)}
	return &parsedFile{Parsed: parsed, crds: map[schema.Key]*schema.Entry{}}, nil
}

const knownFormats = "a Pulumi package schema, a Terraform schema dump, a Kubernetes OpenAPI spec or a CRD"

// ErrNothingInFolder marks a folder whose files can all be read, and are no schema.
var ErrNothingInFolder = errors.New("nothing in the folder is " + knownFormats)

// emptyError returns the error for a file that should hold a schema, and holds nothing.
func emptyError(name string) error {
	return fmt.Errorf("%s:1: it is empty, and should hold %s", name, knownFormats)
}

// noSchemaError returns the error for a source in which no loader recognised a document.
func noSchemaError(set source.Set, documents []document.Node) error {
	switch {
	case set.Folder:
		return fmt.Errorf("%s: %w", set.Name, ErrNothingInFolder)
	case len(documents) == 0:
		return emptyError(set.Name)
	}
	return documents[0].Errorf("this is not %s", knownFormats)
}
