package rulecase

import (
	"fmt"
	"strings"

	"github.com/schemarelease/schemarelease/internal/finding"
)

// Engine is a real program that judges witnesses.
type Engine string

// The engines. The tests in e2e/witness drive them.
const (
	// Tofu applies a configuration, and applies it again to the same state under the new schema.
	// If its first line is a comment that starts with "tofu", that command is run under each instead.
	Tofu Engine = "tofu"
	// APIServer takes a manifest from kubectl. Its comments that start with "kubectl" are run next.
	APIServer Engine = "kube-apiserver"
	// GoSDK compiles Go declarations against the SDK that Pulumi generates.
	GoSDK Engine = "pulumi-go"
	// YAMLHost deploys a Pulumi YAML program, and deploys it again to the same stack under the new schema.
	YAMLHost Engine = "pulumi-yaml"
	// NoEngine marks a witness that is only shown. Its rule has to say why, in its field Unproved.
	NoEngine Engine = "none"
)

// Witness is something that a user wrote, and that works under the old schema.
//
// In a case it is a section named "witness RULE ENGINE". If the new schema refuses it, a section
// named "refusal" follows, with the engine's words. It belongs to the case's change if that raises
// the rule, and otherwise to the reversed change.
type Witness struct {
	// Case holds the change in the witness's direction.
	Case     Case
	Rule     finding.RuleID
	Severity finding.Severity
	Engine   Engine
	Program  string
	// Refusal is part of what the engine says under the new schema, or "" if the program still works.
	Refusal string
}

// Witnesses lists the witnesses of every case.
func Witnesses() ([]Witness, error) {
	cases, err := All()
	if err != nil {
		return nil, err
	}
	var all []Witness
	for _, c := range cases {
		found, err := c.witnesses()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.File, err)
		}
		all = append(all, found...)
	}
	return all, nil
}

// witnesses reads the case's "witness RULE ENGINE" sections, each with the "refusal" section that may follow it.
// A section that is of no known kind is an error.
func (c Case) witnesses() ([]Witness, error) {
	var found []Witness
	for _, section := range c.Archive.Files[1:] {
		if section.Name == "findings" || section.Name == "reversed" {
			continue
		}

		words := strings.Fields(section.Name)
		switch {
		case section.Name == "refusal" && len(found) > 0:
			found[len(found)-1].Refusal = strings.TrimSpace(string(section.Data))
		case len(words) == 3 && words[0] == "witness":
			witness, err := c.newWitness(finding.RuleID(words[1]), Engine(words[2]), string(section.Data))
			if err != nil {
				return nil, err
			}
			found = append(found, witness)
		default:
			return nil, fmt.Errorf("unknown section %q", section.Name)
		}
	}
	return found, nil
}

// newWitness returns a witness for a rule, with the severity that the case expects of that rule. A case tests its
// change in both directions, such as adding and removing a field, so the witness gets the direction that raises the
// rule. It is an error if neither does.
func (c Case) newWitness(rule finding.RuleID, engine Engine, program string) (Witness, error) {
	if c.Verdicts()[rule] == "" {
		c = c.reverse()
	}
	severity := c.Verdicts()[rule]
	if severity == "" {
		return Witness{}, fmt.Errorf("the case does not raise %s in either direction", rule)
	}
	return Witness{Case: c, Rule: rule, Severity: severity, Engine: engine, Program: program}, nil
}

// Verdicts returns the worst severity that a test case expects for each rule that its change raises. It reads them from
// the case's "findings" section, or from "reversed" if the case is run backwards. Those have a line for each finding,
// worst first, which starts with the severity and the rule, as in "breaking property-removed".
func (c Case) Verdicts() map[finding.RuleID]finding.Severity {
	section := "findings"
	if c.Reversed {
		section = "reversed"
	}

	verdicts := map[finding.RuleID]finding.Severity{}
	for line := range strings.Lines(c.Section(section)) {
		words := strings.Fields(line)
		if len(words) < 2 {
			continue
		}
		rule := finding.RuleID(words[1])
		if verdicts[rule] == "" {
			verdicts[rule] = finding.Severity(words[0])
		}
	}
	return verdicts
}

// reverse returns a rule's test case with its old and new schemas swapped, so that a case which adds a field also tests
// removing it.
func (c Case) reverse() Case {
	c.Change = reverseChange(c.Change)
	c.Before, c.After = c.After, c.Before
	c.Reversed = !c.Reversed
	return c
}

// reverseChange swaps the "-" and "+" marks in a test case's diff, to show the case run backwards. It also reorders
// each hunk so that removed lines stay above added ones, as in any diff.
func reverseChange(change string) string {
	var out strings.Builder
	added := "" // These lines wait until the removed lines of their hunk have been written.
	for line := range strings.Lines(change) {
		switch line[0] {
		case onlyInOld:
			added += "+" + line[1:]
		case onlyInNew:
			out.WriteString("-" + line[1:])
		default:
			out.WriteString(added + line)
			added = ""
		}
	}
	out.WriteString(added)
	return out.String()
}
