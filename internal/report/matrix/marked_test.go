package matrix

import (
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

const (
	opening = "<!-- schemadiff:k8s-supported -->"
	closing = "<!-- /schemadiff:k8s-supported -->"
	list    = "\n- 1.33 (end of life 2026-06-28)\n\n"
)

func into(document string) (string, error) {
	list := Supported(k8sversions.Embedded(), kuberelease.Only(33))
	parsed, err := list.Block().Parse("README.md", document)
	if err != nil {
		return "", err
	}
	return parsed.With(list.Markdown()), nil
}

func TestIntoChangesOnlyWhatIsBetweenTheMarkers(t *testing.T) {
	example := "```\n" + opening + "\n" + closing + "\n```\n\nWrite `" + opening + "`.\n"
	for _, around := range [][2]string{{"", ""}, {"\uFEFF", "\n"}, {"# Title\ntext\n", "\nmore"}, {example, "\n" + example}, {"<details>\n", "\n</details>\n"}} {
		for _, newline := range []string{"\n", "\r\n"} {
			saved := func(inner string) string {
				return strings.ReplaceAll(around[0]+opening+"\n"+inner+closing+around[1], "\n", newline)
			}
			for _, old := range []string{"", "| stale |\n| - |\n", list} {
				if got, err := into(saved(old)); err != nil || got != saved(list) {
					t.Errorf("%q became %q, %v", saved(old), got, err)
				}
			}
		}
	}
}

func TestIntoRefusesUnclearMarkers(t *testing.T) {
	pair := opening + "\n" + closing + "\n"
	for document, want := range map[string]string{
		"# Title\n":                     "README.md: put the line " + opening,
		"a\n" + opening:                 "README.md:2: no line " + closing,
		closing + "\n" + opening + "\n": "README.md:2: no line " + closing,
		pair + pair:                     "README.md:3: this is a second " + opening,
		"\xff\xfe#\x00":                 "README.md: only a UTF-8 file",
	} {
		if _, err := into(document); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", document, err, want)
		}
	}
}

func FuzzInto(f *testing.F) {
	f.Add("a\n" + opening + "\nb\n" + closing + "\nc")
	f.Add("\uFEFF  " + opening + "\r\n\r\n  " + closing)
	f.Fuzz(func(t *testing.T, document string) {
		once, err := into(document)
		if err != nil {
			return
		}
		if twice, err := into(once); err == nil && twice != once {
			t.Errorf("a second update changed %q to %q", once, twice)
		}
	})
}
