package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/schema"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// waiversShown keeps a major release's report from ending in pages of YAML.
const waiversShown = 10

// suggestWaivers returns YAML for the user to paste into the config, with waivers for the findings that fails selects,
// or "" if there are none. The waivers name every place exactly, so that they cannot hide other changes. Their reasons
// are left empty, so the config is invalid until someone fills them in.
func suggestWaivers(cfg config.Config, findings []finding.Finding, fails func(*finding.Finding) bool, options Options) string {
	s := suggester{cfg: cfg, namesSchemas: options.SeveralSchemas || len(cfg.Schemas) > 1, follows: options.Follows}
	groups := s.groups(finding.CausesOf(findings, fails))
	if len(groups) == 0 {
		return ""
	}

	var out strings.Builder
	if len(cfg.Waivers) == 0 {
		out.WriteString("waivers:\n")
	} else {
		out.WriteString("  # Under the key \"waivers\", which is already there:\n")
	}
	for i, group := range groups {
		if i == waiversShown && !options.All {
			fmt.Fprintf(&out, "  # And %d more, which schemadiff lists with --all. A subject or path may be a glob.\n", len(groups)-i)
			break
		}
		out.WriteString(s.waiverFor(group))
	}
	return out.String()
}

// suggestPlan returns YAML for the user to paste into the config, which makes version the planned release. If the
// config lists projects, the setting belongs in the current project's entry.
func suggestPlan(cfg config.Config, version versioning.Tag) string {
	if cfg.Project != nil {
		return fmt.Sprintf("    # In the entry of the project %s:\n    next: %s\n", strconv.Quote(cfg.Project.Name), yamlScalar(version.Name))
	}
	return "release:\n  next: " + yamlScalar(version.Name) + "\n"
}

// suggester writes waivers for one config.
type suggester struct {
	cfg config.Config
	// namesSchemas says that there are several schemas, which may have subjects of one name.
	namesSchemas bool
	// follows is the previous release, or the zero Tag.
	follows versioning.Tag
}

// groups divides failing findings into groups, each of which gets one suggested waiver. A schema change has one group
// for each cause. Findings in a user's files are grouped by object and place instead. Defects come first, since only a
// waiver can accept them.
func (s suggester) groups(causes []finding.Cause) [][]*finding.Finding {
	var defects, changes [][]*finding.Finding
	var inUsersFiles []*finding.Finding
	for _, cause := range causes {
		lead := cause.Lead()
		switch {
		case lead.IsOpenDefect():
			defects = append(defects, cause.Findings)
		case lead.InUsersFile():
			inUsersFiles = append(inUsersFiles, cause.Findings...)
		default:
			changes = append(changes, cause.Findings)
		}
	}

	// A certain hit should be fixed, so it gets no waiver. An uncertain one may be a false alarm, which the user can waive.
	inUsersFiles = lists.Reject(inUsersFiles, func(f *finding.Finding) bool { return f.IsHit() && !f.Hit.IsUncertain() })
	objects := lists.Groups(inUsersFiles, func(f *finding.Finding) string { return fmt.Sprint(s.placeOf(f), s.scopeOf(f)) })
	return slices.Concat(defects, changes, objects)
}

// setting is one key of a waiver, with its value as the config will hold it.
type setting struct{ key, value string }

// placeOf returns the keys and values by which a suggested waiver selects one finding: its subject, path and rule, and
// any others that are needed to keep the waiver from matching a similar finding. The subject is always first. Values
// that the config reads as globs are escaped.
func (s suggester) placeOf(f *finding.Finding) []setting {
	place := []setting{
		{"subject", globEscaper.Replace(f.Subject.Name)},
		{"path", globEscaper.Replace(f.Path.String())},
		{"rule", string(f.Rule)},
	}
	// A resource may have the same name as a data source or a type. The name of a Kubernetes kind is unique.
	if f.Subject.Kind != "" && f.Subject.Kind != schema.KindKind {
		place = append(place, setting{"subjectKind", string(f.Subject.Kind)})
	}
	if needsDirection(f) {
		place = append(place, setting{"direction", string(config.DirectionOf(f))})
	}
	if f.ShownProvider() != "" {
		place = append(place, setting{"provider", f.ShownProvider()})
	}
	if name := schemaOf(s.cfg.Schemas, f); s.namesSchemas && name != "" {
		place = append(place, setting{"schema", globEscaper.Replace(name)})
	}
	// Two defects may differ only in the API server's error message, so the waiver quotes it.
	// A probed provider's message (the OnUpgrade rules) is left out, since it may vary from run to run.
	if f.IsOpenDefect() && f.Evidence.Answer != "" && !f.Rule.Is(finding.OnUpgrade) {
		place = append(place, setting{"answer", globEscaper.Replace(f.Evidence.Answer)})
	}
	return place
}

