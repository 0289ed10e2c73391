package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
)

var (
	// kustomizationNames are the files that kustomize looks for in a folder.
	kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}
	// patchListKeys name the lists of patches in a kustomization. Flux and Argo CD use the same keys in their own objects.
	patchListKeys = []string{"patches", "patchesStrategicMerge", "patchesJson6902"}
	// includeKeys name a kustomization's lists of the files, folders and URLs that it builds on.
	includeKeys = []string{"resources", "bases", "components"}
	// programKeys name its lists of what has to be run: charts, and plugins that make objects or change them.
	programKeys = []string{"helmCharts", "generators", "transformers"}
)

// isKustomizationFile reports whether a file has one of the names that kustomize looks for.
func isKustomizationFile(name string) bool {
	return slices.Contains(kustomizationNames, path.Base(name))
}

// isKustomization reports whether a document is a kustomization or a component, which may leave out its apiVersion.
func isKustomization(m manifest.Manifest) bool {
	return m.Kind.Group == "kustomize.config.k8s.io" || !m.HasKind() && isKustomizationFile(m.File())
}

// kustomizeReader reads the kustomizations among the user's files.
type kustomizeReader struct {
	*userFiles
	// isGiven has the clean path of each file that was read.
	isGiven map[string]bool
	// manifestsIn has the manifests in each of those files.
	manifestsIn map[string][]manifest.Manifest
	// patchTargets has the kinds that each patch file is applied to, by its clean path.
	patchTargets map[string][]kindPattern
}

// readKustomizations adds a fragment for each patch that the kustomizations hold, and for what they include that is not
// among the files. It returns the targets of the patches that are in files of their own, by those files' clean paths.
func (u *userFiles) readKustomizations(contents manifest.Contents, files []source.File) map[string][]kindPattern {
	r := kustomizeReader{userFiles: u, isGiven: map[string]bool{}, patchTargets: map[string][]kindPattern{}}
	r.manifestsIn = lists.ByKey(contents.Manifests, fileOfManifest)
	for _, file := range files {
		r.isGiven[path.Clean(file.Path)] = true
	}

	for _, m := range slices.Concat(lists.Filter(contents.Manifests, isKustomization), lists.Filter(contents.Others, isKustomization)) {
		r.readIncludes(m)
		r.readReplacements(m)
		for _, key := range patchListKeys {
			r.addInlinePatches(m, m.Root.Get(key))
			r.readPatchFiles(m, m.Root.Get(key))
		}
	}
	return r.patchTargets
}

// readIncludes adds a fragment for each base of a kustomization that was not read, and for each chart and plugin,
// since those may make anything.
func (r kustomizeReader) readIncludes(m manifest.Manifest) {
	for _, key := range includeKeys {
		for _, entry := range m.Root.Get(key).Open().Members {
			included := path.Join(path.Dir(m.File()), entry.Text())
			isFolderWith := func(name string) bool { return r.isGiven[path.Join(included, name)] }
			if !r.isGiven[included] && !slices.ContainsFunc(kustomizationNames, isFolderWith) {
				r.addOpaqueFragment(siteInManifest(m, entry.Value), anyKind)
			}
		}
	}
	for _, key := range programKeys {
		for _, entry := range m.Root.Get(key).Open().Members {
			plugins := r.manifestsIn[path.Join(path.Dir(m.File()), entry.Text())]
			if len(plugins) == 0 || !lists.All(plugins, editsOnlyMetadata) {
				r.addOpaqueFragment(siteInManifest(m, entry.Value), anyKind)
			}
		}
	}
}

// editsOnlyMetadata reports whether a manifest configures one of kustomize's own transformers, such as the one for
// labels, to edit nothing but the metadata of objects.
func editsOnlyMetadata(plugin manifest.Manifest) bool {
	fields := plugin.Root.Get("fieldSpecs").Open().Members
	isInMetadata := func(field document.Node) bool { return strings.HasPrefix(field.Open().Get("path").Text(), "metadata/") }
	return plugin.Kind.APIVersion() == "builtin" && len(fields) > 0 && lists.All(fields, isInMetadata)
}

// readReplacements adds a fragment for each field that a kustomization copies a value into.
func (r kustomizeReader) readReplacements(m manifest.Manifest) {
	for _, item := range m.Root.Get("replacements").Open().Members {
		// A replacement in a file of its own is not followed.
		if item.Open().Get("path").Exists() {
			r.addOpaqueFragment(siteInManifest(m, item.Value), anyKind)
		}
		for _, member := range item.Open().Get("targets").Open().Members {
			target := member.Open()
			kinds := patternOfSelector(target.Get("select"))
			for _, field := range target.Get("fieldPaths").Open().Members {
				site := siteInManifest(m, field.Value)
				r.addPatchValue(site, kinds, patchOfField(site, splitFieldPath(field.Text()), patchedValue(site)))
			}
		}
	}
}

// readPatchFiles notes the targets of those patches in a kustomization's list that are in files.
// A patch whose file was not read may set anything in its target.
func (r kustomizeReader) readPatchFiles(m manifest.Manifest, list document.Node) {
	for _, item := range list.Open().Members {
		entry := item.Open()
		name := entry.Get("path").Text()
		if !isInlinePatch(entry.Text()) {
			name += entry.Text() // An entry of patchesStrategicMerge is only a string.
		}
		if name == "" {
			continue
		}

		file := path.Join(path.Dir(m.File()), name)
		target := patternOfSelector(entry.Get("target"))
		switch {
		case !r.isGiven[file]:
			r.addOpaqueFragment(siteInManifest(m, entry.Value), target)
		case entry.Get("target").Exists():
			r.patchTargets[file] = lists.Union(r.patchTargets[file], target)
		default:
			r.patchTargets[file] = lists.Union(r.patchTargets[file], ownKind)
		}
	}
}

