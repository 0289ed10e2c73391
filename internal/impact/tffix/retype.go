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
	holder
	newName string
}

// retypedResources decides which of a module's blocks get another type, and returns them by their addresses.
// A block is retyped in all the module's files or in none. editors are those of the files that can be edited.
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
			_, argumentsFit := e.arguments(block, proposal.holder)
			isTaken := e.isDeclared[newAddressOf(block, proposal)]
			isRuledOut[address] = isRuledOut[address] || !argumentsFit || isTaken || !f.canFollowUses(folder, block, proposal)
		}
	}

	maps.DeleteFunc(retyped, func(address string, _ retyping) bool { return isRuledOut[address] })
	return retyped
}

// proposeRetyping returns the retyping of a block whose type has a successor that it can take.
func (f *fixer) proposeRetyping(folder *tfconfig.Folder, block *hclsyntax.Block) (retyping, bool) {
	key, isSubject := f.Config.SubjectOf(folder, block)
	rename := f.renames[finding.Place{Subject: key}]
	if !isSubject || rename == nil || key.Kind == schema.KindProvider || !keepsState(rename) {
		return retyping{}, false
	}

	if f.isWaivedAt(rename.Place, block.TypeRange) {
		return retyping{}, false
	}

	successor := key
	successor.Name = rename.Change.Replacement
	proposal := retyping{holder: f.holderOf(key, successor), newName: successor.Name}
	proposal.isUncompared = rename.NewName() == ""

	// The first word of a type says which provider it is of, unless the block says so itself.
	oldProvider, _, _ := strings.Cut(key.Name, "_")
	keepsProvider := strings.HasPrefix(successor.Name, oldProvider+"_") || tfconfig.Argument(block, "provider") != nil
	return proposal, proposal.oldType != nil && proposal.newType != nil && keepsProvider
}

// keepsState reports whether following a rename is safe for what users have in state. Only a resource has any.
// Where the old type is gone and nobody has asked the provider, a moved block is the user's best chance, and Terraform
// stops with an error if the provider does not take it. A type that is only deprecated is left working instead.
func keepsState(rename *finding.Finding) bool {
	switch {
	case rename.Subject.Kind != schema.KindResource, rename.HasRemark(finding.StateMoves):
		return true
	case rename.HasRemark(finding.StateStays):
		return false
	}
	return !rename.Rule.Is(finding.Deprecation)
}

// newAddressOf returns the address that a block has after a retyping.
func newAddressOf(block *hclsyntax.Block, proposal retyping) string {
	return tfconfig.AddressOf(&hclsyntax.Block{Type: block.Type, Labels: []string{proposal.newName, block.Labels[1]}})
}

// canFollowUses reports whether all that refers to a block can be made to work with its new type.
func (f *fixer) canFollowUses(folder *tfconfig.Folder, block *hclsyntax.Block, proposal retyping) bool {
	isOutOfReach := func(file *tfconfig.File) bool {
		return !f.canEdit(file) && bytes.Contains(file.Data, []byte(block.Labels[0]))
	}
	if folder.IsPartial || slices.ContainsFunc(folder.Files, isOutOfReach) {
		return false
	}
	return !f.isNamedFromAbove[tfconfig.AddressOf(block)] && f.readsFit(proposal)
}

// readsFit reports whether the new type has each field that the configuration reads from the old one, in its shape.
// Where a value is handed on as a whole, it has to have all that is inside that too.
func (f *fixer) readsFit(proposal retyping) bool {
	return lists.All(f.readsOf[proposal.place.Subject], func(read tfconfig.Read) bool {
		if read.Place.Path.IsEmpty() {
			return read.Use != tfeval.HandsOn || holdsEveryValue(proposal.newType, proposal.oldType)
		}

		old, successor := f.fieldsAlong(proposal.holder, read.Place.Path)
		switch read.Use {
		case tfeval.NamesField:
			return old != nil && old.Type.HasShapeOf(successor.Type)
		case tfeval.HandsOn:
			return old != nil && holdsEveryValue(successor.Type, old.Type)
		}
		return true
	})
}

// namedFromAbove returns the addresses of the resources that an import block names in a module below its own,
// each without the calls that lead to it.
func namedFromAbove(folders []*tfconfig.Folder) map[string]bool {
	isNamed := map[string]bool{}
	for _, folder := range folders {
		for _, file := range folder.Files {
			for _, block := range file.Body.Blocks {
				if block.Type != "import" {
					continue
				}
				names := tfconfig.NamesOf(tfconfig.TraversalOf(tfconfig.Argument(block, "to")))
				if len(names) > 2 {
					isNamed[strings.Join(names[len(names)-2:], ".")] = true
				}
			}
		}
	}
	return isNamed
}

// retype returns the edits that give a block its new type, and that add the moved block for its state after it.
func (e *editor) retype(block *hclsyntax.Block, to retyping) []edit {
	edits := []edit{{spanOf(block.LabelRanges[0]), strconv.Quote(to.newName)}}
	if block.Type != "resource" || e.file.IsOverride() {
		return edits
	}

	moved := e.enclose("moved {", []string{"from = " + tfconfig.AddressOf(block), "to   = " + newAddressOf(block, to)}, "}")
	end := e.withCommentsAfter(spanOf(block.Range())).end
	return append(edits, insertAt(end, e.newline+e.newline+moved))
}

// retypeReferences returns the edits of the file's references to blocks that get another type. Moved and removed
// blocks keep their addresses, which are those of the state. An earlier move then leads on into the new one.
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

// retypeReference returns the edit of one reference, if it is to a block that gets another type.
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
