package impact

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
)

// readOtherDocument adds the fragments in a document that lacks an apiVersion or a kind. patchTargets is empty unless a
// kustomization applies it as a patch. Most such documents, like a chart's values, hold none.
func (u *userFiles) readOtherDocument(other manifest.Manifest, patchTargets []kindPattern) {
	site := siteInManifest(other, other.Root.Value)

	switch {
	case isKustomization(other):
		// It has been read already.
	case len(patchTargets) > 0:
		u.addPatches(site, patchTargets, other.Root)
	case isPatchOperation(other.Root):
		u.addPatch(site, anyKind, other.Root)
	case looksLikeObject(other.Root):
		u.addPossibleObject(site, other.Root, finding.NotRendered)
		u.searchInside(other)
	default:
		u.searchInside(other)
	}
}

// looksLikeObject reports whether a document has the body of a Kubernetes object, which a mere reference to one has not.
func looksLikeObject(part document.Node) bool {
	namesKind := part.Get("apiVersion").Exists() || part.Get("kind").Exists()
	return part.Get("spec").IsObject() || namesKind && part.Get("metadata").IsObject()
}

// addPossibleObject adds a fragment for a document that may become an object of the kinds that it leaves open.
// One that names neither an apiVersion nor a kind is taken for a patch, and so counts only for the fields that it sets.
func (u *userFiles) addPossibleObject(site usage.Site, root document.Node, why finding.Indecision) {
	apiVersion := root.Get("apiVersion")
	kind := root.Get("kind")
	namesKind := apiVersion.Exists() || kind.Exists()

	value := usage.FromDocument(root.Value, site.Address, overrideInManifest)
	if !namesKind {
		markAsPartial(value)
	}
	u.addFragment(fragment{Site: site, why: why, kinds: patternOf(apiVersion.Text(), kind.Text()), value: value, declaresObject: namesKind})
}

// searchInside adds a fragment for each manifest and each patch that a document holds, as data or as text.
// A chart's values may list extra objects, for example, and a Flux Kustomization has patches.
func (u *userFiles) searchInside(m manifest.Manifest) {
	for _, member := range m.Root.Members {
		// The records in an object's metadata are read as manifests already, and nothing is applied from a status.
		isRecord := m.HasKind() && (member.Name == "metadata" || member.Name == "status")
		if !isRecord {
			u.searchMember(m, member)
		}
	}
}

// searchMember does the work of searchInside for one member of a document, at any depth.
func (u *userFiles) searchMember(m manifest.Manifest, member document.Node) {
	if slices.Contains(patchListKeys, member.Name) {
		u.addInlinePatches(m, member)
		return
	}
	// This spares opening nearly every part of an ordinary manifest.
	if !bytes.Contains(member.Raw, []byte("apiVersion")) && !bytes.Contains(member.Raw, []byte(`"patches`)) {
		return
	}

	part := member.Open()
	if text := part.Text(); text != "" {
		u.addTemplate(siteInManifest(m, part.Value), text)
	}
	if part.Get("apiVersion").Exists() && part.Get("kind").Exists() && looksLikeObject(part) {
		u.addPossibleObject(siteInManifest(m, part.Value), part, finding.NotRendered)
	}
	for _, inner := range part.Members {
		u.searchMember(m, inner)
	}
}

// templateExtensions end the names of files that another program renders into manifests.
var templateExtensions = []string{
	".tpl", ".tmpl", ".gotmpl", ".template", ".tftpl", ".j2", ".jinja", ".jinja2", ".erb", ".envsubst", ".tf", ".tofu",
}

// programExtensions end the names of files in Jsonnet, CUE and KCL, which may also make manifests with a library's help.
var programExtensions = []string{".jsonnet", ".libsonnet", ".cue", ".k"}

// isTemplateFile reports whether a file's name is that of a template, or of a program that makes manifests.
func isTemplateFile(name string) bool {
	return slices.Contains(templateExtensions, path.Ext(name)) || isProgramFile(name)
}

// isProgramFile reports whether a file's name is that of a program that makes manifests.
func isProgramFile(name string) bool { return slices.Contains(programExtensions, path.Ext(name)) }

// importInProgram matches the keyword by which each of those languages takes in a library.
var importInProgram = lazyregexp.New(`\bimport\b`)

// addTemplateFile adds the fragments for a template or a program. A library spares a program from writing any apiVersion
// or kind, so one that imports something may make objects of every kind.
func (u *userFiles) addTemplateFile(file source.File) {
	site := usage.Site{File: file.Path, Line: 1}
	if isProgramFile(file.Path) && importInProgram.Match(file.Data) {
		u.addOpaqueFragment(site, anyKind)
		return
	}
	u.addTemplate(site, string(file.Data))
}

// yttAnnotation matches a comment that ytt runs as code. YAML reads "size: #@ data.values.size" as a null.
var yttAnnotation = lazyregexp.New(`(?:^|\s)#@`)

// These capture what a text in any language gives as an apiVersion or a kind: `kind: Queue`, or `"kind" = "Queue"`.
var (
	apiVersionInText = lazyregexp.New(`(?:^|[^\w$.])apiVersion["']?[ \t]*[:=][ \t]*["']?([^\s"',}]+)`)
	kindInText       = lazyregexp.New(`(?:^|[^\w$.])kind["']?[ \t]*[:=][ \t]*["']?([^\s"',}]+)`)
)

// mostAPIVersionsPaired keeps the number of pairs in a text linear in its size. Past it, a kind counts in any apiVersion.
const mostAPIVersionsPaired = 16

// addTemplate adds a fragment for each kind that a text which cannot be parsed may make an object of.
// Which kind goes with which apiVersion is not known, so every pair within one YAML document counts.
func (u *userFiles) addTemplate(site usage.Site, text string) {
	captured := func(match []string) string { return match[1] }

	for section := range strings.SplitSeq(text, "\n---") {
		apiVersions := lists.Distinct(apiVersionInText.FindAllStringSubmatch(section, -1), captured)
		kinds := lists.Distinct(kindInText.FindAllStringSubmatch(section, -1), captured)
		if len(apiVersions) > mostAPIVersionsPaired {
			apiVersions = []string{wildcard}
		}
		for _, apiVersion := range apiVersions {
			for _, kind := range kinds {
				u.addOpaqueFragment(site, patternOf(apiVersion, kind))
			}
		}
	}
}
