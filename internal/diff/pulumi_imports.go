package diff

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/base/lazyregexp"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/schema/pulumi"
)

// compareImports notes each change to the Pulumi settings that decide what programs import, such as the Go import path
// or the npm package name. A setting's Given is empty if the schema leaves it out, and its default then applies.
func (w *walker) compareImports() {
	before, after := w.old.Package, w.new.Package
	keptModules := sync.OnceValue(w.keptModules)

	for _, pair := range pairImports(before.Imports, after.Imports) {
		was, is := pair.was, pair.is
		switch {
		case was.Value() == is.Value():
			continue
		case w.followsReportedChange(was, is):
			continue
		case was.Module != "" && !appliesToAny(was, before.Name, keptModules()):
			// The setting renames a module that no existing program can be using on both sides.
			continue
		case w.mayDifferOnlyInGoMajor(was, is):
			continue
		case len(before.Languages) > 0 && !slices.Contains(before.Languages, was.Language):
			// The old schema had settings for other languages only, so there may have been no such SDK.
			w.noteImportChanged(finding.ImportPathDeclared, was, is)
		default:
			w.noteImportChanged(finding.ImportPathChanged, was, is)
		}
	}
}

// followsReportedChange reports whether a Pulumi import setting, such as the npm package's name, differs only because
// of a change that has its own finding. That is so for a default, where neither side gives the setting: all defaults
// follow the package's name, and the Go package's name follows the import path.
func (w *walker) followsReportedChange(was, is schema.Import) bool {
	if was.Given != "" || is.Given != "" {
		return false
	}
	return w.old.Package.Name != w.new.Package.Name || finding.TermOfImport(was) == finding.GoPackageName
}

// importPair is one import setting on both sides.
type importPair struct{ was, is schema.Import }

// pairImports pairs the old and new value of each Pulumi setting that decides an import path, so that they can be
// compared. If only one side has a setting, the other side gets a copy with no Given value, which stands for the
// default.
func pairImports(before, after []schema.Import) []*importPair {
	type identity struct {
		language        schema.Language
		setting, module string
	}

	var pairs []*importPair
	byIdentity := map[identity]*importPair{}
	pairOf := func(setting schema.Import) *importPair {
		id := identity{setting.Language, setting.Setting, setting.Module}
		if byIdentity[id] == nil {
			leftOut := setting
			leftOut.Given = ""
			byIdentity[id] = &importPair{was: leftOut, is: leftOut}
			pairs = append(pairs, byIdentity[id])
		}
		return byIdentity[id]
	}

	for _, setting := range before {
		pairOf(setting).was = setting
	}
	for _, setting := range after {
		pairOf(setting).is = setting
	}
	return pairs
}

// keptModules returns the Pulumi SDK modules that contain a subject which both sides have. A changed import path can
// break existing programs only for those modules.
func (w *walker) keptModules() []string {
	modules := map[string]bool{}
	for key := range w.old.Entries {
		if w.new.Entries[key] != nil {
			modules[moduleOf(w.new, key)] = true
		}
	}
	return slices.Collect(maps.Keys(modules))
}

// appliesToAny reports whether a setting that gives one module another name in an SDK has an effect on any of the modules.
// The C# generator looks up the package's name among such settings too, and each part of a module such as apps/v1.
func appliesToAny(setting schema.Import, packageName string, modules []string) bool {
	if setting.Language != schema.CSharp {
		return slices.Contains(modules, setting.Module)
	}

	hasAsPart := func(module string) bool { return strings.Contains("/"+module+"/", "/"+setting.Module+"/") }
	return setting.Module == packageName || slices.ContainsFunc(modules, hasAsPart)
}

// goMajor matches the major version in a Go import path.
var goMajor = lazyregexp.New(`/v\d+/`)

// mayDifferOnlyInGoMajor reports whether two Go import paths should be treated as equal although their major versions,
// such as /v4/, differ. That is so if one side uses the default path and a schema has no version: the default contains
// the package's major version, which is then unknown, and reporting a change could be a false alarm.
func (w *walker) mayDifferOnlyInGoMajor(was, is schema.Import) bool {
	isOneDefault := was.Given == "" || is.Given == ""
	lacksVersion := w.old.Package.Version == "" || w.new.Package.Version == ""
	if !isOneDefault || !lacksVersion {
		return false
	}
	return goMajor.ReplaceAllString(was.Value(), "/") == goMajor.ReplaceAllString(is.Value(), "/")
}

// noteImportChanged notes that the programs in one language have to import a Pulumi SDK, or one of its modules, by
// another name.
func (w *walker) noteImportChanged(rule finding.RuleID, was, is schema.Import) {
	language := string(was.Language)

	// Both name the setting, such as language.go.importBasePath: path is shown to users, and at finds the line.
	path := finding.PathOf("language", language, was.Setting)
	at := entryRoot.In("language").In(language).In(was.Setting)
	if was.Module != "" {
		path = path.Child(was.Module)
		at = at.In(was.Module)
	}

	d := w.note(site{element: finding.Setting, at: at}, rule).as(finding.ImportMoved).about(finding.TermOfImport(was))
	d.from(finding.Name(was.Value())).to(finding.Name(is.Value())).replacedBy(is.Value()).inSDKs(was.Language)
	d.Path = path // The default is the path of the current field, and a setting is not a field.

	if finding.TermOfImport(was) == finding.GoImportPath {
		w.setGoImportCause(d)
	}
}

// setGoImportCause gives the draft on a changed Go import path the cause ID that users' waivers hold for it. That ID is
// made from the old and the new pulumi.GoImportKey, which writes a default path without regard to the schema's
// repository. If only the repository moved, the two keys are equal and describe no change, so the draft is left to get
// the default ID, from the real paths.
func (w *walker) setGoImportCause(d *draft) {
	oldKey, newKey := pulumi.GoImportKey(w.old.Package), pulumi.GoImportKey(w.new.Package)
	if oldKey == newKey {
		return
	}

	// The draft has no cause yet, so EnsureCause computes one for a copy that has the keys in place of the paths.
	keyed := d.Finding
	keyed.Change.Old = finding.Name(oldKey)
	keyed.Change.New = finding.Name(newKey)
	keyed.EnsureCause()
	d.Cause = keyed.Cause
}
