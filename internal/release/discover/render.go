package discover

import (
	"context"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema/chart"
)

// chartOf returns the folder of the Helm chart that a file is in, which is the nearest above it with a Chart.yaml.
// It returns "" for a file that is in no chart.
func chartOf(ctx context.Context, in *tree.Tree, file string) string {
	for folder := file; folder != "."; {
		folder = path.Dir(folder)
		if in.Has(ctx, path.Join(folder, "Chart.yaml")) {
			return folder
		}
	}
	return ""
}

// Chart is the templates of one Helm chart that declare CRDs.
type Chart struct {
	// Flags are those that helm seems to need to render the CRDs, such as "--set crds.enabled=true".
	Flags []string

	folder    string
	templates []Source
	needs     []chart.Need
	// lacksDependencies says that the chart depends on others, which are not checked in.
	lacksDependencies bool
}

// addTemplate adds one of a Helm chart's templates that declares CRDs. It records their names, and what they need of the
// chart's values to be rendered.
func (c *Chart) addTemplate(file Source, held content) {
	file.Members = held.template.CRDs
	c.templates = append(c.templates, file)
	c.needs = append(c.needs, held.needs...)
}

// chartDependencies matches a "dependencies:" list in a Chart.yaml that has at least one item.
var chartDependencies = lazyregexp.New(`(?m)^dependencies:\s*\n\s*- `)

// completeAsSource finishes reading a Helm chart, and returns all of its CRD templates as one candidate schema, with
// the helm command that prints them. It records two things on the chart: which flags turn the CRDs on, and whether
// charts/ lacks the dependencies, which the command then fetches first. A file that cannot be read counts as empty.
func (c *Chart) completeAsSource(ctx context.Context, in *tree.Tree) Source {
	chartFile, _ := in.ReadFile(ctx, path.Join(c.folder, "Chart.yaml"))
	c.lacksDependencies = chartDependencies.Match(chartFile) && !in.Has(ctx, path.Join(c.folder, "charts"))
	valuesFile, _ := in.ReadFile(ctx, path.Join(c.folder, "values.yaml"))
	c.Flags = chart.Flags(c.needs, valuesFile)

	whole, _ := mergeCRDFiles(c.folder, c.templates) // The second result, whether a CRD is declared twice, is not needed.
	whole.Command = c.CommandWith(c.Flags)
	whole.chart = c
	return whole
}

// CommandWith returns the shell command that renders the chart with some flags, after fetching the dependencies it lacks.
func (c *Chart) CommandWith(flags []string) string {
	render := chart.Command(c.folder, flags)
	if c.lacksDependencies {
		return "helm dependency update " + text.ShellPath(c.folder) + " >&2 && " + render
	}
	return render
}

// kustomization is the part of a kustomization.yaml that says which files it takes in, and how it patches them.
type kustomization struct {
	Resources   []string         `yaml:"resources"`
	Patches     []kustomizePatch `yaml:"patches"`
	JSONPatches []kustomizePatch `yaml:"patchesJson6902"`
	// MergePatches are each either a path or the text of a patch.
	MergePatches []string `yaml:"patchesStrategicMerge"`
}

// kustomizePatch is a patch in a file at Path, or one that is written in place.
type kustomizePatch struct {
	Path  string `yaml:"path"`
	Patch string `yaml:"patch"`
}

// patchingKustomization is a kustomization that changes what some CRDs accept.
type patchingKustomization struct {
	folder string
	// listsAllFiles says that its resources take in every file of those CRDs.
	listsAllFiles bool
}

// findPatchingKustomization returns the nearest kustomization, in the folder of some CRD files or above it, that includes
// any of them and patches their versions. If there is one, the files alone do not show the schema that is shipped. One
// that only adds conversion webhooks or labels does not count, since it leaves the schema as it is.
func findPatchingKustomization(ctx context.Context, in *tree.Tree, files []string) (patchingKustomization, bool) {
	for folder := files[0]; folder != "."; {
		folder = path.Dir(folder)
		for _, name := range []string{"kustomization.yaml", "kustomization.yml"} {
			raw, _ := in.ReadFile(ctx, path.Join(folder, name)) // A missing file reads as one that lists nothing.
			var k kustomization
			if err := document.UnmarshalYAML(name, raw, &k); err != nil {
				continue
			}

			listed := lists.Count(files, func(file string) bool { return k.takesIn(folder, file) })
			if listed > 0 && k.patchesVersions(ctx, in, folder) {
				return patchingKustomization{folder: folder, listsAllFiles: listed == len(files)}, true
			}
		}
	}
	return patchingKustomization{}, false
}

// takesIn reports whether the kustomization in a folder lists a file, or a folder above the file, among its resources.
func (k kustomization) takesIn(folder, file string) bool {
	return slices.ContainsFunc(k.Resources, func(resource string) bool {
		return tree.Within(path.Join(folder, resource), file)
	})
}

// editsVersions matches a patch that reaches a CRD's versions: by the JSON pointer "/spec/versions", or by that key.
var editsVersions = lazyregexp.New(`/spec/versions|\bversions"?:`)

// patchesVersions reports whether any patch of the kustomization in a folder edits the versions of a CRD,
// which is where its schemas are. A patch may be in a file of its own, or be written in place.
func (k kustomization) patchesVersions(ctx context.Context, in *tree.Tree, folder string) bool {
	mergePatches := lists.Map(k.MergePatches, func(pathOrText string) kustomizePatch {
		return kustomizePatch{Path: pathOrText, Patch: pathOrText}
	})
	for _, patch := range slices.Concat(k.Patches, mergePatches, k.JSONPatches) {
		inFile, _ := in.ReadFile(ctx, path.Join(folder, patch.Path))
		if editsVersions.Match(inFile) || editsVersions.MatchString(patch.Patch) {
			return true
		}
	}
	return false
}
