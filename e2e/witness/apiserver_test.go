//go:build e2e

package witness

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	core "k8s.io/api/core/v1"
	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	extensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	meta "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/schemarelease/schemarelease/e2e/controlplane"
	"github.com/schemarelease/schemarelease/e2e/harness"
	"github.com/schemarelease/schemarelease/internal/diff/rulecase"
)

const (
	kubernetesVersion = "1.34.3"
	caseGroup         = "example.com"
	// The server lets an unchanged value of a stored object break a new rule, so after the
	// upgrade a witness is applied to an empty namespace as well as to the one that holds it.
	storedNamespace, emptyNamespace = "default", "empty"
)

// cluster serves one case's CRDs at a time.
type cluster struct {
	kubectl, kubeconfig string
	crds                extensionsclient.CustomResourceDefinitionInterface
	discovery           *discovery.DiscoveryClient
}

func apiServerTrial(t *testing.T, _ []rulecase.Witness) trial {
	plane := controlplane.ForTest(t, kubernetesVersion)
	c := cluster{
		kubectl: harness.Tool(t, "kubectl-"+kubernetesVersion), kubeconfig: plane.Kubeconfig,
		crds:      extensionsclient.NewForConfigOrDie(plane.Config).CustomResourceDefinitions(),
		discovery: discovery.NewDiscoveryClientForConfigOrDie(plane.Config),
	}
	namespace := &core.Namespace{ObjectMeta: meta.ObjectMeta{Name: emptyNamespace}}
	_, err := coreclient.NewForConfigOrDie(plane.Config).Namespaces().Create(t.Context(), namespace, meta.CreateOptions{})
	must(t, err)
	return func(t *testing.T, w rulecase.Witness) (underOld, underNew error) {
		defer func() { must(t, c.serve(t, nil, "")) }()
		try := func(side, schema string, namespaces ...string) error {
			if err := c.serve(t, parseCRDs(t, schema), side); err != nil {
				return err
			}
			return c.use(t, w.Program, schema, namespaces)
		}
		return try("old", w.Case.Before, storedNamespace), try("new", w.Case.After, emptyNamespace, storedNamespace)
	}
}

func parseCRDs(t *testing.T, schema string) map[string]*extensions.CustomResourceDefinition {
	crds := map[string]*extensions.CustomResourceDefinition{}
	for document := range strings.SplitSeq(schema, "\n---\n") {
		crd := &extensions.CustomResourceDefinition{}
		must(t, yaml.UnmarshalStrict([]byte(document), crd))
		crds[crd.Name] = crd
	}
	return crds
}

// serve installs or upgrades the CRDs and prunes all others, as a release would. It returns the
// server's refusal. Each CRD joins a category named for its side, which shows when it has taken effect.
func (c cluster) serve(t *testing.T, crds map[string]*extensions.CustomResourceDefinition, side string) error {
	want := map[string]bool{}
	for name, crd := range crds {
		crd.Spec.Names.Categories = append(crd.Spec.Names.Categories, side)
		manifest, err := yaml.Marshal(crd)
		must(t, err)
		if _, err := c.crds.Patch(t.Context(), name, types.ApplyPatchType, manifest, meta.PatchOptions{FieldManager: "release"}); err != nil {
			return err
		}
		for _, version := range crd.Spec.Versions {
			if version.Served {
				want[caseGroup+"/"+version.Name+"/"+crd.Spec.Names.Plural] = true
			}
		}
	}
	must(t, wait.PollUntilContextTimeout(t.Context(), 25*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		if pruned, err := c.prune(ctx, crds); !pruned {
			return false, err
		}
		served, err := c.served(side)
		return err == nil && maps.Equal(served, want), nil
	}))
	return nil
}

// prune deletes the CRDs that are not to be kept, and reports whether they are gone.
func (c cluster) prune(ctx context.Context, keep map[string]*extensions.CustomResourceDefinition) (bool, error) {
	installed, err := c.crds.List(ctx, meta.ListOptions{})
	if err != nil {
		return false, err
	}
	for _, crd := range installed.Items {
		if keep[crd.Name] == nil && crd.DeletionTimestamp == nil {
			return false, c.crds.Delete(ctx, crd.Name, meta.DeleteOptions{})
		}
	}
	return len(installed.Items) == len(keep), nil
}

// served says for each resource of the cases' group whether it is in the category.
func (c cluster) served(category string) (map[string]bool, error) {
	_, lists, err := c.discovery.ServerGroupsAndResources()
	served := map[string]bool{}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			if strings.HasPrefix(list.GroupVersion, caseGroup+"/") && !strings.Contains(resource.Name, "/") {
				served[list.GroupVersion+"/"+resource.Name] = slices.Contains(resource.Categories, category)
			}
		}
	}
	return served, err
}

// use applies the manifest in each namespace, and runs the commands in its comments. Those find the schema in crd.yaml.
func (c cluster) use(t *testing.T, manifest, schema string, namespaces []string) error {
	// The server does the validating; kubectl would only download the OpenAPI spec to learn that.
	commands := [][]string{{"apply", "--server-side", "--validate=false", "--filename=-"}}
	for line := range strings.Lines(manifest) {
		if args, ok := strings.CutPrefix(line, "# kubectl "); ok {
			commands = append(commands, strings.Fields(args))
		}
	}
	home := t.TempDir()
	write(t, filepath.Join(home, "crd.yaml"), schema)
	for _, namespace := range namespaces {
		for _, args := range commands {
			cmd := exec.CommandContext(t.Context(), c.kubectl, append([]string{"--kubeconfig", c.kubeconfig, "--namespace", namespace}, args...)...)
			cmd.Dir, cmd.Env, cmd.Stdin = home, []string{"HOME=" + home}, strings.NewReader(manifest)
			if err := run(cmd); err != nil {
				return fmt.Errorf("kubectl %s in the namespace %s: %w", args[0], namespace, err)
			}
		}
	}
	return nil
}
