package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// readConfig gives the config that applies: the base branch's if the head is not trusted, and otherwise the head's.
func (r *run) readConfig(ctx context.Context) (config.Config, error) {
	switch {
	case r.untrusted():
		// Not the merge base, which the author could choose for its laxer config.
		base, err := r.clone.Tree(ctx, cmp.Or(r.pull.BaseSHA, r.event.SHA))
		if err != nil {
			return config.Config{}, err
		}
		cfg, err := r.configIn(ctx, base)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s: the config has to come from the base branch here, which has no such file", r.Config)
		}
		return cfg, err
	case r.Config != "" || r.overridden() || r.sides.current.Commit == "":
		return config.LoadFromDisk(ctx, r.Sources.Dir, r.Config)
	}
	return r.configIn(ctx, r.sides.after)
}

// configIn reads a commit's config. Only one that --config names can be missing.
func (r *run) configIn(ctx context.Context, commit *tree.Tree) (config.Config, error) {
	if r.Config == "" {
		return config.Load(ctx, commit, "")
	}
	prefix, _ := r.clone.Repo.Prefix(ctx) // Without a clone, paths start at the root.
	if file := path.Join(prefix, filepath.ToSlash(r.Config)); !filepath.IsAbs(r.Config) && fs.ValidPath(file) {
		return config.Load(ctx, commit, file)
	}
	return config.Config{}, fs.ErrNotExist
}

// configChanges has a line of Markdown for each edit by which the pull request changes how it is judged.
// It also gives the waivers that the pull request adds.
func (r *run) configChanges(ctx context.Context) (changes []string, added []config.Waiver) {
	if !r.sides.known() || r.untrusted() || filepath.IsAbs(r.Config) {
		return nil, nil
	}
	before, err := r.configIn(ctx, r.sides.before)
	if project := r.cfg.Project; project != nil {
		// A project that is new has had no settings of its own.
		before, _ = before.ForProject(project.Name, versioning.Tag{})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// The pull request may be the one that mends it.
		changes = append(changes, "The base's config could not be read, so all of this one counts as new.")
	}
	added = waiversNotIn(r.cfg.Waivers, before.Waivers)
	for _, waiver := range added {
		changes = append(changes, "Adds a waiver for "+text.Code(waiver.String())+": "+text.Markdown(waiver.Reason))
	}
	for _, waiver := range waiversNotIn(before.Waivers, r.cfg.Waivers) {
		changes = append(changes, "Removes the waiver for "+text.Code(waiver.String()))
	}
	return append(changes, settingChanges(settings(before), settings(r.cfg))...), added
}

func waiversNotIn(waivers, others []config.Waiver) []config.Waiver {
	known := lists.ByKey(others, config.Waiver.Identity)
	var unknown []config.Waiver
	for _, waiver := range waivers {
		if known[waiver.Identity()] == nil {
			unknown = append(unknown, waiver)
		}
	}
	return unknown
}

// settings is what else in a config can make a pull request pass, by key. A default is left out.
func settings(cfg config.Config) map[string]string {
	values := map[string]string{"alpha": string(cfg.Alpha), "status": string(cfg.Status), "github.acceptLabel": string(cfg.GitHub.AcceptLabel)}
	values["release.next"], values["release.tagPrefix"] = string(cfg.Release.Next), cfg.Release.TagPrefix
	for _, project := range cfg.Projects {
		values["projects."+project.Name+".paths"] = listed(project.Paths)
	}
	if cfg.GitHub.RequireNotes {
		values["github.requireNotes"] = "true"
	}
	if cfg.GitHub.RequireEntry {
		values["github.requireEntry"] = "true"
	}
	excluded := cfg.Changelog.Exclude
	values["changelog.exclude.authors"], values["changelog.exclude.titles"] = listed(excluded.Authors), listed(excluded.Titles)
	values["changelog.exclude.labels"], values["changelog.exclude.paths"] = listed(excluded.Labels), listed(excluded.Paths)
	values["changelog.sources"] = listed(cfg.Changelog.Sources)
	for rule, level := range cfg.Rules {
		values["rules."+string(rule)] = string(level)
	}
	for name, kind := range cfg.Changelog.Types {
		values["changelog.types."+name] = string(kind)
	}
	for _, schema := range cfg.Schemas {
		key := "schemas." + cmp.Or(schema.Name, schema.Path)
		values[key+".path"], values[key+".command"], values[key+".project"] = schema.Path, schema.Command, schema.Project
		if schema.Probe {
			values[key+".probe"] = "true"
		}
		if schema.Ignore {
			values[key+".ignore"] = "true"
		}
	}
	values["probe.providers"], values["probe.seeds"] = listed(slices.Sorted(maps.Keys(cfg.Probe.Providers))), listed(slices.Sorted(maps.Keys(cfg.Probe.Seeds)))
	return values
}

func listed[T ~string](values []T) string {
	return strings.Join(lists.Distinct(values, func(value T) string { return string(value) }), ", ")
}

func settingChanges(before, after map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	var changes []string
	for _, key := range slices.Compact(keys) {
		switch was, is := before[key], after[key]; {
		case was == is:
		case was == "":
			changes = append(changes, fmt.Sprintf("Sets %s to %s", text.Code(key), text.Code(is)))
		case is == "":
			changes = append(changes, fmt.Sprintf("Removes %s, which was %s", text.Code(key), text.Code(was)))
		default:
			changes = append(changes, fmt.Sprintf("Changes %s from %s to %s", text.Code(key), text.Code(was), text.Code(is)))
		}
	}
	return changes
}
