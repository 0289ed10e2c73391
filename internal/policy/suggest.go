package policy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/lists"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// waiversShown keeps a major release's report from ending in pages of YAML.
const waiversShown = 10

// suggestWaivers is config text that waives each failing cause, and nothing else.
// Its reasons are empty, so it is refused until someone has written them.
func suggestWaivers(cfg config.Config, findings []diff.Finding, fails func(diff.Finding) bool, all bool) string {
	var items []string
	causeAt := sync.OnceValue(func() map[ruleAt]string { return soleCauses(findings) })
	for _, cause := range failing(findings, fails) {
		switch {
		case cause.Lead().IsHit():
			// A certain hit is to be mended. Only the user can tell that an uncertain one is none.
			for _, hit := range cause.Findings {
				if hit.Uncertain {
					items = append(items, waiverForPlace(hit))
				}
			}
		case len(cause.Findings) > 1 || causeAt()[ruleAtOf(cause.Lead())] == "":
			items = append(items, waiverForCause(cause))
		default:
			items = append(items, waiverForPlace(cause.Lead()))
		}
	}
	items = lists.Distinct(items, func(item string) string { return item })
	if len(items) == 0 {
		return ""
	}
	if more := len(items) - waiversShown; more > 0 && !all {
		items = append(items[:waiversShown], fmt.Sprintf("  # And %d more, which schemadiff lists with --all. A subject or path may be a glob.\n", more))
	}
	heading := "waivers:\n"
	if len(cfg.Waivers) > 0 {
		heading = "  # Under the key \"waivers\", which is already there:\n"
	}
	return heading + strings.Join(items, "")
}

// suggestPlan is config text that plans a release.
func suggestPlan(cfg config.Config, version versioning.Tag) string {
	if cfg.Project != nil {
		return fmt.Sprintf("    # In the entry of the project %s:\n    next: %s\n", strconv.Quote(cfg.Project.Name), literalGlob(version.Name))
	}
	return "release:\n  next: " + literalGlob(version.Name) + "\n"
}

// ruleAt is all that a waiver without a cause goes by.
type ruleAt struct {
	Place
	rule diff.RuleID
}

func ruleAtOf(finding *diff.Finding) ruleAt {
	at := ruleAt{PlaceOf(*finding), finding.Rule}
	at.Schema = ""
	return at
}

// soleCauses gives the cause at each place and rule, and "" where there are two, as a new minimum and a new pattern are.
func soleCauses(findings []diff.Finding) map[ruleAt]string {
	causeAt := make(map[ruleAt]string, len(findings))
	for i := range findings {
		finding, at := &findings[i], ruleAtOf(&findings[i])
		if first, known := causeAt[at]; !known {
			causeAt[at] = finding.Cause
		} else if first != finding.Cause && !finding.Rule.Is(diff.AboutManifests) {
			causeAt[at] = ""
		}
	}
	return causeAt
}

// waiverForCause also limits the subject, the path and the fields as far as it can, since a later release may make the same edit elsewhere.
func waiverForCause(cause Cause) string {
	var subjects, paths []string
	for _, finding := range cause.Findings {
		subjects, paths = append(subjects, finding.Subject), append(paths, finding.Path)
	}
	item := fmt.Sprintf("  - subject: %s\n    path: %s\n", yamlScalar(globOver(subjects)), yamlScalar(globOver(paths)))
	if rule := cause.Lead().Rule; !slices.ContainsFunc(cause.Findings, func(f *diff.Finding) bool { return f.Rule != rule }) {
		item += "    rule: " + string(rule) + "\n"
	}
	if fields := lists.Distinct(paths, func(path string) string { return yamlItem(diff.Leaf(path)) }); len(fields) > 1 {
		item += "    fields: [" + strings.Join(fields, ", ") + "]\n"
	}
	remark := text.Count(len(cause.Findings), "place")
	if changes := lists.Distinct(cause.Findings, func(f *diff.Finding) string { return cmp.Or(f.Wording.Common, f.Words().Change) }); len(changes) == 1 {
		remark += ": " + changes[0]
	}
	return item + fmt.Sprintf("    cause: %s # %s\n    reason: \"\"\n", strconv.Quote(cause.Lead().Cause), text.Visible(remark))
}

// nameParts cuts a token or a path after each separator, and keeps the separators apart.
var nameParts = regexp.MustCompile(`[:/._]|[^:/._]+`)

// globOver is a glob that matches all the names, by the parts with which they all begin and end.
func globOver(names []string) string {
	head := nameParts.FindAllString(names[0], -1)
	tail, shortest := head, len(head)
	if !slices.ContainsFunc(names, func(name string) bool { return name != names[0] }) {
		return globEscaper.Replace(names[0])
	}
	for _, name := range names[1:] {
		parts := nameParts.FindAllString(name, -1)
		shortest = min(shortest, len(parts))
		for len(head) > shortest || !slices.Equal(head, parts[:len(head)]) {
			head = head[:len(head)-1]
		}
		for len(tail) > shortest || !slices.Equal(tail, parts[len(parts)-len(tail):]) {
			tail = tail[1:]
		}
	}
	tail = tail[max(0, len(head)+len(tail)-shortest):]
	return globEscaper.Replace(strings.Join(head, "")) + "*" + globEscaper.Replace(strings.Join(tail, ""))
}

func waiverForPlace(finding *diff.Finding) string {
	item := fmt.Sprintf("  - subject: %s\n    path: %s\n    rule: %s\n", literalGlob(finding.Subject), literalGlob(finding.Path), finding.Rule)
	// A Terraform resource and a data source often share a name. Tokens and API versions are unique.
	if !strings.ContainsAny(finding.Subject, ":/") && finding.SubjectKind != "" {
		item += "    subjectKind: " + string(finding.SubjectKind) + "\n"
	}
	if finding.Address != "" {
		item += "    address: " + literalGlob(finding.Address) + "\n"
	}
	return item + "    reason: \"\"\n"
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)

// literalGlob is a one-line YAML scalar that matches only name.
func literalGlob(name string) string { return yamlScalar(globEscaper.Replace(name)) }

// yamlScalar is a glob on one line of YAML.
func yamlScalar(glob string) string {
	if text.Visible(glob) != glob {
		return strconv.Quote(glob)
	}
	scalar, _ := yaml.Marshal(glob) // A string always encodes.
	return strings.TrimSuffix(string(scalar), "\n")
}

// yamlItem is a name inside brackets, where more characters have a meaning.
func yamlItem(name string) string {
	if strings.ContainsAny(name, ",[]{}:?#") {
		return strconv.Quote(name)
	}
	return yamlScalar(name)
}