// needsDirection reports whether a waiver for the finding has to say "input" or "output". A Pulumi resource, function
// or provider lists its inputs and outputs separately, so one of each may have the same name. Shared types and the
// other formats have a single list of fields.
func needsDirection(f *finding.Finding) bool {
	return config.DirectionOf(f) != "" && f.Subject.Kind != schema.KindType && f.Format() == schema.Pulumi
}

// scopeOf returns the lines of YAML that limit a suggested waiver beyond its place in the schema. Where they apply,
// they name the user's file and object, the project, the previous release and, last, the ID of the cause.
func (s suggester) scopeOf(f *finding.Finding) []string {
	var lines []string
	if f.InUsersFile() {
		lines = append(lines,
			"file: "+yamlScalar(globEscaper.Replace(s.cfg.FromRoot(f.File))),
			"address: "+yamlScalar(globEscaper.Replace(f.Hit.Address)))
	}
	if f.Hit.IsUncertain() {
		lines = append(lines, "uncertain: true")
	}
	if s.cfg.Project != nil && len(s.cfg.Projects) > 1 {
		lines = append(lines, "project: "+yamlScalar(s.cfg.Project.Name))
	}
	// A different defect in a later release could get the same cause ID, so the waiver is limited to this release.
	if f.IsOpenDefect() && s.follows.Exists() {
		lines = append(lines, "after: "+yamlScalar(s.follows.Name))
	}
	// In a manifest scan the cause ID depends on the line number, so any edit above that line would break the waiver.
	if !f.Rule.Is(finding.AboutManifests) {
		lines = append(lines, "cause: "+strconv.Quote(f.Cause))
	}
	return lines
}

// waiverFor returns the YAML of one suggested waiver that covers all the findings, as an item of the config's list.
// Keys that are the same for every finding are written once, and the others are listed under "places".
func (s suggester) waiverFor(findings []*finding.Finding) string {
	places := lists.Map(findings, s.placeOf)
	shared := sharedSettings(places)

	var lines []string
	for _, one := range shared {
		lines = append(lines, one.key+": "+yamlScalar(one.value))
	}
	lines = append(lines, s.scopeOf(findings[0])...)
	if change := phrase.CommonChange(findings).String(); change != "" && !findings[0].Rule.Is(finding.AboutManifests) {
		lines[len(lines)-1] += " # " + text.Visible(change) // The last line is the cause, whose ID says nothing to a reader.
	}

	items := lists.Distinct(places, func(place []setting) string { return yamlMapping(lists.Without(place, shared)) })
	if len(items) > 1 {
		lines = append(lines, "places:")
		for _, item := range items {
			lines = append(lines, "  - "+item)
		}
	}
	lines = append(lines, `reason: ""`)
	return "  - " + strings.Join(lines, "\n    ") + "\n"
}

// sharedSettings returns the keys and values that all the places of a suggested waiver have in common, so that they can
// be written once. If that would leave one item under "places" empty while others are not, the subject is not counted
// as shared, so that every item has a key.
func sharedSettings(places [][]setting) []setting {
	shared := lists.Filter(places[0], func(one setting) bool {
		return lists.All(places, func(place []setting) bool { return slices.Contains(place, one) })
	})

	isAllShared := func(place []setting) bool { return len(place) == len(shared) }
	hasMore := func(place []setting) bool { return len(place) > len(shared) }
	if slices.ContainsFunc(places, isAllShared) && slices.ContainsFunc(places, hasMore) {
		return shared[1:] // The subject is the first key of every place.
	}
	return shared
}

// globEscaper turns a text into the glob that matches only that text.
var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)

// yamlScalar writes a string as a YAML value on one line, quoted only where it has to be.
func yamlScalar(value string) string {
	if text.Visible(value) != value {
		return strconv.Quote(value)
	}
	scalar, _ := yaml.Marshal(value) // A string always encodes.
	return strings.TrimSuffix(string(scalar), "\n")
}

// yamlMapping formats settings as a YAML mapping on one line, such as {path: "size", rule: "x"}. Commas and brackets
// are special between braces, so every value is quoted.
func yamlMapping(settings []setting) string {
	pairs := make([]string, len(settings))
	for i, one := range settings {
		pairs[i] = one.key + ": " + strconv.Quote(one.value)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
