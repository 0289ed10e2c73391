package diff

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
)

// compareImports notes each change to the settings that decide what programs import, such as the Go import path or the npm name.
func (w *walker) compareImports() {
	before, after := w.old.Package, w.new.Package
	keptModules := sync.OnceValue(w.keptModules)

	for _, pair := range pairImports(before.Imports, after.Imports) {
		was, is := pair.was, pair.is
		switch {
		case was.Value() == is.Value():
			continue
		case was.Given == "" && is.Given == "":
			// A default follows from the package's name, which has a finding of its own, and from its version.
			continue
		case was.Module != "" && !appliesToAny(was, before.Name, keptModules()):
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

// importPair is one import setting on both sides.
type importPair struct{ was, is schema.Import }

// pairImports pairs the import settings of two Pulumi schemas. One that a side lacks has its default there.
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

// keptModules lists the SDK modules that hold something which both sides have. Only there can a new import break old code.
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
var goMajor = regexp.MustCompile(`/v\d+/`)

// mayDifferOnlyInGoMajor reports whether a Go import path that one side spells out may well be the other side's default.
// The default holds the package's major version, such as /v4/, which is not known for a schema without a version.
func (w *walker) mayDifferOnlyInGoMajor(was, is schema.Import) bool {
	isOneDefault := was.Given == "" || is.Given == ""
	lacksVersion := w.old.Package.Version == "" || w.new.Package.Version == ""
	if !isOneDefault || !lacksVersion {
		return false
	}
	return goMajor.ReplaceAllString(was.Value(), "/") == goMajor.ReplaceAllString(is.Value(), "/")
}

// noteImportChanged notes that one language's programs have to import another name.
// The note's path is that of the setting in the schema, such as language.go.importBasePath.
func (w *walker) noteImportChanged(rule finding.RuleID, was, is schema.Import) {
	language := string(was.Language)
	path := finding.PathOf("language", language, was.Setting)
	at := entryRoot.In("language").In(language).In(was.Setting)
	if was.Module != "" {
		path = path.Child(was.Module)
		at = at.In(was.Module)
	}

	n := w.note(site{element: finding.Setting, at: at}, rule).as(finding.ImportMoved).about(finding.Word(was.Label))
	n.from(finding.Name(was.Value())).to(finding.Name(is.Value())).replacedBy(is.Value()).inSDKs(was.Language)
	n.Path = path
}
