package tffix

import (
	"bytes"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// This file gives resources and data sources the type that has taken the place of theirs.

// retyping is the decision to give one block another type.
type retyping struct {
	container
	newName string
}

// retypedResources decides which of a module's resources and data sources get the type that succeeds theirs, and
// returns them by their addresses. One does if its arguments fit the new type, its new address is free, and all
// references to it can follow. A block that is overridden is retyped in all its files or in none. editors are those of
// the files that can be edited.
func (f *fixer) retypedResources(folder *tfconfig.Folder, editors []*editor) map[string]retyping {
	retyped := map[string]retyping{}
	isRuledOut := map[string]bool{}

	for _, e := range editors {
		for _, block := range declarationsIn(e.file.Body) {
			proposal, isProposed := e.proposeRetyping(folder, block)
			if !isProposed {
				continue
			}

			address := tfconfig.AddressOf(block)
			retyped[address] = proposal
			_, argumentsFit := e.argumentEdits(block, proposal.container)
			isTaken := e.isAddressInModule[newAddressOf(block, proposal)]
			if !argumentsFit || isTaken || !f.canFollowUses(folder, block, proposal) {
				isRuledOut[address] = true
			}
		}
	}

	maps.DeleteFunc(retyped, func(address string, _ retyping) bool { return isRuledOut[address] })
	return retyped
}

// proposeRetyping returns the new type for a resource or a data source whose type was renamed, or has a successor in
// the config. It reports false for any other block, and if the change is waived, could strand state, or would hand the
// block to another provider. It does not look at the block's other arguments.
func (f *fixer) proposeRetyping(folder *tfconfig.Folder, block *hclsyntax.Block) (retyping, bool) {
	key, isSubject := f.Config.SubjectOf(folder, block)
	rename := f.renames[finding.Place{Subject: key}]
	if !isSubject || rename == nil || key.Kind == schema.KindProvider || !stateAllowsRetyping(rename) {
		return retyping{}, false
	}

	if f.isWaivedAt(rename.Place, block.TypeRange) {
		return retyping{}, false
	}

	successor := key
	successor.Name = rename.Change.Replacement
	proposal := retyping{container: f.topLevelContainer(key, successor), newName: successor.Name}
	proposal.isInUncomparedSuccessor = rename.NewName() == "" // Only the config names the successor, so no finding compares the two.

	// The first word of a type says which provider it is of, unless the block says so itself.
	oldProvider, _, _ := strings.Cut(key.Name, "_")
	keepsProvider := strings.HasPrefix(successor.Name, oldProvider+"_") || tfconfig.Argument(block, "provider") != nil
	return proposal, proposal.oldType != nil && proposal.newType != nil && keepsProvider
}

// stateAllowsRetyping reports whether --fix may follow the rename of a type, given what users have in state. Only a
// resource has any state, which a moved block then has to take to the new type.
func stateAllowsRetyping(rename *finding.Finding) bool {
	switch {
	case rename.Subject.Kind != schema.KindResource:
		return true
	case rename.HasRemark(finding.StateMoves):
		return true // The provider is known to take the move.
	case rename.HasRemark(finding.StateStays):
		return false // It is known not to.
	}
	// It is not known. A deprecated type still works, and is left alone. For a type that is gone, a move is worth
	// trying, since Terraform stops with an error if the provider refuses it.
	return !rename.Rule.Is(finding.Deprecation)
}

// newAddressOf returns the address that a block has after a retyping.
func newAddressOf(block *hclsyntax.Block, proposal retyping) string {
	return tfconfig.AddressOf(&hclsyntax.Block{Type: block.Type, Labels: []string{proposal.newName, block.Labels[1]}})
}

// canFollowUses reports whether every reference to a block can be made to work with its new type. That is not so if one
// may be in a file that was not read or cannot be edited, if a calling module imports to the block, or if a field that
// is read does not fit.
func (f *fixer) canFollowUses(folder *tfconfig.Folder, block *hclsyntax.Block, proposal retyping) bool {
	isOutOfReach := func(file *tfconfig.File) bool {
		return !f.canEdit(file) && bytes.Contains(file.Data, []byte(block.Labels[0]))
	}
	if folder.IsPartial || slices.ContainsFunc(folder.Files, isOutOfReach) {
		return false
	}
	return !f.isImportedByCaller[tfconfig.AddressOf(block)] && f.readsFit(proposal)
}

// readsFit reports whether the new type of a resource has each field that the configuration reads from the old type, in
// the same shape. Where the resource or a field is passed on whole, the new type has to have all that is inside it too.
func (f *fixer) readsFit(proposal retyping) bool {
	return lists.All(f.readsOf[proposal.place.Subject], func(read tfconfig.Read) bool {
		if read.Place.Path.IsEmpty() {
			return read.Use != tfeval.HandsOn || holdsEveryValue(proposal.newType, proposal.oldType)
		}

		old, successor := f.fieldsAlong(proposal.container, read.Place.Path)
		switch read.Use {
		case tfeval.NamesField:
			return old != nil && old.Type.HasShapeOf(successor.Type)
		case tfeval.HandsOn:
			return old != nil && holdsEveryValue(successor.Type, old.Type)
		}
		// Any other use, such as indexing the value, follows a step that names the field, which is checked above.
		return true
	})
}

// importedByCallers returns the resources that a calling module's import block names, by their addresses within their
// own modules: acme_queue.jobs for "to = module.app.acme_queue.jobs". --fix must not give those another type, since it
// edits each module alone, and the import block would keep the old one.
func importedByCallers(folders []*tfconfig.Folder) map[string]bool {
	isNamed := map[string]bool{}
	for _, folder := range folders {
		for _, file := range folder.Files {
			for _, block := range file.Body.Blocks {
				if block.Type != "import" {
					continue
				}
				names := tfconfig.NamesOf(tfconfig.TraversalOf(tfconfig.Argument(block, "to")))
				// A resource's type and name are the last two names. Any before them lead to a module.
				isInCalledModule := len(names) > 2
				if isInCalledModule {
					isNamed[strings.Join(names[len(names)-2:], ".")] = true
				}
			}
		}
	}
	return isNamed
}

// retype returns the edits that give a block its new type. After a resource they also add a moved block, which takes
// its state along. A data source has no state to move. A block in an override file gets no moved block either, since
// the block that it overrides does.
func (e *editor) retype(block *hclsyntax.Block, to retyping) []edit {
	edits := []edit{{spanOf(block.LabelRanges[0]), strconv.Quote(to.newName)}}
	if block.Type != "resource" || e.file.IsOverride() {
		return edits
	}

	moved := e.enclose("moved {", []string{"from = " + tfconfig.AddressOf(block), "to   = " + newAddressOf(block, to)}, "}")
	end := e.withCommentsAfter(spanOf(block.Range())).end
	return append(edits, insertAt(end, e.newline+e.newline+moved))
}

// retypeReferences returns the edits of the file's references to blocks that get another type. retyped has those blocks
// by their old addresses. It leaves "moved" and "removed" blocks alone, since their addresses are those of the state.
// An existing move to the old address stays right: --fix adds a move from there to the new address, and Terraform
// follows both.
func (e *editor) retypeReferences(retyped map[string]retyping) []edit {
	if len(retyped) == 0 {
		return nil
	}

	var edits []edit
	isAboutState := func(block *hclsyntax.Block) bool { return block.Type == "moved" || block.Type == "removed" }
	for _, block := range lists.Reject(e.file.Body.Blocks, isAboutState) {
		tfconfig.Walk(block, func(node hclsyntax.Node) {
			if reference, isReference := node.(*hclsyntax.ScopeTraversalExpr); isReference {
				edits = append(edits, retypeReference(reference, retyped)...)
			}
		})
	}
	return edits
}

// retypeReference returns the edit that puts the new type into a reference such as acme_queue.jobs.arn, if it is to one
// of the retyped blocks, which are keyed by their addresses. Otherwise it returns nil.
func retypeReference(reference *hclsyntax.ScopeTraversalExpr, retyped map[string]retyping) []edit {
	steps := reference.Traversal
	root := steps.RootName()

	if to, isRetyped := retyped[addressIn(steps)]; isRetyped {
		return []edit{{spanOf(steps[0].SourceRange()), to.newName}}
	}

	// The type is the second name in data.acme_queue.jobs, and in resource.acme_queue.jobs.
	labels := []string{tfconfig.NameAt(steps, 1), tfconfig.NameAt(steps, 2)}
	if to, isRetyped := retyped[tfconfig.AddressOf(&hclsyntax.Block{Type: root, Labels: labels})]; isRetyped {
		end := steps[1].SourceRange().End.Byte
		return []edit{{span{end - len(labels[0]), end}, to.newName}}
	}
	return nil
}
