package releaseplease

import (
	"context"
	"slices"

	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// AppFile holds the settings of release-please's GitHub app. relbot follows none of them.
const AppFile = ".github/release-please.yml"

// appRunSettings say only when and where the app itself runs.
var appRunSettings = []string{"primaryBranch", "handleGHRelease", "manifest", "onDemand"}

// UnfollowedOfApp lists the settings of release-please's GitHub app (AppFile) that may change a release, so that the
// user can be warned that relbot ignores them. It leaves out those that only say when the app runs, and those that only
// point to files that relbot has read as cfg, which may be nil. It is empty if there is no such file.
func UnfollowedOfApp(ctx context.Context, files tree.Files, cfg *Config) ([]string, error) {
	data, err := files.ReadFile(ctx, AppFile)
	if data == nil {
		return nil, err
	}
	file, err := source.NewFile(AppFile, files.Label(AppFile), data)
	if err != nil {
		return nil, err
	}
	documents, err := document.Parse(file, document.RootOnly)
	if len(documents) == 0 || err != nil {
		return nil, err
	}

	var names []string
	for _, setting := range documents[0].Open().Members {
		if !slices.Contains(appRunSettings, setting.Name) && !cfg.wasReadFrom(setting.Text()) {
			names = append(names, setting.Name)
		}
	}
	return names, nil
}

// wasReadFrom reports whether a path is that of the configuration or of its manifest. It is false if c is nil.
func (c *Config) wasReadFrom(path string) bool {
	if c == nil {
		return false
	}
	manifest := c.Packages[0].Manifest // All packages share one manifest file.
	return path == c.File || (manifest != nil && path == manifest.Path)
}
