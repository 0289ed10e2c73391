package refkube

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
	"github.com/schemarelease/schemarelease/internal/versioning/kuberelease"
)

const (
	configMap  = "refkube:core/v1:ConfigMap"
	deployment = "refkube:apps/v1:Deployment"
)

type recordingHost struct{ messages []string }

func (h *recordingHost) Log(_ context.Context, _ diag.Severity, _ resource.URN, message string) error {
	h.messages = append(h.messages, message)
	return nil
}

func (h *recordingHost) LogStatus(context.Context, diag.Severity, resource.URN, string) error {
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newServer(version string) *Server {
	return must(New(&recordingHost{}, version, must(os.ReadFile("../../cmd/pulumi-resource-refkube/schema.json"))))
}

// offline is a provider that has no kubeconfig.
func offline(t *testing.T) *Server {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	s := newServer("devel")
	must(s.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: wire("namespace: home")}))
	return s
}

// properties reads YAML, in which UNKNOWN is an unknown value and {SECRET: x} a secret one.
func properties(text string) resource.PropertyMap {
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(text), &fields); err != nil {
		panic(err)
	}
	var special func(any) (resource.PropertyValue, bool)
	special = func(value any) (resource.PropertyValue, bool) {
		if object, ok := value.(map[string]any); ok && object["SECRET"] != nil {
			return asSecret(resource.NewPropertyValueRepl(object["SECRET"], nil, special)), true
		}
		return unknown, value == "UNKNOWN"
	}
	return resource.NewPropertyMapFromMapRepl(fields, nil, special)
}

func wire(text string) *structpb.Struct { return must(marshal(properties(text))) }

func urnOf(token string) string { return "urn:pulumi:stack::project::" + token + "::My_App" }

func check(t *testing.T, s *Server, token string, olds, news *structpb.Struct, seed string) *pulumirpc.CheckResponse {
	return must(s.Check(t.Context(), &pulumirpc.CheckRequest{Urn: urnOf(token), Olds: olds, News: news, RandomSeed: []byte(seed)}))
}

func TestCheckFailsByProperty(t *testing.T) {
	s := offline(t)
	for _, c := range []struct{ token, inputs, want string }{
		{configMap, "dta: {}", `dta: there is no such property; the nearest is "data"`},
		{configMap, "data: {a.b: 1}", `data["a.b"]: expected string, got number`},
		{configMap, "data: {SECRET: {key: true}}", "data.key: expected string, got boolean"},
		{configMap, "kind: Secret", `kind: expected "ConfigMap"`},
		{configMap, "{data: UNKNOWN, metadata: UNKNOWN, immutable: null}", ""},
		{deployment, "spec: {replicas: 1.5, selector: {}, template: {spec: {containers: [{}]}}}",
			"spec.replicas: expected integer, got number\nspec.template.spec.containers[0].name: this property is required"},
		{"refkube:core/v1:Service", "spec: {ports: [{port: 1, targetPort: web}, {port: 2, targetPort: []}]}",
			"spec.ports[1].targetPort: expected integer or string, got list"},
		{ManifestToken, "{}", "yaml: this property is required"},
		{ManifestToken, "yaml: 'kind: Pod'", "yaml: document 1: apiVersion is missing, or is not a string"},
		{ManifestToken, `yaml: "{apiVersion: v1, kind: Pod, metadata: {name: a}}\n---\n{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: home}}"`,
			"yaml: Pod home/a is there twice"},
		{ManifestToken, "yaml: UNKNOWN", ""},
		{HelmReleaseToken, "chart: ./missing", "chart: stat ./missing: no such file or directory"},
		{HelmReleaseToken, "{chart: UNKNOWN, timeout: 0}", "timeout: expected a number of seconds above 0"},
		{HelmReleaseToken, "{chart: ./local, version: '1'}", "version: only a chart from a repository takes a version"},
		{HelmReleaseToken, "chart: UNKNOWN", ""},
	} {
		var got []string
		for _, failure := range check(t, s, c.token, nil, wire(c.inputs), "").Failures {
			got = append(got, strings.TrimPrefix(failure.Property+": "+failure.Reason, ": "))
		}
		if diff := cmp.Diff(c.want, strings.Join(got, "\n")); diff != "" {
			t.Errorf("%s: %s", c.inputs, diff)
		}
	}
	if warnings := s.host.(*recordingHost).messages; len(warnings) != 1 || !strings.Contains(warnings[0], "there is no kubeconfig") {
		t.Errorf("want one warning that no cluster answers, got %q", warnings)
	}
}

