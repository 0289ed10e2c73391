package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/input/document"
)

const (
	starterExample = `# schemas:
#   - name: widgets
#     path: deploy/crds            # a file or a folder
#   - name: gadgets
#     command: make -s schema      # prints the schema
`
	rulesHeading = `
# Severities by rule: breaking, risky, safe or off. "schemadiff rules" lists the rules.
`
	rulesExample = `# rules:
#   default-changed: breaking
`
	rulesWhenBridged = `rules:
  # A bridged provider's outputs become optional whenever the Terraform provider relaxes an input,
  # which it does in minor releases. Typed programs that read one still need an edit, so it stays in the report.
  output-optional: risky
`
	starterGitHub = `
github:
  # Most pull requests touch no schema, so comment only where there is something to say.
  comment: changes

`
	plannedComment = "A planned major release. Until it is tagged, breaking changes pass on the trunk."
	starterWaivers = `
# Changes that are really harmless. A failing report prints the waiver to paste here.
# waivers:
#   - subject: example_widget
#     path: colour
#     reason: never had any effect
#     until: %s
`
)

// Proposal is a schema for a first config.
type Proposal struct {
	Schema
	// Remark, unless empty, is a sentence to write above the entry.
	Remark string
	// Bridged says that it is the schema of a Pulumi provider that wraps a Terraform one.
	Bridged bool
	// Disabled has the entry written as a comment, since it does not work yet.
	Disabled bool
}

// Policy is the settings of a first config that follow from a repository's history.
type Policy struct {
	PatchAdditions, Alpha, Status Habit
	// NextMajor is the major version after the highest release, such as "v2.0.0", which the commented examples name.
	NextMajor string
}

// Habit is a liberty that a repository's releases take. The zero Habit is one that they do not.
type Habit struct {
	// Allowed says that the config is to allow it, and Reason why or why not, in lines for a comment.
	Allowed bool
	Reason  string
}

// Starter returns the text of the config that "schemadiff init" writes. It lists the schemas that were found, has the
// policy with its reasons, and shows other common settings as commented examples. If one of the schemas is of a bridged
// provider (a Pulumi provider that wraps a Terraform one), it also lowers the severity of a rule that such providers
// trigger in minor releases. changelog, unless empty, is where the release notes were found.
func Starter(proposals []Proposal, policy Policy, changelog string) (string, error) {
	schemas, err := schemasSection(proposals)
	if err != nil {
		return "", err
	}
	rules := rulesExample
	if slices.ContainsFunc(proposals, func(proposal Proposal) bool { return proposal.Bridged }) {
		rules = rulesWhenBridged
	}
	caps := capSection("alpha", policy.Alpha) + capSection("status", policy.Status)
	release := changelogSection(changelog) + releaseSection(policy)
	waivers := fmt.Sprintf(starterWaivers, policy.NextMajor)
	return schemas + rulesHeading + rules + caps + starterGitHub + release + waivers, nil
}

// changelogSection writes the "changelog" section of a first config, for the file that was found, if any. It is
// commented out, since relbot finds the file by itself, and a setting would overrule the configuration of a tool such
// as changie.
func changelogSection(file string) string {
	if file == "" {
		return ""
	}
	return asComment("", "relbot finds this changelog by itself. Set the key if it is the wrong one.\n"+
		"changelog:\n  file: "+strconv.Quote(file)) + "\n"
}

// capSection returns the YAML for a setting of a first config that caps the severity of some breaks. key is "alpha",
// for breaks in a CRD's alpha versions, or "status", for those in an object's status field. The cap is only set if the
// repository's past releases call for it, and a comment gives the reason either way. It is never below risky, so that
// every break stays in the report.
func capSection(key string, habit Habit) string {
	const noIndent = ""
	comment := asComment(noIndent, habit.Reason)
	isCapCalledFor := habit.Allowed
	switch {
	case isCapCalledFor:
		return "\n" + comment + key + ": risky\n"
	case habit.Reason != "":
		return "\n" + comment
	}
	return ""
}

// releaseSection writes the "release" section of a first config. If the repository's history calls for it, the section
// lets patch releases add features, with the reason as a comment. The setting "next" is only a commented example.
func releaseSection(policy Policy) string {
	if !policy.PatchAdditions.Allowed {
		return asComment("", plannedComment+"\nrelease:\n  next: "+policy.NextMajor)
	}
	return "release:\n" +
		asComment("  ", policy.PatchAdditions.Reason) + "  patchAdditions: true\n" +
		asComment("  ", plannedComment+"\nnext: "+policy.NextMajor)
}

// schemasSection writes the "schemas" section of a first config as YAML, with each remark as a comment above its entry.
func schemasSection(proposals []Proposal) (string, error) {
	if len(proposals) == 0 {
		return starterExample, nil
	}

	section := "schemas:\n"
	for _, proposal := range proposals {
		entry, err := document.EncodeYAML([]Schema{proposal.Schema})
		if err != nil {
			return "", err
		}

		section += asComment("  ", text.Visible(proposal.Remark))
		if proposal.Disabled {
			section += asComment("  ", entry)
		} else {
			section += text.Indented(entry, 2)
		}
	}
	return section, nil
}

// asComment writes lines as a YAML comment.
func asComment(indent, lines string) string {
	comment := ""
	for line := range strings.Lines(lines) {
		comment += indent + "# " + text.Visible(strings.TrimSuffix(line, "\n")) + "\n"
	}
	return comment
}
