// Package tffix edits Terraform configuration that was written for one release of a provider, so that it means the same
// under the next. It turns blocks into attributes and back, follows renames, and mends references.
//
// It works on the text, guided by the syntax tree and both schemas, so that all that it does not edit stays byte for
// byte. Whatever it cannot carry over with the same meaning it leaves alone.
package tffix

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/tfeval"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Request is a configuration to edit, and the upgrade to edit it for.
type Request struct {
	Upgrade *diff.Upgrade
	// Changes are the upgrade's findings that can concern a user.
	Changes []*finding.Finding
	Config  *tfconfig.Config
	// Reads are what the configuration's expressions do with the fields, and IsReadInOldShape has the fields with a
	// new shape that one of them needs in the old one.
	Reads            []tfconfig.Read
	IsReadInOldShape map[finding.Place]bool
	// MayEdit says which of the given files may be changed.
	MayEdit func(file *tfconfig.File) bool
}

// Edit returns the new text of each file that has something to edit. It writes nothing.
func Edit(request Request) []Edited {
	f := newFixer(request)

	var results []Edited
	for _, folder := range request.Config.Given {
		results = append(results, f.editFolder(folder)...)
	}
	return results
}

// fixer holds what the edits of all files go by.
type fixer struct {
	Request
	// renames has the change that gives a subject or a field another name, by its old place.
	renames map[finding.Place]*finding.Finding
	// namings has the steps that name a provider's field, by the file that they are in.
	namings map[string][]tfconfig.Read
	// isExpectedNew has the fields that some expression already reads in their new shape.
	isExpectedNew map[finding.Place]bool
	// pathsRead has the fields that expressions read, by their subject.
	pathsRead map[schema.Key]map[finding.Path]bool
	// isNamedFromAbove has the resources that cannot be retyped, since another module has their address.
	isNamedFromAbove map[string]bool
}

// newFixer indexes a request.
func newFixer(request Request) *fixer {
	f := &fixer{
		Request:          request,
		renames:          map[finding.Place]*finding.Finding{},
		namings:          map[string][]tfconfig.Read{},
		isExpectedNew:    map[finding.Place]bool{},
		pathsRead:        map[schema.Key]map[finding.Path]bool{},
		isNamedFromAbove: namedFromAbove(request.Config.Given),
	}
	for _, change := range request.Changes {
		// Any other replacement is only a likely successor, which may work in another way.
		if change.NewName() != "" || change.Change.IsReplacementStated {
			f.renames[change.Place] = change
		}
	}
	for _, read := range request.Reads {
		switch read.Use {
		case tfeval.NamesField:
			f.namings[read.File] = append(f.namings[read.File], read)
			if f.pathsRead[read.Place.Subject] == nil {
				f.pathsRead[read.Place.Subject] = map[finding.Path]bool{}
			}
			f.pathsRead[read.Place.Subject][read.Place.Path] = true
		case tfeval.ExpectsNewShape:
			f.isExpectedNew[read.Place] = true
		}
	}
	return f
}

// canEdit reports whether a file may be changed and is in the native syntax. JSON is mostly written by other programs.
func (f *fixer) canEdit(file *tfconfig.File) bool {
	return !tfconfig.IsJSON(file.Path) && f.MayEdit(file)
}

// editFolder edits the files of one module.
func (f *fixer) editFolder(folder *tfconfig.Folder) []Edited {
	isDeclared := map[string]bool{}
	for _, file := range folder.Files {
		for _, block := range declarationsIn(file.Body) {
			isDeclared[tfconfig.AddressOf(block)] = true
		}
	}

	editable := lists.Filter(folder.Files, f.canEdit)
	editors := lists.Map(editable, func(file *tfconfig.File) *editor { return newEditor(f, file, isDeclared) })
	retyped := f.retypedResources(folder, editors)

	var results []Edited
	for _, e := range editors {
		e.editReferences(retyped)

		var edits []edit
		for _, block := range declarationsIn(e.file.Body) {
			edits = append(edits, e.declaration(folder, block, retyped)...)
		}

		result := e.result(edits)
		if len(result.edits) > 0 && isValid(result.After) {
			results = append(results, result)
		}
	}
	return results
}

// isValid reports whether edited text can still be parsed, which is a last guard against losing a user's file.
func isValid(code []byte) bool {
	_, diagnostics := hclsyntax.ParseConfig(code, "", hcl.InitialPos)
	return !diagnostics.HasErrors()
}

// declarationsIn lists the top-level blocks of a file, and the data sources inside its check blocks.
func declarationsIn(file *hclsyntax.Body) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, block := range file.Blocks {
		if block.Type != "check" {
			blocks = append(blocks, block)
			continue
		}
		hasTypeAndName := func(data *hclsyntax.Block) bool { return len(data.Labels) == 2 }
		blocks = append(blocks, lists.Filter(tfconfig.BlocksOf(block, "data"), hasTypeAndName)...)
	}
	return blocks
}

// declaration returns the edits of a top-level block. retyped has the new type of each resource that gets one.
func (e *editor) declaration(folder *tfconfig.Folder, block *hclsyntax.Block, retyped map[string]retyping) []edit {
	key, isSubject := e.Config.SubjectOf(folder, block)
	if !isSubject {
		return nil
	}

	if retyping, isRetyped := retyped[tfconfig.AddressOf(block)]; isRetyped {
		edits, _ := e.arguments(block, retyping.holder) // They were found to fit when the retyping was decided.
		return append(edits, e.retype(block, retyping)...)
	}

	at := e.holderOf(key, key)
	if at.oldType == nil || at.newType == nil {
		return nil
	}
	edits, _ := e.arguments(block, at)
	return edits
}

// holderOf returns the holder for the top level of a subject, which has the key successor in the new release.
func (f *fixer) holderOf(key, successor schema.Key) holder {
	newType := f.Upgrade.New.Part(successor, schema.Body)
	return holder{place: finding.Place{Subject: key}, oldType: f.Upgrade.Old.Part(key, schema.Body), newType: newType, resource: newType}
}

// arguments returns the edits of what a top-level block gives its provider, and reports whether all of that fits then.
func (e *editor) arguments(block *hclsyntax.Block, at holder) ([]edit, bool) {
	// The language's own arguments and blocks are left out, and a "_" block is a part of the same body.
	own := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	bodies := []*hclsyntax.Body{own}
	for name, attribute := range block.Body.Attributes {
		if !tfconfig.IsOfLanguage(block, name) {
			own.Attributes[name] = attribute
		}
	}
	for _, nested := range block.Body.Blocks {
		switch {
		case nested.Type == tfconfig.EscapeBlock, block.Type == "action" && nested.Type == "config":
			bodies = append(bodies, nested.Body)
		case !tfconfig.IsOfLanguage(block, nested.Type):
			own.Blocks = append(own.Blocks, nested)
		}
	}

	var edits []edit
	allFit := true
	for _, body := range bodies {
		bodyEdits, fits := e.body(body, at)
		edits = append(edits, bodyEdits...)
		allFit = allFit && fits
	}
	return edits, allFit
}
