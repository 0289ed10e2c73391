package releaseplease

import (
	"path"

	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
)

// releaseType is what a value of the setting release-type brings with it. Its paths start at the package's folder.
type releaseType struct {
	// sections are its default sections. Nil stands for commonSections.
	sections []Section
	// files are those of its own version files that relbot updates.
	files []VersionFile
	// versionFilePattern is set if relbot updates the file that the setting version-file names. That file then takes the
	// place of the type's own.
	versionFilePattern string
	// otherFiles are the usual paths of the version files that relbot does not update.
	otherFiles []string
	// hasMoreRules says that the type changes versions or entries in ways of its own, which relbot does not follow.
	hasMoreRules bool
}

const defaultReleaseType = "node"

var (
	features      = Section{Type: "feat", Title: "Features"}
	fixes         = Section{Type: "fix", Title: "Bug Fixes"}
	performance   = Section{Type: "perf", Title: "Performance Improvements"}
	dependencies  = Section{Type: "deps", Title: "Dependencies"}
	reverts       = Section{Type: "revert", Title: "Reverts"}
	documentation = Section{Type: "docs", Title: "Documentation"}

	commonSections      = []Section{features, {Type: "feature", Title: features.Title}, fixes, performance, reverts}
	withDocs            = []Section{features, fixes, performance, reverts, documentation}
	withDepsAndDocs     = []Section{features, fixes, performance, dependencies, reverts, documentation}
	withChores          = []Section{features, fixes, performance, reverts, {Type: "chore", Title: "Miscellaneous Chores"}}
	withDocsAndMisc     = []Section{features, fixes, performance, reverts, documentation, {Type: "misc", Title: "Miscellaneous"}}
	dotnetYoshiSections = []Section{
		{Type: "feat", Title: "New features"},
		{Type: "fix", Title: "Bug fixes"},
		{Type: "perf", Title: "Performance improvements"},
		reverts,
		{Type: "docs", Title: "Documentation improvements"},
	}
)

var (
	topVersion = versionfile.KeyPattern{"version"}
	// A lock file repeats the version in the entry of the root package, whose name is empty.
	lockVersions = keysIn(versionfile.JSON, topVersion, versionfile.KeyPattern{"packages", "", "version"})
	nodeFiles    = []VersionFile{
		{Path: "package.json", keys: keysIn(versionfile.JSON, topVersion)},
		{Path: "package-lock.json", keys: lockVersions},
		{Path: "npm-shrinkwrap.json", keys: lockVersions},
	}
)

// The patterns, as in release.versionFiles, of a file that holds only a version and of a version in Go source.
const (
	wholeFile  = `(.+)`
	goConstant = `const Version = "(.*)"`
)

