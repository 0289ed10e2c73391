package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/diff"
	"github.com/schemarelease/schemarelease/internal/policy"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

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
	ID               diff.RuleID `json:"id"`
	ShortDescription sarifText   `json:"shortDescription"`
	FullDescription  sarifText   `json:"fullDescription"`
	Help             sarifText   `json:"help"`
}

type sarifResult struct {
	RuleID       diff.RuleID        `json:"ruleId"`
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
	sarifLevels = map[diff.Severity]string{diff.Breaking: "error", diff.Risky: "warning", diff.Safe: "note"}
	// In a SARIF message, square brackets make links.
	sarifLiteral = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifLogOf(verdict policy.Verdict) sarifLog {
	var run sarifRun
	driver, properties := &run.Tool.Driver, &run.Properties
	driver.Name, driver.Version = "schemadiff", buildinfo.String()
	properties.Verdict, properties.Bump, properties.Release = Headline(verdict), verdict.Bump, verdict.Release
	properties.NotChecked, properties.Warnings = verdict.NotChecked, verdict.Warnings
	seen := map[string]int{}
	for _, finding := range verdict.Findings {
		index := slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == finding.Rule })
		if index < 0 {
			rule := finding.Rule.Row()
			if finding.IsHit() {
				rule.Advice = rule.Remedy
			}
			index, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRule{
				ID: rule.ID, ShortDescription: sarifText{rule.Title}, FullDescription: sarifText{rule.Effect},
				Help: sarifText{strings.TrimSpace(rule.Effect + " " + rule.Advice)},
			})
		}
		result, id := sarifResultOf(finding, index), fingerprint(finding)
		// Code scanning goes by this key alone, and would otherwise make one alert of a rule's results on one line.
		seen[finding.File+id]++
		result.Fingerprints = map[string]string{"schemadiff/v1": id, "primaryLocationLineHash": fmt.Sprintf("%.16s:%d", id, seen[finding.File+id])}
		if finding.Waived {
			properties.Waived = append(properties.Waived, result)
		} else {
			run.Results = append(run.Results, result)
		}
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

func sarifResultOf(finding diff.Finding, ruleIndex int) sarifResult {
	result := sarifResult{
		RuleID: finding.Rule, RuleIndex: ruleIndex, Level: sarifLevels[finding.Severity],
		Message:   sarifText{sarifLiteral.Replace(AnnotationMessage(policy.Cause{Findings: []*diff.Finding{&finding}}))},
		Locations: make([]sarifLocation, 1),
	}
	// Code scanning refuses the whole file for one result without a location.
	place := &result.Locations[0].Physical
	place.Artifact.URI = (&url.URL{Path: filepath.ToSlash(cmp.Or(finding.File, config.File))}).String()
	place.Region.StartLine = max(finding.Line, 1)
	if finding.Waived {
		result.Suppressions = []sarifSuppression{{Kind: "external", Justification: finding.WaiverReason}}
	}
	return result
}
