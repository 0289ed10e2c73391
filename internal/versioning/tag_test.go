package versioning

import "testing"

func TestParseTag(t *testing.T) {
	for name, want := range map[string]string{
		"v1.2.3": " 1.2.3", "1.2.3-rc.1+build": " 1.2.3-rc.1+build", "sdk/v4.1.0": "sdk/ 4.1.0", "chart-1.2.3": "chart- 1.2.3",
		"@org/pkg@1.2.3": "@org/pkg@ 1.2.3", "v1.2.3-4.5.6": " 1.2.3-4.5.6", "v1.0.0-x/v2.0.0": "v1.0.0-x/ 2.0.0",
		"v1": "", "v1.2": "", "v1.2.3.4": "", "v2026.01.0": " 2026.1.0", "nightly": "", "": "",
	} {
		got := ""
		if parsed, ok := ParseTag(name); ok {
			got = parsed.Prefix + " " + parsed.Version.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestParseLine(t *testing.T) {
	for branch, want := range map[string]string{
		"release-3.9": "3.9", "release/v3.9": "3.9", "releases/3.9.x": "3.9", "origin/release-3.9": "3.9", "hotfix/3.9.2": "3.9",
		"v3.9": "3.9", "3.9.x": "3.9", "3.9-stable": "3.9", "release-3": "3.x", "release/v3.x": "3.x", "v3.x": "3.x", "support/3.x": "3.x",
		"main": "", "hotfix/123": "", "renovate/v3.x": "", "prerelease-3.9": "", "release-notes": "", "release-20300615": "", "": "",
	} {
		got := ""
		if line := ParseLine(branch); line != nil {
			got = line.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", branch, got, want)
		}
	}
}

func FuzzParseTag(f *testing.F) {
	for _, seed := range []string{"v1.2.3", "sdk/v0.1.0-rc.1", "a-1.2.3+b", "release-3.9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		ParseLine(name)
		if parsed, ok := ParseTag(name); ok && parsed.With(parsed.Version).Name != name {
			t.Fatalf("%q is spelt again as %q", name, parsed.With(parsed.Version).Name)
		}
	})
}
