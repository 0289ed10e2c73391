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

// String words the claim's releases. A chart's "< 1.30" has no start, and so gets none here.
func (c Claim) String() string {
	switch {
	case c.Releases == kuberelease.From(1):
		return "any"
	case !c.Releases.IsEmpty() && c.Releases == kuberelease.Between(1, c.Releases.Last()):
		return "up to " + c.Releases.Last().String()
	}
	return c.Releases.String()
}

// TestedReleases returns all the releases that the repository tests with.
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

// newClaimReader returns a reader for the files of the config's chosen project.
func newClaimReader(cfg config.Config, finder *discover.Finder) *claimReader {
	return &claimReader{
		config:       cfg,
		finder:       finder,
		byEntry:      map[git.Entry]fileClaims{},
		readerByPath: map[string]fileReader{},
	}
}

// read returns what a tree says. settings is the section "kubernetes" of its config. Of several charts or Go modules,
// the one nearest the root that says anything counts.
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

	if testsWithAPI.File != "" && !api.Releases.IsEmpty() {
		api.Position = testsWithAPI
		claims.Tested = append(claims.Tested, api)
	}
	return claims, nil
}

// readFiles returns what each file of a tree that could hold a claim says, with those nearest the root first.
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
		return isKnown && entry.Blob != ""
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

// rememberedReaderFor is readerFor, worked out once for each path.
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

// readerFor returns the function that finds the claims in a file, or nil if a file at that path has none that count.
// Workflows serve the whole repository, and any other file only the project that has it.
func (r *claimReader) readerFor(file string) fileReader {
	isOfProject := r.config.Owns(file)
	name := path.Base(file)
	switch {
	case chartFile.MatchString(name) && isOfProject && r.finder.IsOwn(file):
		return readChart
	case name == "go.mod" && (isOfProject || file == name) && r.finder.IsOwn(file):
		return readGoModule
	case mayRunTests(file) && (isOfProject || tree.IsHidden(file) || file == name) && !r.finder.IsVendored(file):
		return readTestSetup
	}
	return nil
}

// readChart reads the kubeVersion of a Chart.yaml. A release counts if Helm would take its first patch or a late one.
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
		if constraint.Check(semver.New(1, minor, 0, "", "")) || constraint.Check(semver.New(1, minor, latePatch, "", "")) {
			releases = releases.Or(kuberelease.Only(release))
		}
	}
	position := finding.Position{File: file.Path, Line: chart.KubeVersion.Line}
	return fileClaims{kubeVersion: Claim{Releases: releases, Position: position, Written: chart.KubeVersion.Value}}
}

// readGoModule reads the versions of Kubernetes' libraries in a go.mod.
func readGoModule(file source.File) fileClaims {
	module, err := modfile.Parse(file.Path, file.Data, nil)
	if err != nil {
		return fileClaims{}
	}
	return fileClaims{clientGo: libraryOf(module, "k8s.io/client-go"), api: libraryOf(module, "k8s.io/api")}
}

// libraryOf returns the Kubernetes release of a library that a module builds with: v0.31.2 is that of 1.31. It says
// nothing if the module lacks the library, or has it at a version that names no release.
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
