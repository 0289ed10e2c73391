package document

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

func parse(text string) ([]Node, error) {
	return Parse(source.File{Name: "f", Path: "f", Data: []byte(text)}, func(path []string) bool { return len(path) < 2 })
}

func mustParse(t *testing.T, text string) []Node {
	t.Helper()
	documents, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return documents
}

func TestYAMLMeansTheSameAsJSON(t *testing.T) {
	for yaml, want := range map[string]string{
		"a: 1.0\nb: '1'\nc: ~\nd: 0x10\ne: true\nf: 2001-01-02\n1: x": `{"1":"x","a":1,"b":"1","c":null,"d":16,"e":true,"f":"2001-01-02"}`,
		"base: &b {x: 1, y: 2}\nown: {<<: *b, y: 3}":                  `{"base":{"x":1,"y":2},"own":{"x":1,"y":3}}`,
		"{a: [1, two]}":               `{"a":[1,"two"]}`,
		"a: |\n  one\n  two\nb: .inf": `{"a":"one\ntwo\n","b":".inf"}`,
		"{\"a\": 1}\n---\n{\"b\": 2}": `{"a":1}`,
	} {
		if got := Canonical(mustParse(t, yaml)[0].Raw); got != want {
			t.Errorf("%q gives %s, want %s", yaml, got, want)
		}
	}
}

func TestAManifestIsReadAsKubernetesReadsIt(t *testing.T) {
	for _, body := range []string{
		"words: [on, Off, YES, no, y, N, 'on', \"no\", !!str yes, oN, yep, none, one, Null, true]",
		"keys: {on: 1, n: 2, 'y': 3, 0x10: 4, 1.50: 5, 2001-01-02: 6}",
		"numbers: [0777, 0o17, 1_000, 1e3, 1:30, +1, .5, 0b11]",
		"a: {x: 1, z: {deep: 1}, x: 2, z: {other: 2}}\na: {x: 3, x: 4}",
		"one: &one {p: 1, q: 1}\ntwo: &two {p: 2, r: 2}\nboth: {q: 0, <<: [*one, *two], r: 3}",
		"text: |\n  on\nfolded: >-\n  no",
	} {
		manifest := "apiVersion: v1\nkind: Thing\n" + body + "\n"
		want, err := kubeyaml.YAMLToJSON([]byte(manifest))
		if got := Canonical(mustParse(t, manifest)[0].Raw); err != nil || got != Canonical(want) {
			t.Errorf("%q gives %s, want %s (%v)", body, got, want, err)
		}
	}
}

func TestTwoManifestsWithNothingBetweenThemAreAnError(t *testing.T) {
	if _, err := parse(strings.Repeat("apiVersion: v1\nkind: Thing\n", 2)); err == nil || !strings.Contains(err.Error(), "appears twice") {
		t.Error(err)
	}
}

func TestPlacesKeepTheirLines(t *testing.T) {
	var top *Place
	padding := strings.Repeat("x", 3*lineBlock)
	for text, want := range map[string]int{
		"# note\n---\nfirst: 1\n---\n\ntext: |\n  a\n  b\nlist:\n- 1\n- name:\n    deep: true\n":     12,
		"{\r\n\"text\": \"" + padding + "\",\r\n\"list\": [1,\r\n{\"name\": {\r\n\"deep\": true}}]}": 5,
	} {
		documents := mustParse(t, text)
		locator := NewLocator(documents[len(documents)-1].Value)
		if _, line := locator.Find(top.In("list").In("1").In("name").In("deep")).Position(); line != want {
			t.Errorf("got line %d, want %d", line, want)
		}
		if _, line := locator.Find(top.In("list").In("1").In("name").In("absent")).Position(); line != want-1 {
			t.Errorf("for an absent member got line %d, want its parent's, %d", line, want-1)
		}
	}
}

func aliasBomb() string {
	bomb := "a0: &a0 [" + strings.Repeat("xxxxxxxx,", 9) + "x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s*a%d]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9), i-1)
	}
	return bomb
}

