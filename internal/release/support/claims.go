package support

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/modfile"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

// Claims is what a repository itself says of Kubernetes' releases, at one of its tags.
type Claims struct {
	// Declared is the config's kubernetes.versions, or else a chart's kubeVersion.
	Declared Claim
	// Tested has the kind images and the envtest versions that its workflows and scripts name.
	Tested []Claim
	// BuiltWith is the release of its client-go.
	BuiltWith Claim
}

// Claim is one line of a file that names some Kubernetes releases. The zero Claim is for a repository that says nothing.
type Claim struct {
	Releases kuberelease.Releases
	finding.Position
	// Written is the version or the range as the line has it.
	Written string
}

// String words the Kubernetes releases that the claim names, for the table. A chart's kubeVersion may have no lower
// bound, and its set then starts at 1.1, the first that a set can hold. So "< 1.30" becomes "up to 1.29", and a range
// with neither bound becomes "any".
func (c Claim) String() string {
	switch {
	case c.Releases == kuberelease.From(1):
		return "any"
	case !c.Releases.IsEmpty() && c.Releases == kuberelease.Between(1, c.Releases.Last()):
		return "up to " + c.Releases.Last().String()
	}
	return c.Releases.String()
}

// TestedReleases returns all the Kubernetes releases that the repository's workflows and scripts test with.
func (c Claims) TestedReleases() kuberelease.Releases {
	var all kuberelease.Releases
	for _, claim := range c.Tested {
		all = all.Or(claim.Releases)
	}
	return all
}

// claimReader finds the claims in a repository's trees. It reads each version of a file once.
type claimReader struct {
	config config.Config
	finder *discover.Finder
	// byEntry holds what each file says, for the files that have a blob ID.
	byEntry map[git.Entry]fileClaims
	// readerByPath holds the result of readerFor, since every release has much the same paths.
	readerByPath map[string]fileReader
}

// fileClaims is what one file says. Only the part that its sort of file can say is filled in.
type fileClaims struct {
	// kubeVersion is a chart's.
	kubeVersion Claim
	// clientGo and api are the versions of k8s.io/client-go and k8s.io/api in a go.mod.
	clientGo, api Claim
	tested        []Claim
	// testsWithAPI is the line of a Makefile that takes envtest's version from k8s.io/api, as kubebuilder writes it.
	testsWithAPI finding.Position
}

// fileReader finds the claims in one sort of file. A file that cannot be parsed says nothing.
type fileReader func(file source.File) fileClaims

// newClaimReader returns a reader that finds which Kubernetes versions a repository declares, tests with and builds
// with. It looks at the files of the config's chosen project. finder tells the repository's own files from examples and
// vendored code.
func newClaimReader(cfg config.Config, finder *discover.Finder) *claimReader {
	return &claimReader{
		config:       cfg,
		finder:       finder,
		byEntry:      map[git.Entry]fileClaims{},
		readerByPath: map[string]fileReader{},
	}
}

// read returns the Kubernetes versions that a tree's files declare, test with and build with. settings is the section
// "kubernetes" of its config, whose versions win over a chart's kubeVersion. Of several charts or Go modules, the one
// nearest the root that names a version counts.
func (r *claimReader) read(ctx context.Context, in *tree.Tree, settings config.Kubernetes) (Claims, error) {
	files, err := r.readFiles(ctx, in)
	if err != nil {
		return Claims{}, err
	}

	var claims Claims
	var api Claim
	var testsWithAPI finding.Position
	if versions := settings.Versions; !versions.IsEmpty() {
		position := finding.Position{File: r.config.Name(), Line: versions.Line}
		claims.Declared = Claim{Releases: versions.Releases, Position: position, Written: versions.String()}
	}
	for _, file := range files {
		claims.Declared = cmp.Or(claims.Declared, file.kubeVersion)
		claims.BuiltWith = cmp.Or(claims.BuiltWith, file.clientGo)
		claims.Tested = append(claims.Tested, file.tested...)
		api = cmp.Or(api, file.api)
		testsWithAPI = cmp.Or(testsWithAPI, file.testsWithAPI)
	}

	// kubebuilder's Makefile takes envtest's version from that of k8s.io/api in go.mod, so that version is tested too.
	if testsWithAPI.File != "" && !api.Releases.IsEmpty() {
		api.Position = testsWithAPI
		claims.Tested = append(claims.Tested, api)
	}
	return claims, nil
}

