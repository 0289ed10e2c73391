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
	was, is := o.fields(name)
	// An object that lost everything was replaced by its maintainers, even if Kubernetes has dropped one of its fields too.
	if was == nil || is != nil || o.isDoubtful || len(o.after.Fields) == 0 {
		return 0
	}

	releases := lists.Map(o.candidates, func(t *Type) kuberelease.Release {
		if t.weigh(was) == 0 {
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
	_, is := o.fields(name)
	if is == nil || o.isDoubtful {
		return 0
	}
	return o.earliest(name, func(t *Type, field *Field) kuberelease.Release {
		has := field.releasesHolding(is.Type)
		copiedWithoutField := t.releasesCopiedBy(o.before).Without(has)
		return firstAfter(copiedWithoutField, has)
	})
}

// Retyped returns the release in which Kubernetes gave a field the same change of type as it has had in the CRD's
// object. It returns zero if the change is the maintainers' own.
func (o Object) Retyped(name string) kuberelease.Release {
	was, is := o.fields(name)
	if was == nil || is == nil || o.isDoubtful {
		return 0
	}
	return o.earliest(name, func(_ *Type, field *Field) kuberelease.Release {
		before, after := field.releasesHolding(was.Type), field.releasesHolding(is.Type)
		return firstAfter(before.Without(after), after.Without(before))
	})
}

// Required returns the release in which Kubernetes marked a field as required that has become so in the CRD's object,
// or zero if the change is the maintainers' own. Kubernetes adds that mark only if it has always refused objects
// without the field. A field that has had the mark from the start does not count: a CRD in which it was optional had
// made it so on purpose, as one does for a patch to a pod.
func (o Object) Required(name string) kuberelease.Release {
	if o.isDoubtful {
		return 0
	}
	return o.earliest(name, func(_ *Type, field *Field) kuberelease.Release {
		return firstAfter(field.releases().Without(field.Required), field.Required)
	})
}

// Optional returns the release in which Kubernetes let users leave out a field that has become optional in the CRD's
// object, by giving it a default or no longer requiring it. It returns zero if the change is the maintainers' own.
func (o Object) Optional(name string) kuberelease.Release {
	if release := o.Defaulted(name); release != 0 || o.isDoubtful {
		return release
	}
	return o.earliest(name, func(_ *Type, field *Field) kuberelease.Release {
		return firstAfter(field.Required, field.releases().Without(field.Required))
	})
}

// Defaulted returns the release in which Kubernetes declared the same default that a field of the CRD's object has
// gained. It returns zero if the default is the maintainers' own, or if the field had one before.
func (o Object) Defaulted(name string) kuberelease.Release {
	was, is := o.fields(name)
	if was == nil || is == nil || was.Default != "" {
		return 0
	}
	return o.earliest(name, func(_ *Type, field *Field) kuberelease.Release {
		if field.Default != is.Default {
			return 0
		}
		return field.DefaultSince
	})
}

// ListMerged returns the release in which Kubernetes made the same change to a list's x-kubernetes-list-type or map
// keys as the CRD's object has had in that field. It returns zero if the change is the maintainers' own.
func (o Object) ListMerged(name string) kuberelease.Release {
	was, is := o.fields(name)
	if was == nil || is == nil || o.isDoubtful || was.Type.Validation == nil || is.Type.Validation == nil {
		return 0
	}

	before, after := was.Type.Validation.Merge, is.Type.Validation.Merge
	return o.earliest(name, func(t *Type, field *Field) kuberelease.Release {
		if t.weigh(was) == 0 {
			return 0
		}
		return field.mergeChanged(ListMerge(before.ListType, before.MapKeys), ListMerge(after.ListType, after.MapKeys))
	})
}

// MapMerged returns the release in which Kubernetes made the same change to a field's x-kubernetes-map-type as the
// CRD's object has had, or zero if the change is the maintainers' own. isAtomic says that the field has become atomic,
// and is false if it has ceased to be.
func (o Object) MapMerged(name string, isAtomic bool) kuberelease.Release {
	before, after := AtomicMap, defaultMerge
	if isAtomic {
		before, after = after, before
	}

	// Kubernetes may mark the type that the field holds, and not the field. That type's history is read as a field's.
	var releases []kuberelease.Release
	for _, held := range o.Inside(name).candidates {
		asField := Field{
			Holds:  map[Content]kuberelease.Releases{Anything: held.releases()},
			Merges: map[Merge]kuberelease.Releases{AtomicMap: held.Atomic},
		}
		releases = append(releases, asField.mergeChanged(before, after))
	}
	if !o.isDoubtful {
		onField := o.earliest(name, func(_ *Type, field *Field) kuberelease.Release { return field.mergeChanged(before, after) })
		releases = append(releases, onField)
	}
	return earliestOf(releases)
}

// mergeChanged returns the release in which Kubernetes changed how server-side apply merges the field, from before to
// after, or zero if it never did. If the CRD had no marker before, one that Kubernetes has had from the start counts
// too, since older generators left such markers out of CRDs.
func (f *Field) mergeChanged(before, after Merge) kuberelease.Release {
	was, is := f.releasesMerging(before), f.releasesMerging(after)
	if before == defaultMerge && is.Has(f.releases().First()) {
		return is.First()
	}
	return firstAfter(was, is)
}

// releasesMerging returns the Kubernetes releases in which server-side apply merges the field in the given way. The
// table lists only the other ways than the default, so that has all the remaining releases.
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
	for content, releases := range f.Holds {
		if content.weigh(copied) > 0 {
			holding = holding.Or(releases)
		}
	}
	return holding
}

// earliest dates a change to one of the object's fields. It calls changedIn for each Kubernetes type that the object
// may be a copy of and that has a field of this name, and returns the earliest answer that is not zero, or else zero.
func (o Object) earliest(name string, changedIn func(*Type, *Field) kuberelease.Release) kuberelease.Release {
	var releases []kuberelease.Release
	for _, t := range o.candidates {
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

// firstAfter dates a change in Kubernetes, given the releases that have the old state and those that have the new one.
// It returns the first of after that is no older than the first of before: 1.20 for 1.14-1.19 and 1.20-1.37. It returns
// zero if there is none.
func firstAfter(before, after kuberelease.Releases) kuberelease.Release {
	if before.IsEmpty() {
		return 0
	}
	return after.And(kuberelease.From(before.First())).First()
}
