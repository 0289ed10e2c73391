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

// readGoSDKs finds the Go SDK of each Pulumi schema that the new tree has, in both trees. A go.mod that cannot be read
// is listed as not checked.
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

// mayBePulumi reports whether the new side is a Pulumi package or, if it has not changed and so is not loaded, is one
// file as such a package is.
func (p *pair) mayBePulumi() bool {
	if p.new.loaded != nil {
		return p.new.loaded.Format == schema.Pulumi
	}
	return p.isUnchanged && tree.IsDocument(p.new.Path)
}

// mayHaveGoSDK tells from names alone whether a schema could be a Pulumi package with a Go SDK. That spares an operator,
// which has a go.mod too, the loading of CRDs that have not changed.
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

// AsRelease returns the comparison as that of a release, which adds the defects that keep Go users from fetching a
// Pulumi SDK. previous is the version of the old tree, and version that of the new one. Either may be the zero Tag.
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

// withMoveOfImportPath corrects what the schemas alone say of the SDK's import path. A move is dropped if it only mends
// the previous release, since it would otherwise need the next major version, and with that yet another path. A move
// is added if only the module shows it.
func (p goSDKPair) withMoveOfImportPath(findings []finding.Finding, previous versioning.Tag) []finding.Finding {
	isMove := func(f finding.Finding) bool {
		return f.Schema == p.schemaName && f.Change.About == finding.GoImportPath
	}
	if p.new.Mends(p.old, previous) {
		return lists.Reject(findings, isMove)
	}

	move, hasMoved := p.new.MoveOfDefaultPath(p.old)
	if !hasMoved || slices.ContainsFunc(findings, isMove) {
		return findings
	}
	return p.withFinding(findings, move)
}

// withFinding returns a sorted copy of findings that has one more, about the SDK.
func (p goSDKPair) withFinding(findings []finding.Finding, f finding.Finding) []finding.Finding {
	f.Schema = p.schemaName
	all := append(slices.Clone(findings), f)
	finding.Sort(all)
	return all
}

// withoutInherited leaves out the defects that the previous release had too, since the gate judges what a release
// changes. A pre-release excuses no release, as it is made to find such faults in time.
func (p goSDKPair) withoutInherited(defects []finding.Finding, previous, version versioning.Tag) []finding.Finding {
	if version.Exists() && previous.Exists() && previous.IsPrerelease() {
		return defects
	}
	inherited := lists.Map(p.old.Defects(previous), func(f finding.Finding) string { return f.Cause })
	return lists.Reject(defects, func(f finding.Finding) bool { return slices.Contains(inherited, f.Cause) })
}

// goSDKReminders returns a warning for each Go SDK that has to move before the next version can be released, if the
// changes need a major bump. It is for changes that are not yet a release, and so have no defect.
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
