package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/edit"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/release/plan"
)

// style is the one that was asked for, or else the repository's own, with its template or categories.
func (w *Workspace) style(ctx context.Context, p *plan.Plan) (chosen style.Style, err error) {
	name, template := cmp.Or(w.Style, w.cfg.Changelog.Style), string(w.cfg.Changelog.Template)
	if w.Style != "" {
		template = ""
	}
	if name != "" {
		chosen, err = style.Named(name)
	} else {
		chosen, err = w.ownStyle(ctx, p)
	}
	if err != nil {
		return chosen, err
	}
	chosen.WithoutReport = w.WithoutReport
	if from, template := w.given(w.Template, template); template != "" {
		file, err := changelog.FirstFile(ctx, from, template)
		if file == nil {
			return chosen, cmp.Or(err, fmt.Errorf("%s: there is no such template", template))
		}
		if chosen.Template, err = style.ParseTemplate(*file); err != nil {
			return chosen, err
		}
	}
	if !chosen.FollowsGitHub() {
		return chosen, nil
	}
	file, err := changelog.FirstFile(ctx, w.root, style.CategoryFiles()...)
	if file == nil {
		return chosen, err
	}
	if chosen.Categories, err = style.ParseCategories(*file); chosen.Categories.NeedsLabels() && w.GitHub == nil {
		w.warn("%s sorts changes by label, and labels are read only with GITHUB_TOKEN.", file.Path)
	}
	return chosen, err
}

// ownStyle is the form that the changelog shows, with what the configuration of changie or of release-please says.
func (w *Workspace) ownStyle(ctx context.Context, p *plan.Plan) (style.Style, error) {
	existing, err := w.Changelog(ctx)
	if err != nil {
		return style.Style{}, err
	}
	base, err := style.Named(w.likelyStyle())
	if err != nil {
		return base, err
	}
	own := style.Learn(existing.File, base, func(section edit.Section) bool {
		version := p.Version.With(section.Version)
		return version.Is(p.Version) || isUpcoming(p, version)
	})
	if w.Reader.KeepsChangie() && w.Reader.Changie.HasFormats() {
		own.Changie, err = w.changieStyle(ctx, p)
		return own, err
	}
	file, err := changelog.FirstFile(ctx, w.root, changelog.ReleasePleaseFiles()...)
	if file == nil {
		return own, err
	}
	folder := "."
	if w.cfg.Project != nil {
		folder = w.cfg.Project.Paths[0]
	}
	types, err := own.FollowReleasePlease(*file, folder)
	w.Reader = w.Reader.WithCommitTypes(types)
	return own, err
}

// likelyStyle is the built-in style for a changelog that shows none.
func (w *Workspace) likelyStyle() config.ChangelogStyle {
	for _, sign := range []struct {
		pattern string
		style   config.ChangelogStyle
	}{
		{w.Reader.FragmentDir(), style.HashiCorp},
		{"terraform-registry-manifest.json", style.HashiCorp},
		{".github/release.y*ml", style.GitHub},
		{"provider/cmd/pulumi-resource-*", style.Pulumi},
	} {
		if found, _ := fs.Glob(w.disk(), sign.pattern); len(found) > 0 {
			return sign.style
		}
	}
	return style.KeepAChangelog
}
