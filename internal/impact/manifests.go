package impact

import (
	"sync"

	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// readManifests adds an object for each Kubernetes manifest in the files. A Helm template
// of one of the schema's kinds is a problem instead, since its values are not known until it is rendered.
func (u *userFiles) readManifests(files []source.File) {
	contents := manifest.Read(files)
	u.Problems = append(u.Problems, contents.Problems...)
	u.NotFollowed = append(u.NotFollowed, contents.PassedOver()...)

	for _, m := range contents.Manifests {
		if !m.HasKind() {
			continue
		}
		u.hasUsableFile = true

		placeholder, isTemplate := findTemplatePlaceholder(m.Root)
		if isTemplate && u.old.Part(keyOfManifest(m), schema.Body) != nil {
			u.Problems = append(u.Problems, m.Errorf(placeholder, "%s", manifest.LooksLikeTemplate))
			continue
		}
		u.Objects = append(u.Objects, objectOfManifest(m))
		u.manifests = append(u.manifests, m)
	}
}

// keyOfManifest returns the subject that a manifest is an object of, such as the kind batch/v1/CronJob.
func keyOfManifest(m manifest.Manifest) schema.Key {
	return schema.Key{Kind: schema.KindKind, Name: m.Kind.String()}
}

// objectOfManifest converts a Kubernetes manifest into the neutral form in which all users' objects are checked. Its
// values are converted only on demand. If the manifest was decoded from inside something else (Via), such as a Helm
// release, all of them get that thing's file and line.
func objectOfManifest(m manifest.Manifest) *usage.Object {
	site := siteInManifest(m, m.Head())
	arguments := sync.OnceValue(func() *usage.Value {
		value := usage.FromDocument(m.Root.Value, m.Address(), nil)
		if m.Via != "" {
			value.MoveTo(site)
		}
		return value
	})
	return &usage.Object{Site: site, Key: keyOfManifest(m), Arguments: arguments, Via: m.Via, Doubt: m.Doubt}
}

// siteInManifest returns the file and line where a user finds a part of a manifest, with the manifest's name as the address.
func siteInManifest(m manifest.Manifest, part document.Value) usage.Site {
	file, line := m.Position(part)
	return usage.Site{File: file, Line: line, Address: m.Address()}
}

// findTemplatePlaceholder returns the first "{{ .Values.x }}" anywhere in a part of a manifest, and reports
// whether there is one. YAML reads that as a map whose key is a map, which shows as a member without a name.
func findTemplatePlaceholder(part document.Node) (document.Value, bool) {
	for _, member := range part.Members {
		if member.Name == "" {
			return member.Value, true
		}
		if placeholder, found := findTemplatePlaceholder(member.Open()); found {
			return placeholder, true
		}
	}
	return document.Value{}, false
}
