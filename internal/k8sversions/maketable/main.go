// Command maketable makes the embedded Kubernetes table from a folder of OpenAPI v2 specs
// and the lifecycle methods of k8s.io/api.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/specs"
	"github.com/schemarelease/schemarelease/internal/schema"
)

func main() {
	output := flag.String("o", "internal/k8sversions/table.json", "write the table to `FILE`")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: maketable [-o FILE] FOLDER-OF-SPECS")
		os.Exit(2)
	}
	table, err := generate(context.Background(), flag.Arg(0))
	if err == nil {
		err = os.WriteFile(*output, table, 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "maketable:", err)
		os.Exit(2)
	}
}

func generate(ctx context.Context, folder string) ([]byte, error) {
	all, err := readSpecs(ctx, folder)
	if err != nil {
		return nil, err
	}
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
	if err := correct(table); err != nil {
		return nil, err
	}
	addDefaults(table, all)
	return table.Encode()
}

// readSpecs passes over v3 documents, each of which holds only one group.
func readSpecs(ctx context.Context, folder string) ([]k8sversions.Spec, error) {
	set, err := new(source.Reader).Read(ctx, folder)
	if err != nil {
		return nil, err
	}
	var all []k8sversions.Spec
	for _, file := range set.Files {
		spec, err := specs.Load(source.Set{Name: file.Name, Files: []source.File{file}}, 0)
		if err != nil {
			return nil, err
		}
		if spec.Schema.Spec.OpenAPI == 2 {
			all = append(all, spec)
		}
	}
	return all, nil
}

// requireCompleteSpecs refuses a gap, which would read as the removal of whatever the gap hides.
func requireCompleteSpecs(table *k8sversions.Table, all []k8sversions.Spec) error {
	if len(all) == 0 {
		return fmt.Errorf("it holds no OpenAPI v2 spec")
	}
	missing := k8sversions.Between(table.Oldest(), table.Newest())
	for _, spec := range all {
		if hasAlpha(spec.Schema) {
			missing = missing.Without(k8sversions.Only(spec.Release))
		}
	}
	if !missing.IsEmpty() {
		return fmt.Errorf("it has no spec with every API turned on for %s", missing)
	}
	return nil
}

// hasAlpha tells a spec of every API from that of a server with default settings.
func hasAlpha(spec *schema.Schema) bool {
	for key := range spec.Entries {
		if key.Kind == schema.KindKind && strings.Contains(key.Name, "alpha") {
			return true
		}
	}
	return false
}

// addDefaults goes by Kubernetes' policy for alpha and stable APIs. A beta may be either, so servers decide.
func addDefaults(table *k8sversions.Table, all []k8sversions.Spec) {
	var servers []k8sversions.Spec
	for _, spec := range all {
		if !hasAlpha(spec.Schema) {
			servers = append(servers, spec)
		}
	}
	for _, api := range table.APIs {
		switch {
		case strings.Contains(api.Version, "alpha"):
			api.Default = k8sversions.Off
		case strings.Contains(api.Version, "beta"):
			api.Default = observedDefault(api, servers)
		default:
			api.Default = k8sversions.On
		}
	}
}

func observedDefault(api *k8sversions.API, servers []k8sversions.Spec) k8sversions.Default {
	var on, off bool
	for _, server := range servers {
		if api.Served.Has(server.Release) {
			served := server.Schema.Entries[schema.Key{Kind: schema.KindKind, Name: api.String()}] != nil
			on, off = on || served, off || !served
		}
	}
	switch {
	case on == off:
		return ""
	case on:
		return k8sversions.On
	}
	return k8sversions.Off
}
