package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// setVersions adds the edits that put the plan's version into the files that release.versionFiles lists, and
// into release-please's. Its error tells of every file in which that fails.
func (w *Workspace) setVersions(ctx context.Context, writing *Writing, p *plan.Plan, sections []edit.Section) error {
	versions := versionfile.Versions{Previous: "0.0.0", Next: p.Version.Number(), Interim: versionsSincePrevious(p, sections)}
	if p.Previous.Exists() {
		versions.Previous = p.Previous.Number()
	}

	var errs []error
	for _, file := range w.cfg.VersionFiles() {
		errs = append(errs, w.setVersion(ctx, writing, file, versions))
	}
	errs = append(errs, w.setReleasePleaseVersions(ctx, writing, p, versions))
	return errors.Join(errs...)
}

// setVersion adds to writing the edit that puts the next version into one file, such as Chart.yaml. The previous
// version's number may also appear on lines that are not the project's own version, such as a dependency's. Those are
// left unchanged, with a remark for the user.
func (w *Workspace) setVersion(
	ctx context.Context, writing *Writing, file config.VersionFile, versions versionfile.Versions,
) error {
	name := string(file.Path)
	if !w.root.Has(ctx, name) {
		return fmt.Errorf("%s: release.versionFiles lists %s, and there is no such file", w.cfg.Name(), name)
	}

	return w.editText(ctx, writing, name, func(content string) (string, error) {
		edited, err := versionfile.Set(file, content, versions)
		if len(edited.LeftAlone) > 0 {
			writing.Remarks = append(writing.Remarks, fmt.Sprintf(
				"%s keeps %s on %s, which is not where such a file has its own version.",
				name, versions.Previous, versionfile.Lines(edited.LeftAlone)))
		}
		return edited.Text, err
	})
}

// versionsSincePrevious lists the versions that a file such as Chart.yaml may hold in place of the previous release's,
// so that they too are recognised and replaced with the next version. They are those that have a changelog section but
// were never tagged, and the pre-releases that were tagged since.
func versionsSincePrevious(p *plan.Plan, sections []edit.Section) []string {
	var numbers []string
	for _, section := range sections {
		if section.Version == nil || section.Unreleased {
			continue
		}
		if prepared := p.Version.With(section.Version); isUpcoming(p, prepared) {
			numbers = append(numbers, prepared.Number())
		}
	}
	for _, release := range p.Previous.Releases.All {
		if release.IsPrerelease() && p.Previous.Before(release.Tag) && release.Before(p.Version) {
			numbers = append(numbers, release.Number())
		}
	}
	return numbers
}

// StaleVersionFiles returns a sentence for the user about each version file, such as Chart.yaml, that does not hold a
// release's version at a commit. It is checked before a release is tagged, so that none ships with the wrong version in
// its files.
func (w *Workspace) StaleVersionFiles(
	ctx context.Context, commit string, tag versioning.Tag,
) (sentences []string, err error) {
	files := tree.At(w.repo, commit, commit)
	stale, err := w.staleReleasePleaseFiles(ctx, files, tag.Number())
	if err != nil {
		return nil, err
	}
	for _, file := range w.cfg.VersionFiles() {
		name := string(file.Path)
		content, err := parseFile(ctx, files, name)
		if err != nil {
			return nil, err
		}
		if files.Has(ctx, name) && !versionfile.Holds(file, content.Text(), tag.Number()) {
			stale = append(stale, name)
		}
	}

	for _, name := range lists.WithoutRepeats(stale) {
		sentences = append(sentences,
			fmt.Sprintf("%s does not hold %s, which is the version in the changelog.", name, tag.Number()))
	}
	return sentences, nil
}
