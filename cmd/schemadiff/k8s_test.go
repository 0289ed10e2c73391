package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/schemarelease/schemarelease/internal/k8sversions"
	"github.com/schemarelease/schemarelease/internal/report/matrix"
	"github.com/schemarelease/schemarelease/internal/testkit/commandtest"
	"github.com/schemarelease/schemarelease/internal/testkit/corpus"
	"github.com/schemarelease/schemarelease/internal/testkit/filetest"
)

const oldDeployment = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: web\n"

// k8sFolder runs schemadiff k8s in a folder of files.
type k8sFolder struct {
	commandtest.Call
	t *testing.T
}

func newK8sFolder(t *testing.T, files map[string]string) k8sFolder {
	t.Helper()
	return k8sFolder{commandtest.Call{Dir: filetest.Folder(t, files)}, t}
}

func (f k8sFolder) run(line string, more ...string) commandtest.Outcome {
	f.t.Helper()
	return f.Run(f.t, newApp, slices.Concat([]string{"k8s"}, strings.Fields(line), more)...)
}

func (f k8sFolder) matrix(line string, more ...string) (decoded matrix.Matrix) {
	f.t.Helper()
	if err := json.Unmarshal([]byte(f.run("matrix --format json "+line, more...).Expect(f.t, 0).Stdout), &decoded); err != nil {
		f.t.Fatal(err)
	}
	return decoded
}

func kindsIn(rows []matrix.Row, keep func(matrix.Row) bool) []string {
	var kinds []string
	for _, row := range rows {
		if keep(row) {
			kinds = append(kinds, row.APIVersion+" "+row.Kind)
		}
	}
	return kinds
}

func TestMatrixRows(t *testing.T) {
	for flags, want := range map[string]string{
		"--kind discovery.k8s.io/v1alpha1/EndpointSlice --versions 1.15-1.17":  "EndpointSlice discovery.k8s.io/v1alpha1 - yes gone introduced in 1.16, removed in 1.17",
		"--kind Service --field spec.trafficDistribution --versions 1.29-1.30": "Service v1 spec.trafficDistribution - yes introduced in 1.30",
		"--kind pod --field spec.workloadRef --versions 1.34-1.36":             "Pod v1 spec.workloadRef - yes gone introduced in 1.35, removed in 1.36",
		"--field spec.trafficDistribution --versions 1.30,1.60":                "Service v1 spec.trafficDistribution yes ? introduced in 1.30",
		"--kind Pod --field spec.* --changed --versions 1.33-1.35":             "Pod v1 spec.workloadRef - - yes",
		"--kind batch/CronJob --versions 1.13,1.21,1.25":                       "CronJob batch/v1beta1 ? depr gone deprecated in 1.21, removed in 1.25, use batch/v1",
	} {
		got := newK8sFolder(t, nil).run("matrix "+flags).Expect(t, 0).Stdout
		if !strings.Contains(regexp.MustCompile(" +").ReplaceAllString(got, " "), want) || strings.Contains(got, "workloadRef.") {
			t.Errorf("%s: want %q in\n%s", flags, want, got)
		}
	}
}

func TestMatrixSaysWhereItsDataEnds(t *testing.T) {
	folder := newK8sFolder(t, nil)
	folder.run("matrix --kind Pod --versions 1.13,1.60").Expect(t, 0, "1.60*", "* marks a plan", "knows nothing of earlier releases")
	if got := folder.matrix("--kind Pod --versions 1.36,1.60").Releases; got[0].Planned || !got[1].Planned || got[0].EndOfLife != "2027-06-28" {
		t.Errorf("releases: %+v", got)
	}
}

func TestMatrixOfSpecsAgreesWithTheTable(t *testing.T) {
	folder := newK8sFolder(t, nil)
	gone := func(row matrix.Row) bool { return row.States[25] == k8sversions.Removed }
	fromSpecs := kindsIn(folder.matrix("--spec", corpus.Path(t, "kubernetes/v1.24.json"), corpus.Path(t, "kubernetes/v1.25.json")).Rows, gone)
	if fromTable := kindsIn(folder.matrix("--versions 1.24-1.25").Rows, gone); len(fromSpecs) != 7 || !slices.Equal(fromSpecs, fromTable) {
		t.Errorf("the specs lose %v, and the table %v", fromSpecs, fromTable)
	}
}