func TestAGeneratedNameIsKeptUntilReplacement(t *testing.T) {
	s := offline(t)
	nameIn := func(response *pulumirpc.CheckResponse) string {
		return stringAt(must(unmarshal(response.Inputs)), "metadata", "name")
	}
	first := check(t, s, configMap, nil, wire("{}"), "one")
	if !regexp.MustCompile(`^my-app-[0-9a-f]{8}$`).MatchString(nameIn(first)) {
		t.Fatalf("the name is %q", nameIn(first))
	}
	if again := nameIn(check(t, s, configMap, first.Inputs, wire("{}"), "two")); again != nameIn(first) {
		t.Errorf("an update renames it to %q", again)
	}
	if replaced := nameIn(check(t, s, configMap, nil, wire("{}"), "two")); replaced == nameIn(first) {
		t.Error("a replacement keeps the name")
	}
	if freed := nameIn(check(t, s, configMap, wire("metadata: {name: given}"), wire("{}"), "one")); freed != nameIn(first) {
		t.Errorf("taking a name out gives %q", freed)
	}
	for name, want := range map[string]string{"1st": "r1st", "日本": "r", "--a..b--": "a-b", strings.Repeat("a", 42) + "-b": strings.Repeat("a", 42)} {
		if got := namePrefix(name); got != want {
			t.Errorf("namePrefix(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestDiffWithoutACluster(t *testing.T) {
	s := offline(t)
	const pods = "selector: {matchLabels: {app: a}}, template: {}"
	for _, c := range []struct{ token, before, after, want string }{
		{configMap, "data: {a: x}", "data: {a: x}", ""},
		{configMap, "data: {a: x, b: x}", "data: {a: z, c.d: x}", `data.a UPDATE, data.b DELETE, data["c.d"] ADD`},
		{configMap, "data: {a: x}", "data: {a: UNKNOWN}", "data.a UPDATE"},
		{configMap, "{immutable: true, data: {a: x}}", "{immutable: true, data: {a: z}}", "data.a UPDATE_REPLACE"},
		{configMap, "data: {a: x}", "{immutable: true, data: {a: z}}", "data.a UPDATE, immutable ADD"},
		{configMap, "metadata: {name: a}", "metadata: {name: b}", "metadata.name UPDATE_REPLACE"},
		{configMap, "metadata: {name: a}", "metadata: {name: a, namespace: home}", ""},
		{configMap, "metadata: {name: a}", "metadata: UNKNOWN", "metadata UPDATE_REPLACE"},
		{deployment, "spec: {" + pods + "}", "spec: {replicas: 2, " + pods + "}", "spec.replicas ADD"},
		{deployment, "spec: {" + pods + "}", "spec: {selector: {matchLabels: {app: b}}, template: {}}", "spec.selector.matchLabels.app UPDATE_REPLACE"},
		{ManifestToken, "yaml: ''", "yaml: UNKNOWN", "yaml UPDATE"},
	} {
		olds := check(t, s, c.token, nil, wire(c.before), "seed").Inputs
		news := check(t, s, c.token, olds, wire(c.after), "seed").Inputs
		response := must(s.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: urnOf(c.token), Id: "home/a", Olds: olds, OldInputs: olds, News: news}))
		var got []string
		for path, change := range response.DetailedDiff {
			got = append(got, path+" "+change.Kind.String())
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != c.want || (response.Changes == pulumirpc.DiffResponse_DIFF_NONE) != (c.want == "") ||
			(len(response.Replaces) > 0) != strings.Contains(c.want, "REPLACE") {
			t.Errorf("%s to %s: got %v, want %s", c.before, c.after, response, c.want)
		}
		if named := strings.Contains(c.after, "metadata") || c.token == ManifestToken; response.DeleteBeforeReplace != named {
			t.Errorf("%s: DeleteBeforeReplace = %t", c.after, response.DeleteBeforeReplace)
		}
	}
}

func TestThePreviewOfAnUpdateKeepsKnownWhatCannotChange(t *testing.T) {
	s := offline(t)
	const recorded = `{metadata: {name: a, namespace: home, uid: u, resourceVersion: "7", generation: 3, labels: {mine: x, theirs: x}}, spec: {replicas: 1, paused: false}}`
	for _, c := range []struct{ inputs, want string }{
		{"{metadata: {name: a, namespace: home, labels: {new: UNKNOWN}}, spec: {replicas: 1}}",
			"{metadata: {name: a, namespace: home, uid: u, resourceVersion: TEXT, generation: 3, labels: {new: TEXT, theirs: x}}, spec: {replicas: 1, paused: false}, status: UNKNOWN}"},
		{"{metadata: {name: a, namespace: home}, spec: {replicas: 1, template: UNKNOWN}}",
			"{metadata: {name: a, namespace: home, uid: u, resourceVersion: TEXT, generation: 4, labels: {theirs: x}, annotations: {" + revisionAnnotation + ": TEXT}}, spec: UNKNOWN, status: UNKNOWN}"},
	} {
		response := must(s.Update(t.Context(), &pulumirpc.UpdateRequest{
			Urn: urnOf(deployment), Id: "home/a", Preview: true, Olds: wire(recorded), News: wire(c.inputs),
			OldInputs: wire("{metadata: {name: a, namespace: home, labels: {mine: x}}, spec: {replicas: 1}}"),
		}))
		if got := must(unmarshal(response.Properties)); !got.DeepEquals(properties(strings.ReplaceAll(c.want, "TEXT", "'"+unknownText+"'"))) {
			t.Errorf("%s gives %v", c.inputs, got)
		}
	}
	checked := must(unmarshal(check(t, s, configMap, nil, wire("data: {seen: 'version "+unknownText+"', other: x}"), "").Inputs))
	if !checked["data"].DeepEquals(properties("data: {seen: UNKNOWN, other: x}")["data"]) {
		t.Errorf("a dependent gets %v", checked)
	}
}

func TestCheckMarksSecretsAndKeepsTheProgramsMarks(t *testing.T) {
	s := offline(t)
	const written = `"{apiVersion: v1, kind: Secret, metadata: {name: a}}"`
	for _, c := range []struct{ token, inputs, want string }{
		{"refkube:core/v1:Secret", "{metadata: {name: a, finalizers: [x, {SECRET: z}]}, stringData: {key: x}}",
			"{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: home, finalizers: [x, {SECRET: z}]}, stringData: {SECRET: {key: x}}}"},
		{configMap, "metadata: {SECRET: {name: a}}", "{apiVersion: v1, kind: ConfigMap, metadata: {SECRET: {name: a, namespace: home}}}"},
		{ManifestToken, "yaml: " + written, "{namespace: home, yaml: {SECRET: " + written + "}}"},
	} {
		if got := must(unmarshal(check(t, s, c.token, nil, wire(c.inputs), "").Inputs)); !got.DeepEquals(properties(c.want)) {
			t.Errorf("%s gives %v", c.inputs, got)
		}
	}
}

func TestASecretStaysHiddenWhenItsListIsReordered(t *testing.T) {
	got := markSecretsLike(properties("{env: [hush, added, open], name: open}"), properties("{env: [open, {SECRET: hush}], name: open}"))
	if !got.DeepEquals(properties("{env: {SECRET: [hush, added, open]}, name: open}")) {
		t.Errorf("got %v", got)
	}
}

func TestMessagesAreRedacted(t *testing.T) {
	r := newRedactor(properties(`{open: plain, values: {SECRET: {pin: 123456, word: "two\nlines", short: a, list: [hush, hushed]}}}`))
	got := r.redact(`a plain 123456 "two\nlines" hushed aHVzaA== "a"`)
	if want := `a plain [secret] "[secret]" [secret] [secret] "[secret]"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRefreshKeepsOnlyWhatWasWritten(t *testing.T) {
	written := must(objectOf(properties("{apiVersion: g/v1, spec: {size: 1, paused: false, gone: x, ports: [{port: 1}]}}")))
	live := must(objectOf(properties("{apiVersion: g/v2, status: {}, spec: {size: 2, added: x, ports: [{port: 1, protocol: TCP}, {port: 2}]}}")))
	want := properties("{apiVersion: g/v1, spec: {size: 2, paused: false, ports: [{port: 1}, {port: 2}]}}")
	if got := propertiesOf(liveAsWritten(live, written)); !got.DeepEquals(want) {
		t.Errorf("got %v", got)
	}
}

func TestVersionNotices(t *testing.T) {
	for _, c := range []struct {
		apiVersion, kind string
		release          kuberelease.Release
		want             string
		refused          bool
	}{
		{"batch/v1beta1", "CronJob", 20, "", false},
		{"batch/v1beta1", "CronJob", 24, "batch/v1beta1 CronJob is deprecated since Kubernetes 1.21 and is removed in 1.25; use batch/v1 CronJob", false},
		{"extensions/v1beta1", "Ingress", 22,
			"extensions/v1beta1 Ingress was removed in Kubernetes 1.22, and this cluster runs 1.22; use networking.k8s.io/v1 Ingress", true},
		{"batch/v1", "CronJob", 20, "batch/v1 CronJob arrives in Kubernetes 1.21, and this cluster runs 1.20; use batch/v1beta1 CronJob", true},
		{"apps/v1", "Deployment", 99, "", false},
		{"example.com/v1", "Widget", 34, "", false},
	} {
		if got, refused := versionNotice(cluster.Ref{APIVersion: c.apiVersion, Kind: c.kind}, c.release); got != c.want || refused != c.refused {
			t.Errorf("%s %s in %s: %q, refused %t", c.apiVersion, c.kind, c.release, got, refused)
		}
	}
}

func TestTheSchemaAndThePluginCarryTheProgramsVersion(t *testing.T) {
	for version, want := range map[string]string{"v1.2.3": "1.2.3", "v0.0.0-20200101000000-abcdef012345+dirty": "0.0.0-20200101000000-abcdef012345+dirty", "devel": ""} {
		s := newServer(version)
		var served struct{ Name, Version string }
		if err := json.Unmarshal([]byte(must(s.GetSchema(t.Context(), nil)).Schema), &served); err != nil {
			t.Fatal(err)
		}
		if info := must(s.GetPluginInfo(t.Context(), nil)); info.Version != want || served.Version != want || served.Name != Name {
			t.Errorf("%s: the plugin says %q and the schema %+v", version, info.Version, served)
		}
	}
}

func TestCheckConfigFailsByProperty(t *testing.T) {
	response := must(offline(t).CheckConfig(t.Context(), &pulumirpc.CheckRequest{
		News: wire("{version: 1.0.0, suppressDeprecationWarnings: 'true', forceConflicts: maybe, kubeConfig: x}"),
	}))
	if got := response.Failures; len(got) != 2 || got[0].Property != "forceConflicts" || !strings.Contains(got[1].Reason, `"kubeconfig"`) {
		t.Errorf("got %v", got)
	}
}

func TestEverySettingIsRead(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	const kubeconfig = `{"clusters": [{"name": "a", "cluster": {"server": "https://127.0.0.1"}}], "contexts": [{"name": "mine", "context": {"cluster": "a"}}]}`
	got, _, err := openCluster(properties(`{kubeconfig: {SECRET: '` + kubeconfig + `'}, context: mine, namespace: home,
  forceConflicts: "true", suppressDeprecationWarnings: true}`))
	want := config{cluster.Settings{Kubeconfig: kubeconfig, Context: "mine", Namespace: "home", ForceConflicts: true}, true}
	if err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAFailureNamesNoPropertyWhoseValueTheEngineMustNotPrint(t *testing.T) {
	s := offline(t)
	for _, c := range []struct{ token, inputs, property string }{
		{configMap, "dta: {key: open}", "dta"},
		{configMap, "dta: {key: {SECRET: hush}}", ""},
		{"refkube:core/v1:Secret", "stringdata: {key: hush}", ""},
		{"refkube:core/v1:Secret", "stringData: {key: 1234}", "stringData.key"},
		{ManifestToken, `yaml: "kind: Secret\nstringData: hush"`, ""},
	} {
		if got := check(t, s, c.token, nil, wire(c.inputs), "").Failures; len(got) != 1 || got[0].Property != c.property {
			t.Errorf("%s: got %v", c.inputs, got)
		}
	}
}
