package plan

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/document"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
	"github.com/schemarelease/schemarelease/internal/source"
)

// ErrNoSchemas marks a repository in which no schema is listed or found.
var ErrNoSchemas = errors.New("no schema was found in provider/cmd/pulumi-resource-*/, schema.yaml, package/crds, " +
	"config/crd/bases or api/openapi-spec/swagger.json; list yours in " + config.File + ", which schemadiff init starts")

var (
	pulumiSchemaPath = regexp.MustCompile(`^provider/cmd/pulumi-resource-([^/]+)/schema\.(?:json|yaml)$`)
	usualPlaces      = config.Schemas{
		{Name: "crds", Path: "package/crds"},
		{Name: "crd-bases", Path: "config/crd/bases"},
		{Name: "openapi", Path: "api/openapi-spec/swagger.json"},
	}
)

// schemas is the listed schemas, then those in the usual places that they leave out.
func (l *listing) schemas(ctx context.Context, listed config.Schemas) (config.Schemas, error) {
	all := slices.Clone(listed)
	add := func(found config.Schema) {
		if !slices.ContainsFunc(all, func(known config.Schema) bool { return covers(known, found) }) {
			all = append(all, found)
		}
	}
	for _, entry := range l.under("provider/cmd") {
		if match := pulumiSchemaPath.FindStringSubmatch(entry.Path); match != nil {
			add(config.Schema{Name: match[1], Path: entry.Path})
		}
	}
	for _, file := range []string{"schema.json", "schema.yaml"} {
		if slices.ContainsFunc(listed, func(known config.Schema) bool { return known.Holds(file) }) {
			continue
		}
		name, err := l.pulumiPackageIn(ctx, file)
		if err != nil {
			return nil, err
		}
		if name != "" {
			add(config.Schema{Name: name, Path: file})
		}
	}
	for _, place := range usualPlaces {
		// "crds" is a likely name for a listed folder, which must not hide this one.
		if slices.ContainsFunc(listed, func(s config.Schema) bool { return s.Name == place.Name && s.Command == "" && !s.Ignore }) {
			place.Name = place.Path
		}
		if l.has(ctx, place.Path) {
			add(place)
		}
	}
	return all, nil
}

// covers reports whether two entries stand for the same schema.
func covers(known, other config.Schema) bool {
	return known.Name != "" && known.Name == other.Name || known.Holds(other.Path) || other.Holds(known.Path)
}

// has reports whether anything is at target. What cannot be reached counts, so that reading it reports why.
func (l *listing) has(ctx context.Context, target string) bool {
	files, err := l.locate(ctx, target)
	return len(files) > 0 || err != nil
}

// pulumiPackageIn names the package in a file at the root, where a file called schema.json
// may be anything. It is empty only when the file is missing, or plainly something else.
func (l *listing) pulumiPackageIn(ctx context.Context, file string) (string, error) {
	raw, found, err := l.readFile(ctx, file)
	if errors.As(err, &skipError{}) {
		return file, nil
	} else if !found {
		return "", err
	}
	decoded, err := source.NewFile(file, file, raw)
	var documents []document.Node
	if err == nil {
		documents, err = document.Parse(decoded, func([]string) bool { return false })
	}
	name := ""
	if err != nil {
		name = file
	} else if len(documents) > 0 && pulumi.Recognises(documents[0]) {
		name = cmp.Or(documents[0].Get("name").Text(), file)
	}
	return name, nil
}
