package workspace

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// setVersions puts the plan's version into the config's version files.
func (w *Workspace) setVersions(ctx context.Context, g *Writing, p *plan.Plan, sections []edit.Section) error {
	previous, interim := p.Previous.Tag, interimVersions(p, sections)
	if !previous.Exists() {
		previous = p.Version.With(semver.New(0, 0, 0, "", ""))
	}
	for _, name := range w.cfg.VersionFiles() {
		if !w.root.Has(ctx, name) {
			return fmt.Errorf("%s: release.versionFiles lists %s, and there is no such file", w.cfg.Name(), name)
		}
		before, err := parse(ctx, w.root, name)
		if err != nil {
			return err
		}
		// changie's replacements may have been there first.
		after := before.Clone()
		if earlier := g.editOf(name); earlier != nil && earlier.after != nil {
			after = earlier.after
		}
		if !setVersion(after, p.Version.Number(), previous.Number(), interim) {
			return fmt.Errorf("%s holds neither %s nor %s; write the previous version there, or take the file out of release.versionFiles", name, previous.Number(), p.Version.Number())
		}
		if g.editOf(name) == nil {
			g.add(fileEdit{name, w.root.Path(name), before, after})
		}
	}
	return nil
}

// interimVersions lists what was prepared since the previous release, or tagged as a pre-release, highest first.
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
	slices.SortFunc(tags, func(a, b versioning.Tag) int { return b.Version.Compare(a.Version) })
	for _, tag := range slices.DeleteFunc(tags, p.Version.Is) {
		numbers = append(numbers, tag.Number())
	}
	return numbers
}

// StaleVersionFiles has a sentence for each version file that lacks a release's version at a commit.
func (w *Workspace) StaleVersionFiles(ctx context.Context, commit string, tag versioning.Tag) (sentences []string, err error) {
	files := tree.At(w.repo, commit, commit)
	for _, name := range w.cfg.VersionFiles() {
		file, err := parse(ctx, files, name)
		if err != nil {
			return nil, err
		}
		if files.Has(ctx, name) && !holdsVersion(file, tag.Number()) {
			sentences = append(sentences, fmt.Sprintf("%s does not hold %s, which is the version in the changelog.", name, tag.Number()))
		}
	}
	return sentences, nil
}

// setVersion replaces the latest of the earlier versions that a file holds, or the version that is all of the file.
// It reports whether the file then has the next one.
func setVersion(file *edit.File, next, previous string, interim []string) bool {
	candidates := []string{previous, next}
	if alone, ok := versioning.ParseTag(strings.TrimSpace(file.Text())); ok && alone.Prefix == "" {
		candidates = []string{alone.Number()}
	} else if len(interim) > 0 {
		// A file that an interim release has been through has the previous version only where it means that one.
		candidates = slices.Concat(interim, []string{next, previous})
	}
	held := slices.IndexFunc(candidates, func(version string) bool { return holdsVersion(file, version) })
	if held >= 0 {
		file.Rewrite(versionReplacer(candidates[held], next))
	}
	return held >= 0
}

func holdsVersion(file *edit.File, version string) bool {
	text := file.Text()
	return versionReplacer(version, "")(text) != text
}

// versionReplacer replaces a version in a text, where it is no part of a longer one.
func versionReplacer(old, next string) func(text string) string {
	inNumber := regexp.MustCompile(`(?:\d+\.)*\d*` + regexp.QuoteMeta(old) + `\d*(?:\.\d+)*`)
	return func(text string) string {
		return inNumber.ReplaceAllStringFunc(text, func(number string) string {
			if number == old {
				return next
			}
			return number
		})
	}
}
