package impact

import (
	"path"
	"path/filepath"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/tfconfig"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/source"
)

// This file accounts for the files that can use a provider, and are not read.

// testOrTerragruntPath matches the files that can use a provider but are no part of a module, and so are not read:
// Terraform's test, query and mock files, and Terragrunt's.
var testOrTerragruntPath = lazyregexp.New(`(?:\.(?:tf|tofu)(?:test|query|mock)|(?:^|/)terragrunt)\.(?:hcl|json)$`)

// generateBlock matches the start of a block or an attribute by which Terragrunt writes code into a module.
var generateBlock = lazyregexp.New(`(?m)^\s*generate\s*["=]`)

// isTestOrTerragruntFile reports whether a file is one of Terraform's test, query or mock files, such as
// main.tftest.hcl, or one of Terragrunt's. Those can use a provider, but are no part of a module, so "impact" does not
// parse them and reports them as a gap. A file that Terragrunt includes may have any name, and is known by its generate
// block.
func isTestOrTerragruntFile(file source.File) bool {
	generatesCode := path.Ext(file.Path) == ".hcl" && generateBlock.Match(file.Data)
	return generatesCode || testOrTerragruntPath.MatchString(filepath.ToSlash(file.Path))
}

// addUnsupportedFiles accounts for Terraform's test and query files and for Terragrunt's, which are not parsed. It
// lists them as a gap, and adds a blind spot so that a change which they mention by name stays undecided.
func (u *userFiles) addUnsupportedFiles(files []source.File) {
	if len(files) == 0 {
		return
	}
	paths := lists.Map(files, func(file source.File) string { return file.Path })
	u.NotFollowed = append(u.NotFollowed, finding.FilesUnread{Files: paths})

	// They can reach a subject by declaring it, or through a module that does.
	words := wordsIn(files)
	isUsed := sync.OnceValue(u.usedSubjects)
	couldTouch := func(change *finding.Finding) bool {
		return words.mentions(change) && (words[change.Subject.Name] || isUsed()[change.Subject])
	}
	u.BlindSpots = append(u.BlindSpots, usage.BlindSpot{Why: finding.InUnreadFile, CouldTouch: couldTouch})
}

// addBlindSpotOfPartialModules handles a user who named only some files of a Terraform module. A reference in those may
// lead through the module's other files to any resource, so a change whose field or subject they mention by name stays
// undecided.
func (u *userFiles) addBlindSpotOfPartialModules() {
	var picked []source.File
	for _, folder := range u.terraform.Given {
		if folder.IsPartial {
			picked = append(picked, lists.Map(folder.Files, func(file *tfconfig.File) source.File { return file.File })...)
		}
	}
	if len(picked) > 0 {
		u.BlindSpots = append(u.BlindSpots, usage.BlindSpot{Why: finding.InPartOfModule, CouldTouch: wordsIn(picked).mentions})
	}
}

// wordSet has the names that stand in some files.
type wordSet map[string]bool

// wordsIn returns the set of all identifiers in some HCL files, without parsing them. It serves to tell whether files
// that cannot be followed mention a changed field or resource type at all.
func wordsIn(files []source.File) wordSet {
	words := wordSet{}
	for _, file := range files {
		for _, word := range identifier.FindAll(file.Data, -1) {
			words[string(word)] = true
		}
	}
	return words
}

// mentions reports whether some files' words include the name of the field or subject that a change is to. Files that
// never write that name cannot be concerned by the change.
func (w wordSet) mentions(change *finding.Finding) bool {
	// A newly required field concerns files that do not name it, but those have to name its subject.
	if change.Path.IsEmpty() || change.Audience() == finding.WhoLeavesItOut {
		return w[change.Subject.Name]
	}
	return w[change.Path.Leaf()]
}

// identifier matches a name in HCL.
var identifier = lazyregexp.New(`[\w-]+`)
