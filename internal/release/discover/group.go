package discover

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// fileGroups sorts the files of a tree into sources: single files, folders of CRDs, and Helm charts.
type fileGroups struct {
	// singles are the files that are a source by themselves: Pulumi packages, and what cannot be read.
	singles []Source
	// crdsByFolder holds the files of CRDs that are directly in each folder.
	crdsByFolder map[string][]Source
	// charts holds the templates that declare CRDs, by the folder of their chart.
	charts map[string]*Chart
	// mixedFolders cannot stand for their CRD files. A folder is read with all that is below it, and these also have
	// something that does not load, or another schema. The top of the repository is always one of them.
	mixedFolders map[string]bool
}

// newFileGroups makes a fileGroups with no files. The repository's top folder is never taken as one source.
func newFileGroups() *fileGroups {
	return &fileGroups{
		crdsByFolder: map[string][]Source{},
		charts:       map[string]*Chart{},
		mixedFolders: map[string]bool{".": true},
	}
}

// add files one JSON or YAML file under the schema that it may be part of: its Helm chart, its folder of CRDs, or itself
// alone. held says what the file declares, and fileTier ranks its location. It also marks the folders above as mixed if
// this file keeps them from being loaded whole, as one schema.
func (g *fileGroups) add(ctx context.Context, in *tree.Tree, file string, held content, fileTier tier) {
	// Most documents are no schema, and it does not matter which chart they are in.
	chartFolder := ""
	if held.format != "" || held.template != nil || held.isUnread {
		chartFolder = chartOf(ctx, in, file)
	}
	single := Source{
		Path:      file,
		Format:    held.format,
		Members:   held.members,
		files:     []string{file},
		tier:      fileTier,
		isBundle:  len(held.members) > 1,
		isInChart: chartFolder != "",
		hasBraces: held.template != nil,
	}

	folder := path.Dir(file)
	isTemplate := single.hasBraces && single.isInChart && tree.Within(path.Join(chartFolder, "templates"), file)
	switch {
	case isTemplate:
		if g.charts[chartFolder] == nil {
			g.charts[chartFolder] = &Chart{folder: chartFolder}
		}
		g.charts[chartFolder].addTemplate(single, held)
	case held.isUnread, held.isBroken && held.format != "":
		// A higher tier is a worse one, so an unreadable fixture stays a fixture.
		single.tier = max(single.tier, tierUnreadable)
		g.singles = append(g.singles, single)
	case held.format == schema.Pulumi:
		g.singles = append(g.singles, single)
	case held.format == schema.CRD:
		g.crdsByFolder[folder] = append(g.crdsByFolder[folder], single)
	}

	if held.isBroken || isTemplate || held.format == schema.Pulumi {
		g.markMixed(folder)
	} else if held.format == schema.CRD {
		// The file's own folder can be one schema, and then no folder above may include it.
		g.markMixed(path.Dir(folder))
	}
}

// markMixed records that a folder, and each one above it, cannot be listed as one schema of CRDs. A listed folder is
// loaded with everything below it, and these also hold a broken file or another schema.
func (g *fileGroups) markMixed(folder string) {
	for ; folder != "."; folder = path.Dir(folder) {
		g.mixedFolders[folder] = true
	}
}

// sources returns the candidate schemas that the added files make up: single files, then Helm charts, then folders of
// CRDs. A folder that cannot be loaded as one schema, because it repeats a CRD or also holds other things, gives a
// candidate for each of its files.
func (g *fileGroups) sources(ctx context.Context, in *tree.Tree) []Source {
	sources := slices.Clone(g.singles)
	for _, folder := range slices.Sorted(maps.Keys(g.charts)) {
		sources = append(sources, g.charts[folder].completeAsSource(ctx, in))
	}

	for _, folder := range slices.Sorted(maps.Keys(g.crdsByFolder)) {
		files := g.crdsByFolder[folder]
		whole, hasRepeats := mergeCRDFiles(folder, files)
		// If a folder's only CRD file bundles several, the file is the schema. New CRDs will be added to it,
		// and the folder's other files have nothing to do with it.
		isLoneBundle := len(files) == 1 && whole.isBundle
		if hasRepeats || isLoneBundle || g.mixedFolders[folder] {
			sources = append(sources, files...)
		} else {
			sources = append(sources, whole)
		}
	}
	return sources
}

// mergeCRDFiles combines several CRD files into one candidate schema, whose path is their folder. Its tier, which ranks
// its location, is the best (lowest) of theirs. hasRepeats reports that two files declare the same CRD, in which case the
// folder cannot be loaded as one schema.
func mergeCRDFiles(folder string, files []Source) (whole Source, hasRepeats bool) {
	whole = Source{Path: folder, Format: schema.CRD, tier: files[0].tier, isInChart: files[0].isInChart}
	var members []string
	for _, file := range files {
		members = append(members, file.Members...)
		whole.files = append(whole.files, file.files...)
		whole.tier = min(whole.tier, file.tier)
		whole.isBundle = whole.isBundle || file.isBundle
	}

	whole.Members = slices.Compact(slices.Sorted(slices.Values(members)))
	return whole, len(whole.Members) < len(members)
}
