package impact

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// Each folder of the archive holds files that hit nothing, and a file "undecided" with the changes that they leave not
// checked, one address a line. Every other change has to count as unrelated.
func TestWhatIsNotRenderedLeavesOnlyWhatItCouldTouch(t *testing.T) {
	s := readScenario(t, "testdata/unrendered/cases.txtar")
	filesByCase := map[string][]txtar.File{}
	for _, file := range s.files {
		name, _, _ := strings.Cut(file.Name, "/")
		filesByCase[name] = append(filesByCase[name], file)
	}

	for name, files := range filesByCase {
		t.Run(name, func(t *testing.T) {
			expected := files[slices.IndexFunc(files, func(file txtar.File) bool { return file.Name == name+"/undecided" })]
			// A folder without any manifest would be an error.
			other := txtar.File{Name: "namespace.yaml", Data: []byte("{apiVersion: v1, kind: Namespace}")}

			result, assessment := s.assess(t, append(files, other)...)
			if assessment.Unread != nil || len(result.Findings) > 0 {
				t.Fatalf("unread: %v\nhits: %+v", assessment.Unread, result.Findings)
			}
			if difference := cmp.Diff(strings.Fields(string(expected.Data)), undecidedIn(result)); difference != "" {
				t.Errorf("undecided (-want +got):\n%s", difference)
			}
		})
	}
}

// undecidedIn lists the addresses of a result's undecided changes in order, without their API group.
func undecidedIn(result finding.Result) []string {
	addresses := []string{}
	for _, gap := range slices.Concat(result.Gaps, result.Details) {
		if undecided, isOne := gap.(finding.Undecided); isOne {
			addresses = append(addresses, strings.TrimPrefix(undecided.Change.Address(finding.Bare), "example.com/"))
		}
	}
	slices.Sort(addresses)
	return addresses
}
