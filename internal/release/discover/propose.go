package discover

import (
	"cmp"
	"context"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff/compare"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Propose lists the schemas for a first config, and what it passed over. A command
// is only ever proposed, never assumed: it runs because a config says so.
func (f *Finder) Propose(ctx context.Context, in *tree.Tree) ([]config.Proposal, []PassedOver, error) {
	known, err := terraformProvider(ctx, in)
	if err == nil {
		known, err = WithUsual(ctx, in, ".", known)
	}
	if err != nil {
		return nil, nil, err
	}
	sources, err := f.sources(ctx, in, func(string) bool { return true }, untracked)
	if err != nil {
		return nil, nil, err
	}
	var proposals []config.Proposal
	var settled []Source
	for _, one := range known {
		whole := Source{Path: one.Path}
		sources = slices.DeleteFunc(sources, func(s Source) bool {
			if one.Holds(s.Path) {
				whole.Format, whole.Members, whole.files = s.Format, append(whole.Members, s.Members...), append(whole.files, s.files...)
			}
			return one.Holds(s.Path)
		})
		proposal := rendered(ctx, in, one, whole)
		// A usual place is compared unless it is ignored, and under its own name a baseline's would be taken unrendered.
		if proposal.Path == "" {
			proposal.Name += "-rendered"
			proposals = append(proposals, config.Proposal{Schema: config.Schema{Path: one.Path, Ignore: true}, Remark: "These are compared as the next entry renders them."})
		}
		settled, proposals = append(settled, whole), append(proposals, proposal)
	}
	chosen, passed := f.choose(ctx, in, sources, settled)
	for i, named := range Name(chosen, known) {
		proposals = append(proposals, rendered(ctx, in, named, chosen[i]))
	}
	for i := range proposals {
		proposals[i].Bridged = isBridged(ctx, in, proposals[i].Path)
	}
	return proposals, passed, nil
}

// isBridged is false for a schema that cannot be read, which the first comparison reports.
func isBridged(ctx context.Context, in *tree.Tree, file string) bool {
	if !tree.IsDocument(file) {
		return false
	}
	raw, _ := in.ReadFile(ctx, file)
	read, _ := source.NewFile(file, file, raw)
	loaded, err := compare.Load(source.Set{Files: []source.File{read}})
	return err == nil && loaded.Package.Bridged
}

// rendered has a kustomization that patches a source's CRDs built, where a program for that is at hand.
func rendered(ctx context.Context, in *tree.Tree, entry config.Schema, s Source) config.Proposal {
	if s.Format != schema.CRD || len(s.files) == 0 || entry.Command != "" {
		return config.Proposal{Schema: entry}
	}
	folder, whole := patchedBy(ctx, in, s)
	if folder == "" {
		return config.Proposal{Schema: entry}
	}
	const unpatched = "A kustomization patches these CRDs, and its patches are not compared. "
	if !whole {
		return config.Proposal{Schema: entry, Remark: unpatched + "It leaves some of them out, or the command would be: kustomize build " + text.ShellPath(folder)}
	}
	for _, renderer := range [][2]string{{"kustomize", "build"}, {"kubectl", "kustomize"}} {
		if _, err := exec.LookPath(renderer[0]); err == nil {
			return config.Proposal{Schema: config.Schema{Name: entry.Name, Command: renderer[0] + " " + renderer[1] + " " + text.ShellPath(folder)}}
		}
	}
	return config.Proposal{Schema: entry, Remark: unpatched + "With kustomize installed, init writes: kustomize build " + text.ShellPath(folder)}
}

var tellsNothing = regexp.MustCompile(`^(?:config|crds?|bases|charts?|helm|deploy|manifests?|templates|install|pkg|apis?|cmd|\.)$`)

// Name makes entries of sources, with names that differ from each other and from those that are taken.
func Name(sources []Source, taken config.Schemas) config.Schemas {
	all := slices.Clone(taken)
	for _, s := range sources {
		folders := strings.Split(s.Path, "/")
		if tree.IsDocument(s.Path) {
			folders[len(folders)-1], _, _ = strings.Cut(folders[len(folders)-1], ".")
		}
		entry := config.Schema{Name: cmp.Or(strings.Join(slices.DeleteFunc(folders, tellsNothing.MatchString), "-"), "crds"), Path: s.Path}
		switch {
		case s.Format == schema.Pulumi:
			entry.Name = s.Members[0]
		case len(sources)+len(taken) == 1:
			entry.Name = "crds"
		}
		if slices.ContainsFunc(all, func(other config.Schema) bool { return other.Name == entry.Name }) {
			entry.Name = s.Path
		}
		if s.Command != "" {
			entry.Path, entry.Command = "", s.Command
		}
		all = append(all, entry)
	}
	return all[len(taken):]
}

var providerModule = regexp.MustCompile(`(?m)^module\s+"?(?:\S*/)?terraform-provider-([a-z0-9-]+)(?:/v\d+)?"?\s*$`)

// terraformProvider is how to build the provider, in a repository that is one.
func terraformProvider(ctx context.Context, in *tree.Tree) (config.Schemas, error) {
	module, err := in.ReadFile(ctx, "go.mod")
	match := providerModule.FindSubmatch(module)
	if match == nil {
		return nil, err
	}
	binary := "bin/terraform-provider-" + string(match[1])
	return config.Schemas{{Name: string(match[1]), Path: source.ProviderScheme + binary, Command: "go build -o " + binary + " .", Probe: true}}, nil
}
