package manifest

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/schemarelease/schemarelease/internal/input/source"
)

// stored is a release's revision as Helm keeps it in a ConfigMap. A Secret encodes it once more.
func stored(t *testing.T, version int, status, manifest string) string {
	t.Helper()
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	fmt.Fprintf(writer, `{"name": "acme", "namespace": "shop", "version": %d, "info": {"status": %q}, "config": {"password": "hunter2"}, "manifest": %q}`, version, status, manifest)
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return base64.StdEncoding.EncodeToString(zipped.Bytes())
}

// secret takes five lines, and has the release on its fourth.
func secret(release string) string {
	return "apiVersion: v1\nkind: Secret\ntype: helm.sh/release.v1\ndata: {release: " + base64.StdEncoding.EncodeToString([]byte(release)) + "}\n---\n"
}

func recorded(content string) (lines []string, err error) {
	contents := Read([]source.File{{Name: "m.yaml", Path: "m.yaml", Data: []byte(content)}})
	for _, m := range contents.Manifests {
		if _, line := m.Position(m.Head()); m.Via != "" {
			lines = append(lines, strings.TrimSpace(fmt.Sprintln(line, m.Kind, m.Label(), m.Doubt != "")))
		}
	}
	return lines, errors.Join(contents.Problems...)
}

func TestRecords(t *testing.T) {
	job := func(version string) string {
		return "---\n# Source: acme/templates/job.yaml\napiVersion: batch/" + version + "\nkind: CronJob\nmetadata: {name: nightly}\n"
	}
	revision := func(version int, status, apiVersion string) string {
		return secret(stored(t, version, status, job(apiVersion)))
	}
	const live, inRelease = "apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  name: nightly\n  namespace: shop\n", `/CronJob "nightly" from acme/templates/job.yaml in the Helm release shop/acme false`
	applied := func(version string) string {
		return "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n" + `      {"apiVersion": "batch/` + version + `", "kind": "CronJob"}` + "\n"
	}
	for name, test := range map[string]struct {
		content string
		want    []string
	}{
		"history is passed over":       {revision(1, "superseded", "v1beta1") + revision(2, "deployed", "v1"), []string{"9 batch/v1" + inRelease}},
		"so is an upgrade that failed": {revision(3, "failed", "v1") + revision(2, "deployed", "v1beta1"), []string{"9 batch/v1beta1" + inRelease}},
		"never deployed":               {revision(1, "failed", "v1beta1") + revision(2, "failed", "v1"), []string{"9 batch/v1" + inRelease}},
		"uninstalled":                  {revision(1, "failed", "v1beta1") + revision(2, "uninstalled", "v1beta1"), nil},
		"in a ConfigMap": {"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sh.helm.release.v1.acme.v1}\ndata: {release: " + stored(t, 1, "deployed", job("v1")) + "}",
			[]string{"4 batch/v1" + inRelease}},
		"applied as it is served": {live + applied("v1"), nil},
		"applied in another version, and managed so": {live + applied("v1beta1") + "  managedFields: [{manager: kubectl, apiVersion: batch/v1beta1}]",
			[]string{`7 batch/v1beta1/CronJob "shop/nightly" in last-applied-configuration false`}},
		"managers": {live + "  managedFields:\n  - {manager: kube-controller-manager, apiVersion: batch/v1beta1}\n  - {manager: a, apiVersion: batch/v1}\n  - {manager: b, apiVersion: batch/v1beta1}",
			[]string{`9 batch/v1beta1/CronJob "shop/nightly" in the managedFields of b true`}},
	} {
		got, err := recorded(test.content)
		if difference := cmp.Diff(test.want, got); difference != "" || err != nil {
			t.Error(name, difference, err)
		}
	}
}

func TestOneClustersReleaseHidesNoOthers(t *testing.T) {
	export := func(version int, apiVersion string) string {
		release := stored(t, version, "deployed", "apiVersion: batch/"+apiVersion+"\nkind: CronJob\n")
		return "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: ConfigMap, metadata: {name: sh.helm.release.v1.acme.v1}, data: {release: " + release + "}}\n"
	}
	prod, staging := export(7, "v1beta1"), export(40, "v1")

	for name, files := range map[string][]source.File{
		"two files":               {{Name: "prod", Data: []byte(prod)}, {Name: "staging", Data: []byte(staging)}},
		"two Lists in one stream": {{Name: "both", Data: []byte(prod + "---\n" + staging)}},
	} {
		var got []string
		for _, m := range Read(files).Manifests {
			if m.Via != "" {
				got = append(got, m.Kind.String())
			}
		}
		if difference := cmp.Diff([]string{"batch/v1beta1/CronJob", "batch/v1/CronJob"}, got); difference != "" {
			t.Error(name, difference)
		}
	}
}

func TestWhatCannotBeReadIsPlacedAndNotQuoted(t *testing.T) {
	for content, want := range map[string]string{
		secret("hunter2"): "m.yaml:1: the Helm release in the Secret (no name) cannot be decoded",
		secret(stored(t, 1, "deployed", "hunter2: a\nhunter2: b")):       "m.yaml:4: the Helm release shop/acme holds text that is neither",
		"apiVersion: v1\nkind: Secret\nstringData: {password: *hunter2}": "m.yaml:1: neither JSON nor valid YAML: an alias has no anchor",
	} {
		if _, err := recorded(content); err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
