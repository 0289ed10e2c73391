package compare

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/chart"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// charts knows the Helm charts in a source.
type charts struct {
	// files are all of the source's, and folders are those that have a Chart.yaml.
	files   []source.File
	folders []string
}

// chartsIn finds the Helm charts in a source, by their Chart.yaml files. Charts need special handling, because their
// templates are not valid YAML until they are rendered.
func chartsIn(set source.Set) charts {
	found := charts{files: set.Files}
	for _, file := range set.Files {
		if path.Base(file.Path) == "Chart.yaml" {
			found.folders = append(found.folders, path.Dir(file.Path))
		}
	}
	return found
}

// isScaffolding reports whether a file belongs to a Helm chart, and neither is in its crds folder nor declares a CRD.
// Such files are not parsed, since most of them are not YAML until they are rendered.
func (c charts) isScaffolding(file source.File) bool {
	isUnder := func(subfolder string) bool {
		return slices.ContainsFunc(c.folders, func(chart string) bool {
			return tree.Within(path.Join(chart, subfolder), file.Path)
		})
	}
	return isUnder(".") && !isUnder("crds") && !kube.DeclaresCRD(file.Data)
}

// withRenderHint adds advice to an error in a file that is a Helm template: the command that renders its chart,
// whose output can be compared. It returns any other error as it is.
func (c charts) withRenderHint(err error) error {
	file, found := c.fileOfError(err)
	if !found || !bytes.Contains(file.Data, []byte("{{")) {
		return err
	}
	folder, isTemplate := c.chartOfTemplate(file)
	if !isTemplate {
		return err
	}

	var needs []chart.Need
	var valuesFile []byte
	for _, other := range c.files {
		isInChart := other.Path == file.Path || tree.Within(folder, other.Path)
		if isInChart && kube.DeclaresCRD(other.Data) {
			needs = append(needs, chart.NeedsOf(other.Data)...)
		}
		if path.Clean(other.Path) == path.Join(folder, "values.yaml") {
			valuesFile = other.Data
		}
	}

	const hint = "The file is a template. Compare what this prints, or make it the schema's command in the config:"
	return fmt.Errorf("%w\n%s\n  %s --include-crds", err, hint, chart.Command(folder, chart.Flags(needs, valuesFile)))
}

// fileOfError finds the file that an error of a parser or a loader is about. It reports false if the error names none
// of the source's files.
func (c charts) fileOfError(err error) (source.File, bool) {
	inFile, isAboutFile := errors.AsType[document.FileError](err)
	if !isAboutFile {
		return source.File{}, false
	}
	for _, file := range c.files {
		if file.Name == inFile.FileName() {
			return file, true
		}
	}
	return source.File{}, false
}

// chartOfTemplate takes a file that contains "{{", and reports whether it is a Helm template and which chart folder it
// belongs to, for an error that suggests a "helm template" command. The folder is the placeholder "CHART" if it is not
// known. A file counts as a template only if it is in a templates folder or declares a CRD, since braces in any other
// may be plain text.
func (c charts) chartOfTemplate(file source.File) (chart string, isTemplate bool) {
	if above, _, found := strings.Cut("./"+file.Path, "/templates/"); found {
		return path.Clean(strings.TrimPrefix(above, "./")), true
	}
	if !kube.DeclaresCRD(file.Data) {
		return "", false
	}
	for _, folder := range c.folders {
		if tree.Within(folder, file.Path) {
			return folder, true
		}
	}
	return "CHART", true
}

// addRenderHintToDecoding wraps the Decode function of each CRD, so that a decoding error in a Helm template also
// suggests the command that renders the chart. A template can be valid YAML, and then fails only when its CRD is
// decoded, and not when the file is parsed.
func (c charts) addRenderHintToDecoding(loaded *schema.Schema) {
	for _, entry := range loaded.Entries {
		decode := entry.Decode
		entry.Decode = func(entry *schema.Entry) (*schema.Subject, error) {
			subject, err := decode(entry)
			if err != nil {
				return nil, c.withRenderHint(err)
			}
			return subject, nil
		}
	}
}
