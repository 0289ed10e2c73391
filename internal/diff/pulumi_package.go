package diff

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/text"
)

func (p *pulumiComparison) comparePackages() {
	before, after := p.old.Package, p.new.Package
	w := p.newWalker(schema.Key{Kind: schema.KindPackage, Name: before.Name}, nil)
	if before.Name != after.Name {
		w.note(site{at: top.In("name")}, PackageRenamed, "was renamed to %s", after.Name).Replacement = after.Name
	}
	if before.ModuleFormat != after.ModuleFormat {
		w.moduleFormats()
	}
	w.imports()
	w.unknown(site{}, before.Unknown, after.Unknown)
	p.result.Findings = append(p.result.Findings, w.findings()...)
	p.compareDependencies()
}

// moduleFormats reports a new format. One that happens to move nothing is still a trap for later tokens.
func (w *walker) moduleFormats() {
	moved := 0
	for key := range w.old.Entries {
		if key.Kind != schema.KindProvider && w.new.Entries[key] != nil && w.old.Package.Module(key.Name) != w.new.Package.Module(key.Name) {
			moved++
		}
	}
	w.within("meta.moduleFormat", func() {
		n := w.note(site{noun: "setting", at: top.In("meta").In("moduleFormat")}, ModuleFormatChanged,
			"changed, which moves %s to another module in every language", text.Count(moved, "member"))
		n.Before, n.After = w.old.Package.ModuleFormat, w.new.Package.ModuleFormat
	})
}

var goMajor = regexp.MustCompile(`/v\d+/`)

func (w *walker) imports() {
	before, after := w.old.Package, w.new.Package
	for _, was := range before.Imports {
		at := slices.IndexFunc(after.Imports, func(is schema.Import) bool {
			return is.Language == was.Language && is.Setting == was.Setting && is.Module == was.Module
		})
		is := schema.Import{Value: was.Module, Default: true}
		if at >= 0 {
			is = after.Imports[at]
		}
		switch {
		case was.Value == is.Value, was.Default && is.Default, !slices.Contains(before.Languages, was.Language):
		case was.Module != "" && is.Default && (strings.EqualFold(was.Value, was.Module) || !w.hasModule(was.Module)):
		case was.Default != is.Default && (before.Version == "" || after.Version == "") &&
			goMajor.ReplaceAllString(was.Value, "/") == goMajor.ReplaceAllString(is.Value, "/"):
			// Without a version, the major that a default Go path would hold is not known.
		default:
			w.importChanged(was, is)
		}
	}
}

func (w *walker) hasModule(module string) bool {
	for key := range w.new.Entries {
		if key.Kind != schema.KindProvider && w.new.Package.Module(key.Name) == module {
			return true
		}
	}
	return false
}

func (w *walker) importChanged(was, is schema.Import) {
	path, at := "language."+was.Language+"."+was.Setting, top.In("language").In(was.Language).In(was.Setting)
	if was.Module != "" {
		path, at = path+"."+was.Module, at.In(was.Module)
	}
	w.within(path, func() {
		w.note(site{noun: "setting", at: at}, ImportPathChanged, "moves the %s from %s to %s",
			was.Label, cmp.Or(was.Value, "its default"), cmp.Or(is.Value, "its default")).Replacement = is.Value
	})
}

// compareDependencies gives one finding for each package that references or the declared list move to another version.
func (p *pulumiComparison) compareDependencies() {
	moves, references := map[string][]dependencyMove{}, map[string]int{}
	for _, w := range p.walkers {
		for _, move := range w.moves {
			moves[move.name] = append(moves[move.name], move)
			references[move.name]++
		}
	}
	for name, from := range p.old.Package.Dependencies {
		if to := p.new.Package.Dependencies[name]; from != "" && to != "" && from != to {
			moves[name] = append(moves[name], dependencyMove{
				name: name, from: from, to: to, site: site{at: top.In("dependencies")},
			})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(moves)) {
		move, rule := moves[name][0], DependencyBumped
		if at := slices.IndexFunc(moves[name], dependencyMove.isIncompatible); at >= 0 {
			move, rule = moves[name][at], DependencyIncompatible
		}
		where := ""
		if references[name] > 0 {
			where = fmt.Sprintf(" in %s", text.Count(references[name], "reference"))
		}
		w := p.newWalker(schema.Key{Kind: schema.KindDependency, Name: name}, move.entry)
		w.note(move.site, rule, "moved from v%s to v%s%s", move.from, move.to, where)
		p.result.Findings = append(p.result.Findings, w.findings()...)
	}
}

func (m dependencyMove) isIncompatible() bool {
	from, fromErr := semver.NewVersion(m.from)
	to, toErr := semver.NewVersion(m.to)
	return fromErr != nil || toErr != nil || from.Major() != to.Major() || from.Major() == 0 && from.Minor() != to.Minor()
}
