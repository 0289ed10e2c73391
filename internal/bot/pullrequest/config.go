package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// configEdits are the edits to the config by which a pull request changes how it is judged itself.
type configEdits struct {
	// lines has a line of Markdown for each.
	lines        []string
	addedWaivers []config.Waiver
}

// readConfigEdits lists what the pull request changes in the config's waivers and in other settings that affect its own
// verdict, so that reviewers notice if it waives its own breaking changes. The result is empty if the two commits were
// not found, if the pull request is untrusted and so is judged by the base branch's config, or if --config is an
// absolute path and so is not read from a commit.
func (r *run) readConfigEdits(ctx context.Context) configEdits {
	if !r.sides.known() || r.distrustsHead() || filepath.IsAbs(r.Config) {
		return configEdits{}
	}

	var lines []string
	before, err := r.configIn(ctx, r.sides.before)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// That is no error, since the pull request may be the one that mends it.
		lines = append(lines, "The base's config could not be read, so all of this one counts as new.")
	}
	if project := r.cfg.Project; project != nil {
		// This fails for a project that is new, and so has had no settings of its own.
		before, _ = before.ForProject(project.Name, versioning.Tag{})
	}

	added := waiversNotIn(r.cfg.Waivers, before.Waivers)
	for _, waiver := range added {
		lines = append(lines, "Adds a waiver for "+text.Code(waiver.String())+": "+text.Markdown(waiver.Reason))
	}
	for _, waiver := range waiversNotIn(before.Waivers, r.cfg.Waivers) {
		lines = append(lines, "Removes the waiver for "+text.Code(waiver.String()))
	}
	lines = append(lines, settingChanges(settingsAffectingVerdict(before), settingsAffectingVerdict(r.cfg))...)
	return configEdits{lines: lines, addedWaivers: added}
}

// waiversNotIn returns the waivers that have no equivalent in others, to show what a pull request adds to the config or
// removes. Waivers that differ only in their reason count as equivalent.
func waiversNotIn(waivers, others []config.Waiver) []config.Waiver {
	known := lists.ByKey(others, config.Waiver.Identity)
	return lists.Filter(waivers, func(waiver config.Waiver) bool { return known[waiver.Identity()] == nil })
}

// settingsAffectingVerdict flattens the settings that could make a pull request pass, apart from waivers, into a map
// such as {"release.next": "v2.0.0"}. The maps of two configs are compared to show reviewers what a pull request
// changes. A setting that has its default is empty or left out.
func settingsAffectingVerdict(cfg config.Config) map[string]string {
	excluded := cfg.Changelog.Exclude
	values := map[string]string{
		"alpha":                     string(cfg.Alpha),
		"status":                    string(cfg.Status),
		"github.acceptLabel":        string(cfg.GitHub.AcceptLabel),
		"github.requireNotes":       trueOrEmpty(cfg.GitHub.RequireNotes),
		"github.requireEntry":       trueOrEmpty(cfg.GitHub.RequireEntry),
		"release.next":              string(cfg.Release.Next),
		"release.tagPrefix":         cfg.Release.TagPrefix,
		"changelog.exclude.authors": commaList(excluded.Authors),
		"changelog.exclude.titles":  commaList(excluded.Titles),
		"changelog.exclude.labels":  commaList(excluded.Labels),
		"changelog.exclude.paths":   commaList(excluded.Paths),
		"changelog.sources":         commaList(cfg.Changelog.Sources),
		"probe.providers":           commaList(slices.Sorted(maps.Keys(cfg.Probe.Providers))),
		"probe.seeds":               commaList(slices.Sorted(maps.Keys(cfg.Probe.Seeds))),
	}
	for _, project := range cfg.Projects {
		values["projects."+project.Name+".paths"] = commaList(project.Paths)
	}
	for rule, level := range cfg.Rules {
		values["rules."+string(rule)] = string(level)
	}
	for name, kind := range cfg.Changelog.Types {
		values["changelog.types."+name] = string(kind)
	}
	for _, schema := range cfg.Schemas {
		key := "schemas." + cmp.Or(schema.Name, schema.Path)
		values[key+".path"] = schema.Path
		values[key+".command"] = schema.Command
		values[key+".project"] = schema.Project
		if schema.Probe {
			values[key+".probe"] = "true"
		}
		if schema.Ignore {
			values[key+".ignore"] = "true"
		}
	}
	return values
}

// trueOrEmpty formats a boolean setting for the comparison of two configs, in which "" means that a setting is not set.
// It returns "true" or "".
func trueOrEmpty(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// commaList formats a list setting as "a, b", without duplicates, for the comparison of two configs.
func commaList[T ~string](values []T) string {
	return strings.Join(lists.Distinct(values, func(value T) string { return string(value) }), ", ")
}

// settingChanges compares two configs, each flattened to a map from dotted key to value. It returns a line of Markdown
// for each setting that differs, sorted by key, for the pull request comment.
func settingChanges(before, after map[string]string) []string {
	keys := lists.Union(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))...)
	slices.Sort(keys)

	var lines []string
	for _, key := range keys {
		if before[key] != after[key] {
			lines = append(lines, settingChange(key, before[key], after[key]))
		}
	}
	return lines
}

// settingChange says in Markdown that a setting of the config was set, removed or changed. An empty value is not set.
func settingChange(key, before, after string) string {
	switch {
	case before == "":
		return fmt.Sprintf("Sets %s to %s", text.Code(key), text.Code(after))
	case after == "":
		return fmt.Sprintf("Removes %s, which was %s", text.Code(key), text.Code(before))
	}
	return fmt.Sprintf("Changes %s from %s to %s", text.Code(key), text.Code(before), text.Code(after))
}
