package impact

import (
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fieldPath leads into a Kubernetes object, as a patch writes it. Unlike a finding's path,
// it has a step for each item of a list and each key of a map: spec, ports, 0, name.
type fieldPath []string

// fieldPathStep matches one step of "metadata.labels[example.com/team]", and captures it with or without brackets.
var fieldPathStep = lazyregexp.New(`\[([^\]]*)\]|([^.\[]+)`)

// splitFieldPath reads a path as Crossplane writes it, spec.ports[0].name, or as kustomize does, spec.ports.[name=web].port.
func splitFieldPath(written string) fieldPath {
	return lists.Map(fieldPathStep.FindAllStringSubmatch(written, -1), func(match []string) string {
		return strings.Trim(match[1], `"'`) + match[2] // One of the two is empty.
	})
}

// pointerEscapes undoes the escapes in one step of a JSON pointer.
var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// splitJSONPointer reads a path as a JSON patch writes it: /spec/ports/0/name.
func splitJSONPointer(pointer string) fieldPath {
	return lists.Map(strings.Split(pointer, "/")[1:], pointerEscapes.Replace)
}

// isItemStep reports whether a step picks from a list: by position, by "name=web", with "*" for all or "-" for the end.
func isItemStep(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil || step == "*" || step == "-" || strings.Contains(step, "=")
}

// fieldUse is a path by which a Composition reads a field of an object, or sets one of an object that it does not declare.
type fieldUse struct {
	usage.Site
	// object is the one that the path leads into.
	object *kubeObject
	path   fieldPath
	// use is finding.Reads or finding.Sets.
	use finding.Use
}

// judgeFieldUse checks a path by which a Crossplane Composition reads or sets a field, such as spec.ports[0].name. It
// follows the path through the old schema's types, and records a hit for each change that leaves it leading nowhere. A
// change to the value at its end is undecided, since the files do not show what becomes of that value.
func (k *kubeMatcher) judgeFieldUse(use fieldUse) {
	key := use.object.Key
	if len(k.changesForUsersOf[key.Name]) == 0 {
		return
	}

	walk := k.startWalk(key, schema.Body)
	for i, step := range use.path {
		body := walk.resolveType()
		// An item of a list and a key of a map add nothing to a finding's path.
		isIntoElement := body.Elem != nil && (isItemStep(step) || !body.IsSequence())
		if isIntoElement {
			walk.oldType = body.Elem
			continue
		}

		// A path that the old schema lacks is written for the new one, or has led nowhere all along.
		field := body.Field(step)
		if field == nil {
			return
		}
		for _, change := range walk.enterField(step, field) {
			k.judgeStepOfPath(change, use, use.path[i+1:])
		}
	}

	// The path may take a whole object or an item of a list, and the files do not show what becomes of that.
	for _, change := range slices.Concat(walk.changesInside(), walk.changesHere()) {
		if concernsUse(change, use.use) {
			k.leaveUndecidedDueTo(change, finding.HandedOnWhole, use.Site)
		}
	}
}

// judgeStepOfPath checks a change to a field that a Crossplane Composition's path goes through or ends at. rest is the
// part of the path after that field. It is a hit if the field is removed or renamed, or if its new type rules out the
// next step. Another change to the last field is undecided, since the value that is copied is not known.
func (k *kubeMatcher) judgeStepOfPath(change *finding.Finding, use fieldUse, rest fieldPath) {
	switch {
	case removesOrRenames(change), len(rest) > 0 && k.breaksStep(change, rest[0]):
		k.addHit(change, use.object.Object, use.Site, use.use, noDoubt)
	case len(rest) == 0 && concernsUse(change, use.use):
		k.leaveUndecidedDueTo(change, finding.NotRendered, use.Site)
	}
}

// breaksStep reports whether a change to a field's type rules out a step into that field, in a path that worked before.
// For example, a list that becomes an object rules out [0]. step is a name, a position, or a selector such as "*".
func (k *kubeMatcher) breaksStep(change *finding.Finding, step string) bool {
	oldField, newField := k.Fields(change.Place, schema.Body) // A kind has all its fields in one part, its body.
	if change.Audience() != finding.WhoHasItsOldShape || oldField == nil || newField == nil {
		return false
	}

	allows := func(t *schema.Type) bool {
		if isItemStep(step) {
			// A map takes such a step too, since "0" may be one of its keys, and "*" picks all its values.
			return t.IsSequence() || t.Shape == schema.Map || t.Shape == schema.Any
		}
		return !t.IsSequence() && !t.IsScalar()
	}
	// Body resolves a reference to a named type to its definition.
	oldType, newType := k.Old.Body(oldField.Type), k.New.Body(newField.Type)
	return allows(oldType) && !allows(newType)
}

// concernsUse reports whether a change to a field can matter to a Crossplane patch that reads or sets it, as use says.
// Any change can matter to one that sets it. Stricter validation, or a field that is now required, cannot to a reader.
func concernsUse(change *finding.Finding, use finding.Use) bool {
	isToValidation := slices.Contains([]finding.Audience{finding.WhoHasAnOldValue, finding.WhoLeavesItOut}, change.Audience())
	return use == finding.Sets || !isToValidation
}
