package history

import "testing"

func TestVersionIn(t *testing.T) {
	for spec, want := range map[string]string{
		"dumps/aws-5.100.0.json.gz":              "5.100.0",
		"go1.26/crds/v1.5.5/":                    "v1.5.5",
		"kubernetes/v1.24.json":                  "v1.24",
		"schema.v2.0.0-rc.1.json":                "v2.0.0-rc.1",
		"kubernetes-2.38.0-opentofu.json":        "2.38.0",
		"git:sdk/v4.1.0:api/1.0/schema.json":     "v4.1.0",
		"github:org/repo@v1.2.3:schema.json":     "v1.2.3",
		"tfprovider:terraform-provider-x_v3.0.0": "v3.0.0",
		"https://127.0.0.1/schema.json?v=1.2":    "",
		"git:main:schema.json":                   "",
		"old.json":                               "",
	} {
		if got := VersionIn(spec).Name; got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
}
