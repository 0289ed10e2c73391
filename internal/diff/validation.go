package diff

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// validation compares what the Kubernetes API server checks beyond a type's shape.
func (w *walker) validation(s site, before, after *schema.Type) {
	was, is := before.Validation, after.Validation
	if was == nil || is == nil {
		return
	}
	for _, keyword := range keysOfBoth(was.Bounds, is.Bounds) {
		w.bound(s, keyword, before, after)
	}
	w.multiples(s, was.MultipleOf, is.MultipleOf)
	if was.Pattern != is.Pattern && !matchesEveryValue(before.Enum, is.Pattern) {
		w.patterns(s, was.Pattern, is.Pattern)
	}
	w.restriction(s, !was.Nullable, !is.Nullable, "no longer takes null", "now takes null")
	w.restriction(s, was.UniqueItems, is.UniqueItems, "must now hold unique items", "may now hold repeated items")
	switch {
	case was.Format == is.Format, is.Format == "int32" && fitsInt32(is.Bounds):
	case is.Format == "":
		w.note(s, ConstraintLoosened, "need no longer have the format %s", was.Format)
	default:
		w.note(s, ConstraintTightened, "must now have the format %s", is.Format)
	}
	for _, keyword := range keysOfBoth(was.Branches, is.Branches) {
		w.branches(s, keyword, before, is.Branches[keyword])
	}
	w.celRules(s, before, after)
	if before.Shape != after.Shape {
		return
	}
	w.pruning(s, was.PreserveUnknown, is.PreserveUnknown)
	if was.EmbeddedResource && !is.EmbeddedResource {
		w.note(s, UnexplainedChange, "is no longer marked as an embedded resource")
	} else if is.EmbeddedResource && !was.EmbeddedResource {
		w.note(s, ConstraintTightened, "must now be a whole resource, with an apiVersion and a kind")
	}
	w.defaults(s, was.ElementDefault, is.ElementDefault)
	w.merges(s, was.Merge, is.Merge)
}

func (w *walker) pruning(s site, kept, keeps bool) {
	if kept && !keeps {
		w.note(s, PruningEnabled, "no longer keeps unknown fields")
	} else if keeps && !kept {
		w.note(s, ConstraintLoosened, "now keeps unknown fields")
	}
}

func (w *walker) restriction(s site, before, after bool, imposed, lifted string) {
	if after && !before {
		w.note(s, ConstraintTightened, "%s", imposed)
	} else if before && !after {
		w.note(s, ConstraintLoosened, "%s", lifted)
	}
}

func (w *walker) patterns(s site, before, after string) {
	switch {
	case before == "":
		w.note(s, ConstraintTightened, "must now match a pattern").After = after
	case after == "":
		w.note(s, ConstraintLoosened, "need no longer match a pattern")
	default:
		n := w.note(s, PatternChanged, "has an edited pattern")
		n.Before, n.After = before, after
	}
}

// branches compares allOf, anyOf, oneOf or not. Whether an edited branch is stricter cannot be told in general.
func (w *walker) branches(s site, keyword string, old *schema.Type, after []string) {
	before := old.Validation.Branches[keyword]
	lost, gained := lists.Without(before, after), lists.Without(after, before)
	demandsAll := keyword == "allOf" || keyword == "not"
	switch {
	case len(lost) == 0 && len(gained) == 0:
	case len(lost) > 0 && len(gained) > 0:
		n := w.note(s, ValidationChanged, "has an edited %s", keyword)
		n.Before, n.After = strings.Join(lost, ", "), strings.Join(gained, ", ")
	case len(before) == 0, demandsAll && len(gained) > 0:
		w.note(s, ConstraintTightened, "must satisfy a new %s", keyword).After = strings.Join(gained, ", ")
	case !demandsAll && len(lost) > 0 && len(after) > 0:
		w.note(s, ConstraintTightened, "has fewer choices in its %s", keyword).Before = strings.Join(lost, ", ")
	case keyword == "oneOf" && slices.ContainsFunc(gained, func(branch string) bool { return !needsNewField(branch, old) }):
		w.note(s, ValidationChanged, "has a new choice in its oneOf, and a value that fits two is refused").After = strings.Join(gained, ", ")
	default:
		w.note(s, ConstraintLoosened, "has a looser %s", keyword)
	}
}

// needsNewField reports whether a branch requires a field that no value of the old type can have.
func needsNewField(branch string, old *schema.Type) bool {
	var demands struct{ Required []string }
	return json.Unmarshal([]byte(branch), &demands) == nil && old.Shape == schema.Object && !keepsUnknown(old) &&
		slices.ContainsFunc(demands.Required, func(name string) bool { return old.Field(name) == nil })
}

func (w *walker) merges(s site, before, after schema.Merge) {
	if before == after {
		return
	}
	for _, setting := range []struct{ name, was, is string }{
		{"list type", before.ListType, after.ListType},
		{"list map keys", before.MapKeys, after.MapKeys},
		{"map type", before.MapType, after.MapType},
		{"patch strategy", before.PatchStrategy, after.PatchStrategy},
		{"patch merge key", before.PatchKey, after.PatchKey},
	} {
		// The later settings mostly follow from the earlier, so the first difference is the cause.
		if setting.was != setting.is {
			w.note(s, MergeChanged, "changed its %s from %s to %s%s", setting.name, cmp.Or(setting.was, "none"), cmp.Or(setting.is, "none"), w.duplicates(before, after)).
				because(string(MergeChanged), setting.name, setting.was, setting.is)
			return
		}
	}
}

// duplicates ends the message on a custom resource's list that takes fewer repeats than it did.
func (w *walker) duplicates(before, after schema.Merge) string {
	switch {
	case !w.is(schema.CRD):
	case after.ListType == "set" && before.ListType == "atomic":
		return ", so duplicates are now refused"
	case after.ListType == "map" && (before.ListType != "map" || len(lists.Without(strings.Split(before.MapKeys, ","), strings.Split(after.MapKeys, ","))) > 0):
		return ", so duplicates by " + text.List(strings.Split(after.MapKeys, ","), "and") + " are now refused"
	}
	return ""
}
