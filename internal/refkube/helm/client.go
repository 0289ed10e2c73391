package helm

import (
	"log/slog"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/schemarelease/schemarelease/internal/refkube/cluster"
)

func init() {
	// Under this name the helm program can upgrade the same release without field conflicts.
	kube.ManagedFieldsManager = "helm"
}

// configure returns the configuration that Helm's actions need to work on the releases in a namespace.
// It points Helm at the provider's cluster, never at the one that the environment names.
func configure(c *cluster.Cluster, namespace string) (*action.Configuration, error) {
	if _, err := c.Version(); err != nil {
		return nil, err
	}
	client, err := discovery.NewDiscoveryClientForConfig(c.Config)
	if err != nil {
		return nil, err
	}
	getter := restClientGetter{cluster: c, discovery: memory.NewMemCacheClient(client)}

	config := action.NewConfiguration()
	config.SetLogger(slog.DiscardHandler)
	if err := config.Init(getter, namespace, "secret"); err != nil {
		return nil, err
	}
	config.KubeClient.(*kube.Client).Namespace = namespace
	return config, nil
}

// restClientGetter is what Helm makes its own Kubernetes clients from.
type restClientGetter struct {
	cluster   *cluster.Cluster
	discovery discovery.CachedDiscoveryInterface
}

// ToRESTConfig gives Helm the cluster's address and credentials, as a copy that Helm may change.
func (g restClientGetter) ToRESTConfig() (*rest.Config, error) {
	return rest.CopyConfig(g.cluster.Config), nil
}

// ToDiscoveryClient gives Helm the client that lists the cluster's API groups and kinds.
func (g restClientGetter) ToDiscoveryClient() (discovery.CachedDiscoveryInterface, error) {
	return g.discovery, nil
}

// ToRESTMapper gives Helm the mapping from kinds to API resources, which is read from the cluster when first needed.
func (g restClientGetter) ToRESTMapper() (meta.RESTMapper, error) {
	return restmapper.NewDeferredDiscoveryRESTMapper(g.discovery), nil
}

// ToRawKubeConfigLoader gives Helm the provider's kubeconfig.
func (g restClientGetter) ToRawKubeConfigLoader() clientcmd.ClientConfig { return g.cluster.Loader }
