package compare

import (
	"bytes"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// AbridgeUnchanged cuts down to their names the CRDs in each file that is the same in both folders, since it can hide no change.
// The results only serve to be compared with each other. If they have a fault, or are no CRDs after all, the whole files have to be loaded.
func AbridgeUnchanged(before, after source.Set) (was, is source.Set, abridged bool) {
	if !before.Folder || !after.Folder {
		return before, after, false
	}
	before.Files, after.Files = slices.Clone(before.Files), slices.Clone(after.Files)
	earlier := make(map[string]*source.File, len(before.Files))
	for i := range before.Files {
		earlier[before.Files[i].Path] = &before.Files[i]
	}
	for i, file := range after.Files {
		// What a chart's template stands for depends on other files.
		isTemplate := strings.Contains("/"+file.Path, "/templates/")
		if twin := earlier[file.Path]; twin != nil && !isTemplate && bytes.Equal(twin.Data, file.Data) && kube.DeclaresCRD(file.Data) {
			if short := kube.Abridged(file.Data); short != nil {
				twin.Data, after.Files[i].Data, abridged = short, short, true
			}
		}
	}
	return before, after, abridged
}
