package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/kubetypes"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// A walker gives each finding the cause that one place shows. Some edits can only be seen whole once all the findings
// are there, such as an object that lost every field. This file gives each of those one cause.
// Waivers hold the IDs that it makes, so their parts must not change.

// mergeCausesOfWholeEdits joins the causes that come from one edit, such as the removals of all of an object's fields,
// so that people read and waive that edit once. It must run after the driver has found everything. Keep the steps in
// order: each sees the causes that earlier ones made, and waivers hold the resulting IDs.
func (c *comparison) mergeCausesOfWholeEdits() {
	var upstream, findings []*finding.Finding
	for i := range c.result.Findings {
		f := &c.result.Findings[i]
		switch {
		case f.IsUpstream():
			upstream = append(upstream, f)
		case !f.IsDefect(): // A defect is read and waived by itself.
			findings = append(findings, f)
		}
	}

	mergeUpstreamChanges(upstream)
	c.mergeEmptiedObjects(findings)
	if c.isFormat(schema.Pulumi) {
		c.mergeRetypingsOfCopies(findings) // One change to the copies of a type, such as QueueRule and getQueueRule.
		mergeAbsentOutputs(findings)
		mergeAlwaysPresentOutputs(findings)
	}
	if c.isFormat(schema.CRD) {
		c.mergeReplacedEmbeddedTypes(findings)
		mergeSizeLimitsAddedEverywhere(findings)
		mergeCRDsLeavingSameCategories(ofRule(findings, finding.CategoryRemoved))
	}
	mergeTypeChanges(findings)
	// All the places that begin to prune unknown fields in one comparison count as one edit.
	finding.MergeCauses(ofRule(findings, finding.PruningEnabled), wholeEditID(string(finding.PruningEnabled)))
	mergeRaisedStateVersions(ofRule(findings, finding.StateVersionRaised))
}

// wholeEditID returns the ID of a cause that joins all the findings of one edit. parts tell that edit from others, and
// the fixed first part keeps the ID apart from those of single findings.
func wholeEditID(parts ...string) string {
	return finding.CauseID(append([]string{"whole"}, parts...)...)
}

// ofRule returns the findings of one rule.
func ofRule(findings []*finding.Finding, rule finding.RuleID) []*finding.Finding {
	return lists.Filter(findings, func(f *finding.Finding) bool { return f.Rule == rule })
}

// causeOf returns the ID of a finding's cause.
func causeOf(f *finding.Finding) string { return f.Cause }

// mergeEmptiedObjects makes one cause of the fields that left an object together, because it became schemaless or lost
// every field that it had. Copies of the object, which lose the same fields, have the same cause.
func (c *comparison) mergeEmptiedObjects(findings []*finding.Finding) {
	newlyKeepsUnknown := map[finding.Place]bool{}
	var removals []*finding.Finding
	for _, f := range findings {
		switch {
		case f.Change.Form == finding.NowKeepsUnknown:
			newlyKeepsUnknown[f.Place] = true
		case f.Rule == finding.PropertyRemoved, f.Rule == finding.PropertyUndeclared:
			removals = append(removals, f)
		}
	}

	// The key is the ID of the joined cause.
	byWhole := map[string][]*finding.Finding{}
	for _, lost := range lists.Groups(removals, (*finding.Finding).Parent) {
		object := lost[0].Parent()
		names := fieldNamesOf(lost)
		if len(names) < 2 {
			continue
		}
		if newlyKeepsUnknown[object] || c.areAllFieldsOf(object, lost[0].Role, names) {
			whole := causeOfLosing(lost)
			byWhole[whole] = append(byWhole[whole], lost...)
		}
	}

	for whole, lost := range byWhole {
		objectName := func(f *finding.Finding) string { return cmp.Or(f.Path.Parent().Leaf(), f.Subject.Name) }
		objects := lists.Distinct(lost, objectName)
		common := finding.Statement{Form: finding.ObjectEmptied, About: finding.Names(objects)}
		if lost[0].Rule == finding.PropertyUndeclared {
			common.Form = finding.ObjectSchemaless
		}
		for _, f := range lost {
			f.Change.Common = &common
			f.JoinCause(whole)
		}
	}
}

// fieldNamesOf lists the names of the findings' fields, sorted and each once.
func fieldNamesOf(findings []*finding.Finding) []string {
	names := lists.Distinct(findings, func(f *finding.Finding) string { return f.Path.Leaf() })
	slices.Sort(names)
	return names
}

// causeOfLosing returns the cause ID for an edit that took several fields from one object, given the findings on those.
// It leaves the object's place out, so that copies of the object which lose the same fields share the cause.
func causeOfLosing(lost []*finding.Finding) string {
	return wholeEditID(string(lost[0].Rule), strings.Join(fieldNamesOf(lost), " "))
}