func TestMatrixKeepsNamesFromSpecsAsText(t *testing.T) {
	spec := func(fields string) string {
		return `{"definitions": {"G": {"properties": {"spec": {"properties": {` + fields + `}}},
			"x-kubernetes-group-version-kind": [{"group": "g", "version": "v1", "kind": "=1+1|<b>\n::error::x"}]}}}`
	}
	folder := newK8sFolder(t, map[string]string{"a.json": spec(`"old": {}`), "b.json": spec(`"new": {}`)})
	const flags = "matrix --spec 1.20=a.json --spec 1.25=b.json --field * --changed --format "
	for format, want := range map[string][]string{
		"text": {`<b>\n::error::x`, "first seen in 1.25", "gone by 1.25"}, "markdown": {"`=1+1\\|<b>\\n::error::x`"}, "html": {"|&lt;b&gt;"},
	} {
		folder.run(flags+format).Expect(t, 0, want...)
	}
	records, err := csv.NewReader(strings.NewReader(folder.run(flags + "csv").Stdout)).ReadAll()
	want := []string{"g/v1", `'=1+1|<b>\n::error::x`, "spec.new", "", "1.25", "", "", "", "", "", "not-yet-introduced", "served"}
	if err != nil || len(records) != 3 || !slices.Equal(records[1], want) {
		t.Errorf("%q, %v", records, err)
	}
}

func TestMatrixOfAProvider(t *testing.T) {
	folder := newK8sFolder(t, map[string]string{"schema.json": `{"name": "kube", "resources": {
		"kube:core/v1:Service": {}, "kube:batch/v1:CronJob": {}, "kube:policy/v1beta1:PodDisruptionBudget": {}, "kube:helm.sh/v3:Release": {}}}`})
	got := folder.matrix("--provider schema.json --versions 1.25")
	served := func(row matrix.Row) bool { return row.States[25].Accepted() }
	if kinds := kindsIn(got.Rows, served); len(got.Rows) != 3 || !slices.Equal(kinds, []string{"v1 Service", "batch/v1 CronJob"}) {
		t.Errorf("1.25 serves %v of %d", kinds, len(got.Rows))
	}
	if lacks := kindsIn(got.Lacks, served); len(lacks) != len(got.Lacks) || !slices.Contains(lacks, "policy/v1 PodDisruptionBudget") || slices.Contains(lacks, "v1 Service") {
		t.Errorf("it lacks %v", lacks)
	}
	folder.run("matrix --provider schema.json").Expect(t, 0, "every kind that the provider has: 1.21 to 1.24.", "Served kinds that the provider lacks", "kube:helm.sh/v3:Release")
}

func TestMatrixOfPulumiKubernetes(t *testing.T) {
	got := newK8sFolder(t, nil).matrix("--versions 1.25 --provider", corpus.Path(t, "pulumi/kubernetes-v3.19.4.json"))
	lacks := kindsIn(got.Lacks, func(matrix.Row) bool { return true })
	if len(got.Rows) != 114 || len(got.OtherResources) != 9 || !slices.Contains(lacks, "networking.k8s.io/v1alpha1 ClusterCIDR") {
		t.Errorf("%d rows, others %v, lacks %v", len(got.Rows), got.OtherResources, lacks)
	}
}

func TestSupportedVersions(t *testing.T) {
	if got := newK8sFolder(t, nil).run("matrix --supported").Expect(t, 0, "Supported Kubernetes versions\n"); strings.Count(got.Stdout, "end of life") != 3 {
		t.Error(got.Stdout)
	}
	folder := newK8sFolder(t, map[string]string{".schemarelease.yaml": "kubernetes:\n  versions: [1.30, 1.32-1.33]\n"})
	folder.run("matrix --supported --format csv").Expect(t, 0, "endOfLife\n1.33,2025-04-23,2026-06-28\n1.32,2024-12-11,2026-02-28\n1.30,")
	if got := folder.matrix("--supported --latest 5").Releases; len(got) != 5 {
		t.Errorf("--latest 5 gave %v", got)
	}
}

func TestMatrixKeepsAReadmeCurrent(t *testing.T) {
	const stale = "# Top\n<!-- schemadiff:k8s-matrix -->\nstale\n<!-- /schemadiff:k8s-matrix -->\nEnd\n"
	folder := newK8sFolder(t, map[string]string{"docs/index.md": stale})
	if err := os.Symlink("docs/index.md", filepath.Join(folder.Dir, "README.md")); err != nil {
		t.Fatal(err)
	}
	content := func() string {
		raw, _ := os.ReadFile(filepath.Join(folder.Dir, "docs/index.md"))
		return string(raw)
	}
	const line = "matrix --kind CronJob --versions 1.24-1.25 --update README.md"
	folder.run(line+" --check").Expect(t, 1, "README.md is out of date", "\n- stale\n", "\n+ | Kind |")
	if content() != stale {
		t.Error("--check wrote the file")
	}
	folder.run(line).Expect(t, 0, "Updated README.md.")
	folder.run(line+" --check").Expect(t, 0, "up to date")
	if got := content(); !strings.HasPrefix(got, "# Top\n") || !strings.HasSuffix(got, "-->\nEnd\n") || !strings.Contains(got, "| `CronJob` | `batch/v1beta1` | ⚠️ | ❌ |") {
		t.Error(got)
	}
}

