package workspace

import (
	"context"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/changelog/releaseplease"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// setReleasePleaseVersions adds the edits that put the next version into release-please's manifest and version files.
// As in that tool, a file that cannot take the version does not stop the release. It gets a warning.
func (w *Workspace) setReleasePleaseVersions(
	ctx context.Context, writing *Writing, p *plan.Plan, versions versionfile.Versions,
) error {
	pkg := w.releasePleasePackage()
	if pkg == nil {
		return nil
	}
	date, err := w.releaseDate(ctx, p)
	if err != nil {
		return err
	}

	if manifest := pkg.Manifest; manifest != nil {
		// Reading it through the tree refuses a link that leads out of the repository.
		if _, err := p.End.ReadFile(ctx, manifest.Path); err != nil {
			return err
		}
		setVersion := func(content string) (string, error) { return manifest.Set(content, versions) }
		if err := w.editText(ctx, writing, manifest.Path, setVersion); err != nil {
			return err
		}
	}

	for _, file := range pkg.VersionFiles {
		outcomes, err := tryVersion(ctx, p.End, file, versions, date)
		if err != nil {
			return err
		}
		w.warnIfNotUpdated(file, outcomes)

		// The edit is made anew, since release.versionFiles or another setting may have edited the same file.
		for _, outcome := range outcomes {
			setVersion := func(content string) (string, error) {
				edited, _ := file.Set(outcome.path, content, versions, date) // A file that refuses comes back unchanged.
				return edited, nil
			}
			if err := w.editText(ctx, writing, outcome.path, setVersion); err != nil {
				return err
			}
		}
	}
	return w.warnOfOtherVersionFiles(ctx, p.End, pkg)
}

// versionOutcome is what becomes of a file that is given a version.
type versionOutcome struct {
	path string
	// changes says that the file does not hold the version yet.
	changes bool
	// refusal says why the file has no place for the version, and is nil if it has one.
	refusal error
}

// tryVersion is a dry run of writing versions.Next and date into one of release-please's version files, or into each
// file that its glob matches. For each file that exists, it tells whether the text would change, or why the file has no
// place for the version.
func tryVersion(
	ctx context.Context, files *tree.Tree, file releaseplease.VersionFile, versions versionfile.Versions, date time.Time,
) ([]versionOutcome, error) {
	names, err := pathsOf(ctx, files, file)
	if err != nil {
		return nil, err
	}

	var outcomes []versionOutcome
	for _, name := range names {
		content, err := parseFile(ctx, files, name)
		if err != nil {
			return nil, err
		}
		edited, refusal := file.Set(name, content.Text(), versions, date)
		outcomes = append(outcomes, versionOutcome{path: name, changes: edited != content.Text(), refusal: refusal})
	}
	return outcomes, nil
}

// warnIfNotUpdated warns if one of release-please's settings names a version file, and no file takes the new version.
// outcomes has the result for each existing file that the path or glob matches. There is no warning for a file that the
// config's release.versionFiles updates, or for one that the release type only implies (ListedAt is empty).
func (w *Workspace) warnIfNotUpdated(file releaseplease.VersionFile, outcomes []versionOutcome) {
	isUpdated := func(outcome versionOutcome) bool { return outcome.refusal == nil || w.listsVersionFile(outcome.path) }
	switch {
	case file.ListedAt == "" || slices.ContainsFunc(outcomes, isUpdated):
	case len(outcomes) == 0:
		w.warn("%s lists %s, which is not updated: there is no such file.", file.ListedAt, file.Path)
	default:
		w.warn("%s lists %s, which is not updated: %v.", file.ListedAt, file.Path, outcomes[0].refusal)
	}
}

// warnOfOtherVersionFiles warns of the files in which release-please would update the version and relbot does not, such
// as Cargo.toml for the release type "rust". A file that extra-files or release.versionFiles lists is updated after
// all, and is not named.
func (w *Workspace) warnOfOtherVersionFiles(ctx context.Context, files *tree.Tree, pkg *releaseplease.Package) error {
	const mostShown = 10

	names, err := pathsMatching(ctx, files, pkg.OtherVersionFiles...)
	if err != nil {
		return err
	}
	names = lists.Reject(names, func(name string) bool {
		isFile := func(file releaseplease.VersionFile) bool { return file.Path == name }
		return w.listsVersionFile(name) || slices.ContainsFunc(pkg.VersionFiles, isFile)
	})
	if len(names) > 0 {
		w.warn("For the release type in %s, release-please would also update any version in %s. "+
			"relbot does that only for the files in release.versionFiles.", w.ReleasePlease.File, text.Some(names, mostShown))
	}
	return nil
}

// staleReleasePleaseFiles lists those of release-please's manifest and version files that lack the given version. Any
// such file shows that this version's release was not prepared. A file is stale if writing the version into it would
// change it.
func (w *Workspace) staleReleasePleaseFiles(ctx context.Context, files *tree.Tree, version string) ([]string, error) {
	pkg := w.releasePleasePackage()
	if pkg == nil {
		return nil, nil
	}
	// The dry run replaces the version with itself, and leaves dates alone, so it changes no file that is up to date.
	versions := versionfile.Versions{Previous: version, Next: version}
	var keepDates time.Time

	var stale []string
	if manifest := pkg.Manifest; manifest != nil && files.Has(ctx, manifest.Path) {
		content, err := parseFile(ctx, files, manifest.Path)
		if err != nil {
			return nil, err
		}
		edited, err := manifest.Set(content.Text(), versions)
		if err != nil {
			return nil, err
		}
		if edited != content.Text() {
			stale = append(stale, manifest.Path)
		}
	}

	for _, file := range pkg.VersionFiles {
		outcomes, err := tryVersion(ctx, files, file, versions, keepDates)
		if err != nil {
			return nil, err
		}
		// A file without a place for the version does not change. Preparing the release has warned of it.
		for _, outcome := range outcomes {
			if outcome.changes {
				stale = append(stale, outcome.path)
			}
		}
	}
	return stale, nil
}

// listsVersionFile reports whether the config's release.versionFiles has a file.
func (w *Workspace) listsVersionFile(name string) bool {
	return slices.ContainsFunc(w.cfg.VersionFiles(), func(file config.VersionFile) bool { return string(file.Path) == name })
}

// pathsOf lists the existing files in a tree that one of release-please's version files names, by its path or as a
// glob. It reads each one, because reading fails for a symbolic link that leads out of the repository, which must not
// be edited.
func pathsOf(ctx context.Context, files *tree.Tree, file releaseplease.VersionFile) (existing []string, err error) {
	names := []string{file.Path}
	if file.IsGlob {
		names, err = pathsMatching(ctx, files, file.Path)
		if err != nil {
			return nil, err
		}
	}

	for _, name := range names {
		content, err := files.ReadFile(ctx, name)
		if err != nil {
			return nil, err
		}
		if content != nil {
			existing = append(existing, name)
		}
	}
	return existing, nil
}

// pathsMatching lists the files in a tree that match any of the globs.
func pathsMatching(ctx context.Context, files *tree.Tree, globs ...string) ([]string, error) {
	entries, err := files.Entries(ctx)
	if err != nil {
		return nil, err
	}

	var names []string
	for _, entry := range entries {
		if slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, entry.Path) }) {
			names = append(names, entry.Path)
		}
	}
	return names, nil
}
