package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// read gives a file's documents as JSON, or its error.
func read(name, text string) string {
	documents, err := Parse(source.File{Name: name, Path: name, Data: []byte(text)}, RootOnly)
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, root := range documents {
		all = append(all, Canonical(root.Raw))
	}
	return strings.Join(all, " ")
}

func TestYAMLThatOpensLikeJSONIsRead(t *testing.T) {
	for text, want := range map[string]string{
		`{"a": one, b: [two]}`:                          `{"a":"one","b":["two"]}`,
		"[{a: 1},\n {b: 2},]":                           `[{"a":1},{"b":2}]`,
		"{\"a\": 1} # why\n":                            `{"a":1}`,
		"{\"a\": 1, # why\n \"b\": 2}":                  `{"a":1,"b":2}`,
		"%YAML 1.2\n---\na: 1\n":                        `{"a":1}`,
		"# why\r\n%YAML 1.1\r\n---\r\na: '%YAML 1.2'":   `{"a":"%YAML 1.2"}`,
		"%YAML 1.2\n---\na: 1\n...\n%YAML 1.2\n---\nb:": `{"a":1} {"b":null}`,
		"//: a key\n":                                   `{"//":"a key"}`,
	} {
		for _, name := range []string{"f.yaml", "-"} {
			if got := read(name, text); got != want {
				t.Errorf("%s, %q: got %s, want %s", name, text, got, want)
			}
		}
	}
}

func TestOnlyItsNameMakesYAMLOfWhatMayBeBrokenJSON(t *testing.T) {
	for text, want := range map[string]string{`{"a": tru}`: `{"a":"tru"}`, `{"a": 1,}`: `{"a":1}`, `[a, b]`: `["a","b"]`, `{"a": 1, b}`: `{"a":1,"b":null}`} {
		for _, name := range []string{"f.yaml", "F.YML", "f.yaml.gz"} {
			if got := read(name, text); got != want {
				t.Errorf("%s, %q: got %s, want %s", name, text, got, want)
			}
		}
		for _, name := range []string{"f.json", "-"} {
			if got := read(name, text); !strings.Contains(got, ": invalid JSON: ") {
				t.Errorf("%s, %q: got %s", name, text, got)
			}
		}
	}
}

func TestSlipsInJSONAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"// why\n{\"a\": 1}":                   "1:1: " + string(slashComment),
		"/* why\n*/ [1]":                       "1:1: " + string(slashComment),
		"{\n // why\n \"a\": 1}":               "2:2: " + string(slashComment),
		"{\"a\": 1 // why\n}":                  "1:9: " + string(slashComment),
		"{\"a\": {\"b\": [1, /* why */ 2]}}":   "1:17: " + string(slashComment),
		"{\"a\": 1}\n// why":                   "2:1: " + string(slashComment),
		"{“a”: 1}":                             "1:2: " + string(wrongQuotes),
		"{\"a\": [1,\n<<<<<<< HEAD\n2\n]}":     string(mergeConflict),
		"{\n<<<<<<< HEAD\n\"a\": 1\n=======\n": string(mergeConflict),
		"{\"a\": [1, 2":                        "1:12: " + string(cutShort),
	} {
		for _, name := range []string{"f.json", "f.yaml", "-"} {
			if got := read(name, text); !strings.HasPrefix(got, name+":") || !strings.HasSuffix(got, want) {
				t.Errorf("%s, %q: got %s, want %s", name, text, got, want)
			}
		}
	}
	for text, want := range map[string]string{
		"{\"a\": 1,\n}":              "1:8: " + string(trailingComma),
		"{\"a\": {\"b\": 1,\n}}":     "1:14: " + string(trailingComma),
		"{\"a\": [1 ,\n\t]}":         "1:10: " + string(trailingComma),
		"{\"a\": [1, ]}":             "1:9: " + string(trailingComma),
		"{\"a\": 1, # why\n\"b\":2}": "1:10: " + string(hashComment),
	} {
		if got := read("f.json", text); got != "f.json:"+want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAConflictInYAMLIsNeverText(t *testing.T) {
	for _, text := range []string{"required: [\n<<<<<<< HEAD\n  a\n=======\n  b\n>>>>>>> topic\n]\n", "a: 1\r\n<<<<<<< HEAD\r\nb: 1\r\n=======\r\n>>>>>>> topic\r\n"} {
		if got := read("f", text); got != "f:2: "+string(mergeConflict) {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestATabOnAnyLineIsNamed(t *testing.T) {
	lines := []string{"top: 1", "spec:", "  name: plain", "  quoted: 'a'", "  text: |", "    one", "    \ttabbed text", "  list:", "  - a", "  - b: [1]", "    c:", "", "      d: 1", "last: 1"}
	for i, line := range lines {
		for _, indent := range []string{"\t", " \t", "\t  "} {
			changed := slices.Clone(lines)
			changed[i] = indent + strings.TrimLeft(line, " \t")
			want := fmt.Sprintf("f:%d: %sthis line is indented with a tab; use spaces", i+1, notYAML)
			// After a space, a tab is valid as the start of a block's text.
			if got := read("f", strings.Join(changed, "\n")); got != want && line != "" && (i != 5 || indent != " \t") {
				t.Errorf("%q: got %s", changed[i], got)
			}
		}
	}
}

func TestWhatComesWithPastedYAMLIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a:\u00a01\nb: 2\n":          "f:1: " + notYAML + "this line has a no-break space",
		"a: 1\nb:\u00a02\nc: 3\n":    "f:2: " + notYAML + "this line has a no-break space",
		"```yaml\na: 1\n```\n":       "f:1: " + notYAML + "this line is the fence",
		"a: one\u00a0two\nb: c: d\n": "f:2: " + notYAML + "mapping values",
	} {
		if got := read("f", text); !strings.HasPrefix(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestAliasesMayExpandAFileAHundredTimes(t *testing.T) {
	repeated := func(times int) string {
		return "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", times) + "]\n"
	}
	mustParse(t, repeated(95))
	for _, text := range []string{repeated(115), repeated(60) + strings.Repeat("---\n["+strings.Repeat("*a,", 30)+"]\n", 2)} {
		var target struct{}
		_, err := parse(text)
		if err == nil || !strings.HasSuffix(err.Error(), "with its YAML aliases expanded, it exceeds the limit of 100 times its own size") {
			t.Error(err)
		}
		if err := UnmarshalYAML("f", []byte(text), &target); (err == nil) != strings.Contains(text, "---") {
			t.Errorf("of the first document: %v", err)
		}
	}
}
