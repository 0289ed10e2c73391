package discover

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Proposal is a schema for a first config.
type Proposal struct {
	config.Proposal
	// Chart is nil unless the entry's command renders a chart.
	Chart *Chart
	// PlainPaths are the files and folders that have the CRDs of the entry's command in a form that can be read as it is.
	PlainPaths []string
}

// Propose returns the schemas that "schemadiff init" writes into a repository's first config, and the paths that it found
// and rejected. Schemas at conventional paths such as config/crd/bases come first, and then the best of those that a
// search of all files finds, and last the Pulumi components without a schema file.
// A proposal may include a command that generates the schema, but no command is run here.
func (f *Finder) Propose(ctx context.Context, in *tree.Tree) ([]Proposal, []PassedOver, error) {
	provider, err := terraformProvider(ctx, in)
	if err != nil {
		return nil, nil, err
	}
	usual, err := WithUsual(ctx, in, ".", provider)
	if err != nil {
		return nil, nil, err
	}
	candidates, err := f.candidates(ctx, in, func(string) bool { return true }, tierUntracked)
	if err != nil {
		return nil, nil, err
	}

	var proposals []Proposal
	var usualSources []Source
	for _, entry := range usual {
		var held Source
		held, candidates = takeHeldBy(entry, candidates)
		usualSources = append(usualSources, held)
		proposals = append(proposals, proposeUsual(ctx, in, entry, held)...)
	}

	chosen, passed := f.choose(ctx, in, candidates, usualSources)
	for i, entry := range Name(chosen, usual) {
		proposal := proposeEntry(ctx, in, entry, chosen[i])
		if proposal.Chart != nil {
			proposal.PlainPaths = f.plainCopiesOf(ctx, in, chosen[i], candidates)
		}
		proposals = append(proposals, proposal)
	}

	var pulumiFiles []string
	for i, proposal := range proposals {
		if pkg, isPulumi := pulumiPackageAt(ctx, in, proposal.Path); isPulumi {
			proposals[i].Bridged = pkg.Bridged
			pulumiFiles = append(pulumiFiles, proposal.Path)
		}
	}
	components, err := f.proposeComponents(ctx, in, pulumiFiles, proposals)
	return append(proposals, components...), passed, err
}

// plainCopiesOf returns the paths of the candidates that are plain files or folders, and hold some of the same CRDs as
// a Helm chart. Of several copies of those CRDs, it takes the one that is likeliest to be the original, going by its
// location and its edits. "schemadiff init" reads these in the chart's place when it reviews past releases, since it
// runs no command there.
func (f *Finder) plainCopiesOf(ctx context.Context, in *tree.Tree, chart Source, candidates []Source) []string {
	copies := lists.Filter(candidates, func(s Source) bool {
		isPlain := s.chart == nil
		return isPlain && slices.ContainsFunc(chart.Members, s.Has)
	})
	// The chart does not count as chosen, since its copies would then be rejected.
	var alreadyChosen []Source
	best, _ := f.choose(ctx, in, copies, alreadyChosen) // The copies that it passes over are not needed.
	return lists.Map(best, func(s Source) string { return s.Path })
}

// takeHeldBy splits the schemas that a search found into those at or below the path of a config entry, which it merges
// into one source, and the others. That keeps the entry's own files from being proposed a second time.
func takeHeldBy(entry config.Schema, candidates []Source) (held Source, others []Source) {
	held = Source{Path: entry.Path}
	for _, candidate := range candidates {
		if !entry.Holds(candidate.Path) {
			others = append(others, candidate)
			continue
		}
		held.Format = candidate.Format
		held.Members = append(held.Members, candidate.Members...)
		held.files = append(held.files, candidate.files...)
	}
	return held, others
}

// proposeUsual returns the config entries to propose for a schema at a conventional path, such as config/crd/bases. held
// describes the files there. Normally that is one entry. If kustomize has to build the schema, it is two: one with the
// command, and one that ignores the raw files, which would otherwise be compared too.
func proposeUsual(ctx context.Context, in *tree.Tree, entry config.Schema, held Source) []Proposal {
	proposal := proposeEntry(ctx, in, entry, held)
	isRendered := proposal.Path == ""
	if !isRendered {
		return []Proposal{proposal}
	}

	// Schemas are paired by name. With the usual one, the built CRDs would be compared with
	// the raw files of an older release that had no config.
	proposal.Name += "-rendered"
	ignored := config.Proposal{
		Schema: config.Schema{Path: entry.Path, Ignore: true},
		Remark: "These are compared as the next entry renders them.",
	}
	return []Proposal{{Proposal: ignored}, proposal}
}

