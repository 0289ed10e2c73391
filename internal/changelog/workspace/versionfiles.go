package workspace

import (
	"context"
	"errors"
	"fmt"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// setVersions puts the plan's version into the config's version files. Its error tells of every file that it could not settle.
func (w *Workspace) setVersions(ctx context.Context, g *Writing, p *plan.Plan, sections []edit.Section) error {
	versions := versionfile.Versions{Previous: "0.0.0", Next: p.Version.Number(), Interim: interimVersions(p, sections)}
	if p.Previous.Exists() {
		versions.Previous = p.Previous.Number()
	}

	var errs []error
	for _, file := range w.cfg.VersionFiles() {
		errs = append(errs, w.setVersion(ctx, g, file, versions))
	}
	return errors.Join(errs...)
}

func (w *Workspace) setVersion(ctx context.Context, g *Writing, file config.VersionFile, versions versionfile.Versions) error {
	name := string(file.Path)
	if !w.root.Has(ctx, name) {
		return fmt.Errorf("%s: release.versionFiles lists %s, and there is no such file", w.cfg.Name(), name)
	}
	before, err := parse(ctx, w.root, name)
	if err != nil {
		return err
	}

	// changie's replacements, or another entry for the same file, may have been there first.
	after := before.Clone()
	earlier := g.editOf(name)
	if earlier != nil && earlier.after != nil {
		after = earlier.after
	}
	edited, err := versionfile.Set(file, after.Text(), versions)
	if err != nil {
		return err
	}
	after.SetText(edited.Text)

	if earlier == nil {
		g.add(fileEdit{name, w.root.Path(name), before, after})
	}
	if len(edited.LeftAlone) > 0 {
		g.Remarks = append(g.Remarks, fmt.Sprintf("%s keeps %s on %s, which is not where such a file has its own version.", name, versions.Previous, versionfile.Lines(edited.LeftAlone)))
	}
	return nil
}

// interimVersions lists what was prepared since the previous release, or tagged as a pre-release.
func interimVersions(p *plan.Plan, sections []edit.Section) (numbers []string) {
	var tags []versioning.Tag
	for _, section := range sections {
		if section.Version != nil && !section.Unreleased && isUpcoming(p, p.Version.With(section.Version)) {
			tags = append(tags, p.Version.With(section.Version))
		}
	}
	for _, release := range p.Previous.Releases.All {
		if release.IsPrerelease() && p.Previous.Before(release.Tag) && release.Before(p.Version) {
			tags = append(tags, release.Tag)
		}
	}
	for _, tag := range tags {
		numbers = append(numbers, tag.Number())
	}
	return numbers
}

// StaleVersionFiles has a sentence for each version file that lacks a release's version at a commit.
func (w *Workspace) StaleVersionFiles(ctx context.Context, commit string, tag versioning.Tag) (sentences []string, err error) {
	files := tree.At(w.repo, commit, commit)
	for _, file := range w.cfg.VersionFiles() {
		name := string(file.Path)
		content, err := parse(ctx, files, name)
		if err != nil {
			return nil, err
		}
		if files.Has(ctx, name) && !versionfile.Holds(file, content.Text(), tag.Number()) {
			sentences = append(sentences, fmt.Sprintf("%s does not hold %s, which is the version in the changelog.", name, tag.Number()))
		}
	}
	return sentences, nil
}
