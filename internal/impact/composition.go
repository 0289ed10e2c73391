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

// readComposition reads a Crossplane Composition, which says what resources to make for each object of a composite
// kind. It adds an object for each resource whose manifest (its base) is written out, and records the fields that
// patches read and set. What other functions than patch-and-transform make is not known, so the changes that it could
// touch will be left undecided.
func (u *userFiles) readComposition(m manifest.Manifest) {
	spec := m.Root.Get("spec").Open()
	c := &composition{userFiles: u, manifest: m, byName: map[string]*kubeObject{}}

	// The Composition names only the composite's apiVersion and kind, so that object sets nothing and is not validated.
	compositeType := spec.Get("compositeTypeRef").Open()
	c.composite = u.addManifest(m.Embedded(compositeType, m.Address()))
	c.composite.namesOnlyItsKind = true
	c.composite.Arguments = func() *usage.Value { return &usage.Value{Form: usage.Null} }

	c.readTemplates(spec)
	for _, step := range spec.Get("pipeline").Open().Members {
		c.readStep(step.Open())
	}
}

// passiveFunctions end the usual names of those Crossplane functions that neither make a resource nor change one.
var passiveFunctions = []string{"auto-ready", "environment-configs", "extra-resources", "sequencer"}

// readStep reads one step of a Crossplane Composition's pipeline. Only the input of the function patch-and-transform,
// which has the kind Resources, is understood. Any other function may do anything, unless it is one of those that are
// known to make and change no resource.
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

// readUnknownStep accounts for a step of a Crossplane pipeline whose function is not understood, such as one for Go
// templates. The function may read any field of the composite resource, and set any in the resources of earlier steps,
// so changes to those will be undecided. It is taken to make the kinds that its input names, or any kind if that names
// none.
func (c *composition) readUnknownStep(step document.Node) {
	site := siteInManifest(c.manifest, step.Value)
	c.addOpaqueFragment(site, c.composite.kinds())
	for _, resource := range c.resources {
		var wholeManifest fieldPath
		c.markAsOpenToPatch(resource, resource.Arguments(), wholeManifest, site)
	}
	c.resources = nil // A further such step need not mark them again.

	// The search records a fragment for each manifest, template or patch that it finds in the input.
	fragmentsBefore := len(c.kube.fragments)
	for _, member := range step.Get("input").Open().Members {
		c.searchMember(c.manifest, member)
	}
	namesNoKind := len(c.kube.fragments) == fragmentsBefore
	if namesNoKind {
		c.addOpaqueFragment(site, anyKind)
	}
}

// readTemplates reads the composed resources of a Crossplane Composition, with their patches, and the patches of its
// environment. holder is the Composition's spec, or the input of a patch-and-transform step, which has the same form.
// Its patchSets are named lists of patches that a resource can refer to.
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

// readTemplate reads one entry of a Crossplane Composition's "resources". It adds an object for the entry's manifest
// (its base), applies its patches, and records the fields that its connection details and readiness checks read.
// position, such as "resources[2]", names an entry that has no name. patchSets has the shared lists of patches.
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

// addResource adds and returns the object for a resource that a Crossplane Composition makes. base is its manifest
// before any patch, so the object is marked as incomplete. name is what reports call it.
func (c *composition) addResource(base document.Node, name string) *kubeObject {
	resource := c.addManifest(c.manifest.Embedded(base, name))
	resource.Via = cmp.Or(resource.Via, "the Composition "+text.AsCode(c.manifest.Address()))
	resource.whyIncomplete = finding.NotRendered
	c.resources = append(c.resources, resource)

	// A base may hold another manifest. Patches can reach into that, so what it sets is not known.
	fragmentsBefore := len(c.kube.fragments)
	c.searchInside(resource.manifest)
	for i := fragmentsBefore; i < len(c.kube.fragments); i++ {
		c.kube.fragments[i].value = nil // A fragment without a value may use any field of its kinds.
	}

	// Crossplane names the resource, and a CEL rule may read that name.
	if !base.Get("metadata").Open().Get("name").Exists() {
		c.setPatchedField(resource, fieldPath{"metadata", "name"}, patchedValue(resource.Site))
	}
	return resource
}

