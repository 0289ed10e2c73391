package discover

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/document"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

// proposeComponents returns an entry for each Pulumi component that has no schema file, with the command that has Pulumi
// infer the schema from the source. schemaFiles are the paths of the repository's Pulumi schemas, and taken the entries
// whose names are in use.
func (f *Finder) proposeComponents(
	ctx context.Context, in *tree.Tree, schemaFiles []string, taken []Proposal,
) ([]Proposal, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	plugins := lists.Filter(entries, f.isOwnPluginFile)

	// A schema outside all the plugins' folders is most likely that of a provider, which then is the plugin.
	for _, file := range schemaFiles {
		holdsFile := func(plugin git.Entry) bool { return tree.Within(path.Dir(plugin.Path), file) }
		if !slices.ContainsFunc(plugins, holdsFile) {
			return nil, nil
		}
	}

	var proposals []Proposal
	for _, plugin := range plugins {
		folder := path.Dir(plugin.Path)
		if slices.ContainsFunc(schemaFiles, func(file string) bool { return tree.Within(folder, file) }) {
			continue
		}

		name := componentName(ctx, in, plugin.Path)
		if slices.ContainsFunc(slices.Concat(taken, proposals), func(other Proposal) bool { return other.Name == name }) {
			name = plugin.Path
		}
		proposals = append(proposals, Proposal{Proposal: config.Proposal{
			Schema: config.Schema{Name: name, Command: "pulumi package get-schema " + localPluginPath(folder)},
			Remark: "This component has no schema file, so pulumi builds and runs it to get one.",
		}})
	}
	return proposals, nil
}

// isOwnPluginFile reports whether an entry is the PulumiPlugin.yaml of one of the repository's own plugins, and not that
// of an example or a test.
func (f *Finder) isOwnPluginFile(entry git.Entry) bool {
	name := path.Base(entry.Path)
	isPluginFile := name == "PulumiPlugin.yaml" || name == "PulumiPlugin.yml"
	return isPluginFile && !entry.Untracked && !tree.IsHidden(entry.Path) && f.tierOf(entry.Path) == tierOwn
}

// componentName returns the name that a PulumiPlugin.yaml gives, or else that of its folder.
func componentName(ctx context.Context, in *tree.Tree, file string) string {
	var plugin struct {
		Name string `yaml:"name"`
	}
	raw, _ := in.ReadFile(ctx, file)
	_ = document.UnmarshalYAML(file, raw, &plugin) // Pulumi will report a file that cannot be read.

	if folder := path.Dir(file); folder != "." {
		return cmp.Or(plugin.Name, path.Base(folder))
	}
	return cmp.Or(plugin.Name, "component")
}

// localPluginPath writes a folder for a shell, and with the "./" that keeps Pulumi from looking it up in a registry.
func localPluginPath(folder string) string {
	if folder == "." {
		return "./"
	}
	if quoted := text.ShellPath(folder); quoted != folder {
		return quoted
	}
	return "./" + folder
}
