package phrase

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/base/text"
	"github.com/schemarelease/schemarelease/internal/testkit/seeded"
)

// misreadable are strings that YAML takes for something else without quotes, or that reports have to escape.
var misreadable = []string{
	"", " ", "y", "N", "yes", "On", "null", "~", "1", "1e3", "0x1F", "1:20", "1_000", ".inf", "2001-01-01", "<<", "=", "- a", "a: b",
	"a #b", "a\n", "\n\nb", "\t", "\x00", "\x7f", "\u0085", "\u202e", "\u2028", "\ufeff", "😀", "##[error]", "::error", "```", `\`, `"`,
}

func TestKubernetesReadsAManifestBackAsTheSameObject(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		anyString := rapid.OneOf(rapid.SampledFrom(misreadable), rapid.String())
		object := map[string]any{
			"spec":  rapid.MapOf(anyString, rapid.SliceOf(anyString)).Draw(t, "spec"),
			"other": []any{rapid.Int64().Draw(t, "integer"), 0.5, 1e21, true, nil, map[string]any{}, strings.Repeat("a b ", 60)},
		}
		want, err := json.Marshal(object)
		if err != nil {
			t.Fatal(err)
		}

		manifest, _ := manifestYAML(string(want), 1<<30)
		// Every report escapes its lines like this.
		printed := text.Lines(text.Indented(manifest, 8))
		got, err := yaml.YAMLToJSON([]byte(printed))
		if difference := cmp.Diff(string(want), string(got)); err != nil || difference != "" {
			t.Fatalf("%v\n%s\n%s", err, difference, printed)
		}
	})
}

func TestAManifestOpensWithItsKindAndName(t *testing.T) {
	got, isWhole := manifestYAML(`{"data":{"on":"1"},"metadata":{"name":"a"},"kind":"Widget","apiVersion":"acme.example/v1"}`, usualManifest)
	const want = "apiVersion: acme.example/v1\nkind: Widget\nmetadata:\n  name: a\ndata:\n  \"on\": \"1\"\n"
	if got != want || !isWhole {
		t.Errorf("got\n%s", got)
	}
}

func TestALongManifestSaysWhatItLeavesOut(t *testing.T) {
	var keys []string
	for i := range 500 {
		keys = append(keys, fmt.Sprintf(`"key%d":1`, i))
	}

	for want, object := range map[string]string{
		"… # 5000 characters in all":   `{"a":"` + strings.Repeat("a", 5000) + `"}`,
		"# The first 2 of 1001 items:": `{"a":[` + strings.Repeat("{},", 1000) + `{}]}`,
		"# The first 12 of 500 keys:":  `{"a":{` + strings.Join(keys, ",") + `}}`,
		" more lines":                  strings.Repeat(`{"a":`, 200) + "1" + strings.Repeat("}", 200),
	} {
		got, isWhole := manifestYAML(object, usualManifest)
		if isWhole || len(got) > usualManifest+50 || !strings.Contains(strings.ReplaceAll(got, `"`, ""), want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestAnObjectThatIsNoJSONIsShownAsItIs(t *testing.T) {
	if got, _ := manifestYAML(`{"a": [1,`, usualManifest); got != `{"a": [1,` {
		t.Errorf("got %q", got)
	}
}