// proposeEntry returns a config's entry for a source. If a kustomization patches the source's CRDs, the files do not
// show what is shipped, so the entry gets a command that builds the kustomization. Where that cannot be done,
// the entry keeps its path, and gets a remark that says why.
func proposeEntry(ctx context.Context, in *tree.Tree, entry config.Schema, s Source) Proposal {
	proposal := Proposal{Proposal: config.Proposal{Schema: entry}, Chart: s.chart}
	if s.Format != schema.CRD || len(s.files) == 0 || entry.Command != "" {
		return proposal
	}
	patching, found := findPatchingKustomization(ctx, in, s.files)
	if !found {
		return proposal
	}

	const notCompared = "A kustomization patches these CRDs, and its patches are not compared. "
	folder := text.ShellPath(patching.folder)
	if !patching.listsAllFiles {
		proposal.Remark = notCompared + "It leaves some of them out, or the command would be: kustomize build " + folder
		return proposal
	}
	build := installedKustomizeCommand()
	if build == "" {
		proposal.Remark = notCompared + "With kustomize installed, init writes: kustomize build " + folder
		return proposal
	}
	proposal.Schema = config.Schema{Name: entry.Name, Command: build + " " + folder}
	proposal.PlainPaths = []string{entry.Path}
	return proposal
}

// installedKustomizeCommand returns the command that builds a kustomization on this machine,
// or "" if neither kustomize nor kubectl is installed.
func installedKustomizeCommand() string {
	if _, err := exec.LookPath("kustomize"); err == nil {
		return "kustomize build"
	}
	if _, err := exec.LookPath("kubectl"); err == nil {
		return "kubectl kustomize"
	}
	return ""
}

// pulumiPackageAt returns the Pulumi package in a file, and reports whether it holds one. A file that cannot be read
// holds none, and the first comparison reports its fault.
func pulumiPackageAt(ctx context.Context, in *tree.Tree, file string) (pkg schema.Package, isPulumi bool) {
	if !tree.IsDocument(file) {
		return schema.Package{}, false
	}
	raw, _ := in.ReadFile(ctx, file)
	decoded, _ := source.NewFile(file, file, raw)
	loaded, err := compare.Load(source.Set{Files: []source.File{decoded}})
	if err != nil {
		return schema.Package{}, false
	}
	return loaded.Package, loaded.Format == schema.Pulumi
}

// Name returns a config entry for each source that a search found, with a name that no other source and no entry in taken
// has. A Pulumi schema is named after its package. CRDs are named after their path, or just "crds" if they are the only
// schema. If the name is in use, the whole path becomes the name.
func Name(sources []Source, taken config.Schemas) config.Schemas {
	all := slices.Clone(taken)
	for _, s := range sources {
		var name string
		switch {
		case s.Format == schema.Pulumi:
			name = s.Members[0]
		case len(sources)+len(taken) == 1:
			name = "crds"
		default:
			name = nameFromPath(s.Path)
		}
		if slices.ContainsFunc(all, func(other config.Schema) bool { return other.Name == name }) {
			name = s.Path
		}

		if s.Command != "" {
			all = append(all, config.Schema{Name: name, Command: s.Command})
		} else {
			all = append(all, config.Schema{Name: name, Path: s.Path})
		}
	}
	return all[len(taken):]
}

// genericFolder matches the name of a folder that any project may have, and that so tells no schema from another.
var genericFolder = lazyregexp.New(
	`^(?:config|crds?|bases|charts?|helm|deploy|manifests?|templates|install|pkg|apis?|cmd|\.)$`)

// nameFromPath makes a short name for the CRDs at a path, by dropping the extension and generic folders such as config
// and crd: "operator-gateway" for operator/config/crd/gateway.yaml. If nothing is left, the name is "crds".
func nameFromPath(sourcePath string) string {
	parts := strings.Split(sourcePath, "/")
	if tree.IsDocument(sourcePath) {
		last := len(parts) - 1
		parts[last], _, _ = strings.Cut(parts[last], ".")
	}

	name := strings.Join(lists.Reject(parts, genericFolder.MatchString), "-")
	if name == "" {
		return "crds"
	}
	return name
}
