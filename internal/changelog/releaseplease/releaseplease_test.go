package releaseplease

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/schemarelease/schemarelease/internal/base/lists"
	"github.com/schemarelease/schemarelease/internal/changelog/versionfile"
	"github.com/schemarelease/schemarelease/internal/input/tree"
	"github.com/schemarelease/schemarelease/internal/versioning"
)

const (
	configPath   = "release-please-config.json"
	manifestPath = ".release-please-manifest.json"
)

var (
	versions    = versionfile.Versions{Previous: "1.4.0", Next: "2.5.6"}
	releaseDate = time.Date(2030, time.February, 3, 0, 0, 0, 0, time.UTC)
)

func read(t *testing.T, files map[string]string) (*Config, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Read(t.Context(), tree.Disk(dir))
}

func mustRead(t *testing.T, files map[string]string) *Config {
	t.Helper()
	cfg, err := read(t, files)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// rootWith reads a configuration whose only package is the root, with the given settings.
func rootWith(t *testing.T, settings string) *Package {
	t.Helper()
	return mustRead(t, map[string]string{configPath: `{"packages": {".": {` + settings + `}}}`}).Package(".")
}

func TestAManifestAloneIsNoConfiguration(t *testing.T) {
	cfg := mustRead(t, map[string]string{manifestPath: "{}"})
	if cfg != nil || cfg.Package(".") != nil {
		t.Errorf("got %+v", cfg)
	}
}

func TestAPackageOverridesTheTopLevel(t *testing.T) {
	cfg := mustRead(t, map[string]string{
		".github/" + configPath: `{"bump-minor-pre-major": true, "changelog-path": "NEWS.md", "release-as": "3.0.0", "packages": {
			"api/": {},
			"cli": {"bump-minor-pre-major": false, "changelog-path": "/docs/cli.md", "release-as": ""}}}`,
		".github/release-please-manifest.json": `{"api/": "0.2.0", "cli": "0.0.0"}`,
	})
	api, cli := cfg.Package("api"), cfg.Package("cli")
	if api.ChangelogPath != "api/NEWS.md" || api.EarlyBumps != (versioning.EarlyBumps{}) || api.ReleaseAs.Number != "3.0.0" {
		t.Errorf("api: %+v", api)
	}
	if cli.ChangelogPath != "docs/cli.md" || !cli.EarlyBumps.BreakIsMajor || cli.ReleaseAs.Exists() {
		t.Errorf("cli: %+v", cli)
	}
	if api.Manifest.Version.Name != "0.2.0" || cli.Manifest.Version.Exists() || cfg.Package(".") != nil {
		t.Errorf("the manifest has %+v and %+v", api.Manifest, cli.Manifest)
	}
}

func TestSections(t *testing.T) {
	for settings, want := range map[string]string{
		`"release-type": "go"`:     "feat feature fix perf revert",
		`"release-type": "python"`: "feat fix perf deps revert docs",
		`"release-type": "php"`:    "feat fix perf revert chore",
		`"changelog-sections": [{"type": "ci", "section": "CI"}, {"type": "fix", "section": "Fixes", "hidden": true}]`: "ci",
	} {
		types := lists.Map(rootWith(t, settings).Sections, func(section Section) string { return section.Type })
		if got := strings.Join(types, " "); got != want {
			t.Errorf("%s: got %s", settings, got)
		}
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	for _, c := range []struct{ config, manifest, want string }{
		{"[]", "{}", configPath + " must hold a JSON object"},
		{"packages: {}", "{}", configPath + ":1"},
		{`{"packages": []}`, "{}", "packages must be an object"},
		{`{"packages": {"../other": {}}}`, "{}", `"../other" is not a folder inside the repository`},
		{"{\n\"changelog-path\": \"../NEWS.md\"}", "{}", `:2:19: changelog-path: "../NEWS.md" is not a file inside`},
		{`{"extra-files": ["/../x"]}`, "{}", `extra-files: "/../x" is not a file inside`},
		{`{"version-file": "../x"}`, "{}", `version-file: "../x" is not a file inside`},
		{`{"extra-files": "x"}`, "{}", "extra-files must be a list"},
		{`{"extra-files": [3]}`, "{}", "an item of extra-files must be a path"},
		{`{"extra-files": [{"type": "generic", "path": "[", "glob": true}]}`, "{}", "is not a glob"},
		{`{"release-as": "soon"}`, "{}", `release-as: "soon" is not a version`},
		{`{"bump-minor-pre-major": "yes"}`, "{}", "bump-minor-pre-major must be"},
		{"{}", `{".": 1.4}`, `the entry for "." must be a version`},
	} {
		_, err := read(t, map[string]string{configPath: c.config, manifestPath: c.manifest})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.config, err, c.want)
		}
	}
}

