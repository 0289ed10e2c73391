package impact

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// doubtOverlay is the doubt about a hit on a base that a patch may mend.
const doubtOverlay text.Rich = "a patch may change the field"

// doubtIfPatchMayMend returns the reason why a hit on a manifest that the API server objects to is uncertain, or
// noDoubt. It is uncertain if a kustomize patch may mend the field. Which overlays are deployed is not known, and one
// may lack the patch, so the objection remains a hit. change is the one that explains it, or nil.
func (k *kubeMatcher) doubtIfPatchMayMend(objection schema.Objection, change *finding.Finding, object *kubeObject) text.Rich {
	// kustomize patches no other patch, nothing inside a record such as a Helm release (Via), and no cluster's export.
	isBase := !object.isPatch && object.Via == "" && !object.manifest.IsExported()
	mayMendObject := func(patch fragment) bool {
		return patch.kinds.matches(object.manifest.Kind) && k.mayMend(patch.value, objection, change)
	}
	if isBase && slices.ContainsFunc(k.patches, mayMendObject) {
		return doubtOverlay
	}
	return noDoubt
}

// mayMend reports whether a kustomize patch could do away with the API server's objection to a manifest, since it sets
// or removes the field that is objected to. change is the one that explains the objection, or nil.
func (k *kubeMatcher) mayMend(patch *usage.Value, objection schema.Objection, change *finding.Finding) bool {
	part := patchAt(patch, objection.Path)
	switch {
	case part == nil:
		return false
	case objection.Kind == schema.Pruned:
		// A field is dropped for its name, so it has to be removed, or the list that holds it has to be edited.
		return part.Form == usage.Null || part.Form == usage.List
	case part.Form != usage.Record || change == nil:
		// The patch replaces the value, or nothing tells which of the object's fields matter.
		return true
	}

	// An object is refused as a whole by a CEL rule, which reads only some of its fields.
	_, ruleText := k.validationTextOf(change)
	mayReadAnyField := ruleText == "" // There is no text to rule a field out.
	for name := range part.Members {
		// The changed field may lie below the refused object, as one that the rule now requires does.
		mayLeadToChangedField := slices.Contains(change.Path.Names(), name)
		if mayReadAnyField || mayRead(ruleText, []string{name}) || mayLeadToChangedField {
			return true
		}
	}
	return false
}

// patchAt returns what a patch has at a path from the API server, or nil if it leaves that field alone. It stops at a
// value on the way that the patch removes or replaces, and at a list, whose items may be other ones than the base's.
func patchAt(patch *usage.Value, serverPath string) *usage.Value {
	part := patch
	for serverPath != "" && part != nil && part.Form == usage.Record {
		var key string
		key, part = memberAtStartOf(serverPath, part)
		serverPath = strings.TrimLeft(serverPath[len(key):], pathPunctuation)
	}
	return part
}
