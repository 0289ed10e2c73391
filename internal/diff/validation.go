package diff

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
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
	w.restriction(s, !was.Nullable, !is.Nullable, finding.NullRefused, finding.NullAccepted)
	w.restriction(s, was.UniqueItems, is.UniqueItems, finding.RepeatsRefused, finding.RepeatsAccepted)
	switch {
	case was.Format == is.Format, is.Format == "int32" && fitsInt32(is.Bounds):
	case is.Format == "":
		w.note(s, finding.ConstraintLoosened).as(finding.FormatRemoved).from(finding.Name(was.Format))
	default:
		w.note(s, finding.ConstraintTightened).as(finding.FormatAdded).to(finding.Name(is.Format))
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
		w.note(s, finding.UnexplainedChange).as(finding.NoLongerEmbedded)
	} else if is.EmbeddedResource && !was.EmbeddedResource {
		w.note(s, finding.ConstraintTightened).as(finding.NowEmbedded)
	}
	w.defaults(s, was.ElementDefault, is.ElementDefault)
	w.merges(s, was.Merge, is.Merge)
}

func (w *walker) pruning(s site, kept, keeps bool) {
	if kept && !keeps {
		w.note(s, finding.PruningEnabled)
	} else if keeps && !kept {
		w.note(s, finding.ConstraintLoosened).as(finding.NowKeepsUnknown)
	}
}

func (w *walker) restriction(s site, before, after bool, imposed, lifted finding.Form) {
	if after && !before {
		w.note(s, finding.ConstraintTightened).as(imposed)
	} else if before && !after {
		w.note(s, finding.ConstraintLoosened).as(lifted)
	}
}

func (w *walker) patterns(s site, before, after string) {
	switch {
	case before == "":
		w.note(s, finding.ConstraintTightened).as(finding.PatternAdded).Change.After = after
	case after == "":
		w.note(s, finding.ConstraintLoosened).as(finding.PatternRemoved)
	default:
		n := w.note(s, finding.PatternChanged)
		n.Change.Before, n.Change.After = before, after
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
		n := w.note(s, finding.ValidationChanged).as(finding.BranchesEdited).about(finding.Name(keyword))
		n.Change.Before, n.Change.After = strings.Join(lost, ", "), strings.Join(gained, ", ")
	case len(before) == 0, demandsAll && len(gained) > 0:
		w.note(s, finding.ConstraintTightened).as(finding.BranchesAdded).about(finding.Name(keyword)).Change.After = strings.Join(gained, ", ")
	case !demandsAll && len(lost) > 0 && len(after) > 0:
		w.note(s, finding.ConstraintTightened).as(finding.BranchesFewer).about(finding.Name(keyword)).Change.Before = strings.Join(lost, ", ")
	case keyword == "oneOf" && slices.ContainsFunc(gained, func(branch string) bool { return !needsNewField(branch, old) }):
		w.note(s, finding.ValidationChanged).as(finding.BranchesOverlapping).about(finding.Name(keyword)).Change.After = strings.Join(gained, ", ")
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.BranchesLoosened).about(finding.Name(keyword))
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
			n := w.note(s, finding.MergeChanged).as(finding.AspectChanged).about(finding.Word(setting.name))
			n.from(nameOrNone(setting.was)).to(nameOrNone(setting.is))
			n.because(string(finding.MergeChanged), setting.name, setting.was, setting.is)
			n.Change.Remarks = w.duplicates(before, after)
			return
		}
	}
}

// nameOrNone is a setting's value as a fact, or nil where it has none.
func nameOrNone(value string) finding.Fact {
	if value == "" {
		return nil
	}
	return finding.Name(value)
}

// duplicates has a remark for a custom resource's list that takes fewer repeats than it did.
func (w *walker) duplicates(before, after schema.Merge) []finding.Statement {
	keys := strings.Split(after.MapKeys, ",")
	lostKeys := lists.Without(strings.Split(before.MapKeys, ","), keys)
	switch {
	case !w.is(schema.CRD):
		return nil
	case after.ListType == "set" && before.ListType == "atomic":
		return []finding.Statement{{Form: finding.RefusesDuplicates}}
	case after.ListType == "map" && (before.ListType != "map" || len(lostKeys) > 0):
		return []finding.Statement{{Form: finding.RefusesSameKeys, New: finding.Paths{Dotted: keys}}}
	}
	return nil
}
