package discover

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Finder searches the trees of one repository by content. It remembers what it has read.
type Finder struct {
	repo          git.Repo
	contentByBlob map[string]content
	tierByFolder  map[string]tier
	// crdBlobs holds the blobs that are known to declare a CRD.
	crdBlobs map[string]bool
}

// NewFinder makes a Finder. The repository's history helps it tell an original from a copy.
func NewFinder(repo git.Repo) *Finder {
	return &Finder{
		repo:          repo,
		contentByBlob: map[string]content{},
		tierByFolder:  map[string]tier{},
		crdBlobs:      map[string]bool{},
	}
}

// Source is a file, a folder or a chart that holds a schema.
type Source struct {
	Path   string
	Format schema.Format
	// Members are the names of its CRDs, or of its Pulumi package.
	Members []string
	// Command renders a chart's templates. It is empty for what can be read as it is.
	Command string

	// chart is nil unless the source is a chart's templates.
	chart *Chart
	files []string
	tier  tier
	// isBundle says that one file has several CRDs, as the manifests that are made for installing do.
	isBundle  bool
	isInChart bool
	// hasBraces says that the file declares CRDs and has a template's "{{".
	hasBraces bool
}

// Has reports whether the source declares the CRD or the Pulumi package of that name.
func (s Source) Has(member string) bool { return slices.Contains(s.Members, member) }

// IsAside reports whether the source is in a folder such as examples/, docs/, hack/ or legacy/, where a schema is usually
// not the one that is shipped.
func (s Source) IsAside() bool { return s.tier == tierAside }

// Find returns the best places in a tree that have any of the wanted CRDs or Pulumi packages.
// It looks only at the files that keep accepts, and never at fixtures or other projects' code.
func (f *Finder) Find(ctx context.Context, in *tree.Tree, wanted []string, keep func(path string) bool) ([]Source, error) {
	candidates, err := f.ownCandidates(ctx, in, keep)
	if err != nil {
		return nil, err
	}
	matching := lists.Filter(candidates, func(s Source) bool { return slices.ContainsFunc(wanted, s.Has) })
	chosen, _ := f.choose(ctx, in, matching, nil)
	return chosen, nil
}

// FindAll searches the files that keep accepts, outside test fixtures and vendored code, and returns the best file
// or folder for each schema. It includes unreadable files that may be schemas, so that loading them reports the
// fault, unless they are among examples or look like templates. notSearched names the submodules and linked
// folders, which it does not enter.
func (f *Finder) FindAll(
	ctx context.Context, in *tree.Tree, keep func(path string) bool,
) (found []Source, notSearched []string, err error) {
	candidates, err := f.ownCandidates(ctx, in, keep)
	if err != nil {
		return nil, nil, err
	}

	found, _ = f.choose(ctx, in, candidates, nil)
	for _, candidate := range candidates {
		switch {
		case candidate.tier == tierUnsearched:
			notSearched = append(notSearched, candidate.Path)
		case candidate.tier == tierUnreadable && f.tierOf(candidate.Path) == tierOwn && !candidate.hasBraces:
			found = append(found, candidate)
		}
	}
	return found, notSearched, nil
}

// ownCandidates lists every file, folder and chart that holds a schema among the files that keep accepts, without
// reading test fixtures or vendored code. Passing tierOwn, the best rank, means that a file is not ranked lower
// for being untracked by git.
func (f *Finder) ownCandidates(ctx context.Context, in *tree.Tree, keep func(path string) bool) ([]Source, error) {
	keepOwn := func(file string) bool { return f.tierOf(file).canBeChosen() && keep(file) }
	return f.candidates(ctx, in, keepOwn, tierOwn)
}

// ErrTooManyDownloads marks a search that would use up a workflow's requests.
var ErrTooManyDownloads = errors.New(
	"too many files would have to be downloaded to search it; list the schemas in the config, or fetch the commit")

// maxDownloads is the most files that are searched in a commit which has to be read from GitHub.
const maxDownloads = 100

// candidates lists every file, folder and Helm chart that holds a schema, among the files that keep
// accepts, and the submodules and linked folders that might. Each gets a tier, which ranks how likely its
// location is to hold the repository's own schema, where lower is likelier. A file that git does not track
// is ranked no better than untrackedTier.
func (f *Finder) candidates(
	ctx context.Context, in *tree.Tree, keep func(path string) bool, untrackedTier tier,
) ([]Source, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	files := lists.Filter(entries, func(entry git.Entry) bool {
		isPlainFile := !entry.Symlink && !entry.Submodule
		return isPlainFile && tree.IsDocument(entry.Path) && !tree.IsHidden(entry.Path) && keep(entry.Path)
	})
	if in.IsRemote() && len(files) > maxDownloads {
		return nil, ErrTooManyDownloads
	}
	contents, err := f.contentsOf(ctx, in, files)
	if err != nil {
		return nil, err
	}
	unsearched := f.unsearchedFolders(ctx, in, entries, keep)

	groups := newFileGroups()
	for i, file := range files {
		fileTier := f.tierOf(file.Path)
		if file.Untracked {
			fileTier = max(fileTier, untrackedTier)
		}
		groups.add(ctx, in, file.Path, contents[i], fileTier)
	}
	return append(unsearched, groups.sources(ctx, in)...), nil
}

// unsearchedFolders lists the submodules and the links to folders that keep accepts and that may hold a schema.
// A search does not go into them, but the user is told that they are there.
func (f *Finder) unsearchedFolders(
	ctx context.Context, in *tree.Tree, entries []git.Entry, keep func(path string) bool,
) []Source {
	var folders []Source
	for _, entry := range entries {
		mayBeFolder := entry.Submodule || entry.Symlink && path.Ext(entry.Path) == ""
		if !mayBeFolder || tree.IsHidden(entry.Path) {
			continue
		}
		inside := entry.Path + "/"
		if keep(inside) && Offers(ctx, in, config.Schema{Path: entry.Path}) {
			folders = append(folders, Source{Path: entry.Path, tier: max(tierUnsearched, f.tierOf(inside))})
		}
	}
	return folders
}
