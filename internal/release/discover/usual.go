// Package discover finds the schemas of a repository that does not list them: in the usual places, and by content.
package discover

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
)

var (
	pulumiSchemaPath = regexp.MustCompile(`^provider/cmd/pulumi-resource-([^/]+)/schema\.(?:json|yaml)$`)
	usualPlaces      = config.Schemas{
		{Name: "crds", Path: "package/crds"},
		{Name: "crd-bases", Path: "config/crd/bases"},
		{Name: "openapi", Path: "api/openapi-spec/swagger.json"},
	}
)

// IsPulumiPlace reports whether a path is where Pulumi providers keep their schema.
func IsPulumiPlace(file string) bool { return pulumiSchemaPath.MatchString(file) }

// WithUsual is the listed schemas, then those that they leave out in the usual places below a folder.
func WithUsual(ctx context.Context, in *tree.Tree, folder string, listed config.Schemas) (config.Schemas, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(listed)
	add := func(found config.Schema) {
		if !slices.ContainsFunc(all, found.Overlaps) {
			all = append(all, found)
		}
	}
	for _, entry := range entries {
		if match := pulumiSchemaPath.FindStringSubmatch(strings.TrimPrefix(entry.Path, folder+"/")); match != nil && tree.Within(folder, entry.Path) {
			add(config.Schema{Name: match[1], Path: entry.Path})
		}
	}
	for _, file := range []string{path.Join(folder, "schema.json"), path.Join(folder, "schema.yaml")} {
		if listed.Hold(file) {
			continue
		}
		if name, err := pulumiPackageIn(ctx, in, file); err != nil {
			return nil, err
		} else if name != "" {
			add(config.Schema{Name: name, Path: file})
		}
	}
	for _, place := range usualPlaces {
		place.Path = path.Join(folder, place.Path)
		// "crds" is a likely name for a listed folder, which must not hide this one.
		if slices.ContainsFunc(listed, func(s config.Schema) bool { return s.Name == place.Name && s.Command == "" && !s.Ignore }) {
			place.Name = place.Path
		}
		if Offers(ctx, in, place) {
			add(place)
		}
	}
	return all, nil
}

// Offers reports whether a tree has a schema's files, or a command stands in for them.
// What cannot be reached counts, so that reading it reports why.
func Offers(ctx context.Context, in *tree.Tree, schema config.Schema) bool {
	if schema.Command != "" {
		return true
	}
	files, err := in.Locate(ctx, schema.Path)
	return len(files) > 0 || err != nil
}

// pulumiPackageIn names the package in a file called schema.json, which may be anything.
// It is empty only when the file is missing, or plainly something else.
func pulumiPackageIn(ctx context.Context, in *tree.Tree, file string) (string, error) {
	raw, err := in.ReadFile(ctx, file)
	if errors.Is(err, tree.ErrUntrusted) {
		return file, nil
	} else if raw == nil {
		return "", err
	}
	switch documents, readable := parse(raw); {
	case !readable:
		return file, nil
	case len(documents) > 0 && pulumi.Recognises(documents[0]):
		return cmp.Or(documents[0].Get("name").Text(), file), nil
	}
	return "", nil
}

func parse(raw []byte) (documents []document.Node, readable bool) {
	file, err := source.NewFile("", "", raw)
	if err == nil {
		documents, err = document.Parse(file, document.RootOnly)
	}
	return documents, err == nil
}
