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

// readKustomizations records the patches and replacements in the user's kustomizations, and what those include that is
// not among the files. All are fragments: they give no hits, but leave undecided the changes that they could touch. A
// patch in a file of its own is read later, so the result has the kinds that each such file is applied to, by its path.
func (u *userFiles) readKustomizations(contents manifest.Contents, files []source.File) map[string][]kindPattern {
	r := kustomizeReader{userFiles: u, isGiven: map[string]bool{}, patchTargets: map[string][]kindPattern{}}
	r.manifestsIn = lists.ByKey(contents.Manifests, fileOfManifest)
	for _, file := range files {
		r.isGiven[path.Clean(file.Path)] = true
	}

	// A kustomization may leave out its apiVersion and kind, and is then not among the manifests.
	documents := slices.Concat(contents.Manifests, contents.Others)
	for _, m := range lists.Filter(documents, isKustomization) {
		r.readIncludes(m)
		r.readReplacements(m)
		for _, key := range patchListKeys {
			r.addInlinePatches(m, m.Root.Get(key))
			r.readPatchFiles(m, m.Root.Get(key))
		}
	}
	return r.patchTargets
}

// readIncludes looks for what a kustomization builds on and was not read: a base or a resource that is not among the
// user's files, a Helm chart or a plugin. Each may make objects of any kind, and is recorded so that no change counts
// as unrelated. A transformer that is known to edit only metadata is exempt.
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

// readReplacements records each field that a kustomization's "replacements" copy a value into, as a patch that sets the
// field to an unknown value. Changes to that field are then left undecided.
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

// readPatchFiles goes through a kustomization's list of patches for those that name a file. It notes in r.patchTargets
// the kinds that each file is applied to, so that the file is later read as a patch and not as a whole manifest. A
// patch whose file was not given may set anything in its target.
func (r kustomizeReader) readPatchFiles(m manifest.Manifest, list document.Node) {
	for _, item := range list.Open().Members {
		entry := item.Open()
		name := entry.Get("path").Text()
		if !isInlinePatch(entry.Text()) {
			// An entry is either {path: FILE} or, in patchesStrategicMerge, just FILE, so one of the two is empty.
			name += entry.Text()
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
			// Without a target, the patch applies to the kind in its own apiVersion and kind, which are read later.
			r.patchTargets[file] = lists.Union(r.patchTargets[file], kindNamedInPatch)
		}
	}
}

// kindNamedInPatch is the target of a patch that is given none, and so applies to the kind that it names itself.
var kindNamedInPatch = kindPattern{}

// patternOfSelector returns the kinds that a patch's target may select. What it leaves out selects any.
func patternOfSelector(selector document.Node) kindPattern {
	selector = selector.Open()
	return patternOfParts(selector.Get("group").Text(), selector.Get("version").Text(), selector.Get("kind").Text())
}

// isInlinePatch reports whether a string in a kustomization's patchesStrategicMerge is the patch itself, and not the
// name of its file. A patch in YAML has a colon or a line break, which a name such as "size.yaml" has not.
func isInlinePatch(entry string) bool { return strings.ContainsAny(entry, ":\n") }

