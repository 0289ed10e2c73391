// Package discover finds the schemas of a repository that does not list them: in the usual places, and by content.
package discover

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
)

var (
	// pulumiSchemaPath matches provider/cmd/pulumi-resource-acme/schema.json, and captures the package's name.
	pulumiSchemaPath = lazyregexp.New(`^provider/cmd/pulumi-resource-([^/]+)/schema\.(?:json|yaml)$`)
	// kubernetesPlaces are where Crossplane providers, kubebuilder projects and Kubernetes itself keep their schemas.
	kubernetesPlaces = config.Schemas{
		{Name: "crds", Path: "package/crds"},
		{Name: "crd-bases", Path: "config/crd/bases"},
		{Name: "openapi", Path: "api/openapi-spec/swagger.json"},
	}
)

// IsPulumiPlace reports whether a path is where Pulumi providers keep their schema.
func IsPulumiPlace(file string) bool { return pulumiSchemaPath.MatchString(file) }

// WithUsual returns the listed schemas, followed by any others at the conventional paths below a folder, such as
// config/crd/bases. That lets most repositories work without a config. A schema that shares a name or a path with a
// listed one is not added.
func WithUsual(ctx context.Context, in *tree.Tree, folder string, listed config.Schemas) (config.Schemas, error) {
	entries, err := in.EntriesAt(ctx, path.Join(folder, "provider/cmd"))
	if err != nil {
		return nil, err
	}
	inProviders := pulumiProviderSchemas(entries, folder)
	atTop, err := topLevelPulumiSchemas(ctx, in, folder, listed)
	if err != nil {
		return nil, err
	}
	ofKubernetes := kubernetesSchemas(ctx, in, folder, listed)

	all := slices.Clone(listed)
	for _, found := range slices.Concat(inProviders, atTop, ofKubernetes) {
		if !slices.ContainsFunc(all, found.Overlaps) {
			all = append(all, found)
		}
	}
	return all, nil
}

// pulumiProviderSchemas finds, among a tree's entries, each provider/cmd/pulumi-resource-NAME/schema.json or
// schema.yaml below a folder.
func pulumiProviderSchemas(entries []git.Entry, folder string) config.Schemas {
	var found config.Schemas
	for _, entry := range entries {
		match := pulumiSchemaPath.FindStringSubmatch(strings.TrimPrefix(entry.Path, folder+"/"))
		if match != nil && tree.Within(folder, entry.Path) {
			found = append(found, config.Schema{Name: match[1], Path: entry.Path})
		}
	}
	return found
}

// topLevelPulumiSchemas finds the schema.json and schema.yaml directly in a folder, if they hold Pulumi packages.
// It does not read a file that the config lists already.
func topLevelPulumiSchemas(ctx context.Context, in *tree.Tree, folder string, listed config.Schemas) (config.Schemas, error) {
	var found config.Schemas
	for _, file := range []string{path.Join(folder, "schema.json"), path.Join(folder, "schema.yaml")} {
		if listed.Hold(file) {
			continue
		}
		name, err := pulumiPackageIn(ctx, in, file)
		if err != nil {
			return nil, err
		}
		if name != "" {
			found = append(found, config.Schema{Name: name, Path: file})
		}
	}
	return found, nil
}

// kubernetesSchemas returns the schemas that a tree has below a folder at the conventional paths for CRDs and OpenAPI
// specs, such as config/crd/bases. listed has the config's schemas, whose names are avoided.
func kubernetesSchemas(ctx context.Context, in *tree.Tree, folder string, listed config.Schemas) config.Schemas {
	var found config.Schemas
	for _, place := range kubernetesPlaces {
		place.Path = path.Join(folder, place.Path)

		// Two entries of one name count as one schema. "crds" is a likely name for another folder
		// in the config, which must not hide this one, so this one is then named by its path.
		isNameTaken := slices.ContainsFunc(listed, func(s config.Schema) bool {
			return s.Name == place.Name && s.Command == "" && !s.Ignore
		})
		if isNameTaken {
			place.Name = place.Path
		}

		if Offers(ctx, in, place) {
			found = append(found, place)
		}
	}
	return found
}

// Offers reports whether a tree has a schema: its files exist, or a command generates it. A path that cannot be looked up
// counts as existing, so that the attempt to read it reports the error.
func Offers(ctx context.Context, in *tree.Tree, schema config.Schema) bool {
	if schema.Command != "" {
		return true
	}
	files, err := in.Locate(ctx, schema.Path)
	return len(files) > 0 || err != nil
}

// pulumiPackageIn returns the name of the Pulumi package in a file such as schema.json, or "" if the file is missing or
// is clearly not a Pulumi schema. For a file that cannot be read or parsed, it returns the file's path as the name. The
// file then still counts as a schema, and the comparison reports the fault.
func pulumiPackageIn(ctx context.Context, in *tree.Tree, file string) (string, error) {
	raw, err := in.ReadFile(ctx, file)
	if errors.Is(err, tree.ErrUntrusted) {
		return file, nil
	}
	if raw == nil {
		return "", err
	}

	documents, isValid := parse(raw)
	if !isValid {
		return file, nil
	}
	if len(documents) == 0 || !pulumi.Recognises(documents[0]) {
		return "", nil
	}
	return cmp.Or(documents[0].Get("name").Text(), file), nil
}