// readPatch records the fields that one Crossplane patch reads and sets. A patch copies a value between a composed
// resource and either the composite resource or the environment. resource is nil if a function that is not understood
// has made it, and then only the composite's side is recorded.
func (c *composition) readPatch(patch document.Node, resource *kubeObject) {
	// The type says which way the value goes: FromCompositeFieldPath, ToEnvironmentFieldPath, CombineFromComposite and so on.
	patchType := cmp.Or(patch.Get("type").Text(), "FromCompositeFieldPath")
	var other *kubeObject // It stays nil for the environment, which has no schema.
	if strings.Contains(patchType, "Composite") {
		other = c.composite
	}

	copiesOutOfResource := strings.Contains(patchType, "To")
	if copiesOutOfResource {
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

// readEnvironmentPatch records the fields of the composite resource that a patch of a Crossplane Composition's
// environment sets or reads. The patch's type tells which: ToCompositeFieldPath and FromEnvironmentFieldPath both copy
// into the composite, and the others copy out of it.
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

// addFieldUse records that a Crossplane Composition reads or sets the field of an object at a path such as
// "spec.ports[0].name", so that the path is later checked against the changes. It does nothing if the object is nil or
// the path is absent.
func (c *composition) addFieldUse(object *kubeObject, path document.Node, use finding.Use) {
	if object == nil || path.Text() == "" {
		return
	}
	site := siteInManifest(object.manifest, path.Value)
	c.kube.fieldUses = append(c.kube.fieldUses, fieldUse{Site: site, object: object, path: splitFieldPath(path.Text()), use: use})
}

// setPatchedField applies a Crossplane patch to a composed resource's manifest, so that the field at path counts as
// set. A path with a "*" names several fields. patched stands for what the patch writes, which is unknown until it
// runs. An object or a list that the manifest already has there stays, and is marked as one that the patch may add to.
func (c *composition) setPatchedField(resource *kubeObject, path fieldPath, patched *usage.Value) {
	for _, field := range ensureFieldsAt(resource.Arguments(), path, patched.Site) {
		switch field.Form {
		case usage.Null:
			// The manifest has no value here, so the field has only what the patch gives it, if the patch runs.
			*field = *patched
		case usage.Scalar:
			// The field gets the patch's value, or keeps the manifest's if the patch is skipped. So its value is
			// unknown but, unlike above, it is sure to have one.
			field.Form = usage.Unknown
			field.Doubt = patched.Doubt
		case usage.Record, usage.List:
			c.markAsOpenToPatch(resource, field, path, patched.Site)
		}
	}
}

// markAsOpenToPatch notes that a patch or a function at site may merge anything into a part of a composed resource's
// manifest. A field that the part lacks then no longer counts as left out, and the changes inside the part will be
// undecided. What the manifest itself sets there is still checked. path leads to the part, and is nil for the whole.
func (c *composition) markAsOpenToPatch(resource *kubeObject, part *usage.Value, path fieldPath, site usage.Site) {
	markPartialAtEveryDepth(part)
	patch := patchOfField(site, path, patchedValue(site))
	c.addFragment(fragment{Site: site, why: finding.NotRendered, kinds: resource.kinds(), value: patch})
}

// maxListPosition bounds the positions in a patch's path, since a list is filled up to the one that is named.
const maxListPosition = 255

// ensureFieldsAt returns the values inside holder that a Crossplane patch with the given path would overwrite: one, or
// several if the path has a "*". A patch creates the fields that it writes, so this changes holder too: it adds the
// missing objects and lists along the path, and a missing last field as null. site is the place in the user's files
// that the added values get. It returns none if the path leads into a scalar or an unknown value.
func ensureFieldsAt(holder *usage.Value, path fieldPath, site usage.Site) []*usage.Value {
	if len(path) == 0 {
		return []*usage.Value{holder}
	}

	var fields []*usage.Value
	for _, next := range stepInto(holder, path[0], site) {
		fields = append(fields, ensureFieldsAt(next, path[1:], site)...)
	}
	return fields
}

// stepInto returns the values that one step of a patch's path picks from holder: a member by name, an item by position,
// or all of them for "*". As a patch would, it makes what is missing. A null holder becomes an object or a list,
// whichever the step needs, and a missing member or item is added as null, with the given site.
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
		// The list is padded up to the position, so a huge one would exhaust memory. All items have one schema, so an
		// earlier item serves as well to tell which fields are set.
		position = min(position, maxListPosition)
		for len(holder.Items) <= position {
			holder.Items = append(holder.Items, absent())
		}
		return holder.Items[position : position+1]
	}
	return nil
}
