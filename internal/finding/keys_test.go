package finding_test

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// Users' waivers hold hashes of these keys, so the record of them only ever gains lines, and -update does not write it.
func TestKeysAreFrozen(t *testing.T) {
	const record = "testdata/keys.txt"

	keys := filetest.Constants(t, "forms.go")
	maps.Copy(keys, filetest.Constants(t, "terms.go"))
	for rule, key := range finding.ReleasedKeys {
		keys[string(rule)] = key
	}
	var current []string
	for name, key := range keys {
		current = append(current, name+" "+strconv.Quote(key))
	}

	content, err := os.ReadFile(record)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.Split(strings.TrimSpace(string(content)), "\n")

	for _, line := range lists.Without(recorded, current) {
		t.Errorf("this key has changed, which would end users' waivers; reword it in package phrase instead: %s", line)
	}
	for _, line := range slices.Sorted(slices.Values(lists.Without(current, recorded))) {
		t.Errorf("if this key is new, add it to %s: %s", record, line)
	}
}