// releaseTypes has a row for each release type. One that is not listed gets the zero releaseType, and a warning.
var releaseTypes = map[string]releaseType{
	"go":     {versionFilePattern: goConstant},
	"simple": {versionFilePattern: wholeFile, files: []VersionFile{{Path: "version.txt", pattern: wholeFile}}},
	"helm":   {files: []VersionFile{{Path: "Chart.yaml", keys: keysIn(versionfile.YAML, topVersion)}}},
	"node":   {files: nodeFiles, otherFiles: []string{"samples/package.json", "changelog.json"}},
	"expo":   {files: nodeFiles, otherFiles: []string{"app.json"}},

	"bazel":            {otherFiles: []string{"MODULE.bazel"}},
	"dart":             {otherFiles: []string{"pubspec.yaml"}},
	"elixir":           {otherFiles: []string{"mix.exs"}},
	"php":              {sections: withChores, otherFiles: []string{"composer.json", "VERSION"}},
	"r":                {sections: withDepsAndDocs, otherFiles: []string{"DESCRIPTION"}},
	"ruby":             {otherFiles: []string{"lib/**/version.rb", "Gemfile.lock"}},
	"rust":             {otherFiles: []string{"**/Cargo.toml", "Cargo.lock"}},
	"salesforce":       {otherFiles: []string{"sfdx-project.json"}},
	"sfdx":             {otherFiles: []string{"sfdx-project.json"}},
	"ocaml":            {otherFiles: []string{"**/*.opam", "**/*.opam.locked", "esy.json", "dune-project"}},
	"terraform-module": {otherFiles: []string{"**/{README,readme}.md", "**/versions.tf", "**/versions.tf.tmpl", "**/metadata.yaml"}},
	"python": {
		sections:   withDepsAndDocs,
		otherFiles: []string{"pyproject.toml", "setup.py", "setup.cfg", "{,src/}*/__init__.py", "**/version.py"},
	},

	"dotnet-yoshi":         {sections: dotnetYoshiSections, hasMoreRules: true},
	"go-librarian":         {hasMoreRules: true},
	"go-yoshi":             {sections: withDocs, hasMoreRules: true},
	"java":                 {sections: withDepsAndDocs, hasMoreRules: true},
	"java-backport":        {sections: withDepsAndDocs, hasMoreRules: true},
	"java-bom":             {sections: withDepsAndDocs, hasMoreRules: true},
	"java-lts":             {sections: withDepsAndDocs, hasMoreRules: true},
	"java-yoshi":           {sections: withDepsAndDocs, hasMoreRules: true},
	"java-yoshi-mono-repo": {sections: withDepsAndDocs, hasMoreRules: true},
	"krm-blueprint":        {hasMoreRules: true},
	"maven":                {sections: withDepsAndDocs, otherFiles: []string{"**/pom.xml"}, hasMoreRules: true},
	"node-librarian":       {files: nodeFiles, hasMoreRules: true},
	"php-librarian":        {sections: withDocsAndMisc, hasMoreRules: true},
	"php-yoshi":            {sections: withDocsAndMisc, hasMoreRules: true},
	"python-librarian":     {sections: withDepsAndDocs, hasMoreRules: true},
	"ruby-librarian":       {sections: withDocs, hasMoreRules: true},
	"ruby-yoshi":           {sections: withDocs, hasMoreRules: true},
}

// defaultSections returns the changelog's groups, such as "Features" for "feat", that release-please uses for this
// release type where the configuration has no changelog-sections.
func (t releaseType) defaultSections() []Section {
	if t.sections == nil {
		return commonSections
	}
	return t.sections
}

// addOwnVersionFiles records the files in which the package's release type keeps the version, such as Chart.yaml for
// "helm". Those that relbot can update go into VersionFiles, and the rest into OtherVersionFiles, for a warning.
// versionFile is the setting version-file, and may be empty. If relbot knows how to find the version in that file
// (t.versionFilePattern), it takes the place of the type's usual files.
func (p *Package) addOwnVersionFiles(t releaseType, versionFile string) error {
	for _, glob := range t.otherFiles {
		p.OtherVersionFiles = append(p.OtherVersionFiles, path.Join(p.Folder, glob))
	}
	if versionFile == "" {
		p.addOptionalFiles(t.files)
		return nil
	}

	fromRoot, err := p.pathFromRoot(versionFile)
	if err != nil {
		return p.written["version-file"].Errorf("version-file: %v", err)
	}
	if t.versionFilePattern == "" {
		p.addOptionalFiles(t.files)
		p.OtherVersionFiles = append(p.OtherVersionFiles, fromRoot)
		return nil
	}
	origin := placeOf(p.written["version-file"])
	p.VersionFiles = append(p.VersionFiles, VersionFile{Path: fromRoot, ListedAt: origin, pattern: t.versionFilePattern})
	return nil
}

// addOptionalFiles adds a release type's usual version files, such as package.json, to those that a release updates.
// Their paths start at the package's folder. No setting names them, so there is no warning if one is missing.
func (p *Package) addOptionalFiles(files []VersionFile) {
	for _, file := range files {
		file.Path = path.Join(p.Folder, file.Path)
		p.VersionFiles = append(p.VersionFiles, file)
	}
}
