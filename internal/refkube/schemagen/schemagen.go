// Package schemagen makes refkube's Pulumi schema from Kubernetes OpenAPI specs.
// It takes shapes only: every description is refkube's own.
package schemagen

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/refkube"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// groupOf lists the kinds that get a typed resource, in each version that a spec serves.
var groupOf = map[string]string{
	"Namespace": "", "ConfigMap": "", "Secret": "", "Service": "",
	"Deployment": "apps", "Job": "batch", "CronJob": "batch", "Ingress": "networking.k8s.io",
}

type generator struct {
	pkg  pschema.PackageSpec
	spec *schema.Schema
	// kinds maps the tokens of the typed resources to their kinds.
	kinds map[string]schema.GroupVersionKind
	err   error
}

// Generate gives the schema as JSON. Each spec after the first adds only the apiVersions that those before it lack,
// so that programs written for an older cluster keep their resource types.
func Generate(specs ...*schema.Schema) ([]byte, error) {
	g := generator{pkg: handWritten(), kinds: map[string]schema.GroupVersionKind{}}
	for _, g.spec = range specs {
		if g.spec.Format != schema.Kubernetes {
			return nil, fmt.Errorf("expected a Kubernetes OpenAPI spec, got %s", g.spec.Format.Describe())
		}
		for _, key := range g.spec.Keys() {
			if key.Kind == schema.KindKind {
				g.addResource(g.subject(key).Kind)
			}
		}
	}
	g.addAliases()
	if err := cmp.Or(g.err, g.checkComplete(), g.addLanguages()); err != nil {
		return nil, err
	}
	encoded, err := json.MarshalIndent(g.pkg, "", "  ")
	return append(encoded, '\n'), err
}

// subject gives an empty one after an error, which Generate reports.
func (g *generator) subject(key schema.Key) *schema.Subject {
	err := errors.New("the spec refers to " + key.Name + " but does not define it")
	if entry := g.spec.Entries[key]; entry != nil {
		var subject *schema.Subject
		if subject, err = entry.Subject(); err == nil {
			return subject
		}
	}
	g.err = cmp.Or(g.err, err)
	return &schema.Subject{Kind: &schema.ServedKind{}, Parts: []schema.Part{{Role: schema.Body, Type: &schema.Type{}}}}
}

func (g *generator) definition(name string) *schema.Type {
	return g.subject(schema.TypeKey(name)).Part(schema.Body)
}

func (g *generator) addResource(kind *schema.ServedKind) {
	token := fmt.Sprintf("%s:%s/%s:%s", refkube.Name, cmp.Or(kind.Group, "core"), kind.Version, kind.Kind)
	group, typed := groupOf[kind.Kind]
	if _, done := g.kinds[token]; done || !typed || group != kind.Group {
		return
	}
	g.kinds[token] = kind.GroupVersionKind
	outputs := g.objectType(g.definition(kind.Definition))
	for name, value := range map[string]string{"apiVersion": kind.APIVersion(), "kind": kind.Kind} {
		outputs.Properties[name] = pschema.PropertySpec{TypeSpec: stringType, Const: value}
	}
	if kind.Kind == "Secret" {
		for _, name := range []string{"data", "stringData"} {
			outputs.Properties[name] = pschema.PropertySpec{TypeSpec: outputs.Properties[name].TypeSpec, Secret: true}
		}
	}
	for name, described := range outputs.Properties {
		described.Description = cmp.Or(fieldDescriptions[kind.Kind+"."+name], fieldDescriptions[name])
		outputs.Properties[name] = described
	}
	resource := pschema.ResourceSpec{
		InputProperties: maps.Clone(outputs.Properties), RequiredInputs: outputs.Required, DeprecationMessage: deprecation(kind.GroupVersionKind),
	}
	delete(resource.InputProperties, "status")
	delete(outputs.Properties, "stringData")
	outputs.Description = fmt.Sprintf("A Kubernetes %s in %s.", kind.Kind, kind.APIVersion())
	outputs.Required = slices.Compact(slices.Sorted(slices.Values(append([]string{"apiVersion", "kind", "metadata"}, outputs.Required...))))
	resource.ObjectTypeSpec = outputs
	g.pkg.Resources[token] = resource
}

func deprecation(kind schema.GroupVersionKind) string {
	table := k8sversions.Embedded()
	status := table.Status(kind.APIVersion(), kind.Kind, table.Newest())
	if status.State != k8sversions.Removed || status.Replacement == nil {
		return ""
	}
	return fmt.Sprintf("Kubernetes %s and later do not serve it. Use %s %s.", status.Release, status.Replacement.APIVersion(), status.Replacement.Kind)
}

// addAliases tells the engine that the versions of a kind are one resource, so that moving between them is an update.
func (g *generator) addAliases() {
	for token, kind := range g.kinds {
		resource := g.pkg.Resources[token]
		for _, other := range slices.Sorted(maps.Keys(g.kinds)) {
			if other != token && g.kinds[other].Kind == kind.Kind {
				resource.Aliases = append(resource.Aliases, pschema.AliasSpec{Type: other})
			}
		}
		g.pkg.Resources[token] = resource
	}
}

func (g *generator) checkComplete() error {
	missing := maps.Clone(groupOf)
	for _, kind := range g.kinds {
		delete(missing, kind.Kind)
	}
	if len(missing) > 0 {
		return fmt.Errorf("no spec serves %s", strings.Join(slices.Sorted(maps.Keys(missing)), ", "))
	}
	return nil
}
