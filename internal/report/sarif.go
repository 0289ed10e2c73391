package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

// The types below are the part of SARIF 2.1.0 that code scanning reads.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Properties struct {
		Verdict    string          `json:"verdict"`
		Bump       versioning.Bump `json:"bump"`
		Release    *policy.Release `json:"release,omitempty"`
		NotChecked []string        `json:"notChecked"`
		Warnings   []string        `json:"warnings,omitempty"`
		// Waived are no results, since code scanning would open an alert for each, suppressed or not.
		Waived []sarifResult `json:"waived,omitempty"`
	} `json:"properties"`
	Results []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               finding.RuleID `json:"id"`
	ShortDescription sarifText      `json:"shortDescription"`
	FullDescription  sarifText      `json:"fullDescription"`
	Help             sarifText      `json:"help"`
}

type sarifResult struct {
	RuleID       finding.RuleID     `json:"ruleId"`
	RuleIndex    int                `json:"ruleIndex"`
	Level        string             `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations"`
	Fingerprints map[string]string  `json:"partialFingerprints"`
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

var (
	sarifLevels = map[finding.Severity]string{finding.Breaking: "error", finding.Risky: "warning", finding.Safe: "note"}
	// In a SARIF message, square brackets make links.
	sarifLiteral = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

// sarifLogOf is the verdict in SARIF, the format of GitHub's code scanning. It has a result for each finding, not for each cause.
func sarifLogOf(verdict policy.Verdict) sarifLog {
	var run sarifRun
	run.Tool.Driver.Name = "schemadiff"
	run.Tool.Driver.Version = buildinfo.String()
	run.Tool.Driver.Rules = sarifRules(verdict.Findings)
	run.Properties.Verdict = Headline(verdict)
	run.Properties.Bump = verdict.Bump
	run.Properties.Release = verdict.Release
	run.Properties.NotChecked = notChecked(verdict)
	run.Properties.Warnings = text.Strings(verdict.Warnings)

	timesSeen := map[string]int{}
	hasShownObject := map[string]bool{}
	for i := range verdict.Findings {
		f := &verdict.Findings[i]
		ruleIndex := slices.IndexFunc(run.Tool.Driver.Rules, func(rule sarifRule) bool { return rule.ID == f.Rule })

		// Only the first result of a cause shows a refused object.
		item := phrase.ItemOf(finding.Cause{Findings: []*finding.Finding{f}}, phrase.ItemOptions{})
		if hasShownObject[f.Cause] {
			item.Counterexample = item.Counterexample.OnlyAnswer()
		} else if len(item.Counterexample) > 0 && !f.IsWaived() {
			hasShownObject[f.Cause] = true
		}
		result := sarifResultOf(f, ruleIndex, messageOf(f, item))

		// GitHub's code scanning tells alerts apart only by primaryLocationLineHash. Without a distinct one
		// for each finding, it would merge a rule's results on the same line into one alert.
		id := fingerprint(f)
		timesSeen[f.File+id]++
		result.Fingerprints = map[string]string{
			"schemadiff/v1":           id,
			"primaryLocationLineHash": fmt.Sprintf("%.16s:%d", id, timesSeen[f.File+id]),
		}

		if f.IsWaived() {
			run.Properties.Waived = append(run.Properties.Waived, result)
		} else {
			run.Results = append(run.Results, result)
		}
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

// sarifRules describes each rule that the findings have, once, in the order in which they first appear.
func sarifRules(findings []finding.Finding) []sarifRule {
	all := make([]*finding.Finding, len(findings))
	for i := range findings {
		all[i] = &findings[i]
	}

	byRule := lists.Groups(all, func(f *finding.Finding) finding.RuleID { return f.Rule })
	return lists.Map(byRule, func(same []*finding.Finding) sarifRule {
		explanation := phrase.ExplainRule(same...)
		return sarifRule{
			ID:               same[0].Rule,
			ShortDescription: sarifText{explanation.Title},
			FullDescription:  sarifText{explanation.Effect.String()},
			Help:             sarifText{explanation.Sentences().String()},
		}
	})
}

// sarifResultOf is a finding as a SARIF result, without its fingerprints.
func sarifResultOf(f *finding.Finding, ruleIndex int, message string) sarifResult {
	// Code scanning refuses the whole file for one result without a location.
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: filepath.ToSlash(cmp.Or(f.File, config.File))}).String()
	location.Physical.Region.StartLine = max(f.Line, 1)

	result := sarifResult{
		RuleID:    f.Rule,
		RuleIndex: ruleIndex,
		Level:     sarifLevels[f.Severity],
		Message:   sarifText{sarifLiteral.Replace(message)},
		Locations: []sarifLocation{location},
	}
	if f.IsWaived() {
		result.Suppressions = []sarifSuppression{{Kind: "external", Justification: f.WaiverReason()}}
	}
	return result
}

// fingerprint identifies a finding from one run to the next, whatever its wording and its line.
func fingerprint(f *finding.Finding) string {
	identity := []string{f.Schema, string(f.Rule), string(f.Subject.Kind), f.Subject.Name, f.Path.String()}
	if f.IsHit() {
		identity = append(identity, f.File, f.Hit.Address, string(f.Hit.Use))
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(identity, "\x00"))))
}
