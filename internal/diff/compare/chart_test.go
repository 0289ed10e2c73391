package compare_test

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/testkit/crdtest"
)

// The first file's name is how every error about the template begins, so only the error's own file tells them apart.
func TestTheRenderHintGoesByTheFileOfTheError(t *testing.T) {
	for name, template := range map[string]string{
		"broken YAML":  crdtest.YAML("Topic") + "{{- end }}\n",
		"broken JSON":  `{"kind": "CustomResourceDefinition", "spec": {{ .Values.spec }}}`,
		"a broken CRD": "kind: CustomResourceDefinition\napiVersion: '{{ .Values.api }}'\n",
	} {
		t.Run(name, func(t *testing.T) {
			_, err := compare.Load(source.Set{Name: "new", Folder: true, Files: []source.File{
				{Name: "main", Path: "main", Data: []byte(crdtest.YAML("Queue"))},
				{Name: "main:acme/templates/crd.json", Path: "acme/templates/crd.json", Data: []byte(template)},
			}})
			if err == nil || !strings.Contains(err.Error(), "helm template") {
				t.Errorf("got %v, want an error with the command that renders the chart", err)
			}
		})
	}
}