// areAllFieldsOf reports whether some removed fields, given by their distinct names, are all that an object had on the
// old side. role says in which part of its subject the object is. It is false for a whole resource or function, since
// each of its arguments is a feature of its own.
func (c *comparison) areAllFieldsOf(object finding.Place, role schema.Role, names []string) bool {
	if object.Path.IsEmpty() && object.Subject.Kind != schema.KindType {
		return false
	}
	holder := fieldAt(c.old, object, role)
	return holder != nil && len(c.old.Inner(holder.Type).Fields) == len(names)
}

// mergeRetypingsOfCopies makes one cause of the changes of type that differ only in the names of Pulumi object types.
// A generator gives a resource and its function separate copies of a type, such as QueueRule and getQueueRule, so one
// edit shows as a change to each.
func (c *comparison) mergeRetypingsOfCopies(findings []*finding.Finding) {
	var retypings []*finding.Finding
	for _, f := range findings {
		was, hasTypes := f.Change.Old.(finding.Type)
		is, _ := f.Change.New.(finding.Type) // A change of type has both types or neither.
		if !hasTypes || !isTypeChange(f) {
			continue
		}
		if was.Innermost().Shape == schema.Named || is.Innermost().Shape == schema.Named {
			retypings = append(retypings, f)
		}
	}

	// The findings of one cause have the same two types, so the first stands for them all.
	mergedIDOf := func(cause []*finding.Finding) string {
		was, is := cause[0].Change.Old.(finding.Type), cause[0].Change.New.(finding.Type)
		return wholeEditID("retyped", structuralKey(c.old, was.Type), structuralKey(c.new, is.Type))
	}
	// Causes whose old types have the same structure, and whose new types do too, get the same merged ID.
	causes := lists.Groups(retypings, causeOf)
	for mergedID, alike := range lists.ByKey(causes, mergedIDOf) {
		finding.MergeCauses(slices.Concat(alike...), mergedID)
	}
}

// structuralKey returns a key that is equal for two Pulumi types that differ only in the name of the object that they
// hold, such as a list of QueueRule and a list of getQueueRule. The key has the shape of each collection, and then the
// names and shapes of the object's fields.
func structuralKey(side *schema.Schema, t *schema.Type) string {
	if t.Elem != nil {
		shapeAsCharacter := string(rune(t.Shape))
		return shapeAsCharacter + structuralKey(side, t.Elem)
	}
	if fields := side.Body(t).Fields; len(fields) > 0 {
		return keyOfFields(fields)
	}
	// A type without fields, such as a string, needs a stable spelling. Package finding gives one only as a part of a
	// statement's key, so this takes the key of "is now of type t".
	return finding.Statement{Form: finding.Retyped, New: finding.Type{Type: t}}.Key()
}

// mergeAbsentOutputs makes one cause of the Pulumi outputs of one name that have become optional, in whichever
// subjects. Names are compared by their stem, which ignores case, separators and plural endings.
//
// Such outputs mostly share a cause already. The exception is a field of a type that is both an input and an output,
// which shares a cause with the finding on the input. So whole causes are merged, and not only the outputs.
func mergeAbsentOutputs(findings []*finding.Finding) {
	absent := ofRule(findings, finding.OutputOptional)
	if len(absent) == 0 {
		return
	}

	byCause := lists.ByKey(findings, causeOf)
	byName := lists.ByKey(absent, func(f *finding.Finding) string { return finding.Stem(f.Path.Leaf()) })
	for stem, outputs := range byName {
		causes := lists.Distinct(outputs, causeOf)
		if len(causes) == 1 {
			continue
		}
		var parts []*finding.Finding
		for _, cause := range causes {
			parts = append(parts, byCause[cause]...)
		}
		finding.MergeCauses(parts, wholeEditID(string(finding.OutputOptional), stem))
	}
}

// mergeAlwaysPresentOutputs makes one cause of the Pulumi outputs that a release now always sets, which a new generator
// or provider SDK does to many at once. An output that follows a newly required input stays with that input.
func mergeAlwaysPresentOutputs(findings []*finding.Finding) {
	outputs := ofRule(findings, finding.OutputRequired)
	if len(outputs) == 0 {
		return
	}

	isCauseOfInput := map[string]bool{}
	for _, f := range findings {
		if f.Change.Form == finding.NowRequired {
			isCauseOfInput[f.Cause] = true
		}
	}
	outputs = lists.Reject(outputs, func(f *finding.Finding) bool { return isCauseOfInput[f.Cause] })
	finding.MergeCauses(outputs, wholeEditID(string(finding.OutputRequired)))
}

// isTypeChange reports whether a finding says that a field has another type.
func isTypeChange(f *finding.Finding) bool {
	switch f.Change.Form {
	case finding.Retyped, finding.Widened, finding.Narrowed:
		return true
	}
	return f.Rule == finding.CardinalityChanged
}

