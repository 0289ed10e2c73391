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
	// Reads are what the configuration's expressions do with the fields, and InOldShape those that a new shape breaks.
	Reads      []tfconfig.Read
	InOldShape []OldShapeRead
	// IsMigratedIn has the folders in which something is known to be written for the new release already.
	IsMigratedIn map[string]bool
	Limits
}

// OldShapeRead is a read that needs a field in the shape that it had. The field is the read's own, or one around that.
type OldShapeRead struct {
	tfconfig.Read
	Field finding.Place
}

// Limits say what must not be edited.
type Limits struct {
	// MayEdit says which of the given files may be changed.
	MayEdit  func(file *tfconfig.File) bool
	IsWaived map[Hit]bool
	// KeepsName has the fields whose renames are not to be followed.
	KeepsName map[finding.Place]bool
}

// Hit is the change at a place in the schema, on a line of the user's.
type Hit struct {
	Place finding.Place
	File  string
	Line  int
}

// isWaivedAt reports whether the user has waived the change at a place, on the line where a piece of code begins.
func (l Limits) isWaivedAt(place finding.Place, at hcl.Range) bool {
	return l.IsWaived[Hit{Place: place, File: at.Filename, Line: at.Start.Line}]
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
	// readsNamingFields has the steps that name a provider's field, by the file that they are in.
	readsNamingFields map[string][]tfconfig.Read
	// needsOldShape has those of them whose value has to keep its old shape.
	needsOldShape map[tfeval.Naming]bool
	// readsOf has what expressions do with each subject's fields.
	readsOf map[schema.Key][]tfconfig.Read
	// isImportedByCaller has the resources that cannot be retyped, since another module has their address.
	isImportedByCaller map[string]bool
}

// newFixer returns the fixer for a request. It picks the renames that are certain enough to follow, and indexes the
// configuration's uses of a provider's fields by file and by subject.
func newFixer(request Request) *fixer {
	f := &fixer{
		Request:            request,
		renames:            map[finding.Place]*finding.Finding{},
		needsOldShape:      stepsThatNeedOldShape(request),
		readsOf:            map[schema.Key][]tfconfig.Read{},
		isImportedByCaller: importedByCallers(request.Config.Given),
	}
	for _, change := range request.Changes {
		// Any other replacement is only a likely successor, which may work in another way.
		isCertain := change.NewName() != "" || change.Change.IsReplacementStated
		if isCertain && !request.KeepsName[change.Place] {
			f.renames[change.Place] = change
		}
	}

	namings := lists.Filter(request.Reads, func(read tfconfig.Read) bool { return read.Use == tfeval.NamesField })
	f.readsNamingFields = lists.ByKey(namings, func(read tfconfig.Read) string { return read.File })

	// Many expressions make the same read, and it is enough to look at one.
	type useOfField struct {
		place finding.Place
		use   tfeval.Use
	}
	useOf := func(read tfconfig.Read) useOfField { return useOfField{read.Place, read.Use} }
	for _, alike := range lists.Groups(request.Reads, useOf) {
		subject := alike[0].Place.Subject
		f.readsOf[subject] = append(f.readsOf[subject], alike[0])
	}
	return f
}

// newNameOf returns the name that the field at a place has in the new release. That is its old name, unless a rename of
// it is to be followed.
func (f *fixer) newNameOf(place finding.Place) string {
	if rename := f.renames[place]; rename != nil {
		return rename.Change.Replacement
	}
	return place.Path.Leaf()
}

// canEdit reports whether a file may be changed and is in the native syntax. JSON is mostly written by other programs.
func (f *fixer) canEdit(file *tfconfig.File) bool {
	return !tfconfig.IsJSON(file.Path) && f.MayEdit(file)
}

// editFolder returns the new text of each of a module's files that needs an edit. It first decides which resources get
// another type, since references to them in every file have to follow.
func (f *fixer) editFolder(folder *tfconfig.Folder) []Edited {
	isAddressInModule := map[string]bool{}
	for _, file := range folder.Files {
		for _, block := range declarationsIn(file.Body) {
			isAddressInModule[tfconfig.AddressOf(block)] = true
		}
	}

	editable := lists.Filter(folder.Files, f.canEdit)
	editors := lists.Map(editable, func(file *tfconfig.File) *editor { return newEditor(f, file, isAddressInModule) })
	retyped := f.retypedResources(folder, editors)

	var results []Edited
	for _, e := range editors {
		e.prepareReferenceEdits(retyped) // editedFile makes these together with the edits below.

		var edits []edit
		for _, block := range declarationsIn(e.file.Body) {
			edits = append(edits, e.declarationEdits(folder, block, retyped)...)
		}

		result := e.editedFile(edits)
		if len(result.edits) == 0 {
			continue
		}
		// The module's files refer to each other, so none of them is edited if one cannot be.
		if !isValid(result.After) {
			return nil
		}
		results = append(results, result)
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

// declarationEdits returns the edits of a resource, a data source or another block that declares a provider's object,
// and none for any other block. retyped has the blocks that get another type, by their addresses.
func (e *editor) declarationEdits(folder *tfconfig.Folder, block *hclsyntax.Block, retyped map[string]retyping) []edit {
	key, isSubject := e.Config.SubjectOf(folder, block)
	if !isSubject {
		return nil
	}

	if retyping, isRetyped := retyped[tfconfig.AddressOf(block)]; isRetyped {
		edits, _ := e.argumentEdits(block, retyping.container) // They were found to fit when the retyping was decided.
		return append(edits, e.retype(block, retyping)...)
	}

	at := e.topLevelContainer(key, key) // The block keeps its type, so its key is the same in both releases.
	if at.oldType == nil || at.newType == nil {
		return nil
	}
	// An argument that cannot be carried over remains a hit, and the edits of the others are still right.
	edits, _ := e.argumentEdits(block, at)
	return edits
}

// topLevelContainer describes the top-level block of a subject for editing: its place, and the type of its body in each
// release. successor is the subject's key in the new release. A type is nil where the release lacks the subject.
func (f *fixer) topLevelContainer(key, successor schema.Key) container {
	newType := f.Upgrade.New.Part(successor, schema.Body)
	return container{
		place:   finding.Place{Subject: key},
		oldType: f.Upgrade.Old.Part(key, schema.Body),
		newType: newType,
		// Nested blocks get types of their own, but inherit this one. It decides which of their fields take blocks.
		newTopLevelType: newType,
	}
}

// argumentEdits returns the edits of the arguments that a top-level block passes to its provider, which leave out
// count, lifecycle and the like. It reports whether the new release takes all the arguments after those edits.
func (e *editor) argumentEdits(block *hclsyntax.Block, at container) ([]edit, bool) {
	var edits []edit
	allFit := true
	for _, body := range tfconfig.BodiesOf(block) {
		bodyEdits, fits := e.bodyEdits(body, at)
		edits = append(edits, bodyEdits...)
		allFit = allFit && fits
	}
	return edits, allFit
}