// addInlinePatches records each patch that is written out in a list of kustomize patches, so that the changes which it
// could touch are left undecided. The cases are an entry's "patch" as a string or as data, and an entry that is itself
// the patch, as a string or as data. Without a "target", a patch applies to the kind that it names itself.
func (u *userFiles) addInlinePatches(m manifest.Manifest, list document.Node) {
	for _, item := range list.Open().Members {
		entry := item.Open()
		site := siteInManifest(m, entry.Value)
		target := kindNamedInPatch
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

// addPatchText parses a kustomize patch that is written as a string, and records what it sets in the target's kinds.
// One that cannot be parsed may set anything there. If that has no target either (kindNamedInPatch), its text is
// searched for the kinds that it names.
func (u *userFiles) addPatchText(site usage.Site, target kindPattern, text string) {
	documents, problems := manifest.Documents(source.File{Data: []byte(text)})
	for _, doc := range documents {
		u.addPatch(site, target, doc.Node)
	}

	switch {
	case len(problems) == 0:
		// The whole patch has been recorded.
	case target != kindNamedInPatch:
		u.addOpaqueFragment(site, target)
	default:
		u.addTemplate(site, text)
	}
}

// addPatches records one kustomize patch once for each of the targets that kustomizations apply it to, so that the
// changes which it could touch in any of them are left undecided.
func (u *userFiles) addPatches(site usage.Site, targets []kindPattern, patch document.Node) {
	for _, target := range targets {
		u.addPatch(site, target, patch)
	}
}

// addPatch records what a kustomize patch sets in the target's kinds, so that changes to those fields are left
// undecided. patch is a JSON patch (a list of operations), one such operation, or a strategic merge patch (a part of a
// manifest). site is where it is written.
func (u *userFiles) addPatch(site usage.Site, target kindPattern, patch document.Node) {
	if target == kindNamedInPatch {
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
		// A partial object is one whose missing fields may be set elsewhere. The patch's top level is partial, since
		// the target has the rest. An object further in may be new to the target, so a required field that it lacks
		// counts as left out.
		value := usage.FromDocument(patch.Value, site.Address, placeholdersAsUnknown)
		value.Partial = true
		// If the patch may apply to any kind, it would seem to leave out the newly required fields of them all. So all
		// its objects count as partial.
		if target.Kind == wildcard {
			markPartialAtEveryDepth(value)
		}
		u.addPatchValue(site, target, value)
	}
}

// addPatchValue records the fields (value) that a kustomize patch or replacement sets in the target's kinds. They go
// into two lists. The list of fragments leaves changes to those fields undecided. The list of patches makes a hit on
// another manifest uncertain, where the patch may mend the offending field.
func (u *userFiles) addPatchValue(site usage.Site, target kindPattern, value *usage.Value) {
	patch := fragment{Site: site, why: finding.NotRendered, kinds: target, value: value}
	u.addFragment(patch)
	u.kube.patches = append(u.kube.patches, patch)
}

// isPatchOperation reports whether a document is an operation of a JSON patch, such as {op: remove, path: /spec/size}.
func isPatchOperation(part document.Node) bool {
	return part.Get("op").Text() != "" && strings.HasPrefix(part.Get("path").Text(), "/")
}

// addPatchOperation records the field that one operation of a JSON patch sets or removes in the target's kinds, such as
// {op: replace, path: /spec/size, value: 3}, so that changes to that field are left undecided.
func (u *userFiles) addPatchOperation(site usage.Site, target kindPattern, operation document.Node) {
	// A patch may turn its target into an object of another version or kind, whose fields are then not known.
	pointer := operation.Get("path").Text()
	written := operation.Get("value")
	switch pointer {
	case "/apiVersion":
		u.addOpaqueFragment(site, patternOf(written.Text(), target.Kind))
	case "/kind":
		u.addOpaqueFragment(site, patternOfParts(target.Group, target.Version, written.Text()))
	}

	// A move or a copy sets an unknown value. A removal has none, which is read as null.
	value := patchedValue(site)
	if written.Exists() || operation.Get("op").Text() == "remove" {
		value = usage.FromDocument(written.Value, site.Address, placeholdersAsUnknown)
	}
	u.addPatchValue(site, target, patchOfField(site, splitJSONPointer(pointer), value))
}

// patchOfField wraps a value in the objects and lists that lead to its field, so that a patch of one field can be
// checked as a manifest is. The path spec, ports, 0 and the value v give {spec: {ports: [v]}}. A null value removes the
// field.
func patchOfField(site usage.Site, field fieldPath, value *usage.Value) *usage.Value {
	for i, step := range slices.Backward(field) {
		holder := &usage.Value{Site: site, Form: usage.Record, Members: map[string]*usage.Value{step: value}}
		if isItemStep(step) {
			holder = &usage.Value{Site: site, Form: usage.List, Items: []*usage.Value{value}}
		}
		// Each holder is partial, since the patched object has its other fields. The holder of a removed field is not,
		// so that the field counts as left out.
		removesMember := i == len(field)-1 && value.Form == usage.Null
		holder.Partial = !removesMember
		value = holder
	}
	return value
}
