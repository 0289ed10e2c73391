package impact

import (
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// readStack adds an object in state for each resource of a Pulumi stack's deployment.
func (r pulumiReader) readStack(deployment document.Node) {
	r.hasUsableFile = true

	for _, item := range r.itemsOf(deployment.Get("resources")) {
		resource := item.Open()
		urn := resource.Get("urn").Text()
		key := keyOfToken(schema.KindResource, resource.Get("type").Text())
		if urn == "" || key.Name == "" {
			r.Problems = append(r.Problems, resource.Errorf("this resource lacks its urn or its type"))
			continue
		}

		project, name := splitURN(urn)
		r.stackUsesPackage[project] = r.stackUsesPackage[project] || packageOfToken(key.Name) == r.old.Package.Name

		site := usage.SiteOf(resource.Value, urn)
		r.Objects = append(r.Objects, &usage.Object{
			Site:      site,
			Key:       key,
			Role:      schema.Inputs,
			Project:   project,
			Name:      name,
			Stored:    &usage.Stored{},
			Arguments: sync.OnceValue(func() *usage.Value { return inputsInStack(resource, key.Kind, site) }),
		})
	}
}

// splitURN returns the project and the resource's name in "urn:pulumi:STACK::PROJECT::TYPE::NAME".
// Both are empty for a URN of another form.
func splitURN(urn string) (project, name string) {
	parts := strings.SplitN(urn, "::", 4)
	if len(parts) < 4 {
		return "", ""
	}
	return parts[1], parts[3]
}

// inputsInStack returns the inputs that the program gave a resource, as its stack has recorded them. They are unknown for
// a resource that the program only looks up, and for a component of which the stack has recorded none. Defaults that the
// provider filled in are removed, so that they give no hits.
func inputsInStack(resource document.Node, kind schema.SubjectKind, site usage.Site) *usage.Value {
	inputs := resource.Get("inputs")
	// A stack marks a resource that is only looked up as "external", and a provider's own resources as "custom".
	isLookedUp := string(resource.Get("external").Raw) == "true"
	isComponent := string(resource.Get("custom").Raw) != "true"

	switch {
	case isLookedUp, isComponent && len(inputs.Open().Members) == 0:
		return &usage.Value{Site: site, Form: usage.Unknown}
	case !inputs.Exists():
		return &usage.Value{Site: site, Form: usage.Record}
	}

	override := overrideInStack
	if kind == schema.KindProvider {
		override = overrideInStackProvider
	}
	value := usage.FromDocument(inputs.Value, site.Address, override)
	dropProviderDefaults(value)
	return value
}

// specialValueKey is the key by which Pulumi marks an object in a stack as a secret, an asset or a reference.
const specialValueKey = "4dabf18193072939515e22adb298388d"

// overrideInStack is the usage.Override for a resource's inputs in a Pulumi stack.
// A secret, an asset or a reference is unknown, since the stack has a wrapper in place of its value.
func overrideInStack(part document.Node) *usage.Value {
	if part.Get(specialValueKey).Exists() {
		return &usage.Value{Form: usage.Unknown, Doubt: doubtSpecialValue}
	}
	return nil
}

// overrideInStackProvider is overrideInStack for a provider's inputs. Any string among those
// is unknown too, since a stack stores a provider's numbers, lists and objects as strings.
func overrideInStackProvider(part document.Node) *usage.Value {
	if part.Text() != "" {
		return &usage.Value{Form: usage.Unknown, Doubt: doubtStoredAsText}
	}
	return overrideInStack(part)
}

// dropProviderDefaults removes from a stack's inputs, at every depth, those that the program did not give.
// A bridged provider fills in its defaults, and lists their names under "__defaults" in the same object.
func dropProviderDefaults(inputs *usage.Value) {
	const defaultsKey = "__defaults"

	if defaults := inputs.Members[defaultsKey]; defaults != nil {
		for _, name := range defaults.Items {
			delete(inputs.Members, name.Unquoted())
		}
		delete(inputs.Members, defaultsKey)
	}
	for _, part := range inputs.Parts() {
		dropProviderDefaults(part)
	}
}
