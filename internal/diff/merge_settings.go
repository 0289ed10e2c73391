package diff

import (
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/diff/decide"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareMergeSettings notes a change in how the API server merges a list or a map when it is applied or patched.
// Only the first setting that differs is noted, since the later ones mostly follow from it.
func (w *walker) compareMergeSettings(s site, oldType, newType *schema.Type) {
	before, after := oldType.Validation.Merge, newType.Validation.Merge
	if before == after {
		return
	}

	settings := []struct {
		term    finding.Term
		was, is string
	}{
		{finding.ListType, before.ListType, after.ListType},
		{finding.ListMapKeys, before.MapKeys, after.MapKeys},
		{finding.MapType, before.MapType, after.MapType},
		{finding.PatchStrategy, before.PatchStrategy, after.PatchStrategy},
		{finding.PatchMergeKey, before.PatchKey, after.PatchKey},
	}
	for _, setting := range settings {
		if setting.was == setting.is {
			continue
		}

		d := w.note(s, finding.MergeChanged).as(finding.AspectChanged).about(setting.term)
		d.from(nameOrNone(setting.was)).to(nameOrNone(setting.is))
		d.because(string(finding.MergeChanged), string(setting.term), setting.was, setting.is)
		if w.isFormat(schema.CRD) {
			d.remarkOnDuplicates(before, after)
		}
		if after.ListType == "set" || after.ListType == "map" {
			w.askWhetherRefuses(d, reportEvenIfNoneRefused, decide.Unique, oldType, newType)
		}
		return
	}
}

// nameOrNone returns a setting's value as a fact for a statement, or nil where the setting has no value.
func nameOrNone(value string) finding.Fact {
	if value == "" {
		return nil
	}
	return finding.Name(value)
}

// remarkOnDuplicates adds a remark to the finding on a CRD list's new x-kubernetes-list-type or list-map-keys, if the
// server will then refuse lists that it used to accept. A "set" refuses equal items. A "map" list refuses items with
// equal keys, so removing one of its keys makes more items collide.
func (d *draft) remarkOnDuplicates(before, after schema.Merge) {
	keys := strings.Split(after.MapKeys, ",")
	lostKeys := lists.Without(strings.Split(before.MapKeys, ","), keys)

	switch {
	case after.ListType == "set" && before.ListType == "atomic":
		d.remark(finding.Statement{Form: finding.RefusesDuplicates})
	case after.ListType == "map" && (before.ListType != "map" || len(lostKeys) > 0):
		d.remark(finding.Statement{Form: finding.RefusesSameKeys, New: finding.Paths{Dotted: keys}})
	}
}
