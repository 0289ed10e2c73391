package versionfile

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/config"
)

var minor = Versions{Previous: "1.4.0", Next: "1.5.0", Interim: []string{"1.5.0-rc.1"}}

// entryOf reads one item of release.versionFiles.
func entryOf(t *testing.T, item string) config.VersionFile {
	t.Helper()
	cfg, err := config.Parse("config", []byte("release:\n  versionFiles:\n  - "+item))
	if err != nil {
		t.Fatal(err)
	}
	return cfg.Release.VersionFiles[0]
}

// In these texts, OWN marks each place that has to change.
func TestOnlyTheProjectsOwnVersionChanges(t *testing.T) {
	for _, c := range []struct{ entry, text string }{
		{"VERSION", "vOWN"},
		{"Chart.yaml", "version: OWN # since 1.4.0\nappVersion: 'vOWN'\ndependencies:\n- {version: 1.4.0}\n- {version: 1.4.0-rc.2}"},
		{"Chart.yaml", "dependencies: [{version: 1.4.0}]\nversion: 0.3.1\nappVersion: OWN"},
		{"package.json", `{"dependencies": {"a": "^1.4.0"}, "version": "OWN"}`},
		{"package-lock.json", `{"version": "OWN", "packages": {"": {"version": "OWN"}, "node_modules/a": {"version": "1.4.0"}}}`},
		{"Cargo.toml", "[dependencies.a]\nversion = \"1.4.0\"\n[package]\nversion = \"OWN\""},
		{"pom.xml", "<project><parent><version>1.4.0</version></parent><version>OWN</version></project>"},
		{"values.yaml", "image: {tag: vOWN}\nsidecar: {tag: 1.4.0-rc.2}\nhost: 10.1.4.0"},
		{"template.yaml", "{{ if .a }}\n- : image: acme:OWN\n{{ end"},
		{"main.go", "const Version = \"OWN\" // not 11.4.0, 1.4.01 or 1.4.0rc1"},
		{"{path: values.yaml, keys: [images.1.tag, app.kubernetes.io/version]}", "images: [{tag: 1.4.0}, {tag: OWN}]\napp.kubernetes.io/version: OWN"},
		{`{path: main.go, pattern: '^const Version = "(.*)"'}`, "const MinVersion = \"1.4.0\"\nconst Version = \"vOWN\""},
		{`{path: Dockerfile, pattern: 'acme:(.*)-alpine'}`, "FROM acme:OWN-alpine\nFROM other:1.4.0"},
		{`{path: README.md, pattern: '(.+)'}`, "Get vOWN, or OWN. It needs 2.0.0, and follows 1.4.0-rc.2."},
		{`{path: README.md, pattern: '(.+)'}`, "download/vOWN/acme-OWN-linux-amd64.tar.gz, or acme-OWN.tgz"},
		{"Makefile", "VERSION ?= OWN\nKUSTOMIZE_VERSION ?= 5.0.0"},
		{"{path: Chart.yaml, keys: [annotations.images]}", "annotations:\n  images: |\n    - acme:OWN\n    - redis:7.2.1"},
	} {
		entry := entryOf(t, c.entry)
		want := strings.ReplaceAll(c.text, "OWN", minor.Next)
		for _, held := range []string{minor.Previous, minor.Interim[0], minor.Next} {
			before := strings.ReplaceAll(c.text, "OWN", held)
			got, err := Set(entry, before, minor)
			if err != nil || got.Text != want {
				t.Errorf("%s: %v\n%s\nbecame\n%s", c.entry, err, before, got.Text)
			}
			if Holds(entry, before, minor.Next) != (held == minor.Next) {
				t.Errorf("%s: it is misjudged whether this has %s:\n%s", c.entry, minor.Next, before)
			}
		}
	}
}

func TestWhatCannotBeToldIsRefused(t *testing.T) {
	for _, c := range []struct{ entry, text, want string }{
		{"Chart.yaml", "version: 0.3.1\ndependencies: [{version: 1.4.0}]", "keys: [dependencies.0.version]}  # line 2"},
		{"package.json", `{"devDependencies": {"a": "1.4.0"}}`, "on line 1 is the project's own"},
		{"values.yaml", "image: {tag: 1.5.0}\nredis: {tag: 1.4.0}", "on lines 1 and 2"},
		{"main.go", `const Version = "1.4.0-rc.2"`, "holds neither 1.4.0 nor 1.5.0"},
		{"{path: Chart.yaml, keys: [appVersion]}", "version: 1.4.0\nappVersion: latest", "no version such as 1.2.3 under the key appVersion"},
		{"{path: Chart.yaml, keys: [version]}", "version: [1.4.0", "Chart.yaml:1"},
		{"{path: main.go, keys: [Version]}", `Version = "1.4.0"`, "keys are read only in"},
		{"{path: main.go, pattern: 'Version = (.*)'}", `Version = "dev"`, "no version such as 1.2.3 in the group"},
		{"{path: main.go, pattern: '= (.*)'}", "a = 1.0.0\nb = 2.0.0", "only other versions than 1.4.0, on lines 1 and 2"},
		{"{path: README.md, pattern: '(.+)'}", "It needs cert-manager 1.12.3", "only other versions"},
		{"values.yaml", "image: {tag: ''}\nredis: {image: {tag: 1.4.0}}", "keys: [redis.image.tag]"},
		{"Makefile", "VERSION ?= dev\nKUSTOMIZE_VERSION ?= v1.4.0", "on line 2 is"},
		{"pom.xml", "<project><parent><version>1.4.0</version></parent></project>", "on line 1 is"},
		{"README.md", "download/v1.4.0/acme-1.4.0-linux-amd64.tar.gz", "all of them"},
		{"notes.txt", strings.Repeat("a\na\na\na\na\nuse 1.4.0\n", 2), "Nothing near line 12"},
	} {
		if _, err := Set(entryOf(t, c.entry), c.text, minor); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.entry, err, c.want)
		}
	}
}

// Each entry that the error shows has to pick its own mention, through a release candidate and the release after it.
func TestEachAdvisedEntrySettlesItsPlace(t *testing.T) {
	for name, text := range map[string]string{
		"values.yaml": "image: {tag: 1.4.0}\nredis: {tag: 1.4.0}",
		"main.go":     "const (\n\tVersion    = \"1.4.0\"\n\tMinVersion = \"1.4.0\"\n)",
		"setup.cfg":   "[own]\nversion = 1.4.0\n[other]\nversion = 1.4.0",
		"README.md":   "It's at https://example.com/v1.4.0/acme_1.4.0.tgz",
	} {
		_, err := Set(entryOf(t, name), text, minor)
		if err == nil {
			t.Fatalf("%s was not found ambiguous", name)
		}
		parts := strings.Split(text, "1.4.0")
		wants := []string{
			parts[0] + "1.5.0" + parts[1] + "1.4.0" + parts[2],
			parts[0] + "1.4.0" + parts[1] + "1.5.0" + parts[2],
		}
		advised := strings.Split(err.Error(), "\n  - ")[1:]
		for i, want := range wants {
			entry := entryOf(t, advised[i])
			candidate, firstErr := Set(entry, text, Versions{Previous: "1.4.0", Next: "1.5.0-rc.1"})
			got, secondErr := Set(entry, candidate.Text, minor)
			if firstErr != nil || secondErr != nil || got.Text != want {
				t.Errorf("%s: %v, %v\n%s", advised[i], firstErr, secondErr, got.Text)
			}
		}
	}
}
