package compare

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// charts knows the Helm charts in a source.
type charts struct {
	files   []source.File
	folders []string
}

func chartsIn(set source.Set) charts {
	found := charts{files: set.Files}
	for _, file := range set.Files {
		if path.Base(file.Path) == "Chart.yaml" {
			found.folders = append(found.folders, path.Dir(file.Path))
		}
	}
	return found
}

// isScaffolding reports whether a file is one of a chart's that holds no CRD. Most of those are not YAML until they are rendered.
func (c charts) isScaffolding(file source.File) bool {
	within := func(folder string) bool {
		return slices.ContainsFunc(c.folders, func(chart string) bool { return tree.Within(path.Join(chart, folder), file.Path) })
	}
	return within(".") && !within("crds") && !kube.DeclaresCRD(file.Data)
}

// explain adds, to an error in a template, the command that renders its chart. Errors begin with their file's name.
func (c charts) explain(err error) error {
	at := slices.IndexFunc(c.files, func(file source.File) bool { return strings.HasPrefix(err.Error(), file.Name+":") })
	if at < 0 || !bytes.Contains(c.files[at].Data, []byte("{{")) {
		return err
	}
	file := c.files[at]
	chart, _, found := strings.Cut("./"+file.Path, "/templates/")
	switch own := slices.IndexFunc(c.folders, func(chart string) bool { return tree.Within(chart, file.Path) }); {
	case found:
		chart = path.Clean(strings.TrimPrefix(chart, "./"))
	case !kube.DeclaresCRD(file.Data):
		return err
	case own >= 0:
		chart = c.folders[own]
	default:
		chart = "CHART"
	}
	var switches []string
	for _, other := range c.files {
		if template := kube.TemplateOf(other.Data); template != nil && (other.Path == file.Path || tree.Within(chart, other.Path)) {
			switches = append(switches, template.Switches...)
		}
	}
	return fmt.Errorf("%w\nThe file is a template. Compare what this prints, or make it the schema's command in the config:\n  %s --include-crds",
		err, kube.RenderCommand(chart, switches))
}

// explainLater does the same for the faults that only show when a CRD is looked into.
func (c charts) explainLater(loaded *schema.Schema) {
	for _, entry := range loaded.Entries {
		decode := entry.Decode
		entry.Decode = func(entry *schema.Entry) (*schema.Subject, error) {
			subject, err := decode(entry)
			if err != nil {
				return nil, c.explain(err)
			}
			return subject, nil
		}
	}
}
