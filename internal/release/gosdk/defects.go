package gosdk

import (
	"fmt"
	"strings"

	"golang.org/x/mod/module"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// Defects returns each reason why Go users could not fetch the SDK if it were released under a version. Given the zero
// Tag, it returns only those that hold under every version. A nil SDK has none.
func (s *SDK) Defects(version versioning.Tag) []finding.Finding {
	if s == nil {
		return nil
	}

	var defects []finding.Finding
	// The actual import path is the module's path and the SDK's folder in it, such as acme/sdk/v2 and go/acme.
	// A default import path depends on the generator's release and on the version that a build gives it.
	// The repository shows neither, so only a path that the schema states can disagree with the actual one.
	if stated := s.importPath.Given; stated != "" && stated != s.actualImportPath {
		defects = append(defects, s.defect(finding.GoModuleMismatched, stated))
	}
	if needed := s.ModuleFor(version); needed != s.Module {
		defects = append(defects, s.defect(finding.GoModuleWrongMajor, needed))
	}
	return defects
}

// ModuleFor returns the path that the SDK's module needs for Go to fetch it at a version: one that ends in /v3 for
// v3.1.0 and v3.0.0-rc.1, and in no major version before v2. Go cannot use a calendar version such as 2026.1.0, which
// therefore asks for no other path, and neither does the zero Tag.
func (s *SDK) ModuleFor(version versioning.Tag) string {
	if !version.Exists() || versioning.IsCalendar(version.Version) {
		return s.Module
	}
	major := version.Version.Major()

	prefix, suffix, isValid := module.SplitPathVersion(s.Module)
	if isValid && module.CheckPathMajor(fmt.Sprintf("v%d.0.0", major), suffix) == nil {
		return s.Module
	}
	if !isValid {
		prefix = withoutMajor(s.Module) // The path ends in something like /v1, which no version takes.
	}

	switch {
	case strings.HasPrefix(prefix, "gopkg.in/"):
		return fmt.Sprintf("%s.v%d", prefix, major)
	case major < 2:
		return prefix
	}
	return fmt.Sprintf("%s/v%d", prefix, major)
}

// Mends reports whether this SDK only corrects the major version in the import path of an earlier one, which was
// released under version. Say v2.0.0 was released with the module acme/sdk, and this SDK has acme/sdk/v2. The import
// path has then moved, but that breaks nobody, since Go could not fetch v2.0.0 by the old one.
func (s *SDK) Mends(earlier *SDK, version versioning.Tag) bool {
	if len(earlier.Defects(version)) == 0 || len(s.Defects(version)) > 0 {
		return false
	}
	return withoutMajor(s.importPath.Value()) == withoutMajor(earlier.importPath.Value())
}

// MoveOfDefaultPath returns a finding if the SDK's actual import path, which follows from its go.mod, differs from that
// of an earlier SDK, which may be nil. It does so only if neither schema states the path (importPath.Given). A
// comparison of the schemas may miss such a move, as from acme/sdk/go to acme/sdk/v2/go: most schemas leave out their
// version too, so only the go.mod shows the new major one.
func (s *SDK) MoveOfDefaultPath(earlier *SDK) (move finding.Finding, hasMoved bool) {
	if earlier == nil {
		return finding.Finding{}, false
	}
	isStated := earlier.importPath.Given != "" || s.importPath.Given != ""
	if isStated || earlier.actualImportPath == s.actualImportPath {
		return finding.Finding{}, false
	}

	change := finding.Change{Replacement: s.actualImportPath}
	change.Statement = finding.Statement{
		Form:  finding.ImportMoved,
		About: finding.GoImportPath,
		Old:   finding.Name(earlier.actualImportPath),
		New:   finding.Name(s.actualImportPath),
	}
	setting := finding.PathOf("language", string(s.importPath.Language), s.importPath.Setting)
	return s.findingInGoMod(finding.ImportPathChanged, setting, change), true
}

// defect returns a finding, under the given rule, that the module path in the SDK's go.mod is wrong. wanted is what it
// has to fit: the import path that the schema states, or the module path that the major version needs.
func (s *SDK) defect(rule finding.RuleID, wanted string) finding.Finding {
	statement := finding.Statement{About: finding.Name(s.File), Old: finding.Name(s.Module), New: finding.Name(wanted)}
	return s.findingInGoMod(rule, finding.PathOf(), finding.Change{Statement: statement})
}

// findingInGoMod returns a finding that concerns only Go users, and points at the module line of the SDK's go.mod.
// setting is the path of a setting in the Pulumi schema, or is empty for a finding about the whole package.
func (s *SDK) findingInGoMod(rule finding.RuleID, setting finding.Path, change finding.Change) finding.Finding {
	place := finding.Place{Subject: schema.Key{Kind: schema.KindPackage, Name: s.packageName}, Path: setting}
	f := finding.New(rule, place, finding.Setting, schema.NoDirection, change)
	f.Position = finding.Position{File: s.File, Line: s.line}
	f.Languages = finding.OnlyIn(schema.Go)
	f.EnsureCause()
	return f
}
