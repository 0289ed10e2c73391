package rulecase

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/diff"
)

// Engine is a real program that judges witnesses.
type Engine string

// The engines. The tests in e2e/witness drive them.
const (
	// Tofu applies a configuration, and applies it again to the same state under the new schema.
	Tofu Engine = "tofu"
	// APIServer takes a manifest from kubectl. Its comments that start with "kubectl" are run next.
	APIServer Engine = "kube-apiserver"
	// GoSDK compiles Go declarations against the SDK that Pulumi generates.
	GoSDK Engine = "pulumi-go"
	// YAMLHost deploys a Pulumi YAML program, and deploys it again to the same stack under the new schema.
	YAMLHost Engine = "pulumi-yaml"
	// NoEngine marks a witness that is only shown. Its rule has to say why: see unproved.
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
	Rule     diff.RuleID
	Severity diff.Severity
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

func (c Case) witnesses() ([]Witness, error) {
	var found []Witness
	for _, section := range c.Archive.Files[1:] {
		switch words := strings.Fields(section.Name); {
		case section.Name == "findings", section.Name == "reversed":
		case section.Name == "refusal" && len(found) > 0:
			found[len(found)-1].Refusal = strings.TrimSpace(string(section.Data))
		case len(words) == 3 && words[0] == "witness":
			w := Witness{Case: c, Rule: diff.RuleID(words[1]), Engine: Engine(words[2]), Program: string(section.Data)}
			if c.Verdicts()[w.Rule] == "" {
				w.Case = c.reverse()
			}
			if w.Severity = w.Case.Verdicts()[w.Rule]; w.Severity == "" {
				return nil, fmt.Errorf("the case does not raise %s in either direction", w.Rule)
			}
			found = append(found, w)
		default:
			return nil, fmt.Errorf("unknown section %q", section.Name)
		}
	}
	return found, nil
}

// Verdicts gives the worst severity of each rule that the case records for its change.
func (c Case) Verdicts() map[diff.RuleID]diff.Severity {
	section := "findings"
	if c.Reversed {
		section = "reversed"
	}
	verdicts := map[diff.RuleID]diff.Severity{}
	for line := range strings.Lines(c.Section(section)) {
		// The worst findings come first.
		if words := strings.Fields(line); len(words) > 1 {
			rule := diff.RuleID(words[1])
			verdicts[rule] = cmp.Or(verdicts[rule], diff.Severity(words[0]))
		}
	}
	return verdicts
}

// reverse swaps the sides, and keeps removed lines above added ones, as a diff has them.
func (c Case) reverse() Case {
	var lines, added []string
	for line := range strings.Lines(c.Change) {
		switch line[0] {
		case '-':
			added = append(added, "+"+line[1:])
		case '+':
			lines = append(lines, "-"+line[1:])
		default:
			lines, added = slices.Concat(lines, added, []string{line}), nil
		}
	}
	c.Change = strings.Join(append(lines, added...), "")
	c.Before, c.After, c.Reversed = c.After, c.Before, !c.Reversed
	return c
}
