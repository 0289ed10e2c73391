package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/discover"
	"github.com/schemarelease/schemarelease/internal/release/install"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Shipped is what one release puts into a cluster, or manages there.
type Shipped struct {
	// Files are its CRDs, and the manifests that the config lists or renders.
	Files []install.File
	// Providers are its Pulumi schemas.
	Providers []*schema.Schema
	// Kubernetes is that section of the release's config.
	Kubernetes config.Kubernetes
	// Skipped has a sentence for each schema or set of manifests that could not be read.
	Skipped []text.Rich
}

// ReadShipped loads what the release with a tree's files ships: its CRDs, manifests and Pulumi schemas. The table of
// Kubernetes versions is worked out from those. A schema or a set of manifests that cannot be read is listed as
// skipped, and is no error. The options have to come from ForPast.
func ReadShipped(ctx context.Context, in *tree.Tree, options Options) (Shipped, error) {
	c := &comparer{Options: options, built: options.newBuilds(), before: tree.Empty(), after: in}
	defer c.built.remove()
	if err := c.listSchemas(ctx); err != nil {
		return Shipped{}, err
	}
	// An old release may have none of today's schemas, but others. The project's files that no known schema holds are
	// then searched for schemas, which are added to c.newSchemas.
	hasSchema := func(entry config.Schema) bool { return !entry.Ignore && c.hasSchema(ctx, in, entry) }
	// listSchemas has made that search already if it had no list to go by, as for a project that gives only its folders.
	wasSearched := c.needsSearch()
	if !slices.ContainsFunc(c.newSchemas, hasSchema) && !wasSearched {
		err := c.addFound(ctx, in, c.isUnlisted, &c.newSchemas)
		if err != nil {
			return Shipped{}, err
		}
	}

	shipped := Shipped{Kubernetes: c.kubernetesOf(ctx, in)}
	for _, p := range c.pairSchemas(ctx) {
		// A provider's binary takes long to build, and tells nothing of Kubernetes' releases.
		if p.new.Binary() != "" {
			continue
		}
		if err := c.loadSide(ctx, in, &p.new); err != nil {
			c.Skipped = append(c.Skipped, text.Richf("The schema `%s` could not be read: %v.", p.name, err))
			continue
		}
		shipped.Files = append(shipped.Files, install.FilesOf(p.name, p.new.loaded)...)
		if p.new.loaded != nil && p.new.loaded.Format == schema.Pulumi {
			shipped.Providers = append(shipped.Providers, p.new.loaded)
		}
	}

	manifests, err := c.readManifests(ctx, in, shipped.Kubernetes)
	if err != nil {
		c.Skipped = append(c.Skipped, text.Richf("The manifests could not be read: %v.", err))
	}
	shipped.Files = append(shipped.Files, manifests...)
	shipped.Skipped = c.Skipped
	return shipped, ctx.Err()
}

// compareInstallation checks which Kubernetes releases accept the CRDs and manifests of each tree. It adds a finding
// where the new tree installs on fewer than the old, or not on all that its config supports. Where a failure may be
// skipped, as in a review of past releases, a manifest that cannot be read gives a warning and no error.
func (c *comparer) compareInstallation(ctx context.Context, pairs []*pair) error {
	oldSettings, newSettings := c.kubernetesOf(ctx, c.before), c.kubernetesOf(ctx, c.after)
	newManifests, err := c.readManifests(ctx, c.after, newSettings)
	if err != nil && !c.maySkip(ctx, err) {
		return err
	}
	if err != nil {
		c.warn("It was not checked which Kubernetes releases install the manifests: %v.", err)
	}

	// A side's Changed files are checked first, and All is called only if they leave a doubt. Manifests are not paired
	// as schemas are, so any new one may have changed. The old ones can wait for All, since leaving them out only makes
	// the old side seem to install on more, which hides no loss.
	before := install.Side{Supported: oldSettings.Versions.Releases}
	after := install.Side{Supported: newSettings.Versions.Releases, Changed: newManifests}
	for _, p := range pairs {
		before.Changed = append(before.Changed, install.FilesOf(p.name, p.old.loaded)...)
		after.Changed = append(after.Changed, install.FilesOf(p.name, p.new.loaded)...)
	}
	before.All = func() []install.File {
		oldManifests, err := c.readManifests(ctx, c.before, oldSettings)
		if err != nil {
			c.warn("The manifests of %s could not be read, so only its schemas tell where it installed: %v.", c.before, err)
		}
		return append(c.allSchemaFiles(ctx, c.before, pairs, (*pair).oldSide), oldManifests...)
	}
	after.All = func() []install.File {
		return append(c.allSchemaFiles(ctx, c.after, pairs, (*pair).newSide), newManifests...)
	}

	if c.Installs == nil {
		c.Installs = &install.Reader{}
	}
	findings, err := c.Installs.Compare(install.Comparison{Old: before, New: after, IsRelease: c.WholeRelease})
	if err != nil && c.maySkip(ctx, err) {
		c.warn("It was not checked which Kubernetes releases install %s: %v.", c.after, err)
		return nil
	}
	c.Findings = append(c.Findings, findings...)
	return err
}

