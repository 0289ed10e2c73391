package diff

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff/decide"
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
	w.compareMultiples(s, before, after)
	w.comparePatterns(s, before, after)
	w.compareNullability(s, before, after)
	w.compareUniqueness(s, before, after)
	w.compareFormats(s, before, after)
	for _, keyword := range keysOfEither(was.Branches, is.Branches) {
		w.compareBranches(s, keyword, before, after)
	}
	w.compareCELRules(s, before, after)

	// The other settings go with the shape. If that has changed, its finding covers them.
	if before.Shape != after.Shape {
		return
	}
	w.comparePruning(s, was.PreserveUnknown, is.PreserveUnknown)
	w.compareEmbedding(s, before, after)
	w.compareDefaults(s, was.ElementDefault, is.ElementDefault)
	w.compareMergeSettings(s, before, after)
}

// compareRestriction notes that an on-or-off restriction, such as uniqueItems, was turned on or off. imposed and lifted
// are the finding's wording for each case. It returns the draft, or nil if there is no change.
func (w *walker) compareRestriction(s site, wasOn, isOn bool, imposed, lifted finding.Form) *draft {
	switch {
	case isOn && !wasOn:
		return w.note(s, finding.ConstraintTightened).as(imposed)
	case wasOn && !isOn:
		return w.note(s, finding.ConstraintLoosened).as(lifted)
	}
	return nil
}

// compareNullability notes that a type has begun or ceased to take null, and has package decide look for an object that
// is now refused. Where null is newly taken, the question (decide.Reading) is whether a CEL rule that reads the value
// now fails. Where it is no longer taken, the server refuses or drops it, so that change stays a break whatever the
// answer.
func (w *walker) compareNullability(s site, before, after *schema.Type) {
	d := w.compareRestriction(s, !before.IsNullable(), !after.IsNullable(), finding.NullRefused, finding.NullAccepted)
	switch {
	case d == nil:
	case after.IsNullable():
		w.askWhetherRefuses(d, riskyIfUndecided, decide.Reading, before, after)
	default:
		w.askWhetherRefuses(d, reportEvenIfNoneRefused, decide.Nullable, before, after)
	}
}

// compareUniqueness notes that uniqueItems was turned on or off. If it was turned on, package decide is asked whether
// that refuses a list that was valid.
func (w *walker) compareUniqueness(s site, before, after *schema.Type) {
	wasUnique, isUnique := before.Validation.UniqueItems, after.Validation.UniqueItems
	d := w.compareRestriction(s, wasUnique, isUnique, finding.RepeatsRefused, finding.RepeatsAccepted)
	if isUnique && !wasUnique {
		w.askWhetherRefuses(d, dropIfNoneRefused, decide.Unique, before, after)
	}
}

// comparePatterns notes a change to the regular expression that a string has to match.
func (w *walker) comparePatterns(s site, before, after *schema.Type) {
	was, is := before.Validation.Pattern, after.Validation.Pattern
	switch {
	case was == is:
		return
	case was == "":
		d := w.note(s, finding.ConstraintTightened).as(finding.PatternAdded).withTexts("", is)
		w.askWhetherRefuses(d, dropIfNoneRefused, decide.Pattern, before, after)
	case is == "":
		w.note(s, finding.ConstraintLoosened).as(finding.PatternRemoved)
	default:
		d := w.note(s, finding.PatternChanged).withTexts(was, is)
		w.askWhetherRefuses(d, dropIfEquivalent, decide.Pattern, before, after)
	}
}

// compareFormats notes a change to a format such as date-time or int32.
func (w *walker) compareFormats(s site, before, after *schema.Type) {
	was, is := before.Validation.Format, after.Validation.Format
	switch {
	case was == is:
		return
	case is == "":
		d := w.note(s, finding.ConstraintLoosened).as(finding.FormatRemoved).from(finding.Name(was))
		w.askWhetherRefuses(d, riskyIfUndecided, decide.Reading, before, after)
	default:
		d := w.note(s, finding.ConstraintTightened).as(finding.FormatAdded).to(finding.Name(is))
		w.askWhetherRefuses(d, dropIfNoneRefused, decide.Format, before, after)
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
func (w *walker) compareEmbedding(s site, before, after *schema.Type) {
	wasEmbedded, isEmbedded := before.Validation.EmbeddedResource, after.Validation.EmbeddedResource
	switch {
	case wasEmbedded && !isEmbedded:
		w.note(s, finding.UnexplainedChange).as(finding.NoLongerEmbedded)
	case isEmbedded && !wasEmbedded:
		d := w.note(s, finding.ConstraintTightened).as(finding.NowEmbedded)
		w.askWhetherRefuses(d, reportEvenIfNoneRefused, decide.Embedded, before, after)
	}
}

// compareBranches compares the subschemas (branches) under one keyword: allOf, anyOf, oneOf or not. Each is compared as
// a whole, by its JSON. A further branch of an anyOf only accepts more. One of a oneOf may not, since an old value
// that fits it as well as its own branch is refused.
func (w *walker) compareBranches(s site, keyword string, before, after *schema.Type) {
	was, is := before.Validation.Branches[keyword], after.Validation.Branches[keyword]
	lost, gained := lostAndGained(was, is)
	if len(lost) == 0 && len(gained) == 0 {
		return
	}

	lostText, gainedText := strings.Join(lost, ", "), strings.Join(gained, ", ")
	eachBranchRestricts := keyword == "allOf" || keyword == "not"

	var d *draft
	change := safeIfNoneRefused
	switch {
	case len(lost) > 0 && len(gained) > 0:
		d = w.note(s, finding.ValidationChanged).as(finding.BranchesEdited).withTexts(lostText, gainedText)
		change = dropIfEquivalent
	case len(was) == 0, eachBranchRestricts && len(gained) > 0:
		d = w.note(s, finding.ConstraintTightened).as(finding.BranchesAdded).withTexts("", gainedText)
	case !eachBranchRestricts && len(lost) > 0 && len(is) > 0:
		d = w.note(s, finding.ConstraintTightened).as(finding.BranchesFewer).withTexts(lostText, "")
	case keyword == "oneOf" && len(gained) > 0:
		d = w.note(s, finding.ValidationChanged).as(finding.BranchesOverlapping).withTexts("", gainedText)
		change = dropIfEquivalent
	default:
		w.note(s, finding.ConstraintLoosened).as(finding.BranchesLoosened).about(finding.Name(keyword))
		return
	}
	d.about(finding.Name(keyword))
	w.askWhetherRefuses(d, change, decide.Keyword(keyword), before, after)
}