// mergeTypeChanges makes one cause of a field's change of type and its details: the other breaks and risks at that
// field and inside it, such as a default that went with the old type, or a field that the new type lacks.
func mergeTypeChanges(findings []*finding.Finding) {
	retypings := lists.Filter(findings, func(f *finding.Finding) bool { return isTypeChange(f) && !f.Path.IsEmpty() })
	if len(retypings) == 0 {
		return
	}
	retypingAt := map[finding.Place]*finding.Finding{}
	for _, retyping := range retypings {
		retypingAt[retyping.Place] = retyping
	}

	// The key of both maps is the cause of a change of type. outermost has the findings on that change itself.
	details := map[string][]*finding.Finding{}
	outermost := map[string][]*finding.Finding{}
	for _, f := range findings {
		retyping := outermostRetyping(retypingAt, f.Place)
		switch {
		case retyping == nil, f.Severity == finding.Safe:
			continue
		case retyping == f:
			outermost[f.Cause] = append(outermost[f.Cause], f)
		default:
			details[retyping.Cause] = append(details[retyping.Cause], f)
		}
	}

	for cause, ofRetyping := range details {
		finding.MergeCauses(slices.Concat(outermost[cause], ofRetyping), wholeEditID(cause))
	}
}

// mergeReplacedEmbeddedTypes makes one cause of the fields that an object in a CRD lost because its maintainers now
// embed another of Kubernetes' types there, such as a SecurityContext in place of a PodSecurityContext. A CRD does not
// name its types, so only the lost fields have findings.
func (c *comparison) mergeReplacedEmbeddedTypes(findings []*finding.Finding) {
	for _, lost := range lists.Groups(ofRule(findings, finding.PropertyRemoved), (*finding.Finding).Parent) {
		if len(lists.Distinct(lost, causeOf)) < 2 {
			continue
		}
		object := lost[0].Parent()
		was, is := fieldAt(c.old, object, schema.Body), fieldAt(c.new, object, schema.Body)
		if was != nil && is != nil && kubetypes.IsSwap(was.Type.Innermost(), is.Type.Innermost()) {
			finding.MergeCauses(lost, causeOfLosing(lost))
		}
	}
}

// mergeSizeLimitsAddedEverywhere makes one cause of a CRD's new limits on length and size, such as maxLength and
// maxItems, if a release adds many different ones. Maintainers add them to every field at once, since a linter asks for
// that, or so that CEL rules are cheap enough. A new minimum or maximum limits a number's value, and stays apart.
func mergeSizeLimitsAddedEverywhere(findings []*finding.Finding) {
	const leastCauses = 8

	limits := lists.Filter(findings, func(f *finding.Finding) bool {
		isOnValue := f.Change.About == finding.Name("minimum") || f.Change.About == finding.Name("maximum")
		return f.Change.Form == finding.LimitAdded && !isOnValue
	})
	if len(lists.Distinct(limits, causeOf)) >= leastCauses {
		finding.MergeCauses(limits, wholeEditID(string(finding.LimitAdded)))
	}
}

// mergeCRDsLeavingSameCategories makes one cause of the CRDs that leave the same categories, such as "all".
func mergeCRDsLeavingSameCategories(left []*finding.Finding) {
	for categories, findings := range lists.ByKey(left, (*finding.Finding).ChangeKey) {
		finding.MergeCauses(findings, wholeEditID(string(finding.CategoryRemoved), categories))
	}
}

// outermostRetyping returns the finding on a change of type that covers a place, or nil. retypingAt has those findings
// by their places. Of the ones at the place and at the fields around it, it takes the outermost: that on "a" before
// that on "a.b". It looks no further out than a change between a list and a single value, since each of those is an
// edit of its own.
func outermostRetyping(retypingAt map[finding.Place]*finding.Finding, at finding.Place) *finding.Finding {
	var outermost *finding.Finding
	for ; !at.Path.IsEmpty(); at = at.Parent() {
		outermost = cmp.Or(retypingAt[at], outermost)
		if outermost != nil && outermost.Rule == finding.CardinalityChanged {
			break
		}
	}
	return outermost
}

// mergeRaisedStateVersions makes one cause of the state versions that a Terraform provider raises in one release.
// The ID holds the steps, such as from 0 to 1, so that a waiver does not cover a later release's next step too.
func mergeRaisedStateVersions(raised []*finding.Finding) {
	idOf := func(steps ...string) string { return wholeEditID(strings.Join(steps, "\x00")) }

	steps := lists.Distinct(raised, (*finding.Finding).ChangeKey)
	slices.Sort(steps)
	finding.MergeCauses(raised, idOf(steps...))

	// A waiver that was printed for one step still holds after another resource has taken a different one.
	for _, f := range raised {
		f.AddOtherCause(idOf(f.ChangeKey()))
	}
}
