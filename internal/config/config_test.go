package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/finding"
	"github.com/schemarelease/schemarelease/internal/input/tree"
)

const fullConfig = `schemas:
  - name: widgets
    path: ./deploy/crds/
  - name: gadgets
    path: tfprovider:./bin/gadgets
    command: make build
rules:
  default-changed: breaking
  deprecated: off
alpha: risky
release: {tagPrefix: sdk/, patchAdditions: true, deprecatedFor: 2}
waivers:
  - &first
    subject: widgets:index:Widget
    reason: never had any effect
    until: 2030-12-31
  - <<: *first
    path: colour
    until: v5.0.0
`

var everyField = cmp.Exporter(func(reflect.Type) bool { return true })

func mustParse(t *testing.T, text string) Config {
	t.Helper()
	config, err := Parse("c.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestConfigIsReadHoweverItWasSaved(t *testing.T) {
	want := Config{
		File:    "c.yaml",
		Schemas: Schemas{{Name: "widgets", Path: "deploy/crds"}, {Name: "gadgets", Path: "tfprovider:bin/gadgets", Command: "make build"}},
		Rules:   map[finding.RuleID]Level{finding.DefaultChanged: "breaking", finding.Deprecated: Off},
		Alpha:   "risky",
		Release: Release{TagPrefix: "sdk/", PatchAdditions: true, DeprecatedFor: 2},
		Waivers: []Waiver{
			{WaivedPlace: WaivedPlace{Subject: "widgets:index:Widget"}, Reason: "never had any effect", Until: "2030-12-31", Line: 13},
			{WaivedPlace: WaivedPlace{Subject: "widgets:index:Widget", Path: new("colour")}, Reason: "never had any effect", Until: "v5.0.0", Line: 17},
		},
	}
	for name, text := range map[string]string{
		"plain":            fullConfig,
		"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(fullConfig, "\n", "\r\n"),
		"no final newline": strings.TrimSpace(fullConfig),
		"UTF-16":           "\xff\xfe" + strings.Join(strings.Split(fullConfig, ""), "\x00") + "\x00",
		"trailing marker":  fullConfig + "---\n",
	} {
		if delta := cmp.Diff(want, mustParse(t, text), everyField); delta != "" {
			t.Errorf("%s: %s", name, delta)
		}
	}
}

func TestEmptyConfigsAreValid(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "---\n", "waivers:\nrules:\nrelease:\n"} {
		if delta := cmp.Diff(Config{File: "c.yaml"}, mustParse(t, text), everyField); delta != "" {
			t.Errorf("%q: %s", text, delta)
		}
	}
}

