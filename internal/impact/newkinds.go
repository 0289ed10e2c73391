package impact

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file accounts for the Kubernetes objects that the old release does not serve. No change leads to them,
// so matching changes would pass them unseen, though they are what a user has after changing an apiVersion.

// serves reports whether a set of CRDs or an OpenAPI spec serves a kind in its version.
func serves(side *schema.Schema, kind schema.Key) bool {
	if side.Format != schema.CRD {
		return side.Entries[kind] != nil
	}
	_, version := side.CustomKind(kind.Name)
	return isServed(version)
}

// hasInAnyVersion reports whether a set of CRDs or an OpenAPI spec has a kind of the same group and name.
func hasInAnyVersion(side *schema.Schema, kind schema.GroupVersionKind) bool {
	if side.Format == schema.CRD {
		crd, _ := side.CustomKind(kind.String())
		return crd != nil
	}
	for key := range side.Entries {
		if key.Kind == schema.KindKind && isVersionOf(key, kind) {
			return true
		}
	}
	return false
}

// isOnlyNew reports whether the new release serves a kind in its version, and the old one does not.
func (m *matcher) isOnlyNew(kind schema.Key) bool { return !serves(m.Old, kind) && serves(m.New, kind) }

// judgeKindsOnlyInNewSpec checks the objects whose kind and version the new OpenAPI spec serves and the old one does
// not. Each field that the new spec does not declare is a hit. A spec does not hold the server's validation, so the
// values stay unchecked, and the object is listed as only partly validated.
func (k *kubeMatcher) judgeKindsOnlyInNewSpec(objects []*kubeObject) {
	for _, object := range objects {
		if !object.namesOnlyItsKind && k.isOnlyNew(object.Key) {
			k.judgeFieldNames(object, object.Arguments(), k.New.Part(object.Key, schema.Body), finding.Path{})
			k.partlyValidated = append(k.partlyValidated, object.Site)
		}
	}
}

// judgeFieldNames records a breaking hit for each field of a manifest that the new OpenAPI spec does not declare, since
// the API server would drop it. It searches value at every depth. value is the part of the object at path, and newType
// is its type in that spec.
func (k *kubeMatcher) judgeFieldNames(object *kubeObject, value *usage.Value, newType *schema.Type, path finding.Path) {
	body := k.New.Body(newType)
	for _, item := range value.Items {
		k.judgeFieldNames(object, item, body.Elem, path)
	}

	for _, name := range slices.Sorted(maps.Keys(value.Members)) {
		member := value.Members[name]
		field := body.Field(name)
		// An object without declared fields takes any, and a key such as $patch is a directive to kustomize.
		takesAnyName := len(body.Fields) == 0 || strings.HasPrefix(name, "$")

		switch {
		case field != nil:
			k.judgeFieldNames(object, member, field.Type, path.Child(name))
		case body.Shape == schema.Map:
			k.judgeFieldNames(object, member, body.Elem, path)
		case !takesAnyName && member.IsSet():
			at := finding.Place{Subject: object.Key, Path: path.Child(name)}
			change := k.findOrAddChange(finding.UnexplainedChange, at, finding.Field, finding.NowDropped)
			change.Severity = finding.Breaking
			k.addManifestHit(change, object, member.Site, finding.Dropped, finding.Evidence{}, noDoubt)
		}
	}
}

// addGapsInValidation adds three gaps to the report on a user's Kubernetes files: the objects that only the new release
// serves and that were not validated in full, the objects in a version that neither release serves, and the fields that
// both releases refuse or drop. It counts the first two for the report's headline. files.NotFollowed is the list of
// gaps.
func (k *kubeMatcher) addGapsInValidation(files *userFiles) {
	// A patch or a template is never validated. No release serves a kind with a wildcard, so isOnlyNew skips those.
	for _, f := range files.kube.fragments {
		if k.isOnlyNew(keyOfKind(schema.GroupVersionKind(f.kinds))) {
			k.partlyValidated = append(k.partlyValidated, f.Site)
		}
	}
	if places := placesOf(k.partlyValidated); len(places) > 0 {
		files.NotFollowed = append(files.NotFollowed, finding.PartlyValidated{Places: places, Format: k.New.Format})
		files.unvalidated += len(places)
	}

	manifests := lists.Reject(files.kube.objects, func(object *kubeObject) bool { return object.namesOnlyItsKind })
	for _, same := range lists.Groups(manifests, func(object *kubeObject) schema.Key { return object.Key }) {
		if k.isServedByNeither(same[0].manifest.Kind) {
			places := placesOf(lists.Map(same, func(object *kubeObject) usage.Site { return object.Site }))
			files.NotFollowed = append(files.NotFollowed, finding.VersionNeverServed{Kind: same[0].Key.Name, Places: places})
			files.unvalidated += len(places)
		}
	}

	if len(k.oldFaults) > 0 {
		slices.SortFunc(k.oldFaults, func(a, b finding.FieldAt) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Path.String(), b.Path.String()))
		})
		files.NotFollowed = append(files.NotFollowed, finding.OldFaults{Fields: slices.Compact(k.oldFaults)})
	}
}

// isServedByNeither reports whether the schemas have a manifest's kind, but neither release serves it in the manifest's
// version, so that nothing could validate it. A version that is a placeholder does not count, as it may be any.
func (m *matcher) isServedByNeither(kind schema.GroupVersionKind) bool {
	key := keyOfKind(kind)
	if serves(m.Old, key) || serves(m.New, key) || hasPlaceholder(key.Name) {
		return false
	}
	return hasInAnyVersion(m.Old, kind) || hasInAnyVersion(m.New, kind)
}
