package compare

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
	"github.com/schemarelease/schemarelease/internal/source"
	"github.com/schemarelease/schemarelease/internal/tree"
)

// charts lists the folders of the Helm charts in a source.
type charts []string

func chartsIn(set source.Set) (found charts) {
	for _, file := range set.Files {
		if path.Base(file.Path) == "Chart.yaml" {
			found = append(found, path.Dir(file.Path))
		}
	}
	return found
}

// isScaffolding reports whether a file is one of a chart's that holds no CRD. Most of those are not YAML until they are rendered.
func (c charts) isScaffolding(file source.File) bool {
	within := func(folder string) bool {
		return slices.ContainsFunc(c, func(chart string) bool { return tree.Within(path.Join(chart, folder), file.Path) })
	}
	return within(".") && !within("crds") && !kube.DeclaresCRD(file.Data)
}

// explain adds, to an error in a templated CRD, the command that renders it.
func (c charts) explain(err error, file source.File) error {
	if err == nil {
		return nil
	}
	template := kube.TemplateOf(file.Data)
	if template == nil {
		return err
	}
	chart, _, found := strings.Cut("./"+file.Path, "/templates/")
	if at := slices.IndexFunc(c, func(chart string) bool { return tree.Within(chart, file.Path) }); at >= 0 {
		chart = c[at]
	} else if chart = path.Clean(strings.TrimPrefix(chart, "./")); !found {
		chart = "CHART"
	}
	return fmt.Errorf("%w\nThe file is a template. Compare what this prints, or make it the schema's command in the config:\n  %s --include-crds",
		err, kube.RenderCommand(chart, template.Switches))
}

// explainLater does the same for the faults that only show when a CRD is looked into.
func (c charts) explainLater(loaded *schema.Schema, set source.Set) {
	files := make(map[string]source.File, len(set.Files))
	for _, file := range set.Files {
		files[file.Path] = file
	}
	for _, entry := range loaded.Entries {
		decode := entry.Decode
		entry.Decode = func(entry *schema.Entry) (*schema.Subject, error) {
			subject, err := decode(entry)
			if err != nil {
				name, _ := entry.Value.Position()
				err = c.explain(err, files[name])
			}
			return subject, err
		}
	}
}
