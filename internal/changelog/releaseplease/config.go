// Package releaseplease reads the configuration of release-please, another release tool, so that relbot can take over a
// repository that the tool has kept. It also tells which of the settings relbot does not follow.
package releaseplease

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// configFiles are the usual paths of the configuration. The first that exists is read.
var configFiles = []string{"release-please-config.json", ".release-please-config.json", ".github/release-please-config.json"}

// Config is a repository's configuration of release-please.
type Config struct {
	// File is the configuration's path from the repository's root.
	File string
	// Packages are in the order of the file. There is at least one.
	Packages []*Package
}

// Package is a folder that release-please releases under a version of its own. Each of its settings comes from its entry
// under "packages", or else from the top of the configuration, or else from release-please's defaults.
type Package struct {
	// Folder and ChangelogPath are paths from the repository's root. The folder "." is the root itself.
	Folder, ChangelogPath string
	// Sections are the changelog's groups, in order. Hidden ones are left out.
	Sections []Section
	// EarlyBumps says how far a break and a feature raise a version before 1.0.
	EarlyBumps versioning.EarlyBumps
	// ReleaseAs is the setting release-as, or the zero Request.
	ReleaseAs Request
	// Manifest is nil if the repository has none.
	Manifest *Manifest
	// VersionFiles are the release type's own files that relbot can update, and then those of extra-files.
	VersionFiles []VersionFile
	// OtherVersionFiles are globs, from the root, for those of the release type's files that relbot cannot update.
	OtherVersionFiles []string

	// written holds the settings as the configuration has them, by name.
	written map[string]document.Node
	// excludePaths is the setting exclude-paths. Its paths start at the repository's root.
	excludePaths []string
}

// Section is an item of changelog-sections: a type of Conventional Commit, and the title that it stands under.
type Section struct {
	Type   string `json:"type"`
	Title  string `json:"section"`
	Hidden bool   `json:"hidden"`
}

// options are the settings that are decoded as they stand. The others need their lines, and are read from
// Package.written.
type options struct {
	ReleaseType               string    `json:"release-type"`
	ChangelogPath             string    `json:"changelog-path"`
	Sections                  []Section `json:"changelog-sections"`
	ReleaseAs                 string    `json:"release-as"`
	BumpMinorPreMajor         bool      `json:"bump-minor-pre-major"`
	BumpPatchForMinorPreMajor bool      `json:"bump-patch-for-minor-pre-major"`
	VersionFile               string    `json:"version-file"`
	DateFormat                string    `json:"date-format"`
	ExcludePaths              []string  `json:"exclude-paths"`
}

// Read reads release-please's configuration and its manifest. It returns nil where the tool is not configured.
func Read(ctx context.Context, files tree.Files) (*Config, error) {
	file, root, err := readFirstObject(ctx, files, configFiles)
	if file == "" || err != nil {
		return nil, err
	}
	manifestFile, manifest, err := readFirstObject(ctx, files, manifestFiles(file))
	if err != nil {
		return nil, err
	}

	packages := root.Get("packages")
	if packages.Exists() && !packages.IsObject() {
		return nil, packages.Errorf("packages must be an object, with a member for each folder")
	}
	entries := packages.Open().Members
	// Without packages, the repository's root is the only one.
	if len(entries) == 0 {
		entries = []document.Node{{Name: "."}}
	}

	cfg := &Config{File: file}
	for _, entry := range entries {
		pkg, err := readPackage(root, entry)
		if err != nil {
			return nil, err
		}
		if manifestFile != "" {
			pkg.Manifest, err = readManifest(manifestFile, manifest, entry.Name)
			if err != nil {
				return nil, err
			}
		}
		cfg.Packages = append(cfg.Packages, pkg)
	}
	return cfg, nil
}

// PackageFor returns the package that a project of relbot's config stands for, which is the one at its first path. A nil
// project is the whole repository, and takes the root's package, or else the only one. The result is nil if there is no
// such package, or if c is nil.
func (c *Config) PackageFor(project *config.Project) *Package {
	switch {
	case project != nil:
		return c.Package(project.Paths[0])
	case c != nil && len(c.Packages) == 1:
		return c.Packages[0]
	}
	return c.Package(".")
}

