package k8sversions

import (
	"strings"
	"testing"
)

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

func TestSupportedList(t *testing.T) {
	want := "- 1.36 (end of life 2027-06-28)\n- 1.35 (end of life 2027-02-28)\n- 1.34 (end of life 2026-10-27)\n"
	if got := SupportedList(Between(34, 36)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := SupportedList(Only(99)); got != "- 1.99\n" {
		t.Errorf("a release without dates is listed as %q", got)
	}
	if got := SupportedList(Latest(DefaultSupported)); strings.Count(got, "end of life") != DefaultSupported {
		t.Errorf("the default list is\n%s", got)
	}
}

func TestCalendarReachesTheNewestSpec(t *testing.T) {
	if newest := Embedded().Newest(); Latest(1).First() < newest {
		t.Errorf("add the dates of %s to calendar.go", newest)
	}
}
