package kuberelease

import "testing"

func TestParseReleases(t *testing.T) {
	for input, want := range map[string]string{
		"1.32": "1.32", "v1.32.3": "1.32", "v1.30.4-eks-a737599": "1.30", "v1.31.1+k3s1": "1.31", "1.32.x": "1.32",
		"1.32-1.34": "1.32 to 1.34", "v1.32.0-v1.34.2": "1.32 to 1.34", "1.32..1.33": "1.32 to 1.33", "1.32 - 1.33": "1.32 to 1.33",
		"1.28, 1.32-1.34,1.33": "1.28 and 1.32 to 1.34", "1.63-1.64": "1.63 to 1.64",
	} {
		if got, err := ParseReleases(input); err != nil || got.String() != want {
			t.Errorf("ParseReleases(%q) = %s, %v; want %s", input, got, err, want)
		}
	}
	for _, input := range []string{"", "32", "2.1", "1.0", "1.", "1.32,", "1.32-", "1.32-34", "1.34-1.32", "1.999", "latest"} {
		if got, err := ParseReleases(input); err == nil {
			t.Errorf("ParseReleases(%q) = %s, want an error", input, got)
		}
	}
}

func TestOfLibrary(t *testing.T) {
	for version, want := range map[string]Release{"v0.31.2": 31, "v0.34.0-rc.1": 34} {
		if got, err := OfLibrary(version); err != nil || got != want {
			t.Errorf("OfLibrary(%q) = %s, %v; want %s", version, got, err, want)
		}
	}
	for _, version := range []string{"", "v1.5.2", "v12.0.0+incompatible", "v0.0.0-20190620084959-7cf5895f2711"} {
		if got, err := OfLibrary(version); err == nil {
			t.Errorf("OfLibrary(%q) = %s, want an error", version, got)
		}
	}
}

func FuzzReleasesSurviveTheirText(f *testing.F) {
	for _, seed := range []string{"1.32", "1.14-1.20,1.30+", "v1.30.4-eks-1", "1.127", "1.1..1.9"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		var parsed, again Releases
		if parsed.UnmarshalText([]byte(input)) != nil {
			return
		}
		written, _ := parsed.MarshalText()
		if err := again.UnmarshalText(written); err != nil || again != parsed || parsed.IsEmpty() {
			t.Errorf("%q was written as %q, and read back as %s, %v", input, written, again, err)
		}
	})
}
