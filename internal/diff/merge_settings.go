package diff

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareMergeSettings notes a change in how the API server merges a list or a map when it is applied or patched.
// Only the first setting that differs is noted, since the later ones mostly follow from it.
func (w *walker) compareMergeSettings(s site, before, after schema.Merge) {
	if before == after {
		return
	}

	// The names go into cause IDs, so they must not change.
	settings := []struct{ name, was, is string }{
		{"list type", before.ListType, after.ListType},
		{"list map keys", before.MapKeys, after.MapKeys},
		{"map type", before.MapType, after.MapType},
		{"patch strategy", before.PatchStrategy, after.PatchStrategy},
		{"patch merge key", before.PatchKey, after.PatchKey},
	}
	for _, setting := range settings {
		if setting.was == setting.is {
			continue
		}

		n := w.note(s, finding.MergeChanged).as(finding.AspectChanged).about(finding.Word(setting.name))
		n.from(nameOrNone(setting.was)).to(nameOrNone(setting.is))
		n.because(string(finding.MergeChanged), setting.name, setting.was, setting.is)
		if w.isFormat(schema.CRD) {
			n.remarkOnDuplicates(before, after)
		}
		return
	}
}

// nameOrNone is a setting's value as a fact for a statement, or nil where the setting has no value.
func nameOrNone(value string) finding.Fact {
	if value == "" {
		return nil
	}
	return finding.Name(value)
}

// remarkOnDuplicates adds a remark if new merge settings make a custom resource's list refuse items that it took.
// A set refuses equal items, and a list of type map refuses items with the same keys, all the more with fewer keys.
func (n *note) remarkOnDuplicates(before, after schema.Merge) {
	keys := strings.Split(after.MapKeys, ",")
	lostKeys := lists.Without(strings.Split(before.MapKeys, ","), keys)

	switch {
	case after.ListType == "set" && before.ListType == "atomic":
		n.remark(finding.Statement{Form: finding.RefusesDuplicates})
	case after.ListType == "map" && (before.ListType != "map" || len(lostKeys) > 0):
		n.remark(finding.Statement{Form: finding.RefusesSameKeys, New: finding.Paths{Dotted: keys}})
	}
}
