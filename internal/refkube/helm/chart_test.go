package helm

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func digestOf(t *testing.T, metadata, subchartValues string) (string, error) {
	dir := filepath.Join(t.TempDir(), "chart")
	err := os.CopyFS(dir, fstest.MapFS{
		"Chart.yaml":               {Data: []byte("apiVersion: v2\nname: outer\nversion: 1.0.0\n" + metadata)},
		"charts/inner/Chart.yaml":  {Data: []byte("apiVersion: v2\nname: inner\nversion: 1.0.0\n")},
		"charts/inner/values.yaml": {Data: []byte(subchartValues)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return Spec{Chart: dir}.Digest()
}

func TestTheDigestFollowsTheFilesAndNotTheirPlace(t *testing.T) {
	first, err := digestOf(t, "", "size: 1")
	moved, _ := digestOf(t, "", "size: 1")
	edited, _ := digestOf(t, "", "size: 2")
	if err != nil || first != moved || first == edited {
		t.Errorf("first %s, moved %s, edited %s, error %v", first, moved, edited, err)
	}
}

func TestAChartThatCannotBeInstalledWholeIsRefused(t *testing.T) {
	for metadata, want := range map[string]string{
		"type: library": "library chart",
		"dependencies: [{name: inner, version: 1.0.0}, {name: database, version: 1.0.0}]": "charts/ folder lacks database;",
	} {
		if _, err := digestOf(t, metadata, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", metadata, err)
		}
	}
}