func TestOnlyARealFooterAsksForAVersion(t *testing.T) {
	for message, want := range map[string]string{
		"Release-As: 1.0.0\n\n---------\n\nCo-authored-by: Dev": "1.0.0",
		"Why.\r\n\r\nrelease-as: v2.0.0-rc.1\r\n":               "v2.0.0-rc.1",
		"Release-As: 1.0.0\nRelease-As: 1.1.0":                  "1.1.0",
		"Use Release-As: 1.0.0 for that.":                       "",
		"> Release-As: 1.0.0":                                   "",
		"<!--\nRelease-As: 1.0.0\n-->":                          "",
		"```\nRelease-As: 1.0.0\n```":                           "",
		"Release-As:":                                           "",
	} {
		if got := RequestIn("#1", []string{message}).Number; got != want {
			t.Errorf("%q: got %q", message, got)
		}
	}
}

func TestTheManifestGetsOnlyThePackagesVersion(t *testing.T) {
	for before, want := range map[string]string{
		`{"api": "1.4.0", ".": "1.4.0"}`: `{"api": "1.4.0", ".": "2.5.6"}`,
		`{".": "1.5.0-mybranch"}`:        `{".": "2.5.6"}`,
		"{}\n":                           "{\n  \".\": \"2.5.6\"\n}\n",
		"{\n  \"api\": \"1.4.0\"\n}\n":   "{\n  \"api\": \"1.4.0\",\n  \".\": \"2.5.6\"\n}\n",
	} {
		manifest := mustRead(t, map[string]string{configPath: "{}", manifestPath: before}).Package(".").Manifest
		if got, err := manifest.Set(before, versions); err != nil || got != want {
			t.Errorf("%s: got %s, %v", before, got, err)
		}
	}
}

// setExtraFile applies one item of extra-files to a text.
func setExtraFile(t *testing.T, item, text string) (string, error) {
	t.Helper()
	file := rootWith(t, `"release-type": "go", "date-format": "%d.%m.%Y", "extra-files": [`+item+`]`).VersionFiles[0]
	return file.Set(file.Path, text, versions, releaseDate)
}

// In these texts, OWN marks each place that has to change, whatever version it holds.
func TestExtraFilesGetTheVersion(t *testing.T) {
	for _, c := range []struct{ item, text string }{
		{`"Makefile"`, "A = vOWN 1.4.0 # x-release-please-version\nB = 1.4.0"},
		{`"README.md"`, "x-release-please-start-version 1.4.0\nacme:OWN\nnone\n(OWN)\nx-release-please-end\n1.4.0\n"},
		{`"Chart.yaml"`, "version: OWN\nappVersion: OWN # x-release-please-version\ndependencies: [{version: 1.4.0}]"},
		{`"template.yaml"`, "{{ if .a }}\n- : image: acme:OWN # x-release-please-version\n{{ end"},
		{`"a.xml"`, "<a><b><version>1.4.0</version></b><version>OWN</version></a>"},
		{`{"type": "generic", "path": "Chart.yaml"}`, "version: 1.4.0\nappVersion: OWN # x-release-please-version"},
		{`{"type": "json", "path": "a.json", "jsonpath": "$.a[1].b"}`, `{"a": [{"b": "1.4.0"}, {"b": "OWN, not 1.4.0"}]}`},
		{`{"type": "yaml", "path": "a.yaml", "jsonpath": "$.images[*].tag"}`, "images: [{tag: vOWN}, {tag: OWN}]\ntag: 1.4.0"},
		{`{"type": "yaml", "path": "a.yaml", "jsonpath": "$..['acme.io/v']"}`, "acme.io/v: OWN\na: {acme.io/v: OWN, acme: {io/v: 1.4.0}}"},
		{`{"type": "toml", "path": "a.lock", "jsonpath": "tool.version"}`, "version = '1.4.0'\n[tool]\nversion = 'OWN'"},
		{`{"type": "xml", "path": "a.nuspec", "xpath": "//b/@v"}`, `<a v="1.4.0"><b v="OWN"/></a>`},
		{`{"type": "pom", "path": "pom.xml"}`, "<project><parent><version>1.4.0</version></parent><version>OWN</version></project>"},
	} {
		for _, held := range []string{"1.4.0", "0.0.0-dev", versions.Next} {
			got, err := setExtraFile(t, c.item, strings.ReplaceAll(c.text, "OWN", held))
			if err != nil || got != strings.ReplaceAll(c.text, "OWN", versions.Next) {
				t.Errorf("%s with %s: %v\n%s", c.item, held, err, got)
			}
		}
	}
}

