package impact

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// isComposition reports whether a kind is Crossplane's Composition.
func isComposition(kind schema.GroupVersionKind) bool {
	return kind.Group == "apiextensions.crossplane.io" && kind.Kind == "Composition"
}

// composition reads one Crossplane Composition, which says what resources to make for each object of a composite kind.
type composition struct {
	*userFiles
	manifest manifest.Manifest
	// composite stands for those objects. Patches copy values between it and the resources.
	composite *kubeObject
	// resources has the composed resources so far, in order, and byName those that have a name.
	resources []*kubeObject
	byName    map[string]*kubeObject
}

// readComposition adds an object for each resource that a Composition makes from a base, and records the fields that it
// reads. What a function other than patch-and-transform makes is not known, and is added as fragments.
func (u *userFiles) readComposition(m manifest.Manifest) {
	spec := m.Root.Get("spec").Open()
	c := &composition{userFiles: u, manifest: m, byName: map[string]*kubeObject{}}

	c.composite = u.addManifest(m.Embedded(spec.Get("compositeTypeRef").Open(), m.Address()))
	c.composite.isReference = true
	c.composite.Arguments = func() *usage.Value { return &usage.Value{Form: usage.Null} }

	c.readTemplates(spec)
	for _, step := range spec.Get("pipeline").Open().Members {
		c.readStep(step.Open())
	}
}

// passiveFunctions end the usual names of those Crossplane functions that neither make a resource nor change one.
var passiveFunctions = []string{"auto-ready", "environment-configs", "extra-resources", "sequencer"}

// readStep reads one step of a Composition's pipeline.
func (c *composition) readStep(step document.Node) {
	input := step.Get("input").Open()
	function := step.Get("functionRef").Open().Get("name").Text()
	isPassive := slices.ContainsFunc(passiveFunctions, func(ending string) bool { return strings.HasSuffix(function, ending) })

	switch {
	case input.Get("kind").Text() == "Resources":
		c.readTemplates(input)
	case !isPassive:
		c.readUnknownStep(step)
	}
}

// readUnknownStep accounts for a function that is not run, such as one for Go templates. It may read any field of the
// composite, and fill in the resources of earlier steps. If its input names kinds it is taken to make those, and otherwise any.
func (c *composition) readUnknownStep(step document.Node) {
	site := siteInManifest(c.manifest, step.Value)
	c.addOpaqueFragment(site, c.composite.kinds())
	for _, resource := range c.resources {
		c.leaveToLaterPatch(resource, resource.Arguments(), nil, site)
	}
	c.resources = nil

	fragmentsBefore := len(c.kube.fragments)
	for _, member := range step.Get("input").Open().Members {
		c.searchMember(c.manifest, member)
	}
	if len(c.kube.fragments) == fragmentsBefore {
		c.addOpaqueFragment(site, anyKind)
	}
}

// readTemplates reads the resources and the patches of a Composition's spec, or of the input of a patch-and-transform
// step. Both have the same form.
func (c *composition) readTemplates(holder document.Node) {
	patchSets := map[string][]document.Node{}
	for _, item := range holder.Get("patchSets").Open().Members {
		set := item.Open()
		patchSets[set.Get("name").Text()] = set.Get("patches").Open().Members
	}

	for _, patch := range holder.Get("environment").Open().Get("patches").Open().Members {
		c.readEnvironmentPatch(patch.Open())
	}
	for _, template := range holder.Get("resources").Open().Members {
		c.readTemplate(template.Open(), "resources["+template.Name+"]", patchSets)
	}
}

// readTemplate reads one entry of "resources". position stands for it if it has no name.
func (c *composition) readTemplate(template document.Node, position string, patchSets map[string][]document.Node) {
	name := template.Get("name").Text()
	// Without a base, the entry patches the resource that an earlier step made under that name.
	resource := c.byName[name]
	if base := template.Get("base"); base.Exists() {
		resource = c.addResource(base.Open(), cmp.Or(name, position))
		c.byName[cmp.Or(name, position)] = resource
	}

	for _, item := range template.Get("patches").Open().Members {
		patches := []document.Node{item}
		if set := item.Open().Get("patchSetName"); set.Exists() {
			patches = patchSets[set.Text()]
		}
		for _, patch := range patches {
			c.readPatch(patch.Open(), resource)
		}
	}

	for _, detail := range template.Get("connectionDetails").Open().Members {
		c.addFieldUse(resource, detail.Open().Get("fromFieldPath"), finding.Reads)
	}
	for _, check := range template.Get("readinessChecks").Open().Members {
		c.addFieldUse(resource, check.Open().Get("fieldPath"), finding.Reads)
	}
}

// addResource adds the object for a composed resource's base.
func (c *composition) addResource(base document.Node, name string) *kubeObject {
	resource := c.addManifest(c.manifest.Embedded(base, name))
	resource.Via = cmp.Or(resource.Via, "the Composition "+text.AsCode(c.manifest.Address()))
	resource.incomplete = finding.NotRendered
	c.resources = append(c.resources, resource)

	// A base may hold another manifest. Patches can reach into that, so what it sets is not known.
	fragmentsBefore := len(c.kube.fragments)
	c.searchInside(resource.manifest)
	for i := fragmentsBefore; i < len(c.kube.fragments); i++ {
		c.kube.fragments[i].value = nil
	}

	// Crossplane names the resource, and a CEL rule may read that name.
	if !base.Get("metadata").Open().Get("name").Exists() {
		c.setPatchedField(resource, fieldPath{"metadata", "name"}, patchedValue(resource.Site))
	}
	return resource
}

