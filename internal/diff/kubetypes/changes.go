package kubetypes

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Each exported method in this file asks about one change that a comparison has found in an object. It returns the
// release in which Kubernetes made that same change to the object's type, or zero if the change is the maintainers' own.

// Dropped returns the release in which Kubernetes removed a field that the CRD's object has lost, from the type that
// the object is a copy of. It returns zero if the removal is the maintainers' own.
func (o Object) Dropped(name string) kuberelease.Release {
	oldInCRD, newInCRD := o.fields(name)
	// An object that lost everything was replaced by its maintainers, even if Kubernetes has dropped one of its fields too.
	if oldInCRD == nil || newInCRD != nil || o.mayMatchByChance || len(o.after.Fields) == 0 {
		return 0
	}

	releases := lists.Map(o.kubeTypes, func(t *Type) kuberelease.Release {
		if !t.hasFieldLike(oldInCRD) {
			return 0
		}
		had := t.Fields[name].releases()
		afterRemoval := t.releases().And(kuberelease.From(had.Last() + 1))
		return afterRemoval.First()
	})
	if len(releases) == 0 {
		return 0
	}
	// If any of the types that the object may be a copy of still has the field, or never had it, this is zero.
	return slices.Min(releases)
}

// Added returns the release in which Kubernetes added a field that the CRD's object has gained, to the type that the
// object is a copy of. It returns zero if the addition is the maintainers' own. The old object has to be a complete
// copy of an earlier release's type, since maintainers who copy only some fields also choose which to add.
func (o Object) Added(name string) kuberelease.Release {
	_, newInCRD := o.fields(name)
	if newInCRD == nil || o.mayMatchByChance {
		return 0
	}
	return o.earliestInKubeTypes(name, func(t *Type, field *Field) kuberelease.Release {
		withField := field.releasesHolding(newInCRD.Type)
		copiedWithoutField := t.releasesCopiedBy(o.before).Without(withField)
		return releaseOfChange(copiedWithoutField, withField)
	})
}

// Retyped dates a change to the type of a field in the CRD's object. It returns the release in which Kubernetes made
// the same change to the type that the object is a copy of, or zero if the change is the maintainers' own.
func (o Object) Retyped(name string) kuberelease.Release {
	oldInCRD, newInCRD := o.fields(name)
	if oldInCRD == nil || newInCRD == nil || o.mayMatchByChance {
		return 0
	}
	return o.earliestInKubeTypes(name, func(_ *Type, field *Field) kuberelease.Release {
		withOldType, withNewType := field.releasesHolding(oldInCRD.Type), field.releasesHolding(newInCRD.Type)
		return releaseOfChange(withOldType.Without(withNewType), withNewType.Without(withOldType))
	})
}

// Required returns the release in which Kubernetes marked the named field as required, given that it has become
// required in the CRD's object. It returns zero if the change is the maintainers' own. Kubernetes adds that mark only
// if it has always refused objects without the field. A field that has had the mark from the start does not count: a
// CRD in which it was optional had made it so on purpose, as one does for a patch to a pod.
func (o Object) Required(name string) kuberelease.Release {
	// A very small object may look like a Kubernetes type by chance, so its changes are taken as the maintainers' own.
	if o.mayMatchByChance {
		return 0
	}
	// The object may be a copy of any of several Kubernetes types. The first of them to make the change counts.
	return o.earliestInKubeTypes(name, func(_ *Type, field *Field) kuberelease.Release {
		whereOptional, whereRequired := field.releasesByRequirement()
		return releaseOfChange(whereOptional, whereRequired)
	})
}

// Optional returns the release in which Kubernetes gave the named field a default or stopped requiring it, given that
// it has become optional in the CRD's object. It returns zero if the change is the maintainers' own. If the object may
// be a copy of several Kubernetes types, the first of them to make the change counts.
func (o Object) Optional(name string) kuberelease.Release {
	if release := o.Defaulted(name); release != 0 {
		return release
	}
	// A very small object may look like a Kubernetes type by chance. Gaining the very default that Kubernetes gave the
	// field (above) rules chance out, but merely becoming optional does not.
	if o.mayMatchByChance {
		return 0
	}
	return o.earliestInKubeTypes(name, func(_ *Type, field *Field) kuberelease.Release {
		whereOptional, whereRequired := field.releasesByRequirement()
		return releaseOfChange(whereRequired, whereOptional)
	})
}

// releasesByRequirement splits the Kubernetes releases that have the field into those in which it is optional and those
// in which it is required.
func (f *Field) releasesByRequirement() (optional, required kuberelease.Releases) {
	return f.releases().Without(f.Required), f.Required
}

// Defaulted returns the release in which Kubernetes declared the same default that a field of the CRD's object has
// gained. It returns zero if the default is the maintainers' own, or if the field had one before.
func (o Object) Defaulted(name string) kuberelease.Release {
	oldInCRD, newInCRD := o.fields(name)
	if oldInCRD == nil || newInCRD == nil || oldInCRD.Default != "" {
		return 0
	}
	return o.earliestInKubeTypes(name, func(_ *Type, field *Field) kuberelease.Release {
		if field.Default != newInCRD.Default {
			return 0
		}
		return field.DefaultSince
	})
}