func TestAnnotationsForPartsAndDates(t *testing.T) {
	for scope, c := range map[string]struct{ before, want string }{
		"major":        {"acme/k8s@v1", "acme/k8s@v2"},
		"minor":        {"int32 minor = 4", "int32 minor = 5"},
		"patch":        {"patch = 0", "patch = 6"},
		"date":         {"1.4.0 of 01.12.2029", "1.4.0 of 03.02.2030"},
		"version-date": {"1.4.0 of 01.12.2029", "2.5.6 of 03.02.2030"},
	} {
		comment := " # x-release-please-" + scope
		if got, err := setExtraFile(t, `"a.txt"`, c.before+comment); err != nil || got != c.want+comment {
			t.Errorf("%s: got %s, %v", scope, got, err)
		}
	}
}

func TestWhatCannotBeUpdatedIsExplained(t *testing.T) {
	const text = `{"a": "1.4.0"}`
	for item, want := range map[string]string{
		`"a.json"`: "no annotation",
		`{"type": "json", "path": "a", "jsonpath": "$.b"}`:                   "no version such as 1.2.3 under b",
		`{"type": "json", "path": "a", "jsonpath": "$.a[?(@.name=='x')].v"}`: "names, positions and wildcards",
		`{"type": "toml", "path": "a", "jsonpath": "$.a"}`:                   "toml: line 1",
		`{"type": "xml", "path": "a", "xpath": "//a[1]"}`:                    "names and wildcards",
		`{"type": "ini", "path": "a"}`:                                       `the type "ini"`,
	} {
		if got, err := setExtraFile(t, item, text); got != text || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v", item, got, err)
		}
	}
}

func TestOnlySettingsThatChangeTheResultAreNamed(t *testing.T) {
	later := Situation{
		Repository: "https://git.example/acme/widgets",
		HasCommit:  func(hash string) bool { return hash == "new" },
		Excludes:   func(folder string) bool { return folder == "api" },
	}
	first := later
	first.IsFirst = true
	prefixed := later
	prefixed.TagPrefix = "op-"

	for _, c := range []struct {
		settings  string
		situation Situation
		want      []string
	}{
		{`"release-type": "go", "draft": false, "plugins": [ ], "versioning": "default", "label": "x"`, first, nil},
		{`"release-type": "maven", "draft": true, "later-option": 1`, later, []string{"draft", "later-option", "release-type"}},
		{`"component": "op", "include-component-in-tag": true`, later, []string{"component", "include-component-in-tag"}},
		{`"component": "op", "include-component-in-tag": true`, prefixed, nil},
		{`"component": "op", "include-component-in-tag": false`, later, nil},
		{`"bootstrap-sha": "old", "include-v-in-tag": false`, later, nil},
		{`"bootstrap-sha": "old", "include-v-in-tag": false`, first, []string{"bootstrap-sha", "include-v-in-tag"}},
		{`"last-release-sha": "old", "exclude-paths": ["api/"], "changelog-host": "https://git.example"`, later, nil},
		{
			`"last-release-sha": "new", "exclude-paths": ["docs"], "changelog-host": "https://other.example"`, later,
			[]string{"changelog-host", "exclude-paths", "last-release-sha"},
		},
	} {
		if got := rootWith(t, c.settings).Unfollowed(c.situation); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", c.settings, got)
		}
	}
}
