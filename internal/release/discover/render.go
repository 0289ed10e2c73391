package discover

import (
	"context"
	"path"
	"regexp"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// chartOf is the folder of the chart that a file is in, or "".
func chartOf(ctx context.Context, in *tree.Tree, file string) string {
	for folder := file; folder != "."; {
		if folder = path.Dir(folder); in.Has(ctx, path.Join(folder, "Chart.yaml")) {
			return folder
		}
	}
	return ""
}

// chart is the templates of one chart that declare CRDs.
type chart struct {
	files    []Source
	switches []string
}

// with adds a template to a chart, which may be nil.
func (c *chart) with(file Source, t *kube.Template) *chart {
	if c == nil {
		c = &chart{}
	}
	file.Members = t.CRDs
	c.files, c.switches = append(c.files, file), append(c.switches, t.Switches...)
	return c
}

var chartDependencies = regexp.MustCompile(`(?m)^dependencies:\s*\n\s*- `)

func (c *chart) source(ctx context.Context, in *tree.Tree, dir string) Source {
	whole, _ := joined(dir, c.files)
	whole.Command = kube.RenderCommand(dir, c.switches)
	if description, _ := in.ReadFile(ctx, path.Join(dir, "Chart.yaml")); chartDependencies.Match(description) && !in.Has(ctx, path.Join(dir, "charts")) {
		whole.Command = "helm dependency update " + text.ShellPath(dir) + " >&2 && " + whole.Command
	}
	return whole
}

type kustomization struct {
	Resources []string         `yaml:"resources"`
	Patches   []kustomizePatch `yaml:"patches"`
	JSON      []kustomizePatch `yaml:"patchesJson6902"`
	Merges    []string         `yaml:"patchesStrategicMerge"`
}

type kustomizePatch struct {
	Path  string `yaml:"path"`
	Patch string `yaml:"patch"`
}

var editsVersions = regexp.MustCompile(`/spec/versions|\bversions"?:`)

// patchedBy finds the kustomization, beside or above a source's files, that patches what their CRDs accept.
// One that only adds conversion webhooks or labels changes nothing that the files do not show. whole says that it lists them all.
func patchedBy(ctx context.Context, in *tree.Tree, s Source) (folder string, whole bool) {
	for folder = s.files[0]; folder != "."; {
		folder = path.Dir(folder)
		for _, name := range []string{"kustomization.yaml", "kustomization.yml"} {
			var k kustomization
			if raw, _ := in.ReadFile(ctx, path.Join(folder, name)); document.UnmarshalYAML(name, raw, &k) != nil {
				continue
			}
			unlisted := slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
				return slices.ContainsFunc(k.Resources, func(resource string) bool { return tree.Within(path.Join(folder, resource), file) })
			})
			if len(unlisted) == len(s.files) {
				continue
			}
			for _, merge := range k.Merges {
				k.Patches = append(k.Patches, kustomizePatch{Path: merge, Patch: merge})
			}
			for _, patch := range slices.Concat(k.Patches, k.JSON) {
				if raw, _ := in.ReadFile(ctx, path.Join(folder, patch.Path)); editsVersions.Match(raw) || editsVersions.MatchString(patch.Patch) {
					return folder, len(unlisted) == 0
				}
			}
		}
	}
	return "", false
}
