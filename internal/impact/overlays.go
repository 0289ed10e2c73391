package impact

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// doubtOverlay is the doubt about a hit on a base that a patch may mend.
const doubtOverlay text.Rich = "a patch may change the field"

// doubtAbout says why the API server's objection to an object may not hold once kustomize has run, if there is a reason.
// Which overlays are deployed is not known, and one of them may lack the patch, so the objection remains a hit.
func (k *kubeMatcher) doubtAbout(objection schema.Objection, object *kubeObject) text.Rich {
	isBase := !object.isPatch && object.Via == "" && !object.manifest.IsExported()
	mayMendObject := func(patch fragment) bool {
		return patch.kinds.matches(object.manifest.Kind) && mayMend(patch.value, objection)
	}
	if isBase && slices.ContainsFunc(k.patches, mayMendObject) {
		return doubtOverlay
	}
	return noDoubt
}

// mayMend reports whether a patch could do away with an objection, since it sets or removes the field in question.
func mayMend(patch *usage.Value, objection schema.Objection) bool {
	part := patch
	for rest := objection.Path; rest != ""; {
		// A patch that removes or replaces a value on the way, or edits a list there, may change anything inside.
		if part.Form != usage.Record {
			return true
		}
		key, member := memberAtStartOf(rest, part)
		if member == nil {
			return false
		}
		part = member
		rest = strings.TrimLeft(rest[len(key):], pathPunctuation)
	}

	// A field is dropped for its name, so no other value would help.
	return objection.Kind != schema.Pruned || part.Form == usage.Null
}
