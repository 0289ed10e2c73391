//go:build e2e

package refkube

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"
	"text/template"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/e2e/gosdk"
	"github.com/schemarelease/schemarelease/e2e/pulumicli"
)

const (
	module     = "github.com/schemarelease/schemarelease/"
	sdkProgram = `package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/schemarelease/schemarelease/sdk/go/refkube"
	corev1 "github.com/schemarelease/schemarelease/sdk/go/refkube/core/v1"
)

func deploy(ctx *pulumi.Context) error {
	settings, err := corev1.NewConfigMap(ctx, "settings", &corev1.ConfigMapArgs{Data: pulumi.StringMap{"colour": pulumi.String("blue")}})
	if err == nil {
		_, err = refkube.NewHelmRelease(ctx, "app", &refkube.HelmReleaseArgs{Chart: pulumi.String("./chart"), Namespace: settings.Metadata.Namespace()})
	}
	return err
}

func main() { pulumi.Run(deploy) }
`
)

func released(t *testing.T) *schema.Package {
	t.Helper()
	pkg, err := gosdk.Bind([]byte(strings.Replace(committed(t, schemaPath), "{", `{"version": "1.2.3",`, 1)), schema.NewNullLoader())
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func TestTheGoSDKCompiles(t *testing.T) {
	t.Parallel()
	files, err := gosdk.Generate(released(t))
	if err != nil {
		t.Fatal(err)
	}
	says(t, files[module+"sdk/go/refkube/internal/pulumiUtilities.go"], `pulumi.PluginDownloadURL("github://`, `semver.MustParse("1.2.3")`)
	files["main.go"], files["go.mod"], files["go.sum"] = sdkProgram, committed(t, "go.mod"), committed(t, "go.sum")
	project := pulumicli.NewProject(t)
	for name, source := range files {
		project.WriteFile(strings.TrimPrefix(name, module), source)
	}
	// Optimising the generated code would take most of the time.
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-N -l", "./...")
	build.Dir, build.Env = project.Dir, append(build.Environ(), "GOPROXY=off")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// Pulumi's own downloader is shown a release with the archives that GoReleaser names. Nothing is sent anywhere.
func TestTheDownloadURLLeadsToTheReleasedArchive(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var config struct {
		Archives []struct {
			ID   string `json:"id"`
			Name string `json:"name_template"`
		}
	}
	must(yaml.Unmarshal([]byte(committed(t, ".goreleaser.yaml")), &config))
	var assets []string
	for _, archive := range config.Archives {
		var name strings.Builder
		must(template.Must(template.New("").Parse(archive.Name)).Execute(&name, map[string]string{"Version": "1.2.3", "Os": "linux", "Arch": "arm64"}))
		assets = append(assets, fmt.Sprintf(`{"name": "%s.tar.gz", "url": "http://127.0.0.1/%s"}`, &name, archive.ID))
	}
	answers := map[string]string{
		"https://api.github.com/repos/schemarelease/schemarelease/releases/tags/v1.2.3": `{"assets": [` + strings.Join(assets, ",") + "]}",
		"http://127.0.0.1/provider": "the provider's archive",
	}

	pkg := released(t)
	source, err := workspace.PluginDescriptor{Name: pkg.Name, Kind: apitype.ResourcePlugin, PluginDownloadURL: pkg.PluginDownloadURL}.GetSource()
	must(err)
	archive, _, err := source.Download(t.Context(), semver.MustParse("1.2.3"), "linux", "arm64", func(request *http.Request) (io.ReadCloser, int64, error) {
		answer, found := answers[request.URL.String()]
		if !found {
			return nil, 0, errors.New("there is nothing at " + request.URL.String())
		}
		return io.NopCloser(strings.NewReader(answer)), int64(len(answer)), nil
	})
	must(err)
	content, err := io.ReadAll(archive)
	must(err)
	says(t, string(content), "the provider's archive")
}