func TestMergesOfMergesStaySmall(t *testing.T) {
	text := "a0: &a0 {k: v}\n"
	for i := 1; i < 6; i++ {
		text += fmt.Sprintf("a%d: &a%d {<<: [%s*a%d]}\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 8), i-1)
	}
	if root := mustParse(t, text)[0]; Canonical(root.Get("a5").Raw) != `{"k":"v"}` || cap(root.file.data) > 2*len(text) {
		t.Errorf("got %s in %d bytes", root.Get("a5").Raw, cap(root.file.data))
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for text, want := range map[string]string{
		"{\n \"a\": [1,":                  "f:2:10: the JSON is cut short",
		"{\"a\": 1,\n \"b\" 2}":           "f:2:6: invalid JSON",
		"{\"a\": 1,\n\"a\": 2}":           `f:2:6: the key "a" appears twice`,
		"{\"a\": 1,\n<<<<<<< HEAD\n":      "f:2:1: it holds an unresolved merge conflict",
		"a: 1\nb: [\n":                    "f:2: neither JSON nor valid YAML",
		"a: 1\nb: caf\xe9 au lait\n":      "f:2: neither JSON nor valid YAML: invalid trailing UTF-8",
		"```yaml\na: 1":                   "f:1: neither JSON nor valid YAML",
		"a: 1\na: 2\n":                    `f:2: the key "a" appears twice`,
		"a: &x [*x]":                      "f:1: the YAML alias *x is inside its own anchor",
		`{"a":{"b":` + nested(499) + "}}": "limit of 500 levels",
		nested(100_000):                   "limit of 500 levels",
		"a: " + nested(501):               "limit of 500 levels",
		"a: " + nested(100_000):           "limit of 500 levels",
		aliasBomb():                       "with its YAML aliases expanded, it exceeds the limit of 100 times its own size",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
	mustParse(t, `{"a":{"b":`+nested(498)+`},"c":"`+strings.Repeat(`[\"`, 900)+`"}`)
}

func TestDecodeNamesTheMemberAtFault(t *testing.T) {
	var target struct {
		List []struct {
			Name string `json:"name"`
		} `json:"list"`
	}
	err := Decode(mustParse(t, "list:\n- name: a\n- name: [b]\n")[0].Value, &target)
	if want := "f:3: list.1.name must be a string"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestReferencesSkipProseAndNamesakes(t *testing.T) {
	root := mustParse(t, `{"d": "use \"$ref\": \"no\"", "e": "a \"$ref", "$ref" : "one", "p": {"$ref": {"$ref":"t\u0077o"}}, "l": ["$ref"]}`)[0]
	if got := root.References(); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":{"$ref":"b"}}`, "a: &x {b: [1]}\nc: {<<: *x}\n---\n- 1", `[1]{"a":"\\"}`, "? [a]\n: b", `"$ref"`, "\v{"} {
		f.Add(seed)
	}
	names := regexp.MustCompile(`^f(:\d+)*: \S`)
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := parse(text)
		if err != nil && !names.MatchString(err.Error()) {
			t.Errorf("the error does not name the file: %v", err)
		}
		for _, root := range documents {
			if !json.Valid(root.Raw) {
				t.Errorf("not JSON: %s", root.Raw)
			}
			root.References()
			for _, member := range root.Open().Members {
				if _, line := member.Position(); line < 1 {
					t.Errorf("line %d", line)
				}
			}
		}
	})
}

// A file remembers where its large objects and lists end, and finds the ends of small ones by reading them.
func TestMembersAfterALargeValueAreFound(t *testing.T) {
	for _, size := range []int{1, 100_000} {
		filler := `"` + strings.Repeat("}", size) + `"`
		written := `{"spec": {"first": [{"a": ` + filler + `}, 1],` + "\n" + `"second": {"b": ` + filler + `},` + "\n" + `"last": "x"}}`
		documents, err := Parse(source.File{Name: "a.json", Data: []byte(written)}, RootOnly)
		if err != nil {
			t.Fatal(err)
		}

		spec := documents[0].Get("spec").Open()
		_, line := spec.Get("last").Position()
		items := spec.Get("first").Open().Members
		if line != 3 || len(items) != 2 || string(items[0].Raw) != `{"a": `+filler+`}` {
			t.Errorf("with %d bytes, the last member is on line %d, and the list has %d items", size, line, len(items))
		}
	}
}
