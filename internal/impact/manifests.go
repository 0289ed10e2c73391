package impact

import (
	"bytes"
	"path"
	"sync"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// kubeUsage is what only Kubernetes files hold, beside the objects that all formats have.
type kubeUsage struct {
	objects        []*kubeObject
	fragments      []fragment
	fieldUses      []fieldUse
	storedVersions []storedVersions
	// patches are those of the fragments that kustomize applies to other manifests.
	patches []fragment
}

// kubeObject is one of the user's objects, with the manifest that it was read from.
type kubeObject struct {
	*usage.Object
	manifest manifest.Manifest
	// namesOnlyItsKind says that the files only name the object's apiVersion and kind, as an entry of managedFields
	// does.
	namesOnlyItsKind bool
	// isPatch says that a kustomization applies the manifest to another.
	isPatch bool
	// whyIncomplete says why the manifest is not yet what the API server gets: it has placeholders, or patches apply.
	// Its Arguments then have unknown or partial values. It is 0 for a manifest that is complete.
	whyIncomplete finding.Indecision
}

// kinds returns the object's kind as a pattern, which has a wildcard wherever the manifest has a placeholder.
func (o *kubeObject) kinds() kindPattern {
	return patternOf(o.manifest.Kind.APIVersion(), o.manifest.Kind.Kind)
}

// isIncomplete reports whether the manifest has placeholders or is subject to patches, so that it is not yet what the
// API server gets.
func (o *kubeObject) isIncomplete() bool { return o.whyIncomplete != 0 }

// mayBeKubernetesFile reports whether a file in a folder is worth reading for Kubernetes objects, going by its name.
func mayBeKubernetesFile(name string) bool {
	return tree.IsDocument(name) || isKustomizationFile(name) || isTemplateFile(name)
}

// readManifests reads the user's Kubernetes files. It adds an object for each manifest. Patches, templates and embedded
// manifests are recorded as fragments, which give no hits, but leave undecided the changes that they could touch.
func (u *userFiles) readManifests(files []source.File) {
	var documentFiles []source.File
	for _, file := range files {
		// A file that the user named is parsed whatever its extension.
		if !file.IsNamed && isTemplateFile(file.Path) {
			u.addTemplateFile(file)
			continue
		}
		// A template for ytt has its code in comments, so it is read both as a template and as YAML.
		isYttTemplate := bytes.Contains(file.Data, []byte("#@")) && yttAnnotation.Match(file.Data)
		if isYttTemplate {
			u.addTemplateFile(file)
		}
		u.accountedFor[file.Name] = true
		documentFiles = append(documentFiles, file)
	}

	contents := manifest.Read(documentFiles)
	u.Problems = append(u.Problems, contents.Problems...)

	// Only a kustomization tells that another file is a patch, so those are read first.
	patchTargets := u.readKustomizations(contents, documentFiles)
	for _, m := range contents.Manifests {
		if m.HasKind() {
			u.hasUsableFile = true
			u.readManifest(m, patchTargets[fileOfManifest(m)])
		}
	}
	for _, other := range contents.Others {
		u.readOtherDocument(other, patchTargets[fileOfManifest(other)])
	}

	// The report lists the files with documents that are no manifests, but kustomize's files have been understood.
	isOfKustomize := func(file string) bool { return isKustomizationFile(file) || len(patchTargets[path.Clean(file)]) > 0 }
	u.NotFollowed = append(u.NotFollowed, contents.PassedOverExcept(isOfKustomize)...)
}

// readManifest adds the object for one Kubernetes manifest, and what else it holds: a CRD's stored versions, a
// Crossplane Composition's resources, or embedded manifests. patchTargets has the kinds that a kustomization patches
// with it, if any. A Helm template of a kind that either release has is a problem, since its values are not known until
// it is rendered.
func (u *userFiles) readManifest(m manifest.Manifest, patchTargets []kindPattern) {
	templateCode, isTemplate := findTemplateAction(m.Root) // That is code such as {{ .Values.size }}.
	if isTemplate && u.isCheckedKind(keyOfKind(m.Kind)) {
		u.Problems = append(u.Problems, m.Errorf(templateCode, "%s", manifest.LooksLikeTemplate))
		return
	}

	object := u.addManifest(m)
	if len(patchTargets) > 0 {
		// A patch is only a part of an object. The API server gets it once kustomize has merged it into its target.
		object.isPatch = true
		object.whyIncomplete = finding.NotRendered
		markPartialAtEveryDepth(object.Arguments())
		u.addPatches(object.Site, patchTargets, m.Root)
	}

	switch {
	case isCRD(m.Kind):
		u.readStoredVersions(m)
	case isComposition(m.Kind):
		u.readComposition(m)
	case !isKustomization(m):
		u.searchInside(m)
	}
}

// isCheckedKind reports whether the manifests of a Kubernetes kind are checked. They are if the old release declares
// the kind, so that it may have changes, or if the new release serves it, so that they can be validated.
func (u *userFiles) isCheckedKind(kind schema.Key) bool {
	return u.old.Part(kind, schema.Body) != nil || serves(u.upgraded, kind)
}

// addManifest adds the object for a Kubernetes manifest, and returns it. Its values are converted only on demand.
// If its apiVersion or its kind has a placeholder, it is also added as a fragment of each kind that it may turn out to be.
func (u *userFiles) addManifest(m manifest.Manifest) *kubeObject {
	object := &kubeObject{manifest: m, namesOnlyItsKind: !m.Root.Exists()}
	site := siteInManifest(m, m.Head())

	// What has reached a cluster has had its placeholders filled in, so anything there that looks like one is plain text.
	var override usage.Override
	if mayHavePlaceholder(m.Root.Raw) && m.Via == "" && !m.IsExported() {
		object.whyIncomplete = finding.HasPlaceholder
		override = placeholdersAsUnknown
	}

	arguments := sync.OnceValue(func() *usage.Value {
		value := usage.FromDocument(m.Root.Value, m.Address(), override)
		// The lines of a manifest that was decoded from a record, such as a Helm release, are nowhere in the user's file.
		if m.Via != "" {
			value.MoveTo(site)
		}
		return value
	})
	object.Object = &usage.Object{Site: site, Key: keyOfKind(m.Kind), Arguments: arguments, Via: m.Via, Doubt: m.Doubt}
	u.Objects = append(u.Objects, object.Object)
	u.kube.objects = append(u.kube.objects, object)

	if override != nil && hasPlaceholder(m.Kind.String()) {
		u.addPossibleObject(site, m.Root, finding.HasPlaceholder)
	}
	return object
}

// keyOfKind returns the subject that the objects of a kind belong to, such as batch/v1/CronJob.
func keyOfKind(kind schema.GroupVersionKind) schema.Key {
	return schema.Key{Kind: schema.KindKind, Name: kind.String()}
}

// kindNamed is the reverse of keyOfKind: it returns the kind that a subject's name stands for.
func kindNamed(name string) schema.GroupVersionKind {
	return schema.KindOf(path.Dir(name), path.Base(name))
}

// siteInManifest returns the file and line where a user finds a part of a manifest, with the manifest's name as the address.
func siteInManifest(m manifest.Manifest, part document.Value) usage.Site {
	file, line := m.Position(part)
	return usage.Site{File: file, Line: line, Address: m.Address()}
}

// fileOfManifest returns the clean path of the file that holds a manifest.
func fileOfManifest(m manifest.Manifest) string { return path.Clean(m.File()) }

// findTemplateAction returns the first "{{ .Values.x }}" without quotes anywhere in a part of a manifest, and reports
// whether there is one. YAML reads that as a map whose key is a map, which shows as a member without a name.
func findTemplateAction(part document.Node) (document.Value, bool) {
	// This spares opening nearly every part of an ordinary manifest.
	if !bytes.Contains(part.Raw, []byte(`""`)) {
		return document.Value{}, false
	}

	for _, member := range part.Members {
		if member.Name == "" {
			return member.Value, true
		}
		if action, found := findTemplateAction(member.Open()); found {
			return action, true
		}
	}
	return document.Value{}, false
}
