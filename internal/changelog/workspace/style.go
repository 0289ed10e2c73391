package workspace

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"

	"github.com/schemarelease/schemarelease/internal/changelog"
	"github.com/schemarelease/schemarelease/internal/changelog/style"
	"github.com/schemarelease/schemarelease/internal/config"
)

// style is the one that was asked for, or else the changelog's own, with its template or categories.
func (w *Workspace) style(ctx context.Context) (style.Style, error) {
	chosen, err := w.builtInStyle(ctx)
	if err != nil {
		return chosen, err
	}
	chosen.WithoutReport = w.WithoutReport
	configured := string(w.cfg.Changelog.Template)
	if w.Style != "" {
		configured = ""
	}
	if from, name := w.given(w.Template, configured); name != "" {
		file, err := changelog.FirstFile(ctx, from, name)
		if file == nil {
			return chosen, cmp.Or(err, fmt.Errorf("%s: there is no such template", name))
		}
		if chosen.Template, err = style.ParseTemplate(*file); err != nil {
			return chosen, err
		}
	}
	if chosen.Name != style.GitHub {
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

func (w *Workspace) builtInStyle(ctx context.Context) (style.Style, error) {
	if name := cmp.Or(w.Style, w.cfg.Changelog.Style); name != "" {
		return style.Named(name)
	}
	existing, err := w.Changelog(ctx)
	if err != nil {
		return style.Style{}, err
	}
	if detected, ok := style.Detect(existing.File); ok {
		return detected, nil
	}
	for _, sign := range []struct {
		pattern string
		style   config.ChangelogStyle
	}{
		{w.Reader.FragmentDir(), style.HashiCorp},
		{"terraform-registry-manifest.json", style.HashiCorp},
		{".github/release.y*ml", style.GitHub},
		{"provider/cmd/pulumi-resource-*", style.Pulumi},
	} {
		if found, _ := fs.Glob(os.DirFS(w.repo.Dir), sign.pattern); len(found) > 0 {
			return style.Named(sign.style)
		}
	}
	return style.Named(style.KeepAChangelog)
}
