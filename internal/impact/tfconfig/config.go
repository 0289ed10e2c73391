// Package tfconfig reads Terraform and OpenTofu configuration for what it declares, sets and reads.
//
// Load parses the files and follows the calls of modules. Each call gives its module a scope, in which the names that
// expressions use have their definitions. Package tfeval does the evaluating.
package tfconfig

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/impact/usage"
	"github.com/schemarelease/schemarelease/internal/input/source"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// Request says what configuration to load.
type Request struct {
	// Files are those that the user gave. Sources reads the modules that they call.
	Files   []source.File
	Sources *source.Reader
	// Roots are the paths that the user named. A folder is a root module if it is among them, or if no other calls it.
	Roots []string
	// Adopt turns a subject's key as the files have it into that of the schema.
	Adopt func(key schema.Key) schema.Key
}

// Config is some root modules, with all the modules that they call.
type Config struct {
	// Usage has the objects that the modules declare, and what could not be read. Values are worked out on
	// demand, so that can add to its Problems later.
	usage.Usage
	// Given are the folders of the files that the user gave.
	Given []*Folder
	// Projects are the root modules.
	Projects []*Project

	roots                  []*scope
	withProviderAsInSchema func(key schema.Key) schema.Key
	// isReported has the problems that were recorded, since several calls of a module may lead to one.
	isReported map[string]bool
	// comparison is set while Reads runs.
	comparison *comparison
}

// Load reads the user's Terraform files and the modules that they call, and lists the objects that those declare.
// Whatever it cannot read is among the result's Problems.
func Load(ctx context.Context, request Request) *Config {
	// The files may know a provider by another name than its schema does, such as google-beta for google. request.Adopt
	// puts the schema's name into a subject's key.
	c := &Config{withProviderAsInSchema: request.Adopt, isReported: map[string]bool{}}
	l := newLoader(ctx, request.Sources, c)

	// The user may have written the path of one folder in several ways.
	byDir := lists.ByKey(request.Files, func(file source.File) string { return l.absolute(path.Dir(file.Path)) })
	for _, absolute := range slices.Sorted(maps.Keys(byDir)) {
		dir := path.Dir(byDir[absolute][0].Path)
		folder := l.add(dir, byDir[absolute])
		// If the user left out some of the folder's files, those may declare or use anything, so less can be concluded.
		folder.IsPartial = l.hasOtherFiles(dir, byDir[absolute])
		c.Given = append(c.Given, folder)
	}

	// A module may serve both Terraform and OpenTofu, and has to work with each.
	c.roots = l.rootsFor(openTofu, request.Roots)
	if l.differsByProgram() {
		c.roots = append(c.roots, l.rootsFor(terraform, request.Roots)...)
	}
	for _, root := range c.roots {
		root.eachScope((*scope).addObjects)
	}
	c.Projects = projectsOf(c.roots)

	for _, from := range slices.Sorted(maps.Keys(l.unread)) {
		c.NotFollowed = append(c.NotFollowed, l.unread[from])
	}
	if len(l.unread) > 0 {
		c.BlindSpots = append(c.BlindSpots, usage.BlindSpot{Why: finding.InUnreadModule})
	}
	return c
}

// report records a problem, unless it has been recorded before.
func (c *Config) report(problem error) {
	if !c.isReported[problem.Error()] {
		c.isReported[problem.Error()] = true
		c.Problems = append(c.Problems, problem)
	}
}

// SubjectOf returns the subject that a block in one of a folder's files declares, and reports whether it declares one.
func (c *Config) SubjectOf(folder *Folder, block *hclsyntax.Block) (schema.Key, bool) {
	// Either program's module would do for most folders. Where main.tf and main.tofu both exist, one has to be chosen,
	// and Load too starts from OpenTofu's.
	m := folder.moduleFor(openTofu)

	// A block in an override file has its provider from the block that it overrides.
	if merged := m.named[AddressOf(block)]; merged != nil {
		block = merged
	}
	key, isSubject := m.subjectOf(block)
	return c.withProviderAsInSchema(key), isSubject
}
