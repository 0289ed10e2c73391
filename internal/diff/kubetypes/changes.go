package kubetypes

import (
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Each exported method in this file asks about one change that a comparison has found in an object. It returns the
// release in which Kubernetes made that same change to the object's type, or zero if the change is the maintainers' own.

// Dropped asks about a field that the new side lacks.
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
		return t.releases().And(kuberelease.From(had.Last() + 1)).First()
	})
	if len(releases) == 0 {
		return 0
	}
	// If any of the candidates still has the field, this is zero.
	return slices.Min(releases)
}

// Added asks about a field that the old side lacks. That side has to be a complete copy of an earlier release's type,
// since maintainers who copy only some fields also choose which to add.
func (o Object) Added(name string) kuberelease.Release {
	_, is := o.fields(name)
	if is == nil || o.isDoubtful {
		return 0
	}
	return o.earliest(name, func(t *Type, field *Field) kuberelease.Release {
		has := field.releasesHolding(is.Type)
		return firstAfter(t.releasesCopiedBy(o.before).Without(has), has)
	})
}

// Retyped asks about a field that has another type.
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

// Required asks about a field that has become required. Kubernetes marks a field so only if it has always refused objects
// without it. A field that has had the mark from the start does not count: a CRD in which it was optional had made it so
// on purpose, as one does for a patch to a pod.
func (o Object) Required(name string) kuberelease.Release {
	if o.isDoubtful {
		return 0
	}
	return o.earliest(name, func(_ *Type, field *Field) kuberelease.Release {
		return firstAfter(field.releases().Without(field.Required), field.Required)
	})
}

// Optional asks about a field that users need no longer set, because it is not required any more or has a default.
func (o Object) Optional(name string) kuberelease.Release {
	if release := o.Defaulted(name); release != 0 || o.isDoubtful {
		return release
	}
	return o.earliest(name, func(_ *Type, field *Field) kuberelease.Release {
		return firstAfter(field.Required, field.releases().Without(field.Required))
	})
}

// Defaulted asks about a field that has gained a default.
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

// ListMerged asks about a list with another list type or other keys.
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

// MapMerged asks about a map or an object that has become atomic, or has ceased to be.
func (o Object) MapMerged(name string, isAtomic bool) kuberelease.Release {
	before, after := AtomicMap, Merge("")
	if isAtomic {
		before, after = after, before
	}

	// The mark may stand on the type of the object, and so go wherever that is used.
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

// mergeChanged returns the release in which the field went from one way of merging to another, or zero. A mark that
// Kubernetes has had from the start counts too, since older generators left such marks out of CRDs.
func (f *Field) mergeChanged(before, after Merge) kuberelease.Release {
	was, is := f.releasesMerging(before), f.releasesMerging(after)
	if before == "" && is.Has(f.releases().First()) {
		return is.First()
	}
	return firstAfter(was, is)
}

// releasesMerging returns the releases in which the field is merged in one way.
func (f *Field) releasesMerging(way Merge) kuberelease.Releases {
	if way != "" {
		return f.Merges[way]
	}
	unmarked := f.releases()
	for _, marked := range f.Merges {
		unmarked = unmarked.Without(marked)
	}
	return unmarked
}

// releasesHolding returns the releases in which the field has the shape of a CRD's type.
func (f *Field) releasesHolding(copied *schema.Type) kuberelease.Releases {
	var holding kuberelease.Releases
	for content, releases := range f.Holds {
		if content.weigh(copied) > 0 {
			holding = holding.Or(releases)
		}
	}
	return holding
}

// earliest asks each of the object's candidates that has a field of this name when it changed, and returns the earliest
// answer that is not zero.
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

// firstAfter returns the release in which one state first gave way to another, given the releases that have each.
// It is zero if that never happened.
func firstAfter(before, after kuberelease.Releases) kuberelease.Release {
	if before.IsEmpty() {
		return 0
	}
	return after.And(kuberelease.From(before.First())).First()
}