// ownKind is the target of a patch that is given none, and so applies to the kind that it names itself.
var ownKind = kindPattern{}

// patternOfSelector returns the kinds that a patch's target may select. What it leaves out selects any.
func patternOfSelector(selector document.Node) kindPattern {
	selector = selector.Open()
	return patternOfParts(selector.Get("group").Text(), selector.Get("version").Text(), selector.Get("kind").Text())
}

// isInlinePatch reports whether a string in patchesStrategicMerge is the patch itself, and not the name of its file.
func isInlinePatch(entry string) bool { return strings.ContainsAny(entry, ":\n") }

// addInlinePatches adds a fragment for each patch that is written out in a list of patches, as text or as data.
func (u *userFiles) addInlinePatches(m manifest.Manifest, list document.Node) {
	for _, item := range list.Open().Members {
		entry := item.Open()
		site := siteInManifest(m, entry.Value)
		target := ownKind
		if entry.Get("target").Exists() {
			target = patternOfSelector(entry.Get("target"))
		}

		patch := entry.Get("patch").Open()
		switch {
		case patch.Text() != "":
			u.addPatchText(site, target, patch.Text())
		case patch.Exists():
			u.addPatch(site, target, patch)
		case isInlinePatch(entry.Text()):
			u.addPatchText(site, target, entry.Text())
		case looksLikeObject(entry):
			u.addPatch(site, target, entry)
		}
	}
}

// addPatchText adds the fragments for a patch that is written as a string. One that cannot be parsed may set anything.
func (u *userFiles) addPatchText(site usage.Site, target kindPattern, text string) {
	documents, problems := manifest.Documents(source.File{Data: []byte(text)})
	for _, doc := range documents {
		u.addPatch(site, target, doc.Node)
	}

	switch {
	case len(problems) == 0:
	case target != ownKind:
		u.addOpaqueFragment(site, target)
	default:
		u.addTemplate(site, text)
	}
}

// addPatches adds the fragments for one patch that is applied to several targets.
func (u *userFiles) addPatches(site usage.Site, targets []kindPattern, patch document.Node) {
	for _, target := range targets {
		u.addPatch(site, target, patch)
	}
}

// addPatch adds the fragments for a strategic merge patch, for a JSON patch, or for one operation of a JSON patch.
func (u *userFiles) addPatch(site usage.Site, target kindPattern, patch document.Node) {
	if target == ownKind {
		target = patternOf(patch.Get("apiVersion").Text(), patch.Get("kind").Text())
	}

	switch {
	case patch.IsArray():
		for _, operation := range patch.Open().Members {
			u.addPatch(site, target, operation.Open())
		}
	case isPatchOperation(patch):
		u.addPatchOperation(site, target, patch)
	default:
		// A patch may bring in an object that lacks a required field, so what it leaves out counts too.
		// That would be far too wide where it may apply to any kind.
		value := usage.FromDocument(patch.Value, site.Address, overrideInManifest)
		value.Partial = true
		if target.Kind == wildcard {
			markAsPartial(value)
		}
		u.addPatchValue(site, target, value)
	}
}

// addPatchValue adds the fragment for what a kustomize patch or replacement sets.
func (u *userFiles) addPatchValue(site usage.Site, target kindPattern, value *usage.Value) {
	patch := fragment{Site: site, why: finding.NotRendered, kinds: target, value: value}
	u.addFragment(patch)
	u.kube.patches = append(u.kube.patches, patch)
}

// isPatchOperation reports whether a document is an operation of a JSON patch, such as {op: remove, path: /spec/size}.
func isPatchOperation(part document.Node) bool {
	return part.Get("op").Text() != "" && strings.HasPrefix(part.Get("path").Text(), "/")
}

// addPatchOperation adds the fragment for one operation of a JSON patch.
func (u *userFiles) addPatchOperation(site usage.Site, target kindPattern, operation document.Node) {
	// A patch may turn its target into an object of another version or kind, whose fields are then not known.
	switch newName := operation.Get("value").Text(); operation.Get("path").Text() {
	case "/apiVersion":
		u.addOpaqueFragment(site, patternOf(newName, target.Kind))
	case "/kind":
		u.addOpaqueFragment(site, patternOfParts(target.Group, target.Version, newName))
	}

	value := patchedValue(site)
	if written := operation.Get("value"); written.Exists() || operation.Get("op").Text() == "remove" {
		value = usage.FromDocument(written.Value, site.Address, overrideInManifest)
	}
	u.addPatchValue(site, target, patchOfField(site, splitJSONPointer(operation.Get("path").Text()), value))
}

// patchOfField returns the partial object that sets one field, or removes it if the value is null.
func patchOfField(site usage.Site, field fieldPath, value *usage.Value) *usage.Value {
	for i, step := range slices.Backward(field) {
		holder := &usage.Value{Site: site, Form: usage.Record, Members: map[string]*usage.Value{step: value}}
		if isItemStep(step) {
			holder = &usage.Value{Site: site, Form: usage.List, Items: []*usage.Value{value}}
		}
		// The target has the rest of each holder. But a removed field must count as left out, which it would not in a partial one.
		removesMember := i == len(field)-1 && value.Form == usage.Null
		holder.Partial = !removesMember
		value = holder
	}
	return value
}
