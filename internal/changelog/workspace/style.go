package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"text/template"

	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/note"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// chooseStyle returns the style to write a release in: the built-in one that a flag or the config names, or else the
// repository's own. It comes with the user's template and the categories of .github/release.yml, where those apply.
func (w *Workspace) chooseStyle(ctx context.Context, p *plan.Plan) (chosen style.Style, err error) {
	if name := cmp.Or(w.Style, w.cfg.Changelog.Style); name != "" {
		chosen, err = style.Named(name)
	} else {
		chosen, err = w.repositoryStyle(ctx, p)
	}
	if err != nil {
		return chosen, err
	}
	chosen.WithoutReport = w.WithoutReport

	chosen.Template, err = w.readTemplate(ctx)
	if err != nil {
		return chosen, err
	}
	if chosen.FollowsGitHub() {
		chosen.Categories, err = w.readCategories(ctx)
	}
	return chosen, err
}

// readTemplate reads the user's template for a release, and returns nil if none is asked for.
// A style that is given as a flag overrides the config's template.
func (w *Workspace) readTemplate(ctx context.Context) (*template.Template, error) {
	configured := string(w.cfg.Changelog.Template)
	if w.Style != "" {
		configured = ""
	}
	folder, path := w.flagOrConfigPath(w.Template, configured)
	if path == "" {
		return nil, nil
	}

	data, err := folder.ReadFile(ctx, path)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, fmt.Errorf("%s: there is no such template", path)
	}
	return style.ParseTemplate(note.File{Path: path, Data: data})
}

// readCategories reads .github/release.yml, which sorts pull requests under headings, if there is one. It warns if that
// file needs their labels and there is no GitHub token to read them with.
func (w *Workspace) readCategories(ctx context.Context) (style.Categories, error) {
	path, data, err := tree.ReadFirst(ctx, w.root, style.CategoryFiles()...)
	if data == nil {
		return style.Categories{}, err
	}

	categories, err := style.ParseCategories(note.File{Path: path, Data: data})
	if categories.NeedsLabels() && w.GitHub == nil {
		w.warn("%s sorts changes by label, and labels are read only with GITHUB_TOKEN.", path)
	}
	return categories, err
}

// repositoryStyle learns the style of the repository's changelog, and adds what the configuration of changie, chloggen or
// release-please says. With release-please, it also teaches w.Reader the commit types that have a section.
func (w *Workspace) repositoryStyle(ctx context.Context, p *plan.Plan) (style.Style, error) {
	existing, err := w.changelogOnDisk(ctx)
	if err != nil {
		return style.Style{}, err
	}
	base, err := style.Named(w.likelyStyle())
	if err != nil {
		return base, err
	}
	// The sections of this release and of untagged ones may be relbot's own output, which is no model to learn from.
	isDraft := func(section edit.Section) bool {
		version := p.Version.With(section.Version)
		return version.Is(p.Version) || isUpcoming(p, version)
	}
	learnt := style.Learn(existing.File, base, isDraft)

	if w.Reader.KeepsChangie() && w.Reader.Changie.HasFormats() {
		learnt.Changie, err = w.changieStyle(ctx, p)
		return learnt, err
	}

	if w.Reader.Chloggen != nil {
		learnt.FollowChloggen(w.Reader, existing.File, isDraft)
	} else if pkg := w.releasePleasePackage(); pkg != nil {
		w.Reader = w.Reader.WithCommitTypes(learnt.FollowReleasePlease(pkg.Sections))
	}
	return learnt, nil
}

// likelyStyle guesses a built-in style from the repository's files, for a changelog that shows no style of its own.
func (w *Workspace) likelyStyle() config.ChangelogStyle {
	has := func(glob string) bool {
		found, _ := fs.Glob(w.disk(), glob)
		return len(found) > 0
	}
	switch {
	case has(w.Reader.FragmentDir()) && w.Reader.Plain == nil, has("terraform-registry-manifest.json"):
		return style.HashiCorp
	case has(".github/release.y*ml"):
		return style.GitHub
	case has("provider/cmd/pulumi-resource-*"):
		return style.Pulumi
	default:
		return style.KeepAChangelog
	}
}
