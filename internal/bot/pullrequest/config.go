package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/plan"
	"github.com/schemarelease/schemarelease/internal/text"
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
		cfg, found, err := r.configIn(ctx, base)
		if err == nil && !found {
			err = fmt.Errorf("%s: the config has to come from the base branch here, which has no such file", r.Config)
		}
		return cfg, err
	case r.Config != "" || r.overridden() || r.sides.current.Name() == "":
		return plan.LoadConfig(r.Sources.Dir, r.Config)
	}
	return plan.ReadConfig(ctx, r.sides.after)
}

// configIn reads a commit's config. Only one that --config names can be missing.
func (r *run) configIn(ctx context.Context, tree plan.Tree) (cfg config.Config, found bool, err error) {
	if r.Config == "" {
		cfg, err = plan.ReadConfig(ctx, tree)
		return cfg, true, err
	}
	prefix, _ := r.clone.Repo.Prefix(ctx) // Without a clone, paths start at the root.
	file := path.Join(prefix, filepath.ToSlash(r.Config))
	if filepath.IsAbs(r.Config) || !fs.ValidPath(file) {
		return config.Config{}, false, nil
	}
	raw, err := readFile(ctx, tree, file)
	if raw == nil {
		return config.Config{}, false, err
	}
	cfg, err = config.Parse(file, raw)
	return cfg, true, err
}

// configChanges has a line of Markdown for each edit by which the pull request changes how it is judged.
// It also gives the waivers that the pull request adds.
func (r *run) configChanges(ctx context.Context) (changes []string, added []config.Waiver) {
	if !r.sides.known() || r.untrusted() || filepath.IsAbs(r.Config) {
		return nil, nil
	}
	before, _, err := r.configIn(ctx, r.sides.before)
	if err != nil {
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
	return slices.DeleteFunc(slices.Clone(waivers), func(waiver config.Waiver) bool {
		return slices.ContainsFunc(others, func(other config.Waiver) bool { return other.String() == waiver.String() })
	})
}

// settings is what else in a config can make a pull request pass, by key. A default is left out.
func settings(cfg config.Config) map[string]string {
	values := map[string]string{"alpha": string(cfg.Alpha), "github.acceptLabel": string(cfg.GitHub.AcceptLabel)}
	if cfg.GitHub.RequireNotes {
		values["github.requireNotes"] = "true"
	}
	for rule, level := range cfg.Rules {
		values["rules."+string(rule)] = string(level)
	}
	for name, kind := range cfg.Changelog.Types {
		values["changelog.types."+name] = string(kind)
	}
	for _, schema := range cfg.Schemas {
		key := "schemas." + cmp.Or(schema.Name, schema.Path)
		values[key+".path"], values[key+".command"] = schema.Path, schema.Command
		if schema.Ignore {
			values[key+".ignore"] = "true"
		}
	}
	return values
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
