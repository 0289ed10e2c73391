package discover

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/tree"
)

// template is what can be told of a chart's file without rendering it.
type template struct {
	crds []string
	// switches are the values that have to be true for the CRDs to be rendered.
	switches []string
}

var (
	crdName   = regexp.MustCompile(`\bname: *["']?([a-z0-9-]+(?:\.[a-z0-9-]+){2,})`)
	condition = regexp.MustCompile(`\{\{-? *if ([^}]*)\}\}`)
	valueName = regexp.MustCompile(`(not \(?)?\$?\.Values\.([\w.]+)`)
)

func templateOf(data []byte) *template {
	t := &template{}
	for _, match := range crdName.FindAllSubmatch(data, -1) {
		t.crds = append(t.crds, string(match[1]))
	}
	for _, match := range condition.FindAllSubmatch(data[:crdKind.FindIndex(data)[0]], -1) {
		values := valueName.FindAllStringSubmatch(string(match[1]), -1)
		if strings.HasPrefix(string(match[1]), "or ") {
			values = values[:min(len(values), 1)]
		}
		for _, value := range values {
			if value[1] == "" {
				t.switches = append(t.switches, value[2])
			}
		}
	}
	return t
}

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
func (c *chart) with(file Source, t *template) *chart {
	if c == nil {
		c = &chart{}
	}
	file.Members = t.crds
	c.files, c.switches = append(c.files, file), append(c.switches, t.switches...)
	return c
}

var chartDependencies = regexp.MustCompile(`(?m)^dependencies:\s*\n\s*- `)

func (c *chart) source(ctx context.Context, in *tree.Tree, dir string) Source {
	whole, _ := joined(dir, c.files)
	whole.Command = "helm template release " + shellPath(dir)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(c.switches))) {
		whole.Command += " --set " + name + "=true"
	}
	if description, _ := in.ReadFile(ctx, path.Join(dir, "Chart.yaml")); chartDependencies.Match(description) && !in.Has(ctx, path.Join(dir, "charts")) {
		whole.Command = "helm dependency update " + shellPath(dir) + " >&2 && " + whole.Command
	}
	return whole
}

var plainPath = regexp.MustCompile(`^[\w.][\w./-]*$`)

// shellPath is a path as one word of a command, which no program takes for an option.
func shellPath(file string) string {
	if plainPath.MatchString(file) {
		return file
	}
	return "'./" + strings.ReplaceAll(file, "'", `'\''`) + "'"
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
			if raw, _ := in.ReadFile(ctx, path.Join(folder, name)); yaml.Unmarshal(raw, &k) != nil {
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
