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

// readOtherDocument handles a YAML or JSON document that lacks an apiVersion or a kind, and so is no manifest. It may
// still be a patch, or hold manifests, as a chart's values may. Those are recorded as fragments, so that the changes
// which they could touch are left undecided. patchTargets has the kinds that a kustomization patches with it, if any.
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

// looksLikeObject reports whether a part of a document seems to be a Kubernetes object: it has a spec, or it has
// metadata beside an apiVersion or a kind. A reference to an object, such as {apiVersion, kind, name}, has neither.
func looksLikeObject(part document.Node) bool {
	namesKind := part.Get("apiVersion").Exists() || part.Get("kind").Exists()
	return part.Get("spec").IsObject() || namesKind && part.Get("metadata").IsObject()
}

// addPossibleObject records a document that may become a Kubernetes object once it is rendered. The changes that it
// could touch will be left undecided, for the reason why. An apiVersion or a kind that is missing, or has a
// placeholder, matches any. A document with neither is taken for a patch, and so counts only for the fields that it
// sets.
func (u *userFiles) addPossibleObject(site usage.Site, root document.Node, why finding.Indecision) {
	apiVersion := root.Get("apiVersion")
	kind := root.Get("kind")
	namesKind := apiVersion.Exists() || kind.Exists()

	value := usage.FromDocument(root.Value, site.Address, placeholdersAsUnknown)
	if !namesKind {
		markPartialAtEveryDepth(value)
	}
	kinds := patternOf(apiVersion.Text(), kind.Text())
	u.addFragment(fragment{Site: site, why: why, kinds: kinds, value: value, declaresObject: namesKind})
}

// searchInside looks for manifests and patches that a document holds, as data or as text. A chart's values may list
// extra objects, for example, and a Flux Kustomization has patches. Each is recorded as a fragment, which gives no hit,
// but leaves undecided the changes that it could touch.
func (u *userFiles) searchInside(m manifest.Manifest) {
	for _, member := range m.Root.Members {
		// What metadata holds, such as kubectl's last applied configuration, has been read as manifests already.
		// Nothing is applied from a status.
		isSkipped := m.HasKind() && (member.Name == "metadata" || member.Name == "status")
		if !isSkipped {
			u.searchMember(m, member)
		}
	}
}

// searchMember looks for embedded patches and manifests at any depth of one member of the document m. It finds lists of
// patches by their keys, manifests that are written in a string, and manifests that are written as data. Each is
// recorded as a fragment, so that the changes which it could touch are left undecided.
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

// addTemplateFile records the Kubernetes kinds that a template, or a Jsonnet, CUE or KCL program, may make objects of,
// so that changes to them are left undecided. A library spares a program from writing any apiVersion or kind, so a
// program that imports something may make objects of every kind.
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

// addTemplate searches a text that cannot be parsed, such as a template, for words like "apiVersion: acme.io/v1" and
// "kind: Queue". It records that the text may use anything of those kinds, so that changes to them are left undecided.
// Which kind goes with which apiVersion is not known, so every pair within one YAML document counts.
func (u *userFiles) addTemplate(site usage.Site, text string) {
	captured := func(match []string) string { return match[1] }

	for section := range strings.SplitSeq(text, "\n---") {
		apiVersions := lists.Distinct(apiVersionInText.FindAllStringSubmatch(section, -1), captured)
		kinds := lists.Distinct(kindInText.FindAllStringSubmatch(section, -1), captured)
		if len(apiVersions) > mostAPIVersionsPaired {
			apiVersions = []string{wildcard} // There would be too many pairs, so each kind counts in any apiVersion.
		}
		for _, apiVersion := range apiVersions {
			for _, kind := range kinds {
				u.addOpaqueFragment(site, patternOf(apiVersion, kind))
			}
		}
	}
}
