package diff

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareValidation compares what the Kubernetes API server checks beyond a type's shape, and how it stores and merges
// the values. It does nothing in other formats, whose types have no such settings.
func (w *walker) compareValidation(s site, before, after *schema.Type) {
	was, is := before.Validation, after.Validation
	if was == nil || is == nil {
		return
	}

	for _, keyword := range keysOfEither(was.Bounds, is.Bounds) {
		w.compareBound(s, keyword, before, after)
	}
	w.compareMultiples(s, was.MultipleOf, is.MultipleOf)
	w.comparePatterns(s, before, after)
	w.compareRestriction(s, !was.Nullable, !is.Nullable, finding.NullRefused, finding.NullAccepted)
	w.compareRestriction(s, was.UniqueItems, is.UniqueItems, finding.RepeatsRefused, finding.RepeatsAccepted)
	w.compareFormats(s, was, is)
	for _, keyword := range keysOfEither(was.Branches, is.Branches) {
		w.compareBranches(s, keyword, before, after)
	}
	w.compareCELRules(s, before, after)

	// The other settings go with the shape. If that has changed, its finding covers them.
	if before.Shape != after.Shape {
		return
	}
	w.comparePruning(s, was.PreserveUnknown, is.PreserveUnknown)
	w.compareEmbedding(s, was.EmbeddedResource, is.EmbeddedResource)
	w.compareDefaults(s, was.ElementDefault, is.ElementDefault)
	w.compareMergeSettings(s, was.Merge, is.Merge)
}

// compareRestriction notes that an on-or-off restriction, such as uniqueItems, was turned on or off. imposed and lifted
// are the finding's wording for each case.
func (w *walker) compareRestriction(s site, wasOn, isOn bool, imposed, lifted finding.Form) {
	switch {
	case isOn && !wasOn:
		w.note(s, finding.ConstraintTightened).as(imposed)
	case wasOn && !isOn:
		w.note(s, finding.ConstraintLoosened).as(lifted)
	}
}

// comparePatterns notes a change to the regular expression that a string has to match. A new pattern that matches every
// value of the old type's enum refuses nothing, and is not reported.
func (w *walker) comparePatterns(s site, before, after *schema.Type) {
	was, is := before.Validation.Pattern, after.Validation.Pattern
	switch {
	case was == is, matchesWholeEnum(is, before.Enum):
		return
	case was == "":
		w.note(s, finding.ConstraintTightened).as(finding.PatternAdded).withTexts("", is)
	case is == "":
		w.note(s, finding.ConstraintLoosened).as(finding.PatternRemoved)
	default:
		w.note(s, finding.PatternChanged).withTexts(was, is)
	}
}

// compareFormats notes a change to a format such as date-time or int32. Any new format counts as stricter,
// except int32 on a number whose limits already keep it in that range.
func (w *walker) compareFormats(s site, was, is *schema.Validation) {
	switch {
	case was.Format == is.Format, is.Format == "int32" && fitsInt32(is.Bounds):
		return
	case is.Format == "":
		w.note(s, finding.ConstraintLoosened).as(finding.FormatRemoved).from(finding.Name(was.Format))
	default:
		w.note(s, finding.ConstraintTightened).as(finding.FormatAdded).to(finding.Name(is.Format))
	}
}

// comparePruning notes that the API server has begun to drop the fields that a schema does not list, or has begun to keep them.
func (w *walker) comparePruning(s site, keptUnknown, keepsUnknown bool) {
	switch {
	case keptUnknown && !keepsUnknown:
		w.note(s, finding.PruningEnabled)
	case keepsUnknown && !keptUnknown:
		w.note(s, finding.ConstraintLoosened).as(finding.NowKeepsUnknown)
	}
}

// compareEmbedding notes a change to x-kubernetes-embedded-resource, under which a value
// has to be a whole Kubernetes object, with an apiVersion and a kind.
func (w *walker) compareEmbedding(s site, wasEmbedded, isEmbedded bool) {
	switch {
	case wasEmbedded && !isEmbedded:
		w.note(s, finding.UnexplainedChange).as(finding.NoLongerEmbedded)
	case isEmbedded && !wasEmbedded:
		w.note(s, finding.ConstraintTightened).as(finding.NowEmbedded)
	}
}

// compareBranches compares the subschemas (branches) under one keyword: allOf, anyOf, oneOf or not. Each is compared as
// a whole, by its JSON. Adding a branch makes "allOf" and "not" stricter, and an existing "anyOf" or "oneOf" more
// lenient. Whether an edited branch is stricter cannot be decided in general, so that is only reported as a change.
func (w *walker) compareBranches(s site, keyword string, before, after *schema.Type) {
	was, is := before.Validation.Branches[keyword], after.Validation.Branches[keyword]
	lost, gained := lostAndGained(was, is)
	if len(lost) == 0 && len(gained) == 0 {
		return
	}

	lostText, gainedText := strings.Join(lost, ", "), strings.Join(gained, ", ")
	eachBranchRestricts := keyword == "allOf" || keyword == "not"
	mayMatchOldValue := func(branch string) bool { return !requiresNewField(branch, before) }

	var d *draft
	switch {
	case len(lost) > 0 && len(gained) > 0:
		d = w.note(s, finding.ValidationChanged).as(finding.BranchesEdited).withTexts(lostText, gainedText)
	case len(was) == 0, eachBranchRestricts && len(gained) > 0:
		d = w.note(s, finding.ConstraintTightened).as(finding.BranchesAdded).withTexts("", gainedText)
	case !eachBranchRestricts && len(lost) > 0 && len(is) > 0:
		d = w.note(s, finding.ConstraintTightened).as(finding.BranchesFewer).withTexts(lostText, "")
	case keyword == "oneOf" && slices.ContainsFunc(gained, mayMatchOldValue):
		// An old value that matches the new branch as well as its own is refused.
		d = w.note(s, finding.ValidationChanged).as(finding.BranchesOverlapping).withTexts("", gainedText)
	default:
		d = w.note(s, finding.ConstraintLoosened).as(finding.BranchesLoosened)
	}
	d.about(finding.Name(keyword))
}

// requiresNewField reports whether a branch of oneOf, given as JSON, requires a field that no value of the old type can have.
// No old value can then match that branch.
func requiresNewField(branch string, oldType *schema.Type) bool {
	if oldType.Shape != schema.Object || keepsUnknownFields(oldType) {
		return false
	}

	var subschema struct{ Required []string }
	if err := json.Unmarshal([]byte(branch), &subschema); err != nil {
		return false
	}
	return slices.ContainsFunc(subschema.Required, func(name string) bool { return oldType.Field(name) == nil })
}
