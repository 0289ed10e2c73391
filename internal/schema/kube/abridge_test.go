package kube

import "testing"

func TestAbridgedDropsOnlyTheSchemas(t *testing.T) {
	for name, c := range map[string]struct{ yaml, want string }{
		"items level with their key": {
			"spec:\n  group: a\n  versions:\n  - name: v1\n\n# why\n    served: true\n  names: {}\nstatus: {}\n",
			"spec:\n  group: a\n  versions: [{}]\n  names: {}\nstatus: {}\n",
		},
		"two documents, indented by four, from Windows": {
			"spec:\r\n    versions:\r\n        - name: v1\r\n---\r\nspec:\r\n    validation:\r\n        a: b\r\n    version: v1",
			"spec:\r\n    versions: [{}]\n---\r\nspec:\r\n    validation: [{}]\n    version: v1",
		},
		"flow style": {"spec:\n  versions: [{name: v1}]\n", ""},
		"JSON":       {"{\n  \"versions\":\n  []\n}", ""},
	} {
		if got := string(Abridged([]byte(c.yaml))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
