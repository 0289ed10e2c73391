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

// proposeComponents returns an entry for a first config for each Pulumi component that has a PulumiPlugin.yaml but no
// schema file. The entry's command has Pulumi infer the schema from the source. schemaFiles are the paths of the
// repository's Pulumi schemas. taken are the entries so far, and a component whose name is in use is named by its file.
func (f *Finder) proposeComponents(
	ctx context.Context, in *tree.Tree, schemaFiles []string, taken []Proposal,
) ([]Proposal, error) {
	entries, err := in.Entries(ctx)
	if err != nil {
		return nil, err
	}
	plugins := lists.Filter(entries, f.isOwnPluginFile)

	// A schema outside all the plugins' folders most likely means that the plugin is a provider, which keeps its schema
	// elsewhere. Nothing then has to be inferred.
	for _, file := range schemaFiles {
		holdsFile := func(plugin git.Entry) bool { return tree.Within(path.Dir(plugin.Path), file) }
		if !slices.ContainsFunc(plugins, holdsFile) {
			return nil, nil
		}
	}

	var proposals []Proposal
	for _, plugin := range plugins {
		folder := path.Dir(plugin.Path)
		hasSchemaFile := slices.ContainsFunc(schemaFiles, func(file string) bool { return tree.Within(folder, file) })
		if hasSchemaFile {
			continue
		}

		name := componentName(ctx, in, plugin.Path)
		hasSameName := func(other Proposal) bool { return other.Name == name }
		if slices.ContainsFunc(taken, hasSameName) || slices.ContainsFunc(proposals, hasSameName) {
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

// componentName returns a name for a Pulumi component, given the path of its PulumiPlugin.yaml. That is the name in the
// file, or else the name of its folder, or "component" at the repository's root.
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

// localPluginPath writes a plugin's folder as the argument of "pulumi package get-schema" in a shell command: "vpc"
// becomes "./vpc". The "./" keeps Pulumi from looking the name up in a registry.
func localPluginPath(folder string) string {
	if folder == "." {
		return "./"
	}
	if quoted := text.ShellPath(folder); quoted != folder {
		return quoted // ShellPath puts "./" before a path that it has to quote.
	}
	return "./" + folder
}
