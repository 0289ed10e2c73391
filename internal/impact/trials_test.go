package impact

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
)

// queueCRD is a CRD whose spec has the given properties, and a rule that both releases share.
func queueCRD(properties string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  names: {kind: Queue, plural: queues}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: "self.size > 0"}]
              properties: {` + properties + `}
`
}

// There are enough objects for several cores. Some break the rule under both releases, which is no hit.
func TestEachOfManyObjectsGetsItsOwnAnswer(t *testing.T) {
	removal := upgrade{
		before: queueCRD("size: {type: integer}, fifo: {type: boolean}"),
		after:  queueCRD("size: {type: integer}"),
	}
	specs := []string{"size: 1", "size: 1, fifo: true", "size: 0", "size: 0, fifo: true"}

	var files []txtar.File
	var want []string
	for i := range 4 * fewestTrialsPerCore {
		name := fmt.Sprintf("queue-%03d.yaml", i)
		manifest := fmt.Sprintf("apiVersion: example.com/v1\nkind: Queue\nmetadata: {name: q%d}\nspec: {%s}\n", i, specs[i%len(specs)])
		files = append(files, txtar.File{Name: name, Data: []byte(manifest)})
		if i%2 == 1 {
			want = append(want, name+" "+string(finding.PropertyRemoved))
		}
	}

	result, _ := removal.assess(t, files...)
	got := lists.Map(result.Findings, func(f finding.Finding) string { return f.File + " " + string(f.Rule) })
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("got the hits %q, want %q", got, want)
	}
}