// ListMerged is for a list in the CRD's object whose x-kubernetes-list-type or map keys have changed. It returns the
// release in which Kubernetes made the same change, or zero if the change is the maintainers' own.
func (o Object) ListMerged(name string) kuberelease.Release {
	oldInCRD, newInCRD := o.fields(name)
	if oldInCRD == nil || newInCRD == nil || o.mayMatchByChance {
		return 0
	}
	if oldInCRD.Type.Validation == nil || newInCRD.Type.Validation == nil {
		return 0
	}

	before, after := oldInCRD.Type.Validation.Merge, newInCRD.Type.Validation.Merge
	return o.earliestInKubeTypes(name, func(t *Type, field *Field) kuberelease.Release {
		if !t.hasFieldLike(oldInCRD) {
			return 0
		}
		return field.mergeChanged(ListMerge(before.ListType, before.MapKeys), ListMerge(after.ListType, after.MapKeys))
	})
}

// MapMerged is for a field in the CRD's object whose x-kubernetes-map-type has changed. It returns the release in which
// Kubernetes made the same change, or zero if the change is the maintainers' own. isAtomic says that the field has
// become atomic, and is false if it has ceased to be.
func (o Object) MapMerged(name string, isAtomic bool) kuberelease.Release {
	before, after := AtomicMap, defaultMerge
	if isAtomic {
		before, after = after, before
	}

	// Kubernetes may put the marker on the type that the field holds.
	var releases []kuberelease.Release
	for _, held := range o.Inside(name).kubeTypes {
		releases = append(releases, held.mapTypeChanged(before, after))
	}
	// Or it may put it on the field itself, which counts only if o is surely a copy of the type with that field.
	if !o.mayMatchByChance {
		onField := o.earliestInKubeTypes(name, func(_ *Type, field *Field) kuberelease.Release {
			return field.mergeChanged(before, after)
		})
		releases = append(releases, onField)
	}
	return earliestOf(releases)
}

// mapTypeChanged returns the release in which Kubernetes changed the x-kubernetes-map-type of the type itself from
// before to after, or zero if it never did. A type's marker is dated by the same rules as a field's, so it asks about a
// field that exists in the same releases as the type and is atomic in the same ones.
func (t *Type) mapTypeChanged(before, after Merge) kuberelease.Release {
	asField := Field{
		Holds:  map[Content]kuberelease.Releases{Anything: t.releases()},
		Merges: map[Merge]kuberelease.Releases{AtomicMap: t.Atomic},
	}
	return asField.mergeChanged(before, after)
}

// mergeChanged returns the release in which Kubernetes changed how server-side apply merges the field, from before to
// after, or zero if it never did. If the CRD had no marker before, one that Kubernetes has had from the start counts
// too, since older generators left such markers out of CRDs.
func (f *Field) mergeChanged(before, after Merge) kuberelease.Release {
	withOldWay, withNewWay := f.releasesMerging(before), f.releasesMerging(after)
	if before == defaultMerge && withNewWay.Has(f.releases().First()) {
		return withNewWay.First()
	}
	return releaseOfChange(withOldWay, withNewWay)
}

// releasesMerging returns the Kubernetes releases in which server-side apply merges the field in the given way.
// f.Merges has no entry for the default way, which applies in every release in which the field has no marker.
func (f *Field) releasesMerging(way Merge) kuberelease.Releases {
	if way != defaultMerge {
		return f.Merges[way]
	}
	unmarked := f.releases()
	for _, marked := range f.Merges {
		unmarked = unmarked.Without(marked)
	}
	return unmarked
}

// releasesHolding returns the Kubernetes releases in which the field's type has the same shape as copied, which is its
// type in a CRD.
func (f *Field) releasesHolding(copied *schema.Type) kuberelease.Releases {
	var holding kuberelease.Releases
	// Each content is a type that the field has had, such as "string" or "[]core.v1.Container".
	for content, releases := range f.Holds {
		hasSameShape := content.matchScore(copied) > 0
		if hasSameShape {
			holding = holding.Or(releases)
		}
	}
	return holding
}

// earliestInKubeTypes dates a change to one of the object's fields. It calls changedIn for each Kubernetes type that
// the object may be a copy of and that has a field of this name, and returns the earliest answer that is not zero, or
// else zero.
func (o Object) earliestInKubeTypes(name string, changedIn func(*Type, *Field) kuberelease.Release) kuberelease.Release {
	var releases []kuberelease.Release
	for _, t := range o.kubeTypes {
		if field := t.Fields[name]; field != nil {
			releases = append(releases, changedIn(t, field))
		}
	}
	return earliestOf(releases)
}

// earliestOf returns the earliest of the releases that are not zero, or zero if there is none.
func earliestOf(releases []kuberelease.Release) kuberelease.Release {
	dated := lists.Without(releases, []kuberelease.Release{0})
	return kuberelease.Only(dated...).First()
}

// releaseOfChange returns the release in which Kubernetes went from an old state to a new one, given the releases that
// have each. For 1.14-1.19 and 1.20-1.37, that is 1.20. It returns zero if the new state never follows the old one. The
// search starts where the old state first appears, so a change that was later undone is found too.
func releaseOfChange(withOldState, withNewState kuberelease.Releases) kuberelease.Release {
	if withOldState.IsEmpty() {
		return 0
	}
	sinceOldState := kuberelease.From(withOldState.First())
	return withNewState.And(sinceOldState).First()
}