// Package returns the package in a folder, which is given from the repository's root. It returns nil if the folder is no
// package, or if c is nil.
func (c *Config) Package(folder string) *Package {
	if c == nil {
		return nil
	}
	for _, pkg := range c.Packages {
		if pkg.Folder == path.Clean(folder) {
			return pkg
		}
	}
	return nil
}

// readFirstObject reads the first of some JSON files that exists, which has to hold an object. file is "" if none exists.
func readFirstObject(ctx context.Context, files tree.Files, paths []string) (file string, root document.Node, err error) {
	file, data, err := tree.ReadFirst(ctx, files, paths...)
	if data == nil {
		return "", root, err
	}
	root, err = parseObject(files.Label(file), data)
	return file, root, err
}

// parseObject parses a JSON file that has to hold an object. name is what messages call the file.
func parseObject(name string, data []byte) (document.Node, error) {
	// This step refuses YAML, which document.Parse would accept and release-please would not.
	var anyValue any
	if err := document.UnmarshalJSON(name, data, &anyValue); err != nil {
		return document.Node{}, err
	}

	file, err := source.NewFile(name, name, data)
	if err != nil {
		return document.Node{}, err
	}
	documents, err := document.Parse(file, document.RootOnly)
	if err != nil {
		return document.Node{}, err
	}
	if len(documents) == 0 || !documents[0].IsObject() {
		return document.Node{}, fmt.Errorf("%s must hold a JSON object", name)
	}
	return documents[0], nil
}

// readPackage reads one entry under "packages". root is the whole configuration, whose settings the entry overrides.
func readPackage(root, entry document.Node) (*Package, error) {
	pkg := &Package{Folder: path.Clean(entry.Name), written: map[string]document.Node{}}
	if !fs.ValidPath(pkg.Folder) {
		return nil, entry.Errorf("the package %q is not a folder inside the repository", entry.Name)
	}

	// The entry is decoded last and into the same value, so that its settings win.
	var given options
	for _, level := range []document.Node{root, entry} {
		if err := document.Decode(level.Value, &given); err != nil {
			return nil, err
		}
		for _, setting := range level.Open().Members {
			pkg.written[setting.Name] = setting
		}
	}
	releaseType := releaseTypes[cmp.Or(given.ReleaseType, defaultReleaseType)]

	sections := given.Sections
	if sections == nil {
		sections = releaseType.defaultSections()
	}
	pkg.Sections = lists.Reject(sections, func(section Section) bool { return section.Hidden || section.Title == "" })
	pkg.EarlyBumps = versioning.EarlyBumps{
		BreakIsMajor:   !given.BumpMinorPreMajor,
		FeatureIsPatch: given.BumpPatchForMinorPreMajor,
	}
	pkg.excludePaths = given.ExcludePaths

	if given.ReleaseAs != "" {
		setting := pkg.written["release-as"]
		if _, err := parseNumber(given.ReleaseAs); err != nil {
			return nil, setting.Errorf("release-as: %v", err)
		}
		pkg.ReleaseAs = Request{Number: given.ReleaseAs, Origin: "release-as in " + placeOf(setting)}
	}

	var err error
	pkg.ChangelogPath, err = pkg.pathFromRoot(cmp.Or(given.ChangelogPath, "CHANGELOG.md"))
	if err != nil {
		return nil, pkg.written["changelog-path"].Errorf("changelog-path: %v", err)
	}
	if err := pkg.addOwnVersionFiles(releaseType, given.VersionFile); err != nil {
		return nil, err
	}
	return pkg, pkg.addExtraFiles(cmp.Or(given.DateFormat, defaultDateFormat))
}

// pathFromRoot converts a path in one of the package's settings to a path from the repository's root. Such a path starts
// at the package's folder, unless it begins with a slash. One that leads out of the repository is refused.
func (p *Package) pathFromRoot(written string) (string, error) {
	fromRoot := config.RootPath(path.Join(p.Folder, written))
	if strings.HasPrefix(written, "/") {
		fromRoot = config.RootPath(strings.TrimLeft(written, "/"))
	}
	if fromRoot.Validate() != nil {
		return "", fmt.Errorf("%q is not a file inside the repository", written)
	}
	return string(fromRoot), nil
}

// placeOf says where a value is written, as in "release-please-config.json:4".
func placeOf(value document.Node) string {
	file, line := value.Position()
	return fmt.Sprintf("%s:%d", file, line)
}
