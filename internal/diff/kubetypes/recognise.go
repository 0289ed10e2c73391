package kubetypes

import (
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Object is an object in two releases of a CRD, with the types of Kubernetes that it may be a copy of.
type Object struct {
	before, after *schema.Type
	// kubeTypes is empty for a type of the maintainers' own. It has several where Kubernetes' types are alike.
	kubeTypes []*Type
	// mayMatchByChance says that the object is so small, like {name}, that it may have the shape of one of them by
	// chance.
	mayMatchByChance bool
}

// Root returns the Object for a whole custom resource, given its old and its new schema. That is never a copy of one of
// Kubernetes' types, but Inside leads from it to the objects that may be.
func Root(before, after *schema.Type) Object { return Object{before: before, after: after} }

// Inside steps to the object that one of o's fields holds, directly or in lists and maps, and works out which of
// Kubernetes' types that may be a copy of. It returns the zero Object, of which nothing is known, if
// either side lacks the field.
func (o Object) Inside(name string) Object {
	oldInCRD, newInCRD := o.fields(name)
	if oldInCRD == nil || newInCRD == nil {
		return Object{}
	}

	inner := Object{before: oldInCRD.Type.Innermost(), after: newInCRD.Type.Innermost()}
	if len(inner.before.Fields) == 0 {
		return inner // Types are recognised by the old object's fields, and a scalar or a free-form object has none.
	}

	// If o is a known type, what Kubernetes has in that field says more than the inner object's shape does. The
	// resources of a volume claim looked just like those of a container, until they got a type of their own.
	for _, holder := range o.kubeTypes {
		if held := holder.typeHeldIn(oldInCRD); held != nil && !o.mayMatchByChance {
			inner.kubeTypes = append(inner.kubeTypes, held)
		}
	}
	if len(inner.kubeTypes) == 0 {
		inner.kubeTypes, inner.mayMatchByChance = inner.typesByShape(name)
		return inner
	}

	// Kubernetes may have given this field another type, while a hand-written copy of o keeps the earlier one. If the
	// new object has fields that none of the types found so far has, types that match its shape are added.
	hasEveryField := func(t *Type) bool { return t.likenessOf(inner.after).foreign == 0 }
	if !slices.ContainsFunc(inner.kubeTypes, hasEveryField) {
		if byShape, mayMatchByChance := inner.typesByShape(name); !mayMatchByChance {
			inner.kubeTypes = append(inner.kubeTypes, lists.Filter(byShape, hasEveryField)...)
		}
	}
	return inner
}

// fields returns the old and the new version of one of the object's fields. Each is nil if its side lacks the field.
func (o Object) fields(name string) (oldInCRD, newInCRD *schema.Field) {
	if o.before == nil {
		return nil, nil
	}
	return o.before.Field(name), o.after.Field(name)
}

// typeHeldIn returns the Kubernetes type of the object that t holds in a field, given a CRD's copy of that field. For a
// PodSpec's containers, that is Container. If the field has held different types over the releases, the result has the
// fields of each, for the releases in which it was held. It returns nil if t has no such field, or if the field holds
// no object.
func (t *Type) typeHeldIn(copied *schema.Field) *Type {
	if !t.hasFieldLike(copied) {
		return nil
	}

	held := NewType()
	for content, releases := range t.Fields[copied.Name].Holds {
		if inRelease := known().types[content.innermost()]; inRelease != nil {
			held.Add(inRelease, releases)
		}
	}
	if len(held.Fields) == 0 {
		return nil
	}
	return held
}

// The evidence for a type is the number of an object's fields, and of the fields directly inside those, that the type has too.
const (
	// evidenceOfName is added where the object stands under the same name as the type does in Kubernetes.
	evidenceOfName = 2
	// evidenceForWhole is needed to be sure of an object that has exactly the type's fields.
	evidenceForWhole = 3
	// evidenceForAltered is needed for an object that has more fields than the type, or fewer.
	evidenceForAltered = 6
)

// typesByShape finds the Kubernetes types that the CRD's object is a copy of, by the names and shapes of its fields.
// name is that of the field that holds it. It prefers types of which the object is an exact copy, and then those that
// the maintainers have extended or cut down. Failing both, it returns any that match on too little evidence to rule out
// chance, as a lone {name} would, and sets mayMatchByChance.
func (o Object) typesByShape(name string) (types []*Type, mayMatchByChance bool) {
	var whole, doubtful, altered []*Type
	for _, candidate := range typesSharingFieldsWith(o.before) {
		old := candidate.likenessOf(o.before)
		if old.foreign > 0 && !old.isExtension() {
			continue // The object has fields that the type never had, and too few shared ones to extend it.
		}
		// The evidence counts the object's fields that match the type's, and the matching fields directly inside those.
		// The new object counts too, since a small type is surer if it has changed as Kubernetes' did, as when {limits,
		// requests} gains claims.
		evidence := max(old.evidence, candidate.likenessOf(o.after).evidence)
		// It is further evidence if Kubernetes keeps the type in a field of this name, as it does Container in
		// "initContainers". But every custom resource has a spec and a status, so those names say nothing.
		hasUsualName := slices.Contains(known().typesByFieldName[name], candidate)
		if hasUsualName && name != "spec" && name != "status" {
			evidence += evidenceOfName
		}

		// The object is complete if it has nearly all the fields that the type had in some release.
		isComplete := !candidate.releasesCopiedBy(o.before).IsEmpty()
		isExactCopy := isComplete && old.foreign == 0
		isExtended := isComplete && old.isExtension()
		isAlteredCopy := isExtended || old.isExcerptOf(candidate)
		switch {
		case isExactCopy && evidence >= evidenceForWhole:
			whole = append(whole, candidate)
		case isExactCopy:
			doubtful = append(doubtful, candidate)
		case isAlteredCopy && evidence >= evidenceForAltered:
			altered = append(altered, candidate)
		}
	}

	switch {
	case len(whole) > 0:
		return whole, false
	case len(altered) > 0:
		return altered, false
	}
	return doubtful, true
}

// IsSwap reports whether an object is a whole copy of one of Kubernetes' types on each side, and the two types are not the
// same, as when a PodSecurityContext gives way to a container's SecurityContext.
func IsSwap(before, after *schema.Type) bool {
	oldTypes, newTypes := typesCopiedBy(before), typesCopiedBy(after)
	return len(oldTypes) > 0 && len(newTypes) > 0 && len(lists.Without(oldTypes, newTypes)) == len(oldTypes)
}

// typesCopiedBy returns the Kubernetes types of which a CRD's object is a complete copy, with no field of its own. It
// leaves out those that have so few fields that the match may be chance.
func typesCopiedBy(object *schema.Type) []*Type {
	return lists.Filter(typesSharingFieldsWith(object), func(t *Type) bool {
		l := t.likenessOf(object)
		return l.foreign == 0 && l.evidence >= evidenceForWhole && !t.releasesCopiedBy(object).IsEmpty()
	})
}

// typesSharingFieldsWith returns the Kubernetes types that have at least half of the field names of a CRD's object, in
// no particular order. Only those are worth a closer comparison.
func typesSharingFieldsWith(object *schema.Type) []*Type {
	shared := map[*Type]int{}
	for _, field := range object.Fields {
		for _, t := range known().withField[field.Name] {
			shared[t]++
		}
	}

	var types []*Type
	for t, count := range shared {
		if 2*count >= len(object.Fields) {
			types = append(types, t)
		}
	}
	return types
}

// likeness is how an object compares with a type.
type likeness struct {
	// shared counts the object's fields that the type has had in the same shape, and foreign the others.
	shared, foreign int
	evidence        int
}

// likenessOf measures how much a CRD's object looks like a copy of this Kubernetes type. It counts the object's fields
// that the type has had (shared) and the others (foreign), and adds up the shared ones' scores as evidence.
func (t *Type) likenessOf(object *schema.Type) likeness {
	var l likeness
	for _, field := range object.Fields {
		weight := t.matchScore(field)
		l.evidence += weight
		if weight > 0 {
			l.shared++
		} else {
			l.foreign++
		}
	}
	return l
}

// isExtension reports whether a CRD's object that has all of a Kubernetes type's fields is that type with a few more,
// as when a Go struct inlines a Container. The type has to supply at least half of its fields, and at least three,
// since any object might have the one or two fields of a smaller type.
func (l likeness) isExtension() bool { return l.shared >= 3 && l.shared >= l.foreign }

// isExcerptOf reports whether the CRD's object that l describes is the Kubernetes type t with fields left out. To rule
// out chance, the object has to share five of the type's fields, or a third of them. One field that the type never had
// (a foreign one) disqualifies it, since an operator's own spec often borrows a dozen fields from PodSpec.
func (l likeness) isExcerptOf(t *Type) bool {
	return l.foreign == 0 && (l.shared >= 5 || 3*l.shared >= len(t.Fields))
}

// matchScore scores how well a field of a CRD's object matches this Kubernetes type's field of the same name. The score
// is zero if the type never had such a field in that shape, and grows with the matching fields inside it.
func (t *Type) matchScore(copied *schema.Field) int {
	field := t.Fields[copied.Name]
	if field == nil {
		return 0
	}

	// The field may have held different types over the releases, and the CRD may have copied any of them.
	best := 0
	for heldType := range field.Holds {
		best = max(best, heldType.matchScore(copied.Type))
	}
	return best
}

// hasFieldLike reports whether this Kubernetes type has ever had a field with the name and shape of a CRD's field.
func (t *Type) hasFieldLike(copied *schema.Field) bool { return t.matchScore(copied) > 0 }

// scalarShapes has the shapes of OpenAPI's scalar types.
var scalarShapes = map[Content]schema.Shape{
	"string": schema.String, "integer": schema.Integer, "number": schema.Number, "boolean": schema.Boolean,
}

// matchScore scores how well a type in a CRD matches what a Kubernetes field holds, such as "[]core.v1.Container". The
// score is zero for another shape, and otherwise one, and one more for each field name that two objects share. An
// object of which fewer than half the fields are shared counts as another shape.
func (c Content) matchScore(copied *schema.Type) int {
	if items, isList := strings.CutPrefix(string(c), string(ListOf)); isList && copied.Shape == schema.List {
		return Content(items).matchScore(copied.Elem)
	}
	if values, isMap := strings.CutPrefix(string(c), string(MapOf)); isMap && copied.Shape == schema.Map {
		return Content(values).matchScore(copied.Elem)
	}

	object := known().types[string(c)]
	shape, isScalar := scalarShapes[c]
	switch {
	case c == Anything, isScalar && copied.Shape == shape:
		return 1
	case object == nil || copied.Shape != schema.Object:
		return 0
	}

	shared := lists.Count(copied.Fields, func(field *schema.Field) bool { return object.Fields[field.Name] != nil })
	if 2*shared < len(copied.Fields) {
		return 0
	}
	return 1 + shared
}

// releasesCopiedBy returns the Kubernetes releases from which a CRD's object could have been copied: those in which
// this type has every field that the two share, and hardly any that the object lacks. One field in ten may be missing,
// as a volume's name is where a CRD embeds only the source. The object's own fields do not count.
func (t *Type) releasesCopiedBy(object *schema.Type) kuberelease.Releases {
	possible := t.releases()
	// missing has, for each field that the object lacks, the releases that have it.
	var missing []kuberelease.Releases
	for name, field := range t.Fields {
		if copied := object.Field(name); copied != nil && t.hasFieldLike(copied) {
			possible = possible.And(field.releases())
		} else {
			missing = append(missing, field.releases())
		}
	}

	shared := len(t.Fields) - len(missing)
	var complete kuberelease.Releases
	for _, release := range possible.List() {
		missed := lists.Count(missing, func(releases kuberelease.Releases) bool { return releases.Has(release) })
		fieldsInRelease := shared + missed
		if 10*missed <= fieldsInRelease {
			complete = complete.Or(kuberelease.Only(release))
		}
	}
	return complete
}
