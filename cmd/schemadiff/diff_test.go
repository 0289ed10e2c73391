package main

import (
	"bytes"
	"compress/gzip"
	"maps"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

// demoSchema returns the Pulumi example's schema, on the side "released" or "changed".
func demoSchema(t *testing.T, side string) string {
	t.Helper()
	data, err := os.ReadFile("../../examples/pulumi/" + side + "/schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// besideTheDemo is a call in a new folder that holds old.json, new.json and the given files.
func besideTheDemo(t *testing.T, files map[string]string) commandtest.Call {
	t.Helper()
	all := map[string]string{"old.json": demoSchema(t, "released"), "new.json": demoSchema(t, "changed")}
	maps.Copy(all, files)
	return commandtest.Call{Dir: filetest.Folder(t, all)}
}

func TestDiffExitsByTheWorstFinding(t *testing.T) {
	call := besideTheDemo(t, map[string]string{"risky.json": strings.Replace(demoSchema(t, "released"), `"default": 4`, `"default": 5`, 1)})
	call.Run(t, newApp, "diff", "old.json", "new.json").Expect(t, 1, "2 breaking changes, 1 risky, 2 safe", "[new.json:25]")
	call.Run(t, newApp, "diff", "old.json", "new.json", "--fail-on", "never").Expect(t, 0)
	call.Run(t, newApp, "diff", "old.json", "risky.json").Expect(t, 0, "minor")
	call.Run(t, newApp, "diff", "old.json", "--fail-on=risky", "risky.json").Expect(t, 1)
	call.Run(t, newApp, "diff", "old.json", "old.json").Expect(t, 0, "No changes")
	call.Run(t, newApp, "diff", "old.json").Expect(t, 2, "two sources")
	call.Run(t, newApp, "diff", "old.json", "new.json", "--format", "xml").Expect(t, 2, `not "xml"`)
	call.Run(t, newApp, "dif").Expect(t, 2, `"diff"`)
	call.Stdin = demoSchema(t, "changed")
	call.Run(t, newApp, "diff", "old.json", "-").Expect(t, 1, "2 breaking changes")
	call.Run(t, newApp, "diff", "-", "-").Expect(t, 2, "once")
}

func TestDiffReadsFilesAsPeopleSaveThem(t *testing.T) {
	clean := demoSchema(t, "changed")
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	if _, writeErr := writer.Write([]byte(clean)); err != nil || writeErr != nil || writer.Close() != nil {
		t.Fatal(err, writeErr)
	}
	report := func(content string) string {
		return besideTheDemo(t, map[string]string{"side": content}).Run(t, newApp, "diff", "old.json", "side", "--format", "json").Expect(t, 1).Stdout
	}
	for name, content := range map[string]string{"CRLF": windows, "BOM": "\uFEFF" + clean, "UTF-16": utf16, "gzip": zipped.String()} {
		if got := report(content); got != report(clean) {
			t.Errorf("%s gives:\n%s", name, got)
		}
	}
}

func TestDiffNeverPassesWhatItCannotRead(t *testing.T) {
	old := demoSchema(t, "released")
	const crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: a.io\n  names: {kind: A, plural: as}\n"
	for content, want := range map[string]string{
		"":                                    "bad:1: it is empty",
		"{}":                                  "bad:1:1: this is not a Pulumi package schema",
		"<html>Not found</html>":              "bad:1: this is not",
		"\x00\x01\x02\xff":                    "bad: it holds NUL bytes",
		`{"name": "app", "version": "1.0.0"}`: "bad:1:1: this is not",
		"name: app\nruntime: yaml\nresources: {a: {}}": "bad:1: this is not",
		old[:len(old)/2]: "the JSON is cut short",
		old + old:        "this is a second schema",
		crd:              "bad:1: the CRD has no versions",
		strings.Replace(old, `["name"]`, `"name"`, 1):                  "bad:13:25: requiredInputs must be a list",
		strings.Replace(old, `"boolean"`, `"bool"`, 1):                 `bad:8:17: "bool" is not a Pulumi type`,
		`{"format_version": "1.0"}`:                                    "bad:1:1: the dump holds no provider",
		`{"format_version": "1.2", "planned_values": {}}`:              "bad:1:1: this is not",
		`{"format_version": "2.0", "provider_schemas": {"a/b/c": {}}}`: `format_version is "2.0"`,
		`{"format_version": "1.0", "provider_schemas": {"a/b/c": {}}}`: "different formats cannot be compared",
	} {
		call := besideTheDemo(t, map[string]string{"bad": content})
		for _, sides := range [][]string{{"old.json", "bad"}, {"bad", "old.json"}} {
			got := call.Run(t, newApp, "diff", sides[0], sides[1], "--fail-on", "never").Expect(t, 2, want)
			if got.Stdout != "" || strings.Count(got.Stderr, "\n") != 1 {
				t.Errorf("want one line on stderr, got %+v", got)
			}
		}
	}
	besideTheDemo(t, nil).Run(t, newApp, "diff", "old.json", "absent.json").Expect(t, 2, "absent.json: no such file")
}

func TestDiffPassesOverAndCountsOtherManifests(t *testing.T) {
	crd := func(property string) string {
		return "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: a.io\n  names: {kind: A, plural: as}\n" +
			"  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        properties:\n          size: " + property + "\n"
	}
	call := besideTheDemo(t, map[string]string{
		"a.yaml": crd("{type: string}"), "b.yaml": "kind: Namespace\n---\n" + crd("{type: integer}") + "---\nkind: Role\n", "c.yaml": crd("{required: true}"),
	})
	call.Run(t, newApp, "diff", "a.yaml", "b.yaml").Expect(t, 1, "[b.yaml:15]", "Passed over 2 other documents on the new side")
	call.Run(t, newApp, "diff", "a.yaml", "c.yaml").Expect(t, 2, "c.yaml:13: properties.size.required must be a list")
	for broken, want := range map[string]string{
		"": "it is empty",
		"apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {annotations: {a: b}}": "the CRD lacks",
	} {
		folder := commandtest.Call{Dir: filetest.Folder(t, map[string]string{"a.yaml": crd("{}"), "b.yaml": broken})}
		folder.Run(t, newApp, "diff", ".", ".").Expect(t, 2, "b.yaml:1: "+want)
	}
	call.Run(t, newApp, "versions", "a.yaml").Expect(t, 0, "With one version")
	call.Run(t, newApp, "versions", "old.json").Expect(t, 2, "versions reads CRDs")
}

func TestTheEKSMajorReleaseFitsOneScreen(t *testing.T) {
	got := commandtest.Call{}.Run(t, newApp, "diff", "--format", "markdown", corpus.Path(t, "pulumi/eks-v3.9.1.json"), corpus.Path(t, "pulumi/eks-v4.0.0.json"))
	got.Expect(t, 1, "3 breaking changes", "major")
	if len(got.Stdout) >= 3000 {
		t.Errorf("the Markdown takes %d bytes", len(got.Stdout))
	}
}

func TestVersionsListsTheListsThatBecameObjects(t *testing.T) {
	commandtest.Call{}.Run(t, newApp, "versions", corpus.Path(t, "crds/provider-upjet-gcp/v1.2.0")).
		Expect(t, 1, "field versionTemplate (v1beta1 → v1beta2) changed from a list to an object", "CryptoKey.spec.forProvider.versionTemplate")
}
