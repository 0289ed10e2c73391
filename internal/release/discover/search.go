package discover

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Finder searches the trees of one repository by content. It remembers what it has read.
type Finder struct {
	repo     git.Repo
	byBlob   map[string]content
	byFolder map[string]standing
	// declaring holds the blobs that are known to declare a CRD.
	declaring map[string]bool
}

// NewFinder makes a Finder. The repository's history helps it tell an original from a copy.
func NewFinder(repo git.Repo) *Finder {
	return &Finder{repo: repo, byBlob: map[string]content{}, byFolder: map[string]standing{}, declaring: map[string]bool{}}
}

// Source is a file, a folder or a chart that holds a schema.
type Source struct {
	Path    string
	Format  schema.Format
	Members []string
	// Command renders a chart's templates. It is empty for what can be read as it is.
	Command string

	files    []string
	standing standing
	// bundle says that one file has several CRDs, as the manifests that are made for installing do.
	bundle, inChart, hasBraces bool
}

// Has reports whether the source declares a member.
func (s Source) Has(member string) bool { return slices.Contains(s.Members, member) }

// IsAside reports whether the source is among examples, documents, tools or retired files.
func (s Source) IsAside() bool { return s.standing == aside }

// Find gives the best places that have any of the wanted members.
// It looks only at the files that keep accepts, and never at fixtures or other projects' code.
func (f *Finder) Find(ctx context.Context, in *tree.Tree, wanted []string, keep func(path string) bool) ([]Source, error) {
	sources, err := f.sources(ctx, in, func(path string) bool { return f.standingOf(path) <= aside && keep(path) }, own)
	chosen, _ := f.choose(ctx, in, slices.DeleteFunc(sources, func(s Source) bool { return !slices.ContainsFunc(wanted, s.Has) }), nil)
	return chosen, err
}

// FindAll is Find for every schema. It adds the files that seem to be one and cannot be read, and names the submodules and linked folders.
func (f *Finder) FindAll(ctx context.Context, in *tree.Tree, keep func(path string) bool) (found []Source, notSearched []string, err error) {
	sources, err := f.sources(ctx, in, func(path string) bool { return f.standingOf(path) <= aside && keep(path) }, own)
	found, _ = f.choose(ctx, in, sources, nil)
	for _, s := range sources {
		switch {
		case s.standing == unsearched:
			notSearched = append(notSearched, s.Path)
		case s.standing == unreadable && f.standingOf(s.Path) == own && !s.hasBraces:
			found = append(found, s)
		}
	}
	return found, notSearched, err
}

// ErrTooManyDownloads marks a search that would use up a workflow's requests.
var ErrTooManyDownloads = errors.New(`too many files would have to be downloaded to search it; list the schemas in the config, or fetch the commit`)

// sources lists every place that holds a schema, among the files that keep accepts.
// A file that git does not track has no better standing than ifUntracked.
func (f *Finder) sources(ctx context.Context, in *tree.Tree, keep func(path string) bool, ifUntracked standing) ([]Source, error) {
	const maxDownloads = 100
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(slices.Clone(entries), func(file git.Entry) bool {
		return file.Symlink || file.Submodule || !tree.IsDocument(file.Path) || tree.IsHidden(file.Path) || !keep(file.Path)
	})
	if in.IsRemote() && len(files) > maxDownloads {
		return nil, ErrTooManyDownloads
	}
	contents, err := f.contents(ctx, in, files)
	if err != nil {
		return nil, err
	}
	// A folder is read with all that is below it, so it stands for its CRDs only if nothing there is in the way.
	byFolder, charts, mixed := map[string][]Source{}, map[string]*chart{}, map[string]bool{".": true}
	var sources []Source
	for _, entry := range entries {
		if (entry.Submodule || entry.Symlink && path.Ext(entry.Path) == "") && !tree.IsHidden(entry.Path) && keep(entry.Path+"/") && Offers(ctx, in, config.Schema{Path: entry.Path}) {
			sources = append(sources, Source{Path: entry.Path, standing: max(unsearched, f.standingOf(entry.Path+"/"))})
		}
	}
	for i, file := range files {
		held, folder := contents[i], path.Dir(file.Path)
		// Most documents are no schema, and it does not matter which chart they are in.
		chartDir := ""
		if held.format != "" || held.template != nil || held.unread {
			chartDir = chartOf(ctx, in, file.Path)
		}
		single := Source{
			Path: file.Path, Format: held.format, Members: held.members,
			files: []string{file.Path}, standing: f.standingOf(file.Path), bundle: len(held.members) > 1, inChart: chartDir != "", hasBraces: held.template != nil,
		}
		if file.Untracked {
			single.standing = max(single.standing, ifUntracked)
		}
		isTemplate := held.template != nil && single.inChart && tree.Within(path.Join(chartDir, "templates"), file.Path)
		switch {
		case isTemplate:
			charts[chartDir] = charts[chartDir].with(single, held.template)
		case held.unread, held.broken && held.format != "":
			single.standing = max(single.standing, unreadable)
			sources = append(sources, single)
		case held.format == schema.Pulumi:
			sources = append(sources, single)
		case held.format == schema.CRD:
			byFolder[folder] = append(byFolder[folder], single)
		}
		inTheWay := held.broken || isTemplate || held.format == schema.Pulumi
		for above := folder; above != "."; above = path.Dir(above) {
			mixed[above] = mixed[above] || inTheWay || held.format != "" && above != folder
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(charts)) {
		sources = append(sources, charts[dir].source(ctx, in, dir))
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		// A lone bundle gains the new CRDs itself, and what else its folder holds, or once held, is no part of it.
		if whole, distinct := joined(folder, byFolder[folder]); distinct && !mixed[folder] && (len(whole.files) > 1 || !whole.bundle) {
			sources = append(sources, whole)
		} else {
			sources = append(sources, byFolder[folder]...)
		}
	}
	return sources, nil
}

// joined is several files as one source. distinct says that no two of them have the same CRD.
func joined(at string, files []Source) (whole Source, distinct bool) {
	whole = Source{Path: at, Format: schema.CRD, standing: files[0].standing, inChart: files[0].inChart}
	for _, file := range files {
		whole.Members, whole.files = append(whole.Members, file.Members...), append(whole.files, file.files...)
		whole.standing, whole.bundle = min(whole.standing, file.standing), cmp.Or(whole.bundle, file.bundle)
	}
	count := len(whole.Members)
	whole.Members = slices.Compact(slices.Sorted(slices.Values(whole.Members)))
	return whole, len(whole.Members) == count
}
