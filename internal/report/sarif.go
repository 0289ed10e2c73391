package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/schemarelease/schemarelease/internal/base/buildinfo"
	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/config"
	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/finding/phrase"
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

func sarifLogOf(verdict policy.Verdict) sarifLog {
	var run sarifRun
	driver, properties := &run.Tool.Driver, &run.Properties
	driver.Name, driver.Version = "schemadiff", buildinfo.String()
	properties.Verdict, properties.Bump, properties.Release = Headline(verdict), verdict.Bump, verdict.Release
	properties.NotChecked, properties.Warnings = notChecked(verdict), text.Strings(verdict.Warnings)
	seen := map[string]int{}
	for _, f := range verdict.Findings {
		index := slices.IndexFunc(driver.Rules, func(rule sarifRule) bool { return rule.ID == f.Rule })
		if index < 0 {
			rule := phrase.ExplainRule(&f)
			index, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRule{
				ID: f.Rule, ShortDescription: sarifText{rule.Title}, FullDescription: sarifText{rule.Effect.String()},
				Help: sarifText{rule.Sentences().String()},
			})
		}
		result, id := sarifResultOf(f, index), fingerprint(&f)
		// Code scanning goes by this key alone, and would otherwise make one alert of a rule's results on one line.
		seen[f.File+id]++
		result.Fingerprints = map[string]string{"schemadiff/v1": id, "primaryLocationLineHash": fmt.Sprintf("%.16s:%d", id, seen[f.File+id])}
		if f.IsWaived() {
			properties.Waived = append(properties.Waived, result)
		} else {
			run.Results = append(run.Results, result)
		}
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

func sarifResultOf(f finding.Finding, ruleIndex int) sarifResult {
	result := sarifResult{
		RuleID: f.Rule, RuleIndex: ruleIndex, Level: sarifLevels[f.Severity],
		Message:   sarifText{sarifLiteral.Replace(AnnotationMessage(finding.Cause{Findings: []*finding.Finding{&f}}))},
		Locations: make([]sarifLocation, 1),
	}
	// Code scanning refuses the whole file for one result without a location.
	place := &result.Locations[0].Physical
	place.Artifact.URI = (&url.URL{Path: filepath.ToSlash(cmp.Or(f.File, config.File))}).String()
	place.Region.StartLine = max(f.Line, 1)
	if f.IsWaived() {
		result.Suppressions = []sarifSuppression{{Kind: "external", Justification: f.WaiverReason()}}
	}
	return result
}
