//go:build e2e

// Package refkube drives the provider with the real pulumi program against real API servers.
package refkube

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/e2e/pulumicli"
)

// The tests share these, each in a namespace of its own.
var current, older *controlplane.ControlPlane

func TestMain(m *testing.M) {
	if err := runWithControlPlanes(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWithControlPlanes(m *testing.M) (err error) {
	current, err = controlplane.Start(context.Background(), "1.34.3")
	if err != nil {
		return err
	}
	defer current.Stop()
	if err := current.StartControllers("1.34.3"); err != nil {
		return err
	}
	older, err = controlplane.Start(context.Background(), "1.24.3")
	if err != nil {
		return err
	}
	defer older.Stop()
	m.Run()
	return nil
}

var plugin struct {
	once sync.Once
	dir  string
}

func pluginDir(t *testing.T) string {
	plugin.once.Do(func() { plugin.dir = filepath.Dir(harness.Build(t, "pulumi-resource-refkube")) })
	if plugin.dir == "" {
		t.Fatal("the provider did not build")
	}
	return plugin.dir
}

// stack is a Pulumi stack, with its own way to the cluster to check what the provider did.
type stack struct {
	*pulumicli.Project
	t         *testing.T
	api       rest.Interface
	namespace string
}

func newStack(t *testing.T, plane *controlplane.ControlPlane, namespace string) *stack {
	t.Parallel()
	return stackIn(t, plane, namespace, pluginDir(t))
}

func stackIn(t *testing.T, plane *controlplane.ControlPlane, namespace, plugins string) *stack {
	s := &stack{
		Project: pulumicli.NewProject(t, plugins), t: t, namespace: namespace,
		api: discovery.NewDiscoveryClientForConfigOrDie(plane.Config).RESTClient(),
	}
	s.put("/api/v1/namespaces/NS", "{apiVersion: v1, kind: Namespace}")
	const settings = "Pulumi." + pulumicli.Stack + ".yaml"
	salt, err := os.ReadFile(filepath.Join(s.Dir, settings))
	s.must(err)
	s.WriteFile(settings, fmt.Sprintf("%sconfig:\n  refkube:kubeconfig: %s\n  refkube:namespace: %s\n", salt, plane.Kubeconfig, namespace))
	return s
}

const (
	configMaps  = "/api/v1/namespaces/NS/configmaps/"
	secrets     = "/api/v1/namespaces/NS/secrets/"
	services    = "/api/v1/namespaces/NS/services/"
	pods        = "/api/v1/namespaces/NS/pods/"
	deployments = "/apis/apps/v1/namespaces/NS/deployments/"
	jobs        = "/apis/batch/v1/namespaces/NS/jobs/"
	cronJobs    = "/apis/batch/v1/namespaces/NS/cronjobs/"
	ingresses   = "/apis/networking.k8s.io/v1/namespaces/NS/ingresses/"

	absent = "(absent)"
)

func (s *stack) expand(path string) string {
	return strings.TrimSuffix(strings.ReplaceAll(path, "NS", s.namespace), "/")
}

// field reads a JSONPath, such as ".data.key", from the cluster.
func (s *stack) field(path, field string) string {
	s.t.Helper()
	raw, err := s.api.Get().AbsPath(s.expand(path)).DoRaw(s.t.Context())
	if apierrors.IsNotFound(err) {
		return absent
	}
	s.must(err)
	var object unstructured.Unstructured
	s.must(object.UnmarshalJSON(raw))
	query := jsonpath.New(field).AllowMissingKeys(true)
	s.must(query.Parse("{" + field + "}"))
	var found strings.Builder
	s.must(query.Execute(&found, object.Object))
	return found.String()
}

func (s *stack) expect(path, field, want string) {
	s.t.Helper()
	if got := s.field(path, field); got != want {
		s.t.Errorf("%s %s = %q, want %q", s.expand(path), field, got, want)
	}
}

func (s *stack) expectAbsent(paths ...string) {
	s.t.Helper()
	for _, path := range paths {
		s.expect(path, ".kind", absent)
	}
}

// put applies YAML as somebody else would.
func (s *stack) put(path, object string) {
	s.t.Helper()
	var named unstructured.Unstructured
	s.must(yaml.Unmarshal([]byte(object), &named.Object))
	named.SetName(filepath.Base(strings.TrimSuffix(s.expand(path), "/status")))
	body, err := named.MarshalJSON()
	s.must(err)
	s.must(s.api.Patch(types.ApplyPatchType).AbsPath(s.expand(path)).Param("fieldManager", "somebody").Param("force", "true").
		Body(body).Do(s.t.Context()).Error())
}

func (s *stack) remove(path string) {
	s.t.Helper()
	s.must(s.api.Delete().AbsPath(s.expand(path)).Param("propagationPolicy", string(metav1.DeletePropagationBackground)).Do(s.t.Context()).Error())
}

func (s *stack) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

type recorded struct {
	URN, ID    string
	InitErrors []string
	Outputs    struct {
		Resources []struct{ APIVersion, Kind, Namespace, Name string }
	}
}

// state maps the names of the provider's resources to what the stack records of them.
func (s *stack) state() map[string]recorded {
	s.t.Helper()
	var export struct {
		Deployment struct {
			Resources []recorded
			Pending   []json.RawMessage `json:"pending_operations"`
		}
	}
	s.must(json.Unmarshal([]byte(s.Run("stack", "export")), &export))
	if len(export.Deployment.Pending) > 0 {
		s.t.Errorf("the state has pending operations: %s", export.Deployment.Pending)
	}
	byName := map[string]recorded{}
	for _, resource := range export.Deployment.Resources {
		if parts := strings.Split(resource.URN, "::"); strings.HasPrefix(parts[2], "refkube:") {
			byName[parts[3]] = resource
		}
	}
	return byName
}

// expectResources checks a resource's list of objects, each as "apiVersion Kind namespace/name".
func (s *stack) expectResources(name string, want ...string) {
	s.t.Helper()
	var got []string
	for _, ref := range s.state()[name].Outputs.Resources {
		got = append(got, fmt.Sprintf("%s %s %s/%s", ref.APIVersion, ref.Kind, ref.Namespace, ref.Name))
	}
	if got, want := strings.Join(got, "\n"), s.expand(strings.Join(want, "\n")); got != want {
		s.t.Errorf("the resources of %s are\n%s\nwant\n%s", name, got, want)
	}
}

func (s *stack) failUp() string {
	s.t.Helper()
	return s.Fail("up", "--yes", "--skip-preview")
}

func (s *stack) destroy() string {
	s.t.Helper()
	return s.Run("destroy", "--yes", "--skip-preview")
}

// says checks a program's output, in which any run of spaces counts as one.
func says(t *testing.T, output string, phrases ...string) {
	t.Helper()
	t.Log(output)
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), phrase) {
			t.Errorf("the output lacks %q", phrase)
		}
	}
}

func omits(t *testing.T, output string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(output, phrase) {
			t.Errorf("the output has %q:\n%s", phrase, output)
		}
	}
}