// readFiles returns the Kubernetes versions that each of a tree's charts, go.mod files and test setups names, with the
// files nearest the root first. A file that an earlier tree had with the same content is not read again.
func (r *claimReader) readFiles(ctx context.Context, in *tree.Tree) ([]fileClaims, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	entries = lists.Filter(entries, func(entry git.Entry) bool {
		return !entry.Submodule && r.rememberedReaderFor(entry.Path) != nil
	})
	slices.SortStableFunc(entries, func(a, b git.Entry) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })

	unread := lists.Reject(entries, func(entry git.Entry) bool {
		_, isKnown := r.byEntry[entry]
		return isKnown && entry.Blob != "" // Without a blob ID, nothing shows that the content is still the same.
	})
	contents, err := in.Read(ctx, unread)
	if err != nil {
		return nil, err
	}
	for i, entry := range unread {
		file, _ := source.NewFile(entry.Path, entry.Path, contents[i]) // A file that is no text has no data, and says nothing.
		r.byEntry[entry] = r.rememberedReaderFor(entry.Path)(file)
	}
	return lists.Map(entries, func(entry git.Entry) fileClaims { return r.byEntry[entry] }), nil
}

// rememberedReaderFor returns the function that finds the Kubernetes versions in the file at a path, or nil if that
// file does not count. It caches the answers of readerFor, since every release has much the same paths.
func (r *claimReader) rememberedReaderFor(file string) fileReader {
	reader, isKnown := r.readerByPath[file]
	if !isKnown {
		reader = r.readerFor(file)
		r.readerByPath[file] = reader
	}
	return reader
}

// chartFile matches the name of a Chart.yaml, or of a file that one is made from, such as Chart.template.yaml.
var chartFile = lazyregexp.New(`^Chart(?:\.\w+)?\.yaml$`)

// readerFor returns the function that finds the Kubernetes versions in a Chart.yaml, a go.mod or a file that sets up
// tests. It returns nil for any other file, and for one that does not speak for the chosen project. A go.mod or a test
// setup at the root serves every project, and so does a test setup in a hidden folder such as .github.
func (r *claimReader) readerFor(file string) fileReader {
	isOfProject := r.config.Owns(file)
	name := path.Base(file)
	isAtRoot := file == name
	switch {
	case chartFile.MatchString(name) && isOfProject && r.finder.IsOwn(file):
		return readChart
	case name == "go.mod" && (isOfProject || isAtRoot) && r.finder.IsOwn(file):
		return readGoModule
	case mayRunTests(file) && (isOfProject || tree.IsHidden(file) || isAtRoot) && !r.finder.IsVendored(file):
		return readTestSetup
	}
	return nil
}

// readChart returns the Kubernetes releases that the kubeVersion of a Chart.yaml allows. A minor release counts if the
// constraint allows its first patch or a very late one, so ">= 1.25.3" includes 1.25. A chart that cannot be parsed, or
// has no valid kubeVersion, gives nothing.
func readChart(file source.File) fileClaims {
	var chart struct {
		KubeVersion yaml.Node `yaml:"kubeVersion"`
	}
	if err := yaml.Unmarshal(file.Data, &chart); err != nil {
		return fileClaims{}
	}
	constraint, err := semver.NewConstraint(chart.KubeVersion.Value)
	if err != nil || chart.KubeVersion.Value == "" {
		return fileClaims{}
	}

	const latePatch = 99
	var releases kuberelease.Releases
	for _, release := range kuberelease.From(1).List() {
		minor := uint64(release)
		first := semver.New(1, minor, 0, "", "")
		late := semver.New(1, minor, latePatch, "", "")
		if constraint.Check(first) || constraint.Check(late) {
			releases = releases.Or(kuberelease.Only(release))
		}
	}
	position := finding.Position{File: file.Path, Line: chart.KubeVersion.Line}
	return fileClaims{kubeVersion: Claim{Releases: releases, Position: position, Written: chart.KubeVersion.Value}}
}

// readGoModule returns the Kubernetes releases of two libraries in a go.mod. client-go's is the one that the project is
// built with, and k8s.io/api's is the one that kubebuilder's Makefile tests with. A go.mod that cannot be parsed gives
// nothing.
func readGoModule(file source.File) fileClaims {
	module, err := modfile.Parse(file.Path, file.Data, nil)
	if err != nil {
		return fileClaims{}
	}
	return fileClaims{clientGo: libraryOf(module, "k8s.io/client-go"), api: libraryOf(module, "k8s.io/api")}
}

// libraryOf returns the Kubernetes release of a library that a go.mod requires, with the line that sets it: client-go
// v0.31.2 is that of 1.31. A replace directive wins over the requirement. It returns the zero Claim if the module lacks
// the library, or has it at a version that names no release.
func libraryOf(module *modfile.File, library string) Claim {
	at := slices.IndexFunc(module.Require, func(required *modfile.Require) bool { return required.Mod.Path == library })
	if at < 0 {
		return Claim{}
	}
	version, line := module.Require[at].Mod.Version, module.Require[at].Syntax.Start.Line
	for _, replace := range module.Replace {
		if replace.Old.Path == library && (replace.Old.Version == "" || replace.Old.Version == version) {
			version, line = replace.New.Version, replace.Syntax.Start.Line
		}
	}

	release, err := kuberelease.OfLibrary(version)
	if err != nil {
		return Claim{}
	}
	position := finding.Position{File: module.Syntax.Name, Line: line}
	return Claim{Releases: kuberelease.Only(release), Position: position, Written: version}
}
