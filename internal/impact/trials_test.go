package impact

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/crdedit"
)

// specWith is the schema of an object whose spec has the given properties, and a rule that both releases share.
func specWith(properties string) string {
	return `{type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.size > 0"}], properties: {` +
		properties + `}}}}`
}

// There are enough objects for several cores. Some break the rule under both releases, which is no hit.
func TestEachOfManyObjectsGetsItsOwnAnswer(t *testing.T) {
	edit := crdedit.Edit{Old: specWith("size: {type: integer}, fifo: {type: boolean}"), New: specWith("size: {type: integer}")}
	before, after, err := edit.CRDs(crdedit.Group)
	if err != nil {
		t.Fatal(err)
	}
	removal := upgrade{before: string(before), after: string(after)}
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