func TestK8sMistakes(t *testing.T) {
	folder := newK8sFolder(t, map[string]string{
		"p.json": `{"name": "p", "resources": {"p:index:Thing": {}}}`, "values.yaml": "a: 1\n", "web.yaml": oldDeployment, "bad.yaml": "kubernetes:\n  versions: newest\n",
	})
	for line, want := range map[string]string{
		"matrix --kind Deploymnt":                  `the nearest is "Deployment"`,
		"matrix --kind Pod --field spec.nodeNam":   `the nearest is "spec.nodeName"`,
		"matrix --versions 1.34-1.32":              "write 1.32-1.34",
		"matrix --format yaml":                     "text, markdown, json, csv or html",
		"matrix Pod":                               "name a kind with --kind",
		"matrix --check":                           "--check needs --update",
		"matrix --latest 0":                        "from 1 up",
		"matrix --supported --kind Pod":            "cannot be used together",
		"matrix --update nowhere.md":               "nowhere.md: no such file",
		"matrix --spec p.json":                     "this is a Pulumi package schema",
		"matrix --provider p.json":                 "has no resource with a Kubernetes kind's token",
		"scan":                                     "name at least one",
		"scan -":                                   "standard input: there is no Kubernetes manifest",
		"scan values.yaml":                         "there is no Kubernetes manifest",
		"scan nowhere":                             "nowhere: no such file",
		"scan web.yaml --target 1.3":               "the table starts at 1.14",
		"scan web.yaml --config bad.yaml":          `bad.yaml:2: "newest" is not a Kubernetes release`,
		"scan web.yaml --target=1.30 --target=new": `--target: "new"`,
	} {
		t.Run(line, func(t *testing.T) { folder.run(line).Expect(t, 2, want) })
	}
}

func TestScanOfARemovedDeployment(t *testing.T) {
	folder := newK8sFolder(t, map[string]string{"web.yaml": "# The shop.\n" + oldDeployment})
	folder.run("scan web.yaml --target 1.16").Expect(t, 1, "removed in 1.16, use apps/v1  [web.yaml:2]", "accept the manifest: 1.14 to 1.15.\n")
	folder.run("scan web.yaml ./web.yaml . --format json").Expect(t, 1, `"breaking": 1`, `"subject": "extensions/v1beta1/Deployment"`, `"line": 2`)
	folder.run("scan web.yaml --target 1.15").Expect(t, 0, "deprecated in 1.8")
	folder.run("scan web.yaml --target 1.15 --fail-on risky").Expect(t, 1)
	folder.Stdin = oldDeployment
	folder.run("scan - --target 1.16").Expect(t, 1, "Manifests in standard input", "use apps/v1")
}

func TestScanPlacesEachOfTwoLikeManifests(t *testing.T) {
	folder := newK8sFolder(t, map[string]string{"prod.yaml": oldDeployment, "test.yaml": oldDeployment})
	for _, format := range []string{"text", "markdown"} {
		folder.run("scan . --format "+format).Expect(t, 1, "prod.yaml:1", "test.yaml:1")
	}
}

func TestScanReportsTheRestBeforeExitingTwo(t *testing.T) {
	folder := newK8sFolder(t, map[string]string{"a.yaml": "a: b\nc: d: e\n", "deep/b.yaml": "\x1f\x8bcut", "deep/c.yaml": oldDeployment, "notes.txt": "{"})
	if err := os.Symlink("..", filepath.Join(folder.Dir, "deep/loop")); err != nil {
		t.Fatal(err)
	}
	got := folder.run("scan . --target 1.16 --fail-on never").Expect(t, 2, "1 breaking finding.", "[deep/c.yaml:1]", "The scan is incomplete")
	if strings.Count(got.Stderr, "\n") != 2 || !strings.Contains(got.Stderr, "a.yaml:2: ") || !strings.Contains(got.Stderr, "b.yaml: the gzip data") {
		t.Error(got.Stderr)
	}
}

func TestScanHonoursTheConfig(t *testing.T) {
	folder := newK8sFolder(t, map[string]string{"web.yaml": oldDeployment, ".schemarelease.yaml": `kubernetes: {versions: 1.15}
rules: {manifest-api-deprecated: breaking}
waivers:
  - {subject: extensions/*, rule: manifest-api-removed, reason: never applied}
  - {subject: "eks:index:Cluster", reason: for the schema}
`})
	folder.run("scan web.yaml").Expect(t, 1, "against Kubernetes 1.15", "1 breaking finding", "The waiver for extensions/*")
	if got := folder.run("scan web.yaml --target 1.16").Expect(t, 0, "1 waived", "never applied"); strings.Contains(got.Stdout, "eks:") {
		t.Errorf("a schema's waiver is mentioned:\n%s", got.Stdout)
	}
}

func TestScanOfRealCRDsRaisesNoAlarm(t *testing.T) {
	for _, crds := range []string{"crds/gateway-api/v1.2.0", "crds/provider-upjet-gcp/v1.2.0"} {
		newK8sFolder(t, nil).run("scan --fail-on risky --target 1.25-1.36", corpus.Path(t, crds)).Expect(t, 0, "No findings.", "1.23 to 1.37")
	}
}
