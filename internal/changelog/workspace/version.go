package workspace

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// number gives the release its version and its tag, spelt as the previous one is.
func (w *Workspace) number(ctx context.Context, s span, sections []edit.Section, r *changelog.Release) (err error) {
	if w.wantsUnreleased() {
		r.Tag = "HEAD"
		return nil
	}
	spelling := s.previous
	if !spelling.Exists() {
		spelling.Prefix = w.cfg.Release.TagPrefix
	}
	tag := s.version
	switch {
	case !tag.Exists():
		if tag, err = w.next(ctx, spelling.Next(r.Bump), s.line, sections); err != nil {
			return err
		}
	case !s.tagged && tag.Prefix == "":
		tag = spelling.With(tag.Version)
	}
	r.Version, r.Tag = tag.Version.String(), tag.Name
	if !s.version.Exists() && s.line != nil && !s.line.Holds(tag.Version) {
		w.warn("These changes need %s, which is off the %s line of the branch %s.", tag.Name, s.line, s.line.Branch)
	}
	if s.previous.Exists() && r.Bump == versioning.BumpMajor && r.Bump.From(s.previous.Version).Exceeds(versioning.Step(s.previous.Version, tag.Version)) {
		w.warn("%s has breaking changes, which need %s.", tag.Name, s.previous.Next(r.Bump).Name)
	}
	return nil
}

// next raises the least version that the changes need: past the patches that a release
// branch has taken, to the start of this branch's line, and to the one that the changelog has opened.
func (w *Workspace) next(ctx context.Context, tag versioning.Tag, line *versioning.Line, sections []edit.Section) (versioning.Tag, error) {
	taken, err := w.repo.Tags(ctx)
	for tag.Version.Patch() > 0 && slices.Contains(taken, tag.Name) {
		tag = tag.Next(versioning.BumpPatch)
	}
	if line != nil && tag.Version.LessThan(line.First()) && !slices.Contains(taken, tag.With(line.First()).Name) {
		tag = tag.With(line.First())
	}
	if top := slices.IndexFunc(sections, func(s edit.Section) bool { return s.Version != nil }); top >= 0 {
		opened := tag.With(sections[top].Version)
		if opened.Version.GreaterThan(tag.Version) && !slices.Contains(taken, opened.Name) && (line == nil || line.Holds(opened.Version)) {
			tag = opened
		}
	}
	return tag, err
}
