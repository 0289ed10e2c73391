package plan

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/client/git"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/release/gosdk"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// goSDKPair is the Go SDK of one Pulumi schema in both trees. old is nil if only the new tree has it.
type goSDKPair struct {
	schemaName string
	old, new   *gosdk.SDK
}

// readGoSDKs finds the Go SDK of each of the new tree's Pulumi schemas, in both trees, and keeps them so that AsRelease
// can check their module paths. A go.mod of the new tree that cannot be read is listed as not checked.
func (c *comparer) readGoSDKs(ctx context.Context, pairs []*pair) error {
	if !slices.ContainsFunc(pairs, (*pair).mayBePulumi) {
		return nil // That spares the listing of the whole tree.
	}
	entries, err := c.after.Entries(ctx)
	if err != nil {
		return err
	}
	modules := lists.Filter(entries, gosdk.IsModuleFile)
	if len(modules) == 0 {
		return nil
	}
	isEdited := func(module git.Entry) bool { return c.isEdited(ctx, module.Path) }
	// Even with an unchanged schema, an SDK can be wrong: for the release's version, or after an edit of its go.mod.
	needsUnchanged := c.WholeRelease || slices.ContainsFunc(modules, isEdited)
	hasSDKFolder := slices.ContainsFunc(entries, func(entry git.Entry) bool { return strings.Contains("/"+entry.Path, "/sdk/") })

	for _, p := range pairs {
		before, after := p.old.loaded, p.new.loaded
		if p.isUnchanged && needsUnchanged && mayHaveGoSDK(p.new, hasSDKFolder) {
			after = c.loadUnchanged(ctx, c.after, p.new)
			before = after
		}

		sdk, err := goSDKOf(ctx, c.after, after)
		if err != nil {
			c.notChecked(finding.GoModuleUnread{Schema: p.name, Problem: err})
		}
		if sdk != nil {
			old, _ := goSDKOf(ctx, c.before, before) // An SDK that cannot be read has no defect that this release inherits.
			c.goSDKs = append(c.goSDKs, goSDKPair{schemaName: p.name, old: old, new: sdk})
		}
	}
	return ctx.Err()
}

// mayBePulumi reports whether the schema may be a Pulumi package in the new tree, and so may have a Go SDK. An
// unchanged schema is not loaded, so its format is unknown. It then counts if it is a single JSON or YAML file, as a
// Pulumi schema is.
func (p *pair) mayBePulumi() bool {
	if p.new.loaded != nil {
		return p.new.loaded.Format == schema.Pulumi
	}
	return p.isUnchanged && tree.IsDocument(p.new.Path)
}

// mayHaveGoSDK guesses from paths alone whether a schema could be a Pulumi package with a Go SDK. It has to be a single
// JSON or YAML file, and either be named like schema.json, or be in a repository that has a folder called sdk
// (hasSDKFolder). That spares an operator, which has a go.mod too, the loading of CRDs that have not changed.
func mayHaveGoSDK(s side, hasSDKFolder bool) bool {
	return tree.IsDocument(s.Path) && (hasSDKFolder || strings.HasPrefix(path.Base(s.Path), "schema."))
}

// goSDKOf returns the Go SDK that a tree has for a schema, or nil if there is none or the schema is no Pulumi package.
func goSDKOf(ctx context.Context, in *tree.Tree, loaded *schema.Schema) (*gosdk.SDK, error) {
	if loaded == nil || loaded.Format != schema.Pulumi {
		return nil, nil
	}
	return gosdk.Find(ctx, in, loaded.Package)
}

// AsRelease returns the comparison with the findings on Pulumi Go SDKs that depend on version numbers. previous is the
// version of the old tree, and version that of the new one. Either may be the zero Tag.
//
// First it adds or drops the finding that an SDK's import path has moved, as the go.mod files show. Then it adds the
// defects that keep Go users from fetching the SDK, such as a module without /v2 at v2.0.0. A defect that the previous
// release had too gives only a warning.
func (c Comparison) AsRelease(previous, version versioning.Tag) Comparison {
	for _, sdk := range c.goSDKs {
		c.Findings = sdk.withMoveOfImportPath(c.Findings, previous)

		defects := sdk.new.Defects(version)
		fresh := sdk.withoutInherited(defects, previous, version)
		switch {
		case len(fresh) > 0:
			// One edit of the module line usually mends them all, so the first stands for the rest.
			c.Findings = sdk.withFinding(c.Findings, fresh[0])
		case len(defects) > 0:
			c.Warnings = slices.Concat(c.Warnings, []text.Rich{text.Richf(
				"Go users still cannot fetch the SDK of `%s`: the module `%s` in `%s` does not fit its import path or its major version.",
				sdk.schemaName, sdk.new.Module, sdk.new.File)})
		}
	}
	return c
}

// withMoveOfImportPath corrects the finding that the SDK's Go import path has changed, using what the go.mod files
// show. It adds the finding if the path has changed and the schemas do not show it.
//
// It drops the finding if the change only repairs the previous release. Say v2.0.0 was released with a path that lacks
// /v2, so that Go could not fetch it. Adding /v2 then breaks nobody, and must not call for v3.0.0.
func (p goSDKPair) withMoveOfImportPath(findings []finding.Finding, previous versioning.Tag) []finding.Finding {
	isMove := func(f finding.Finding) bool {
		return f.Schema == p.schemaName && f.Change.About == finding.GoImportPath
	}
	onlyRepairsPrevious := p.new.Mends(p.old, previous)
	if onlyRepairsPrevious {
		return lists.Reject(findings, isMove)
	}

	move, hasMoved := p.new.MoveOfDefaultPath(p.old)
	if !hasMoved || slices.ContainsFunc(findings, isMove) {
		return findings
	}
	return p.withFinding(findings, move)
}

// withFinding returns a sorted copy of findings with f added, marked as belonging to the SDK's schema.
func (p goSDKPair) withFinding(findings []finding.Finding, f finding.Finding) []finding.Finding {
	f.Schema = p.schemaName
	all := append(slices.Clone(findings), f)
	finding.Sort(all)
	return all
}

// withoutInherited leaves out the Go SDK's defects that the previous release had too, since the gate judges only what a
// release changes. previous and version are the versions of the old and the new tree, or zero Tags. If the previous one
// is a pre-release and the new one has a version, all the defects stay, since a pre-release is made to find them in
// time.
func (p goSDKPair) withoutInherited(defects []finding.Finding, previous, version versioning.Tag) []finding.Finding {
	if version.Exists() && previous.Exists() && previous.IsPrerelease() {
		return defects
	}
	inherited := lists.Map(p.old.Defects(previous), func(f finding.Finding) string { return f.Cause })
	return lists.Reject(defects, func(f finding.Finding) bool { return slices.Contains(inherited, f.Cause) })
}

// goSDKReminders returns a warning for each Go SDK whose module path has to change before the next version is released,
// as to end in /v2 for v2.0.0. It does so only if the changes need a major bump. It is for changes that are not yet a
// release, such as a pull request, where the old path is no defect yet.
func (c Comparison) goSDKReminders(next versioning.Tag, bump versioning.Bump) []text.Rich {
	if bump != versioning.BumpMajor {
		return nil
	}

	var reminders []text.Rich
	for _, sdk := range c.goSDKs {
		if needed := sdk.new.ModuleFor(next); needed != sdk.new.Module {
			reminders = append(reminders, text.Richf(
				"Before %s is released, `%s` has to declare the module `%s`, and the schema's Go import path has to follow.",
				next.Name, sdk.new.File, needed))
		}
	}
	return reminders
}
