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

// readConfigEdits compares the config that the pull request is judged by with the one before it, so that reviewers
// see it if the pull request waives its own breaks. It finds nothing
// where the base branch's config applies, or where the config is not part of the repository.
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
	lines = append(lines, settingChanges(judgingSettings(before), judgingSettings(r.cfg))...)
	return configEdits{lines: lines, addedWaivers: added}
}

// waiversNotIn lists those of waivers that others lacks.
func waiversNotIn(waivers, others []config.Waiver) []config.Waiver {
	known := lists.ByKey(others, config.Waiver.Identity)
	return lists.Filter(waivers, func(waiver config.Waiver) bool { return known[waiver.Identity()] == nil })
}

// judgingSettings gives all in a config, beside its waivers, that can make a pull request pass. Each setting is text
// under its dotted key, as in "release.next": "v2.0.0". One that has its default is empty or left out.
func judgingSettings(cfg config.Config) map[string]string {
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

// trueOrEmpty writes a setting that is off by default: "true" when it is on, and otherwise nothing.
func trueOrEmpty(on bool) string {
	if on {
		return "true"
	}
	return ""
}

// commaList writes a setting that is a list, with each value once: "a, b".
func commaList[T ~string](values []T) string {
	return strings.Join(lists.Distinct(values, func(value T) string { return string(value) }), ", ")
}

// settingChanges has a line of Markdown for each setting that differs between two configs, in the order of the keys.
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
