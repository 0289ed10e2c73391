package discover

import (
	"path"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
)

// tier ranks a place by how likely it is to hold the repository's own schema. A lower tier is likelier.
type tier int

const (
	// tierOwn is any place that nothing speaks against.
	tierOwn tier = iota
	// tierAside is among examples, documents or tools, where some projects do keep their only copy.
	// It is the last tier that can be chosen.
	tierAside
	tierUnreadable
	// tierUnsearched is a submodule or a linked folder.
	tierUnsearched
	tierUntracked
	tierFixture
	tierVendored
)

// canBeChosen reports whether a schema in this sort of location may be taken for the repository's own. Ordinary
// folders qualify, and so do examples and documents (tierAside). The later tiers, such as test fixtures and
// vendored code, never do.
func (t tier) canBeChosen() bool { return t <= tierAside }

// passOverReasons tells the user why the places in each tier are passed over.
var passOverReasons = map[tier]string{
	tierAside:      "examples, documents, tools and archives",
	tierUnreadable: "could not be read as they are",
	tierUnsearched: "submodules and linked folders, which are compared only where the config leads into them",
	tierUntracked:  "not tracked by git",
	tierFixture:    "test fixtures",
	tierVendored:   "vendored from other projects",
}

// folderNamed returns an expression that matches a path with a folder, at any depth and in any case,
// whose whole name matches the given expression.
func folderNamed(names string) *lazyregexp.Regexp {
	return lazyregexp.New(`(?i)(?:^|/)(?:` + names + `)/`)
}

var (
	// vendoredFolder matches other projects' code, such as vendor/, third_party/ and external-crds/.
	vendoredFolder = folderNamed(
		`_?vendor(?:ed|[_-][^/]*)?|(?:third|3rd)[_-]?party|node_modules|external(?:[_-]crds?)?|deps`)
	// fixtureFolder matches the folders of tests, such as test/, testdata/, envtest/, e2e-cluster/ and __snapshots__/.
	fixtureFolder = folderNamed(
		`(?:[^/]*[_-]|system|integration|unit|env|e2e)?(?:tests?|e2e)(?:ing|data|s?[_-][^/]*)?|` +
			`(?:[^/]*[_-])?fixtures?|__\w+__|mocks?|integration`)
	// asideFolder matches examples, documents, tools, retired files and subcharts, such as docs/, hack/ and legacy/.
	asideFolder = folderNamed(
		`_?examples?|samples?|demos?|docs?|documentation|design|proposals?|website|site|` +
			`hack|dev(?:[_-][^/]*)?|scripts|tools|archived?|deprecated|legacy|charts/[^/]+/charts`)
)

// IsOwn reports whether a file is in none of the folders of examples, tools, tests or other projects' code.
func (f *Finder) IsOwn(file string) bool { return f.tierOf(file) == tierOwn }

// IsForeign reports whether a file is a test's fixture, or in a folder of other projects' code, going by the names of
// its folders (its tier).
func (f *Finder) IsForeign(file string) bool {
	place := f.tierOf(file)
	return place == tierFixture || place == tierVendored
}

// IsVendored reports whether a file is in a folder of other projects' code.
func (f *Finder) IsVendored(file string) bool { return f.tierOf(file) == tierVendored }

// tierOf ranks a file by the names of the folders above it: vendored code, test fixtures, examples and the like, or
// the repository's own. The answer is remembered, since every release has much the same folders.
func (f *Finder) tierOf(file string) tier {
	folder, _ := path.Split(file)
	if known, ok := f.tierByFolder[folder]; ok {
		return known
	}

	found := tierOwn
	switch {
	case vendoredFolder.MatchString(folder):
		found = tierVendored
	case fixtureFolder.MatchString(folder):
		found = tierFixture
	case asideFolder.MatchString(folder):
		found = tierAside
	}
	f.tierByFolder[folder] = found
	return found
}
