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

var goMajor = regexp.MustCompile(`/v\d+/`)

// imports compares the settings that decide what programs import. One that a side lacks has its default there.
func (w *walker) imports() {
	before, after := w.old.Package, w.new.Package
	type setting struct {
		language     schema.Language
		name, module string
	}
	sides := map[setting][2]schema.Import{}
	var settings []setting
	for side, imports := range [][]schema.Import{before.Imports, after.Imports} {
		for _, one := range imports {
			key := setting{one.Language, one.Setting, one.Module}
			pair, known := sides[key]
			if !known {
				pair, settings = [2]schema.Import{one, one}, append(settings, key)
				pair[1-side].Given = ""
			}
			pair[side] = one
			sides[key] = pair
		}
	}
	modules := sync.OnceValue(w.keptModules)
	for _, key := range settings {
		switch was, is := sides[key][0], sides[key][1]; {
		case was.Value() == is.Value(), was.Given == "" && is.Given == "":
		case was.Module != "" && !movesMembers(was, before.Name, modules()):
		case (was.Given == "" || is.Given == "") && (before.Version == "" || after.Version == "") &&
			goMajor.ReplaceAllString(was.Value(), "/") == goMajor.ReplaceAllString(is.Value(), "/"):
			// Without a version, the major that a default Go path would hold is not known.
		case len(before.Languages) > 0 && !slices.Contains(before.Languages, was.Language):
			// With settings for other languages only, there may have been no such SDK.
			w.importChanged(finding.ImportPathDeclared, was, is)
		default:
			w.importChanged(finding.ImportPathChanged, was, is)
		}
	}
}

// keptModules lists the modules of the members that both sides have.
func (w *walker) keptModules() []string {
	modules := map[string]bool{}
	for key := range w.old.Entries {
		if w.new.Entries[key] != nil {
			modules[moduleOf(w.new, key)] = true
		}
	}
	return slices.Collect(maps.Keys(modules))
}

// movesMembers reports whether a key in a map of modules names one. C# looks up the package, and each part of a module.
func movesMembers(setting schema.Import, pkg string, modules []string) bool {
	if setting.Language != schema.CSharp {
		return slices.Contains(modules, setting.Module)
	}
	return setting.Module == pkg || slices.ContainsFunc(modules, func(module string) bool {
		return strings.Contains("/"+module+"/", "/"+setting.Module+"/")
	})
}

func (w *walker) importChanged(rule finding.RuleID, was, is schema.Import) {
	language := string(was.Language)
	path := finding.PathOf("language", language, was.Setting)
	at := top.In("language").In(language).In(was.Setting)
	if was.Module != "" {
		path = path.Child(was.Module)
		at = at.In(was.Module)
	}

	n := w.note(site{element: finding.Setting, at: at}, rule).in(was.Language)
	n.as(finding.ImportMoved).about(finding.Word(was.Label)).from(finding.Name(was.Value())).to(finding.Name(is.Value()))
	n.Path = path
	n.Change.Replacement = is.Value()
}
