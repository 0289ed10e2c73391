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

// unsupportedFile matches the files that can use a provider but are no part of a module, and so are not read:
// Terraform's test, query and mock files, and Terragrunt's.
var unsupportedFile = lazyregexp.New(`(?:\.(?:tf|tofu)(?:test|query|mock)|(?:^|/)terragrunt)\.(?:hcl|json)$`)

// generateBlock matches the start of a block or an attribute by which Terragrunt writes code into a module.
var generateBlock = lazyregexp.New(`(?m)^\s*generate\s*["=]`)

// isUnsupported reports whether a file can use a provider, but is no part of a module. A file that Terragrunt includes
// may have any name, and uses a provider through the code that it generates.
func isUnsupported(file source.File) bool {
	isIncluded := path.Ext(file.Path) == ".hcl" && generateBlock.Match(file.Data)
	return isIncluded || unsupportedFile.MatchString(filepath.ToSlash(file.Path))
}

// passOver names test, query and Terragrunt files as not read.
func (u *userFiles) passOver(files []source.File) {
	if len(files) == 0 {
		return
	}
	paths := lists.Map(files, func(file source.File) string { return file.Path })
	u.NotFollowed = append(u.NotFollowed, finding.FilesUnread{Files: paths})

	// They can reach a subject by declaring it, or through a module that does.
	words := wordsIn(files)
	isUsed := sync.OnceValue(u.usedSubjects)
	couldTouch := func(change *finding.Finding) bool {
		return words.name(change) && (words[change.Subject.Name] || isUsed()[change.Subject])
	}
	u.BlindSpots = append(u.BlindSpots, usage.BlindSpot{Why: finding.InUnreadFile, CouldTouch: couldTouch})
}

// mindOtherFiles adds a blind spot for the files that the user picked from their modules. Their references may lead
// through the modules' other files to any resource.
func (u *userFiles) mindOtherFiles() {
	var picked []source.File
	for _, folder := range u.terraform.Given {
		if folder.IsPartial {
			picked = append(picked, lists.Map(folder.Files, func(file *tfconfig.File) source.File { return file.File })...)
		}
	}
	if len(picked) > 0 {
		u.BlindSpots = append(u.BlindSpots, usage.BlindSpot{Why: finding.InPartOfModule, CouldTouch: wordsIn(picked).name})
	}
}

// wordSet has the names that stand in some files.
type wordSet map[string]bool

// wordsIn returns the names in some files of HCL.
func wordsIn(files []source.File) wordSet {
	words := wordSet{}
	for _, file := range files {
		for _, word := range identifier.FindAll(file.Data, -1) {
			words[string(word)] = true
		}
	}
	return words
}

// name reports whether the files name what a change is to, without which they cannot touch it.
func (w wordSet) name(change *finding.Finding) bool {
	// To leave a field out, they have to declare its subject.
	if change.Path.IsEmpty() || change.Audience() == finding.WhoLeavesItOut {
		return w[change.Subject.Name]
	}
	return w[change.Path.Leaf()]
}

// identifier matches a name in HCL.
var identifier = lazyregexp.New(`[\w-]+`)
