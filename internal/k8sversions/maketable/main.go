// Command maketable makes the two embedded tables about Kubernetes from a folder of OpenAPI v2 specs and from k8s.io/api.
// One says what each release serves, and the other has the history of the types that CRDs embed.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/specs"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

func main() {
	tablePath := flag.String("o", "internal/k8sversions/table.json", "write the lifecycle table to `FILE`")
	typesPath := flag.String("types", "internal/diff/kubetypes/types.json", "write the table of types to `FILE`")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: maketable [-o FILE] [-types FILE] FOLDER-OF-SPECS")
		os.Exit(2)
	}

	if err := writeTables(context.Background(), flag.Arg(0), *tablePath, *typesPath); err != nil {
		fmt.Fprintln(os.Stderr, "maketable:", err)
		os.Exit(2)
	}
}

// writeTables makes two files from the Kubernetes OpenAPI specs in a folder: the table of what each release serves, at
// tablePath, and that of the types which CRDs embed, at typesPath. If the folder lacks a full spec for this program's
// release of k8s.io/api, one is made from that module's Go types. It writes neither file unless both could be made.
func writeTables(ctx context.Context, folder, tablePath, typesPath string) error {
	files, err := readSpecs(ctx, folder)
	if err != nil {
		return err
	}
	files, err = withSpecFromGoTypes(files)
	if err != nil {
		return err
	}

	table, err := generate(folder, files)
	if err != nil {
		return err
	}
	types, err := generateTypes(files)
	if err != nil {
		return err
	}

	if err := os.WriteFile(tablePath, table, 0o644); err != nil {
		return err
	}
	return os.WriteFile(typesPath, types, 0o644)
}

// generateTypes makes the text of types.json, by which package kubetypes recognises the types that CRDs embed. It reads
// the specs, and adds the defaults and markers that are listed by hand. The caller has checked that no release is
// missing.
func generateTypes(files []specFile) ([]byte, error) {
	byRelease, err := readDefinitions(files)
	if err != nil {
		return nil, err
	}

	table := typeTable(byRelease)
	if err := addMarkers(table); err != nil {
		return nil, err
	}
	return table.Encode()
}

// generate makes the text of table.json. It starts from what the specs of a folder serve, and adds the lifecycles of
// Kubernetes' Go types, the corrections that are listed by hand, and whether each API is on by default.
func generate(folder string, files []specFile) ([]byte, error) {
	all := lists.Map(files, func(file specFile) k8sversions.Spec { return file.Spec })
	table, err := k8sversions.Build(all)
	if err != nil {
		return nil, err
	}
	if err := requireCompleteSpecs(table, all); err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}

	if err := addLifecycles(table); err != nil {
		return nil, err
	}
	if err := applyCorrections(table); err != nil {
		return nil, err
	}
	addDefaults(table, all)
	return table.Encode()
}

// specFile is a spec, with the file that it was loaded from.
type specFile struct {
	k8sversions.Spec
	file source.File
}

// readSpecs loads each OpenAPI v2 spec in a folder. It passes over v3 documents, each of which holds only one group.
func readSpecs(ctx context.Context, folder string) ([]specFile, error) {
	set, err := new(source.Reader).Read(ctx, folder)
	if err != nil {
		return nil, err
	}

	var all []specFile
	for _, file := range set.Files {
		spec, err := specs.Load(source.Set{Name: file.Name, Files: []source.File{file}}, 0)
		if err != nil {
			return nil, err
		}
		if spec.Schema.Spec.OpenAPI == 2 {
			all = append(all, specFile{Spec: spec, file: file})
		}
	}
	return all, nil
}

// requireCompleteSpecs returns an error unless each Kubernetes release, from the oldest to the newest, has an OpenAPI
// spec from a server with every API turned on. Without one, the APIs that are off by default would look as if that
// release had removed them.
func requireCompleteSpecs(table *k8sversions.Table, all []k8sversions.Spec) error {
	if len(all) == 0 {
		return fmt.Errorf("it holds no OpenAPI v2 spec")
	}

	missing := kuberelease.Between(table.Oldest(), table.Newest())
	for _, spec := range all {
		if hasEveryAPI(spec) {
			missing = missing.Without(kuberelease.Only(spec.Release))
		}
	}
	if !missing.IsEmpty() {
		return fmt.Errorf("it has no spec with every API turned on for %s", missing)
	}
	return nil
}

// hasEveryAPI reports whether an OpenAPI spec comes from a server with every API turned on, rather than from one with
// default settings. The sign is an alpha version, which a default server never serves. Only such a spec shows all that
// a release has, and only the other sort shows what is on by default.
func hasEveryAPI(spec k8sversions.Spec) bool {
	for key := range spec.Schema.Entries {
		if key.Kind == schema.KindKind && schema.IsAlpha(key.Name) {
			return true
		}
	}
	return false
}

// addDefaults records whether each API is on by default. By Kubernetes' policy, an alpha API is off and a stable one
// is on. A beta may be either, so the specs of servers with default settings decide.
func addDefaults(table *k8sversions.Table, all []k8sversions.Spec) {
	defaultServers := lists.Reject(all, hasEveryAPI)
	for _, api := range table.APIs {
		switch {
		case schema.IsAlpha(api.Version):
			api.Default = k8sversions.Off
		case strings.Contains(api.Version, "beta"):
			api.Default = observedDefault(api, defaultServers)
		default:
			api.Default = k8sversions.On
		}
	}
}

// observedDefault says whether an API is on by default, going by the specs of servers with default settings in the
// releases that have it. The answer is empty if there is no such spec, or if they disagree.
func observedDefault(api *k8sversions.API, defaultServers []k8sversions.Spec) k8sversions.Default {
	key := schema.Key{Kind: schema.KindKind, Name: api.String()}
	var seenOn, seenOff bool
	for _, server := range defaultServers {
		if !api.Served.Has(server.Release) {
			continue
		}
		if server.Schema.Entries[key] != nil {
			seenOn = true
		} else {
			seenOff = true
		}
	}

	switch {
	case seenOn && !seenOff:
		return k8sversions.On
	case seenOff && !seenOn:
		return k8sversions.Off
	}
	return ""
}
