package scan

import (
	"bytes"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/k8sversions/manifest"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// referenceField is a field that names another object's apiVersion and kind, for a controller to look up.
type referenceField struct {
	path finding.Path
	// ignoresVersion says that the controller takes only the group from the apiVersion, and uses any version of it.
	ignoresVersion bool
	// doubt says why the reference might keep working. It is empty where it is known not to.
	doubt text.Rich
}

// ownerReferences are in every kind. The garbage collector never deletes an object whose owner it cannot look up.
var ownerReferences = referenceField{path: finding.PathOf("metadata", "ownerReferences")}

// builtInReferences has the other references that Kubernetes follows, by kind. The rest are only records, as an Event's
// involvedObject and anything in a status are.
var builtInReferences = map[string][]referenceField{
	"HorizontalPodAutoscaler": {
		{path: finding.ParsePath("spec.scaleTargetRef"), ignoresVersion: true},
		{path: finding.ParsePath("spec.metrics.object.describedObject"), ignoresVersion: true},
		{path: finding.ParsePath("spec.metrics.object.target"), ignoresVersion: true}, // Its name in autoscaling/v2beta1.
	},
	"MutatingAdmissionPolicy":   {{path: finding.ParsePath("spec.paramKind")}},
	"ValidatingAdmissionPolicy": {{path: finding.ParsePath("spec.paramKind")}},
}

// checkBuiltInReferences checks the fields in which a manifest of a built-in kind names another object's apiVersion and
// kind, such as an autoscaler's scaleTargetRef. It reports those that a target Kubernetes release does not serve.
func (s *Scan) checkBuiltInReferences(m manifest.Manifest) {
	s.checkReferencesAt(m, ownerReferences, m.Root, ownerReferences.path.Names())
	for _, field := range builtInReferences[m.Kind.Kind] {
		s.checkReferencesAt(m, field, m.Root, field.path.Names())
	}
}

// checkReferencesAt checks the apiVersion and kind that a manifest names in a field such as metadata.ownerReferences.
// value is how far into the manifest it has come, and rest has the names that still lead from there to the field. It
// goes through every item of a list on the way.
func (s *Scan) checkReferencesAt(m manifest.Manifest, field referenceField, value document.Node, rest []string) {
	switch {
	case value.IsArray():
		for _, item := range value.Members {
			s.checkReferencesAt(m, field, item.Open(), rest)
		}
	case len(rest) == 0:
		s.checkReference(m, field, value.Get("apiVersion").Value, value.Get("kind").Value)
	default:
		s.checkReferencesAt(m, field, value.Get(rest[0]).Open(), rest[1:])
	}
}

// checkCustomReferences reports where a custom resource refers to an apiVersion and a kind that a target Kubernetes
// release does not serve. Its schema is not known, so besides its owners, any object in its spec that has those two
// keys is taken for a reference.
func (s *Scan) checkCustomReferences(m manifest.Manifest) {
	s.checkReferencesAt(m, ownerReferences, m.Root, ownerReferences.path.Names())

	spec := m.Root.Get("spec")
	if bytes.Contains(spec.Raw, []byte(`"apiVersion"`)) {
		s.searchForReferences(m, spec.Cursor(), finding.PathOf("spec"))
	}
}

// searchForReferences goes through the JSON value that a cursor is on, which is at path in a custom resource. It checks
// each object there that has an apiVersion and a kind as a possible reference to another object.
func (s *Scan) searchForReferences(m manifest.Manifest, cursor *document.Cursor, path finding.Path) {
	switch cursor.Peek() {
	case '[':
		for range cursor.Items() {
			s.searchForReferences(m, cursor, path)
		}
	case '{':
		var apiVersion, kind document.Value
		for key := range cursor.Members() {
			switch {
			case cursor.Peek() != '"':
				s.searchForReferences(m, cursor, path.Child(string(key)))
			case string(key) == "apiVersion":
				apiVersion = cursor.Value()
			case string(key) == "kind":
				kind = cursor.Value()
			}
		}
		field := referenceField{path: path, doubt: "the resource's controller may not look up this apiVersion"}
		s.checkReference(m, field, apiVersion, kind)
	}
}

// checkReference reports a field that refers to a built-in kind by an apiVersion which some target Kubernetes release
// does not serve. The targets that are too old get one finding, and those that are too new another. A finding has a
// doubt where the reference may keep working all the same.
func (s *Scan) checkReference(m manifest.Manifest, field referenceField, apiVersion, kind document.Value) {
	api := s.table.API(schema.KindOf(apiVersion.Text(), kind.Text()))
	if api == nil {
		return
	}

	notServing := s.targets.Without(api.Served)
	switch {
	case field.doubt != "":
		m.Doubt = field.doubt
	case field.ignoresVersion && notServing.Without(s.servingAnyVersionOf(api)).IsEmpty():
		m.Doubt = "the autoscaler looks the kind up by its group alone, which still serves it"
	}

	tooOld, tooNew := splitAtIntroduction(api, notServing)
	report := func(statement finding.Statement, worstTarget kuberelease.Release) {
		statement.About = finding.Name(api.String())
		change := finding.Change{Statement: statement}
		s.adviseReplacement(&change, api, worstTarget)
		s.reportField(finding.ManifestReferenceUnserved, m, field.path, apiVersion, change)
	}
	if !tooOld.IsEmpty() {
		report(s.happensIn(api.Served.First(), finding.ReferentArrives, finding.ReferentArrivalPlanned), tooOld.First())
	}
	if !tooNew.IsEmpty() {
		_, removed := s.table.StateOf(api, tooNew.Last())
		report(s.happensIn(removed, finding.ReferentRemoved, finding.ReferentRemovalPlanned), tooNew.Last())
	}
}

// servingAnyVersionOf returns the releases that serve an API's kind in some version of the same group.
func (s *Scan) servingAnyVersionOf(api *k8sversions.API) kuberelease.Releases {
	var serving kuberelease.Releases
	for _, other := range s.table.APIs {
		if other.Group == api.Group && other.Kind == api.Kind {
			serving = serving.Or(other.Served)
		}
	}
	return serving
}
