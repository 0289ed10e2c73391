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

// interimVersions lists what was tagged or prepared since the previous release, such as a release candidate, highest first.
func interimVersions(p *plan.Plan, sections []edit.Section) (numbers []string) {
	var versions []*semver.Version
	for _, section := range sections {
		if section.Version != nil {
			versions = append(versions, section.Version)
		}
	}
	for _, release := range p.Previous.Releases.All {
		versions = append(versions, release.Version)
	}
	slices.SortFunc(versions, func(a, b *semver.Version) int { return b.Compare(a) })
	for _, version := range versions {
		if tag := p.Version.With(version); p.Previous.Before(tag) && tag.Before(p.Version) {
			numbers = append(numbers, tag.Number())
		}
	}
	return numbers
}

// setVersion replaces the latest of the earlier versions that a file holds, or the version that is all of the file.
// It reports whether the file then has the next one.
func setVersion(file *edit.File, next, previous string, interim []string) bool {
	if alone, ok := versioning.ParseTag(strings.TrimSpace(file.Text())); ok && alone.Prefix == "" {
		return replaceVersion(file, alone.Number(), next)
	}
	candidates := []string{previous, next}
	// A file that an interim release has been through has the previous version only where it means that one.
	if len(interim) > 0 {
		candidates = slices.Concat(interim, []string{next, previous})
	}
	return slices.ContainsFunc(candidates, func(old string) bool { return replaceVersion(file, old, next) })
}

// replaceVersion replaces a version where it is no part of a longer one, and reports whether it was anywhere.
func replaceVersion(file *edit.File, old, next string) (found bool) {
	inNumber := regexp.MustCompile(`(?:\d+\.)*\d*` + regexp.QuoteMeta(old) + `\d*(?:\.\d+)*`)
	file.Rewrite(func(line string) string {
		return inNumber.ReplaceAllStringFunc(line, func(number string) string {
			if number != old {
				return number
			}
			found = true
			return next
		})
	})
	return found
}