// readPatch reads a patch of a composed resource. resource is nil if a function that is not run has made it.
func (c *composition) readPatch(patch document.Node, resource *kubeObject) {
	// The type says which way the value goes: FromCompositeFieldPath, ToEnvironmentFieldPath, CombineFromComposite and so on.
	patchType := cmp.Or(patch.Get("type").Text(), "FromCompositeFieldPath")
	var other *kubeObject
	if strings.Contains(patchType, "Composite") {
		other = c.composite
	}

	if strings.Contains(patchType, "To") {
		c.addSourcesOfPatch(patch, resource)
		c.addFieldUse(other, destinationOf(patch), finding.Sets)
		return
	}

	c.addSourcesOfPatch(patch, other)
	if destination := destinationOf(patch); resource != nil && destination.Exists() {
		value := patchedValue(siteInManifest(resource.manifest, destination.Value))
		// Crossplane skips a patch whose source is absent, unless its policy says otherwise.
		value.MayBeNull = patch.Get("policy").Open().Get("fromFieldPath").Text() != "Required"
		c.setPatchedField(resource, splitFieldPath(destination.Text()), value)
	}
}

// readEnvironmentPatch reads a patch that copies a value between the composite and the environment.
func (c *composition) readEnvironmentPatch(patch document.Node) {
	patchType := patch.Get("type").Text()
	if strings.Contains(patchType, "ToComposite") || strings.Contains(patchType, "FromEnvironment") {
		c.addFieldUse(c.composite, destinationOf(patch), finding.Sets)
	} else {
		c.addSourcesOfPatch(patch, c.composite)
	}
}

// destinationOf returns the path that a patch writes to, which is the one that it reads unless it gives another.
func destinationOf(patch document.Node) document.Node {
	if destination := patch.Get("toFieldPath"); destination.Exists() {
		return destination
	}
	return patch.Get("fromFieldPath")
}

// addSourcesOfPatch records the fields of an object that a patch reads: one, or several that it combines.
func (c *composition) addSourcesOfPatch(patch document.Node, source *kubeObject) {
	c.addFieldUse(source, patch.Get("fromFieldPath"), finding.Reads)
	for _, variable := range patch.Get("combine").Open().Get("variables").Open().Members {
		c.addFieldUse(source, variable.Open().Get("fromFieldPath"), finding.Reads)
	}
}

// addFieldUse records that the Composition reads or sets a field of an object. It does nothing if either is absent.
func (c *composition) addFieldUse(object *kubeObject, path document.Node, use finding.Use) {
	if object == nil || path.Text() == "" {
		return
	}
	site := siteInManifest(object.manifest, path.Value)
	c.kube.fieldUses = append(c.kube.fieldUses, fieldUse{Site: site, object: object, path: splitFieldPath(path.Text()), use: use})
}

// setPatchedField puts a patch's unknown value into a resource's base, and makes the objects and lists on the way to it.
func (c *composition) setPatchedField(resource *kubeObject, path fieldPath, patched *usage.Value) {
	for _, field := range fieldsAt(resource.Arguments(), path, patched.Site) {
		switch field.Form {
		case usage.Null:
			*field = *patched
		case usage.Scalar:
			// The base's own value stays if the patch is skipped, so the field cannot end up without one.
			field.Form = usage.Unknown
			field.Doubt = patched.Doubt
		case usage.Record, usage.List:
			c.leaveToLaterPatch(resource, field, path, patched.Site)
		}
	}
}

// leaveToLaterPatch notes that anything may be merged into a part of a resource's base, which is at the given path.
// What the base itself sets there is still checked.
func (c *composition) leaveToLaterPatch(resource *kubeObject, part *usage.Value, path fieldPath, site usage.Site) {
	markAsPartial(part)
	patch := patchOfField(site, path, patchedValue(site))
	c.addFragment(fragment{Site: site, why: finding.NotRendered, kinds: resource.kinds(), value: patch})
}

// lastPosition bounds the positions in a patch's path, since a list is filled up to the one that is named.
const lastPosition = 255

// fieldsAt returns the values at a path inside a value: one, or several if the path has a "*". What is missing on the way
// is made, with the given site, and is null at the path's end. There are none if the path leads into an unknown value.
func fieldsAt(holder *usage.Value, path fieldPath, site usage.Site) []*usage.Value {
	if len(path) == 0 {
		return []*usage.Value{holder}
	}

	var fields []*usage.Value
	for _, next := range stepInto(holder, path[0], site) {
		fields = append(fields, fieldsAt(next, path[1:], site)...)
	}
	return fields
}

// stepInto takes one step for fieldsAt.
func stepInto(holder *usage.Value, step string, site usage.Site) []*usage.Value {
	if holder.Form == usage.Null {
		holder.Form = usage.Record
		holder.Members = map[string]*usage.Value{}
		if isItemStep(step) {
			holder.Form = usage.List
		}
	}
	// Another patch may have filled in whatever a partial holder lacks.
	absent := func() *usage.Value { return &usage.Value{Site: site, Form: usage.Null, Partial: holder.Partial} }
	position, err := strconv.Atoi(step)

	switch {
	case step == "*":
		return holder.Parts()
	case holder.Form == usage.Record:
		holder.Members[step] = cmp.Or(holder.Members[step], absent())
		return []*usage.Value{holder.Members[step]}
	case holder.Form == usage.List && err == nil && position >= 0:
		position = min(position, lastPosition)
		for len(holder.Items) <= position {
			holder.Items = append(holder.Items, absent())
		}
		return holder.Items[position : position+1]
	}
	return nil
}
