package policy

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/text"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// waiversShown keeps a major release's report from ending in pages of YAML.
const waiversShown = 10

// suggestWaivers is config text that waives the failing findings and as little else as it can.
// Its reasons are empty, so it is refused until someone has written them.
func suggestWaivers(cfg config.Config, findings []diff.Finding, fails func(diff.Finding) bool, all bool) string {
	var items []string
	seen := map[string]bool{}
	for _, finding := range findings {
		if !fails(finding) {
			continue
		}
		if item := waiverFor(finding); !seen[item] {
			items, seen[item] = append(items, item), true
		}
	}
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

func waiverFor(finding diff.Finding) string {
	item := fmt.Sprintf("  - subject: %s\n    path: %s\n    rule: %s\n", literalGlob(finding.Subject), literalGlob(finding.Path), finding.Rule)
	// A Terraform resource and a data source often share a name. Tokens and API versions are unique.
	if !strings.ContainsAny(finding.Subject, ":/") && finding.SubjectKind != "" {
		item += "    subjectKind: " + string(finding.SubjectKind) + "\n"
	}
	return item + "    reason: \"\"\n"
}

var globEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`)

// literalGlob is a one-line YAML scalar that matches only name.
func literalGlob(name string) string {
	glob := globEscaper.Replace(name)
	if text.Visible(glob) != glob {
		return strconv.Quote(glob)
	}
	scalar, _ := yaml.Marshal(glob) // A string always encodes.
	return strings.TrimSuffix(string(scalar), "\n")
}
