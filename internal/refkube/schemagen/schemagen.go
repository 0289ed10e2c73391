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

// groupOf gives the API group of each kind that gets a typed resource, in each version that a spec serves.
var groupOf = map[string]string{
	"Namespace": "", "ConfigMap": "", "Secret": "", "Service": "",
	"Deployment": "apps", "Job": "batch", "CronJob": "batch", "Ingress": "networking.k8s.io",
}

// generator builds the Pulumi schema from one Kubernetes spec after another.
type generator struct {
	pkg pschema.PackageSpec
	// spec is the one that is being read.
	spec *schema.Schema
	// kinds maps the tokens of the typed resources to their kinds.
	kinds map[string]schema.GroupVersionKind
	// err is the first problem with a spec. Work goes on after it, and Generate reports it at the end.
	err error
}

// Generate returns refkube's Pulumi schema as JSON, given Kubernetes OpenAPI specs with the newest first.
// Each spec after the first adds only the apiVersions that those before it lack,
// so that programs written for an older cluster keep their resource types.
func Generate(specs ...*schema.Schema) ([]byte, error) {
	g := generator{pkg: handWritten(), kinds: map[string]schema.GroupVersionKind{}}
	for _, spec := range specs {
		if spec.Format != schema.Kubernetes {
			return nil, fmt.Errorf("expected a Kubernetes OpenAPI spec, got %s", spec.Format.Describe())
		}
		g.spec = spec
		for _, key := range spec.Keys() {
			if key.Kind == schema.KindKind {
				g.addResource(g.subject(key).Kind)
			}
		}
	}
	if g.err != nil {
		return nil, g.err
	}
	if err := g.checkComplete(); err != nil {
		return nil, err
	}

	g.addAliases()
	if err := g.addLanguages(); err != nil {
		return nil, err
	}
	encoded, err := json.MarshalIndent(g.pkg, "", "  ")
	return append(encoded, '\n'), err
}

// fail records a problem with a spec, unless an earlier one is recorded. Generate reports it at the end.
func (g *generator) fail(err error) {
	if g.err == nil {
		g.err = err
	}
}

// subject decodes a kind or a definition of the current spec. If that fails, it records the error
// and returns an empty subject, so that callers need not check.
func (g *generator) subject(key schema.Key) *schema.Subject {
	entry := g.spec.Entries[key]
	if entry == nil {
		g.fail(errors.New("the spec refers to " + key.Name + " but does not define it"))
		return emptySubject()
	}
	subject, err := entry.Subject()
	if err != nil {
		g.fail(err)
		return emptySubject()
	}
	return subject
}

// emptySubject stands in for a kind or a definition that could not be read.
func emptySubject() *schema.Subject {
	return &schema.Subject{
		Kind:  &schema.ServedKind{},
		Parts: []schema.Part{{Role: schema.Body, Type: &schema.Type{}}},
	}
}

// definition returns the type that the current spec defines under a name, such as io.k8s.api.core.v1.PodSpec.
func (g *generator) definition(name string) *schema.Type {
	return g.subject(schema.TypeKey(name)).Part(schema.Body)
}

// addResource adds the Pulumi resource for a Kubernetes kind, such as refkube:apps/v1:Deployment, to the schema. Its
// inputs are the kind's fields without the status, and its outputs include the status. It skips the kinds that groupOf
// does not list, since only a few get a resource type of their own, and the versions that a newer spec has added.
func (g *generator) addResource(kind *schema.ServedKind) {
	if group, isTyped := groupOf[kind.Kind]; !isTyped || group != kind.Group {
		return
	}
	token := fmt.Sprintf("%s:%s/%s:%s", refkube.Name, cmp.Or(kind.Group, "core"), kind.Version, kind.Kind)
	if _, added := g.kinds[token]; added {
		return
	}
	g.kinds[token] = kind.GroupVersionKind
	object := g.topLevelType(kind)

	inputs := maps.Clone(object.Properties)
	delete(inputs, "status")

	outputs := object
	delete(outputs.Properties, "stringData") // The server returns these values in data.
	outputs.Description = fmt.Sprintf("A Kubernetes %s in %s.", kind.Kind, kind.APIVersion())
	alwaysSet := append([]string{"apiVersion", "kind", "metadata"}, object.Required...)
	slices.Sort(alwaysSet)
	outputs.Required = slices.Compact(alwaysSet)

	g.pkg.Resources[token] = pschema.ResourceSpec{
		ObjectTypeSpec:     outputs,
		InputProperties:    inputs,
		RequiredInputs:     object.Required,
		DeprecationMessage: deprecationMessage(kind.GroupVersionKind),
	}
}

// topLevelType returns the Pulumi properties of a kind's objects, with refkube's own descriptions.
// The apiVersion and the kind are constants, and a Secret's data is marked as secret.
func (g *generator) topLevelType(kind *schema.ServedKind) pschema.ObjectTypeSpec {
	object := g.objectType(g.definition(kind.Definition))
	object.Properties["apiVersion"] = pschema.PropertySpec{TypeSpec: stringType, Const: kind.APIVersion()}
	object.Properties["kind"] = pschema.PropertySpec{TypeSpec: stringType, Const: kind.Kind}
	if kind.Kind == "Secret" {
		for _, name := range []string{"data", "stringData"} {
			object.Properties[name] = pschema.PropertySpec{TypeSpec: object.Properties[name].TypeSpec, Secret: true}
		}
	}

	for name, described := range object.Properties {
		described.Description = cmp.Or(fieldDescriptions[kind.Kind+"."+name], fieldDescriptions[name])
		object.Properties[name] = described
	}
	return object
}

// deprecationMessage says what to use instead of an apiVersion that the newest known Kubernetes release has removed.
// It is empty if the version is still served, or has no replacement.
func deprecationMessage(kind schema.GroupVersionKind) string {
	table := k8sversions.Embedded()
	status := table.Status(kind.APIVersion(), kind.Kind, table.Newest())
	if status.State != k8sversions.Removed || status.Replacement == nil {
		return ""
	}
	return fmt.Sprintf("Kubernetes %s and later do not serve it. Use %s %s.",
		status.Release, status.Replacement.APIVersion(), status.Replacement.Kind)
}

// addAliases makes each version of a kind an alias of its other versions. The engine then takes a program's move
// from one apiVersion to another as an update of the same resource.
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

// checkComplete returns an error if none of the Kubernetes specs had one of the kinds in groupOf, each of which should
// get a Pulumi resource type. Otherwise a partial spec would silently drop resources from refkube's schema.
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
