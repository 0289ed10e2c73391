package guide

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact"
)

// This file makes the "after" of a Terraform example as a user would: it edits the "before" by hand where the editor of
// "impact --fix" does not go, and has the editor do the rest. The guide and that command then cannot disagree.

// handEdits are the edits that a user makes to a "before" example, since the editor never deletes a setting or invents
// a value. All keys are paths in the old release.
type handEdits struct {
	isDeleted map[finding.Path]bool
	// added has the fields that are written anew, for the new release, by the path of the object that gets them.
	added map[finding.Path][]hclField

	// These are about the example's outputs, by the path of the field that each reads.
	isOutputDeleted, isMarkedSensitive map[finding.Path]bool
	rewrittenReads                     map[finding.Path]fieldChain
}

// upgradedHCL returns the "after" code of a Terraform example. p holds what the example sets and reads on each side of
// the upgrade (its sketches). The code is made from the "before" as a user would make it: by some edits by hand, and
// then with the editor of "impact --fix".
//
// Where the editor leaves a break, as in a value that does not fit its new type, that one field is written anew and the
// editor is run again. Where it leaves a replaced resource under its old type, the result just declares the successor.
func (p *sketchPair) upgradedHCL() string {
	key := p.before.key
	edits := p.deletionsAndAdditions()
	for {
		draft := hclWriter{sketch: p.before, byHand: edits}.code()
		// The code calls no module, so nothing is read that could be waited for.
		fixed, hits := impact.FixCode(context.Background(), p.upgrade.Old, p.upgrade.New, key, p.upgrade.findingsOn[key], draft)

		// Inner fields go first, since one may be all that keeps the editor from converting the block around it.
		slices.SortStableFunc(hits, func(a, b finding.Finding) int { return len(b.Path.Names()) - len(a.Path.Names()) })
		hasAddedEdit := p.rewriteFirstOf(hits, edits)
		if hasAddedEdit {
			continue // No field is rewritten twice, so the loop ends.
		}
		if at := slices.IndexFunc(hits, p.isLeftWithOldType); at >= 0 {
			return p.declaredAnew(&hits[at])
		}
		return fixed
	}
}

// deletionsAndAdditions returns the edits to a Terraform example that "impact --fix" leaves to people, by comparing
// what the example sets and reads before and after the upgrade. Fields and outputs that have no place in the new
// release are deleted, fields that only it demands or offers instead are added, and outputs of secrets are marked as
// sensitive.
func (p *sketchPair) deletionsAndAdditions() handEdits {
	edits := handEdits{
		isDeleted:         map[finding.Path]bool{},
		added:             map[finding.Path][]hclField{},
		isOutputDeleted:   map[finding.Path]bool{},
		isMarkedSensitive: map[finding.Path]bool{},
		rewrittenReads:    map[finding.Path]fieldChain{}, // Only rewriteReads fills this.
	}

	// oldPaths has the old path of each field by its new one. The empty path is the subject itself.
	oldPaths := map[finding.Path]finding.Path{{}: {}}
	for _, oldPath := range p.before.setPaths() {
		newPath := p.newPath(oldPath)
		edits.isDeleted[oldPath] = !p.after.isSet[newPath]
		oldPaths[newPath] = oldPath
	}
	for _, newPath := range p.after.setPaths() {
		_, isCarriedOver := oldPaths[newPath]
		holder, isHolderCarriedOver := oldPaths[newPath.Parent()]
		// Only the outermost new field is added, since it is rendered with all that is inside it.
		if !isCarriedOver && isHolderCarriedOver {
			edits.added[holder] = append(edits.added[holder], p.newField(newPath))
		}
	}

	for _, read := range p.before.reads {
		inNewRelease := p.readInstead[read.path()]
		isGone := inNewRelease == nil
		edits.isOutputDeleted[read.path()] = isGone
		edits.isMarkedSensitive[read.path()] = !isGone && inNewRelease.isSecret()
	}
	return edits
}

// newField renders a field as Terraform code for the new release, with placeholders for its values. path is where the
// example sets it after the upgrade.
func (p *sketchPair) newField(path finding.Path) hclField {
	fields := p.after.fieldsAlongPath(path)
	innermost := fields[len(fields)-1] // The others are the blocks and objects around it.
	return hclWriter{sketch: p.after}.field(path, innermost)
}

// rewriteFirstOf mends the first breaking hit that it can, among those that "impact --fix" has left in a guide's
// example. It records the mend in edits, which are the changes that a user would have to make by hand. A field that the
// example sets is replaced with the new release's, with placeholders for values. An output is made to read the new
// release's field.
//
// It reports whether it recorded anything. Nothing is recorded twice, so a caller can repeat it until it reports false.
func (p *sketchPair) rewriteFirstOf(hits []finding.Finding, edits handEdits) bool {
	for _, hit := range hits {
		if hit.Severity != finding.Breaking || hit.Path.IsEmpty() {
			continue
		}
		hasAdded := false
		switch hit.Hit.Use {
		case finding.Sets:
			hasAdded = p.rewriteField(hit.Path, edits)
		case finding.Reads:
			hasAdded = p.rewriteReads(hit.Path, edits)
		}
		if hasAdded {
			return true
		}
	}
	return false
}

// rewriteField adds to edits that an example's field, at its path in the old release, is deleted and written anew for
// the new release. It reports false if the example does not set the field, or if that is deleted already.
func (p *sketchPair) rewriteField(oldPath finding.Path, edits handEdits) bool {
	if !p.before.isSet[oldPath] || edits.isDeleted[oldPath] {
		return false
	}
	holder := oldPath.Parent()
	edits.isDeleted[oldPath] = true
	edits.added[holder] = append(edits.added[holder], p.newField(p.newPath(oldPath)))
	return true
}

// rewriteReads updates those output blocks of a Terraform example that read the field at oldPath, or one inside it. For
// each, it records in edits what to read in the new release, which it looks up in p.readInstead. It skips the outputs
// that are deleted or already rewritten. It reports whether it rewrote any.
func (p *sketchPair) rewriteReads(oldPath finding.Path, edits handEdits) bool {
	readPaths := lists.Map(p.before.reads, fieldChain.path)
	pending := lists.Filter(readPaths, func(read finding.Path) bool {
		return read.IsWithin(oldPath) && !edits.isOutputDeleted[read] && edits.rewrittenReads[read] == nil
	})
	for _, read := range pending {
		edits.rewrittenReads[read] = p.readInstead[read]
	}
	return len(pending) > 0
}

// isLeftWithOldType reports whether "impact --fix" has failed to give an example's block the type of its successor. hit
// is one of the findings that remain after that command, and p is the example before and after the upgrade. The command
// keeps the old type where the successor is only likely, or where the provider cannot move the state.
func (p *sketchPair) isLeftWithOldType(hit finding.Finding) bool {
	needsNewType := p.before.key != p.after.key
	isOnWholeBlock := hit.Path.IsEmpty()
	stillAsksForNewType := hit.Change.Replacement == p.after.key.Name
	return needsNewType && isOnWholeBlock && stillAsksForNewType
}

// declaredAnew returns the code that declares the successor in place of the old subject, with a moved block unless
// that is known to be of no use. replaced is the finding on the old subject.
func (p *sketchPair) declaredAnew(replaced *finding.Finding) string {
	code := p.after.asHCL()
	if handover := handoverOf(replaced); handover == byMovedBlock || handover == perhapsByMovedBlock {
		code += fmt.Sprintf("\nmoved {\n  from = %s\n  to   = %s\n}\n", exampleAddress(p.before.key), exampleAddress(p.after.key))
	}
	return code
}
