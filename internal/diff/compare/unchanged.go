package compare

import (
	"bytes"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema/kube"
)

// AbridgeUnchanged speeds up the comparison of two folders of CRDs. A file that is the same in both can hide no change,
// so its CRDs are cut down to their names. The last result says whether any file was.
//
// The shortened sources only serve to be compared with each other. If they have a fault, or are no CRDs after all,
// the caller has to load the whole files.
func AbridgeUnchanged(before, after source.Set) (shortBefore, shortAfter source.Set, abridged bool) {
	if !before.Folder || !after.Folder {
		return before, after, false
	}
	before.Files = slices.Clone(before.Files)
	after.Files = slices.Clone(after.Files)

	oldByPath := make(map[string]*source.File, len(before.Files))
	for i := range before.Files {
		oldByPath[before.Files[i].Path] = &before.Files[i]
	}

	for i := range after.Files {
		newFile := &after.Files[i]
		oldFile := oldByPath[newFile.Path]
		// What a chart's template stands for depends on other files.
		isTemplate := strings.Contains("/"+newFile.Path, "/templates/")
		if oldFile == nil || isTemplate {
			continue
		}
		if !bytes.Equal(oldFile.Data, newFile.Data) || !kube.DeclaresCRD(newFile.Data) {
			continue
		}

		if short := kube.Abridged(newFile.Data); short != nil {
			oldFile.Data = short
			newFile.Data = short
			abridged = true
		}
	}
	return before, after, abridged
}
