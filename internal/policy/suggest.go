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

// suggestWaivers is config text that waives the findings that fail, and nothing else: it holds no glob, and names every place.
// Its reasons are empty, so it is refused until someone has written them.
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

// suggestPlan is config text that plans a release.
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

// groups gives the findings that each waiver is for: those of a cause or, in a user's files, those of one object.
// Defects come first, since nothing but a waiver passes them.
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

	// A certain hit is to be mended. Only the user can tell that an uncertain one is none.
	inUsersFiles = lists.Reject(inUsersFiles, func(f *finding.Finding) bool { return f.IsHit() && !f.Hit.IsUncertain() })
	objects := lists.Groups(inUsersFiles, func(f *finding.Finding) string { return fmt.Sprint(s.placeOf(f), s.scopeOf(f)) })
	return slices.Concat(defects, changes, objects)
}

// setting is one key of a waiver, with its value as the config will hold it.
type setting struct{ key, value string }

// placeOf lists the keys that tell a finding from the others of its cause.
func (s suggester) placeOf(f *finding.Finding) []setting {
	place := []setting{
		{"subject", globEscaper.Replace(f.Subject.Name)},
		{"path", globEscaper.Replace(f.Path.String())},
		{"rule", string(f.Rule)},
	}
	// A resource may share its name with a data source or a type. Nothing shares that of a Kubernetes kind.
	if f.Subject.Kind != "" && f.Subject.Kind != schema.KindKind {
		place = append(place, setting{"subjectKind", string(f.Subject.Kind)})
	}
	if mayHaveTwin(f) {
		place = append(place, setting{"direction", string(config.DirectionOf(f))})
	}
	if f.ShownProvider() != "" {
		place = append(place, setting{"provider", f.ShownProvider()})
	}
	if name := schemaOf(s.cfg.Schemas, f); s.namesSchemas && name != "" {
		place = append(place, setting{"schema", globEscaper.Replace(name)})
	}
	// The API server's answer is all that tells one refusal from another. A probed provider's may vary from run to run.
	if f.IsOpenDefect() && f.Evidence.Answer != "" && !f.Rule.Is(finding.OnUpgrade) {
		place = append(place, setting{"answer", globEscaper.Replace(f.Evidence.Answer)})
	}
	return place
}

// mayHaveTwin reports whether the finding is on an input that may have an output of the same name, or the reverse.
// Only the resources, functions and providers of a Pulumi package, whose names are tokens, keep the two apart.
func mayHaveTwin(f *finding.Finding) bool {
	return config.DirectionOf(f) != "" && f.Subject.Kind != schema.KindType && f.Format() == schema.Pulumi
}

// scopeOf gives the lines of YAML that tie a waiver to a user's object or to a project, and to one edit.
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
	// A defect's cause says that an upgrade fails, but not why, so a later release's own defect could have the same one.
	if f.IsOpenDefect() && s.follows.Exists() {
		lines = append(lines, "after: "+yamlScalar(s.follows.Name))
	}
	// The cause of a scan's finding holds its line, which moves with any edit above it.
	if !f.Rule.Is(finding.AboutManifests) {
		lines = append(lines, "cause: "+strconv.Quote(f.Cause))
	}
	return lines
}

// waiverFor is one item of the list of waivers. What all its findings share stands once, and the rest under "places".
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

// sharedSettings lists the settings that every place has. The subject is left to the places
// if one of them would otherwise have no key of its own.
func sharedSettings(places [][]setting) []setting {
	shared := lists.Filter(places[0], func(one setting) bool {
		return lists.All(places, func(place []setting) bool { return slices.Contains(place, one) })
	})

	isAllShared := func(place []setting) bool { return len(place) == len(shared) }
	hasMore := func(place []setting) bool { return len(place) > len(shared) }
	if slices.ContainsFunc(places, isAllShared) && slices.ContainsFunc(places, hasMore) {
		return shared[1:]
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

// yamlMapping is settings on one line of YAML, between braces. More characters have a meaning there, so every value is quoted.
func yamlMapping(settings []setting) string {
	pairs := make([]string, len(settings))
	for i, one := range settings {
		pairs[i] = one.key + ": " + strconv.Quote(one.value)
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