// usesCurrentConfig reports whether the config that was loaded for this run applies to in, which is one of the two
// compared trees. It applies to the working tree, and normally to the new tree. Any other tree may be from before the
// config was written as it is now.
func (c *comparer) usesCurrentConfig(in *tree.Tree) bool {
	isEmptyTree := in.Store == nil // That stands for the time before a first release.
	isWorkingTree := !isEmptyTree && in.Commit == ""
	if isWorkingTree {
		return true
	}
	mayBePastRelease := c.AllowAbsent // Only such a release is allowed to lack a schema that the config lists.
	return in == c.after && !mayBePastRelease
}

// kubernetesOf returns the config's "kubernetes" section, with the supported versions and the manifests, for one of the
// two compared trees. The files that are checked out get today's config, and any other tree gets the config that it has
// itself. If that lists no manifests, it may be from before the list was added, so today's list is used.
func (c *comparer) kubernetesOf(ctx context.Context, in *tree.Tree) config.Kubernetes {
	if c.usesCurrentConfig(in) {
		return c.Config.Kubernetes
	}

	own, _ := config.KubernetesIn(ctx, in) // A config that cannot be read promises nothing.
	if len(own.Manifests) == 0 {
		own.Manifests = c.Config.Kubernetes.Manifests
	}
	return own
}

// readManifests reads or renders the manifests that the settings list for the chosen project. A path that today's files
// lack is an error, and one that a past release lacks is not.
func (c *comparer) readManifests(ctx context.Context, in *tree.Tree, settings config.Kubernetes) ([]install.File, error) {
	if in.Store == nil {
		return nil, nil // Before a first release, there are no files.
	}
	isOwn := func(entry config.Manifests) bool {
		return c.Config.Project == nil || slices.Contains(c.Config.ProjectsOf(entry.AsSchema()), c.Config.Project.Name)
	}

	var files []install.File
	for _, entry := range lists.Filter(settings.Manifests, isOwn) {
		// Manifests are read as one side of a schema is: from the files at a path, or from a command's output.
		listed := side{Schema: entry.AsSchema()}
		filesAtPath, err := locate(ctx, in, listed)
		if err != nil {
			return nil, err
		}
		set, err := c.read(ctx, in, listed, filesAtPath, nil) // No files are known yet that could be reused.
		if err != nil {
			return nil, err
		}
		if len(set.Files) == 0 && c.usesCurrentConfig(in) {
			return nil, fmt.Errorf("%s: kubernetes.manifests lists %s, and %s has no manifest there", c.Config.Name(), listed.Where(), in)
		}
		files = append(files, install.ManifestFiles(set)...)
	}
	return files, nil
}

// allSchemaFiles returns the files of all the CRDs that a tree has, for checking where it installs. sideOf picks that
// tree's side of each pair. It loads in full the schemas that the comparison skipped as unchanged, or cut down to their
// changed files. One that fails to load is left out, since a fault in an unchanged file is reported only when it next
// changes.
func (c *comparer) allSchemaFiles(ctx context.Context, in *tree.Tree, pairs []*pair, sideOf func(*pair) *side) []install.File {
	var files []install.File
	for _, p := range pairs {
		s := *sideOf(p)
		needsLoading := p.isAbridged || (p.isUnchanged && mayHoldCRDs(s))
		if needsLoading {
			s.loaded = c.loadUnchanged(ctx, in, s)
		}
		files = append(files, install.FilesOf(p.name, s.loaded)...)
	}
	return files
}

// mayHoldCRDs tells from its path whether a schema could be a set of CRDs. That spares a Pulumi provider the loading of
// a large schema that has not changed.
func mayHoldCRDs(s side) bool { return !discover.IsPulumiPlace(s.Path) }