var configMistakes = map[string]string{
	"\nwaiver: []":                                             `c.yaml:2: unknown key "waiver" in the config; the nearest is "waivers"`,
	"release:\n  tagprefix: x":                                 `c.yaml:2: unknown key "tagprefix" in release; the nearest is "tagPrefix"`,
	"waivers:\n- subject: a\n  resaon: b":                      `c.yaml:3: unknown key "resaon" in an item of waivers; the nearest is "reason"`,
	"rules:\n  default-chnaged: off":                           `c.yaml:2: unknown rule "default-chnaged"; the nearest is "default-changed"`,
	"waivers:\n- subject: a\n  rule: propery-removed":          `c.yaml:3: unknown rule "propery-removed"; the nearest is "property-removed"`,
	"waivers:\n- subjectKind: datasource":                      `c.yaml:2: unknown subjectKind "datasource"; the nearest is "data-source"`,
	"rules:\n  deprecated: braking":                            `c.yaml:2: deprecated takes breaking, risky, safe or off, not "braking"; the nearest is "breaking"`,
	"rules:\n  deprecated:":                                    `c.yaml:2: deprecated takes breaking, risky, safe or off`,
	"waivers:\n- subject: a":                                   `c.yaml:2: the waiver for a needs a reason`,
	"waivers:\n- {subject: a, reason: ' '}":                    `c.yaml:2: the waiver for a needs a reason`,
	"waivers:\n- reason: b":                                    `c.yaml:2: a waiver needs a subject`,
	"waivers:\n- {places: [{path: a}], reason: b}":             `c.yaml:2: a waiver needs a subject`,
	"waivers:\n- {subject: a, places: [{}], reason: b}":        `c.yaml:2: an item of places is empty`,
	"waivers:\n-":                                              `c.yaml:2: a waiver needs a subject`,
	"waivers:\n- subject: a\n  until: 2030-13-01":              `c.yaml:3: until takes a version`,
	"waivers:\n  subject: a":                                   `c.yaml:2: waivers takes a list`,
	"waivers: []\nwaivers: []":                                 `c.yaml:2: "waivers" is already set on line 1`,
	"release: {deprecatedFor: -1}":                             `c.yaml:1: deprecatedFor takes a whole number, 0 or more`,
	"release: {deprecatedFor: 1.5}":                            `c.yaml:1: deprecatedFor takes a whole number`,
	"release: {patchAdditions: maybe}":                         `c.yaml:1: patchAdditions takes true or false`,
	"release: &r {<<: *r}":                                     `c.yaml:1: the YAML alias *r is inside its own anchor`,
	"schemas:\n- path: a":                                      `c.yaml:2: a schema needs a name`,
	"schemas:\n- name: a":                                      `c.yaml:2: the schema "a" needs a path, a command or both`,
	"schemas:\n- {name: a, path: ../b}":                        `c.yaml:2: "../b" is not a path inside the repository`,
	"schemas:\n- {name: a, path: /b}":                          `c.yaml:2: "/b" is not a path inside the repository`,
	"schemas:\n- {name: a, path: 'https://b.test/c'}":          `c.yaml:2: "https://b.test/c" is not a path inside the repository`,
	"schemas:\n- {name: a, path: 'tfprovider:b'}":              `c.yaml:2: the schema "a" needs the command that builds b`,
	"schemas: [{name: a, path: b}, {name: a, path: c}]":        `c.yaml:1: two schemas are named "a"`,
	"release: {next: soon}":                                    `c.yaml:1: "soon" is not a version`,
	"projects:\n- name: a":                                     `c.yaml:2: the project "a" needs paths`,
	"projects:\n- {name: a b, paths: [a]}":                     `c.yaml:2: a project's name takes`,
	"projects:\n- {name: a, paths: ['a/*']}":                   `c.yaml:2: paths takes files and folders`,
	"projects:\n- {name: a, paths: [../a]}":                    `c.yaml:2: "../a" is not a path inside`,
	"projects: [{name: a, paths: [a]}, {name: b, paths: [b]}]": `c.yaml:1: the projects "a" and "b" have the same tagPrefix`,
	"schemas: [{name: a, path: a, project: b}]":                `c.yaml:1: the schema "a" names the project "b"`,
	"release: {next: v2.0.0}\nprojects: [{name: a, tagPrefix: a, paths: [a]}, {name: b, tagPrefix: b, paths: [b]}]": `c.yaml:1: release.next is v2.0.0, which is no project's tag`,
	"- a":                          `c.yaml:1: the config takes "key: value" pairs`,
	"alpha: off\n---\nwaivers: []": `c.yaml:3: a second YAML document`,
	"rules:\n\tdeprecated: off":    `c.yaml:2: `,
}

func TestConfigMistakesNameTheirLine(t *testing.T) {
	for text, want := range configMistakes {
		if _, err := Parse("c.yaml", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestAliasesCannotExpandAConfigWithoutBound(t *testing.T) {
	text := "waivers:\n- &w0 {subject: a, reason: b}\n"
	for i := range 40 {
		text += fmt.Sprintf("- &w%d {<<: [*w%d, *w%[2]d]}\n", i+1, i)
	}
	if _, err := Parse("c.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), "exceeds the limit") {
		t.Fatalf("got %v", err)
	}
}

func TestListedSchemasPassesOverTheRest(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, File), []byte("retired: 1\nrules: {gone: off}\nschemas: [{name: a, path: b}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	schemas, err := ListedSchemas(t.Context(), tree.Disk(dir))
	if err != nil || len(schemas) != 1 || schemas[0].Path != "b" {
		t.Fatalf("got %v, %v", schemas, err)
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add([]byte(fullConfig))
	for text := range configMistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		config, err := Parse("c.yaml", raw)
		if err != nil && !strings.HasPrefix(err.Error(), "c.yaml:") {
			t.Fatalf("the error does not name the file: %v", err)
		}
		for _, waiver := range config.Waivers {
			if strings.TrimSpace(waiver.Reason) == "" {
				t.Fatal("a waiver has no reason")
			}
		}
	})
}

// The bot tells waivers apart by these texts, so a limit that one leaves out could be dropped unseen.
func TestAWaiverNamesEachOfItsLimitsOnce(t *testing.T) {
	for want, waiver := range map[string]Waiver{
		"acme (schema acme)":          {WaivedPlace: WaivedPlace{Subject: "acme", Schema: "acme"}},
		"* (file *, address *)":       {WaivedPlace: WaivedPlace{Subject: "*"}, File: "*", Address: "*"},
		"acme_queue.a (file main.tf)": {Address: "acme_queue.a", File: "main.tf"},
		"main.tf (until v5.0.0)":      {File: "main.tf", Until: "v5.0.0"},
	} {
		if got := waiver.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
